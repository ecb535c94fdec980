import re
from collections.abc import Iterable, Iterator, Sequence

from recipelint.checks.link._blame import blamed
from recipelint.checks.link._declared import declared_versions
from recipelint.checks.releases import rule
from recipelint.knowledge import Knowledge
from recipelint.loader.releases import Release
from recipelint.model.binaries import Binary
from recipelint.model.constraints import lowest
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Flag
from recipelint.model.gpu_code import can_run


@rule("lost-gpu-arch", Severity.WARNING)
def lost_gpu_arch(release: Release, knowledge: Knowledge) -> Iterator[Finding]:
    """The last release ran on a GPU that this build has no code for."""
    holders = [binary for binary in release.before.binaries if binary.gpu_code]
    if not holders or any(binary.gpu_code is None for binary in release.binaries):
        return
    held = _code(release.binaries)
    numbers = {int(code.partition("_")[2].rstrip("af")) for code in _code(holders)}
    oldest = _oldest_of_toolkit(release, knowledge)
    lost = [f"sm_{n}" for n in sorted(numbers) if n >= oldest and not can_run(held, str(n))]
    if not lost:
        return
    options = {name for f in knowledge.libraries.features for name in f.architecture_options}
    changed = [flag for flag in release.changed_flags if flag.key in options]
    # A list that takes the place of `all` may leave out more than was meant.
    today = (flag for flag in changed if flag.at.path in release.now.pairing.sources)
    taken_off = _listed(changed) - _listed(today)
    is_meant = all(name.removeprefix("sm_") in taken_off for name in lost)
    finding = Finding(
        f"{release.earlier} ran on {', '.join(lost)}, and this build has no code for that"
        + (f"; the recipe changed {changed[0].option}" if changed else ""),
        release.now.package.at,
        "" if is_meant else "Pass the architectures that users need by the project's own option",
        (Related(", ".join(sorted(_code(holders))), holders[0].at),),
        severity=Severity.NOTE if is_meant else None,
    )
    yield blamed(release.now, finding, words=[r"(?i)\S*cuda_?arch\S*"])


def _listed(flags: Iterable[Flag]) -> set[str]:
    return set(re.findall(r"\d+", " ".join(str(flag.value) for flag in flags).replace(".", "")))


def _code(binaries: Sequence[Binary]) -> set[str]:
    return {code for binary in binaries for code in binary.gpu_code or ()}


def _oldest_of_toolkit(release: Release, knowledge: Knowledge) -> int:
    """What the compiler of today's build has dropped is no loss of the recipe's."""
    found = [0]
    for feature in knowledge.libraries.features:
        oldest = release.now.site.systems.contents.oldest_gpus.get(feature.name, {})
        for declared in declared_versions(
            release.now, feature.version_packages, feature.version_key
        ):
            major = lowest(declared.constraint)[:1]
            found += [number for since, number in oldest.items() if (since,) <= major]
    return max(found)
