import pytest

from recipelint.model.demangling import demangled
from tests.built.toys import below, elf, installed, lint, package, said, undecided

ERROR, WARNING = ["error underlinked"], ["warning underlinked"]
LIBC = ["libc.so.6"]
HERE, UP = "$ORIGIN", "$ORIGIN/../lib"


@pytest.mark.parametrize(
    ("symbol", "flag"),
    [
        ("cuInit", "-lcuda"),
        ("cuMemAlloc_v2", "-lcuda"),
        ("cuCtxCreate_v9", "-lcuda"),
        ("cudaMalloc", "-lcudart"),
        ("__cudaRegisterFatBinary", "-lcudart"),
        ("nvmlInit_v2", "-lnvidia-ml"),
        ("cublasCreate_v2", "-lcublas"),
        ("cublasLtMatmul", "-lcublasLt"),
        ("cuFileRead", "-lcufile"),
        ("ncclAllReduce", "-lnccl"),
        ("hipMalloc", "-lamdhip64"),
        ("MPI_Init", "-lmpi"),
        ("cos", "-lm"),
        ("deflate", "-lz"),
        ("_ZNSt6localeC1Ev", "-lstdc++"),
        ("GOMP_parallel", "-lgomp"),
    ],
)
def test_a_known_symbol_names_its_flag(tmp_path, symbol, flag):
    report = lint(tmp_path, {"lib/libbeam.so": elf(uses=[symbol], needs=LIBC)})
    assert said(report) == ERROR
    assert f"uses {demangled(symbol)}, " in report["findings"][0]["message"]
    assert f"Link with {flag}," in report["findings"][0]["fix"]


@pytest.mark.parametrize("symbol", ["curl_easy_init", "current_time", "cube", "hip_replacement"])
def test_a_name_that_only_starts_alike_is_not_blamed_on_a_gpu_library(tmp_path, symbol):
    [finding] = lint(tmp_path, {"lib/libbeam.so": elf(uses=[symbol])})["findings"]
    assert finding["message"].endswith("defines it")


QUIET = {
    "linked": {"lib/libbeam.so": elf(uses=["cuInit"], needs=["libcuda.so.1"])},
    "weak": {"lib/libbeam.so": elf(weak=["cuInit", "anything"])},
    "glibc": {"lib/libbeam.so": elf(uses=["malloc", "dlopen", "pthread_create"], needs=LIBC)},
    "glibc of another architecture": {
        "lib/libbeam.so": elf(uses=["__odd@GLIBC_2.22@libc.so.6"], needs=LIBC)
    },
    "libm through libstdc++": {"lib/libbeam.so": elf(uses=["cos"], needs=["libstdc++.so.6"])},
    "indirect": {
        "lib/libbeam.so": elf(uses=["cuInit"], needs=["libgpu.so"], rpath=HERE),
        "lib/libgpu.so": elf(needs=["libcuda.so.1"]),
    },
    "python extension": {"m.so": elf(["PyInit_m"], ["PyLong_FromLong", "_Py_Dealloc", "cos"])},
    "library for python": {"lib/libboost_python.so": elf(uses=["PyErr_Clear"])},
    "plugin of a program": {
        "bin/host": elf(["host_log"], program=True),
        "lib/libplugin.so": elf(uses=["host_log"]),
    },
    "plugin of a library": {
        "lib/libcore.so": elf(["core_log"], ["dlopen"], LIBC),
        "lib/core/tcp.so": elf(uses=["core_log"]),
    },
    "plugin of a plugin": {
        "lib/libcore.so": elf(),
        "lib/core/outer.so": elf(["outer_log"], ["dlopen"], LIBC),
        "lib/core/inner.so": elf(uses=["outer_log"]),
    },
    "host in another package": installed(
        "client", {"lib/libwal.so": elf(["Pg_magic_func"], ["palloc"])}
    )
    | installed("server", {"bin/postgres": elf(["palloc"], program=True)}, ["client"]),
    "libraries that need each other": {
        "lib/liba.so": elf(["a"], ["b"], ["libb.so"], rpath=HERE),
        "lib/libb.so": elf(["b"], ["a"], ["liba.so"], rpath=HERE),
    },
    "layers that the program links": {"lib/libmkl_core.so.2": elf(uses=["mkl_blas_dgemm"])},
    "test data": {"lib/libbeam.so": elf(), "share/testdata/libbad.so": elf(uses=["cuInit"])},
}


@pytest.mark.parametrize("case", QUIET)
def test_must_not_fire(tmp_path, case):
    assert said(lint(tmp_path, QUIET[case])) == []


FIRES = {
    "python extension": ({"m.so": elf(["PyInit_m"], ["PyLong_FromLong", "cuInit"])}, ERROR),
    "python extension, any symbol": ({"m.so": elf(["PyInit_m"], ["gone"])}, ERROR),
    "program that embeds python": ({"bin/app": elf(uses=["Py_Main"], program=True)}, ERROR),
    "gpu plugin beside a gpu program": (
        {
            "bin/bench": elf(needs=["libcuda.so.1"], program=True),
            "lib/core/cuda.so": elf(uses=["cuInit"]),
        },
        ERROR,
    ),
    "driver, past libraries known not to load it": (
        {"lib/libbeam.so": elf(uses=["cuInit"], needs=["libhwloc.so.15", "libcudart.so.12"])},
        ERROR,
    ),
    "plugin whose host lacks it": (
        {"bin/host": elf(program=True), "lib/host/a.so": elf(uses=["gone"])},
        WARNING,
    ),
    "cycle": (
        {
            "lib/liba.so": elf(["a"], ["b"], ["libb.so"], rpath=HERE),
            "lib/libb.so": elf(["b"], ["a"]),
        },
        WARNING,
    ),
    "helper that its users serve": (
        {
            "bin/app": elf(needs=["libhelp.so", "libcore.so"], rpath=UP, program=True),
            "lib/libhelp.so": elf(uses=["core"]),
            "lib/libcore.so": elf(["core"]),
        },
        WARNING,
    ),
    "helper that a program does not serve": (
        {
            "bin/app": elf(needs=["libhelp.so"], rpath=UP, program=True),
            "lib/libhelp.so": elf(uses=["core"]),
            "lib/libcore.so": elf(["core"]),
        },
        ERROR,
    ),
    "helper that another plugin's library serves": (
        {
            "lib/libcore.so": elf(uses=["dlopen"], needs=LIBC),
            "lib/core/io.so": elf(needs=["libhelp.so"], rpath="$ORIGIN/.."),
            "lib/core/net.so": elf(needs=["libpin.so"], rpath="$ORIGIN/.."),
            "lib/libhelp.so": elf(uses=["pin"]),
            "lib/libpin.so": elf(["pin"]),
        },
        WARNING,
    ),
    "made for preloading": (
        {
            "lib/libtrace.so": elf(["MPI_Init"], ["PMPI_Init"]),
            "lib/libmpi.so": elf(["MPI_Init", "PMPI_Init"]),
        },
        WARNING,
    ),
}


@pytest.mark.parametrize("case", FIRES)
def test_must_fire(tmp_path, case):
    files, expected = FIRES[case]
    assert said(lint(tmp_path, files)) == expected


def test_one_finding_a_file_names_the_provider_in_a_prefix(tmp_path):
    files = {
        "out/lib/libbeam.so": elf(uses=["wave_a", "wave_b", "other"]),
        "deps/lib/libwave.so.3": elf(["wave_a", "wave_b"], soname="libwave.so.3"),
    }
    [finding] = lint(tmp_path, files, "out", "--prefix", "deps")["findings"]
    assert finding["message"].endswith(
        "wave_a and wave_b, but loads nothing that defines them: -lwave is missing"
    )
    assert finding["related"][-1]["path"] == "deps/lib/libwave.so.3"


@pytest.mark.parametrize("symbol", ["cuInit", "wave"])
def test_a_library_that_was_not_given_leaves_it_undecided(tmp_path, symbol):
    files = package(
        {"lib/libbeam.so": elf(uses=[symbol], needs=["libwave.so"], rpath=HERE)}, ["wave"]
    )
    report = lint(tmp_path, below("out", files), "out")
    assert said(report) == []
    assert "libwave.so was not given; pass --prefix" in undecided(report)

    report = lint(tmp_path, {"deps/lib/libwave.so": elf()}, "out", "--prefix", "deps")
    assert (said(report), undecided(report)) == (ERROR, "")


def test_a_plugin_with_no_host_at_hand_is_undecided(tmp_path):
    report = lint(tmp_path, {"mod_beam.so": elf(uses=["ap_hook"])}, "mod_beam.so")
    assert said(report) == []
    assert "a plugin's host" in undecided(report)


def test_a_user_can_describe_a_library(tmp_path):
    files = {
        "out/libbeam.so": elf(uses=["zeInit"]),
        "mine/libraries/level-zero.toml": "[[library]]\nnames = ['libze']\nsymbols = 'ze.*'\n",
    }
    [finding] = lint(tmp_path, files, "out", "--rules", "mine")["findings"]
    assert finding["message"].endswith("-lze is missing")
