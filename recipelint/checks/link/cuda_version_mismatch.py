import re
from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, needs_of, subject
from recipelint.checks.link._declared import declared_versions
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary
from recipelint.model.chain import Feature
from recipelint.model.constraints import allows_major
from recipelint.model.findings import Finding, Severity

# `libcudart.so.12`, `cudart64_12.dll`, and `cudart64_110.dll` for 11.0.
_MAJOR = re.compile(r"(?:\.so\.|64_(?=\d+\.dll))(\d{1,2})(?:\.|$|\d\.dll)")


@rule("cuda-version-mismatch", Severity.ERROR)
def cuda_version_mismatch(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """The files were linked against another major version of the toolkit than is declared."""
    users: dict[tuple[Feature, int], dict[Binary, str]] = defaultdict(dict)
    for binary, member in built.direct_needs():
        library, number = member.known, _MAJOR.search(member.name)
        if member.binary in built.loads and built.package.has_metadata:
            continue
        if library and library.feature and library.versioned_with_feature and number:
            users[library.feature, int(number[1])].setdefault(binary, member.name)

    for (feature, major), names in users.items():
        stated = declared_versions(built, feature.version_packages, feature.version_key)
        # A variant's key says what it is built with, and a dependency only what it may run with.
        stated = [each for each in stated if each.name == feature.version_key] or stated
        if not stated or any(allows_major(each.constraint, major) for each in stated):
            continue
        binaries = sorted(names, key=built.is_plugin)
        # A package may carry one plugin for each major version.
        has_right_one = any(allows_major(stated[0].constraint, m) for f, m in users if f is feature)
        finding = Finding(
            f"{subject(binaries)} needs {names[binaries[0]]}, of {feature.title} {major}, "
            f"but {stated[0]} is declared",
            binaries[0].at,
            "The build found another toolkit than the recipe's; point it at the right one",
            tuple(map(needs_of, binaries)),
            chain=(binaries[0].path, names[binaries[0]]),
            severity=Severity.NOTE if has_right_one and built.is_plugin(binaries[0]) else None,
        )
        yield blamed(built, finding, feature)
