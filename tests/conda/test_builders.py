"""Each builder is modelled on its own. tests/real holds the same against the real ones."""

import pytest

from recipelint.readers.conda.version_specs import matches
from tests.conda.feedstock import LINUX, META, feedstock, findings, flags, read
from tests.helpers import check, rules_of, run, write

HEAD = 'package:\n  name: beam\n  version: "1.0"\n'
TESTS_KEY = '[[ "${cuda_compiler_version:-None}" != None ]] && cmake -DCUDA=ON .\n'
PINNING = """\
mpi:
  - mpich    # [linux]
  - openmpi
level: [1, 2]
unused: [a, b, c]
"""


def v1(folder, text, script=TESTS_KEY):
    return feedstock(folder, script, {"recipe/recipe.yaml": HEAD + text}, LINUX)


@pytest.mark.parametrize(
    "text",
    [
        "build: {variant: {use_keys: [cuda_compiler_version]}}",
        "build:\n  skip: cuda_compiler_version == '9'",
        "context:\n  cuda: ${{ cuda_compiler_version }}",
        "requirements:\n  build:\n    - ${{ compiler('cuda') }}",
        "requirements:\n  host:\n    - cuda-compiler-version",
        "about:\n  summary: ${{ cuda_compiler_version }}",
    ],
)
def test_a_key_that_the_recipe_uses_is_exported(tmp_path, text):
    assert "variant-key-not-exported" not in rules_of(check(v1(tmp_path, text)))
    assert flags(read(tmp_path)) == {("linux", "beam"): ["-DCUDA=ON", "."]}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "about:\n  summary: cuda_compiler_version",
        "requirements:\n  build:\n    - ${{ compiler('c') }}",
        "requirements:\n  build:\n    - if: osx\n      then: ${{ compiler('cuda') }}",
        "requirements:\n  host:\n    - cuda-compiler-version >=12",
    ],
)
def test_any_other_key_is_reported(tmp_path, text):
    [finding] = check(v1(tmp_path, text))["findings"]
    assert (finding["rule"], finding["severity"]) == ("variant-key-not-exported", "error")
    assert flags(read(tmp_path)) == {("linux", "beam"): []}


@pytest.mark.parametrize("value", ["None", "false", "''"])
def test_a_key_that_is_off_anyway_is_not_missed(tmp_path, value):
    write(v1(tmp_path, ""), {".ci_support/linux.yaml": f"cuda_compiler_version: [{value}]"})
    assert "variant-key-not-exported" not in rules_of(check(tmp_path))


def test_a_key_that_the_script_sets_or_we_assume_is_not_missed(tmp_path):
    script = "cuda_compiler_version=${cuda_compiler_version:-None}\n" + TESTS_KEY
    assert rules_of(check(v1(tmp_path / "set", "", script))) == []
    write(tmp_path / "bare", {"recipe.yaml": HEAD, "build.sh": TESTS_KEY})
    assert rules_of(check(tmp_path / "bare")) == []


def test_a_script_that_another_output_gets_the_key_for_is_a_note(tmp_path):
    text = """\
    recipe: {name: beam, version: "1.0"}
    outputs:
      - package: {name: core}
        build: {script: build.sh}
      - package: {name: gpu}
        build: {script: build.sh, variant: {use_keys: [cuda_compiler_version]}}
    """
    [finding] = check(feedstock(tmp_path, TESTS_KEY, {"recipe/recipe.yaml": text}, LINUX))[
        "findings"
    ]
    assert (finding["severity"], finding["message"][-4:]) == ("note", "core")


@pytest.mark.parametrize(
    ("version", "spec", "expected"),
    [
        ("3.12.* *_cpython", "~=3.11.0", False),
        ("3.12.* *_cpython", "<=3.12", True),
        ("3.12", "3.1.*", False),
        ("1.10", ">1", True),
        ("1.10", "==1", False),
        ("1.0rc1", "<1.0", True),
        ("2.1", "(<2|>2),!=2.2", True),
    ],
)
def test_match_takes_a_version_spec(version, spec, expected):
    assert matches(version, spec) is expected


@pytest.mark.parametrize(
    ("test", "holds"),
    [("abi == 2", 1), ("abi is int", 1), ('gui == "false"', 1), ("off", 0), ("linux64", 1)],
)
def test_rattler_build_types_variant_values(tmp_path, test, holds):
    text = f"build:\n  script:\n    - if: {test}\n      then: cmake -DA=ON"
    write(v1(tmp_path, text), {".ci_support/linux.yaml": "abi: [2]\ngui: ['false']\noff: [false]"})
    assert len(flags(read(tmp_path))["linux", "beam"]) == holds


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("[linux64]]", []),
        ('[mpi.replace("no", "") == "mpi"]', []),
        ("[mpi in ['a']]", ["bad-selector"]),
    ],
)
def test_what_conda_build_takes_for_a_selector(tmp_path, selector, expected):
    files = {"recipe/meta.yaml": f"{META}    - zstd  # {selector}\n"}
    assert findings(tmp_path, "", files) == expected


@pytest.mark.parametrize(("build", "value"), [("", "fast"), ("    build: {number: 1}\n", "")])
def test_an_output_with_no_build_section_inherits_variables(tmp_path, build, value):
    meta = HEAD + "build:\n  script_env:\n    - B=fast\noutputs:\n  - name: a\n    script: a.sh\n"
    files = {"recipe/meta.yaml": meta + build, "recipe/a.sh": "cmake -DB=$B"}
    assert flags(read(feedstock(tmp_path, "", files, LINUX)))["linux", "a"] == [f"-DB={value}"]


@pytest.mark.parametrize(
    "skip", ["py != 310", "not aarch64", 'cuda_compiler_version != "11.8"', 'blas != "mkl"']
)
def test_if_every_assumed_variant_is_skipped_one_that_is_built_is_found(tmp_path, skip):
    meta = f"{HEAD}build:\n  skip: true  # [{skip}]\n"
    write(tmp_path, {"meta.yaml": meta, "build.sh": "cmake -DA=ON-DB=ON ."})
    assert rules_of(check(tmp_path)) == ["malformed-flag"]


def test_a_recipe_that_is_never_built_is_not_a_pass(tmp_path):
    write(tmp_path, {"meta.yaml": f"{HEAD}build:\n  skip: true\n", "pins.yaml": PINNING})
    code, out, _ = run(tmp_path, "check", "--strict", "--variant-config", "pins.yaml")
    assert (code, "no variant was found" in out) == (1, True)


def test_a_pinning_gives_the_variants(tmp_path):
    files = {"r/meta.yaml": HEAD, "r/build.sh": "cmake -DM=$mpi -DL=$level", "pins.yaml": PINNING}
    write(tmp_path, files | {"r/conda_build_config.yaml": "level:\n  - 2\n"})
    code, out, _ = run(tmp_path, "flags", "r", "--variant-config=pins.yaml", "--variant=linux*")
    assert (code, "-DM=mpich" in out, "-DM=openmpi" in out) == (0, True, True)
    assert ("-DL=1" in out, "unused" in out) == (False, False)
    assert run(tmp_path, "check", "r", "--strict", "--variant-config=pins.yaml")[0] == 0
    write(tmp_path, {"recipelint.toml": 'variant-configs = ["pins.yaml"]'})
    assert run(tmp_path, "check", "r", "--strict")[0] == 0


def test_a_pinning_that_is_not_there_is_an_error(tmp_path):
    code, _, err = run(feedstock(tmp_path), "check", "--variant-config", "none.yaml")
    assert (code, "none.yaml: no such file" in err) == (2, True)


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("recipe", "source: {url: 'a/{{ version }}'}", "error"),
        ("recipe", "source:\n  url: a/${version}", "error"),
        ("recipe", "requirements:\n  build:\n    - ${{ compiler('c') }}", None),
        ("recipe", "build:\n  script: echo {{ PYTHON }}", "error"),
        ("recipe", "build:\n  script: echo ${version} ${PREFIX}", None),
        ("recipe", "build:\n  script: echo ${a:-${PREFIX}}", None),
        ("recipe", "build:\n  script: echo {{ other }} {f(1)}", None),
        ("recipe", "about:\n  home: a/{{ version }}", "warning"),
        ("meta", "source:\n  url: a/{ version }", "error"),
        ("meta", "source:\n  url: a/${{ version }}", "error"),
        ("meta", "build:\n  script: echo ${{ version }}", None),
        ("meta", "source:\n  url: a  # { version }", None),
    ],
)
def test_braces_that_are_no_tag(tmp_path, name, line, expected):
    start = "{% set version = 1 %}\n" if name == "meta" else "context: {version: '1'}\n"
    report = check(write(tmp_path, {f"{name}.yaml": start + HEAD + line}))
    found = [f["severity"] for f in report["findings"] if f["rule"] == "unrendered-template"]
    assert (report["errors"], found) == ([], [expected] if expected else [])


@pytest.mark.parametrize(
    ("text", "line"),
    [("a: {{ b }\nc: d\ne: {{ f }}\n", 4), ("{% if a %}\nb: c\n", 4), ("a:\n  - b\n c: d\n", 6)],
)
def test_a_syntax_error_is_a_finding_and_other_recipes_are_checked(tmp_path, text, line):
    files = {"a/meta.yaml": HEAD + text, "b/meta.yaml": HEAD, "b/build.sh": "cmake -DA=ON-DB=ON"}
    report = check(write(tmp_path, files))
    assert rules_of(report) == ["recipe-syntax", "malformed-flag"]
    assert report["findings"][0]["line"] == line
    assert run(tmp_path, "check", "a", "--ignore", "recipe-syntax")[0] == 2


def test_a_filter_that_we_lack_is_no_fault_of_the_recipe(tmp_path):
    report = check(write(tmp_path, {"meta.yaml": HEAD + "a: {{ 1 | novel }}"}))
    assert (report["findings"], len(report["errors"])) == ([], 1)


def test_a_tab_may_stand_before_a_value(tmp_path):
    meta = "package:\n  name:\tbeam\t# a\n  version: \t'1.0'\n\t\nbuild:\n  script:\tcmake -DA=ON\n"
    assert "-DA=ON" in run(write(tmp_path, {"meta.yaml": meta.encode()}), "flags")[1]
