"""Files against the oldest glibc or macOS that their package installs on."""

from sample_recipes._src.foreign import macho
from tests.built.told import LIBC, cases, conda, on_macos, plain, recipe, told
from tests.built.toys import elf

LIB, PLUGIN = "lib/libbeam.so", "lib/beam/io.so"
OLD = ["__glibc >=2.17"]


def needing(version, symbol="getrandom"):
    return elf(uses=[f"{symbol}@GLIBC_{version}@libc.so.6"], needs=LIBC)


GLIBC = {
    "the declared version itself": (conda({LIB: needing("2.17")}, OLD),),
    "nothing declared": (conda({LIB: needing("2.25")}),),
    "no imports": (conda({LIB: elf()}, OLD),),
    "a library": (
        conda({LIB: needing("2.25")}, OLD),
        "error *needs GLIBC_2.25 for getrandom, but __glibc >=2.17 is declared | * to 2.25 | *",
    ),
    "a version that no symbol has": (
        conda({LIB: needing("ABI_DT_RELR", "")}, OLD),
        "error *needs GLIBC_ABI_DT_RELR, but * minimum to 2.36 | *",
    ),
    "only a plugin": (conda({PLUGIN: needing("2.25")}, OLD), "warning *"),
    "a plugin and a library": (
        conda({PLUGIN: needing("2.28", "statx"), LIB: needing("2.25")}, OLD),
        "error *io.so, like 1 more, needs GLIBC_2.28 for statx*",
    ),
}


@cases(GLIBC)
def test_glibc_too_new(tmp_path, files, expected):
    assert told(tmp_path, "glibc-too-new", files) == expected


def on_intel(built_for, floor):
    files = {"lib/libbeam.dylib": macho(machine="x86_64", min_os=built_for)}
    return conda(files, [f"__osx >={floor}"], subdir="osx-64")


MACOS = {
    "the declared version itself": (on_intel("10.13", "10.13"),),
    "before 11 the second number names the release": (
        on_intel("10.15", "10.13"),
        "warning *built for macOS 10.15 and later, but __osx >=10.13 is declared*",
    ),
    "an update of the declared release": (on_intel("11.3", "11"),),
    "nothing declared": (on_macos({"lib/libbeam.dylib": macho(min_os="14.0")}),),
    "beside a file that names no version": (
        plain({"lib/libbeam.dylib": macho(min_os="14.0"), LIB: elf()})
        | recipe(variants={"osx": {"target_platform": "osx-arm64", "c_stdlib_version": "11.0"}}),
        "warning *libbeam.dylib is built for macOS 14.0*",
    ),
}


@cases(MACOS)
def test_macos_too_new(tmp_path, files, expected):
    assert told(tmp_path, "macos-too-new", files) == expected


def using(symbol, *needs):
    return elf(uses=[symbol], needs=[*needs, *LIBC], rpath="$ORIGIN")


PARTS = {
    "shm_open": (
        conda({LIB: using("shm_open")}, OLD),
        "error *shm_open without -lrt, which glibc needs before 2.34, and __glibc >=2.17 is *",
    ),
    "linked": (conda({LIB: using("shm_open", "librt.so.1")}, OLD),),
    "nothing declared": (conda({LIB: using("shm_open")}),),
    "merged in the declared version": (conda({LIB: using("clock_gettime")}, OLD),),
    "merged after it": (conda({LIB: using("clock_gettime")}, ["__glibc >=2.12"]), "error *"),
    "a library that was not given may load it": (
        conda({LIB: using("shm_open", "libwave.so")}, OLD),
    ),
    "one that was given does not": (
        conda({LIB: using("shm_open", "libwave.so"), "lib/libwave.so": elf()}, OLD),
        "error *",
    ),
    "one that was given defines it": (
        conda({LIB: using("shm_open", "libwave.so"), "lib/libwave.so": elf(["shm_open"])}, OLD),
    ),
    "most programs load libdl": (conda({LIB: using("dlopen")}, OLD), "warning *without -ldl*"),
    "a plugin's host does": (conda({PLUGIN: using("dlopen")}, OLD),),
    "but need not load librt": (conda({PLUGIN: using("shm_open")}, OLD), "error *"),
}


@cases(PARTS)
def test_underlinked_at_floor(tmp_path, files, expected):
    assert told(tmp_path, "underlinked-at-floor", files) == expected
