from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.contents import rule
from recipelint.checks.link._blame import blamed, listing
from recipelint.checks.link._hosts import is_extension
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.model.binaries import (
    Binary,
    Entry,
    StaticLibrary,
    StaticProgram,
    Target,
    file_name,
)
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.subdirs import format_for, runs_on, subdir_of

_BUILD_FOR_HOST = (
    "Build it with the target's compiler: pass $CMAKE_ARGS, $MESON_ARGS or --host, and do not "
    "install tools that were compiled to run during the build"
)
#: The 64-bit systems that also run a 32-bit x86 program.
_RUNNING_X86 = ("linux-64", "win-64", "win-arm64")


@rule("wrong-machine", Severity.ERROR)
def wrong_machine(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """A file is for another processor or system than its package says."""
    package = built.package
    passed_over = knowledge.libraries.paths.passed_over
    code = {p: e for p, e in package.entries() if _targets(e) and not passed_over.search(p)}
    if not package.subdirs:
        yield from _in_pure_package(built, code, knowledge)
    for subdir in package.subdirs:
        native = {p for p, e in code.items() if any(runs_on(t, subdir) for t in _targets(e))}
        twins = set(map(_module, native))
        faults: dict[tuple[str, Severity], list[str]] = defaultdict(list)
        for path, entry in code.items():
            if path not in native and (found := _severity(built, path, subdir, twins, knowledge)):
                faults[subdir_of(_targets(entry)[0]), found].append(path)
        for (theirs, severity), paths in faults.items():
            claim = f"the {'wheel' if package.wheel_tags else 'package'} is for {subdir}"
            yield _finding(built, paths, f"for {theirs}, but {claim}", _BUILD_FOR_HOST, severity)


def _severity(
    built: Built, path: str, subdir: str, twins: set[str], knowledge: Knowledge
) -> Severity | None:
    """None for a file that is meant for the other machine, such as one of several prebuilt ones."""
    entry, folder = built.package.tree.entries[path], folder_of(path)
    target, contents = _targets(entry)[0], built.site.systems.contents
    is_program = isinstance(entry, StaticProgram) or (
        isinstance(entry, Binary) and entry.is_program
    )
    # Python's launchers on Windows are among these.
    if is_program and target.machine == "386" and subdir in _RUNNING_X86:
        return None
    if isinstance(entry, Binary) and is_extension(entry, knowledge.libraries):
        is_chosen = _module(path) in twins or contents.names_a_machine.search(folder)
        return None if is_chosen else Severity.ERROR
    is_same_system = target.format is format_for(subdir)
    is_named = contents.names_a_machine.search(path)
    is_in_use = contents.programs.search(folder) or knowledge.libraries.paths.public.search(folder)
    if is_in_use and not contents.names_a_machine.search(folder) and not (is_named and twins):
        return Severity.ERROR if is_same_system else Severity.WARNING
    if is_named or not is_same_system or contents.names_a_machine.search(built.package.name):
        return None
    return Severity.NOTE if twins else Severity.WARNING


def _in_pure_package(
    built: Built, code: dict[str, Entry], knowledge: Knowledge
) -> Iterator[Finding]:
    """Helpers for several systems are common in these, so only extension modules count."""
    package = built.package
    if package.platform != "noarch" and not any(tag.kind == "any" for tag in package.wheel_tags):
        return
    binaries = [entry for entry in code.values() if isinstance(entry, Binary)]
    modules = [binary for binary in binaries if is_extension(binary, knowledge.libraries)]
    names_a_machine = built.site.systems.contents.names_a_machine
    targets = {binary.target for binary in modules}
    if len(targets) == 1 and not names_a_machine.search(package.name):
        problem = f"for {subdir_of(*targets)}, but the package says that it runs anywhere"
        fix = "Give the wheel a platform tag" if package.wheel_tags else "Remove noarch"
        yield _finding(built, [binary.path for binary in modules], problem, fix, Severity.WARNING)


def _finding(built: Built, paths: list[str], problem: str, fix: str, severity: Severity) -> Finding:
    place = built.package.tree.place
    finding = Finding(
        f"{listing(paths)} {'is' if len(paths) == 1 else 'are'} {problem}",
        place(paths[0]),
        fix,
        tuple(Related("the file", place(path)) for path in paths),
        severity=severity,
    )
    return blamed(
        built, finding, words=[r"\bnoarch:"] if built.package.platform == "noarch" else []
    )


def _targets(entry: Entry) -> list[Target]:
    if isinstance(entry, Binary):
        return [part.target for part in (entry, *entry.slices)]
    return (
        [entry.target] if isinstance(entry, StaticProgram | StaticLibrary) and entry.target else []
    )


def _module(path: str) -> str:
    return file_name(path).partition(".")[0]
