"""One whole recipe."""

import os
import re
from collections import defaultdict
from fnmatch import fnmatchcase

from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.places import Gap, InputError, Place
from recipelint.readers.conda.builds import Builder
from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.conda.meta_yaml import MetaYaml
from recipelint.readers.conda.outputs import (
    Step,
    meta_yaml_steps,
    output_name,
    recipe_yaml_steps,
    without_skips,
)
from recipelint.readers.conda.recipe_yaml import RecipeYaml
from recipelint.readers.conda.variants import Variant, Variants
from recipelint.readers.files import Files, join

_BATCH_SCRIPT = re.compile(r"(bld|build|install)[\w.-]*\.bat")
_READS_SOURCE = re.compile(r"[^#]*?\b(load_(?:setup\w+|file_\w+|from_file|npm))\(")
# An item of `script_env` or a key of `env`, under whatever selector.
_VARIABLE_ENTRY = re.compile(r"(?m)- [\"']?(\w+)=|- ([A-Z_]\w*) *(?:[#{]|$)|^ *([A-Z_]\w*):")


def read_conda_recipe(
    path: str,
    files: Files,
    knowledge: Knowledge,
    variant_glob: str | None = None,
    *,
    variant_file: str | None = None,
) -> CondaRecipe:
    """`variant_file` stands in for `.ci_support`, as for the recipe inside a package."""
    conda, folder = knowledge.conda, RecipeFolder(path, files)
    text = folder.text(path)
    if text is None:
        raise InputError(path, "no such file, or a link that leads out of the recipe's repository")
    name = os.path.basename(path)
    is_v1 = "recipe" in name or ("meta" not in name and "${{" in text)
    template = RecipeYaml(folder, text, conda) if is_v1 else MetaYaml(folder, text, conda)
    matrix = Variants(folder, conda, template.resolve if isinstance(template, RecipeYaml) else None)
    variant_files = [variant_file] if variant_file else matrix.rendered_files()
    variants = list(matrix.from_files(variant_files) if variant_files else matrix.from_defaults())

    def steps_of(variant: Variant, heed_skip: bool = True) -> list[Step]:
        document = template.render(variant.values)
        if not isinstance(document, dict) or not (output_name(document) or "outputs" in document):
            raise InputError(path, "not a conda recipe: it names no package")
        read_steps = recipe_yaml_steps if is_v1 else meta_yaml_steps
        attempts = [document] if heed_skip else without_skips(document)
        return next(filter(None, (read_steps(each, has_build_script) for each in attempts)), [])

    has_build_script = files.is_file(join(folder.path, "build.sh"))
    planned = [(variant, steps_of(variant)) for variant in _chosen(variants, variant_glob, path)]
    if variant_files:
        # A variant file is written only for what is built. If all of it seems skipped, then the
        # test rests on a key of the channel's pinning that the file leaves out.
        built = {variant.file for variant, steps in planned if steps}
        planned = [(v, steps if v.file in built else steps_of(v, False)) for v, steps in planned]
    assumed = ""
    if not variant_files:
        platforms = ", ".join(conda.defaults.texts("platforms"))
        assumed = f"there is no .ci_support, so variants for {platforms} were assumed"
    elif not planned and any(name.endswith(".sh") for name in files.names(folder.path)):
        # Unix builds are often skipped for a while, and their script is still being edited.
        assumed = "only Windows is built, so the Unix script was followed with the same settings"
        planned = [(variant, steps_of(variant, False)) for variant in map(_on_linux, variants)]
    builder = Builder(folder, conda, not assumed)
    runs = [run for variant, steps in planned for run in builder.runs(steps, variant)]

    values = defaultdict(set)
    for variant in variants:
        for key, value in variant.values.items():
            values[key].add(value)
    gaps = [gap for run in runs for gap in run.trace.gaps]
    gaps += [Gap(assumed, Place(path))] if assumed else []
    for number, line in enumerate(text.split("\n"), 1):
        if found := _READS_SOURCE.match(line):
            gaps.append(
                Gap(f"{found[1]} reads the source, which is not at hand", Place(path, number))
            )
    if not variant_file:
        batches = filter(_BATCH_SCRIPT.fullmatch, files.names(folder.path))
        gaps += [Gap("Windows scripts are not read", Place(join(folder.path, n))) for n in batches]
    return CondaRecipe(
        path,
        tuple(run.build for run in runs),
        folder.sources,
        tuple(dict.fromkeys(gaps)),
        tuple(runs),
        (*template.selectors, *matrix.selectors),
        {key: frozenset(found) for key, found in values.items()},
        not assumed,
        frozenset(filter(None, map("".join, _VARIABLE_ENTRY.findall(text)))),
        () if variant_file else tuple(folder.all_scripts()),
    )


def _on_linux(variant: Variant) -> Variant:
    platforms = dict.fromkeys(("target_platform", "build_platform"), "linux-64")
    return Variant(f"{variant.name}_on_linux_64", {**variant.values, **platforms}, variant.file)


def _chosen(variants: list[Variant], glob: str | None, path: str) -> list[Variant]:
    unix = [variant for variant in variants if not variant.platform.startswith("win")]
    chosen = [variant for variant in unix if fnmatchcase(variant.name, glob or "*")]
    if glob and not chosen:
        names = ", ".join(variant.name for variant in unix[:4]) + (", ..." if unix[4:] else "")
        raise InputError(path, f"no variant matches {glob}; it has {names or 'none for Unix'}")
    return chosen
