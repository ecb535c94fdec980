"""Finds each built package's last release among those given with --previous."""

from recipelint.engine.built_inputs import packages_by_path, read_files
from recipelint.engine.carried import carried_recipe
from recipelint.engine.context import Context
from recipelint.engine.pairing import candidates, pair
from recipelint.loader.built import Built, Pairing
from recipelint.loader.site import Site
from recipelint.model.builds import Recipe
from recipelint.model.findings import Failure, Report
from recipelint.model.packages import Package


def last_releases(site: Site, context: Context, report: Report) -> dict[Package, Built]:
    """By today's package. Of an environment or a store, the rest serve as dependencies."""
    paired: dict[Package, Package] = {}
    everyone: list[Package] = []
    for path, given in packages_by_path(context.options.previous, context, report).items():
        found = {new: old for new in site.checked if (old := _partner(new, given, site))}
        if not found:
            report.errors.append(
                Failure(path, "holds no earlier build of a package that was given")
            )
        paired |= found
        everyone += given
    earlier = list(dict.fromkeys(paired.values()))
    read_files(earlier, context, set(earlier))
    others = [p for p in (*everyone, *site.everyone[len(site.checked) :]) if p not in earlier]
    then = Site(earlier, others, context.knowledge)
    return {new: Built(old, then, _own_pairing(old, then, context)) for new, old in paired.items()}


def _partner(package: Package, given: list[Package], site: Site) -> Package | None:
    """By name and platform, and then the nearest variant. Files with no name pair if alone."""
    named = [old for old in given if old.name == package.name and old.subdirs == package.subdirs]
    if not named and len(given) == len(site.checked) == 1 and not (package.name and given[0].name):
        return given[0]

    def differences(old: Package) -> int:
        return sum(package.settings.get(key, value) != value for key, value in old.settings.items())

    return min(named, key=differences, default=None)


def _own_pairing(package: Package, site: Site, context: Context) -> Pairing:
    recipe = carried_recipe(package, context)
    if isinstance(recipe, Recipe) and (builds := candidates(package, recipe)):
        return pair(package, recipe, builds, site.checked)
    return Pairing()
