"""Loads and validates `rules/projects/`, and tells which project a recipe builds."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from msgspec import structs

from recipelint.knowledge.tables import Table
from recipelint.model.axes import VERSION
from recipelint.model.builds import Build, Role
from recipelint.model.conditions import one_of
from recipelint.model.criteria import FLAG_KINDS, KINDS, Criterion, Situation
from recipelint.model.findings import Severity
from recipelint.model.meanings import meaning_of
from recipelint.model.plugins import Components, Plugins
from recipelint.model.projects import Pitfall, Project, Spellings
from recipelint.model.space import Domain
from recipelint.model.spelling import did_you_mean

FORMAT = 1
PITFALL_RULES = ("known-build-failure", "silently-disabled", "unknown-option")
_RANGE = re.compile(r"=?\w[\w.]*|(\w[\w.]*)?:(\w[\w.]*)?")
_URL_VERSION = re.compile(r"(?<![\d.])\d+(\.\d+)+(rc\d+)?(?=\.(tar|tgz|zip))")


class Projects:
    def __init__(self, projects: Sequence[Project]) -> None:
        self.all = tuple(projects)
        # A user's files come last, and win.
        self._by_name = {name: project for project in projects for name in project.packages}
        self._by_url = {url: project for project in projects for url in project.urls}

    @classmethod
    def load(cls, tables: Iterable[Table]) -> Projects:
        return cls([_project(table) for table in tables])

    def find(self, names: Iterable[str], urls: Iterable[str] = ()) -> Project | None:
        for name in names:
            if name in self._by_name:
                return self._by_name[name]
        for url in urls:
            for part, project in self._by_url.items():
                if part in url and url.partition(part)[2][:1] in ("", "/", "."):
                    return project
        return None

    def of(self, build: Build) -> Project | None:
        return self.find((build.name, *build.outputs), build.urls)

    def is_core(self, file_name: str) -> bool:
        """Whether a library is one that every user of its project loads."""
        return any(fnmatchcase(file_name, glob) for project in self.all for glob in project.core)

    def as_upstream(self, build: Build) -> tuple[Project, Build] | None:
        """The project, and the build at upstream's version, which a renamed package may not use."""
        project = self.of(build) if build.calls else None
        if project is None:
            return None
        if build.variant and not self.find((build.name, *build.outputs)):
            for url in build.urls:
                if self.find((), (url,)) is project and (found := _URL_VERSION.search(url)):
                    axes = {**build.space.axes, VERSION: Domain((found[0],))}
                    return project, structs.replace(
                        build, space=structs.replace(build.space, axes=axes)
                    )
        return project, _releases_only(build)


def _releases_only(build: Build) -> Build:
    """A branch moves on while a recipe stands still, so it is judged only if nothing else is."""
    versions = build.space.axes[VERSION].values if VERSION in build.space.axes else ()
    releases = [version for version in versions if version[:1].isdigit()]
    if len(releases) == len(versions) or not build.space.possible(one_of(VERSION, releases)):
        return build
    return structs.replace(build, space=build.space.narrowed(one_of(VERSION, releases)))


def _project(table: Table) -> Project:
    if table.get("format", int) != FORMAT:
        raise table.error("format", f"must be {FORMAT}; a later one needs a newer recipelint")
    table.allow("format", "title", "packages", "urls", "core", "pitfalls", "options", "plugins")
    if not table.texts("packages") and not table.texts("urls"):
        raise table.error("packages", "or urls must say which recipes build this project")
    return Project(
        table.text("title"),
        table.texts("packages"),
        tuple(url.rstrip("/") for url in table.texts("urls")),
        table.texts("core"),
        tuple(map(_pitfall, table.tables("pitfalls"))),
        tuple(map(_spellings, table.tables("options"))),
        _plugins(table.table("plugins")) if "plugins" in table else None,
    )


def _pitfall(table: Table) -> Pitfall:
    table.allow("rule", "versions", "when", "unless", "message", "fix", "source", "severity", "log")
    return Pitfall(
        _choice(table, "rule", table.text("rule"), PITFALL_RULES),
        _versions(table, table.text("versions")),
        _situation(table),
        _prose(table, "message"),
        _prose(table, "fix"),
        table.text("source"),
        _severity(table),
        table.texts("log"),
    )


def _spellings(table: Table) -> Spellings:
    table.allow("versions", "prefix", "names", "otherwise", "source")
    names = (table.text("prefix", "") + name for name in table.text("names").split())
    return Spellings(
        _versions(table, table.text("versions")),
        tuple(_key(table, "names", name) for name in names),
        _prose(table, "otherwise"),
        table.text("source"),
    )


def _plugins(table: Table) -> Plugins:
    table.allow("list", "static_list", "skip_list", "off_when", "file", "symbol", "components")
    off_when = _criteria(table, "off_when")
    if any(criterion.kind not in FLAG_KINDS for criterion in off_when):
        raise table.error("off_when", "takes only on, off and flag tests")
    if "{name}" not in table.text("file"):
        raise table.error("file", "must hold {name}")
    static, skip = (
        _key(table, key, table.text(key)) if key in table else ""
        for key in ("static_list", "skip_list")
    )
    return Plugins(
        _key(table, "list", table.text("list")),
        static,
        skip,
        off_when,
        table.text("file"),
        table.text("symbol", ""),
        tuple(map(_components, table.tables("components"))),
    )


def _components(table: Table) -> Components:
    table.allow(
        "names", "versions", "when", "unless", "library", "by_default", "severity", "fix", "source"
    )
    if not table.texts("names"):
        raise table.error("names", "is missing")
    return Components(
        table.texts("names"),
        _versions(table, table.text("versions")),
        _situation(table),
        table.text("library"),
        _criteria(table, "by_default"),
        _severity(table),
        _prose(table, "fix", ""),
        table.text("source"),
    )


def _situation(table: Table) -> Situation:
    when = _criteria(table, "when")
    if not when or when[0].kind not in FLAG_KINDS:
        raise table.error("when", "must start with an on, off or flag test: the flag to blame")
    return Situation(when, _criteria(table, "unless"))


def _criteria(table: Table, key: str) -> tuple[Criterion, ...]:
    return tuple(map(_criterion, table.tables(key)))


def _criterion(table: Table) -> Criterion:
    table.allow(*KINDS, "value", "role")
    kinds = [kind for kind in KINDS if kind in table]
    if len(kinds) != 1:
        raise table.error(kinds[-1] if kinds else "on", f"needs exactly one of {', '.join(KINDS)}")
    kind = kinds[0]
    detail = {"flag": "value", "env": "value", "setting": "value", "dependency": "role"}.get(kind)
    for key in table:
        if key not in (kind, detail):
            raise table.error(key, f"does not go with {kind}")
    names = _one_or_more(table, kind)
    values = _one_or_more(table, detail) if detail and detail in table else ()
    if kind in FLAG_KINDS:
        names = tuple(_key(table, kind, name) for name in names)
    elif kind == "versions":
        names = tuple(_versions(table, name) for name in names)
    elif kind == "dependency":
        values = tuple(_choice(table, "role", value, tuple(Role)) for value in values)
    return Criterion(kind, names, values)


def _one_or_more(table: Table, key: str) -> tuple[str, ...]:
    values = (table.text(key),) if isinstance(table.data[key], str) else table.texts(key)
    if not values:
        raise table.error(key, "is empty")
    return values


def _key(table: Table, key: str, option: str) -> str:
    if not option.startswith("-"):
        raise table.error(key, f"has {option!r}; write options as passed, such as -DX or --with-x")
    if (positive := meaning_of(option).key) != option:
        raise table.error(key, f"has {option!r}; write the option alone, as {positive}")
    return option


def _versions(table: Table, ranges: str) -> str:
    if not all(_RANGE.fullmatch(item) for item in ranges.split(",")):
        raise table.error("versions", f"has {ranges!r}; write ranges such as 4.1,5.0.0:5.0.2,6:")
    return ranges


def _severity(table: Table) -> Severity | None:
    if "severity" not in table:
        return None
    return Severity(_choice(table, "severity", table.text("severity"), tuple(Severity)))


def _choice(table: Table, key: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise table.error(key, f"must be one of {', '.join(choices)}{did_you_mean(value, choices)}")
    return value


def _prose(table: Table, key: str, default: str | None = None) -> str:
    return " ".join(table.text(key, default).split())
