"""What a check can ask about a recipe's requirements, outputs and channel."""

import pytest

from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.readers.conda import read_conda_recipe
from recipelint.readers.files import DiskFiles
from tests.conda.feedstock import LINUX, META, feedstock, read
from tests.helpers import write

NAME = "package: {name: beam, version: '1'}\n"


def read_text(folder, text, name="meta.yaml"):
    return read(feedstock(folder, files={f"recipe/{name}": text}, variants=LINUX))


def facts(build):
    return [(d.name, d.section, d.constraint, d.selector, d.function) for d in build.dependencies]


def test_meta_yaml(tmp_path):
    text = f"""{NAME}requirements:
  build:
    - {{{{ compiler('c') }}}}
    - {{{{ cdt('mesa') }}}}  # [linux or osx]
  host:
    {{% if osx %}}
    - llvm
    {{% elif mpi == 'nompi' %}}
    - zlib >=1.2  # [linux or win]
    {{% endif %}}
  run_constrained:
    - ucx 1.*
"""
    recipe = read_text(tmp_path, text)
    assert recipe.builder == "conda-build"
    assert facts(recipe.builds[0]) == [
        ("compiler:c", "build", "", "", "compiler"),
        ("mesa", "build", "", "linux or osx", "cdt"),
        ("zlib", "host", ">=1.2", "not osx and mpi == 'nompi' and (linux or win)", ""),
        ("ucx", "run_constrained", "1.*", "", ""),
    ]
    assert ("llvm", "host", "osx") in [
        (r.name, r.section, r.selector) for r in recipe.requirement_lines
    ]


def test_recipe_yaml(tmp_path):
    text = f"""{NAME}build: {{noarch: generic}}
requirements:
  host:
    - if: osx and arm64
      then: llvm
      else:
        - zlib >=1.2
"""
    recipe = read_text(tmp_path, text, "recipe.yaml")
    assert (recipe.builder, recipe.builds[0].noarch) == ("rattler-build", "generic")
    assert facts(recipe.builds[0]) == [("zlib", "host", ">=1.2", "not (osx and arm64)", "")]


@pytest.mark.parametrize(
    "text",
    [
        "requirements:\n  host:\n    - zlib\n",
        "requirements:\n    host:  # for linking\n    - zlib\n    run:\n    - a\n",
        "requirements:\n  host:\n  run:\n    - a\n",
        "requirements:\n  host:\n{% if osx %}\n      - zlib\n{% endif %}\n",
        "requirements:\n    build:\n        - make\n",
        "outputs:\n  - requirements:\n      run:\n        - a\n    name: b\n    script: build.sh\n",
    ],
)
def test_a_line_can_be_added_to_a_section(tmp_path, text):
    section = read_text(tmp_path, NAME + text).builds[-1].section(Role.HOST)
    assert section.exists == ("host" in text)
    lines = (NAME + text).split("\n")
    lines.insert(section.at.line, f"{section.opening}added")
    dependencies = read_text(tmp_path, "\n".join(lines)).builds[-1].dependencies
    assert [d.role for d in dependencies if d.name == "added"] == [Role.HOST]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "requirements:\n  host: [zlib]  # x\n",
        "requirements: {build: [make]}\n",
        "outputs:\n  - name: part\n    requirements:\n      - zlib\n",
        "requirements:\n  host:  # [linux]\n    - zlib  # [linux]\n",
        "requirements:\n  host:  # [osx]\n    - zlib  # [osx]\n",
    ],
)
def test_where_no_line_can_be_added(tmp_path, text):
    assert read_text(tmp_path, NAME + text).builds[0].section(Role.HOST).opening is None


@pytest.mark.parametrize(
    ("text", "merges"),
    {
        "requirements:\n  build: [make]  # x\n": True,
        "requirements:\n  build: [make]  # x\n  host: [zlib]  # x\n": False,
        "requirements:\n  build:\n    - {{ compiler('c') }}\n": False,
        "build: {merge_build_host: true}\nrequirements:\n  host: [zlib]  # x\n": True,
    }.items(),
)
def test_when_conda_build_uses_one_environment(tmp_path, text, merges):
    assert read_text(tmp_path, NAME + text).builds[0].merges_build_host is merges


MAINTAINED = META + "extra:\n  recipe-maintainers: [someone]\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, False),
        ({"conda-forge.yml": ""}, True),
        ({".ci_support/linux.yaml": "channel_targets: [conda-forge main]"}, True),
        ({"conda-forge.yml": "", ".ci_support/linux.yaml": "channel_targets: [lab main]"}, False),
        ({"recipe/meta.yaml": MAINTAINED}, True),
        ({"recipe/meta.yaml": MAINTAINED, ".git/HEAD": ""}, False),
        ({"recipe/meta.yaml": MAINTAINED + "  identifiers: [doi]\n"}, False),
    ],
)
def test_whether_a_recipe_is_for_conda_forge(tmp_path, files, expected):
    assert read(feedstock(tmp_path, files=files, variants={})).is_conda_forge is expected


@pytest.mark.parametrize("path", ["recipes/beam/meta.yaml", "recipes/wasm/beam/meta.yaml"])
def test_a_downloaded_channel_is_not_taken_for_conda_forge(tmp_path, path):
    write(tmp_path, {"README.md": "", path: MAINTAINED})
    recipe = read_conda_recipe(f"{tmp_path}/{path}", DiskFiles(), Knowledge())
    assert not recipe.is_conda_forge
