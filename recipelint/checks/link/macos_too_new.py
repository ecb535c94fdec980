from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, subject
from recipelint.checks.link._floors import macos_floor
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary
from recipelint.model.constraints import Numbers, numbers
from recipelint.model.findings import Finding, Related, Severity

_SETTING = r"(DEPLOYMENT_TARGET(:\w+)?|-mmacosx?-version-min)=\S+"


@rule("macos-too-new", Severity.WARNING)
def macos_too_new(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """A file was built for a newer macOS than the oldest that the package installs on."""
    if not any(binary.min_os for binary in built.binaries) or not (floor := macos_floor(built)):
        return
    first_versions = built.site.systems.macos.first_versions

    def is_too_new(binary: Binary) -> bool:
        first = numbers(first_versions.get(binary.target.machine, ""))
        return _release(numbers(binary.min_os)) > _release(max(floor.version, first))

    binaries = sorted(filter(is_too_new, built.binaries), key=lambda b: numbers(b.min_os))[::-1]
    if binaries:
        newest = binaries[0].min_os
        finding = Finding(
            f"{subject(binaries)} is built for macOS {newest} and later, but {floor.said}",
            binaries[0].at,
            f"Compile with the given MACOSX_DEPLOYMENT_TARGET, or raise the minimum to {newest}",
            tuple(Related(f"is for macOS {binary.min_os}", binary.at) for binary in binaries),
        )
        yield blamed(built, finding, words=[_SETTING, *floor.words])


def _release(version: Numbers) -> Numbers:
    """Since macOS 11 the first number names the release, and every machine gets the second."""
    return (*version, 0)[:2] if version < (11,) else version[:1]
