"""Lines of a recipe that must fire a rule, and their neighbours that must not."""

import pytest

from tests.conda.feedstock import META, findings

SELECTORS = {
    "osx-64": True,
    "linux and osx": True,
    "(linux64 and ppc64le) or win": True,
    "not linux or not osx": True,
    "osx_arm64": True,
    "aarch46": True,
    "mpi = 'mpich'": True,
    "mpi in ('a', 'b' 'c')": True,
    "mpi == 'a' or 'b'": True,
    "target_platform == 'linux64'": True,
    "cuda_compiler_version == 12.9": True,
    "cuda_compiler_version > 11": True,
    "linux & x86_64": True,
    "win and [osx or linux]": True,
    "py3": True,
    "mpi == 'mpich' and mpi == 'nompi'": True,
    "mpi != 'mpich' or mpi != 'nompi'": True,
    "mpi == 'no-mpi'": True,
    "cuda_compiler_version == '12'": True,
    "target_platform.startswith(('linux', 'macosx'))": True,
    "target_platform.startswith(('linux', 'osx-'))": False,
    "mpi == 'openmpi' or cuda_compiler_version == '11.8'": False,
    "linux and not (aarch64 or ppc64le)": False,
    "win and arm64": False,
    "py<38 or py2k or py311": False,
    "cuda_compiler_version in (undefined, None, 'None')": False,
    "(cuda_compiler_version or '').startswith('11')": False,
    "build_platform != target_platform": False,
    "os.environ.get('X', 'no') == 'yes'": False,
    "blas_impl == 'mkl'": False,
}


@pytest.mark.parametrize(("selector", "is_bad"), SELECTORS.items())
def test_selectors(tmp_path, selector, is_bad):
    files = {"recipe/meta.yaml": f"{META}    - libpng  # [{selector}]\n"}
    assert findings(tmp_path, files=files) == ["bad-selector"] * is_bad


@pytest.mark.parametrize(
    ("lines", "is_bad"),
    {
        "    - a  # [linux": 1,
        "{% set gpu = true %}\n    - a  # [gpu]": 1,
        "{% set gpu = gpu or false %}\n    - a  # [gpu]": 0,
        "{% if cuda_compiler_verison != 'None' %}\n{% endif %}": 1,
        "{% if linux and osx %}\n{% endif %}": 1,
        "{% set linuxy = linux %}{% if linuxy and mpi is defined %}\n{% endif %}": 0,
    }.items(),
)
def test_selectors_among_templates(tmp_path, lines, is_bad):
    files = {"recipe/meta.yaml": f"{META}{lines}\n"}
    assert findings(tmp_path, files=files) == ["bad-selector"] * is_bad


@pytest.mark.parametrize(
    ("name", "is_bad"),
    {
        "cuda-cuart-dev": 1,
        "cuda_version": 1,
        "cuda_cudart_{{ target_platform }}  # [win]": 1,
        "cuda-cudart_{{ target_platform }}  # [win]": 0,
        "libcublass-dev  # [win]": 1,
        "cuda-cudart-dev": 0,
        "libcurl": 0,
        "cuda-cccl_linux-64": 0,
    }.items(),
)
def test_cuda_package_names(tmp_path, name, is_bad):
    files = {"recipe/meta.yaml": f"{META}    - {name}\n"}
    assert findings(tmp_path, files=files) == ["misspelt-dependency"] * is_bad


def test_a_channel_s_own_package_is_not_misspelt(tmp_path):
    files = {"recipe/meta.yaml": f"{META}    - cuda_version\n", "cuda_version/1.0/README": ""}
    assert findings(tmp_path, files=files) == []


@pytest.mark.parametrize(("selector", "is_bad"), {"linux": 1, "unix": 0}.items())
def test_a_flag_for_a_library_that_only_other_variants_require(tmp_path, selector, is_bad):
    files = {"recipe/meta.yaml": f"{META}    - libopus  # [{selector}]\n"}
    found = findings(tmp_path, "./configure --enable-libopus --enable-libother", files)
    assert found == ["flag-without-dependency"] * is_bad


@pytest.mark.parametrize(
    ("line", "expected"),
    [("  run: [zlib, gsl]\n", ["bad-selector"]), ("  run: []\n", []), ("  run:  # [unix]\n", [])],
)
def test_a_list_in_brackets_is_lost_to_conda_build(tmp_path, line, expected):
    assert findings(tmp_path, files={"recipe/meta.yaml": META + line}) == expected


@pytest.mark.parametrize(
    "name", ["{{ environ['X'] }}.patch", "../../shared.patch", "a.patch  # [win]"]
)
def test_a_patch_that_may_be_there_or_is_not_applied(tmp_path, name):
    meta = META + f"source:\n  path: .\n  patches:\n    - {name}\n"
    assert findings(tmp_path, files={"recipe/meta.yaml": meta}) == []
