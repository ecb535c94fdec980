from sample_recipes._src.foreign import macho
from tests.built.told import (
    cases,
    conda,
    in_store,
    on_macos,
    plain,
    recipe,
    spack,
    spack_recipe,
    told,
)
from tests.built.toys import elf


def searching(rpath):
    return {"lib/libbeam.so": elf(rpath=rpath)}


def passing(rpath):
    return recipe(f"./configure\nmake LDFLAGS='-Wl,-rpath,{rpath}'")


CASES = {
    "the system's folder in a conda package": (
        conda(searching("/usr/lib")),
        "warning *searches /usr/lib, which is outside the prefix | * relative to $ORIGIN | *",
    ),
    "macOS's own folder": (on_macos({"lib/libbeam.dylib": macho(rpath=["/usr/lib/swift"])}),),
    "Homebrew's folder": (
        on_macos({"lib/libbeam.dylib": macho(rpath=["/opt/homebrew/lib"])}),
        "warning *outside the prefix | * relative to @loader_path | *",
    ),
    "an empty entry is not blamed on another rpath": (
        conda(searching("$ORIGIN:")) | passing("$ORIGIN"),
        "warning recipe/build.sh:1: *searches an empty entry, which depends on the working *",
    ),
    "nor is a dot": (
        conda(searching(".")) | passing("../lib"),
        "warning recipe/build.sh:1: *searches ., which depends on the working directory*",
    ),
    "the build tree": (plain(searching("/src/build/lib")), "warning *is in the build tree*"),
    "a way out of the prefix that is only named like a build tree": (
        conda(searching("$ORIGIN/../../build")),
        "note *which is outside the prefix*",
    ),
    "plain files may be meant for that place": (plain(searching("/opt/wave/lib")) | recipe(),),
    "unless a conda recipe spells it out": (
        plain(searching("/opt/wave/lib")) | passing("/opt/wave/lib"),
        "warning recipe/build.sh:2: *which is outside the prefix*",
    ),
    "a relative path that the recipe spells out": (
        plain(searching("$ORIGIN/../../wave")) | passing("$ORIGIN/../../wave"),
    ),
    "a Spack recipe may spell it out": (
        plain(searching("/opt/wave/lib"))
        | spack_recipe(
            "def configure_args(self):", '    return ["LDFLAGS=-Wl,-rpath,/opt/wave/lib"]'
        ),
    ),
    "Spack, a stranger's folder": (
        spack(searching("/opt/other/lib"), ["wave"], externals={"wave": "/opt/wave"}),
        "note *which is in no dependency's prefix*",
    ),
    "Spack, with no external": (spack(searching("/opt/other/lib"), ["wave"]), "note *"),
    "Spack, one external's folder": (
        spack(
            searching("/opt/wave/lib"),
            ["wave", "tide"],
            externals={"wave": "/opt/wave", "tide": "/opt/tide"},
        ),
    ),
    "Spack, a prefix in the store": (spack(searching(f"{in_store('wave')}/lib")),),
    "Spack, the system's folder": (spack(searching("/usr/lib64")),),
    "Spack, a relative path": (spack(searching("$ORIGIN/../../wave/lib")),),
}


@cases(CASES)
def test_foreign_rpath(tmp_path, files, expected):
    assert told(tmp_path, "foreign-rpath", files) == expected
