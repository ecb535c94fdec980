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
from recipelint.readers.conda.outputs import meta_yaml_steps, output_name, recipe_yaml_steps
from recipelint.readers.conda.recipe_yaml import RecipeYaml
from recipelint.readers.conda.variants import Variant, Variants
from recipelint.readers.files import Files, join

_BATCH_SCRIPT = re.compile(r"(bld|build|install)[\w.-]*\.bat")
_VARIABLE_ENTRY = re.compile(r"^[ \t]*(?:- *[\"']?(\w+)(?:=|[ \t]*(?:#|$))|(\w+):)", re.MULTILINE)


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

    builder = Builder(folder, conda, bool(variant_files))
    has_build_script = files.is_file(join(folder.path, "build.sh"))
    runs = []
    for variant in _chosen(variants, variant_glob, path):
        document = template.render(variant.values)
        if not isinstance(document, dict) or not (output_name(document) or "outputs" in document):
            raise InputError(path, "not a conda recipe: it names no package")
        steps = (recipe_yaml_steps if is_v1 else meta_yaml_steps)(document, has_build_script)
        runs += [builder.run(step, variant) for step in steps]

    values = defaultdict(set)
    for variant in variants:
        for key, value in variant.values.items():
            values[key].add(value)
    gaps = [gap for run in runs for gap in run.trace.gaps]
    if not variant_files:
        platforms = ", ".join(conda.defaults.texts("platforms"))
        reason = f"there is no .ci_support, so variants for {platforms} were assumed"
        gaps.append(Gap(f"{reason}; which variants get built is not known", Place(path)))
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
        bool(variant_files) and not variant_glob,
        frozenset(
            entry or key
            for entry, key in _VARIABLE_ENTRY.findall(text)
            if (entry or key) != (entry or key).lower()
        ),
    )


def _chosen(variants: list[Variant], glob: str | None, path: str) -> list[Variant]:
    unix = [variant for variant in variants if not variant.platform.startswith("win")]
    chosen = [variant for variant in unix if fnmatchcase(variant.name, glob or "*")]
    if glob and not chosen:
        names = ", ".join(variant.name for variant in unix[:4]) + (", ..." if unix[4:] else "")
        raise InputError(path, f"no variant matches {glob}; it has {names or 'none for Unix'}")
    return chosen
