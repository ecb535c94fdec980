"""Finds the conda recipes that read a changed file which is not their own."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from msgspec import structs

from recipelint.engine.context import Context, failures_into
from recipelint.engine.inputs import VARIANT_FOLDER, Input, Kind, search
from recipelint.engine.shelf import read_recipe
from recipelint.model.findings import Report
from recipelint.model.places import InputError
from recipelint.readers.files import Files, join

# `$RECIPE_DIR/..`, `source ../x` or `script: ../x`; not the common `cmake ..` or `../configure`.
_WAY_UP = re.compile(rb"""(?m)[^.][/\\]\.\.|((source|sh|call|[:-]|^\.|\s\.)[ \t]+|["'])\.\.[/\\]""")
_NEVER_RUN = (".patch", ".diff", ".md", ".txt")


def borrowers(
    paths: Collection[str], root: str, known: Collection[Input], sides: Sequence[Context]
) -> set[Input]:
    """Besides the `known` ones. `sides` are today's files and, if there is one, the base.

    Reading every recipe would take minutes in a large repository, so only those with a link or a
    way up out of their folder are read.
    """
    recipes = [each for each in search(root) if each.kind is Kind.CONDA] if paths else []
    changed = {os.path.realpath(path) for path in paths} if recipes else set()
    # Only the base can show who read a file that is gone.
    sides = sides if not all(map(os.path.lexists, paths)) else sides[:1]
    return {
        found
        for found in recipes
        if found not in known
        and any(_is_among(os.path.realpath(path), changed) for path in _borrowed(found, sides))
    }


def _is_among(path: str, changed: set[str]) -> bool:
    """A link to a folder may be what has changed, or may lead to it."""
    if os.path.isdir(path):
        return any(f"{each}{os.sep}".startswith(path + os.sep) for each in changed)
    while path not in changed and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path in changed


def _borrowed(found: Input, sides: Sequence[Context]) -> Iterator[str]:
    folder = os.path.dirname(found.path) or os.curdir
    own = list(_files_in(folder))
    support = join(folder, os.pardir, VARIANT_FOLDER)
    yield from filter(os.path.islink, (folder, support, *own, *_files_in(support)))
    if any(_leads_up(path, sides[0].files) for path in own):
        for side in sides:
            yield from _read_by(found, side)


def _files_in(folder: str) -> Iterator[str]:
    for above, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != ".git"]
        linked = (name for name in folders if os.path.islink(join(above, name)))
        yield from (join(above, name) for name in (*files, *linked))


def _leads_up(path: str, files: Files) -> bool:
    with suppress(InputError):
        text = b"" if path.endswith(_NEVER_RUN) else files.read(path) or b""
        return b".." in text and _WAY_UP.search(text) is not None
    return False


def _read_by(found: Input, context: Context) -> set[str]:
    """Of a recipe that cannot be read, the file at fault: the change may have broken it."""
    context = structs.replace(
        context, options=structs.replace(context.options, variant=None), logs=(), shared={}
    )
    failed = Report()
    with failures_into(failed, found.path):
        recipe = read_recipe(found, context)
        folder = os.path.dirname(found.path)
        patches = (patch.name for build in recipe.builds for patch in build.patches)
        return {*recipe.sources, *(join(folder, name) for name in patches if "\0" not in name)}
    return {failure.path for failure in failed.errors}
