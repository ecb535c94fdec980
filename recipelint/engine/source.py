"""Holds recipes against the upstream source that they build."""

from collections.abc import Sequence

from recipelint.checks.source import CHECKS
from recipelint.checks.source._wanted import systems_of
from recipelint.engine.context import Context
from recipelint.model.builds import Recipe
from recipelint.model.findings import NOT_READ, Report, Undecided
from recipelint.model.flags import Tool
from recipelint.model.places import Place
from recipelint.model.source import SourcedBuild
from recipelint.model.source_folders import paths_of_build
from recipelint.model.spack import SpackRecipe
from recipelint.readers.source import read_source
from recipelint.readers.source.stated_folders import stated_folders


def lint_source(path: str, recipes: Sequence[Recipe], context: Context) -> Report:
    tools = {call.tool for recipe in recipes for build in recipe.builds for call in build.calls}
    upstream = context.knowledge.upstream
    programs = {
        name for each in upstream.table("systems") for name in upstream.table("systems").texts(each)
    }
    stated = [stated_folders(recipe, context.knowledge) for recipe in recipes]
    paths = {p for r in recipes for build in r.builds for p in paths_of_build(build, programs)}
    paths.update(folder for each in stated for folder in each.values() if folder)
    source = read_source(path, tools or set(Tool), paths)
    report, is_held = Report(), bool(tools)
    for recipe, folders in zip(recipes, stated, strict=True):
        is_legacy = isinstance(recipe, SpackRecipe) and recipe.is_legacy
        for build in recipe.builds:
            sourced = SourcedBuild(source, build, not is_legacy, folders)
            is_held = is_held or any(systems_of(sourced, context.knowledge))
            report.add(context.check(CHECKS, sourced, recipe.sources))
    if not is_held:
        reason = "no recipe builds it with configure, CMake, Meson, pip, cargo or R"
        reason += ", so nothing was held against this source"
        report.undecided.append(Undecided(reason, Place(source.path), NOT_READ))
    report.summary.update(source_files=source.file_count)
    return report
