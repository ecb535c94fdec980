"""Tables of named cases for one rule: what it says of a recipe, and what its fix makes of it."""

import re

from recipelint.checks import Selection
from recipelint.checks.spack import CHECKS
from recipelint.model.findings import Finding
from tests.helpers import cases, check, edited, write
from tests.spack.toys import KNOWLEDGE, PATH, read

QUIET = ()


def table(rows):
    """Parametrize `code` and `expected` from {what the case shows: (code, expected)}."""
    return cases(("code", "expected"), rows)


def reported(rule, text, **keywords):
    return list(CHECKS.run(read(text, **keywords), KNOWLEDGE, Selection((rule,))))


def _line(outcome):
    if not isinstance(outcome, Finding):
        return f"undecided: {outcome.reason}"
    return f"{outcome.level}: {outcome.message} | {outcome.fix} | {' '.join(outcome.variants)} |"


def assert_says(rule, text, expected, **keywords):
    """`expected` is a part of each `level: message | fix | example |`; `...` matches anything."""
    parts = [expected] if isinstance(expected, str) else list(expected)
    lines = [_line(each) for each in reported(rule, text, **keywords)]
    assert len(lines) == len(parts), lines
    for line, part in zip(lines, parts, strict=True):
        assert re.search(".*".join(map(re.escape, part.split("..."))), line, re.DOTALL), line


def mended(folder, rule, text):
    """The recipe with the edits of the rule's one finding made."""
    [finding] = check(write(folder, {PATH: text}), PATH, f"--select={rule}")["findings"]
    return edited(text, finding)


def legacy(text):
    """The same recipe, written for a Spack older than 1.0."""
    return text.replace("# spack_repo\n", "")
