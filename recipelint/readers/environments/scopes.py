"""spack.yaml and the configuration files that it includes, and the paths that they name."""

import os
import re
from collections.abc import Iterator

from recipelint.model.places import Gap, InputError, Place
from recipelint.readers.conda.documents import Documents
from recipelint.readers.conda.nodes import Node, Scalar, child, items, scalars, text_at
from recipelint.readers.conda.trails import Locator
from recipelint.readers.files import Files, join, read_text

MAX_INCLUDES = 50
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_SECTIONS = ("repos", "config", "packages", "definitions", "toolchains", "upstreams", "view")


class Scope:
    """One file's configuration."""

    def __init__(self, path: str, files: Files) -> None:
        self.path = path
        self.text = read_text(files, path) or ""
        self._locator = Locator(path, self.text)
        document = Documents().read(path, self.text)
        self.top = child(document, "spack") or child(document, "env") or document

    def get(self, *keys: str) -> Node | None:
        """A key with a second colon overrides the lower scopes."""
        node: Node | None = self.top
        for key in keys:
            node = child(node, key) or child(node, f"{key}:")
        return node

    def entries(self, key: str) -> list[tuple[str, Node]]:
        found = self.get(key)
        return list(found.items()) if isinstance(found, dict) else []

    def place(self, text: Scalar) -> Place:
        return self._locator.place(text.text, text.trail, 0, len(text.text))


class Scopes:
    """The environment's own comes first. `spack` is what `$spack` stands for, if that is known."""

    def __init__(self, path: str, files: Files, spack: str | None) -> None:
        self.own = Scope(path, files)
        if not isinstance(self.own.top, dict):
            raise InputError(path, "not a Spack environment: it has no spack: section")
        #: Includes that could not be read, and may hold any setting.
        self.unread: list[Gap] = []
        self._files = files
        self._variables = {"env": os.path.abspath(os.path.dirname(path)), "spack": spack}
        self._all = [self.own]
        for scope in self._all:
            for included in self._included(scope):
                if any(included == each.path for each in self._all):
                    continue
                if len(self._all) > MAX_INCLUDES:
                    raise InputError(
                        path, f"it includes more than the limit of {MAX_INCLUDES} files"
                    )
                self._all.append(Scope(included, files))

    def __iter__(self) -> Iterator[Scope]:
        return iter(self._all)

    def path(self, written: str, scope: Scope) -> str | None:
        """None for one that only Spack can fill in, or that is not on this machine."""
        text = _VARIABLE.sub(
            lambda found: self._variables.get((found[1] or found[2]).lower()) or "$", written
        )
        path = join(os.path.dirname(scope.path), os.path.expanduser(text))
        return os.path.relpath(path) if "$" not in text and os.path.lexists(path) else None

    def _included(self, scope: Scope) -> Iterator[str]:
        for entry in items(scope.get("include")):
            for written in scalars(child(entry, "path") or child(entry, "git") or entry):
                if (path := self.path(written.text, scope)) and os.path.exists(path):
                    inside = (join(path, f"{name}.yaml") for name in _SECTIONS)
                    yield from filter(self._files.is_file, (path, *inside))
                elif text_at(entry, "optional") != "true":
                    self.unread.append(not_at_hand(written, scope, "its repositories"))


def not_at_hand(written: Scalar, scope: Scope, what: str) -> Gap:
    reason = f"{written.text} is not at hand; name {what} with --spack-repo, or run `spack lint`"
    return Gap(reason, scope.place(written))
