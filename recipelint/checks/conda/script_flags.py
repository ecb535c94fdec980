"""The flag rules, where they need a script's assignments or all variants at once."""

import re
from collections.abc import Iterator
from itertools import pairwise

from recipelint.checks import rule
from recipelint.checks.flags.contradictory_flags import contradictions
from recipelint.checks.flags.malformed_flag import unexpanded
from recipelint.knowledge import Knowledge
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place
from recipelint.model.shell import Pieces, Trace, text_of
from recipelint.model.text import show, symbol

# Programs whose arguments are paths and settings, never patterns or code.
_TAKES_PLAIN_WORDS = re.compile(r"cp|mv|rm|ln|mkdir|chmod|install|ls|make|ninja")
_SUSPECT = re.compile(r"[%{]|\.\.[sd]")
_OPENS_QUOTE = re.compile(r"""-[\w:-]+=(?=("[^"]*|'[^']*|"\W+"|"\W+/[^"]*")$)""")


@rule("contradictory-flags", Severity.WARNING)
def contradictory_in_every_variant(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    return contradictions(recipe.builds)


def _handed_on(trace: Trace) -> Iterator[tuple[str, Pieces]]:
    """What reaches programs other than as a flag, each with its holder's name."""
    for assignment in trace.assignments:
        if is_reached(assignment.when):
            old = {piece.at for piece in assignment.old if piece.at.line}
            added = tuple(piece for piece in assignment.new if piece.at not in old)
            if any(piece.at in trace.exported for piece in added if piece.at.line):
                yield assignment.name, added
    for command in trace.commands:
        if is_reached(command.when) and _TAKES_PLAIN_WORDS.fullmatch(command.words[0].text):
            yield from ((show(word.text), word.pieces) for word in command.words)


@rule("malformed-flag", Severity.ERROR)
def unexpanded_outside_flags(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for trace, variants in recipe.traces.items():
        in_flags = {flag.at[:2] for call in trace.calls for flag in call.flags}
        for holder, pieces in _handed_on(trace):
            if _SUSPECT.search(text := text_of(pieces)) and (problem := unexpanded(text)):
                at = _place_of(pieces)
                if at.line and at[:2] not in in_flags:
                    yield Finding(f"{holder} {problem[0]}", at, problem[1], variants=variants)


def _place_of(pieces: Pieces) -> Place:
    marked = (piece for piece in pieces if piece.at.line and re.search(r"[%{]|\.$", piece.text))
    return next(marked, pieces[0]).at


@rule("malformed-flag", Severity.ERROR)
def glued_to_toolchain_flags(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    # What the configuring tools get is judged as their flags.
    symbols = {symbol(f"${n}"): n for n in knowledge.conda.toolchain_variables if "FLAGS" in n}
    for trace, variants in recipe.traces.items():
        for assignment in trace.assignments:
            pieces = [piece for piece in assignment.new if piece.text]
            for old, new in pairwise(pieces if assignment.name.endswith("FLAGS") else ()):
                is_glued = old.text in symbols and re.match(r"--?\w", new.text)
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
                if _OPENS_QUOTE.match(word.text) and word.text in passed and is_reached(word.when):
                    yield Finding(
                        f"{show(word.text)} reaches the tool with its quote as part of the value",
                        word.at,
                        'Keep the flags in an array, and pass it as "${name[@]}"',
                        variants=variants,
                    )
