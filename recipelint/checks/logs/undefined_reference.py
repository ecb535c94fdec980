"""A link that failed because nothing in it defines a symbol."""

from collections.abc import Iterator

from recipelint.checks.logs import rule
from recipelint.checks.logs._blame import blame, linking
from recipelint.checks.logs._stopped import known_cure
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Kind
from recipelint.knowledge.libraries import Library, link_flag
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.logs import LinkError, LoggedBuild


@rule("undefined-reference", Severity.ERROR)
def undefined_reference(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    causes: dict[Library | str, list[tuple[str, LinkError]]] = {}
    for error in logged.log.undefined_symbols:
        owners: dict[Library | None, str] = {}
        for symbol in error.names:
            owners.setdefault(knowledge.libraries.matching(symbol), symbol)
        for owner, symbol in owners.items():
            cause = owner or error.unnamed or error.unreached or symbol
            causes.setdefault(cause, []).append((symbol, error))

    for cause, ((symbol, first), *others) in causes.items():
        library = cause if isinstance(cause, Library) else None
        file = library.names[0] if library else first.unnamed or first.unreached
        flag = link_flag(file) if file else ""
        more = f" and {len(others)} more" if others else ""
        finding = Finding(
            f"the link{f' of {first.target}{more}' if first.target else ''} fails: "
            f"nothing in it defines {symbol}{f', which is in {file}' if library else ''}",
            first.line.at,
            known_cure(Kind.SYMBOL, symbol, first.line, logged, knowledge)
            or _fix(first, flag, library),
            tuple(Related(f"also for {e.target}", e.line.at) for _, e in others[:4] if e.target),
        )
        # With no library to go by, the symbol's prefix often names its package.
        name = flag[2:] or symbol.lstrip("_").replace("::", "_").partition("_")[0]
        yield from blame(logged, finding, first.line, *linking(logged, name, library, first.target))


def _fix(error: LinkError, flag: str, library: Library | None) -> str:
    stubs = library.stubs if library else ""
    if error.unreached and link_flag(error.unreached) == flag:
        # A stubs folder has no link under the library's SONAME, so -rpath-link finds nothing there.
        option = "--allow-shlib-undefined" if stubs else "-rpath-link,<its folder>"
        where = "only a machine with the driver has" if stubs else "the linker cannot find"
        return (
            f"A library in the link needs {error.unreached}, which {where}: add -Wl,{option} to "
            "LDFLAGS"
        )
    if not flag:
        return "Add the library that defines it to the link, after the objects that use it"
    if flag in error.searched:
        return (
            f"{flag} is on the link line: move it after the objects (LIBS, not LDFLAGS), "
            "and check that this version of the library has the symbol"
        )
    driverless = f"; without a driver add -L{stubs}" if stubs else ""
    return f"Link with {flag}, after the objects (LIBS={flag} for configure){driverless}"
