import re
from collections.abc import Iterator
from functools import lru_cache

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.findings import Finding, Severity
from recipelint.model.flags import Tool, split_flag
from recipelint.model.text import END, PLACEHOLDER, SYMBOL, has_hole, is_literal, show

Problem = tuple[str, str]

_DEFINE = r"-D[A-Za-z_][\w-]*(?::[A-Za-z]+)?="
_SWITCH = r"--(?:with|without|enable|disable)-\w"
# Options whose value is itself a list of flags, or free text.
_CARRIES_FLAGS = re.compile(
    r"(?i)flag|arg|opt(s|ions|ion)?\b|opt(s|ions)_|def(s|ine|init)|libs\b|libraries|extra|config|"
    r"compiler|command|cmd|launch|exec|^-*(cc|cxx|cpp|fc|f77|f90|nvcc|mpi\w+)$|gencode|param"
)
# Most flags are this plain, and need none of the closer looks.
_PLAINLY_RIGHT = re.compile(
    r"-D\w+(:[A-Z]+)?=\w+|--(with|without|enable|disable)(-\w+)+(=\w+)?", re.ASCII
)
_TAKES_NEXT_WORD = re.compile(r"-[A-Za-z]|--[a-z-]+")
_BATCH_VARIABLE = re.compile(r"(?:^|[=:;,]|^-[IL])(%[A-Z][A-Z_]{2,}%)")
_LOST_DOLLAR = re.compile(r"(?<![$@{\\])\{([A-Z][A-Z_0-9]{2,})(?![\w,.])")
_WITHOUT_D = re.compile(r"([A-Za-z_][\w-]*|-(d|(?!D))[A-Z]\w*_\w+|-[a-z]\w\w+)(:[A-Za-z]+)?=")


def _prefix_problem(tool: Tool, text: str) -> Problem | None:
    if re.match(r"[\u2010-\u2015\u2212]", text):
        return "starts with a typographic dash", "Retype the dashes as -"
    if text.startswith("="):
        return "is cut off from its option by a blank", "Remove the blanks around the ="
    if tool is Tool.CONFIGURE:
        if re.match(r"(with|without|disable)-\w|-{3,}\w|--(with|enable|disable)\s", text):
            return "is not spelt as an option", "Write it as --with-NAME or --enable-NAME"
        return None
    if re.match(r"-D\s*-D|--D[A-Z_]+.*=", text):
        return "has more than one - or -D", "Write -D once; Spack's define() adds it"
    if _WITHOUT_D.match(text):
        return f"has no -D, so {tool} does not take it for an option", "Start it with -D"
    if tool is Tool.CMAKE and re.match(_SWITCH, text):
        return "is an option for configure, not for cmake", "Use the project's -D option"
    return None


def _define_problem(text: str) -> Problem | None:
    name, equals, value = text[2:].strip().partition("=")
    if not name or has_hole(name):
        return None
    if not equals and is_literal(name):
        return "has no =value", "Write -DNAME=value, with no blank around the ="
    if re.search(r"\s", name):
        return "has a blank in its name", "Remove the blank"
    if value.startswith("="):
        return "has == for =", "Write = once"
    if re.fullmatch(r"""(?i)(on|off|true|false)[,\\"']""", value):
        return f"has a stray {value[-1]} in its value, which makes it true", "Remove it"
    return None


def _run_together(text: str) -> Problem | None:
    name, _, _, value, _ = split_flag(text)
    separate = "Pass each flag as an argument of its own"
    first = re.match(r"\S+", text.lstrip())
    if re.search(rf"[\w{END}]{_SWITCH}|{END}-D[A-Z]\w*_", name):
        return "is two flags with no blank between them", separate
    if first and "=" not in first[0] and re.search(rf"\s({_SWITCH}|{_DEFINE})", text):
        return "is several flags in one argument", separate
    if value is None or name[:1] != "-" or value.lstrip("\"' ").startswith("-"):
        return None
    if _CARRIES_FLAGS.search(name) and not re.match(r"(?i)(on|off|true|false)\b", value):
        return None
    following = rf"({_SWITCH}|--prefix=)" if name.startswith("--") else _DEFINE
    if re.search(rf"\s{following}", value):
        return "is several flags in one argument; the later ones become part of a value", separate
    if re.search(rf"[\w/.{END}]{following}", value):
        return "is two flags with no blank between them; the second is lost", separate
    return None


def unexpanded(text: str, tool: Tool | None = None) -> Problem | None:
    literal = PLACEHOLDER.sub(" ", text)
    if found := re.search(rf"(?<![$\\])\{{({SYMBOL}[^{END}]*{END})\}}", text):
        name = show(found[1]).lstrip("$")
        return f"holds ${name} within literal braces", f"Write ${{{name}}}"
    if found := _BATCH_VARIABLE.search(literal):
        return f"holds {found[1]}, which only Windows expands", f"Write ${found[1].strip('%')}"
    if found := _LOST_DOLLAR.search(literal):
        return f"holds the literal text {found[0]}", f"Write ${{{found[1]}}}"
    if found := re.search(r"\{\{ *\w+ *\}\}", literal):
        return f"holds {found[0]}, but script files are not templates", "Use a shell variable"
    if re.search(r"\w\.\.(so|dylib)\b", literal):
        return "has two dots before the suffix", "$SHLIB_EXT already starts with one"
    if tool is Tool.CMAKE and (found := re.search(r"\$\{?((BUILD_)?PREFIX|SRC_DIR)\b", literal)):
        return f"holds the literal text ${found[1]}", "Use double quotes, so that it is expanded"
    return None


@lru_cache(maxsize=4096)
def _problem(tool: Tool, text: str) -> Problem | None:
    if _PLAINLY_RIGHT.fullmatch(text) and (tool is Tool.CONFIGURE) == (text[1] == "-"):
        return None
    is_define = tool is not Tool.CONFIGURE and text.startswith("-D")
    return (
        _prefix_problem(tool, text)
        or _run_together(text)
        or (_define_problem(text) if is_define else None)
        or unexpanded(text, tool)
    )


@rule("malformed-flag", Severity.ERROR)
def malformed_flag(build: Build, knowledge: Knowledge) -> Iterator[Finding]:
    """Build tools accept most of these without a word, and build something else."""
    reported = set()
    for call in build.calls:
        for index, flag in enumerate(call.flags):
            before = call.flags[index - 1] if index else None
            problem = _problem(call.tool, flag.text)
            if before and before.text.endswith("=") and flag.text in ("ON", "OFF"):
                problem = f"is cut off from {before} by a blank", "Remove the blank"
            if not problem or (flag.at, problem) in reported:
                continue
            is_value = before and (_TAKES_NEXT_WORD.fullmatch(before.text) or before.is_unknown)
            if (is_value and flag.text[0] not in "-=") or not (
                label := build.label_if_reached(flag)
            ):
                continue
            reported.add((flag.at, problem))
            yield Finding(f"{flag} {problem[0]}", flag.at, problem[1], variants=(label,))
