"""Finds each built package's last release among those given with --previous."""

import re
from collections.abc import Sequence

from recipelint.engine.built_inputs import packages_by_path, read_files
from recipelint.engine.carried import carried_recipe
from recipelint.engine.context import Context
from recipelint.engine.pairing import candidates, pair
from recipelint.engine.unread import is_of_use
from recipelint.loader.built import Built, Pairing
from recipelint.loader.site import Site
from recipelint.model.builds import Recipe
from recipelint.model.findings import Failure, Report
from recipelint.model.packages import Origin, Package
from recipelint.model.versions import VersionKey, version_key

_EARLY = re.compile(r"(?<=\d)[._]?(dev|a|b)(?=\d+$)")


def last_releases(site: Site, context: Context, report: Report) -> dict[Package, Built]:
    """By today's package. Of an environment or a store, the rest serve as dependencies."""
    checked = _of_use(site.checked)
    offers: dict[str, dict[Package, list[Package]]] = {}
    everyone: list[Package] = []
    for path, given in packages_by_path(context.options.previous, context, report).items():
        usable = _of_use(given)
        offers[path] = {new: _namesakes(new, usable, len(checked) == 1) for new in checked}
        everyone += given
    offered = {new: [old for each in offers.values() for old in each[new]] for new in checked}
    paired = {new: old for new in checked if (old := _last(new, offered[new]))}
    for path, offer in offers.items():
        if not any(offer[new] for new in paired):
            reason = "holds no earlier build of a package that was given"
            report.errors.append(Failure(path, reason))
    earlier = list(dict.fromkeys(paired.values()))
    read_files(earlier, context, set(earlier))
    others = [p for p in (*everyone, *site.everyone[len(site.checked) :]) if p not in earlier]
    then = Site(earlier, others, context.knowledge)
    return {new: Built(old, then, _own_pairing(old, then, context)) for new, old in paired.items()}


def _of_use(packages: Sequence[Package]) -> list[Package]:
    """Without what has nothing to compare, such as the folder that holds the packages."""
    return [package for package in packages if is_of_use(package)]


def _namesakes(package: Package, given: list[Package], is_alone: bool) -> list[Package]:
    """By name and platform. Files with no name pair if alone."""
    named = [old for old in given if old.name == package.name and old.subdirs == package.subdirs]
    if not named and is_alone and len(given) == 1 and not (package.name and given[0].name):
        return given
    return named


def _last(package: Package, namesakes: list[Package]) -> Package | None:
    """The newest version that is not newer, then the nearest variant, then the last build."""
    version = _order(package)

    def rank(old: Package) -> tuple[object, ...]:
        # A channel may hold today's package already.
        is_other = old.tree.roots[0] != package.tree.roots[0]
        is_earlier = (_order(old), old.build_number) <= (version, package.build_number)
        differences = sum(
            package.settings.get(k, value) != value for k, value in old.settings.items()
        )
        return is_other, _order(old), -differences, is_earlier, old.build_number

    earlier = (old for old in namesakes if not package.version or _order(old) <= version)
    return max(earlier, key=rank, default=None)


def _order(package: Package) -> VersionKey:
    """Unlike Spack, conda and pip put `2.0a1` and `2.0.dev1` before `2.0`."""
    if package.origin is Origin.SPACK:
        return version_key(package.version)
    return version_key(_EARLY.sub(lambda m: "beta" if m[1] == "b" else "alpha", package.version))


def _own_pairing(package: Package, site: Site, context: Context) -> Pairing:
    recipe = carried_recipe(package, context)
    if isinstance(recipe, Recipe) and (builds := candidates(package, recipe)):
        return pair(package, recipe, builds, site.checked)
    return Pairing()
