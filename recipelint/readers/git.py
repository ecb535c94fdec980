"""Reads an earlier state of a repository from git's objects. Nothing is checked out or written."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from recipelint.model.places import InputError
from recipelint.readers.files import MAX_TEXT_BYTES, Files, join

MAX_LINKS_FOLLOWED = 40
_LINK_MODE, _SUBMODULE_MODE = "120000", "160000"
# A repository's settings may hide its submodules' changes.
_CHANGES = ("-z", "--no-renames", "--ignore-submodules=none")
_DEEPEN = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"


class Blob(Struct, frozen=True):
    id: str
    is_link: bool
    #: The top of the repository or submodule that stores it.
    top: str


#: What each file was, by its absolute path; None for one that did not exist.
Changes = dict[str, Blob | None]


class _Entry(NamedTuple):
    """A path in a commit. A submodule that was added since has a mode and no id."""

    mode: str = ""
    id: str = ""


class Repository:
    def __init__(self, path: str) -> None:
        self.top = path if os.path.isdir(path) else join(path, os.pardir)
        try:
            answer = self._ask("rev-parse", "--git-path", "info/sparse-checkout", "--show-toplevel")
        except InputError as error:
            raise InputError(path, f"--base needs a git work tree: {error.message}") from error
        patterns, _, top = answer.removesuffix("\n").partition("\n")
        self._may_be_sparse = os.path.exists(os.path.join(self.top, patterns))
        self.top = join(top)
        #: The changed submodules that `changes_since` could not look into, each with the reason.
        self.unread: dict[str, str] = {}

    def start(self, *args: str) -> subprocess.Popen[bytes]:
        command = ["git", "--no-optional-locks", "--literal-pathspecs", "-C", self.top, *args]
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        except FileNotFoundError as error:
            raise InputError(os.path.relpath(self.top), "git is not on PATH") from error

    def _answer(self, process: subprocess.Popen[bytes]) -> str:
        output, complaint = process.communicate()
        if process.returncode:
            reason = os.fsdecode(complaint).strip().partition("\n")[0].removeprefix("fatal: ")
            raise InputError(os.path.relpath(self.top), reason or "git failed")
        return os.fsdecode(output)

    def _ask(self, *args: str) -> str:
        return self._answer(self.start(*args))

    def _try(self, *args: str) -> str:
        with suppress(InputError):
            return self._ask(*args).strip()
        return ""

    def commit(self, ref: str) -> str:
        return self._try("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")

    def left_out(self) -> list[str]:
        """The files that a sparse checkout does not have on the disk."""
        listed = self._ask("ls-files", "-t", "-z").split("\0") if self._may_be_sparse else ()
        paths = (join(self.top, entry[2:]) for entry in listed if entry.startswith("S "))
        return [path for path in paths if not os.path.lexists(path)]

    def merge_base(self, ref: str) -> str:
        # A CI checkout has the base branch only as a remote one.
        commit = self.commit(ref) or self.commit(f"origin/{ref}")
        if commit and (found := self._try("merge-base", commit, "HEAD")):
            return found
        if commit:
            problem, remedy = f"HEAD and {ref} have no commit in common", "name another --base"
        else:
            problem, remedy = f"no commit or branch {ref} here", "check the name, or fetch it"
        if self._try("rev-parse", "--is-shallow-repository") == "true":
            problem += ", and the clone is shallow"
            remedy = _DEEPEN if commit else f"fetch it with its history: {_DEEPEN}"
        raise InputError(os.path.relpath(self.top), f"--base: {problem}; {remedy}")

    def changes_since(self, commit: str) -> Iterator[Changes]:
        """The committed changes, then the rest, which git looks for while the caller works."""
        # `git diff` would answer in one call, but it rewrites the index on the way.
        with self.start("status", "--porcelain", "-uall", *_CHANGES) as status:
            changed = dict(self._committed_changes(commit))
            yield self._files(changed)
            edited = [entry[3:] for entry in self._answer(status).split("\0") if entry]
        # A name that ends with a slash is another repository, kept inside this one.
        if unlisted := {path for path in edited if path not in changed and path[-1] != "/"}:
            then = dict(self._entries(commit, unlisted))
            yield self._files({path: then.get(path, _Entry()) for path in sorted(unlisted)})

    def is_tracked(self, path: str) -> bool:
        return bool(self._try("ls-files", "--", path))

    def _committed_changes(self, commit: str) -> Iterator[tuple[str, _Entry]]:
        fields = self._ask("diff-tree", "-r", *_CHANGES, commit, "HEAD").split("\0")
        for header, path in zip(fields[::2], fields[1::2], strict=False):
            mode, mode_now, object_id, *_ = header.removeprefix(":").split()
            is_added = mode_now == _SUBMODULE_MODE and not int(mode)
            yield path, _Entry(mode_now) if is_added else _Entry(mode, object_id)

    def _entries(self, commit: str, paths: set[str]) -> Iterator[tuple[str, _Entry]]:
        few = sorted(paths) if len(paths) < 100 else []
        for entry in self._ask("ls-tree", "-r", "-z", commit, "--", *few).split("\0"):
            header, _, path = entry.partition("\t")
            if path in paths:
                mode, _, object_id = header.split()
                yield path, _Entry(mode, object_id)

    def _files(self, entries: Mapping[str, _Entry]) -> Changes:
        """A submodule stands for the files that changed in it."""
        changes: Changes = {}
        for name, (mode, object_id) in entries.items():
            path, is_link = join(self.top, name), mode == _LINK_MODE
            if is_link or mode.startswith("100"):
                changes[path] = Blob(object_id, is_link, self.top)
            elif not os.path.isdir(path) or os.path.islink(path):
                changes[path] = None
            elif os.path.exists(join(path, ".git")):
                changes |= self._in_submodule(path, object_id)
            elif mode == _SUBMODULE_MODE and not os.listdir(path):
                self.unread[path] = "is not checked out; run `git submodule update --init`"
        return changes

    def _in_submodule(self, path: str, commit: str) -> Changes:
        """With no commit it is new, and is compared with the empty tree."""
        changes: Changes = {}
        try:
            inner = Repository(path)
            if commit and not inner.commit(commit):
                raise InputError(path, f"it lacks its earlier commit; {_DEEPEN}")
            since = commit or inner._ask("hash-object", "-t", "tree", "--stdin").strip()
            for some in inner.changes_since(since):
                changes |= some
            self.unread |= inner.unread
        except InputError as error:
            self.unread[path] = f"cannot be compared: {error.message}"
        return changes


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


class GitFiles:
    """The files as they were at a commit: what has changed since comes from git, the rest from
    the disk. So both sides of a comparison see the same submodules and neighbouring repositories.
    """

    def __init__(self, repository: Repository, changed: Changes, disk: Files) -> None:
        self.repository = repository
        self.changed = changed
        self._disk = disk
        self._children: dict[str, set[str]] = {}
        for path in changed:
            while path != repository.top:
                path, name = os.path.split(path)
                self._children.setdefault(path, set()).add(name)
        self._changed_on_disk = set(map(_identity, changed))
        self._links_changed = any(
            os.path.islink(path) or (blob and blob.is_link) for path, blob in changed.items()
        )
        self._resolved: dict[str, str] = {}
        self._readers: dict[tuple[int, str], subprocess.Popen[bytes]] = {}

    def __reduce__(self) -> tuple[type[GitFiles], tuple[object, ...]]:
        return GitFiles, (self.repository, self.changed, self._disk)

    def departures(self) -> tuple[Files, Collection[str]] | None:
        return None if self._links_changed else (self._disk, self.changed)

    def close(self) -> None:
        while self._readers:
            self._readers.popitem()[1].communicate()

    def read(self, path: str) -> bytes | None:
        # A search reads thousands of files, and following their links by hand is slow.
        found = None if self._links_changed else _identity(path)
        if found and found not in self._changed_on_disk:
            return self._disk.read(path)
        real = self._resolve(path)
        if real not in self.changed:
            return self._disk.read(real)
        blob = self.changed[real]
        return None if blob is None or blob.is_link else self._content(blob, path)

    def names(self, folder: str) -> list[str]:
        real = self._resolve(folder)
        touched = self._children.get(real, set())
        then = {name for name in touched if self._existed(os.path.join(real, name))}
        return sorted(set(self._disk.names(real)) - touched | then)

    def is_file(self, path: str) -> bool:
        real = self._resolve(path)
        if real not in self.changed:
            return self._disk.is_file(real)
        blob = self.changed[real]
        return blob is not None and not blob.is_link

    def is_inside(self, path: str, folder: str) -> bool:
        top = self._resolve(folder)
        return os.path.commonpath((self._resolve(path), top)) == top

    def _existed(self, path: str) -> bool:
        return self.changed.get(path) is not None or bool(self.names(path))

    def _resolve(self, path: str) -> str:
        """The absolute path, with links followed as they stood at the commit."""
        return self._follow(os.path.abspath(path), MAX_LINKS_FOLLOWED)

    def _follow(self, path: str, links_left: int) -> str:
        if (real := self._resolved.get(path)) is None:
            folder, name = os.path.split(path)
            real = path if folder == path else join(self._follow(folder, links_left), name)
            if links_left and (target := self._link_target(real)):
                real = self._follow(os.path.join(os.path.dirname(real), target), links_left - 1)
            self._resolved[path] = real
        return real

    def _link_target(self, path: str) -> str | None:
        if path not in self.changed:
            return os.readlink(path) if os.path.islink(path) else None
        blob = self.changed[path]
        return os.fsdecode(self._content(blob, path)) if blob and blob.is_link else None

    def _content(self, blob: Blob, path: str) -> bytes:
        # A forked worker must not share its parent's pipe.
        if (key := (os.getpid(), blob.top)) not in self._readers:
            self._readers[key] = self.repository.start("-C", blob.top, "cat-file", "--batch")
        reader = self._readers[key]
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{blob.id}\n".encode())
        reader.stdin.flush()
        header = reader.stdout.readline().split()
        if header[1:2] != [b"blob"]:
            raise InputError(path, "--base: the clone lacks this file's earlier content")
        left = int(header[2])
        content = reader.stdout.read(min(left, MAX_TEXT_BYTES + 1))
        left += len(b"\n") - len(content)
        while left and (skipped := reader.stdout.read(min(left, MAX_TEXT_BYTES))):
            left -= len(skipped)
        return content
