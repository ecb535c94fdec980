"""The folder of the source that a Spack recipe has its base class build."""

import posixpath
import re

from recipelint.knowledge import Knowledge
from recipelint.model.builds import Recipe
from recipelint.model.spack import SpackRecipe
from recipelint.model.wants import System


def stated_folders(recipe: Recipe, knowledge: Knowledge) -> dict[System, str | None]:
    """None for one that is computed."""
    if not isinstance(recipe, SpackRecipe):
        return {}
    attributes, text = knowledge.upstream.table("spack_folders"), recipe.sources[recipe.path]
    found: dict[System, str | None] = {}
    for system in map(System, attributes):
        name = attributes.text(system)
        pattern = rf"""(?m)^ +(?:def {name}\(|{name} = (?:["']([\w./+-]+)["'] *(?:#|$))?)"""
        if values := set(re.findall(pattern, text)):
            value = "" if len(values) > 1 else values.pop()
            found[system] = posixpath.normpath(value) if value else None
    return found
