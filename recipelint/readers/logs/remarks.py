"""What a project's own words say of a feature: its summary, and its warnings that it gives up."""

import re
from collections.abc import Iterator

NAME = r"([\w+-]{2,40}(?: [\w+-]{1,40}){0,2}?)"

_NO = re.compile(r"(?:\(cached\) )?(?:no|none|not found|disabled|off|false)(?: ?[(,].*)?", re.I)
_YES = re.compile(
    r"(?:\(cached\) )?(?:yes|found|enabled|on\b|true|ok|none required|/|-l"
    r"|bundled|built-?in|embedded|internal|external|system).*",
    re.I,
)
_SUMMARY = re.compile(
    rf"[\s*+-]{{0,20}}(?:[Bb]uil[dt](?:ing)? )?{NAME}(?: \(([^()]*)\))?"
    r"(?: ?\.{2,80}|[ .]{0,80}[:=]):?\s+(\S.*)"
)
_PATH = re.compile(r"""(?:^|[\s(;"']|-[LI])(/[^\s;,()"']+|[A-Za-z]:[/\\][^;,()"']+)""")
_CLAUSES = re.compile(r"[;,:(]|\.(?: |$)| - | so | and ")
_GIVING_UP = re.compile(
    rf"(?:disabling|turning off|(?:building|continuing) without) {NAME}(?:$| support)"
    rf"|^{NAME} (?:support )?(?:(?:is|will be|has been) )?(?:disabled|turned off)"
    rf"|^{NAME} (?:support )?(?:will )?not be (?:built|enabled)",
    re.I,
)
#: Gives up whatever was just said to be absent.
_GIVING_IT_UP = re.compile(
    r"(?:disabl(?:ing|ed)|skipping|turning (?:it )?off|(?:building|continuing) without)"
    r"(?: it| support)?\W*",
    re.I,
)
_ABSENT = re.compile(
    rf"(?:^|but ){NAME} (?:support )?(?:(?:was )?requested but )?(?:(?:was|is|were) )?"
    r"(?:not (?:found|available|usable)|missing|could not be found)"
    rf"|(?:could not|cannot|unable to) find (?:the )?{NAME}$",
    re.I,
)


def state_of(answer: str) -> bool | None:
    if _YES.fullmatch(answer):
        return True
    return False if _NO.fullmatch(answer) else None


def path_in(answer: str) -> str:
    """The first file or folder that an answer names."""
    found = _PATH.search(answer)
    return found[1].strip() if found else ""


def summarised(text: str) -> Iterator[tuple[str, bool]]:
    """The names in a line such as `GPU support (CUDA): no`, each with the answer."""
    found = _SUMMARY.fullmatch(text) if len(text) < 200 else None
    if found and (on := state_of(found[3])) is not None:
        yield found[1], on
        if found[2] and found[1].lower().endswith("support"):
            yield found[2], on


def given_up(text: str, is_fatal: bool = False) -> Iterator[str]:
    """The names of what a warning says that the build goes without, or an error that it lacks."""
    clauses = [clause.strip(" *!") for clause in _CLAUSES.split(text[:300])]
    patterns = [_GIVING_UP]
    if is_fatal or any(map(_GIVING_IT_UP.fullmatch, clauses)):
        patterns.append(_ABSENT)
    for pattern in patterns:
        yield from (found[found.lastindex or 0] for found in map(pattern.search, clauses) if found)
