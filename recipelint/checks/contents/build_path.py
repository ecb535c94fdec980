from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.contents import rule
from recipelint.checks.link._blame import blamed
from recipelint.knowledge import Knowledge
from recipelint.knowledge.systems import Passing
from recipelint.loader.built import Built
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.packages import WrittenPath
from recipelint.model.places import Place

_FIX = (
    "Have the build write a bare program name or a path in the prefix, or edit the installed file "
    "at the end of the script"
)


@rule("build-path", Severity.WARNING)
def build_path(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """An installed file names a folder or a compiler wrapper that is gone after the build."""
    package = built.package
    if package.installed and not built.builds:
        return  # Reading every script of an environment would take longer than all the rest.
    found: dict[tuple[str, Severity], dict[str, WrittenPath]] = defaultdict(dict)
    for path in package.files:
        is_read = path not in package.tree.links and not _is_passed_over(built, path)
        for written in package.tree.paths_in(path) or () if is_read else ():
            if kind := _kind(built, written):
                found[kind.what, _level(path, written, kind)].setdefault(path, written)

    for (what, severity), files in found.items():
        path, first = next(iter(files.items()))
        others = f", like {len(files) - 1} more," if len(files) > 1 else ""
        verb = "is to be run by" if severity is Severity.ERROR else "names"
        related = [Related(each.path, _place(built, file, each)) for file, each in files.items()]
        finding = Finding(
            f"{path}{others} {verb} {_shortened(built, first)}, in {what}, "
            "which is gone after the build",
            related[0].at,
            _FIX,
            tuple(related),
            severity=severity,
        )
        yield blamed(built, finding)


def _is_passed_over(built: Built, path: str) -> bool:
    patterns = (built.site.libraries.paths.passed_over, built.site.systems.contents.records)
    return any(pattern.search(path) for pattern in patterns)


def _kind(built: Built, written: WrittenPath) -> Passing | None:
    """Files that are checked where they were built may name their own place."""
    kinds = (kind for kind in built.site.systems.contents.passing if kind.path.search(written.path))
    kind = next(kinds, None)
    is_own = any(written.path.startswith(f"{root}/") for root in built.package.tree.roots)
    return None if is_own or "prefix-map" in written.lead else kind


def _level(path: str, written: WrittenPath, kind: Passing) -> Severity:
    if written.line == 1 and written.lead == "#!":
        return Severity.ERROR
    is_used = written.lead.endswith(("-I", "-L")) or path.endswith((".cmake", ".pc", ".la"))
    return Severity.NOTE if kind.is_source and not is_used else Severity.WARNING


def _place(built: Built, path: str, written: WrittenPath) -> Place:
    return Place(
        built.package.tree.place(path).path, written.line, written.column, len(written.path)
    )


def _shortened(built: Built, written: WrittenPath) -> str:
    """Without the part that differs from build to build, so that a baseline goes on matching."""
    for kind in built.site.systems.contents.passing:
        if match := kind.path.search(written.path):
            return "..." + written.path[match.start(match.lastindex or 0) :]
    return written.path
