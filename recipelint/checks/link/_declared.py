"""The versions that a package declares for a dependency."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from msgspec import Struct

from recipelint.loader.built import Built
from recipelint.model.builds import Build
from recipelint.model.constraints import from_spack, numbers
from recipelint.model.text import is_literal


class Declared(Struct, frozen=True):
    name: str
    #: In conda's form.
    constraint: str

    def __str__(self) -> str:
        return f"{self.name} {self.constraint}"


def declared_versions(built: Built, packages: Sequence[str], key: str) -> list[Declared]:
    """From the package's metadata, or else from each variant that it may be of."""
    package = built.package
    for pattern in packages:
        for requirement in (*package.requires, *package.optional):
            if fnmatchcase(requirement.name, pattern) and numbers(requirement.constraint):
                return [Declared(requirement.name, requirement.constraint.strip())]
    if key in package.settings:
        return [Declared(key, package.settings[key])] if numbers(package.settings[key]) else []
    found = [_keyed(build, key) for build in built.builds]
    found += [_required(build, packages) for build in built.builds if not package.has_metadata]
    return list(dict.fromkeys(filter(None, found)))


def _required(build: Build, packages: Sequence[str]) -> Declared | None:
    for pattern in packages:
        for needed in build.dependencies:
            if fnmatchcase(needed.name, pattern) and is_literal(needed.constraint):
                text = needed.constraint.strip() if build.variant else from_spack(needed.constraint)
                if numbers(text) and build.space.certain(needed.when):
                    return Declared(needed.name, text)
    return None


def _keyed(build: Build, key: str) -> Declared | None:
    value = build.settings.get(key, "")
    return Declared(key, value) if key not in build.assumed and numbers(value) else None
