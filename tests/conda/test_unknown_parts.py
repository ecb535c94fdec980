"""What only another program or the build machine can tell adds no finding."""

import pytest

from tests.conda.test_other_channels import CMAKE, PUBLISHED, levels
from tests.conda.test_sound_recipes import batch, collected
from tests.helpers import check, write
from tests.requirements.toys import BLIND, C, case

ICONV = "./configure --with-iconv=$PREFIX"
BY_KEY = 'if [ "$WITH_MPI" = yes ]; then A=-DUSE_MPI=ON; fi\ncmake $A .'
BY_ARCH = '[ "$ARCH" = x86_64 ] && make'
WITH_BLANK = {"recipe/run.sh": "export A=<P>\n"}
LINK = "ln -s $PREFIX/lib /opt/a/lib\nmake\n"
PINNED = {".git/HEAD": "", "variants.yaml": "flavour:\n  - a\n"}
BOA = "context:\n  v: 1\npackage:\n  name: beam\n  version: '{{ v }}'\n"


def staged(line):
    return case(CMAKE, (C, "make", line), on="")


def patched(name, **more):
    return case(top=f"source:\n  patches:\n    - {name}", **more)


def copying(source):
    return batch(f'cmake --install build\nxcopy "{source}" "%SP_DIR%"')


# The rule, a recipe that it reports, and a like one that it must not.
PAIRS = {
    "a requirement under an unknown key": (
        "missing-build-tool", staged("cmake  # [win]"), staged("cmake  # [flavour == 'a']"),
    ),
    "only that requirement": (
        "missing-compiler",
        case(CMAKE, ("cmake", "sed  # [flavour]"), on=""),
        case(CMAKE, ("cmake", f"{C}  # [flavour]"), on=""),
    ),
    "a requirement from the environment": (
        "missing-build-tool",
        staged("{{ environ.get('TOOL', 'sed') }}"), staged("{{ environ.get('TOOL', '') }}"),
    ),
    "a requirement that the environment selects": (
        "missing-build-tool",
        case(CMAKE, (C, "make", "cmake  # [flavour]")),
        case(CMAKE, (C, "make", "cmake  # [environ.get('A')]")),
    ),
    "a line from the environment": (
        "recipe-syntax",
        case(top="build:\n  beam\n  number: 0"),
        case(top="build:\n  {{ environ['A'] }}\n  number: 0"),
    ),
    "a patch from the environment": (
        "missing-patch", patched("a-.patch"), patched("a-{{ environ.get('V', '') }}.patch"),
    ),
    "a patch for each Python": ("missing-patch", patched("a3.patch"), patched("a{{ py }}.patch")),
    "a pin from the environment": (
        "bad-pin",
        case(run=["{{ pin_subpackage('a') }}"]),
        case(run=["{{ pin_subpackage(environ.get('A')) }}"]),
    ),
    "a script from the environment": (
        "script-never-run",
        case(top="build:\n  script: make", v1=True),
        case(top="build:\n  script: {{ env.get('A') }}", v1=True),
    ),
    "a method of a key": (
        "bad-selector",
        case(top="build:\n  number: 1  # [flavour.startswith('a')]"),
        collected(top="build:\n  number: 1  # [flavour.startswith('a')]"),
    ),
    "a rare platform": (
        "bad-selector",
        collected(top="build:\n  number: 1  # [target_platform == 'linux-loong']"),
        collected(top="build:\n  number: 1  # [target_platform == 'linux-loongarch64']"),
    ),
    "a key that is pinned further up": (
        "undefined-template-name",
        case(top="build:\n  number: {{ colour }}", files=PINNED),
        case(top="build:\n  number: {{ flavour }}", files=PINNED),
    ),
    "options from the pinning": (
        "wrong-install-prefix",
        collected(script="./configure\nmake install"),
        collected(script="./configure $SITE_OPTIONS\nmake install"),
    ),
    "a folder from the pinning": (
        "wrong-build-folder",
        collected(script="cmake -B out/a\ncmake --build b/a"),
        collected(script="cmake -B out$SITE/a\ncmake --build out2/a"),
    ),
    "a feature by the pinning": (
        "feature-not-enabled", case(BY_KEY, host="mpich"), collected(script=BY_KEY, host="mpich"),
    ),
    "a variable that an unread file may set": (
        "dead-condition", case(BY_ARCH), case(BLIND + BY_ARCH),
    ),
    "a rare system": (
        "dead-condition", case("[ $(uname) = Haik ] && make"), case("[ $(uname) = Haiku ] && make"),
    ),
    "a script with blanks": (
        "shell-syntax", case(files=WITH_BLANK), case("sed 's,<P>,a,' run.sh", files=WITH_BLANK),
    ),
    "scaffolding": (
        "wrong-install-prefix", case(LINK + "rm -r /opt/ab"), case(LINK + "sudo rm -r /opt/a"),
    ),
    "a prefix of the project's own": (
        "wrong-install-prefix",
        case("cmake -D NC_DIR=$PREFIX .\nmake install"),
        case("cmake -D INSTALL_DIR=$PREFIX .\nmake install"),
    ),
    "text after exit": (
        "shell-syntax", case("make\nnotes (old\nexit 0\n"), case("make\nexit 0\nnotes (old\n"),
    ),
    "an exit within a block": (
        "shell-syntax", case("if a; then\nexit 0\nnotes (old\n"), case("if a; then\nexit 0\nfi\n"),
    ),
    "glibc has it": (
        "flag-without-dependency",
        case(ICONV, run="libiconv", on="osx-64"), case(ICONV, run="libiconv"),
    ),
    "nor is it wanted in host": (
        "wrong-section",
        case(build=(C, "libiconv"), on="osx-64"), case(build=(C, "libiconv")),
    ),
    "nothing is linked": (
        "wrong-section", case(build=(C, "zlib")), case("cp a $PREFIX", (C, "zlib")),
    ),
    "a variable of bash's own on Windows": (
        "wrong-platform",
        batch("bash %RECIPE_DIR%/a.sh", files={"recipe/a.sh": "export lib=libz.so\nmake"}),
        batch("bash %RECIPE_DIR%/a.sh", files={"recipe/a.sh": "lib=libz.so\nmake"}),
    ),
    "cross-compilation that was only assumed": (
        "wrong-section",
        case(host="cmake", on="osx-64>osx-arm64", channel="other"), collected(host="cmake"),
    ),
    "a copy of what was installed": (
        "status-lost", copying("%LIBRARY_BIN%\\zlib.dll"), copying("%LIBRARY_BIN%\\a*.dll"),
    ),
}  # fmt: skip


@pytest.mark.parametrize(("rule", "slip", "sound"), PAIRS.values(), ids=PAIRS)
def test_a_slip_and_its_unknown_twin(tmp_path, rule, slip, sound):
    assert set(levels(tmp_path / "slip", rule, slip)) - {"note"}
    assert not set(levels(tmp_path / "sound", rule, sound)) - {"note"}


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("recipe.yaml", BOA, "boa's format"),
        ("recipe.yaml", "package:\n  name: a\nbuild:\n  sel(win):\n    skip: 1", "boa's format"),
        ("recipe.yaml", "package:\n{% raw %}  name: ${{ a }}{% endraw %}", "a template"),
        ("meta.yaml", "package:\n  name: @NAME@", "a template"),
        ("meta.yaml", "package:\n  name: {{ cookiecutter.name }}", "a template"),
    ],
)
def test_a_file_for_another_program_is_said_to_be_unread(tmp_path, name, text, reason):
    files = PUBLISHED | {"a/meta.yaml": "", "b/meta.yaml": "", f"recipe/{name}": text}
    report = check(write(tmp_path, files), "recipe")
    assert report["findings"] == report["errors"] == []
    assert [reason in each["reason"] for each in report["undecided"]] == [True]


def test_conda_forge_has_no_boa(tmp_path):
    files = {"conda-forge.yml": "", "recipe/recipe.yaml": BOA + "test:\n  imports: [a]"}
    assert levels(tmp_path, "unrendered-template", files) == ["error"]


def test_yaml_that_breaks_for_want_of_a_variable_is_not_the_recipes_fault(tmp_path):
    report = check(write(tmp_path, case(host=["{{ environ.get('A', '') }} >=1"])), "recipe")
    assert report["findings"] == []
    assert "build machine's environment" in report["errors"][0]["message"]
