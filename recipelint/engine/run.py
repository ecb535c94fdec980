"""One whole `check`."""

from recipelint.engine.context import Context, Options, failures_into
from recipelint.engine.inputs import Input, Kind, find_inputs
from recipelint.engine.merge import merge
from recipelint.engine.recipes import lint_recipe, read_recipe
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Recipe
from recipelint.model.findings import Report


def run_check(options: Options) -> Report:
    context = Context(options, Knowledge(options.rules))
    report = Report()
    inputs: list[Input] = []
    for path in options.paths:
        with failures_into(report, path):
            inputs += find_inputs(path)

    recipes: list[Recipe] = []
    for found in inputs:
        if found.kind is not Kind.BUILT:
            with failures_into(report, found.path):
                recipe = read_recipe(found, context)
                if options.logs:
                    from recipelint.engine.logs import fill_holes

                    recipe = fill_holes(recipe, context)
                report.add(lint_recipe(found.kind, recipe, context))
                if options.built or options.logs or options.source:
                    recipes.append(recipe)

    built = [found.path for found in inputs if found.kind is Kind.BUILT]
    if built or options.built:
        from recipelint.engine.built import lint_built

        report.add(lint_built([*built, *options.built], recipes, context))
    if options.logs:
        from recipelint.engine.logs import lint_logs

        report.add(lint_logs(options.logs, recipes, context))
    if options.source:
        from recipelint.engine.source import lint_source

        report.add(lint_source(options.source, recipes, context))
    return merge(report)
