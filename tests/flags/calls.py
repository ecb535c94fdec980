"""One command line as a build, for the rules that need no more."""

import shlex

from recipelint.checks import Selection
from recipelint.checks.flags import CHECKS
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.conditions import ALWAYS, NEVER
from recipelint.model.flags import Call, Flag, Tool
from recipelint.model.places import Place
from recipelint.model.space import Space
from recipelint.model.text import Text, hole, symbol

KNOWLEDGE = Knowledge()


def findings(rule, line, passed=True):
    """`$(x)` is unread, and `$PREFIX` is known. Each word has a line of its own."""
    tool, *words = shlex.split(line)
    words = (w.replace("$(x)", hole("$(x)")).replace("$PREFIX", symbol("$PREFIX")) for w in words)
    flags = tuple(
        Flag(Text(word), Place("f", number), ALWAYS if passed else NEVER, Tool(tool))
        for number, word in enumerate(words, 1)
    )
    build = Build("beam", Place("f"), Space({}), (Call(Tool(tool), Place("f"), flags),))
    return list(CHECKS.run(build, KNOWLEDGE, Selection((rule,))))


def said(rule, line):
    return " | ".join(f"{f.level}: {f.message}. {f.fix}" for f in findings(rule, line))
