"""Where a script puts the files that it installs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum

from msgspec import Struct

from recipelint.model.invocations import Invocation, Setting, slashed
from recipelint.model.text import Text, symbol


class Root(Enum):
    PREFIX = r"\$PREFIX(?!/Library(/|$))"
    LIBRARY = r"\$LIBRARY_PREFIX|\$PREFIX/Library"
    #: The variables for the folders within it.
    IN_LIBRARY = r"\$LIBRARY_(?=BIN|LIB|INC)"
    BUILD = r"\$BUILD_PREFIX"
    #: The environment that was activated last, which is the build environment if there is one.
    ACTIVE = r"\$CONDA_PREFIX"
    SYSTEM = r"(?=/(usr|opt|etc|bin|sbin|lib|lib64|Applications|Library)(/|$)|[A-Za-z]:/Program F)"
    HOME = r"\$HOME|~(?=/)"
    OTHER = ""


_ROOT = re.compile("|".join(f"(?P<{root.name}>{root.value})" for root in Root))


class Folder(Struct, frozen=True):
    root: Root
    #: The path below the root, with no slash at either end.
    rest: str

    @classmethod
    def of(cls, path: Text) -> Folder:
        known = slashed(str(path))
        found = _ROOT.match(known)
        assert found and found.lastgroup
        return cls(Root[found.lastgroup], known[found.end() :].strip("/").lower())

    @property
    def is_packaged(self) -> bool:
        return self.root in (Root.PREFIX, Root.LIBRARY, Root.IN_LIBRARY)


class Installer(Struct, frozen=True):
    """rules/ecosystems/build-tools.toml explains each field."""

    verbs: tuple[str, ...]
    prefix: tuple[str, ...]
    variables: tuple[str, ...]
    presets: tuple[str, ...]
    default: str
    libdir: tuple[str, ...]
    is_for_libraries: bool
    names_folder: bool
    records: str
    no_records: str
    into_home: str
    home_variable: str


class Install(Struct, frozen=True):
    """A command that chooses where files go."""

    by: Invocation
    installer: Installer
    #: None if it is not given, or not known.
    prefix: Setting | None
    #: Whether it certainly is not given.
    takes_default: bool

    @property
    def folder(self) -> Folder:
        return Folder.of(self.prefix.value if self.prefix else Text(""))


def _home(each: Invocation, installer: Installer) -> Setting | None:
    option = installer.into_home
    is_moved = not {"HOME", installer.home_variable}.isdisjoint(each.command.variables)
    if not option or option not in each.words or is_moved:
        return None
    at = next(word.at for word in each.command.arguments if word.marked == option)
    return Setting(option, Text(symbol("$HOME")), at)


def installs(
    invocations: Sequence[Invocation], installers: Mapping[str, Installer]
) -> Iterator[Install]:
    for each in invocations:
        installer = installers.get(each.program)
        if not installer or (installer.verbs and set(installer.verbs).isdisjoint(each.words)):
            continue
        if home := _home(each, installer):
            yield Install(each, installer, home, False)
            continue
        is_open = each.has_unknown_options or each.mentions(installer.prefix)
        prefix = each.option(installer.prefix) if is_open else each.variable(installer.variables)
        names = (*installer.variables, *installer.presets)
        is_set = is_open or any(name in each.command.variables for name in names)
        is_set = is_set or each.mentions(installer.presets)
        # A project may have an option of its own for it.
        is_set = is_set or any(s.name.lower().endswith("install_prefix") for s in each.settings)
        chooses = installer.verbs or each.command.call
        if is_set or (chooses and installer.default):
            yield Install(each, installer, prefix, not is_set)


def copy_target(invocation: Invocation, options: Sequence[str]) -> Setting | None:
    """Where `cp` and its kin write."""
    if invocation.mentions(options):
        return invocation.option(options)
    # The last words of a copy on Windows may be switches such as /Y.
    words = [w for w in invocation.command.arguments if not re.fullmatch(r"-.*|/\w", w.marked)]
    return Setting("", words[-1].text, words[-1].at) if len(words) > 1 else None
