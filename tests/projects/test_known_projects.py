"""What rules/projects/ says of Open MPI and Kokkos, on one line of flags each."""

import pytest

from recipelint.checks.projects import CHECKS
from recipelint.knowledge import Knowledge
from recipelint.model.axes import VERSION
from recipelint.model.builds import Build, Dependency, Patch, Role
from recipelint.model.findings import Finding, Undecided
from recipelint.model.flags import Call, Flag, Tool
from recipelint.model.places import Place
from recipelint.model.space import Domain, Space
from recipelint.model.text import Text, hole, symbol

KNOWLEDGE = Knowledge()
AT = Place("build.sh", 1)
CUDA = "--with-cuda=/opt/cuda --with-cuda-libdir=/opt/cuda/lib64/stubs"
NO_ROMIO = f"{CUDA} --disable-io-romio"
FOUR = "accelerator-cuda,btl-smcuda,rcache-gpusm,rcache-rgpusm"
LINK_FIX = "".join(f"+x_LDFLAGS = $({n.replace('-', '_')}_LDFLAGS)\n" for n in FOUR.split(","))


def outcomes(package, line, env="", needs=(), patches=(), urls=(), settings=None):
    def flags(text, tool=None):
        text = text.replace("$(x)", hole("$(x)")).replace("$PREFIX", symbol("$PREFIX"))
        words = enumerate(text.split(), 1)
        return tuple(Flag(Text(word), Place("build.sh", i), tool=tool) for i, word in words)

    name, version = package.split("@")
    build = Build(
        name,
        AT,
        Space({VERSION: Domain((version,))}),
        (Call(Tool.CONFIGURE, AT, flags(line, Tool.CONFIGURE), environment=flags(env)),),
        tuple(Dependency(name, Role(role), AT) for role, name in needs),
        tuple(Patch("fix.patch", AT, text=text) for text in patches),
        urls,
        variant="linux",
        settings=settings or {},
    )
    return list(CHECKS.run(build, KNOWLEDGE))


def said(*args, **more):
    found = outcomes(*args, **more)
    return " ".join(o.rule if isinstance(o, Finding) else f"{o.rule}?" for o in found)


@pytest.mark.parametrize(
    ("version", "line", "expected"),
    [
        ("4.1.6", "--with-cuda=/opt/cuda", ""),
        ("4.1.6", "--with-cuda --enable-static", ""),
        ("4.1.6", "--with-cuda --disable-dlopen", "known-build-failure"),
        ("4.1.6", "--without-cuda --disable-dlopen", ""),
        ("4.1.6", "--with-cuda --disable-dlopen --enable-dlopen", ""),
        ("4.1.6", CUDA, "unknown-option"),
        ("5.0.1", "--with-cuda=/opt/cuda --enable-mca-dso", "silently-disabled"),
        ("5.0.2", "--with-cuda=$PREFIX --enable-mca-dso", "silently-disabled"),
        ("5.0.2", "--with-cuda=/opt/$(x) --enable-mca-dso", "silently-disabled"),
        ("5.0.2", "--with-cuda --enable-mca-dso", ""),
        ("5.0.2", "--with-cuda=yes --enable-mca-dso", ""),
        ("5.0.2", "--with-cuda=no", ""),
        ("5.0.3", "--with-cuda=/opt/cuda --enable-mca-dso", ""),
        ("5.0.3", "--with-cuda=/usr/local/cuda --enable-mca-dso", "silently-disabled"),
        ("5.0.4", "--with-cuda=/usr/local/cuda --enable-mca-dso", ""),
        ("5.0.0", f"{CUDA} --enable-mca-dso", "known-build-failure"),
        ("5.0.0", f"{CUDA} --enable-mca-dso LDFLAGS=-L/opt/cuda/lib64/stubs", ""),
        ("5.0.0", "--with-cuda=/opt/cuda --with-cuda-libdir=/usr/lib64 --enable-mca-dso", ""),
        ("5.0.1", f"{CUDA} --enable-mca-dso", ""),
        ("5.0.1", NO_ROMIO, "component-in-core"),
        ("5.0.1", f"{NO_ROMIO} --enable-mca-dso={FOUR}", ""),
        ("5.0.2", NO_ROMIO, ""),
        ("5.0.6", CUDA, "component-in-core"),
        ("5.0.6", f"{CUDA} --enable-mca-dso={FOUR},io", ""),
        ("5.0.6", f"{CUDA} ac_cv_lib_cudart_cudaStreamSynchronize=no", ""),
        ("5.0.6", f"{CUDA} --with-io-romio-flags=ac_cv_lib_cudart_cudaStreamSynchronize=no", ""),
        ("5.0.7", CUDA, ""),
        ("5.0.8", f"{CUDA} --enable-mca-static", ""),
        ("5.0.8", f"{CUDA} --enable-mca-static=btl", ""),
        ("5.0.8", f"{CUDA} --enable-mca-static=btl-smcuda", "component-in-core"),
        ("5.0.8", f"{CUDA} --enable-mca-dso --enable-mca-static", "component-in-core"),
        ("5.0.8", f"{CUDA} --enable-mca-dso --enable-mca-static=btl", "component-in-core"),
        ("5.0.8", f"{CUDA} --enable-mca-dso --enable-static", "component-in-core"),
        ("5.0.8", f"{CUDA} --enable-static --disable-static", ""),
        ("5.0.8", f"{CUDA} --disable-dlopen", "component-in-core"),
        ("5.0.8", f"{CUDA} --disable-mca-dso", "component-in-core"),
        ("5.0.8", f"{CUDA} --enable-mca-dso=all", ""),
        ("5.0.8", f"{CUDA} --enable-mca-dso=", ""),
        ("5.0.8", f"{CUDA} --enable-mca-dso=accelerator,btl,rcache", ""),
        ("5.0.8", f"{CUDA} --enable-mca-dso=pml-ucx", "component-in-core"),
        ("5.0.8", f"{CUDA} --enable-mca-dso=accelerator --enable-mca-no-build=btl,rcache", ""),
        ("5.0.8", "--enable-static --without-cuda", ""),
        ("5.0.8", "--with-ucx --enable-mca-dso=btl", ""),
        ("6.0.0", f"{CUDA} --enable-mca-dso=accelerator-cuda", ""),
        ("6.0.0", f"{CUDA} --enable-mca-dso=btl", "component-in-core"),
        ("5.0.8", f"{CUDA} --enable-mca-dso=$(x)", "component-in-core?"),
        ("5.0.8", f"{CUDA} --enable-static $(x)", "component-in-core?"),
        ("5.0.2", "--with-cuda=$(x) --enable-mca-dso", "silently-disabled?"),
    ],
)
def test_open_mpi(version, line, expected):
    assert said(f"openmpi@{version}", line) == expected


@pytest.mark.parametrize(
    ("version", "line", "expected"),
    [
        ("2.6.00", "-DKOKKOS_ENABLE_CUDA=ON", "known-build-failure"),
        ("2.6.00", "-DKokkos_ENABLE_Cuda:BOOL=ON", "known-build-failure"),
        ("2.6.00", "-DKOKKOS_ENABLE_CUDA=ON -DKOKKOS_CUDA_DIR=", "known-build-failure"),
        ("2.6.00", "-DKOKKOS_ENABLE_CUDA=ON -DKOKKOS_CUDA_DIR=$PREFIX", ""),
        ("2.6.00", "-DKOKKOS_ENABLE_CUDA=OFF", ""),
        ("2.7.00", "-DKOKKOS_ENABLE_CUDA=ON", ""),
        ("2.9.00", "-DKokkos_ENABLE_CUDA=ON", "wrong-case-option"),
        ("2.9.00", "-DKokkos_ENABLE_OpenMP=ON", ""),
        ("3.1.00", "-DKokkos_ENABLE_OpenMP=ON", "wrong-case-option"),
        ("4.4.01", "-DKOKKOS_ENABLE_CUDA=OFF", "wrong-case-option"),
        ("4.4.01", "-DKokkos_ARCH_Volta70=ON", "wrong-case-option"),
        ("4.4.01", "-DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_Novel=ON", ""),
        ("3.2.01", "-DKokkos_ENABLE_CUDA=ON -DCMAKE_CXX_COMPILER=g++", "known-build-failure"),
        ("3.2.01", "-DKokkos_ENABLE_CUDA=ON -DCMAKE_CXX_COMPILER=/bin/clang++", ""),
        ("3.2.01", "-DKokkos_ENABLE_CUDA=ON", ""),
        ("3.3.00", "-DKokkos_ENABLE_CUDA=ON -DCMAKE_CXX_COMPILER=g++", ""),
    ],
)
def test_kokkos(version, line, expected):
    assert said(f"kokkos@{version}", line) == expected


def test_kokkos_with_the_variants_compiler():
    gxx = {"settings": {"cxx_compiler": "gxx"}}
    assert said("kokkos@3.2.01", "-DKokkos_ENABLE_CUDA=ON", **gxx) == "known-build-failure"
    assert said("kokkos@3.2.01", "-DKokkos_ENABLE_CUDA=ON", env="CXX=nvcc_wrapper", **gxx) == ""


@pytest.mark.parametrize("package", ["kokkos@3.1.00", "trilinos@13.0.0"])
def test_wrong_case_names_the_right_one(package):
    [found] = outcomes(package, "-DKokkos_ENABLE_OpenMP:BOOL=ON")
    assert "Kokkos_ENABLE_OPENMP" in found.message
    assert found.level == "error"


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"patches": [LINK_FIX]}, ""),
        ({"patches": LINK_FIX.splitlines()}, ""),
        ({"patches": LINK_FIX.splitlines()[:3]}, "known-build-failure"),
        ({"patches": [LINK_FIX.replace("+", "-")]}, "known-build-failure"),
        ({"patches": [None]}, "known-build-failure?"),
        ({"env": "LDFLAGS=-O1 LDFLAGS=-L/opt/cuda/lib64/stubs"}, ""),
        ({"env": "LDFLAGS=$(x)"}, "known-build-failure?"),
        ({"needs": [("build", "compiler:cuda")]}, ""),
    ],
)
def test_cures_for_the_link_failure(more, expected):
    assert said("openmpi@5.0.0", f"{CUDA} --enable-mca-dso", **more) == expected


def test_two_stubs_defeat_the_search():
    needs = [("host", "cuda-driver-dev")]
    assert said("openmpi@5.0.8", "--with-cuda=$PREFIX", needs=needs) == "silently-disabled"
    assert said("openmpi@5.0.9", "--with-cuda=$PREFIX", needs=needs) == ""


def test_libcudart_in_the_core_is_fine_as_a_run_dependency():
    assert said("openmpi@5.0.6", CUDA, needs=[("run", "cuda-cudart")]) == ""
    assert said("openmpi@5.0.6", CUDA, needs=[("optional", "cuda-cudart")]) == "component-in-core"


@pytest.mark.parametrize("version", ["5.0.1", "5.0.5", "5.0.8", "6.0.0"])
@pytest.mark.parametrize("listed", ["pml-ucx", "btl-smcud,rcache", "accelerator-rocm"])
def test_the_suggested_list_works(version, listed):
    [found] = outcomes(f"openmpi@{version}", f"{CUDA} --with-ucx --enable-mca-dso={listed}")
    assert found.at.line == 4
    suggested = found.fix.split()[1].rstrip(";.")
    assert listed.split(",")[-1] in suggested
    assert said(f"openmpi@{version}", f"{CUDA} --with-ucx {suggested}") == ""


def test_a_renamed_package_is_known_by_its_url_and_the_version_there():
    url = "https://download.open-mpi.org/release/open-mpi/v5.0/openmpi-{}.tar.bz2"
    line = "--with-cuda=/opt/cuda --enable-mca-dso"
    assert said("site-mpi@2024", line, urls=(url.format("5.0.1"),)) == "silently-disabled"
    assert said("site-mpi@5.0.1", line, urls=(url.format("5.0.8"),)) == ""


def test_a_neighbouring_url_is_another_project():
    urls = ("https://github.com/kokkos/kokkos-kernels/archive/4.3.01.tar.gz",)
    assert said("kokkos-kernels@4.3.01", "-DKOKKOS_ENABLE_TESTS=ON", urls=urls) == ""


def test_an_unknown_word_never_adds_a_finding():
    words = f"{CUDA} --enable-mca-dso --disable-static".split()
    for i in range(len(words)):
        hidden = " ".join([*words[:i], "$(x)", *words[i + 1 :]])
        assert all(isinstance(o, Undecided) for o in outcomes("openmpi@5.0.1", hidden))
