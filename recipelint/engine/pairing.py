"""Works out which of a recipe's builds made a package."""

from collections.abc import Sequence
from dataclasses import replace

from recipelint.loader.built import Pairing
from recipelint.model.binaries import Binary
from recipelint.model.builds import Build, Recipe
from recipelint.model.conda import CondaRecipe
from recipelint.model.packages import Origin, Package

PLATFORM = "target_platform"
# conda's subdirs, by the ELF machine that they run.
_SUBDIRS = {
    "x86_64": "linux-64",
    "386": "linux-32",
    "aarch64": "linux-aarch64",
    "ppc64": "linux-ppc64",
    "s390": "linux-s390x",
    "riscv": "linux-riscv64",
}
_UNSET = ("", "None")


def makes(build: Build, package: Package) -> bool:
    if package.origin is Origin.SPACK:
        return not build.variant and build.name == package.name
    return package.name in (build.name, *build.outputs)


def candidates(package: Package, recipe: Recipe) -> list[Build]:
    """The builds that agree with all that the package says of itself."""
    if not package.has_metadata:
        builds = [build for build in recipe.builds if build.calls] or list(recipe.builds)
        entries = (entry for _, entry in package.entries())
        machines = {entry.target.machine for entry in entries if isinstance(entry, Binary)}
        subdirs = tuple(_SUBDIRS.get(machine, "linux") for machine in machines) or ("",)
        return [b for b in builds if b.settings.get(PLATFORM, subdirs[0]).startswith(subdirs)]
    builds = [build for build in recipe.builds if makes(build, package)]
    if package.origin is Origin.SPACK:
        return builds
    said = dict(package.settings)
    if package.platform not in ("", "noarch"):
        said[PLATFORM] = package.platform
    # A pin that has moved in all variants alike tells none of them apart.
    telling = {key for key in said if len({b.settings.get(key) for b in builds}) > 1} | {PLATFORM}
    return [
        build
        for build in builds
        if all(
            build.settings[key] == value
            or (key not in telling and (build.settings[key] in _UNSET) == (value in _UNSET))
            for key, value in said.items()
            if key in build.settings
        )
    ]


def pair(
    package: Package, recipe: Recipe, builds: Sequence[Build], given: Sequence[Package]
) -> Pairing:
    is_assumed = isinstance(recipe, CondaRecipe) and not recipe.variants_known
    pairing = Pairing(tuple(builds), recipe.sources, variants_known=not is_assumed)
    if package.origin is Origin.LOOSE:
        return pairing
    if package.origin is Origin.PLAIN:
        return replace(pairing, siblings=tuple(p for p in given if p.origin is Origin.PLAIN))
    # A package holds what its own script installs. After a build that several share, an output
    # whose script configures nothing may be installing from it.
    variants = {build.variant for build in builds if build.outputs}
    installers = [b for b in recipe.builds if b.variant in variants and not b.calls]
    names = {name for b in (*builds, *installers) for name in b.outputs or (b.name,)}
    siblings = [package] + [
        other
        for other in given
        if other.name in names - {package.name} and _is_same_variant(other, package)
    ]
    absent = sorted(names - {sibling.name for sibling in siblings})
    return replace(pairing, siblings=tuple(siblings), absent_outputs=tuple(absent))


def _is_same_variant(one: Package, other: Package) -> bool:
    if "noarch" in (one.platform, other.platform):
        return True
    agree = all(other.settings.get(key, value) == value for key, value in one.settings.items())
    return agree and one.platform == other.platform
