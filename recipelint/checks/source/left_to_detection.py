from collections.abc import Iterator

from recipelint.checks.source import rule
from recipelint.checks.source._supply import adding, place_for, supply_of
from recipelint.checks.source._wanted import wanted
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.source import SourcedBuild


@rule("left-to-detection", Severity.NOTE)
def left_to_detection(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    """The source uses a library if the machine has it, and the recipe says nothing either way."""
    build, said = sourced.build, set()
    options = " ".join(flag.option for flag in build.flags).lower()
    for want, _ in wanted(sourced, knowledge):
        if want.is_required or want.name.lower().removeprefix("-l") in options:
            continue
        supply = supply_of(want, build, knowledge)
        is_open = (
            supply.name and supply.role is Role.HOST and not (supply.is_given or supply.direct)
        )
        if is_open and supply.name not in said and (label := sourced.label(want.when)):
            said.add(supply.name)
            yield Finding(
                f"the source uses {supply.name} if it finds it, and the recipe leaves that open",
                place_for(supply, build),
                f"{adding(supply, build)}, or turn it off with a flag",
                (Related("it is looked for here", want.at),),
                (label,),
            )
