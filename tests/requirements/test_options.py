"""Options that suit only one system or processor, and those that pip should have."""

from tests.helpers import cases
from tests.requirements.toys import GENERIC, PIP, PYTHON, C, case, findings, said

SED = "sed -i s/a/b/ Makefile"
BARE_PIP = "$PYTHON -m pip install ."
OPTIONS = " --no-deps --no-build-isolation"


def on_macos(script, **more):
    return case(script, on="osx-64", **more)


@cases(
    ("given", "expected"),
    {
        "a library": (
            on_macos("make LIBS=-lrt"),
            "-lrt cannot work on osx: macOS has no such library. Use it only under a test",
        ),
        "beside other variables": (on_macos("export A=1; make LIBS=-lrt"), "-lrt cannot work"),
        "a suffix": (on_macos("make Z=$PREFIX/lib/libz.so"), "Write ${SHLIB_EXT}"),
        "GNU sed": (on_macos(SED), "sed -i cannot work on osx"),
        "Apple's tool": (case("otool -L beam"), "otool cannot work on linux"),
        "options are for the target": (case("make LIBS=-lrt", on="linux-64>osx-64"), "-lrt cannot"),
        "programs are the builder's": (case("xcrun beam", on="linux-64>osx-64"), "xcrun cannot"),
        "conda-forge builds for macOS": (case("make LIBS=-lrt", on=""), "-lrt cannot"),
        "another channel's variant does": (
            on_macos("make LIBS=-lrt", channel="ours"),
            "-lrt cannot",
        ),
        "any channel builds for Linux": (
            case("otool -L beam", on="", channel="ours"),
            "otool cannot",
        ),
    },
)
def test_wrong_platform_fires(tmp_path, given, expected):
    assert expected in said(tmp_path, "wrong-platform", given)


@cases(
    "given",
    {
        "on its own system": case(f"make LIBS=-lrt; {SED}"),
        "noarch": on_macos(SED, top=GENERIC),
        "another channel may not build for macOS": case("make LIBS=-lrt", on="", channel="ours"),
        "its failure is tolerated": on_macos("ldd beam || true"),
        "a file is removed": on_macos("rm -f $PREFIX/lib/libz.so"),
        "a tool for the builder": case("A=1 CC=$CC_FOR_BUILD make LIBS=-lrt", on="linux-64>osx-64"),
        "the builder's options": case("make LIBS='-framework Cocoa'", on="linux-64>osx-64"),
        "the builder's programs": case(SED, on="linux-64>osx-64"),
        "GNU sed is required": on_macos(SED, build=(C, "sed")),
        "the project's own program": on_macos("./tools/ldd beam"),
    },
)
def test_wrong_platform_is_quiet(tmp_path, given):
    assert findings(tmp_path, "wrong-platform", given) == []


@cases(
    ("script", "expected"),
    {
        "a flag": ("make CFLAGS=-march=native", ["-march=native"]),
        "a switch": ("./configure --enable-native", ["--enable-native"]),
        "a switch with a value": ("cmake -DGGML_NATIVE=ON .", ["-DGGML_NATIVE=ON"]),
        "a choice": ("./configure --with-arch=native", ["--with-arch=native"]),
        "a switch that is off": ("cmake -DGGML_NATIVE=OFF .", []),
        "a folder, and no switch": ("./configure --with-native=$PREFIX", []),
        "another switch": ("./configure --enable-shared", []),
        "another processor": ("./configure --with-arch=nocona", []),
        "another choice": ("./configure --with-threads=native", []),
        "the flag is edited out": ("sed -i.bak 's/ -march=native//' Makefile", []),
        "under a test that was not read": (
            'if [ "$(cat cpu)" = own ]; then A=--enable-native; fi; ./configure $A',
            [],
        ),
    },
)
def test_native_cpu(tmp_path, script, expected):
    found = findings(tmp_path, "native-cpu", case(script))
    assert [each["message"].split()[0] for each in found] == expected


def pip(script, **more):
    return case(script, (), PYTHON, **more)


@cases(
    ("given", "words", "is_safe"),
    {
        "both": (pip(BARE_PIP), [OPTIONS], True),
        "one": (pip(f"{BARE_PIP} --no-deps"), [" --no-build-isolation"], True),
        "the script sets pip's variables": (
            pip(f"export PIP_NO_INDEX=0; {BARE_PIP}"),
            [OPTIONS],
            False,
        ),
        "the script unsets one": (pip(f"unset PIP_NO_DEPENDENCIES; {BARE_PIP}"), [OPTIONS], False),
        "the last word is a variable": (pip("$PYTHON -m pip install $SRC_DIR"), [], False),
        "the last word is on a later line": (pip("$PYTHON -m pip install \\\n  ."), [], False),
        "the options have ended": (pip("$PYTHON -m pip install -- ."), [], False),
    },
)
def test_pip_options_are_added(tmp_path, given, words, is_safe):
    (finding,) = findings(tmp_path, "pip-options", given)
    assert ([edit["text"] for edit in finding["edits"]], finding["safe"]) == (words, is_safe)


@cases(
    "given",
    {
        "they are there": pip(PIP),
        "another channel": pip(BARE_PIP, channel="ours"),
        "options that were not read": pip(f"{BARE_PIP} $(cat options)"),
        "a wheel is installed": pip("$PYTHON -m pip install ./beam.whl"),
    },
)
def test_pip_options_is_quiet(tmp_path, given):
    assert findings(tmp_path, "pip-options", given) == []
