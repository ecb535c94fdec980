from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from recipelint.checks import Outcome, rule
from recipelint.checks.link._blame import blamed, listing, needs_of
from recipelint.checks.link._providers import Providers
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Libraries, Library, link_flag
from recipelint.loader.built import Built
from recipelint.loader.loads import Load
from recipelint.loader.symbols import bare, missing_versions
from recipelint.model.binaries import Binary
from recipelint.model.findings import Finding, Related, Severity, Undecided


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
        if (known := libraries.named(binary.name)) and known.layered:
            continue
        missing = built.site.symbols.missing(load)
        missing = providers.not_from_hosts(binary, missing) if missing else missing
        if not missing:
            continue
        library, claimed = _known_provider(missing, libraries, providers.is_described(load))
        if providers.unknown_in(load) or not (library or providers.is_described(load)):
            blocked.append(binary.path)
            continue
        given = None if library and library.is_for_gpu else providers.best(load, missing)
        if given:
            finding = _lacks_given(binary, *given)
        elif library:
            finding = _lacks_known(binary, claimed, library)
        elif not providers.is_plugin(binary) or providers.is_extension(binary):
            finding = _lacks_any(binary, missing)
        elif providers.may_lack_host(binary):
            hostless.append(binary.path)
            continue
        else:
            finding = replace(_lacks_any(binary, missing), severity=Severity.WARNING)
        is_for_gpu = library is not None and library.is_for_gpu
        if not is_for_gpu and (excuse := providers.excuse(binary, missing, given and given[0])):
            message = f"{finding.message}; {excuse}"
            finding = replace(finding, message=message, severity=Severity.WARNING)
        yield blamed(built, finding, library.feature if library else None)
    for paths, cause in ((blocked, "libraries that it needs"), (hostless, "a plugin's host")):
        if paths:
            yield Undecided(
                f"symbols of {listing(paths)} may come from {cause}, not given here; "
                "pass --prefix with the dependencies",
                built.package.at,
            )


def _known_provider(
    missing: set[str], libraries: Libraries, is_described: bool
) -> tuple[Library | None, set[str]]:
    """Only a feature's symbols are sure not to come from a library that is not described."""
    owners = {symbol: libraries.defining(bare(symbol)) for symbol in sorted(missing)}
    if is_described:
        owners = {s: owner or libraries.matching(bare(s)) for s, owner in owners.items()}
    counts = Counter(o for o in owners.values() if o and (is_described or o.feature))
    best = max(counts, key=lambda owner: (owner.is_for_gpu, counts[owner]), default=None)
    return best, {symbol for symbol, owner in owners.items() if owner is best}


def _complaint(binary: Binary, symbols: set[str]) -> str:
    # Plain C names tell a reader most, and the runtime's own helpers least.
    names = sorted({bare(symbol) for symbol in symbols}, key=lambda s: (s[:1] == "_", len(s), s))
    pronoun = "it" if len(names) == 1 else "them"
    return f"{binary.path} uses {listing(names)}, but loads nothing that defines {pronoun}"


def _lacks_known(binary: Binary, symbols: set[str], library: Library) -> Finding:
    fix = f"Link with {library.link_flag}, after the objects"
    return Finding(
        f"{_complaint(binary, symbols)}: {library.link_flag} is missing",
        binary.at,
        fix + (f"; without a driver add -L{library.stubs}" if library.stubs else ""),
        (needs_of(binary),),
    )


def _lacks_given(binary: Binary, provider: Binary, symbols: set[str]) -> Finding:
    flag = link_flag(provider.soname or provider.name)
    return Finding(
        f"{_complaint(binary, symbols)}: {flag} is missing",
        binary.at,
        f"Link with {flag}, after the objects",
        (needs_of(binary), Related(f"defines {bare(min(symbols))}", provider.at)),
    )


def _lacks_any(binary: Binary, symbols: set[str]) -> Finding:
    return Finding(
        _complaint(binary, symbols),
        binary.at,
        "Link the library or the object that defines it; -Wl,--no-undefined stops the build early",
        (needs_of(binary),),
    )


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
