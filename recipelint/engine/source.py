"""Holds recipes against the upstream source that they build."""

from collections.abc import Sequence

from recipelint.engine.context import Context
from recipelint.engine.recipes import NOT_READ
from recipelint.model.builds import Recipe
from recipelint.model.findings import Report, Undecided
from recipelint.model.flags import Tool
from recipelint.model.places import Place
from recipelint.model.source import Source, SourcedBuild
from recipelint.readers.source import read_source


def lint_source(path: str, recipes: Sequence[Recipe], context: Context) -> Report:
    tools = {call.tool for recipe in recipes for build in recipe.builds for call in build.calls}
    source = context.shared.get("source")
    if not isinstance(source, Source):
        source = context.shared["source"] = read_source(path, tools or set(Tool))
    report = Report()
    for recipe in recipes:
        for build in recipe.builds:
            report.add(context.check("source", SourcedBuild(source, build), recipe.sources))
    if not tools:
        reason = (
            "no recipe calls configure, CMake or Meson, so nothing was held against this source"
        )
        report.undecided.append(Undecided(reason, Place(source.path), NOT_READ))
    report.summary.update(source_files=source.file_count)
    return report
