from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from recipelint.checks.requirements import rule
from recipelint.checks.requirements._generators import generated_for
from recipelint.knowledge import Knowledge
from recipelint.model.build_folders import built_in, configured_by, lies_in
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Tool
from recipelint.model.invocations import Invocation
from recipelint.model.setups import Setup
from recipelint.model.shell import Trace

_Step = tuple[Invocation, str, Invocation]


def _steps(setup: Setup, knowledge: Knowledge) -> Iterator[_Step]:
    """Each command that builds, with its folder and the last one to configure before it.

    They end at a program that could have made a build folder in some other way.
    """
    idle = (*knowledge.build_tools.text_tools, *knowledge.build_tools.bystanders)
    reached = {id(each.command): each for each in setup.invocations}
    last = None
    for command in takewhile(lambda each: each.program, setup.trace.commands):
        each = reached.get(id(command)) or Invocation(command)
        if command.call and command.program in (Tool.CMAKE, Tool.MESON):
            last = each
        elif folder := built_in(each):
            if last and id(command) in reached and not command.is_tolerated:
                yield each, folder, last
        elif last and command.program not in idle:
            return


@lru_cache(maxsize=64)
def _all_configured(traces: frozenset[Trace]) -> set[str] | None:
    """An output's script may go on in a folder that an earlier script configured."""
    found: set[str] = set()
    for command in (command for trace in traces for command in trace.commands if command.call):
        each = Invocation(command)
        is_known = command.program in (Tool.CMAKE, Tool.MESON)
        folders = configured_by(each) if is_known else None
        if folders is None:
            return None
        found |= folders
    return None if any(trace.blind or trace.gaps for trace in traces) else found


def _shown(folder: str) -> str:
    return folder.removeprefix("$SRC_DIR/")


@rule("wrong-build-folder", Severity.ERROR)
def wrong_build_folder(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    steps = list(_steps(setup, knowledge))
    traces = setup.recipe.traces_in_variant[setup.build.variant]
    configured = _all_configured(traces) if steps else None
    for each, folder, last in steps if configured else ():
        meant = configured_by(last) or set()
        is_by_hand = each.program == "make" and any(step[1] in meant for step in steps)
        if not (lies_in(folder, configured or ()) or is_by_hand):
            yield Finding(
                f"{each.program} is run in {_shown(folder)}, which nothing has configured",
                each.at,
                f"Give it the folder that {last.program} configured",
                (Related(f"{last.program} configures another folder", last.at),),
                setup.variants,
                # The source may have a makefile of its own, and ctest passes with no tests.
                severity=Severity.WARNING if each.program in ("make", "ctest") else None,
            )
            return
        if each.program in ("make", "ninja") and folder in meant and folder != "$SRC_DIR":
            yield from _wrong_program(each, last, setup, knowledge)


def _wrong_program(
    each: Invocation, last: Invocation, setup: Setup, knowledge: Knowledge
) -> Iterator[Finding]:
    generated = generated_for(last, setup, knowledge) if last.program == Tool.CMAKE else None
    if generated and generated[0] in {"make", "ninja"} - {each.program}:
        yield Finding(
            f"{each.program} is run in a folder that CMake configured for {generated[0]}",
            each.at,
            "Run cmake --build, which suits any generator",
            (generated[1],),
            setup.variants,
        )
