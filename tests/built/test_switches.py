"""Switches and dependencies, held against the libraries that files use."""

import pytest

from recipelint.loader.allow_lists import excuses
from tests.built.toys import below, elf, fatbin, feedstock, installed, lint, package, said
from tests.helpers import run

LIB = "lib/libbeam.so.1"
WAVE = installed("wave", {"lib/libwave.so.1": elf(["wave_open"], soname="libwave.so.1")})
LINKS = elf(["beam"], ["wave_open"], ["libwave.so.1"], rpath="$ORIGIN")
NOTHING = elf(["beam"])


def built(folder, flag, files, env=WAVE, host=("wave",), more="", depends=None):
    meta = "requirements:\n  host:\n" + "".join(f"    - {name}\n" for name in host) + more
    layout = feedstock(f"./configure {flag}", meta) | below("env", env)
    layout |= below("pkg", package(files, host if depends is None else depends))
    return lint(folder, layout, "recipe", "--built", "pkg", "--prefix", "env")


def verdicts(report):
    return [switch["verdict"] for switch in report["switches"]]


@pytest.mark.parametrize(
    "files",
    [
        {LIB: LINKS},
        {
            LIB: NOTHING,
            "lib/beam/wave.so": elf([], ["wave_open"], ["libwave.so.1"], rpath="$ORIGIN/.."),
        },
        {LIB: elf(uses=["dlopen"], needs=["libc.so.6"], sections={".rodata": b"\0libwave.so.1\0"})},
        {LIB: elf(["wave_open"])},
    ],
    ids=["linked", "plugin", "opened", "static"],
)
def test_each_kind_of_evidence_confirms(tmp_path, files):
    report = built(tmp_path, "--with-wave", files)
    assert (verdicts(report), said(report)) == (["confirmed"], [])


def test_use_through_another_library_confirms(tmp_path):
    fetch = elf(["get"], ["wave_open"], ["libwave.so.1"], rpath="$ORIGIN")
    env = WAVE | installed("fetch", {"lib/libfetch.so": fetch}, ["wave"])
    files = {LIB: elf(uses=["get"], needs=["libfetch.so"], rpath="$ORIGIN")}
    report = built(tmp_path, "--with-wave", files, env, ("wave", "fetch"))
    assert (verdicts(report), said(report)) == (["confirmed"], [])


@pytest.mark.parametrize(
    ("flag", "library", "verdict", "findings"),
    [
        ("--with-wave=yes", NOTHING, "contradicted", ["error feature-not-built"]),
        ("--without-wave", LINKS, "contradicted", ["warning feature-not-built"]),
        ("--without-wave", NOTHING, "confirmed", ["warning unused-dependency"]),
        ("--with-wave=auto", LINKS, "unverified", []),
        ("--enable-fast-math", LINKS, "unverified", []),
    ],
)
def test_both_directions(tmp_path, flag, library, verdict, findings):
    report = built(tmp_path, flag, {LIB: library})
    assert (verdicts(report), said(report)) == ([verdict], findings)


@pytest.mark.parametrize("files", [{"include/wave.h": ""}, {"bin/wave": elf(program=True)}])
def test_headers_and_tools_leave_a_switch_unverified_and_pass(tmp_path, files):
    report = built(tmp_path, "--with-wave", {LIB: NOTHING}, installed("wave", files))
    assert (verdicts(report), said(report), report["undecided"]) == (["unverified"], [], [])


def test_our_data_stands_in_for_a_prefix_and_the_count_is_told(tmp_path):
    meta = "requirements:\n  host:\n    - libjpeg-turbo\n    - zlib\n"
    files = {LIB: elf(uses=["deflate"], needs=["libz.so.1"], rpath="$ORIGIN")}
    layout = feedstock("./configure --with-jpeg --with-zlib", meta)
    layout |= below("pkg", package(files, ["libzlib", "libjpeg-turbo"]))
    assert verdicts(lint(tmp_path, layout, "--built", "pkg")) == ["contradicted", "confirmed"]
    assert "1 of 2 switches confirmed, 1 contradicted" in run(tmp_path, "check", "--built=pkg")[1]
    assert "links libz.so.1" in run(tmp_path, "flags", "--built=pkg")[1]


@pytest.mark.parametrize(
    ("given", "verdict"), [([], "unverified"), (["--built=tools"], "confirmed")]
)
def test_an_output_that_installs_from_a_shared_build_has_its_switches(tmp_path, given, verdict):
    outputs = "".join(f"  - name: {name}\n    script: install.sh\n" for name in ("core", "tools"))
    meta = f"requirements:\n  host:\n    - wave\noutputs:\n{outputs}"
    layout = feedstock("./configure --with-wave", meta) | {"recipe/install.sh": "make install"}
    layout |= below("core", package({LIB: NOTHING}, name="core")) | below("env", WAVE)
    layout |= below("tools", package({"lib/libtools.so": LINKS}, ["wave"], name="tools"))
    report = lint(tmp_path, layout, "--built=core", "--prefix=env", *given)
    assert (set(verdicts(report)), said(report)) == ({verdict}, [])


@pytest.mark.parametrize(
    ("code", "expected"), [("sm_87", []), ("sm_90", ["error missing-gpu-arch"])]
)
def test_architectures_reach_pip_through_the_environment(tmp_path, code, expected):
    layout = feedstock('export TORCH_CUDA_ARCH_LIST="8.7 9.0+PTX"\npip install .')
    layout[f"out/{LIB}"] = elf(sections={".nv_fatbin": fatbin(code, "sm_90")})
    assert said(lint(tmp_path, layout, "--built=out"), "missing-gpu-arch") == expected


@pytest.mark.parametrize(
    ("files", "more", "expected"),
    [
        ({LIB: NOTHING}, "", ["warning unused-dependency"]),
        ({LIB: NOTHING, "include/beam.h": ""}, "", ["note unused-dependency"]),
        ({LIB: NOTHING}, "  run:\n    - wave\n", []),
        ({LIB: elf(needs=["libunknown.so"], rpath="$ORIGIN")}, "", []),
        ({"lib/libbeam.a": b"!<arch>\n"}, "", []),
    ],
)
def test_a_dependency_that_nothing_uses(tmp_path, files, more, expected):
    assert said(built(tmp_path, "", files, more=more), "unused-dependency") == expected


def test_a_host_dependency_that_is_not_installed_with_the_package_is_no_burden(tmp_path):
    assert said(built(tmp_path, "", {LIB: NOTHING}, depends=[])) == []


@pytest.mark.parametrize(
    ("between", "needs", "library", "expected"),
    [
        ({"lib/libfetch.so": elf()}, "wave", LINKS, ["warning indirect-dependency"]),
        ({"lib/libfetch.so": elf()}, "wave 1.0 0", LINKS, []),
        ({"include/fetch.h": ""}, "wave", LINKS, []),
        (
            {"lib/libfetch.so": elf(), "lib/libwave.so.1": WAVE["lib/libwave.so.1"]},
            "wave",
            LINKS,
            [],
        ),
        ({"lib/libfetch.so": elf()}, "wave", elf(needs=["libwave.so.1"], rpath="$ORIGIN"), []),
    ],
    ids=["called", "a part", "a metapackage", "a virtual", "not called"],
)
def test_a_library_that_comes_with_another_dependency(tmp_path, between, needs, library, expected):
    env = WAVE | installed("fetch", between, [needs])
    report = built(tmp_path, "", {LIB: library}, env, ["fetch"])
    assert said(report, "indirect-dependency") == expected


@pytest.mark.parametrize(
    ("version", "soname", "pin", "count"),
    [
        ("2.6.16", "libbeam.so.2.6.16", ">=2.6.16,<2.7.0a0", 1),
        ("2.6.16", "libbeam-2.6.so", ">=2.6.16,<3.0a0", 1),
        ("2.6.16", "libbeam.so.2.6", ">=2.6.16,<2.7.0a0", 0),
        ("2.6.16", "libbeam.so.2", "", 0),
        ("2.6.16", "libbeam.so.1.4", "", 0),
        ("1.0.8", "libbeam.so.1.0", ">=1.0.8,<2.0a0", 0),
    ],
)
def test_a_soname_against_the_pin(tmp_path, version, soname, pin, count):
    files = package({f"lib/{soname}": elf(soname=soname)}, version=version)
    files["info/run_exports.json"] = f'{{"weak": ["beam {pin}"]}}'
    assert said(lint(tmp_path, files)) == ["warning soname-outruns-pin"] * count


@pytest.mark.parametrize(
    ("path", "use", "needs", "floor", "expected"),
    [
        (LIB, "shm_open", [], "2.17", ["error"]),
        (LIB, "pthread_create", [], "2.28", ["warning"]),
        ("lib/beam/a.so", "pthread_create", [], "2.17", []),
        (LIB, "shm_open", [], "2.34", []),
        (LIB, "shm_open", ["librt.so.1"], "2.17", []),
        (LIB, "shm_open", ["libgomp.so.1"], "2.17", []),
        (LIB, "clock_gettime", [], "2.17", []),
    ],
)
def test_a_function_that_had_its_own_library(tmp_path, path, use, needs, floor, expected):
    files = package({path: elf(uses=[use], needs=[*needs, "libc.so.6"])}, [f"__glibc >={floor}"])
    found = said(lint(tmp_path, files), "underlinked-at-floor")
    assert [each.split()[0] for each in found] == expected


def test_a_symbol_that_a_dependency_dropped_is_named_as_in_its_source(tmp_path):
    user = elf(uses=["_Z8poolOpenv", "_Z8poolInfoPl"], needs=["libpool.so"], rpath="$ORIGIN")
    env = installed("pool", {"lib/libpool.so": elf(["_Z8poolOpenv"])})
    [finding] = lint(tmp_path, env | installed("beam", {LIB: user}, ["pool"]))["findings"]
    assert "poolInfo(long*)" in finding["message"]
    assert "libpool.so of pool 1.0, which lacks it" in finding["message"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*/libvendor.so*", True),
        ("$RPATH/*", True),
        ("**/lib{site,vendor}.so.*", True),
        ("/usr/lib64/libvendor.so.1", True),
        ("/opt/intel/*", False),
        ("/opt/intel/lib*.so*", False),
        ("*/libsite.so*", False),
    ],
)
def test_an_allow_list_s_patterns(pattern, expected):
    assert excuses(pattern, "libvendor.so.1") is expected


def test_a_library_that_is_called_and_not_linked_is_one_fault(tmp_path):
    files = {LIB: elf(uses=["compress"], needs=["libc.so.6"])}
    layout = feedstock("./configure --with-zlib", "requirements:\n  host:\n    - zlib\n")
    report = lint(tmp_path, layout | below("pkg", files), "recipe", "--built", "pkg")
    assert said(report) == ["error underlinked"]


def test_a_second_switch_that_is_left_to_detection_may_bring_the_library(tmp_path):
    files = {"lib/beam/gpu.so": elf(uses=["cuInit"], needs=["libcuda.so.1"])}
    layout = feedstock("cmake $CMAKE_ARGS -DA_USE_CUDA=OFF -DB_USE_CUDA=AUTO .")
    report = lint(tmp_path, layout | below("pkg", files), "recipe", "--built", "pkg")
    assert "contradicted" not in verdicts(report)


HEADERS = {"include/beam.h": ""}


def test_a_package_with_no_code_lists_the_switches_of_a_given_recipe(tmp_path):
    report = built(tmp_path, "--with-wave --without-zlib --with-cuda", HEADERS)
    assert (verdicts(report), said(report), report["undecided"]) == (["unverified"] * 3, [], [])


@pytest.mark.parametrize(
    ("script", "args", "count"),
    [
        ("./configure --with-wave", [], 1),
        ("cmake -DUSE_WAVE=ON .", [], 1),
        ("cp beam.h $PREFIX/include", [], 0),
        ("./configure --with-wave", ["--ignore=feature-not-built"], 0),
    ],
)
def test_a_package_with_no_code_lists_those_of_its_own(tmp_path, script, args, count):
    recipe = {f"info/{path}": text for path, text in feedstock(script).items() if path[0] != "."}
    report = lint(tmp_path, below("pkg", package(HEADERS | recipe)), "pkg", *args)
    assert (verdicts(report), report["summary"]["recipes"]) == (["unverified"] * count, count)
    assert (said(report), report["undecided"]) == ([], [])


@pytest.mark.parametrize(("others", "count"), [([], 1), (["core"], 0)])
def test_a_metapackage_is_paired_only_when_given_alone(tmp_path, others, count):
    files = feedstock("./configure --with-wave")
    recipe = {f"info/{path}": text for path, text in files.items() if path[0] != "."}
    layout = below("pkg", package(recipe)) | below("core", package({LIB: NOTHING}, name="core"))
    assert len(verdicts(lint(tmp_path, layout, "pkg", *others))) == count
