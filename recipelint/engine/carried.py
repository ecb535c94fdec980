"""The recipe that a package carries, read as it was built."""

import re
from collections.abc import Iterator

from msgspec import structs

from recipelint.engine.context import Context
from recipelint.engine.pairing import makes
from recipelint.model.builds import Recipe
from recipelint.model.packages import Origin, Package
from recipelint.model.places import InputError
from recipelint.readers.built import conda, spack
from recipelint.readers.built.records import CONDA_RECIPE
from recipelint.readers.files import Files, MemoryFiles, join

_VARIANT_FILE = "variant_config.yaml"
_SWITCH = re.compile(rb"-(?<!\w-)(?:with(?:out)?-|enable-|disable-|D)")


def carried_recipe(package: Package, context: Context) -> Recipe | InputError | None:
    """What is wrong with it is returned, since the package can be checked without it."""
    if package.recipe is not None:
        return package.recipe
    try:
        return _read(package, context)
    except InputError as error:
        return error


def may_have_switches(package: Package) -> bool:
    """Most packages with no code have none, and reading their recipes would be slow."""
    texts = (data for path, data in package.records.items() if path.startswith(CONDA_RECIPE))
    return package.origin is Origin.SPACK or any(map(_SWITCH.search, texts))


def with_recipe(package: Package, context: Context) -> Package:
    """A conda package with its recipe read, for a worker to hand back."""
    if package.origin is not Origin.CONDA or not package.has_code:
        return package
    recipe = carried_recipe(package, context)
    return (
        structs.replace(package, recipe=recipe, records={})
        if isinstance(recipe, Recipe)
        else package
    )


def _read(package: Package, context: Context) -> Recipe | None:
    contents = {package.tree.place(path).path: data for path, data in package.records.items()}
    if package.origin is Origin.SPACK:
        path = spack.carried_recipe(package)
        if path is None:
            return None
        return as_installed(package.tree.place(path).path, package, MemoryFiles(contents), context)
    failure = None
    for outcome in _conda_readings(package, contents, context):
        if isinstance(outcome, InputError):
            failure = failure or outcome
        elif any(makes(build, package) for build in outcome.builds):
            # The variant's file has the same name in every package.
            label = "-".join(filter(None, (package.name, package.version, package.build_id)))
            builds = tuple(structs.replace(build, variant=label) for build in outcome.builds)
            return Recipe(outcome.path, builds, outcome.sources, outcome.gaps)
        else:
            failure = failure or InputError(outcome.path, f"it does not build {package.name}")
    if failure:
        raise failure
    return None


def _conda_readings(
    package: Package, contents: dict[str, bytes], context: Context
) -> Iterator[Recipe | InputError]:
    variant = conda.carried_variant(package)
    for name in conda.carried_recipes(package):
        from recipelint.readers.conda import read_conda_recipe

        path = package.tree.place(name).path
        # A recipe reads nothing above its own folder.
        beside = join(path, "..", _VARIANT_FILE)
        files = MemoryFiles(contents | {beside: variant})
        try:
            yield read_conda_recipe(path, files, context.knowledge, variant_file=beside)
        except InputError as error:
            yield error


def as_installed(path: str, package: Package, files: Files, context: Context) -> Recipe:
    """A Spack recipe for the prefix's own spec, with what the prefix's logs add to it."""
    from recipelint.readers.spack import SpackReader

    others = context.options.spack_repos if files is context.files else ()
    recipe = SpackReader(files, context.knowledge, others).read(path, package.spec, installed=True)
    if not package.tree.logs:
        return recipe
    from recipelint.engine.logs import with_logged_calls

    return with_logged_calls(recipe, package.tree.logs)
