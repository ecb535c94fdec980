"""The versions that a package declares for a dependency."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from recipelint.loader.built import Built
from recipelint.model.builds import Build
from recipelint.model.constraints import numbers
from recipelint.model.text import is_literal


class Declared(NamedTuple):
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
    found = [_keyed(built, build, key) for build in built.builds]
    found += [_required(build, packages) for build in built.builds if not package.has_metadata]
    return list(dict.fromkeys(filter(None, found)))


def _required(build: Build, packages: Sequence[str]) -> Declared | None:
    for pattern in packages:
        for needed in build.dependencies:
            if fnmatchcase(needed.name, pattern) and is_literal(needed.constraint):
                text = needed.constraint.strip() if build.variant else _as_conda(needed.constraint)
                if numbers(text) and build.space.certain(needed.when):
                    return Declared(needed.name, text)
    return None


def _keyed(built: Built, build: Build, key: str) -> Declared | None:
    """With no variant files, a value that the recipe never wrote is only our default."""
    value = build.settings.get(key, "")
    is_stated = built.pairing.variants_known or any(
        path.endswith("config.yaml") and key in text for path, text in built.pairing.sources.items()
    )
    return Declared(key, value) if is_stated and numbers(value) else None


def _as_conda(constraint: str) -> str:
    """The versions of a Spack constraint such as `@11.8:12 +dev`; empty unless all are numbers."""
    found = re.match(r"\s*@?=?([\d.:,]+)(?![\w-])", constraint)
    ranges = []
    for low, colon, high in (part.partition(":") for part in found[1].split(",")) if found else ():
        bounds = filter(None, (low and f">={low}", high and f"<={high}"))
        ranges.append(",".join(bounds) if colon else low)
    return "|".join(ranges)
