"""The metadata of a conda package, by itself or installed in an environment."""

import json
import re
from collections.abc import Iterable, Mapping

from msgspec import structs

from recipelint.model.binaries import file_name, is_named_shared
from recipelint.model.constraints import numbers
from recipelint.model.packages import Origin, Package, Requirement, Tree
from recipelint.model.places import Gap, InputError, Place
from recipelint.readers.built.entries import is_stray
from recipelint.readers.built.records import (
    CONDA_EXPORTS,
    CONDA_INDEX,
    CONDA_PATHS,
    CONDA_RECIPE,
    CONDA_VARIANT,
    Fields,
    parsed,
)
from recipelint.readers.built.sources import SKIPPED_FOLDERS

_MATCH_SPEC = re.compile(r"\s*(?:\S+::)?([\w.+-]*)\s*(.*)", re.DOTALL)
# The recipe as its author wrote it comes before the rendered one.
_RECIPES = ("recipe.yaml", "parent/meta.yaml", "meta.yaml.template", "meta.yaml")
_VARIANT_FILES = ("variant_config.yaml", "conda_build_config.yaml")


def conda_package(tree: Tree, records: Mapping[str, bytes]) -> Package:
    files = (path for path in tree.entries if not path.startswith("info/"))
    index = Fields.parse(tree.place(CONDA_INDEX).path, records[CONDA_INDEX])
    variant = Fields.parse(tree.place(CONDA_VARIANT).path, records.get(CONDA_VARIANT, b"{}"))
    shown = tree.place(CONDA_EXPORTS).path
    return structs.replace(
        _package(tree, index, files),
        run_exports=_run_exports(shown, parsed(shown, records.get(CONDA_EXPORTS, b"{}"))),
        settings={key: value for key, value in variant.data.items() if isinstance(value, str)},
        records={path: data for path, data in records.items() if path.startswith(CONDA_RECIPE)},
        gaps=_listed_in_vain(tree, records.get(CONDA_PATHS, b"{}")),
    )


def _listed_in_vain(tree: Tree, content: bytes) -> tuple[Gap, ...]:
    """An installer refuses a package that lacks one of the files that it lists."""
    at = tree.place(CONDA_PATHS)
    items = Fields.parse(at.path, content).children("paths")
    listed = (each.text("_path") for each in items if each.text("path_type") != "directory")
    gone = [
        path
        for path in (each.replace("\\", "/") for each in listed)
        if path not in tree.entries
        and not is_stray(path)
        and SKIPPED_FOLDERS.isdisjoint(path.split("/"))
    ]
    if not gone:
        return ()
    others = f", like {len(gone) - 1:,} more," if len(gone) > 1 else ""
    return (Gap(f"{gone[0]}{others} is listed here, and is not in the package", at),)


def installed_package(tree: Tree, shown: str, content: bytes) -> Package:
    record = Fields.parse(shown, content)
    # A record that was written on Windows may have its separator.
    listed = [str(path).replace("\\", "/") for path in record.items("files")]
    files = (path for path in listed if path in tree.entries)
    gone = [
        path for path in listed if path not in tree.entries and is_named_shared(file_name(path))
    ]
    reason = "belongs to this package and is not in the environment; install the package again"
    gaps = tuple(Gap(f"{path} {reason}", Place(shown)) for path in gone[:1])
    exports = _run_exports(shown, record.data.get("run_exports") or {})
    return structs.replace(
        _package(tree, record, files), run_exports=exports, installed=True, gaps=gaps
    )


def carried_recipes(package: Package) -> list[str]:
    """The paths of the forms of its recipe that a package holds, the best first."""
    return [path for name in _RECIPES if (path := CONDA_RECIPE + name) in package.records]


def carried_variant(package: Package) -> bytes:
    """The variant that it was built for, as YAML."""
    found = (package.records.get(CONDA_RECIPE + name) for name in _VARIANT_FILES)
    known = {**package.settings, "target_platform": package.platform or "linux-64"}
    return next(filter(None, found), json.dumps(known).encode())


def _package(tree: Tree, index: Fields, files: Iterable[str]) -> Package:
    if not index.text("name"):
        raise InputError(index.shown, "the package has no name")
    return Package(
        tree,
        Origin.CONDA,
        tuple(sorted(files)),
        Place(index.shown),
        name=index.text("name"),
        version=index.text("version"),
        build_id=index.text("build"),
        build_number=(*numbers(index.text("build_number")), 0)[0],
        platform=index.text("subdir"),
        requires=_requirements(index.items("depends")),
        optional=_requirements(index.items("constrains")),
    )


def _run_exports(shown: str, data: object) -> tuple[Requirement, ...]:
    """Old packages have a bare list, which is the weak kind."""
    kinds = Fields(shown, {"weak": data} if isinstance(data, list) else data)
    return _requirements([*kinds.items("weak"), *kinds.items("strong")])


def _requirements(specs: Iterable[object]) -> tuple[Requirement, ...]:
    matches = (_MATCH_SPEC.match(str(spec)) for spec in specs)
    return tuple(Requirement(match[1], match[2]) for match in matches if match)
