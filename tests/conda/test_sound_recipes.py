"""Recipes that build as they are meant to, each beside the slip that it looks like."""

import pytest

from tests.conda.test_other_channels import CMAKE, ON_CONDA_FORGE, PUBLISHED, STDLIB, levels
from tests.helpers import check, run, write
from tests.requirements.toys import CXX, NOARCH, PIP, PYTHON, C, case, said

FOREIGN = PUBLISHED | {"variant.yaml": "c_compiler:\n  - if: linux\n    then:\n      - tcc\n"}
USUAL = PUBLISHED | {"variant.yaml": "c_compiler:\n  - gcc  # [linux]\nzlib:\n  - other\n"}
PATCH = {"recipe/paths.patch": "--- a"}
CRLF = b"make\r\n"
HWLOC = "./configure --with-hwloc"
INSTALL = "make install PREFIX=$PREFIX"


def collected(files=PUBLISHED, **recipe):
    """A recipe with no variant files, among others in a channel's repository."""
    neighbours = {"wave/meta.yaml": "", "tide/meta.yaml": ""}
    return case(on="", channel="", files=files | neighbours, **recipe)


def inline(text, **more):
    return case("", top=f"build:\n  script: {text}", **more)


def with_test(command):
    return case(CMAKE, "cmake", top=f"test:\n  commands:\n    - {command}")


def batch(script, **more):
    return case(script, on="win-64", **more)


def named(name, **recipe):
    return {path: text.replace("beam", name) for path, text in case(**recipe).items()}


def output(script, **more):
    return {"script": "", "top": f"outputs:\n  - name: libbeam\n    script: {script}", **more}


def from_url(url):
    return case("git submodule update --init", top=f"source:\n  url: https://example.org/{url}")


BASH_ON_A = b"bash %RECIPE_DIR%/a.sh"
# The rule, the level and recipe of the slip, and then those of the sound one.
PAIRS = {
    "conda-build rewrites its script": (
        "script-line-endings", "error", case(CRLF, v1=True), "", case(CRLF),
    ),
    "and not what that runs": (
        "script-line-endings",
        "error", case("source $RECIPE_DIR/a.sh", files={"recipe/a.sh": CRLF}),
        "", case(**output("a.sh", files={"recipe/a.sh": CRLF})),
    ),
    "MSYS2's bash drops carriage returns": (
        "script-line-endings",
        "error", case("bash $RECIPE_DIR/a.sh", files={"recipe/a.sh": CRLF}),
        "", case(on="win-64", files={"recipe/a.sh": CRLF, "recipe/bld.bat": BASH_ON_A}),
    ),
    "code in a description is no selector": (
        "bad-selector",
        "error", case(top="about:\n  summary: A beam  # [not win"),
        "", case(top="about:\n  summary: \"It gives\n    a list  # [{u'a': 1,\n    and more\""),
    ),
    "a quote left open in about": (
        "recipe-syntax",
        "error", case(top="about:\n  summary: 'A beam\n  license: 'MIT'"),
        "", case(top="about:\n  summary: 'A beam\n    of light'\n  license: 'MIT'"),
    ),
    "a selector after a backslash": (
        "broken-continuation",
        "error", inline("|\n    make \\\n\n      -k"),
        "", inline("|\n    make \\\n      -s \\  # [linux]\n      -w \\  # [osx]\n      -k"),
    ),
    "a selector in a folded text": (
        "shell-syntax",
        "error", inline(">-\n    make\n\n    && make install"),
        "", inline(">-\n    make\n    && dir  # [win]\n    && make install"),
    ),
    "a quoted text at the margin": (
        "recipe-syntax",
        "error", case(top="about:\n  summary: A beam\nof light"),
        "", case(top="about:\n  summary: 'A beam\nof light'"),
    ),
    "a program by its path": (
        "flag-never-passed",
        "error", case("my_tool=x\necho $(my_tool)"),
        "", case("my_tool=x\necho $(./bin/my_tool)"),
    ),
    "a program that looks like a key of the pinning": (
        "flag-never-passed",
        "error", collected(script="echo $(target_platform)"),
        "", collected(script="echo $(list_all_devices)"),
    ),
    "a line from the environment": (
        "recipe-syntax",
        "error", case(top="build:\n  features:\nNone\n  number: 1"),
        "", case(top="build:\n  features:\n{{ environ.get('FEATURE') }}\n  number: 1"),
    ),
    "a lone recipe from before the compilers": (
        "missing-compiler",
        "warning", case(CMAKE, "cmake", "zlib", on="", channel=""),
        "note", case(CMAKE, "cmake", on="", channel=""),
    ),
    "a bracket that is right by chance": (
        "dead-condition",
        "error", case('if [ -n "$A"]; then make; fi'),
        "warning", case('if [ -z "${A}"]; then make; fi'),
    ),
    "a branch that is switched off": (
        "dead-condition",
        "error", case('if [ "$(uname)" = Linus ]; then make; fi'),
        "warning", case('if [ "$(uname)" = NeverLinux ]; then make; fi'),
    ),
    "a placeholder for a version": (
        "bad-requirement", "error", case(host=["zlib gmp"]), "", case(host=["zlib THE_VERSION"]),
    ),
    "a script for a system that may not be built": (
        "missing-script",
        "error", collected(**output("a.sh")),
        "warning", collected(**output("a.sh  # [osx]")),
    ),
    "a patch for one": (
        "missing-patch",
        "error", collected(top="source:\n  patches:\n    - a.patch"),
        "warning", collected(top="source:\n  patches:\n    - a.patch  # [osx]"),
    ),
    "a library for the other": (
        "flag-without-dependency",
        "warning", collected(ON_CONDA_FORGE, script=HWLOC, host=["hwloc  # [osx]"]),
        "note", collected(ON_CONDA_FORGE, script=HWLOC, host=["hwloc  # [linux]"]),
    ),
    "the machine's own library": (
        "flag-without-dependency",
        "warning", collected(script=f"{HWLOC}=$PREFIX", build="make"),
        "note", collected(script=HWLOC, build="make"),
    ),
    "a patch named by the environment": (
        "missing-patch",
        "error", case(top="source:\n  patches:\n    - a-{{ environ.get('V', '1') }}.patch"),
        "", case(top="source:\n  patches:\n    - a-{{ environ.get('V') }}.patch"),
    ),
    "a feature for the other": (
        "feature-not-enabled",
        "error", collected(script="if [ $(uname) = Darwin ]; then A=-DUSE_MPI=ON; fi\ncmake $A .",
                           host="mpich"),
        "note", collected(script="if [ $(uname) = Linux ]; then A=-DUSE_MPI=ON; fi\ncmake $A .",
                          host="mpich"),
    ),
    "a recipe for macOS alone": (
        "wrong-platform",
        "warning", case("otool -L beam"), "note", collected(script="otool -L beam"),
    ),
    "a static library": (
        "flag-without-dependency",
        "warning", case("./configure --with-gsl", host="gsl-doc"),
        "", case("./configure --with-gsl", host="gsl-static"),
    ),
    "compilers of another kind": (
        "toolchain-variable-overwritten",
        "warning", collected(USUAL, script="export CFLAGS=-O2", v1=True),
        "note", collected(FOREIGN, script="export CFLAGS=-O2", v1=True),
    ),
    "named by the variants": (
        "missing-cmake-args",
        "warning", case(CMAKE, (C, STDLIB), channel="lab", c_compiler="clang"),
        "note", case(CMAKE, (C, STDLIB), channel="lab", c_compiler="tcc"),
    ),
    "the flags for C": (
        "toolchain-variable-overwritten",
        "warning", case('export LDFLAGS="$CFLAGS -g"'),
        "note", case('export CXXFLAGS="$CFLAGS -g"'),
    ),
    "a toolchain file": (
        "missing-cmake-args",
        "warning", case(f"{CMAKE} -DCMAKE_TOOLCHAIN_FILE=a"),
        "note", collected(ON_CONDA_FORGE, script=f"{CMAKE} -DCMAKE_TOOLCHAIN_FILE=a"),
    ),
    "a wrapper": (
        "missing-cmake-args",
        "warning", collected(ON_CONDA_FORGE, script=f"env {CMAKE}"),
        "note", collected(ON_CONDA_FORGE, script=f"emcmake {CMAKE}"),
    ),
    "Clang as the compiler": (
        "hard-coded-compiler",
        "warning", case("clang a.c", c_compiler="gcc"), "", case("clang a.c", c_compiler="clang"),
    ),
    "a recipe.yaml with the machine's compilers": (
        "missing-compiler",
        "warning", collected(script=CMAKE, build=("cmake", STDLIB), host="zlib", v1=True),
        "note", collected(script=CMAKE, build="cmake", host="zlib", v1=True),
    ),
    "a project of data": (
        "missing-compiler",
        "warning", with_test("test -f $PREFIX/include/a.h -a -d $PREFIX/lib/cmake/beam"),
        "note", with_test("test -d $PREFIX/lib/cmake/beam"),
    ),
    "a plugin for Cython": (
        "missing-compiler",
        "warning", case(PIP, "", f"{PYTHON} cython", "cython"),
        "", named("beam-cython", script=PIP, build="", host=f"{PYTHON} cython", run="cython"),
    ),
    "a backend to spare": (
        "missing-compiler",
        "warning", case(PIP, "", "pip maturin", top=NOARCH),
        "note", case(PIP, "", "pip maturin", top=NOARCH, files=PUBLISHED),
    ),
    "a compiler for the build's own tools": (
        "compiled-noarch",
        "warning", case(PIP, top=NOARCH), "note", collected(script=PIP, top=NOARCH),
    ),
    "a patch of the other format's recipe": (
        "patch-never-applied",
        "warning", case(files=PATCH | {"recipe/old.yaml": "other.patch"}),
        "", case(files=PATCH | {"recipe/old.yaml": "paths.patch"}),
    ),
    "a patch of the tests": (
        "patch-never-applied",
        "warning", case(files=PATCH | {"tests/notes.txt": "paths.patch"}),
        "", case(files=PATCH | {"tests/run.sh": "git apply paths.patch"}),
    ),
    "a toolkit in host": (
        "wrong-section",
        "warning", case(build=(C, "{{ compiler('cuda') }}"), host="cuda-nvcc"),
        "note", collected(build=(C, "{{ compiler('cuda') }}"), host="cuda-nvcc"),
    ),
    "the backend's own tool": (
        "wrong-section",
        "warning", case(PIP, host="pip meson", on=""),
        "", case(PIP, host="pip meson meson-python", on=""),
    ),
    "an earlier build of itself": (
        "wrong-section",
        "warning", case(build=(C, "ncurses")), "", named("ncurses", build=(C, "ncurses")),
    ),
    "a program in build and run": (
        "wrong-section",
        "warning", collected(script=CMAKE, build=(CXX, "wave"), run="wave"),
        "note", collected(script=CMAKE, build=(CXX, "wave"), host="zlib", run="wave"),
    ),
    "a makefile that is told each folder": (
        "wrong-install-prefix",
        "warning", case(f"{INSTALL} DESTDIR=$PREFIX"),
        "", case(f"{INSTALL} DESTDIR=$PREFIX LIBDIR=lib"),
    ),
    "one that takes the folder for programs": (
        "wrong-install-prefix",
        "warning", collected(script="cargo install --no-track --path . --root $PREFIX/bin"),
        "note", case(f"{INSTALL}/bin"),
    ),
    "a project's own option for the prefix": (
        "wrong-install-prefix",
        "warning", case("cmake -DZLIB_DIR=$PREFIX .\nmake install"),
        "note", case("cmake -DBEAM_DIR=$PREFIX .\nmake install"),
    ),
    "an SDK for the build": (
        "wrong-install-prefix",
        "warning", case(f"{CMAKE}\ncp -r sdk /opt/\nmake install"),
        "note", case(f"cp -r sdk /opt/\n{CMAKE}\nmake install"),
    ),
    "Python's own headers": (
        "wrong-install-prefix",
        "warning", batch("copy a.h %PREFIX%\\include"),
        "note", named("python", script="copy a.h %PREFIX%\\include", on="win-64"),
    ),
    "a copy that fails in its turn": (
        "status-lost",
        "warning", batch("nmake\ncopy a.h %LIBRARY_INC%"),
        "note", batch("nmake\ncopy a.dll %LIBRARY_BIN%"),
    ),
    "what call expands again": (
        "malformed-flag",
        "error", case("export B=%ABC%\nmake"), "", batch("set B=%%ABC%%\nnmake"),
    ),
    "an old crate": (
        "bad-command",
        "error", case("cargo install --root $PREFIX ."),
        "warning", case("cargo install --root $PREFIX"),
    ),
    "an uploaded checkout": (
        "bad-command",
        "warning", from_url("archive/1.tar.gz"), "", from_url("releases/download/1/a.tar.gz"),
    ),
    "a name that is only like another": (
        "undefined-variable",
        "warning", collected(script="BEAM_LIB_PATH=a\nmake A=$BEAM_LIB_PTH"),
        "note", collected(script="BEAM_LIB_PATH=a\nmake A=$BEAM_BIN_PATH"),
    ),
}  # fmt: skip


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_a_slip_and_its_sound_twin(tmp_path, pair):
    rule, level, slip, sound_level, sound = pair
    for name, expected, files in (("slip", level, slip), ("sound", sound_level, sound)):
        report = check(write(tmp_path / name, files), "recipe", "--select", rule)
        assert report["errors"] == []
        assert {each["severity"] for each in report["findings"]} == {expected} - {""}, name


@pytest.mark.parametrize("text", ["win", "py<38", "not linux  # a remark", "None", "0"])
def test_text_after_skip_skips_everything(tmp_path, text):
    found = said(tmp_path, "bad-selector", case(top=f"build:\n  skip: {text}"))
    assert found.startswith("error") and f"Write skip: true  # [{text.split('  ')[0]}]" in found


@pytest.mark.parametrize(
    "text", ["true  # [win]", "True [win]", '"false"', "no", "{{ 1 == 2 }}", '"{{ 1 == 2 }}"', ""]
)
def test_a_boolean_after_skip(tmp_path, text):
    assert levels(tmp_path, "bad-selector", case(top=f"build:\n  skip: {text}")) == []


def test_recipe_yaml_takes_a_test_after_skip(tmp_path):
    assert levels(tmp_path, "bad-selector", case(top="build:\n  skip: win", v1=True)) == []


@pytest.mark.parametrize(("others", "level"), [("a", "warning"), ("ab", "note")])
def test_a_channel_may_sort_its_recipes_into_folders(tmp_path, others, level):
    files = {f"tools/{path}": text for path, text in case(CMAKE, on="", channel="").items()}
    files |= {f"libraries/{name}/meta.yaml": "" for name in others} | {".git/HEAD": ""}
    report = check(write(tmp_path, files), "tools", "--select=missing-cmake-args")
    assert [each["severity"] for each in report["findings"]] == [level]


@pytest.mark.parametrize(("again", "lines"), [("cmake .", [3]), ("cd ../c; cmake .", [3, 4])])
def test_cmake_run_again_in_its_folder_is_no_second_fault(tmp_path, again, lines):
    files = case(f"mkdir b c\ncd b\ncmake ..\n{again}")
    report = check(write(tmp_path, files), "recipe", "--select", "missing-cmake-args")
    assert [each["line"] for each in report["findings"]] == lines


def test_a_pinning_with_windows_line_endings_names_its_compiler(tmp_path):
    saved = FOREIGN | {"variant.yaml": b"c_compiler:\r\n  - tcc\r\n"}
    files = collected(saved, script="export CFLAGS=-O2", v1=True)
    assert levels(tmp_path, "toolchain-variable-overwritten", files) == ["note"]


@pytest.mark.parametrize(
    ("settings", "level"), [("", "note"), ('conventions = "conda-forge"', "warning")]
)
def test_the_conventions_outweigh_compilers_of_another_kind(tmp_path, settings, level):
    files = collected(FOREIGN | {"recipelint.toml": settings}, script="make CC=/usr/bin/gcc")
    assert levels(tmp_path, "hard-coded-compiler", files) == [level]


@pytest.mark.parametrize("text", ["package:\n  version: '@VERSION@'\n  name: @NAME@", "package: ["])
def test_the_last_line_says_that_a_recipe_was_not_read(tmp_path, text):
    write(tmp_path, {"recipe/meta.yaml": text})
    assert "Read nothing; 1 check undecided" in run(tmp_path, "check")[1]
