"""We render a recipe to the same steps as conda-build and rattler-build do.

RECIPELINT_FEEDSTOCKS may name a folder of feedstocks to compare as well.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from recipelint.knowledge import Knowledge
from recipelint.model.text import PLACEHOLDER
from recipelint.readers.conda.documents import Documents
from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.conda.meta_yaml import MetaYaml
from recipelint.readers.conda.nodes import child, items, scalars
from recipelint.readers.conda.outputs import meta_yaml_steps, output_name, recipe_yaml_steps
from recipelint.readers.conda.recipe_yaml import RecipeYaml
from recipelint.readers.conda.trails import FILE_START
from recipelint.readers.conda.variants import Variant, Variants, rendered_files
from recipelint.readers.files import DiskFiles

FOLDERS = [Path(__file__).parent / "recipes", *filter(None, [os.getenv("RECIPELINT_FEEDSTOCKS")])]
CONDA = Knowledge().conda
RENDER_WITH_CONDA_BUILD = """
import json, sys
from conda_build.config import Config
from conda_build.metadata import MetaData

texts = []
for variant in json.load(sys.stdin):
    system, machine = variant["build_platform"].split("-")
    config = Config(platform=system, arch=machine, host_subdir=variant["target_platform"])
    recipe = MetaData(sys.argv[1], config=config, variant=variant)
    texts.append(recipe._get_contents(True, allow_no_other_outputs=True, bypass_env_check=True))
print(json.dumps(texts))
"""


def recipes(name):
    paths = [path for folder in FOLDERS for path in sorted(Path(folder).glob(f"*/recipe/{name}"))]
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.parent.parent.name)


def renderer_and_variants(path, kind):
    """One variant from each Unix variant file."""
    folder = RecipeFolder(str(path), DiskFiles())
    renderer = kind(folder, folder.text(str(path)), CONDA, *[True][: kind is RecipeYaml])
    matrix = Variants(folder, CONDA, getattr(renderer, "resolve", None))
    found = {variant.file: variant.values for variant in matrix.from_files(rendered_files(folder))}
    unix = [values for values in found.values() if not values["target_platform"].startswith("win")]
    return renderer, [{k: v for k, v in values.items() if v.isascii()} for values in unix]


def as_variant(values):
    return Variant("", values, "", plain=frozenset(k for k, v in values.items() if v.isalpha()))


def names(specs, variant):
    """Requirements by name, with the compilers as the builders spell them."""
    found = set()
    for spec in specs:
        name = re.split(r"[\s<>=!]", spec.strip())[0]
        name = re.sub(r"^(cdt|pin_\w+):", "", name)
        kind, colon, language = name.partition(":")
        if colon:
            name = f"{variant.get(f'{language}_{kind}')}_{variant['target_platform']}"
        found.add(re.sub(r"-(cos\d|conda)-(x86_64|aarch64|ppc64le)$", "", name))
    return {name for name in found if name and not name.startswith("None")}


def requirements(node, variant):
    specs = (scalars(child(node, "requirements", section)) for section in ("build", "host"))
    return [names((spec.text for spec in found), variant) for found in specs]


def assert_same_text(ours, theirs):
    """A symbol of ours stands for whatever path the builder puts there."""
    parts = (re.escape(part) for part in PLACEHOLDER.split(" ".join(" ".join(ours).split())))
    assert re.fullmatch(r"\S*".join(parts), " ".join(" ".join(theirs).split())), (ours, theirs)


def texts(found):
    return [scalar.text for scalar in found if scalar]


def variables_of(step):
    return [f"{name}={value.text}" if value else name for name, value in step.variables]


@recipes("meta.yaml")
def test_as_conda_build(path, conda_env):
    renderer, variants = renderer_and_variants(path, MetaYaml)
    command = [conda_env("conda-build") / "bin" / "python", "-c", RENDER_WITH_CONDA_BUILD]
    done = subprocess.run(
        [*command, path.parent], input=json.dumps(variants), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for variant, text in zip(variants, json.loads(done.stdout.splitlines()[-1]), strict=True):
        documents = (
            renderer.render(as_variant(variant)),
            Documents().compose("theirs", text, [FILE_START]),
        )
        steps = [
            meta_yaml_steps(document, "build.sh" * (path.parent / "build.sh").exists())
            for document in documents
        ]
        for ours, theirs in zip(*steps, strict=True):
            assert (ours.name.text, ours.version) == (theirs.name.text, theirs.version)
            assert len(ours.picked) == len(theirs.picked)
            assert requirements(ours.node, variant) == requirements(theirs.node, variant)
            said = (
                texts([step.script_file, *step.script_lines]) + variables_of(step)
                for step in (ours, theirs)
            )
            assert_same_text(*said)


def their_script(build):
    script = build.get("script") or []
    script = script if isinstance(script, dict) else {"content": script}
    lines = script.get("file") or script.get("content") or []
    variables = [f"{name}={value}" for name, value in script.get("env", {}).items()]
    return [lines] if isinstance(lines, str) else lines, sorted(variables)


def their_names(output, variant):
    def text(spec):
        return spec if isinstance(spec, str) else next(iter(spec.values()))["name"]

    sections = (output.get("requirements", {}).get(name, []) for name in ("build", "host"))
    return [names(map(text, specs), variant) for specs in sections]


def rattler_packages(recipe, variant):
    import rattler_build as rattler

    platforms = {key: variant[key] for key in ("target_platform", "build_platform")}
    settings = rattler.RenderConfig(rattler.PlatformConfig(**platforms, experimental=True))
    values = {key: [{"true": True, "false": False}.get(v, v)] for key, v in variant.items()}
    rendered = rattler.Stage0Recipe.from_yaml(recipe).render(
        rattler.VariantConfig(values), settings
    )
    return [output.recipe.to_dict() for output in rendered]


def rattler_script(lines, context, variant):
    """It leaves a script's templates until the build, so they are rendered as a description."""
    about = {"description": "\n".join([*lines, "."])}
    recipe = {"context": context, "package": {"name": "a", "version": "1"}, "about": about}
    return [rattler_packages(json.dumps(recipe), variant)[0]["about"]["description"][:-1]]


@recipes("recipe.yaml")
def test_as_rattler_build(path):
    renderer, variants = renderer_and_variants(path, RecipeYaml)
    for variant in variants:
        packages = rattler_packages(path.read_text(), variant)
        theirs = {package["package"]["name"]: package for package in packages}
        steps = recipe_yaml_steps(renderer.render(as_variant(variant)), "")
        made = [node for step in steps for node in step.picked or items(step.node)]
        assert {output_name(node).text for node in made} == set(theirs)
        theirs |= {s["name"]: s for package in packages for s in package.get("staging_caches", [])}
        for step in steps:
            other = theirs[step.name.text]
            assert requirements(step.node, variant) == their_names(other, variant)
            lines, variables = their_script(other["build"])
            if "{{" in "".join(lines):
                lines = rattler_script(lines, packages[0]["context"], variant)
            assert_same_text(texts([step.script_file, *step.script_lines]), lines)
            assert_same_text(sorted(variables_of(step)), variables)
