"""A link that failed because the linker could not find a library."""

from collections.abc import Iterator
from pathlib import PureWindowsPath

from recipelint.checks.logs import rule
from recipelint.checks.logs._blame import blame, known_fix, linking, stub_fix
from recipelint.checks.logs._stopped import known_cure, supplying_library
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Kind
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
        is_for_windows = name.endswith(".lib")
        file = name.lstrip(":").rpartition("/")[2] if name[0] in ":/" else f"lib{name}"
        file = f"lib{PureWindowsPath(name).stem.removeprefix('lib')}" if is_for_windows else file
        library = knowledge.libraries.named(file)
        target = f" for {first.target}" if first.target else ""
        more = f" and {len(others)} more" if others and first.target else ""
        written = name if is_path or is_for_windows else f"-l{name}"
        finding = Finding(
            f"the linker cannot find {written}{target}{more}",
            first.line.at,
            (f"Correct the path, or link with {link_flag(file)} and -L" if is_path else "")
            or known_fix(logged, name, knowledge)
            or stub_fix(logged, library)
            or known_cure(Kind.LIBRARY, name, first.line, logged, knowledge)
            or supplying_library(file, logged, knowledge)
            or f"Add the package that holds {name if is_for_windows else file} to the host (in "
            "Spack, link) dependencies, or its folder to LDFLAGS with -L",
            tuple(Related(f"also for {e.target}", e.line.at) for e in others[:4] if e.target),
        )
        linked = file.removeprefix("lib") if is_for_windows else name
        searches = linking(logged, linked, library, first.target)
        yield from blame(logged, finding, first.line, *searches)
