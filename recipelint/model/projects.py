"""What is known of an upstream project, by version."""

from __future__ import annotations

from msgspec import Struct

from recipelint.model.criteria import Situation
from recipelint.model.findings import Severity
from recipelint.model.plugins import Plugins


class Pitfall(Struct, frozen=True):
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


class Spellings(Struct, frozen=True):
    """Options that count only in this very case, and what happens to any other."""

    versions: str
    keys: tuple[str, ...]
    otherwise: str
    source: str


class Project(Struct, frozen=True):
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
