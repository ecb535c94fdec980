"""Recipes, variants and outputs are read as the builders read them."""

import json

import pytest

from recipelint.model.axes import VERSION
from recipelint.model.builds import Role
from tests.conda.feedstock import LINUX, META, feedstock, flags, read
from tests.helpers import check, run, write


def test_meta_yaml_with_macros_loops_and_selectors(tmp_path):
    meta = """
        {% set version = "1.10" %}
        {% set kinds = [
            "A",
            "B",  # [osx]
        ] %}
        {% set kinds = kinds + ["C"] %}  # [cuda_compiler_version != "None"]
        {% macro define(name) -%}
        - ARGS="$ARGS -D{{ name }}=ON"
        {%- endmacro %}
        package:
          name: {{ "Beam" | lower }}
          version: {{ version }}
        build:
          script:
            {% for kind in kinds %}
            {{ define(kind) }}
            {% endfor %}
            - >-
              cmake $ARGS -DV={{ version.split(".")[1] }}
        """
    recipe = read(feedstock(tmp_path, files={"recipe/meta.yaml": meta}))
    assert flags(recipe) == {
        ("linux_cuda", "beam"): ["-DA=ON", "-DC=ON", "-DV=10"],
        ("linux_mpi", "beam"): ["-DA=ON", "-DV=10"],
        ("osx", "beam"): ["-DA=ON", "-DB=ON", "-DV=10"],
    }
    assert [flag.at.line for flag in recipe.builds[0].flags] == [16, 16, 19]
    assert recipe.builds[0].space.axes[VERSION].values == ("1.10",)


def test_jinja_blocks_round_requirements_follow_the_variant(tmp_path):
    meta = META + "{% if mpi == 'mpich' %}\n    - ucx\n{% else %}\n    - libpng\n{% endif %}\n"
    recipe = read(feedstock(tmp_path, files={"recipe/meta.yaml": meta}))
    host = {
        b.variant: [d.name for d in b.dependencies if d.role is Role.HOST] for b in recipe.builds
    }
    assert host["linux_mpi"] == ["zlib", "mpich", "ucx"]
    assert host["osx"] == ["zlib", "libpng"]


def test_meta_yaml_outputs(tmp_path):
    meta = """
        package: {name: beam-split, version: "2"}
        source: {url: "https://example.org/beam.tar.gz"}
        outputs:
          - name: libbeam
            files:
              - lib/*.so
          - name: beam-tools
            script: tools.sh
            build:
              script_env:
                - TOOLS=--with-a --with-b
          - name: beam-docs
            build:
              skip: true  # [linux]
              script: ./configure --with-docs
        """
    files = {"recipe/meta.yaml": meta, "recipe/tools.sh": "./configure $TOOLS --name=$PKG_NAME"}
    recipe = read(feedstock(tmp_path, "./configure --top$TOOLS", files, LINUX))
    assert flags(recipe) == {
        ("linux", "beam-split"): ["--top"],
        ("linux", "beam-tools"): ["--with-a", "--with-b", "--name=beam-tools"],
    }
    assert (recipe.builds[0].outputs, recipe.builds[0].pruned) == (("libbeam",), ("lib/*.so",))
    assert recipe.builds[1].urls == ("https://example.org/beam.tar.gz",)


def test_recipe_yaml_with_context_staging_and_script_forms(tmp_path):
    text = """
        context:
          version: "3.1"
          cuda: ${{ cuda_compiler_version != "None" }}
          major: ${{ (version | split("."))[0] | int + 1 }}
          mode: ${{ env.get("MODE", default="fast") }}
        recipe: {name: beam, version: "${{ version }}"}
        outputs:
          - staging: {name: core}
            build:
              script:
                file: core
                env:
                  CUDA: ${{ cuda }}
          - package: {name: libbeam}
            inherit: core
          - package: {name: beam-tools}
            build:
              skip: osx
              script:
                - if: match(cuda_compiler_version, ">=12,<13")
                  then: |
                    ./configure --next=${{ major }} \\
                      ${{ "--mode=" ~ mode if linux }}
                  else: ./configure
        """
    files = {"recipe/recipe.yaml": text, "recipe/core.sh": "meson setup -Dcuda=$CUDA"}
    recipe = read(feedstock(tmp_path, files=files))
    assert flags(recipe) == {
        ("linux_cuda", "core"): ["setup", "-Dcuda=true"],
        ("linux_cuda", "beam-tools"): ["--next=4", "--mode=fast"],
        ("linux_mpi", "core"): ["setup", "-Dcuda=false"],
        ("linux_mpi", "beam-tools"): [],
        ("osx", "core"): ["setup", "-Dcuda=false"],
    }
    assert recipe.builds[0].outputs == ("libbeam",)
    assert [flag.at.line for flag in recipe.builds[1].flags] == [22, 23]


def test_several_values_and_zip_keys(tmp_path):
    variant = "a: [1, 2]\nb: [x, y]\nc: [p, q]\nunused: [3, 4]\nzip_keys:\n- [a, b]\n"
    files = {".ci_support/linux_aarch64_.yaml": variant}
    recipe = read(feedstock(tmp_path, "./configure $a$b$c $target_platform", files, {}))
    assert list(flags(recipe).values()) == [
        [w, "linux-aarch64"] for w in ("1xp", "1xq", "2yp", "2yq")
    ]


def test_cross_compilation_comes_from_conda_forge_yml(tmp_path):
    files = {"conda-forge.yml": "build_platform:\n  osx_arm64: osx_64\n"}
    script = "./configure x$CONDA_BUILD_CROSS_COMPILATION $(uname -m)"
    found = flags(read(feedstock(tmp_path, script, files)))
    assert (found["osx", "beam"], found["linux_mpi", "beam"]) == (["x1", "x86_64"], ["x", "x86_64"])


def test_a_staged_recipe_gets_stated_defaults(tmp_path):
    files = {"recipe/conda_build_config.yaml": "mpi:\n  - nompi\n  - mpich  # [linux]\n"}
    script = "[[ $mpi == openmpi ]] && make; ./configure $mpi"
    report = check(feedstock(tmp_path, script, files, {}))
    assert report["findings"] == []
    assert "no .ci_support" in report["undecided"][0]["reason"]
    assert report["summary"]["variants"] == 2 * 2 + 2


def test_a_variant_file_is_built_even_if_its_skip_needs_the_pinning(tmp_path):
    meta = META + "build:\n  skip: true  # [cuda_compiler_version != oldest_cuda]\n"
    assert len(read(feedstock(tmp_path, "make", {"recipe/meta.yaml": meta})).builds) == 3


def test_a_unix_script_is_followed_while_only_windows_is_built(tmp_path):
    windows = {"win_64": {"target_platform": "win-64", "mpi": "nompi"}}
    report = check(feedstock(tmp_path, "make -j$NCPUS", {"recipe/bld.bat": "nmake"}, windows))
    assert [finding["rule"] for finding in report["findings"]] == ["undefined-variable"]
    assert [item["path"] for item in report["undecided"]] == ["recipe/meta.yaml"]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("source $RECIPE_DIR/more.sh; ./configure $MORE", ["--more"]),
        ('cd "$(dirname "$RECIPE_DIR/x")"; . ./more.sh; ./configure $MORE', ["--more"]),
        ("env ONE=--one bash -e $RECIPE_DIR/child.sh --two", ["--one", "--two"]),
        ("ONE=--unexported; cp $RECIPE_DIR/child.sh .; ./child.sh --two", ["--two"]),
        ("env -u CC ./configure --a", ["--a"]),
        ("cmake -E env CC=x cmake -DA=1", ["-DA=1"]),
        ("timeout 30m ./configure --a", ["--a"]),
        ("sudo -u root ./configure --a", ["--a"]),
        ("python ./configure --a", ["--a"]),
        ("env CC=x ../contrib/configure-release --a", ["--a"]),
        ('run="cmake -D A=1"; $run -G Ninja', ["-DA=1", "-GNinja"]),
        (
            'export CMAKE_ARGS="$CMAKE_ARGS -DA=1"; $PYTHON -m pip install .',
            ["$CMAKE_ARGS", "-DA=1"],
        ),
        (
            "pip wheel . -C cmake.define.A=1 '--config-settings=cmake.args=-DB=2;-DC=3'",
            ["$CMAKE_ARGS", "-DA=1", "-DB=2", "-DC=3"],
        ),
        ("python -m build -Csetup-args=-Da=b", ["-Da=b"]),
        (
            "if grep x y; then a=--a; else exit 1; fi; ./configure $a -j$(nproc)",
            ["--a", "-j$(nproc)"],
        ),
    ],
)
def test_how_flags_travel(tmp_path, script, expected):
    files = {"recipe/more.sh": "MORE=--more", "recipe/child.sh": './configure $ONE "$@"'}
    (build,) = read(feedstock(tmp_path, script, files, LINUX)).builds
    assert [str(flag) for flag in build.flags] == expected
    assert all(build.label(flag.when) for flag in build.flags)


def test_an_undecided_test_puts_a_condition_on_its_flags(tmp_path):
    script = "a=--off; if [ -f x ]; then a=--on; fi; ./configure $a --always"
    (build,) = read(feedstock(tmp_path, script, variants=LINUX)).builds
    when = {str(flag): flag.when for flag in build.flags}
    assert when["--off"] == ~when["--on"]
    assert [name for name in when if build.label(when[name])] == ["--always"]


@pytest.mark.parametrize(
    "line",
    [
        "source upstream.sh",
        "./ci/build.sh",
        "$(cat cmd)",
        "exit 1",
        "cat steps | bash -e",
        "$PYTHON $RECIPE_DIR/build.py",
        "$RECIPE_DIR/build.pl",
    ],
)
def test_what_cannot_be_followed_is_undecided_with_its_line(tmp_path, line):
    report = check(feedstock(tmp_path, f"make\n{line}\n"))
    assert [(u["rule"], u["path"], u["line"]) for u in report["undecided"]] == [
        ("not-read", "recipe/build.sh", 2)
    ]


@pytest.mark.parametrize(
    "script",
    [
        "./configure\n$PYTHON $RECIPE_DIR/tidy.py",
        "cp $RECIPE_DIR/setup.py .",
        "$PYTHON setup.py install",
        "bash --version",
    ],
)
def test_what_hides_no_build_is_not_undecided(tmp_path, script):
    assert check(feedstock(tmp_path, script))["undecided"] == []


def test_a_file_that_conda_build_merges_in_is_undecided(tmp_path):
    report = check(feedstock(tmp_path, "make", {"recipe/recipe_append.yaml": "build: {}"}))
    assert [each["path"] for each in report["undecided"]] == ["recipe/recipe_append.yaml"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("meta.yaml", "", "names no package"),
        ("recipe.yaml", "package:\n  name: ${{ 1 / 0 }}\n", "line 2: the template"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, text, cause):
    code, out, _ = run(write(tmp_path, {name: text}), "check", "--format", "json")
    (error,) = json.loads(out)["errors"]
    assert (code, error["path"]) == (2, name)
    assert cause in error["message"]


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: text.encode("latin-1"),
    "no last newline": lambda text: text.rstrip("\n").encode(),
}


def without_edits(report):
    """An edit counts the file's own bytes."""
    return [finding | {"edits": None} for finding in report["findings"]]


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_people_save_them(tmp_path, way):
    script = "# caf\xe9\n./configure \\\n  --enable-a--enable-b\n"
    meta = f"# caf\xe9\n{META}    - libpng  # [osx-64]\n"
    folder = feedstock(tmp_path / "d\xe9j\xe0 vu", script, {"recipe/meta.yaml": meta})
    clean = without_edits(check(tmp_path))
    for path in folder.rglob("*.*"):
        if path.is_file():
            path.write_bytes(SAVED_AS[way](path.read_text()))
    found = without_edits(check(tmp_path))
    assert [finding["line"] for finding in clean] == [3, 12]
    assert found == clean
