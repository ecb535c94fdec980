"""What is known of an upstream project, by version."""

from __future__ import annotations

from dataclasses import dataclass

from recipelint.model.criteria import Situation
from recipelint.model.findings import Severity
from recipelint.model.plugins import Plugins


@dataclass(frozen=True)
class Pitfall:
    """Flags that go wrong in some versions. In `message`, `{flag}` is the flag that is blamed."""

    rule: str
    versions: str
    situation: Situation
    message: str
    fix: str
    source: str
    severity: Severity | None
    #: Names that give it away when a log says that they were not found.
    log_names: tuple[str, ...]


@dataclass(frozen=True)
class Spellings:
    """Options that count only in this very case, and what happens to any other."""

    versions: str
    keys: tuple[str, ...]
    otherwise: str
    source: str


@dataclass(frozen=True)
class Project:
    title: str
    packages: tuple[str, ...]
    urls: tuple[str, ...]
    #: Glob patterns for the file names of the libraries that every user of the project loads.
    core: tuple[str, ...]
    pitfalls: tuple[Pitfall, ...]
    spellings: tuple[Spellings, ...]
    plugins: Plugins | None


def citing(fix: str, source: str) -> str:
    return f"{fix} (see {source})"
