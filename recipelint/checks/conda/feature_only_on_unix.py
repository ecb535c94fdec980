from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.model.chain import Claim, Ecosystem
from recipelint.model.conda import CondaBuild, CondaRecipe
from recipelint.model.conditions import ALWAYS
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Flag, State, last_by_key


def _always_on(builds: list[CondaBuild]) -> list[Flag]:
    """What some Unix variants leave off is no part of the package as such."""
    distinct = {id(build.calls): build for build in builds}.values()
    last_words = [last_by_key(build.flags) for build in distinct]
    on = [
        {k for k, f in each.items() if f.state is State.ON and f.when is ALWAYS}
        for each in last_words
    ]
    return [last_words[0][key] for key in sorted(on[0].intersection(*on))]


@rule("feature-only-on-unix", Severity.WARNING)
def feature_only_on_unix(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    chain = knowledge.chain
    for trace in (trace for trace in recipe.traces if trace.is_batch and trace.calls):
        windows = next(build for build, own in recipe.runs if own is trace)
        alike = (build for build, _ in recipe.runs if build.name == windows.name and build.calls)
        unix = [build for build in alike if build.system != "win" and build.is_built]
        if not unix or trace.gaps or any(call.unknown_flags for call in trace.calls):
            continue
        # One that the batch file names at all has not been forgotten.
        named = " ".join(mention.text for mention in trace.mentions).lower()
        hosts = [each.name for each in windows.dependencies if each.role is Role.HOST]
        for flag in _always_on(unix):
            call = next((call for call in trace.calls if call.tool is flag.tool), None)
            if not call or not flag.meaning.is_boolean or flag.option.lower() in named:
                continue
            switch = chain.switch(flag)
            if not switch or switch.state is not State.ON or switch.claim is not Claim.USE:
                continue
            packages = chain.for_option(flag.option)
            met = (name for name in hosts if chain.is_met(packages, [name], Ecosystem.CONDA))
            if name := next(met, None):
                yield Finding(
                    f"{flag} is passed on Unix and not here, though {name} is required on both",
                    call.at,
                    f"Pass it here too, or require {name} only on Unix",
                    (Related("it is passed here", flag.at),),
                    recipe.traces[trace],
                )
