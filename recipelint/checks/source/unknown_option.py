"""An option that the upstream source does not declare."""

import re
from collections.abc import Iterator

from msgspec import structs

from recipelint.checks import Outcome
from recipelint.checks.source import rule
from recipelint.checks.source._options import (
    GUESSES,
    excuse,
    one_slip_from,
    options_in,
    other_case,
    resembling,
    spelt_like,
    undeclared,
)
from recipelint.knowledge import Knowledge
from recipelint.knowledge.options import CommonOptions, matches_any
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.flags import Call, Flag, State, Tool
from recipelint.model.invocations import Invocation, Setting
from recipelint.model.source import Declared, SourcedBuild, option_key
from recipelint.model.source_folders import TOP
from recipelint.model.spelling import did_you_mean
from recipelint.model.text import Text
from recipelint.model.wants import System

_FEATURES = re.compile(r"(?:--features|-F)[ =](\S+)")
#: The options with which cargo builds another crate than the one at hand.
_ELSEWHERE = ("-p", "--package", "--manifest-path", "-m", "--workspace")


@rule("unknown-option", Severity.WARNING, supersedes=GUESSES)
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
    hint = f"; did you mean {spelt_like(flag, close)}?" if close else ""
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
        harmless = customary or (flag.state is State.OFF and not close)
        yield Finding(
            f"the source has no option {flag.name}{hint}",
            flag.at,
            f"Write {spelt_like(flag, close)}, or drop the flag" if close else "Drop the flag",
            (Related(f"{close} is declared here", source.options[close]),) if close else (),
            variants=(label,),
            severity=_severity(call.tool, harmless),
        )


def _severity(tool: Tool, harmless: bool) -> Severity:
    if tool is Tool.MESON:
        return Severity.ERROR
    return Severity.NOTE if harmless else Severity.WARNING


@rule("unknown-option", Severity.WARNING, supersedes=GUESSES)
def of_cargo(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    """Cargo stops at a feature that the crate lacks, and installs no workspace."""
    build, wants = sourced.build, sourced.source.wants.get((System.CARGO, TOP))
    if not wants:
        return
    for each in map(Invocation, build.commands):
        path, asked = each.option(["--path"]), each.option(["--features", "-F"])
        if each.program == "pip":
            path, asked = None, _asked_of_maturin(each)
        elif each.program not in (System.CARGO, "maturin") or not _is_for_the_top(each, path):
            continue
        if str(each.command.folder) != "$SRC_DIR":
            continue
        if wants.features is None:
            if path and not build.patches:
                message = "the top of the source is a workspace, and --path takes one crate"
                fix = "Name the folder of the crate that has the program"
                yield Finding(
                    message, path.at, fix, variants=(build.variant,), severity=Severity.ERROR
                )
            continue
        for name in (asked.value.literal or "").replace(",", " ").split() if asked else ():
            if asked and "/" not in name and name not in wants.features and not build.patches:
                yield Finding(
                    f"the crate has no feature {name}{did_you_mean(name, wants.features)}",
                    asked.at,
                    "Name a feature from its Cargo.toml, or drop it",
                    variants=(build.variant,),
                    severity=Severity.ERROR,
                )


def _is_for_the_top(each: Invocation, path: Setting | None) -> bool:
    """With no `--path` to go by, `cargo install` may take its crate from anywhere."""
    if each.mentions(_ELSEWHERE):
        return False
    return _is_top(str(path.value)) if path else "install" not in each.operands


def _asked_of_maturin(pip: Invocation) -> Setting | None:
    """Only maturin's build backend reads this variable."""
    backend = pip.variable(["MATURIN_PEP517_ARGS"])
    if not backend or not any(_is_top(each.partition("[")[0]) for each in pip.operands):
        return None
    text = backend.value.literal or ""
    named = None if set(re.split("[ =]", text)) & set(_ELSEWHERE) else _FEATURES.search(text)
    return structs.replace(backend, value=Text(named[1])) if named else None


def _is_top(folder: str) -> bool:
    return folder.rstrip("/") in (".", "$SRC_DIR")
