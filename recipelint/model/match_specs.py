"""What the conda builders make of a requirement that is written wrongly."""

import re
from functools import lru_cache

from msgspec import Struct

from recipelint.model.conda import Builder


class Flaw(Struct, frozen=True):
    reason: str
    fix: str
    #: Whether conda-build makes do with it all the same.
    is_tolerated: bool = False


_BAD_CHARACTER = re.compile(r"[^A-Za-z0-9_.*+:-]")
# As in `[build=cuda*]`, where a value may be any text.
_KEYWORDS = re.compile(r"\[ *\w+ *=")
_OF_BOTH = {
    r"\[[\w, -]*\]": Flaw(
        "conda packages have no extras", "Require what the extra stands for", True
    ),
    r"- \w": Flaw("the next line has been joined to it", "Indent the two lines alike"),
    r".*;.*": Flaw("conda has no environment markers", "Use a selector"),
    r".*[\w*]( *[<>]| +!=)": Flaw(
        "its bounds have no comma between them", "Join them with a comma"
    ),
    r"=[<>]": Flaw("conda has no such operator", "Write >= or <=", True),
    r"[~^] ?\d(?!.*\$$)|.*(<<|>>)": Flaw(
        "conda has no such operator", "Write bounds with >= and <"
    ),
    r".*[,|<>=]$": Flaw("its version is cut short", "Complete it, or remove what is left over"),
    # A word in capitals is a placeholder, which the channel's own script fills in.
    r"(?![A-Z_]+$)[A-Za-z][A-Za-z_*-]*$": Flaw(
        "its second word is taken for a version",
        "Give each package a line of its own, and put * before a build string",
    ),
}
_OF_RATTLER_BUILD = {
    r"\d[\w.]*( |$)": Flaw("rattler-build wants an operator or .* in a version", "Add .* or =="),
    r"(==|[<>]=?) ?[\d.]+\*": Flaw(
        "rattler-build takes no * after that operator", "Remove one of them"
    ),
    r"=?[\w.*]+=": Flaw("rattler-build takes no = before a build string", "Put a blank there"),
}


def flaw_in_name(name: str) -> Flaw | None:
    if name.startswith("-"):
        return Flaw("no package's name starts with -", "Put a blank after the dash")
    found = _BAD_CHARACTER.search(name)
    return found and Flaw(f"a package's name cannot hold {found[0]!a}", "Correct the name")


@lru_cache(maxsize=1024)
def flaw_in_constraint(constraint: str, builder: Builder) -> Flaw | None:
    if _KEYWORDS.search(constraint):
        return None
    flaws = _OF_BOTH | _OF_RATTLER_BUILD if builder is Builder.RATTLER_BUILD else _OF_BOTH
    return next((flaw for pattern, flaw in flaws.items() if re.match(pattern, constraint)), None)
