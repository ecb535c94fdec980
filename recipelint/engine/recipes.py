"""Reads one recipe and runs the checks that need nothing else."""

from recipelint.engine.context import Context
from recipelint.engine.inputs import Input, Kind
from recipelint.model.builds import Recipe
from recipelint.model.findings import Report, Undecided

NOT_READ = "not-read"


def read_recipe(found: Input, context: Context) -> Recipe:
    options = context.options
    if found.kind is Kind.CONDA:
        from recipelint.readers.conda import read_conda_recipe

        return read_conda_recipe(found.path, context.files, context.knowledge, options.variant)

    from recipelint.readers.spack import SpackReader

    reader = context.shared.get("spack")
    if not isinstance(reader, SpackReader):
        reader = SpackReader(context.files, context.knowledge, options.spack_repos)
        context.shared["spack"] = reader
    return reader.read(found.path, options.spec)


def lint_recipe(kind: Kind, recipe: Recipe, context: Context) -> Report:
    report = context.check(kind, recipe, recipe.sources)
    for build in recipe.builds:
        for group in ("flags", "projects"):
            report.add(context.check(group, build, recipe.sources))
    report.undecided += [Undecided(gap.reason, gap.at, NOT_READ) for gap in recipe.gaps]
    report.summary.update(recipes=1, variants=recipe.variant_count)
    return report
