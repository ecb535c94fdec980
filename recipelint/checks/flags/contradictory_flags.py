from collections import Counter
from collections.abc import Iterator, Sequence

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Flag
from recipelint.model.places import Place


def contradictions(builds: Sequence[Build]) -> Iterator[Finding]:
    """Flags that lose to their opposite wherever they are passed.

    A default that only some configurations override is no fault, so all builds are taken together.
    """
    losers: dict[Place, tuple[Flag, Flag, list[str]]] = {}
    effective: set[Place] = set()
    for build in builds:
        for call in build.calls:
            counts = Counter(flag.key for flag in call.flags if flag.state is not None)
            if len(builds) > 1:
                effective.update(flag.at for flag in call.flags if counts[flag.key] < 2)
            for key in (key for key, count in counts.items() if count > 1):
                settings = call.settings(key)
                for index, (flag, has_last_word) in enumerate(settings):
                    opposites = (
                        (later, label)
                        for later, _ in settings[index + 1 :]
                        if {later.state, flag.state} == {True, False}
                        and (label := build.label(flag.when & later.when))
                    )
                    winner = None if build.space.possible(has_last_word) else next(opposites, None)
                    if winner is None or winner[0].at == flag.at:
                        effective.add(flag.at)
                    else:
                        losers.setdefault(flag.at, (flag, winner[0], []))[2].append(winner[1])
    for at, (flag, later, labels) in losers.items():
        if at not in effective:
            yield Finding(
                f"{flag} never takes effect: {later} always follows it",
                at,
                "Remove one of them, or put the conditional one last",
                (Related(f"{later} has the last word", later.at),),
                tuple(labels),
            )


@rule("contradictory-flags", Severity.WARNING)
def contradictory_flags(build: Build, knowledge: Knowledge) -> Iterator[Finding]:
    # One variant alone cannot tell; `checks.conda` asks with all of them.
    return iter(()) if build.variant else contradictions([build])
