"""Works out which of a recipe's builds made a package."""

from collections.abc import Sequence

from msgspec import structs

from recipelint.loader.built import Pairing
from recipelint.model.binaries import Binary, Format, Target
from recipelint.model.builds import Build, Recipe
from recipelint.model.conda import CondaBuild
from recipelint.model.packages import Origin, Package
from recipelint.model.subdirs import format_for, runs_on

PLATFORM = "target_platform"
_UNSET = ("", "None")


def makes(build: Build, package: Package) -> bool:
    if package.origin is Origin.SPACK:
        return not build.variant and build.name == package.name
    return package.name in (build.name, *build.outputs)


def candidates(package: Package, recipe: Recipe) -> list[Build]:
    """The builds that agree with all that the package says of itself."""
    if not package.has_metadata:
        builds = [build for build in recipe.builds if build.calls] or list(recipe.builds)
        targets = _targets(package)
        return [
            build
            for build in builds
            if not targets
            or PLATFORM not in build.settings
            or (
                format_for(subdir := build.settings[PLATFORM])
                and any(runs_on(t, subdir) for t in targets)
            )
        ]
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


def _targets(package: Package) -> set[Target]:
    """Python's launchers for Windows are installed on every system, so libraries decide."""
    binaries = [entry for _, entry in package.entries() if isinstance(entry, Binary)]
    telling = [b for b in binaries if not (b.is_program and b.format is Format.PE)] or binaries
    return {part.target for binary in telling for part in (binary, *binary.slices)}


def pair(
    package: Package, recipe: Recipe, builds: Sequence[Build], given: Sequence[Package]
) -> Pairing:
    labels = {build.variant for build in builds}
    others = [b for b in recipe.builds if b.variant in labels and all(b is not o for o in builds)]
    pairing = Pairing(
        tuple(builds), recipe.sources, others=tuple(others), upstream=_upstream(builds, others)
    )
    if package.origin is Origin.LOOSE:
        return pairing
    if package.origin is Origin.PLAIN:
        return structs.replace(
            pairing, siblings=tuple(p for p in given if p.origin is Origin.PLAIN)
        )
    # A package holds what its own script installs. After a build that several share, an output
    # whose script configures nothing may be installing from it.
    variants = {build.variant for build in builds if build.outputs or pairing.upstream}
    installers = [b for b in recipe.builds if b.variant in variants and not b.calls]
    names = {name for b in (*builds, *installers) for name in b.outputs or (b.name,)}
    names.update(name for build in pairing.upstream for name in build.outputs)
    siblings = [package] + [
        other
        for other in given
        if other.name in names - {package.name} and _is_same_variant(other, package)
    ]
    absent = sorted(names - {sibling.name for sibling in siblings})
    return structs.replace(pairing, siblings=tuple(siblings), absent_outputs=tuple(absent))


def _upstream(builds: Sequence[Build], others: Sequence[Build]) -> tuple[Build, ...]:
    """A recipe's top-level script builds once, and each output's script installs a part."""
    if any(build.calls for build in builds):
        return ()
    first = {build.variant: build for build in reversed(others)}
    return tuple(b for b in first.values() if b.calls and isinstance(b, CondaBuild) and b.is_shared)


def _is_same_variant(one: Package, other: Package) -> bool:
    if "noarch" in (one.platform, other.platform):
        return True
    agree = all(other.settings.get(key, value) == value for key, value in one.settings.items())
    return agree and one.platform == other.platform
