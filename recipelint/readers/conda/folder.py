"""The files of one recipe. Nothing outside its repository is read."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from recipelint.model.places import InputError, Place
from recipelint.model.shell import Contents, Fault, Slip
from recipelint.readers.conda.documents import Documents
from recipelint.readers.files import Files, join, read_text
from recipelint.readers.shell.parser import parse_script
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.syntax import Script

MAX_SCRIPT_CHARACTERS = 500_000
_ROOT_MARKERS = (".git", ".ci_support", "conda-forge.yml")


class RecipeFolder:
    def __init__(self, main: str, files: Files) -> None:
        self.main = main
        self.path = os.path.dirname(main) or "."
        self.files = files
        self.documents = Documents()
        self.sources: dict[str, str] = {}
        self._patches: dict[str, str | None] = {}
        self._scripts: dict[tuple[str, str, tuple[int, ...]], Script] = {}
        self._parsed = 0

    @cached_property
    def _root(self) -> str:
        """The feedstock or checkout that the recipe lies just within, or else its own folder."""
        for folder in (join(self.path, ".."), join(self.path, "..", "..")):
            if any(marker in self.files.names(folder) for marker in _ROOT_MARKERS):
                return folder
        return self.path

    def text(self, path: str, own: bool = True) -> str | None:
        """A file's text. The recipe's `own` files are kept, for excerpts and suppressions."""
        if path in self.sources:
            return self.sources[path]
        if "\0" in path or not self.files.is_inside(path, self._root):
            return None
        text = read_text(self.files, path)
        if own and text is not None:
            self.sources[path] = text
        return text

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word of the recipe and its shell scripts."""
        scripts = (join(self.path, n) for n in self.files.names(self.path) if n.endswith(".sh"))
        text = "\n".join(self.text(path, own=False) or "" for path in (self.main, *scripts))
        return frozenset(re.findall(r"\w+", text) + re.findall(r"\w[\w-]*", text))

    def patch(self, name: str) -> str | None:
        if name not in self._patches:
            try:
                self._patches[name] = self.text(join(self.path, name), own=False)
            except InputError:
                self._patches[name] = None
        return self._patches[name]

    def script_file(self, name: str) -> Script | None:
        path = join(self.path, name)
        text = self.text(path)
        if text is None or not _is_shell(path, text):
            return None
        is_new = (path, text, ()) not in self._scripts
        script = self.script(path, text, ())
        if is_new and (
            found := re.search(rb"(?m)^[^#\r\n]+\r\n", data := self.files.read(path) or b"")
        ):
            at = Place(path, data.count(b"\n", 0, found.start()) + 1)
            script.contents.faults.insert(0, Fault(Slip.CARRIAGE_RETURN, "", at))
        return script

    def all_scripts(self) -> Iterator[Contents]:
        for name in self.files.names(self.path):
            # One that no build runs must not make the recipe unreadable.
            with suppress(InputError):
                text = name.endswith(".sh") and self.text(join(self.path, name), own=False)
                if text and _is_shell("", text) and (script := self.script_file(name)):
                    yield script.contents

    def script(self, path: str, text: str, origins: tuple[int, ...]) -> Script:
        key = (path, text, origins)
        if key not in self._scripts:
            self._parsed += len(text)
            if self._parsed > MAX_SCRIPT_CHARACTERS:
                limit = f"{MAX_SCRIPT_CHARACTERS:,} characters"
                raise InputError(path, f"the recipe's scripts are longer than the limit of {limit}")
            host_lines = self.sources[path].split("\n") if origins else ()
            self._scripts[key] = parse_script(Source(path, text, origins, host_lines))
        return self._scripts[key]


def _is_shell(path: str, text: str) -> bool:
    if shebang := re.match(r"#!.*", text):
        return path.endswith((".sh", ".bash")) or bool(re.search(r"\b(ba)?sh\b", shebang[0]))
    return not path.endswith((".py", ".bat", ".cmd", ".ps1", ".nu", ".pl", ".r", ".R", ".js"))
