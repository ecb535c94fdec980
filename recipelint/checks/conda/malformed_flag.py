"""Flags that only the script shows to be malformed: by its quoting, or outside any call."""

import re
from collections.abc import Iterator
from itertools import pairwise

from recipelint.checks.conda import rule
from recipelint.checks.conda._toolchain import configuring
from recipelint.checks.flags.malformed_flag import unexpanded
from recipelint.knowledge import Knowledge
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place
from recipelint.model.shell import Pieces, Trace, holds, text_of
from recipelint.model.text import Text, symbol

# Programs whose arguments are paths and settings, never patterns or code.
_TAKES_PLAIN_WORDS = re.compile(r"cp|mv|rm|ln|mkdir|chmod|install|ls|make|ninja")
_SUSPECT = re.compile(r"[%{]|\.\.[sd]")
_OPENS_QUOTE = re.compile(r"""-[\w:-]+=(?=("[^"]*|'[^']*|"\W+"|"\W+/[^"]*")$)""")
_SETTING_TO_VARIABLE = re.compile(r"([\w:-]+)=\$(\w+)")
# A whole argument, the whole value of an option, or the start of a path.
_NAME = re.compile(r"(?:-[\w:-]+=)?([A-Z][A-Z0-9_]{2,})(/.*)?")


def _handed_on(trace: Trace) -> Iterator[tuple[str, Pieces]]:
    """What reaches programs other than as a flag, each with its holder's name."""
    for assignment in trace.assignments:
        if is_reached(assignment.when):
            old = {piece.at for piece in assignment.old if piece.at.line}
            added = tuple(piece for piece in assignment.new if piece.at not in old)
            if any(piece.at in trace.exported for piece in added if piece.at.line):
                yield assignment.name, added
    for command in trace.commands:
        if is_reached(command.when) and _TAKES_PLAIN_WORDS.fullmatch(str(command.words[0].text)):
            yield from ((str(word.text), word.pieces) for word in command.words)


@rule("malformed-flag", Severity.ERROR)
def unexpanded_outside_flags(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for trace, variants in recipe.traces.items():
        in_flags = {flag.at[:2] for call in trace.calls for flag in call.flags}
        passed = {flag.at for call in trace.calls for flag in call.flags}
        words = (w for each in trace.commands if each.call for w in each.words if w.at in passed)
        in_flags.update(piece.at[:2] for word in words for piece in word.pieces)
        for holder, pieces in _handed_on(trace):
            text = text_of(pieces).marked
            # cmd expands the arguments of `call` a second time.
            text = text.replace("%", "") if trace.is_batch else text
            if _SUSPECT.search(text) and (problem := unexpanded(text)):
                at = _place_of(pieces)
                if at.line and at[:2] not in in_flags:
                    yield Finding(f"{holder} {problem[0]}", at, problem[1], variants=variants)


def _place_of(pieces: Pieces) -> Place:
    marked = (piece for piece in pieces if piece.at.line and re.search(r"[%{]|\.$", piece.marked))
    return next(marked, pieces[0]).at


@rule("malformed-flag", Severity.ERROR)
def glued_to_toolchain_flags(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    # What the configuring tools get is judged as their flags.
    symbols = {
        Text(symbol(f"${n}")): n for n in knowledge.conda.toolchain_variables if "FLAGS" in n
    }
    for trace, variants in recipe.traces.items():
        for assignment in trace.assignments:
            pieces = [piece for piece in assignment.new if piece.text]
            for old, new in pairwise(pieces if assignment.name.endswith("FLAGS") else ()):
                is_glued = old.text in symbols and re.match(r"--?\w", str(new.text))
                if is_glued and new.at.line and is_reached(assignment.when & old.when & new.when):
                    message = f"{new.text} is glued to the last flag in {symbols[old.text]}"
                    yield Finding(message, new.at, "Put a blank before it", variants=variants)


@rule("malformed-flag", Severity.ERROR)
def quotes_in_variable(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Quotes that come out of a variable are plain characters, and hold nothing together."""
    for trace, variants in recipe.traces.items():
        for command in () if trace.blind else trace.commands:
            passed = {flag.text for flag in command.call.flags} if command.call else ()
            for word in command.words if passed and is_reached(command.when) else ():
                if (
                    word.text in passed
                    and _OPENS_QUOTE.match(word.marked)
                    and is_reached(word.when)
                ):
                    yield Finding(
                        f"{word.text} reaches the tool with its quote as part of the value",
                        word.at,
                        'Keep the flags in an array, and pass it as "${name[@]}"',
                        variants=variants,
                    )


@rule("malformed-flag", Severity.ERROR)
def name_as_value(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    given = {name for name in knowledge.conda.variable_names if "_" in name} | {"PREFIX"}
    for trace, variants in recipe.traces.items():
        # A script's own variable may share its name with a value, so it has to be unused too.
        unused = {a.name for a in trace.assignments if a.new and a.new[0].at not in trace.exported}
        unused -= {name for script in trace.scripts for name in script.reads}
        for flag in (flag for call in trace.calls for flag in call.flags):
            found = _NAME.fullmatch(flag.text.marked)
            is_own = found and found[1] in unused and flag.value and trace.is_readable
            is_slip = found and (found[1] in given or is_own) and not flag.meaning.takes_template
            if found and is_slip and is_reached(flag.when):
                message = f"{flag} holds the name {found[1]}, not its value"
                yield Finding(message, flag.at, f"Write ${found[1]}", variants=variants)


@rule("malformed-flag", Severity.ERROR)
def quoted_cmake_args(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for trace, variants in recipe.traces.items():
        for command, call, name in configuring(trace):
            for word in command.words:
                first = next((piece for piece in word.pieces if piece.text), None)
                if first and first.quoted and not first.is_split and holds((first,), name):
                    message = f"quoted, all of {name} reaches {call.tool} as one argument"
                    yield Finding(message, word.at, f"Write ${{{name}}} bare", variants=variants)


@rule("malformed-flag", Severity.ERROR)
def unquoted_toolchain_flags(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """The compilers put many words into these, and the shell splits an argument between them."""
    names = [name for name in knowledge.conda.toolchain_variables if "FLAGS" in name]
    for trace, variants in recipe.traces.items():
        for command in () if trace.is_batch else trace.commands:
            is_build_tool = command.call or command.program == "make"
            for word in command.arguments if is_build_tool and is_reached(command.when) else ():
                if not (found := _SETTING_TO_VARIABLE.fullmatch(str(word.text))):
                    continue
                last = word.pieces[-1]
                if found[2] in names and not last.quoted and last.marked == symbol(f"${found[2]}"):
                    yield Finding(
                        f"${found[2]} has no quotes, so {found[1]} gets only its first flag",
                        word.at,
                        f'Write "${found[2]}"',
                        variants=variants,
                    )
