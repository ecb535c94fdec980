import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial

from recipelint.checks import Outcome, rule
from recipelint.checks.conda._explain import deciding_tests, why
from recipelint.knowledge import Knowledge
from recipelint.knowledge.conda import Feature
from recipelint.model.builds import Role
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe, Run
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.flags import Call, Flag, split_flag
from recipelint.model.places import Place
from recipelint.model.shell import Mention, Trace, text_of
from recipelint.model.text import has_hole

_TRUE = re.compile(r"(?i)on|true|yes|1|enabled")
_NEGATIVE = re.compile(r"(?i)(?<![a-z])(disable|no|without|skip)(?![a-z])")
# Options that qualify a feature or its tests, and do not switch it on.
_DETAIL = re.compile(
    r"(?i)test|thread|level|jobs|dir|path|root|home|lib$|include|arch|static|version|result"
)


@lru_cache(maxsize=4096)
def _turns_on(text: str, feature: Feature) -> bool:
    """For a flag, or for a variable as `NAME=value`."""
    name, _, option, value, state = split_flag(text)
    if value and re.fullmatch(r"\w+", value) and feature.switch.fullmatch(value):
        return name.startswith("-")
    if not feature.switch.search(option) or _NEGATIVE.search(option) or _DETAIL.search(option):
        return False
    return bool(state) if name.startswith("--") else bool(_TRUE.fullmatch(value or ""))


def _as_switch(mention: Mention) -> str:
    is_value = mention.variable and "=" not in mention.text and not mention.text.startswith("-")
    return f"{mention.variable}={mention.text}" if is_value else mention.text


def _held(trace: Trace, feature: Feature) -> list[Mention]:
    """What the script has for turning the feature on, whether or not that is ever run."""
    return [
        mention
        for mention in trace.mentions
        if (mention.variable or mention.text.startswith("-"))
        and _turns_on(_as_switch(mention), feature)
    ]


def _gets(trace: Trace, feature: Feature) -> bool:
    for command in trace.commands:
        flags = command.call.flags if command.call else command.words
        if not command.words[0].text.strip().startswith("-") and any(
            _turns_on(f.text, feature) for f in flags
        ):
            return True
    # A variable does its work when it is tested or exported; so may flags, for an unseen tool.
    has_calls = any(trace.calls)
    return any(
        mention.at in trace.used or mention.at in trace.exported
        for mention in _held(trace, feature)
        if not (has_calls and mention.text.startswith("-"))
    )


def _having(recipe: CondaRecipe, feature: Feature) -> list[Run]:
    """The runs that have the feature's dependency. Most variants share their list of them."""
    lists = {id(run.build.dependencies): run.build.dependencies for run in recipe.runs}
    having = {
        key
        for key, dependencies in lists.items()
        for d in dependencies
        if feature.dependency.fullmatch(d.name) and d.role in (Role.BUILD, Role.HOST)
    }
    return [run for run in recipe.runs if id(run.build.dependencies) in having]


def _builds(trace: Trace, configures: bool) -> bool:
    return any(is_reached(c.when) for c in trace.commands if c.call or not configures)


def _hidden(trace: Trace, feature: Feature) -> Place | None:
    """Where the script could be turning the feature on unseen."""
    flags = (flag for call in trace.calls for flag in call.flags)
    unread = [
        f.at
        for f in flags
        if f.is_unknown or (has_hole(f.text) and feature.switch.search(f.option))
    ]
    unread += [
        a.at
        for a in trace.assignments
        if has_hole(text_of(a.new)) and feature.switch.search(a.name)
    ]
    return trace.gaps[0].at if trace.gaps else next(iter(unread), None)


def _missed(trace: Trace, feature: Feature, variant: str) -> Iterator[Outcome]:
    if held := _held(trace, feature):
        switch = _as_switch(held[0]).rstrip("=")
        if hidden := _hidden(trace, feature):
            yield Undecided(f"whether {switch} is passed depends on what is unread here", hidden)
            return
        tests = deciding_tests(trace, set(held))
        start = f"this variant has {feature.name}, but gets no {switch}"
        yield Finding(
            f"{start}: {why(tests[0], trace)}" if tests else f"{start}: it never reaches the tool",
            tests[0].at if tests else held[0].at,
            f"Make the test hold for each variant that has {feature.name}"
            if tests
            else "Pass it to the tool",
            (Related(f"{switch} is here", held[0].at),) if tests else (),
            (variant,),
        )


@rule("flag-without-dependency", Severity.WARNING)
def enabled_without_feature(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """The reverse: the flag reaches a variant that lacks what the other variants have."""
    for feature in knowledge.conda.features if recipe.variants_known else ():
        having = {run.build.variant for run in _having(recipe, feature)}
        for build in recipe.builds if having else ():
            needs = (d.name for d in build.dependencies)
            if build.variant in having or any(map(feature.switch.search, needs)):
                continue
            for flag in (flag for call in build.calls for flag in _last_words(call)):
                named = feature.name.lower() in flag.option.lower()
                if named and _turns_on(flag.text, feature) and build.label(flag.when):
                    yield Finding(
                        f"{flag.name} is passed in a variant that has no {feature.name}",
                        flag.at,
                        f"Pass it only where {feature.name} is a requirement",
                        variants=(build.variant,),
                    )


def _last_words(call: Call) -> Iterable[Flag]:
    return () if call.unknown_flags else {flag.key: flag for flag in call.flags}.values()


@rule("feature-not-enabled", Severity.ERROR)
def feature_not_enabled(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Outcome]:
    """The build succeeds, and a package named for the feature ships without it."""
    by_variant = defaultdict(list)
    for run in recipe.runs:
        by_variant[run.build.variant].append(run)
    configures = any(trace.calls for trace in recipe.traces)
    for feature in knowledge.conda.features:
        gets = cache(partial(_gets, feature=feature))
        for build, trace in _having(recipe, feature):
            # A variant that leaves before building, such as a stand-in package, lacks nothing;
            # and one output may do the work for the others.
            others = by_variant[build.variant]
            if _builds(trace, configures) and not any(gets(run.trace) for run in others):
                yield from _missed(trace, feature, build.variant)
