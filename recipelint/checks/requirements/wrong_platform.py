from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.platforms import Lack
from recipelint.model.findings import Finding, Severity
from recipelint.model.invocations import Invocation
from recipelint.model.places import Place
from recipelint.model.setups import Setup


def _is_idle(each: Invocation, knowledge: Knowledge) -> bool:
    # A tool that is built to run during the build is for the other system.
    is_for_builder = any("_FOR_BUILD" in str(setting.value) for setting in each.variables)
    return is_for_builder or each.program in (*knowledge.build_tools.text_tools, "rm", "ln")


def _uses(
    each: Invocation, lack: Lack, setup: Setup, knowledge: Knowledge
) -> Iterator[tuple[str, Place]]:
    if lack.words and setup.system in lack.systems:
        yield from (use for use in each.find(lack.words) if not _is_idle(each, knowledge))
    is_supplied = lack.unless in setup.installed or not each.is_from_requirements
    if lack.command and setup.build_system in lack.systems and not is_supplied:
        found = lack.command.search(" ".join((each.program, *each.words)))
        yield from [(found[0], each.at)] if found else ()


@rule("wrong-platform", Severity.WARNING)
def wrong_platform(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """A noarch package is built once, and another channel may not build for macOS at all."""
    is_built = setup.recipe.variants_known or setup.has_conventions or setup.system == "linux"
    if setup.build.noarch or not is_built:
        return
    running = [each for each in setup.invocations if not each.command.is_tolerated]
    systems = {setup.system, setup.build_system}
    for lack in (lack for lack in knowledge.lacks if not systems.isdisjoint(lack.systems)):
        found = (use for each in running for use in _uses(each, lack, setup, knowledge))
        for text, at in dict.fromkeys(found):
            yield Finding(
                f"{text} cannot work on {lack.systems[0]}: {lack.reason}",
                at,
                lack.fix or "Use it only under a test of $target_platform",
                variants=setup.variants,
            )
