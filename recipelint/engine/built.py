"""Holds built files against the loader, and against the recipe that made them."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import structs

from recipelint.checks import contents, link, projects, releases
from recipelint.engine.built_inputs import read_files, read_packages
from recipelint.engine.carried import as_installed, carried_recipe, may_have_switches
from recipelint.engine.context import Context, failures_into
from recipelint.engine.pairing import candidates, makes, pair
from recipelint.engine.parallel import map_in_forks
from recipelint.engine.previous import last_releases
from recipelint.engine.shelf import Shelf
from recipelint.engine.unread import gaps_in, gaps_in_earlier, unusable
from recipelint.loader.built import Built, Pairing
from recipelint.loader.releases import Release
from recipelint.loader.site import Site
from recipelint.model.binaries import Format, Link, Other, format_of
from recipelint.model.builds import Build, Recipe
from recipelint.model.findings import NOT_READ, Report, Undecided
from recipelint.model.packages import Origin, Package, Requirement
from recipelint.model.places import InputError, Place

#: Rough times, by which the work is shared among the cores.
_PACKAGE_MILLISECONDS, _BINARY_MILLISECONDS = 1.0, 0.3
_SWITCHES = "feature-not-built"
_COUNTS = {Format.ELF: "elf_files", Format.MACHO: "macho_files", Format.PE: "pe_files"}


def lint_built(paths: Sequence[str], recipes: Shelf, context: Context) -> Report:
    report = Report()
    given = read_packages(paths, context, report, with_records=True)
    checked = _to_check(given, recipes)
    is_checked = set(checked)
    others = [package for package in given if package not in is_checked]
    others += _as_externals(read_packages(context.options.prefixes, context, report), checked)
    read_files(
        checked,
        context,
        {p for p in checked if recipes or context.options.previous or not p.installed},
    )
    report.errors += unusable(paths, checked, report.errors)

    site = Site(checked, others, context.knowledge)
    previous = last_releases(site, context, report) if context.options.previous else {}

    def lint(package: Package) -> Report:
        own = Report()
        with failures_into(own, package.at.path):
            own.add(_lint_package(package, site, recipes, context, previous.get(package)))
        return own

    costs = [_cost_of(package) for package in checked]
    for each in map_in_forks(lint, checked, context, "checks", costs):
        report.add(each)
    return report


def _cost_of(package: Package) -> float:
    binaries = sum(format_of(entry) is not None for _, entry in package.entries())
    return binaries * _BINARY_MILLISECONDS + _PACKAGE_MILLISECONDS


def recipes_in(path: str, context: Context) -> list[Recipe]:
    """The recipes that the packages at a path carry, each as it was built."""
    report = Report()
    packages = read_packages([path], context, report, with_records=True)
    if report.errors:
        raise InputError(*report.errors[0])
    found = [carried_recipe(package, context) for package in packages]
    recipes = [recipe for recipe in found if isinstance(recipe, Recipe)]
    if not recipes and (error := next((e for e in found if isinstance(e, InputError)), None)):
        raise error
    return recipes


def _as_externals(prefixes: list[Package], users: Sequence[Package]) -> Iterator[Package]:
    """A folder that is the prefix of one Spack external, and of no other, is that package."""
    externals: dict[str, dict[str, Requirement]] = defaultdict(dict)
    for each in (each for user in users for each in user.requires if each.external):
        externals[os.path.normpath(each.external)][each.hash] = each
    for package in prefixes:
        alike = next((externals[root] for root in package.tree.roots if root in externals), {})
        if package.origin is Origin.PLAIN and len(alike) == 1:
            ((key, own),) = alike.items()
            package = structs.replace(
                package, origin=Origin.SPACK, name=own.name, version=own.constraint, build_id=key
            )
        yield package


def _to_check(given: list[Package], recipes: Shelf) -> list[Package]:
    """Of an environment that holds the recipe's packages, the rest are their dependencies."""
    ours = {p for p in given if p.installed and _makers(p, recipes)}
    environments = {package.tree for package in ours}
    return [package for package in given if package in ours or package.tree not in environments]


def _makers(package: Package, recipes: Shelf) -> list[Recipe]:
    named = recipes.making(package.name)
    return [recipe for recipe in named if any(makes(build, package) for build in recipe.builds)]


def _lint_package(
    package: Package, site: Site, recipes: Shelf, context: Context, before: Built | None
) -> Report:
    report = Report()
    entries = [entry for _, entry in package.entries()]
    report.summary.update(_COUNTS[kind] for kind in map(format_of, entries) if kind)
    report.summary += Counter(
        packages=int(package.is_described), not_checked=entries.count(Other.FOREIGN)
    )
    built = Built(package, site)
    if package.has_code or (recipes and package.installed):
        built = Built(package, site, _pairing(package, site, recipes, context, report))
    if package.has_code:
        report.add(context.check(link.CHECKS, built, built.pairing.sources))
    elif package.is_described and _SWITCHES in context.options.selection:
        report.add(_switches_without_code(built, recipes, context))
    report.add(context.check(contents.CHECKS, built, built.pairing.sources))
    if before:
        report.add(context.check(releases.CHECKS, Release(built, before), built.pairing.sources))
        report.summary.update(previous_packages=1)
        report.undecided += [Undecided(*gap, NOT_READ) for gap in gaps_in_earlier(before)]
    elif context.options.previous and package.has_code and not package.installed:
        reason = "no --previous is an earlier build of this package"
        report.undecided.append(Undecided(reason, package.at, NOT_READ))
    report.undecided += [Undecided(*gap, NOT_READ) for gap in gaps_in(built)]
    return report


def _switches_without_code(built: Built, recipes: Shelf, context: Context) -> Report:
    """They are listed, and nothing else is asked of the recipe of such a package."""
    package, paired = built.package, Report()
    # A metapackage carries the recipe of the packages beside it, which is slow to read again.
    has_files = any(
        not isinstance(entry, Link) and not path.startswith("info/")
        for path, entry in package.entries()
    )
    is_wanted = (has_files or len(built.site.checked) == 1) and may_have_switches(package)
    if not package.installed and (recipes or is_wanted):
        built = Built(package, built.site, _pairing(package, built.site, recipes, context, paired))
    only = structs.replace(context, options=structs.replace(context.options, select=(_SWITCHES,)))
    report = only.check(link.CHECKS, built, {})
    report.summary.update(paired.summary)
    return report


def _pairing(
    package: Package, site: Site, recipes: Shelf, context: Context, report: Report
) -> Pairing:
    """A recipe that was given comes before the one that the package carries."""
    recipe, builds = _given_recipe(package, recipes, context, report)
    if recipe is None:
        carried = carried_recipe(package, context)
        if isinstance(carried, InputError):
            reason = f"the package's own recipe was not read: {carried.message}"
            report.undecided.append(Undecided(reason, Place(carried.path), NOT_READ))
        elif recipe := carried:
            builds = [build for build in recipe.builds if makes(build, package)]
            builds = candidates(package, recipe) or builds
            report.summary.update(recipes=1, variants=1)
            for build in builds if len(builds) == 1 else ():
                report.add(context.check(projects.CHECKS, build, recipe.sources))
    if package.tree.logs:
        from recipelint.engine.logs import check_logs

        report.add(check_logs(package.tree.logs, [recipe] if recipe else [], context))
    if recipe is None or not builds:
        return Pairing(siblings=(package,) if package.origin is Origin.SPACK else ())
    return pair(package, recipe, builds, site.checked)


def _given_recipe(
    package: Package, recipes: Shelf, context: Context, report: Report
) -> tuple[Recipe | None, list[Build]]:
    if package.installed and not package.has_metadata:
        return None, []
    named = _makers(package, recipes) if package.has_metadata else recipes.all()
    if len(named) != 1:
        if named or (recipes and not package.installed):
            problem = "several of the recipes" if named else "none of the recipes"
            reason = f"{problem} given could have made {package.name or 'these files'}"
            report.undecided.append(Undecided(reason, package.at, NOT_READ))
        return None, []
    recipe = named[0]
    if package.origin is Origin.SPACK:
        recipe = as_installed(recipe.path, package, context.files, context)
    builds = candidates(package, recipe)
    if not builds:
        reason = f"no variant of {recipe.path} agrees with these files"
        report.undecided.append(Undecided(reason, package.at, NOT_READ))
        return None, []
    if len(variants := {build.variant for build in builds}) > 1 and package.has_metadata:
        reason = f"{len(variants)} variants of {recipe.path} could have made this package"
        report.undecided.append(
            Undecided(f"{reason}; name one with --variant", package.at, NOT_READ)
        )
    return recipe, builds
