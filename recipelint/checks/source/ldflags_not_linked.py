"""A Makefile.am that links a package's libraries and forgets the folder they were found in."""

from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.source import rule
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.conditions import Condition, any_of
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.flags import Flag, State
from recipelint.model.source import DroppedFlags, SourcedBuild, option_key


@rule("ldflags-not-linked", Severity.WARNING)
def ldflags_not_linked(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Outcome]:
    build = sourced.build
    for dropped in sourced.source.dropped:
        libraries, folders = f"$({dropped.prefix}_LIBS)", f"{dropped.prefix}_LDFLAGS"
        patched = any_of(patch.when for patch in build.patches if folders in (patch.text or ""))
        for flag, passed in _switches_on(build, dropped):
            fault = (
                f"{flag.name} turns on {' and '.join(dropped.targets[:3])}, "
                f"linked with {libraries} but not $({folders})"
            )
            if label := sourced.label(when := passed & ~patched):
                yield Finding(
                    f"{fault}: that fails unless the library lies on the linker's own path",
                    flag.at,
                    f"Patch {dropped.at.path} to add $({folders}) to each target's _LDFLAGS, "
                    "or add the library's folder to LDFLAGS with -L",
                    (Related(f"{libraries} is linked here", dropped.at),),
                    variants=(label,),
                )
            elif sourced.possible(when):
                yield Undecided(f"if it is passed, {fault} ({dropped.at})", flag.at)


def _switches_on(build: Build, dropped: DroppedFlags) -> Iterator[tuple[Flag, Condition]]:
    for call in build.calls:
        for key in dict.fromkeys(flag.key for flag in call.flags):
            if option_key(key) in dropped.switches:
                yield from (each for each in call.settings(key) if each[0].state is State.ON)
