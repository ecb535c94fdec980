"""An option that the upstream source does not declare, or declares in another case."""

from collections.abc import Iterator

from recipelint.checks import Outcome, rule
from recipelint.checks.source._options import (
    excuse,
    one_slip_from,
    options_in,
    other_case,
    resembling,
    undeclared,
)
from recipelint.knowledge import Knowledge
from recipelint.knowledge.options import CommonOptions, matches_any
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.flags import Call, Flag, Tool
from recipelint.model.source import Declared, SourcedBuild, option_key


@rule("wrong-case-option", Severity.ERROR)
def wrong_case_option(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    build, common = sourced.build, CommonOptions.load(knowledge)
    project = knowledge.projects.of(build)
    told = {key.lower() for s in (project.spellings if project else ()) for key in s.keys}
    for call in build.calls:
        if source := sourced.source.declared.get(call.tool):
            for flag in undeclared(build, call, source, common):
                right = None if flag.key.lower() in told else other_case(flag, source)
                if right and (label := sourced.label(flag.when)):
                    yield Finding(
                        f"{flag.name} is {_like(flag, right)} in the wrong case",
                        flag.at,
                        f"Write {_like(flag, right)}",
                        (Related(f"{right} is declared here", source.options[right]),),
                        variants=(label,),
                    )


@rule("unknown-option", Severity.WARNING)
def unknown_option(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Outcome]:
    build, path, common = sourced.build, sourced.source.path, CommonOptions.load(knowledge)
    for call in build.calls:
        if not sourced.possible(call.when):
            continue
        if not (source := sourced.source.declared.get(call.tool)):
            yield Undecided(f"{path} has no {call.tool} files whose options can be read", call.at)
            continue
        flags = [f for f in undeclared(build, call, source, common) if not other_case(f, source)]
        if _is_another_project(call, flags, source, common):
            yield Undecided(f"{path} has none of this call's options; is it its source?", call.at)
        else:
            for flag in flags:
                yield from _judge(sourced, call, flag, source, common)


def _is_another_project(
    call: Call, flags: list[Flag], source: Declared, common: CommonOptions
) -> bool:
    own = {flag.key for flag in options_in(call) if not common.is_customary(flag.key)}
    strange = {flag.key for flag in flags if not resembling(flag, source)}
    return len(own) >= 4 and own <= strange


def _judge(
    sourced: SourcedBuild, call: Call, flag: Flag, source: Declared, common: CommonOptions
) -> Iterator[Outcome]:
    build, key = sourced.build, option_key(flag.key)
    if not sourced.possible(flag.when):
        return
    slip = one_slip_from(flag, source)
    close = slip or resembling(flag, source)
    hint = f"; did you mean {_like(flag, close)}?" if close else ""
    customary = common.is_customary(key)
    label = sourced.label(flag.when)
    if gap := excuse(flag, build, source, bool(slip)):
        if not customary:
            yield Undecided(
                f"{flag.name} is not declared, but {gap.reason} ({gap.at}){hint}", flag.at
            )
    elif source.uses and not slip and matches_any(key, common.for_packages):
        yield Undecided(f"{flag.name} is not declared, but a dependency may read it{hint}", flag.at)
    elif not label:
        remedy = "; name the source's version with --spec" if len(sourced.versions) > 1 else ""
        yield Undecided(f"{flag.name} is not declared, but may not be passed{remedy}", flag.at)
    else:
        harmless = customary or (flag.state is False and not close)
        yield Finding(
            f"the source has no option {flag.name}{hint}",
            flag.at,
            f"Write {_like(flag, close)}, or drop the flag" if close else "Drop the flag",
            (Related(f"{close} is declared here", source.options[close]),) if close else (),
            variants=(label,),
            severity=_severity(call.tool, harmless),
        )


def _severity(tool: Tool, harmless: bool) -> Severity:
    if tool is Tool.MESON:
        return Severity.ERROR
    return Severity.NOTE if harmless else Severity.WARNING


def _like(flag: Flag, key: str) -> str:
    """A declared option in the flag's own sense: `--without-x` for `--disable-y`."""
    if flag.name == flag.key:
        return key
    return key.replace("--with-", "--without-", 1).replace("--enable-", "--disable-", 1)
