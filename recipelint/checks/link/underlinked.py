from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from recipelint.checks import Outcome
from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, flag_with, listing, needs_of
from recipelint.checks.link._providers import Providers
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Libraries, Library, Supplier, link_flag
from recipelint.loader.built import Built
from recipelint.loader.loads import Load, Reach
from recipelint.loader.symbols import bare, missing_versions
from recipelint.model.binaries import Binary, Format
from recipelint.model.commands import naming_library
from recipelint.model.demangling import demangled
from recipelint.model.findings import Finding, Related, Severity, Undecided

_SHARED_START = 3


@rule("underlinked", Severity.ERROR)
def underlinked(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """A file uses a symbol that nothing it loads defines."""
    libraries = knowledge.libraries
    providers = Providers(built, libraries)
    blocked, hostless = [], []
    for binary, load in built.loads.items():
        if finding := _lacks_version(load):
            yield blamed(built, finding)
            continue
        yield from (blamed(built, finding) for finding in _lacks_bound(built, load))
        if (known := libraries.named(binary.name)) and known.layered:
            continue
        missing = built.site.symbols.missing(load)
        if missing and binary.format is Format.PE:
            yield blamed(built, _lacks_import(binary, missing, providers.given(load, missing)))
            continue
        if missing and binary.format is Format.MACHO:
            missing = _not_from_macos(binary, missing, providers.given(load, missing), libraries)
        missing = providers.not_from_hosts(binary, missing) if missing else missing
        if not missing:
            continue
        claimed = _known_providers(missing, libraries, providers.is_described(load))
        library = next(iter(claimed), None)
        unknown = providers.unknown_in(load)
        if unknown and library and library.is_for_gpu:
            yield Undecided(
                f"{binary.path} uses {listing(_names(claimed[library]))} without "
                f"{library.link_flag}, which works only if {listing([m.name for m in unknown])} "
                "brings that library in; pass --prefix with the dependencies",
                binary.at,
            )
            continue
        if unknown or not (library or providers.is_described(load)):
            blocked.append(binary.path)
            continue
        given = {} if library and library.is_for_gpu else providers.given(load, missing)
        first = next(iter(given), None)
        if given:
            finding = _lacks_given(binary, given, claimed)
        elif library:
            finding = _lacks_known(binary, claimed)
        elif not providers.is_plugin(binary) or providers.is_extension(binary):
            # A framework that the host has loaded may have them, and those are in no file.
            is_unsure = binary.format is Format.MACHO and not binary.is_program
            finding = _dropped_by_dependency(built, load, missing) or _lacks_any(binary, missing)
            finding = replace(finding, severity=Severity.WARNING if is_unsure else None)
        elif providers.leans_on_plugins(missing):
            finding = _lacks_any(binary, missing)
            message = f"{finding.message}; it works once another plugin has been loaded"
            finding = replace(finding, message=message, severity=Severity.NOTE)
        elif providers.may_lack_host(binary):
            hostless.append(binary.path)
            continue
        else:
            finding = replace(_lacks_any(binary, missing), severity=Severity.WARNING)
        provider = (first.soname or first.name) if first else library and library.names[0]
        finding = _placed(built, finding, library, link_flag(provider) if provider else "")
        is_for_gpu = library is not None and library.is_for_gpu
        if not is_for_gpu and (excuse := providers.excuse(binary, missing, first)):
            message = f"{finding.message}; {excuse}"
            finding = replace(finding, message=message, severity=Severity.WARNING)
        yield finding
    for paths, cause in ((blocked, "libraries that it needs"), (hostless, "a plugin's host")):
        if paths:
            yield Undecided(
                f"symbols of {listing(paths)} may come from {cause}, not given here; "
                "pass --prefix with the dependencies",
                built.package.at,
            )


def _known_providers(
    missing: set[str], libraries: Libraries, is_described: bool
) -> dict[Library, set[str]]:
    """Each with its symbols, the GPU's first.

    Only a feature's symbols are sure not to come from a library that is not described.
    """
    claimed: dict[Library, set[str]] = defaultdict(set)
    find = libraries.matching if is_described else libraries.defining
    for symbol in sorted(missing):
        if (owner := find(bare(symbol))) and (is_described or owner.feature):
            claimed[owner].add(symbol)
    return dict(sorted(claimed.items(), key=lambda pair: (not pair[0].is_for_gpu, -len(pair[1]))))


def _names(symbols: set[str]) -> list[str]:
    # Plain C names tell a reader most, and the runtime's own helpers least.
    names = sorted({bare(symbol) for symbol in symbols}, key=lambda s: (s[:1] == "_", len(s), s))
    return list(dict.fromkeys(map(demangled, names)))


def _complaint(binary: Binary, names: Sequence[str]) -> str:
    pronoun = "it" if len(names) == 1 else "them"
    return f"{binary.path} uses {listing(names)}, but loads nothing that defines {pronoun}"


def _lacks_flags(binary: Binary, flags: dict[str, set[str]]) -> Finding:
    # With several libraries, one symbol stands for each.
    shown, verb = (1, "are") if len(flags) > 1 else (None, "is")
    names = [name for each in flags.values() for name in _names(each)[:shown]]
    return Finding(
        f"{_complaint(binary, names)}: {listing(list(flags))} {verb} missing",
        binary.at,
        f"Link with {' '.join(flags)}, after the objects",
        (needs_of(binary),),
    )


def _lacks_known(binary: Binary, claimed: dict[Library, set[str]]) -> Finding:
    finding = _lacks_flags(binary, {library.link_flag: each for library, each in claimed.items()})
    stubs = next((library.stubs for library in claimed if library.stubs), "")
    driverless = f"; without a driver add -L{stubs}" if stubs else ""
    return replace(finding, fix=finding.fix + driverless)


def _lacks_given(
    binary: Binary, given: dict[Binary, set[str]], claimed: dict[Library, set[str]]
) -> Finding:
    flags = {link_flag(b.soname or b.name): symbols for b, symbols in given.items()}
    served = set[str]().union(*given.values())
    rest = {library.link_flag: each for library, each in claimed.items() if each.isdisjoint(served)}
    finding = _lacks_flags(binary, flags | rest)
    definers = (Related(f"defines {bare(min(each))}", b.at) for b, each in given.items())
    return replace(finding, related=(*finding.related, *definers))


def _placed(built: Built, finding: Finding, library: Library | None, flag: str) -> Finding:
    """If the recipe does pass the flag, then that line is the one to mend."""
    if not flag or not flag_with(built, naming_library(flag)):
        return blamed(built, finding, library.feature if library else None)
    finding = replace(
        finding,
        message=f"{finding.message} from its link, though it is passed here",
        fix=f"Put {flag} after the objects (LIBS, not LDFLAGS): --as-needed drops it before them",
    )
    return blamed(built, finding, words=[naming_library(flag)])


def _lacks_any(binary: Binary, symbols: set[str]) -> Finding:
    return Finding(
        _complaint(binary, _names(symbols)),
        binary.at,
        "Link the library or the object that defines it; -Wl,--no-undefined stops the build early",
        (needs_of(binary),),
    )


def _dropped_by_dependency(built: Built, load: Load, symbols: set[str]) -> Finding | None:
    """A linked library of another package has names that begin as the missing ones do."""
    start = _unmangled(min(symbols))[:_SHARED_START]
    alike = (
        member
        for member in load.members
        if member.parent is load.members[0] and member.binary and member.binary not in built.loads
        if any(_unmangled(s).startswith(start) for s in built.site.symbols.served_by(member.binary))
    )
    if not (member := next(alike, None)) or not member.binary:
        return None
    owner = built.site.owner(member.binary, built.loader)
    holder = f" of {owner.name} {owner.version}" if owner and owner.name else ""
    return Finding(
        f"{_complaint(load.root, _names(symbols))}: it links {member.name}{holder}, which lacks "
        f"{'it' if len(symbols) == 1 else 'them'}",
        load.root.at,
        "Require at least the version that it was built against, or build again",
        (needs_of(load.root), Related("is the one that loads", member.binary.at)),
    )


def _unmangled(symbol: str) -> str:
    return symbol.lstrip("_ZNK0123456789")


def _lacks_version(load: Load) -> Finding | None:
    binary = load.root
    for need, library in missing_versions(load):
        symbols = sorted(binary.imports[need].each())
        return Finding(
            f"{binary.path} needs version {need.version} of {need.library}"
            f"{f' for {listing(symbols)}' if symbols else ''}, and the one that loads lacks it",
            binary.at,
            "Require at run time a release at least as new as the one that was built against",
            (needs_of(binary), Related(f"has {listing(sorted(library.versions))}", library.at)),
        )
    return None


def _lacks_bound(built: Built, load: Load) -> Iterator[Finding]:
    """Mach-O and PE name the library of each symbol, and no other library will do."""
    binary = load.root
    for member, library, symbols in built.site.symbols.not_in_their_library(load):
        if member.reach is Reach.FOUND:
            yield Finding(
                f"{binary.path} uses {listing(_names(set(symbols)))} from {member.name}, "
                f"and the one that loads lacks {'it' if len(symbols) == 1 else 'them'}",
                binary.at,
                "Require at least the version that it was built against",
                (needs_of(binary), Related("is the one that loads", library.at)),
                chain=member.chain,
                severity=Severity.WARNING if member.is_optional else None,
            )


def _lacks_import(binary: Binary, symbols: set[str], given: dict[Binary, set[str]]) -> Finding:
    named = f": {listing([library.name for library in given])} would" if given else ""
    return Finding(
        f"{binary.path} uses {listing(_names(symbols))}, but imports from no DLL that defines "
        f"{'it' if len(symbols) == 1 else 'them'}{named}",
        binary.at,
        "A DLL was taken off its import table after linking; link it again",
        (needs_of(binary),),
    )


def _not_from_macos(
    binary: Binary, missing: set[str], given: dict[Binary, set[str]], libraries: Libraries
) -> set[str]:
    """Every process has the C and C++ libraries. In a flat namespace any symbol may be macOS's."""
    defined = set[str]().union(*given.values())
    owners = {symbol: libraries.matching(symbol) for symbol in missing}
    return {
        symbol
        for symbol, owner in owners.items()
        if not (owner and owner.supplier in (Supplier.LIBC, Supplier.TOOLCHAIN))
        and (binary.two_level or symbol in defined or (owner and owner.feature))
    }
