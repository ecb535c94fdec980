"""A component that needs an optional library, linked into the core instead of made a plugin."""

from collections.abc import Iterator

from msgspec import Struct, field

from recipelint.checks import Outcome
from recipelint.checks.projects import rule
from recipelint.checks.projects._verdict import depends_on_unread
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.conditions import Condition, any_of
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.flags import Call, Flag
from recipelint.model.plugins import Components, Fate, Plugins, covers, items_of
from recipelint.model.projects import citing
from recipelint.model.spelling import nearest


class _Harm(Struct):
    """What one flag puts into the core."""

    asked: Flag
    when: Condition
    names: dict[Components, list[str]] = field(default_factory=dict)


@rule("component-in-core", Severity.ERROR)
def component_in_core(build: Build, knowledge: Knowledge) -> Iterator[Outcome]:
    known = knowledge.projects.as_upstream(build)
    if not known or not (plugins := known[0].plugins):
        return
    build = known[1]
    for call in build.calls:
        harms: dict[tuple[Fate, Flag], _Harm] = {}
        doubts: dict[Flag, Undecided] = {}
        for group, asked, built in plugins.wanted(build, call):
            if group.severity is None:
                continue
            for name in group.names:
                placements = list(plugins.placements(name, group, build, call))
                for fate, cause, placed in placements:
                    if fate is not Fate.PLUGIN and build.label(when := built & placed):
                        harm = harms.setdefault((fate, cause or asked), _Harm(asked, when))
                        harm.names.setdefault(group, []).append(name)
                safe = any_of(p.when for p in placements if p.fate is Fate.PLUGIN)
                doubt = built & ~safe & ~plugins.skips(name, call)
                if not harms and build.space.possible(doubt):
                    question = f"whether the core libraries will need {group.library}"
                    doubts.setdefault(asked, depends_on_unread(asked, question, doubt))
        yield from () if harms else doubts.values()
        for (fate, cause), harm in harms.items():
            yield _finding(fate, cause, harm, plugins, build, call)


def _finding(
    fate: Fate, cause: Flag, harm: _Harm, plugins: Plugins, build: Build, call: Call
) -> Finding:
    names = list(dict.fromkeys(name for listed in harm.names.values() for name in listed))
    libraries = " and ".join(dict.fromkeys(group.library for group in harm.names))
    why = {
        Fate.NO_PLUGINS: f"{cause} turns plugins off, whatever {plugins.plugin_list} says",
        Fate.LISTED_STATIC: f"{cause} overrides {plugins.plugin_list}",
        Fate.LEFT_OUT: f"{cause} replaces the default list of plugins",
        Fate.NOT_BY_DEFAULT: f"{cause} is passed without {plugins.plugin_list}",
    }[fate]
    worst = max(harm.names, key=lambda group: group.severity is Severity.ERROR)
    cure = _cure(fate, cause, names, harm, plugins, build, call)
    return Finding(
        f"{why}, so the core libraries contain {', '.join(names)} and need {libraries}: "
        "nothing starts on a node without it",
        cause.at,
        citing(". ".join(filter(None, (cure, *(g.fix for g in harm.names)))), worst.source),
        () if cause is harm.asked else (Related(f"{harm.asked} is passed here", harm.asked.at),),
        variants=(build.label(harm.when) or "",),
        severity=worst.severity,
    )


def _cure(
    fate: Fate,
    cause: Flag,
    names: list[str],
    harm: _Harm,
    plugins: Plugins,
    build: Build,
    call: Call,
) -> str:
    if fate is Fate.NO_PLUGINS:
        return f"Do not pass {cause} together with {harm.asked.name}"
    if fate is Fate.LISTED_STATIC:
        return f"Leave {', '.join(names)} out of {plugins.static_list}"
    listed = items_of(cause) if fate is Fate.LEFT_OUT else ()
    kept = [item for item in listed if not nearest(item, names, 1)]
    needed: list[str] = []
    optional: list[str] = []
    for group, _, built in plugins.wanted(build, call):
        if build.label(built & harm.when):
            missing = (name for name in group.names if not covers(kept, name))
            (needed if group.severity else optional).extend(missing)
    cure = f"Pass {plugins.plugin_list}={','.join(dict.fromkeys((*kept, *needed, *names)))}"
    if optional:
        cure += f"; add {','.join(optional)} to keep their libraries optional too"
    return cure
