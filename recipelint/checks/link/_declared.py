"""The versions that a package declares for a dependency."""

from collections.abc import Sequence
from typing import NamedTuple

from recipelint.loader.built import Built
from recipelint.model.constraints import numbers


class Declared(NamedTuple):
    name: str
    constraint: str

    def __str__(self) -> str:
        return f"{self.name} {self.constraint}"


def declared_versions(built: Built, packages: Sequence[str], key: str) -> list[Declared]:
    """From the package's metadata, or else one for each variant that it may be of."""
    package = built.package
    for name in packages:
        for requirement in (*package.requires, *package.optional):
            if requirement.name == name and numbers(requirement.constraint):
                return [Declared(name, requirement.constraint.strip())]
    settings = [package.settings] if key in package.settings else [b.settings for b in built.builds]
    values = dict.fromkeys(each.get(key, "") for each in settings)
    return [Declared(key, value) for value in values if numbers(value)]
