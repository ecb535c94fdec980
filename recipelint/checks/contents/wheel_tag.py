from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.contents import rule
from recipelint.checks.link._blame import blamed, listing, needs_of, subject
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Supplier
from recipelint.knowledge.systems import Wheels
from recipelint.loader.built import Built
from recipelint.loader.loads import Member, Reach
from recipelint.model.binaries import Binary, Format, file_name
from recipelint.model.constraints import numbers
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.packages import WheelTag

_REPAIR = "Copy it into the wheel with auditwheel, delocate or delvewheel"


@rule("wheel-tag", Severity.ERROR)
def wheel_tag(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """A wheel needs more of a machine than its platform tag promises that there is."""
    tags = [tag for tag in built.package.wheel_tags if tag.subdirs and tag.kind != "linux"]
    if tags:
        oldest = min(tags, key=lambda tag: numbers(tag.floor))
        wheels = built.site.systems.wheels
        findings = [*_other_c_library(built, oldest, wheels)] or [
            *_unvendored(built, oldest, wheels),
            *_too_new(built, oldest, wheels),
        ]
        yield from (blamed(built, finding) for finding in findings)
        yield from _left_to_other_wheels(built, oldest, wheels)


def _other_c_library(built: Built, tag: WheelTag, wheels: Wheels) -> Iterator[Finding]:
    kinds = {each.kind for each in built.package.wheel_tags}
    others = [names for kind, names in wheels.c_libraries.items() if kind not in kinds]
    needs = {
        binary: member.name
        for binary, member in built.direct_needs()
        if tag.kind in wheels.c_libraries and any(n.fullmatch(member.name) for n in others)
    }
    if binaries := list(needs):
        yield Finding(
            f"{subject(binaries)} needs {needs[binaries[0]]}, which is not the C library of "
            f"{tag.text}",
            binaries[0].at,
            f"Build it in a {tag.kind} image",
            tuple(map(needs_of, binaries)),
        )


def _unvendored(built: Built, tag: WheelTag, wheels: Wheels) -> Iterator[Finding]:
    users: dict[tuple[str, Severity], list[Binary]] = defaultdict(list)
    for binary, member in built.direct_needs():
        if severity := _severity(built, tag, member, wheels):
            users[member.name, severity].append(binary)
    for (name, severity), binaries in users.items():
        yield Finding(
            f"{subject(binaries)} needs {name}, which is not in the wheel, and which {tag.text} "
            "does not promise",
            binaries[0].at,
            _REPAIR,
            tuple(map(needs_of, binaries)),
            chain=(binaries[0].path, name),
            severity=severity,
        )


def _severity(built: Built, tag: WheelTag, member: Member, wheels: Wheels) -> Severity | None:
    """None if the library is allowed, or if a wheel that this one requires may have it."""
    name, library = file_name(member.name), member.known
    if member.is_optional or name in wheels.allowed.get(tag.kind, ()):
        return None
    if _is_only_common(tag, member, wheels):
        return None if built.package.python_requires else Severity.WARNING
    if member.binary or member.reach is Reach.CORRUPT:
        return None
    if member.reach is Reach.SYSTEM:
        is_compiler_s = library is not None and library.supplier is Supplier.TOOLCHAIN
        is_linux = member.needer is not None and member.needer.format is Format.ELF
        if not (is_compiler_s and is_linux):
            return None
    if wheels.vendored.fullmatch(name):
        return Severity.ERROR
    if member.is_path or built.package.python_requires:
        return None
    # A library for a GPU is often left to the user's own toolkit, on purpose.
    return Severity.WARNING if library and library.is_for_gpu else Severity.ERROR


def _is_only_common(tag: WheelTag, member: Member, wheels: Wheels) -> bool:
    """Most desktops have such a library, and a slim container does not."""
    is_common = member.known is not None and member.known.supplier is Supplier.SYSTEM
    is_promised = file_name(member.name) in wheels.allowed.get(tag.kind, ())
    is_needed = member.reach is Reach.SYSTEM and not member.is_optional
    return is_common and is_needed and tag.kind in wheels.allowed and not is_promised


def _left_to_other_wheels(built: Built, tag: WheelTag, wheels: Wheels) -> Iterator[Undecided]:
    """Of any other library that is not at hand, missing-library says so."""
    names = {m.name for _, m in built.direct_needs() if _is_only_common(tag, m, wheels)}
    if names and built.package.python_requires:
        reason = f"{tag.text} does not promise {listing(sorted(names))}"
        yield Undecided(
            f"{reason}, and the wheels that it requires are not known", built.package.at
        )


def _too_new(built: Built, tag: WheelTag, wheels: Wheels) -> Iterator[Finding]:
    """Of the C++ library. The C library's own versions are glibc-too-new's."""
    newest = wheels.newest_for(numbers(tag.floor)) if tag.kind == "manylinux" else {}
    needs: dict[Binary, list[str]] = defaultdict(list)
    for binary, load in built.loads.items():
        for need in binary.imports:
            family, _, version = need.version.partition("_")
            source = load.by_name.get(need.library)
            is_from_system = source is not None and source.binary is None
            if is_from_system and family in newest and numbers(version) > numbers(newest[family]):
                needs[binary].append(need.version)
    if binaries := list(needs):
        allowed = listing([f"{family}_{version}" for family, version in newest.items()])
        yield Finding(
            f"{subject(binaries)} needs {listing(sorted(needs[binaries[0]]))}, but {tag.text} "
            f"promises only {allowed}",
            binaries[0].at,
            "Build it with the compiler of that manylinux image, or give the wheel a newer tag",
            tuple(Related(f"needs {listing(sorted(needs[b]))}", b.at) for b in binaries),
        )
