"""The cache variables that each preset in CMakePresets.json sets."""

import json
from typing import Any

from recipelint.readers.source.tree import Tree

FILE = "CMakePresets.json"
_MOST_PRESETS = 500


def read_presets(tree: Tree) -> dict[str, dict[str, str]]:
    """One that inherits from another file is left out, as is all of a file that CMake refuses."""
    try:
        listed = json.loads(tree.texts.get(FILE, "{}")).get("configurePresets", [])
        named = {each["name"]: each for each in listed[:_MOST_PRESETS]}
        read: dict[str, dict[str, str | None] | None] = {}
        found = {name: _variables(name, named, read) for name in named}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return {}
    return {
        name: {f"-D{key}": value for key, value in variables.items() if value is not None}
        for name, variables in found.items()
        if variables is not None
    }


def _variables(
    name: str, named: dict[str, Any], read: dict[str, dict[str, str | None] | None]
) -> dict[str, str | None] | None:
    if name in read or name not in named:
        return read.get(name)
    read[name] = None
    parents, found = named[name].get("inherits", []), {}
    # The first parent has the last word.
    for parent in reversed([parents] if isinstance(parents, str) else parents):
        if (inherited := _variables(parent, named, read)) is None:
            return None
        found.update(inherited)
    for key, entry in named[name].get("cacheVariables", {}).items():
        value = entry["value"] if isinstance(entry, dict) else entry
        found[key] = None if value is None else str(value)
    read[name] = found
    return found
