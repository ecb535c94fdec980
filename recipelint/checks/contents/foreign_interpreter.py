from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.contents import rule
from recipelint.checks.link._blame import blamed, subject
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.model.binaries import Binary, file_name
from recipelint.model.findings import Finding, Related, Severity

_FIX = "Remove --dynamic-linker, or give it the system's loader or one in the prefix"


@rule("foreign-interpreter", Severity.ERROR)
def foreign_interpreter(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """The kernel opens a program's loader by its path, and searches nowhere."""
    faults: dict[tuple[str, str, Severity], list[Binary]] = defaultdict(list)
    for binary in built.binaries:
        if binary.is_program and binary.interpreter and (fault := _fault(built, binary)):
            faults[file_name(binary.interpreter), *fault].append(binary)
    for (name, where, severity), binaries in faults.items():
        finding = Finding(
            f"{subject(binaries)} is to be started by {name} in {where}",
            binaries[0].at,
            _FIX,
            tuple(Related(f"PT_INTERP: {binary.interpreter}", binary.at) for binary in binaries),
            severity=severity,
        )
        yield blamed(built, finding, words=["dynamic-linker", "set-interpreter"])


def _fault(built: Built, binary: Binary) -> tuple[str, Severity] | None:
    path, layout, systems = binary.interpreter, built.loader.layout, built.site.systems
    if not path.startswith("/"):
        return "a folder that depends on the working directory", Severity.ERROR
    folder = layout.resolve(folder_of(path)) or ""
    if layout.is_given(folder) or systems.linux.interpreter_folders.fullmatch(folder):
        return None
    if kind := next((each for each in systems.contents.passing if each.path.search(path)), None):
        return f"{kind.what}, which is gone after the build", Severity.ERROR
    # Spack's packages and plain files are often for one site, which may keep a C library anywhere.
    if built.is_for_conda or built.package.wheel_tags:
        return f"{folder}, which is neither the system's nor in the prefix", Severity.WARNING
    return None
