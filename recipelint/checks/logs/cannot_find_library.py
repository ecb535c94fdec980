"""A link that failed because the linker could not find a library."""

from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.logs._blame import blame, known_fix, linking, stub_fix
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import link_flag
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.logs import LinkError, LoggedBuild


@rule("cannot-find-library", Severity.ERROR)
def cannot_find_library(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    by_name: dict[str, list[LinkError]] = {}
    for error in logged.log.missing_libraries:
        for name in () if error.is_probe else error.names:
            # gold names the file where the other linkers show -l:file.
            is_file = name.startswith("lib") and (".so" in name or name.endswith(".a"))
            by_name.setdefault(f":{name}" if is_file else name, []).append(error)

    for name, (first, *others) in by_name.items():
        is_path = name.startswith("/")
        file = name.lstrip(":").rpartition("/")[2] if name[0] in ":/" else f"lib{name}"
        library = knowledge.libraries.named(file)
        target = f" for {first.target}" if first.target else ""
        more = f" and {len(others)} more" if others and first.target else ""
        finding = Finding(
            f"the linker cannot find {'' if is_path else '-l'}{name}{target}{more}",
            first.line.at,
            (f"Correct the path, or link with {link_flag(file)} and -L" if is_path else "")
            or known_fix(logged, name, knowledge)
            or stub_fix(logged, library)
            or f"Add the package that holds {file} to the host (in Spack, link) dependencies, "
            "or its folder to LDFLAGS with -L",
            tuple(Related(f"also for {e.target}", e.line.at) for e in others[:4] if e.target),
        )
        yield from blame(logged, finding, first.line, *linking(logged, name, library, first.target))
