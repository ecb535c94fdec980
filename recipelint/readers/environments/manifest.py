"""spack.yaml, with the configuration files that it includes."""

import os
import re
from collections.abc import Iterator

from recipelint.model.environments import Asked
from recipelint.model.places import Gap, InputError, Place
from recipelint.readers.conda.documents import Documents
from recipelint.readers.conda.nodes import Node, Scalar, child, items, key_of, scalars, text_at
from recipelint.readers.conda.trails import Locator
from recipelint.readers.files import Files, join, read_text
from recipelint.readers.spack.specs import SpecError, parse_spec

MAX_INCLUDES = 50
_OWN_FOLDER = re.compile(r"\$(?:env\b|\{env\})", re.IGNORECASE)
_SECTIONS = ("repos.yaml", "config.yaml", "packages.yaml")


class _Scope:
    """One file's configuration."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self._locator = Locator(path, text)
        document = Documents().read(path, text)
        self.top = child(document, "spack") or child(document, "env") or document

    def get(self, *keys: str) -> Node | None:
        """A key with a second colon overrides the lower scopes."""
        node: Node | None = self.top
        for key in keys:
            node = child(node, key) or child(node, f"{key}:")
        return node

    def place(self, text: Scalar) -> Place:
        return self._locator.place(text.text, text.trail, 0, len(text.text))


class Manifest:
    def __init__(self, path: str, files: Files) -> None:
        self.sources: dict[str, str] = {}
        self.gaps: list[Gap] = []
        self._files = files
        self._folder = os.path.dirname(path) or os.curdir
        own = self._scope(path)
        if not isinstance(own.top, dict):
            raise InputError(path, "not a Spack environment: it has no spack: section")
        self._scopes = [own, *map(self._scope, list(self._included(own))[:MAX_INCLUDES])]

    def _scope(self, path: str) -> _Scope:
        self.sources[path] = read_text(self._files, path) or ""
        return _Scope(path, self.sources[path])

    def _path(self, written: Scalar, scope: _Scope) -> str | None:
        """None for one that only Spack can fill in, or that is not on this machine."""
        text = _OWN_FOLDER.sub(lambda _: os.path.abspath(self._folder), written.text)
        path = join(os.path.dirname(scope.path), os.path.expanduser(text))
        return os.path.relpath(path) if "$" not in text and os.path.exists(path) else None

    def _included(self, scope: _Scope) -> Iterator[str]:
        for entry in items(scope.get("include")):
            for written in scalars(child(entry, "path") or entry):
                if path := self._path(written, scope):
                    inside = (join(path, name) for name in _SECTIONS)
                    yield from filter(self._files.is_file, (path, *inside))
                elif text_at(entry, "optional") != "true":
                    self._gap(written, scope, "its repositories")

    def _gap(self, written: Scalar, scope: _Scope, what: str) -> None:
        reason = (
            f"{written.text} is not at hand; name {what} with --spack-repo, or run `spack lint`"
        )
        self.gaps.append(Gap(reason, scope.place(written)))

    def repos(self, reports_absent: bool) -> Iterator[str]:
        """A list before Spack 1.0, and since then a mapping whose entries may be clones."""
        for scope in self._scopes:
            listed = scope.get("repos")
            for entry in listed.values() if isinstance(listed, dict) else items(listed):
                for written in scalars(child(entry, "destination") or child(entry, "git") or entry):
                    if path := self._path(written, scope):
                        below = [join(path, each.text) for each in scalars(child(entry, "paths"))]
                        yield from below or [path]
                    elif reports_absent:
                        self._gap(written, scope, "it")

    def store(self) -> str | None:
        for scope in self._scopes:
            tree = scope.get("config", "install_tree")
            for written in scalars(child(tree, "root") or tree):
                return self._path(written, scope)
        return None

    def view(self) -> str | None:
        scope = self._scopes[0]
        view = scope.get("view")
        views = view.values() if isinstance(view, dict) else [view]
        written = [each for one in views for each in scalars(child(one, "root") or one)]
        paths = (self._path(each, scope) for each in (*written, Scalar(".spack-env/view")))
        return next(filter(None, paths), None)

    def asked(self) -> Iterator[Asked]:
        own = self._scopes[0]
        defined = [list(d.items()) for d in items(own.get("definitions")) if isinstance(d, dict)]
        lists = [value for pairs in defined for key, value in pairs if key != "when"]
        for entry in items([own.get("specs") or [], *lists]):
            for text in scalars(child(entry, "matrix") or child(entry, "specs") or entry):
                yield from self._parsed(text, own, is_root=True)
        for scope in self._scopes:
            packages = scope.get("packages")
            for name, settings in packages.items() if isinstance(packages, dict) else ():
                if name.rstrip(":") != "all" and (key := key_of(packages, name)):
                    yield from self._parsed(key.part(0, len(name.rstrip(":"))), scope, False)
                    for key_name in ("variants", "require", "prefer"):
                        for text in scalars(child(settings, key_name)):
                            yield from self._parsed(text, scope, False, name.rstrip(":"))

    def _parsed(self, text: Scalar, scope: _Scope, is_root: bool, owner: str = "") -> list[Asked]:
        if "$" in text.text:
            return []
        try:
            spec = parse_spec(text.text)
        except SpecError as error:
            self.gaps.append(Gap(f"this spec was not read: {error}", scope.place(text)))
            return []
        spec = spec._replace(root=spec.root._replace(name=spec.root.name or owner))
        return [Asked(spec, text.text, scope.place(text), is_root)]
