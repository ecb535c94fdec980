from sample_recipes._src.foreign import macho, pe
from tests.built.told import (
    LIBC,
    UP,
    app,
    cases,
    conda,
    env,
    on_macos,
    on_windows,
    plain,
    recipe,
    spack,
    told,
)
from tests.built.toys import below, elf

LIB, PLUGIN, NAME = "lib/libbeam.so", "lib/beam/io.so", "libwave.so"
WAVE, HIDDEN = {f"lib/{NAME}": elf()}, {f"lib/wave/{NAME}": elf()}
NEEDS = elf(needs=[NAME])
APP = {"bin/app": app(NAME)}
DYLIB = "@rpath/libwave.dylib"
MAC_WAVE = {"lib/libwave.dylib": macho(name=DYLIB)}
DLL, EXE = pe(uses=["wave:wave.dll"]), pe(uses=["wave:wave.dll"], program=True)
WAVE_DLL = {"Library/lib/wave.dll": pe(["wave"])}

ADVICE = {
    "a program": (
        plain(APP | WAVE),
        "error out/bin/app: bin/app cannot find libwave.so, in out/lib: that folder is not "
        "searched | Link app with -Wl,-rpath,'$ORIGIN/../lib' | *",
    ),
    "in the same folder": (plain({LIB: NEEDS} | WAVE), "error *-Wl,-rpath,'$ORIGIN' | *"),
    "a library on the way": (
        plain({"bin/app": app("libbeam.so", runpath=UP), LIB: NEEDS} | WAVE),
        "error *app cannot find * for libbeam.so, which needs it | Link libbeam.so *",
    ),
    "asked for by a path": (
        plain({"bin/app": app(f"/src/build/{NAME}")} | WAVE),
        "error *it asks for the path that it was linked by | Give the library a SONAME*",
    ),
    "in another prefix": (
        spack(APP, ["wave"]) | spack(WAVE, name="wave"),
        "error *-Wl,-rpath,<the dependency's library folder>*",
    ),
    "macOS": (
        on_macos({"bin/app": macho(needs=[DYLIB], program=True)} | MAC_WAVE),
        "error *that folder is not searched | Link app with -Wl,-rpath,'@loader_path/../lib'*",
    ),
    "Windows": (
        on_windows({"Library/bin/app.exe": EXE} | WAVE_DLL),
        "error * | Install DLLs in %LIBRARY_BIN%*",
    ),
}

FAULTS = {
    "allowed to be missing": (
        conda(APP | WAVE) | recipe(more="build:\n  missing_dso_whitelist:\n    - libwave.so\n"),
    ),
    "in no dependency it is a missing library": (conda(APP) | env("wave", WAVE),),
    "a weak dylib": (on_macos({"bin/app": macho(weak_needs=[DYLIB], program=True)} | MAC_WAVE),),
    "a program that was copied out of its prefix": (
        {"loose/app": app(NAME, rpath=UP)} | env("wave", HIDDEN),
    ),
    "a copy with no RPATH": ({"loose/app": app(NAME)} | env("wave", HIDDEN), "error *"),
    "a copy with one relative RPATH of two": (
        {"loose/app": app(NAME, rpath=f"/src/build:{UP}")} | env("wave", HIDDEN),
    ),
    "a program in its place": (
        plain({"bin/app": app(NAME, rpath=UP)}) | env("wave", HIDDEN),
        "error *",
    ),
    "a program at the top, with the library below it": (
        plain({"app": app(NAME, rpath="$ORIGIN")} | WAVE),
        "error *",
    ),
    "a program at the top of a package": (
        conda({"app": app(NAME, rpath="$ORIGIN")}, ["wave"]) | env("wave", WAVE),
        "error *",
    ),
    "a library is not blamed for the one that it loads": (
        plain({"lib/libtop.so": elf(needs=["libbeam.so"], runpath="$ORIGIN"), LIB: NEEDS} | WAVE),
        "error *: lib/libbeam.so cannot find libwave.so*",
    ),
    "one of the libraries that load it finds the other": (
        plain(
            {
                "lib/libtop.so": elf(needs=["libbeam.so"], rpath="$ORIGIN"),
                "lib/libside.so": elf(needs=["libbeam.so"], runpath="$ORIGIN"),
                LIB: NEEDS,
            }
            | WAVE
        ),
    ),
    "a plugin's host has it": (plain({"bin/app": app(NAME, rpath=UP), PLUGIN: NEEDS} | WAVE),),
    "a public library has no host": (
        plain({"bin/app": app(NAME, rpath=UP), LIB: NEEDS} | WAVE),
        "error *libbeam.so cannot find*",
    ),
    "another plugin is no host": (
        plain({"lib/beam/net.so": elf(needs=[NAME], rpath="$ORIGIN/.."), PLUGIN: NEEDS} | WAVE),
        "warning *io.so cannot find*",
    ),
    "the host does not find it either": (
        plain(APP | {PLUGIN: NEEDS} | WAVE),
        "error *bin/app cannot find*",
        "warning *io.so cannot find*",
    ),
    "a dependency that opens plugins is not its host": (
        plain({PLUGIN: NEEDS}) | env("wave", {f"lib/{NAME}": elf(uses=["dlopen"], needs=LIBC)}),
        "warning *",
    ),
    "Python adds its packages' folders": (
        on_windows({"Lib/site-packages/m.pyd": DLL, "Lib/site-packages/m/wave.dll": pe(["wave"])}),
    ),
    "but not for a program": (
        on_windows({"Scripts/app.exe": EXE, "Lib/site-packages/m/wave.dll": pe(["wave"])}),
        "error *",
    ),
    "outside conda any folder may be added": (plain({"bin/beam.dll": DLL} | WAVE_DLL),),
}

SEVERITIES = {
    "a folder that was not given may have it": (
        plain({"bin/app": app(NAME, rpath="/opt/lib")} | WAVE),
        "undecided: bin/app may not find libwave.so*",
    ),
    "a Windows program off PATH": (on_windows({"tools/app.exe": EXE} | WAVE_DLL), "warning *"),
    "a DLL on PATH": (on_windows({"Library/bin/beam.dll": DLL} | WAVE_DLL), "warning *"),
    "a conda plugin inherits the prefix's lib": (conda({PLUGIN: NEEDS} | WAVE), "note *"),
    "not with a RUNPATH": (
        conda({PLUGIN: elf(needs=[NAME], runpath="$ORIGIN")} | WAVE),
        "warning *",
    ),
    "nor any other folder": (conda({PLUGIN: NEEDS} | HIDDEN), "warning *"),
    "a conda library": (conda({LIB: NEEDS} | WAVE), "warning *"),
    "a Spack library": (spack({LIB: NEEDS}, ["wave"]) | spack(WAVE, name="wave"), "error *"),
    "a plain library and a dependency": (plain({LIB: NEEDS}) | below("env", WAVE), "warning *"),
}

USER = {"bin/app": app(NAME, rpath=UP)}
CUT = {f"lib/{NAME}": elf()[:70]}
PROGRAM = {f"lib/{NAME}": app()}

UNFIT = {
    "a linker script": (
        plain(USER | {f"lib/{NAME}": "INPUT(libwave.so.1)"}),
        "error *needs libwave.so, but lib/libwave.so is no shared library*",
    ),
    "a dependency's damaged file": (
        plain(USER) | env("wave", CUT),
        "error *but lib/libwave.so cannot be loaded: *",
    ),
    "its own damaged file is another rule's": (plain(USER | CUT),),
    "as is that of another package that is checked": (
        below("out/a", conda(USER, ["wave"])) | below("out/b", conda(CUT, name="wave")),
    ),
    "a damaged dylib that is weak": (
        on_macos(
            {"bin/app": macho(weak_needs=[DYLIB], rpath=["@loader_path/../lib"], program=True)}
        )
        | env("wave", {"lib/libwave.dylib": macho()[:40]}),
    ),
    "a program needs a program": (plain(USER | PROGRAM), "error *but lib/libwave.so is a program*"),
    "one that it does not reach": (plain(APP | PROGRAM), "error *cannot find*"),
    "a plugin may name its program": (
        plain({PLUGIN: elf(needs=[NAME], rpath="$ORIGIN/..")} | PROGRAM),
    ),
    "Windows loads a program as a library": (
        on_windows({"bin/app.exe": EXE, "bin/wave.dll": pe(["wave"], program=True)}),
    ),
}


@cases(ADVICE | FAULTS | SEVERITIES | UNFIT)
def test_unreachable_library(tmp_path, files, expected):
    assert told(tmp_path, "unreachable-library", files) == expected
