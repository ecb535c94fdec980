from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.build_tools import BuildTools
from recipelint.model.circumstances import is_reached
from recipelint.model.findings import Finding, Severity
from recipelint.model.flags import State, last_by_key
from recipelint.model.invocations import Invocation
from recipelint.model.places import Place
from recipelint.model.setups import Setup


def _native(each: Invocation, tools: BuildTools) -> Iterator[tuple[str, Place]]:
    yield from each.find(tools.native_flags)
    flags = each.command.call.flags if each.command.call else ()
    for flag in last_by_key(flags).values():
        is_on = flag.state is State.ON and (flag.value is None or flag.meaning.is_boolean)
        is_switch = is_on and tools.native_switches.fullmatch(flag.option)
        is_choice = flag.meaning.word == "native" and tools.native_choices.fullmatch(flag.option)
        if (is_switch or is_choice) and is_reached(flag.when):
            yield str(flag), flag.at


@rule("native-cpu", Severity.WARNING)
def native_cpu(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    tools = knowledge.build_tools
    running = (each for each in setup.invocations if not tools.edits_text(each))
    for text, at in dict.fromkeys(found for each in running for found in _native(each, tools)):
        yield Finding(
            f"{text} compiles for the build machine's processor, and the package fails on others",
            at,
            "Remove it, or name the oldest processor that the package is for",
            variants=setup.variants,
        )
