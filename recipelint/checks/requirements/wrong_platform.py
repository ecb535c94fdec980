import re
from collections.abc import Iterator
from functools import cache

from recipelint.checks.requirements import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.platforms import Lack
from recipelint.model.circumstances import is_reached, path_asked
from recipelint.model.conditions import ALWAYS, Condition
from recipelint.model.findings import Finding, Severity
from recipelint.model.invocations import Holds, Invocation, file_name
from recipelint.model.places import Place
from recipelint.model.setups import Setup
from recipelint.model.text import has_hole, hole

Use = tuple[str, Place]


@cache
def _unguarded(telling_paths: re.Pattern[str]) -> Holds:
    """An undecided test may be the very one for the system, unless it asks for a plain file."""

    def holds(when: Condition) -> bool:
        if when is ALWAYS:
            return True
        paths = map(path_asked, when.axes)
        return is_reached(when) and all(p and not telling_paths.search(p) for p in paths)

    return holds


def _is_idle(each: Invocation, knowledge: Knowledge) -> bool:
    # A tool that is built to run during the build is for the other system.
    is_for_builder = any("_FOR_BUILD" in str(setting.value) for setting in each.variables)
    return is_for_builder or each.program in ("rm", "ln") or knowledge.build_tools.edits_text(each)


def _in_line(each: Invocation, pattern: re.Pattern[str], holds: Holds) -> Iterator[Use]:
    found = pattern.search(each.whole)
    if found and all(holds(word.when) for word in each.command.arguments):
        yield found[found.lastindex or 0], each.at


def _for_target(each: Invocation, lack: Lack, holds: Holds, knowledge: Knowledge) -> Iterator[Use]:
    if lack.words:
        uses = each.find(lack.words, holds)
        yield from uses if uses and not _is_idle(each, knowledge) else ()
    if lack.handles:
        yield from _in_line(each, lack.handles, holds)
    # What the recipe has set has a value, and what has a default has a condition.
    unset = (w for w in each.command.arguments if has_hole(w.marked)) if lack.variables else ()
    for word in unset:
        for name in (f"${name}" for name in lack.variables):
            is_read = any(p.marked == hole(name) and holds(word.when & p.when) for p in word.pieces)
            if is_read and not _is_idle(each, knowledge):
                yield name, word.at


def _uses(setup: Setup, lack: Lack, knowledge: Knowledge) -> Iterator[tuple[str, str, Place]]:
    holds = _unguarded(knowledge.platforms.telling_paths)
    # Which processors a recipe is built for is never assumed.
    targets = [setup.system, *[setup.build.target_platform] * setup.recipe.variants_known]
    target = next((name for name in targets if name in lack.systems), None)
    command = lack.command if setup.build_system in lack.systems else None
    command = None if lack.unless in setup.installed else command
    target = target if lack.words or lack.handles or lack.variables else None
    for each in setup.invocations if target or command else ():
        if each.command.is_tolerated or not holds(each.command.when):
            continue
        if target and not (lack.beside and re.search(lack.beside, each.line)):
            for use in _for_target(each, lack, holds, knowledge):
                yield target, *use
        if command and each.is_from_requirements:
            yield from ((setup.build_system, *use) for use in _in_line(each, command, holds))


def _is_made(name: str, setup: Setup) -> bool:
    """A file that the script links itself has the same name on any system."""
    outputs = (output for each in setup.invocations for output in each.every(["-o"]))
    return any(file_name(str(output.value)) == name for output in outputs)


@rule("wrong-platform", Severity.WARNING)
def wrong_platform(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """A noarch package is built once, and another channel may not build for macOS at all."""
    is_built = setup.recipe.variants_known or setup.has_conventions or setup.system == "linux"
    if setup.build.noarch or not is_built:
        return
    # Nor need it build for Linux, if the recipe is for Apple's tools and never says so.
    is_assumed = setup.recipe.has_unread_pinning and not setup.has_conventions
    for lack in knowledge.platforms.lacks:
        for system, text, at in dict.fromkeys(_uses(setup, lack, knowledge)):
            if not _is_made(text, setup):
                yield Finding(
                    f"{text} cannot work on {system}: {lack.reason}",
                    at,
                    lack.fix or "Use it only under a test of $target_platform",
                    variants=setup.variants,
                    severity=Severity.NOTE if is_assumed else None,
                )
