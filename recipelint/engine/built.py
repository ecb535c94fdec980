"""Holds built files against the loader, and against the recipe that made them."""

import os
from collections import Counter
from collections.abc import Sequence

from recipelint.engine.built_inputs import read_files, read_packages
from recipelint.engine.carried import as_installed, carried_recipe
from recipelint.engine.context import Context, failures_into
from recipelint.engine.pairing import candidates, makes, pair
from recipelint.engine.recipes import NOT_READ
from recipelint.loader.built import Built, Pairing
from recipelint.loader.site import Site
from recipelint.model.binaries import Binary, Corrupt, Other
from recipelint.model.builds import Build, Recipe
from recipelint.model.findings import Failure, Report, Undecided
from recipelint.model.packages import Origin, Package
from recipelint.model.places import InputError, Place


def lint_built(paths: Sequence[str], recipes: Sequence[Recipe], context: Context) -> Report:
    report = Report()
    given = read_packages(paths, context, report, with_records=True)
    checked = _to_check(given, recipes)
    is_checked = set(checked)
    others = [package for package in given if package not in is_checked]
    others += read_packages(context.options.prefixes, context, report)
    read_files(checked, context, {p for p in checked if recipes or not p.installed})
    report.errors += _unusable(paths, given, checked, report)

    site = Site(checked, others, context.knowledge.libraries)
    for package in context.track(iter(checked), len(checked), "checks"):
        with failures_into(report, package.at.path):
            report.add(_lint_package(package, site, recipes, context))
    return report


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


def _to_check(given: list[Package], recipes: Sequence[Recipe]) -> list[Package]:
    """Of an environment that holds the recipe's packages, the rest are their dependencies."""
    builds = [build for recipe in recipes for build in recipe.builds]
    ours = {p for p in given if p.installed and any(makes(build, p) for build in builds)}
    environments = {package.tree for package in ours}
    return [package for package in given if package in ours or package.tree not in environments]


def _unusable(
    paths: Sequence[str], given: list[Package], checked: list[Package], report: Report
) -> list[Failure]:
    """The paths that hold nothing to check, and files named outright that cannot be read."""
    failures = []
    used = [error.path for error in report.errors]
    for package in checked:
        if package.has_metadata or any(entry is not Other.DATA for _, entry in package.entries()):
            used.append(package.tree.shown)
        for path, entry in package.entries() if package.origin is Origin.LOOSE else ():
            if isinstance(entry, Corrupt):
                reason = f"cannot be read as ELF: {entry.reason}"
                failures.append(Failure(package.tree.place(path).path, reason))
    folders = {os.path.realpath(path) + os.sep for path in used}
    for path in paths:
        start = os.path.realpath(path) + os.sep
        # Among many files named by a shell pattern, one that is no binary is no fault.
        is_beside = os.path.isfile(path) and os.path.dirname(start[:-1]) + os.sep in folders
        if not is_beside and not any(folder.startswith(start) for folder in folders):
            failures.append(Failure(path, "nothing to lint: no recipe, package or ELF file"))
    return failures


def _lint_package(
    package: Package, site: Site, recipes: Sequence[Recipe], context: Context
) -> Report:
    report = Report()
    entries = [entry for _, entry in package.entries()]
    report.summary.update(
        +Counter(
            packages=int(package.has_metadata),
            elf_files=sum(isinstance(entry, Binary) or entry is Other.INERT for entry in entries),
            not_checked=entries.count(Other.FOREIGN),
        )
    )
    if not package.has_code:
        return report
    pairing = _pairing(package, site, recipes, context, report)
    report.add(context.check("link", Built(package, site, pairing), pairing.sources))
    return report


def _pairing(
    package: Package, site: Site, recipes: Sequence[Recipe], context: Context, report: Report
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
                report.add(context.check("projects", build, recipe.sources))
    if package.tree.logs:
        from recipelint.engine.logs import check_logs

        report.add(
            check_logs(package.tree.logs, [recipe] if recipe else [], context, installed=True)
        )
    if recipe is None or not builds:
        return Pairing(siblings=(package,) if package.origin is Origin.SPACK else ())
    return pair(package, recipe, builds, site.checked)


def _given_recipe(
    package: Package, recipes: Sequence[Recipe], context: Context, report: Report
) -> tuple[Recipe | None, list[Build]]:
    named = [
        r for r in recipes if not package.has_metadata or any(makes(b, package) for b in r.builds)
    ]
    if package.installed and not package.has_metadata:
        return None, []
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
