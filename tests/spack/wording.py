"""Tables of recipes, each with what one rule says of it or makes of it."""

import re

from recipelint.model.findings import Finding
from tests.helpers import cases, check, edited, write
from tests.spack.toys import DECLARED, PATH, ROOT, block, hook, outcomes, package

QUIET = ()


def table(rows):
    """Parametrizes a test by {name: (text, expected)}."""
    return cases(("text", "expected"), rows)


def recipe(code="pass", more="", bases="CMakePackage", top=""):
    """`code` runs in `cmake_args`, and `more` stands in the class."""
    return package(hook(code, more=more), bases, top=top)


def declaring(*lines, bases="CMakePackage", top=""):
    return package(DECLARED + "\n".join(lines), bases, top=top)


def method(head, code, more=""):
    return declaring(more, f"def {head}:", block(code))


def other(*lines, bases="Package"):
    return package("\n".join(lines) or "pass", bases, "Other")


def heir(line):
    return package(line, "Beam", "Heir", "from ..beam.package import Beam")


def assert_says(rule, text, expected, **keywords):
    """Each outcome reads `level: message | fix`, and `...` in what is expected is any text."""
    said = [
        f"{each.level}: {each.message} | {each.fix}"
        if isinstance(each, Finding)
        else f"undecided: {each.reason}"
        for each in outcomes(text, **keywords)
        if each.rule == rule
    ]
    expected = [expected] if isinstance(expected, str) else expected
    assert len(said) == len(expected), said
    for line, pattern in zip(said, expected, strict=True):
        assert re.fullmatch(".*".join(map(re.escape, pattern.split("..."))), line), line


def mended_line(folder, rule, text, files=None):
    """The line that a rule's one finding is on, after its edits; None if it has none."""
    gcc = {f"{ROOT}/repo.yaml": "repo:\n  namespace: builtin\n"}
    gcc[f"{ROOT}/packages/gcc/package.py"] = other()
    write(folder, {PATH: text, **gcc, **(files or {})})
    report = check(folder, PATH, f"--select={rule}")
    assert report["errors"] == []
    [finding] = report["findings"]
    lines = edited(text, finding).splitlines()
    return lines[finding["line"] - 1].strip() if finding["edits"] else None
