"""rules/ecosystems/values.toml: the values that configure's and Meson's own options take."""

import re
from functools import lru_cache

from recipelint.knowledge import Knowledge
from recipelint.knowledge.cmake import Values
from recipelint.knowledge.tables import Table
from recipelint.model.meanings import Tool


@lru_cache(maxsize=len(Tool))
def values_for(tool: Tool, knowledge: Knowledge) -> dict[str, Values]:
    """By option."""
    if tool is Tool.CMAKE:
        return dict(knowledge.cmake.values)
    rows = knowledge.ecosystem("values").allow(Tool.CONFIGURE, Tool.MESON).tables(tool)
    return {option: _values(row) for row in rows for option in row.texts("options")}


def _values(row: Table) -> Values:
    if choices := row.allow("options", "choices", "pattern", "expected").texts("choices"):
        return Values(re.compile("|".join(map(re.escape, choices))), f"one of {', '.join(choices)}")
    return Values(row.pattern("pattern"), row.text("expected"))
