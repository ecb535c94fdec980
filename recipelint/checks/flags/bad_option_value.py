import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.cmake import CMake
from recipelint.model.builds import Build
from recipelint.model.findings import Finding, Severity
from recipelint.model.flags import Flag, Tool
from recipelint.model.spelling import nearest
from recipelint.model.text import is_literal

_BOOLEANS = ("ON", "OFF", "TRUE", "FALSE", "YES", "NO", "Y", "N")


def _expected(flag: Flag, value: str, cmake: CMake) -> str | None:
    if allowed := cmake.values.get(flag.option):
        return None if allowed.pattern.fullmatch(value) else allowed.expected
    if flag.option == "CMAKE_BUILD_TYPE":
        known = value.lower() in map(str.lower, cmake.build_types)
        return None if known else nearest(value, cmake.build_types, 2)
    if value.upper() in _BOOLEANS or not re.fullmatch(r"[A-Za-z0]{2,}", value):
        return None
    # Any other word counts as true, so it is a misspelt false that does the harm.
    is_switch = flag.option in cmake.switches or ":BOOL=" in flag.text
    if is_switch or value in ("OF", "0FF", "OFFF"):
        return nearest(value, ("OFF", "FALSE"), 1)
    return None


@rule("bad-option-value", Severity.ERROR)
def bad_option_value(build: Build, knowledge: Knowledge) -> Iterator[Finding]:
    for call in build.calls:
        for flag in call.flags if call.tool is Tool.CMAKE else ():
            value = (flag.value or "").strip(" '")
            if not value or not flag.text.startswith("-D") or not is_literal(value):
                continue
            expected = _expected(flag, value, knowledge.cmake)
            if expected and " -D" not in value and (label := build.label_if_reached(flag)):
                yield Finding(
                    f"{value} is no value for {flag.option}",
                    flag.at,
                    f"Use {expected}",
                    variants=(label,),
                )
