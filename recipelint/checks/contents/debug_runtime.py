from collections.abc import Iterator

from recipelint.checks.contents import rule
from recipelint.checks.link._blame import blamed, listing, needs_of, subject
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary, Format
from recipelint.model.findings import Finding, Severity

_ASKING = (
    r"(?i)(BUILD_TYPE(:\w+)?=|--config[ =]|Configuration=|buildtype[ =])\W?Debug",
    r"[/-]MDd\b",
)


@rule("debug-runtime", Severity.ERROR)
def debug_runtime(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """Only Visual Studio installs the debug builds of Visual C++'s run-time DLLs."""
    needs: dict[Binary, list[str]] = {}
    for binary, member in built.direct_needs():
        is_unmet = binary.format is Format.PE and not member.binary
        if is_unmet and built.site.systems.windows.debug_runtime.fullmatch(member.name):
            needs.setdefault(binary, []).append(member.name)
    if needs:
        binaries = sorted(needs, key=built.is_plugin)
        # Some packages carry a debug twin of each file, for those who have Visual Studio.
        names = {binary.name.lower() for binary in built.binaries if binary not in needs}
        are_twins = all(not names.isdisjoint(_release_names(binary)) for binary in binaries)
        finding = Finding(
            f"{subject(binaries)} needs {listing(needs[binaries[0]])}, the debug runtime, "
            "which only Visual Studio installs",
            binaries[0].at,
            "Build in the Release configuration, as with -DCMAKE_BUILD_TYPE=Release and "
            "cmake --build . --config Release",
            tuple(map(needs_of, binaries)),
            chain=(binaries[0].path, needs[binaries[0]][0]),
            severity=Severity.NOTE if are_twins else None,
        )
        yield blamed(built, finding, words=_ASKING)


def _release_names(binary: Binary) -> list[str]:
    stem, dot, rest = binary.name.lower().partition(".")
    return [stem.removesuffix(ending) + dot + rest for ending in ("", "d", "_d", "-d", "_debug")]
