"""NOTFOUND variables that stop CMake, and those that only its cache shows."""

from tests.logs.toys import cases, conda, one, spack, told

STOPS = "CMake Error: The following variables are used, but they are set to NOTFOUND.\n"
CACHE = "# This is the CMakeCache file.\n"
ADD = "Add its package to the host (in Spack, link) dependencies, or pass -D{}=<path>"
KOKKOS = "Pass -DKOKKOS_CUDA_DIR=<toolkit>"


def linked(name):
    return f'{name}\n    linked by target "beam" in directory /src\n'


def included(name):
    return f"{name}\n   used as include directory in /src\n"


def lost(name, kind="FILEPATH"):
    return f"{name}:{kind}={name}-NOTFOUND\n"


@cases(
    ("variables", "messages"),
    {
        "a library": (linked("WAVE_LIB"), ["WAVE_LIB is NOTFOUND, and the target beam needs it"]),
        "a folder": (included("WAVE_DIR"), ["WAVE_DIR is NOTFOUND, and an include path needs it"]),
        "two of one package": (
            included("WAVE_INCLUDE_DIR") + linked("WAVE_LIB"),
            ["WAVE_LIB is NOTFOUND, like WAVE_INCLUDE_DIR, and the target beam needs it"],
        ),
        "two packages": (
            linked("WAVE_LIB") + linked("GAUGE_LIB"),
            [f"{n}_LIB is NOTFOUND, and the target beam needs it" for n in ("WAVE", "GAUGE")],
        ),
        "two that name no package": (
            linked("LIBRARY") + linked("LIBS"),
            [f"{n} is NOTFOUND, and the target beam needs it" for n in ("LIBRARY", "LIBS")],
        ),
    },
)
def test_one_finding_for_each_package(tmp_path, variables, messages):
    found = told(tmp_path, STOPS + variables)
    assert [each.message.removeprefix("CMake stops: ") for each in found] == messages


@cases(
    ("name", "more"),
    {
        "an unknown library": ("WAVE_LIB", ""),
        "a known library": ("MPI_LIB", ""),
        "a driver's": ("CUDA_LIB", "; without a driver it is in <toolkit>/lib64/stubs"),
    },
)
def test_the_fix(tmp_path, name, more):
    assert one(tmp_path, STOPS + linked(name)).fix == ADD.format(name) + more


@cases(
    ("recipe", "fix"),
    {
        "no recipe": ({}, f"If this is Kokkos 2.6: {KOKKOS}"),
        "a recipe of no known project": (conda("cmake ."), f"If this is Kokkos 2.6: {KOKKOS}"),
        "that version": (conda("cmake .", "kokkos", "2.6.00"), KOKKOS),
        "that version among others": (spack(name="kokkos", versions=("3.0", "2.6.00")), KOKKOS),
        "another version": (conda("cmake .", "kokkos", "4.0"), ADD.format("LIB_cudart")),
        "another project": (conda("cmake .", "trilinos", "2.6"), ADD.format("LIB_cudart")),
    },
)
def test_a_project_s_own_fix_takes_the_blame(tmp_path, recipe, fix):
    assert one(tmp_path, STOPS + linked("LIB_cudart"), recipe).fix.startswith(fix)


@cases(
    ("entries", "named"),
    {
        "its library": (lost("WAVE_LIBRARY"), ["WAVE_LIBRARY"]),
        "the first of several": (lost("WAVE_LIBRARY") + lost("WAVE_INCLUDE"), ["WAVE_LIBRARY"]),
        "an empty path is no find": ("WAVE_ROOT:PATH=\n" + lost("WAVE_LIB"), ["WAVE_LIB"]),
        "nor is another package's": ("Z_LIB:PATH=/lib\n" + lost("WAVE_LIB"), ["WAVE_LIB"]),
        "a part of it was found": ("WAVE_INCLUDE_DIR:PATH=/x\n" + lost("WAVE_LIBRARY"), []),
        "only its config file": (lost("Wave_DIR", "PATH"), []),
        "only a program": (lost("WAVE_EXECUTABLE"), []),
        "another package": (lost("GAUGE_LIBRARY"), []),
    },
)
def test_a_cache_with_a_switch_on(tmp_path, entries, named):
    found = told(tmp_path, f"{CACHE}USE_WAVE:BOOL=ON\n{entries}")
    start = "-DUSE_WAVE is on, but CMake found nothing for it:"
    assert [each.message for each in found] == [f"{start} {name} is NOTFOUND" for name in named]


@cases(
    ("switch", "recipe", "count"),
    {
        "given with no type": ("USE_WAVE:UNINITIALIZED=ON", {}, 1),
        "a string is no switch": ("USE_WAVE:STRING=ON", {}, 0),
        "off": ("USE_WAVE:BOOL=OFF", {}, 0),
        "the recipe asks for it": ("USE_WAVE:BOOL=ON", conda("cmake -DUSE_WAVE=ON ."), 1),
        "only the project's default does": ("USE_WAVE:BOOL=ON", conda("cmake"), 0),
    },
)
def test_the_features_that_a_cache_asks_for(tmp_path, switch, recipe, count):
    assert len(told(tmp_path, f"{CACHE}{switch}\n{lost('WAVE_LIBRARY')}", recipe)) == count


def test_a_library_of_no_feature_stands_only_for_itself(tmp_path):
    assert told(tmp_path, f"{CACHE}USE_HWLOC:BOOL=ON\n{lost('NUMA_LIBRARY')}") == []


def test_the_cache_does_not_repeat_the_error(tmp_path):
    log = f"{STOPS}{linked('WAVE_LIBRARY')}{CACHE}USE_WAVE:BOOL=ON\n{lost('WAVE_LIBRARY')}"
    assert one(tmp_path, log).severity == "error"
