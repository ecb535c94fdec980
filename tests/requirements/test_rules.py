"""What a script uses against what the recipe requires: one line for each fault and each guard."""

import pytest

from recipelint.checks import requirements
from tests.helpers import check, write

C, RUST = "{{ compiler('c') }}", "{{ compiler('rust') }}"
PIP = "$PYTHON -m pip install . --no-deps --no-build-isolation"
PYTHON = "python pip setuptools"
INSTALL = "\nmake install"


def case(script="make", build=(C, "make"), host="", platform="linux-64", **more):
    return {"script": script, "build": build, "host": host, "platform": platform, **more}


def found(folder, script, build, host, platform, run="", top="", forge=True, files=(), **keys):
    meta = f"package:\n  name: beam\n  version: '1'\n{top}\nrequirements:\n"
    for section, names in {"build": build, "host": host, "run": run}.items():
        listed = names.split() if isinstance(names, str) else names
        meta += f"  {section}:\n" + "".join(f"    - {name}\n" for name in listed)
    keys |= {"target_platform": platform, "channel_targets": "conda-forge main" * forge or "ours"}
    variant = "".join(f"{key}:\n- '{value}'\n" for key, value in keys.items())
    name = "recipe/bld.bat" if platform.startswith("win") else "recipe/build.sh"
    write(folder, {"recipe/meta.yaml": meta, name: script, ".ci_support/a.yaml": variant})
    report = check(write(folder, dict(files)), "--select", ",".join(requirements.CHECKS.ids))
    assert report["errors"] == []
    return [f"{each['severity']} {each['rule']}" for each in report["findings"]]


NOARCH = "build:\n  noarch: python"
CROSS = {"platform": "osx-arm64", "build_platform": "osx-64"}
CROSS_PYTHON = (C, "python", "cross-python_osx-arm64")
FAULTY = {
    "error missing-build-tool": [
        case("cmake $CMAKE_ARGS ."),
        case("cmake $CMAKE_ARGS -G Ninja .", (C, "cmake")),
        case("autoconf"),
    ],
    "warning missing-build-tool": [
        case("make", (C,)),
        case("cmake $CMAKE_ARGS .", (C, "cmake")),
        case(PIP, (), "python pip", python="3.13.* *_cp313"),
        case(PIP, (C, "cmake"), PYTHON),
    ],
    "warning missing-compiler": [
        case("$CXX a.cc"),
        case("./configure --prefix=$PREFIX", "make"),
        case("cargo install --no-track --root $PREFIX --path .", (RUST,)),
        case(PIP, (), f"{PYTHON} cython"),
    ],
    "warning compiler-by-name": [case(build="gxx make")],
    "warning hard-coded-compiler": [
        case("gcc a.c"),
        case('make CC="gcc -Wall"'),
        case("/usr/bin/cc a.c"),
    ],
    "warning compiled-noarch": [case(PIP, (C,), PYTHON, top=NOARCH)],
    "note wrong-section": [case(host="cmake")],
    "warning wrong-section": [
        case(host="cmake", **CROSS),
        case(build=(C, "make", "zlib"), host="libpng-unknown"),
        case(PIP, "hatchling", "python pip"),
    ],
    "warning runtime-package": [case(host="libxml2")],
    "note runtime-package": [case(host="libzlib")],
    "warning retired-package": [case(host=["{{ cdt('libx11-devel') }}"])],
    "note retired-package": [case(host=["{{ cdt('libx11') }}"])],
    "warning unavailable-package": [
        case(host="libnuma", platform="osx-64"),
        case(host="mkl-devel", platform="linux-aarch64"),
        case(host="libssl-dev"),
    ],
    "warning missing-cross-requirement": [
        case(PIP, (C,), PYTHON, **CROSS),
        case(PIP, CROSS_PYTHON, f"{PYTHON} numpy", **CROSS),
    ],
    "warning missing-openmp": [case("make CFLAGS=-fopenmp", platform="osx-64")],
    "warning native-cpu": [
        case('export CFLAGS="$CFLAGS -march=native"; make'),
        case("./configure --prefix=$PREFIX --enable-native"),
        case("./configure --prefix=$PREFIX --with-arch=native"),
    ],
    "note pip-options": [case("$PYTHON -m pip install .", (), PYTHON)],
    "error wrong-install-prefix": [case("./configure --prefix=/usr" + INSTALL)],
    "warning wrong-install-prefix": [
        case("./configure" + INSTALL),
        case("./configure --prefix=$BUILD_PREFIX" + INSTALL, host="zlib"),
        case("./configure --prefix=$PREFIX" + INSTALL + " DESTDIR=$PREFIX"),
        case("./configure --prefix=$PREFIX --libdir=$PREFIX/lib64"),
        case("./configure --prefix=$PREFIX/bin"),
        case("cp beam /usr/local/bin"),
        case("cargo install --root $PREFIX --path .", (C, RUST)),
        case("cmake -DCMAKE_INSTALL_PREFIX=%PREFIX% .", (C, "cmake"), platform="win-64"),
    ],
    "warning wrong-platform": [
        case("make LIBS=-lrt", platform="osx-64"),
        case("make ZLIB=$PREFIX/lib/libz.so", platform="osx-64"),
        case("sed -i s/a/b/ Makefile", platform="osx-64"),
        case("otool -L beam"),
    ],
}
SOUND = [
    case(host="elfutils", platform="osx-64", files={"elfutils/meta.yaml": "package: {name: x}"}),
    case("cmake $CMAKE_ARGS .", forge=False),
    case("cmake $CMAKE_ARGS -G Ninja .", (C, "cmake", "ninja")),
    case("export CMAKE_GENERATOR=Ninja; cmake $CMAKE_ARGS .", (C, "cmake", "ninja")),
    case("autoreconf -fi || true"),
    case("which cmake; cmake --version"),
    case('export PATH="$SRC_DIR/tools:$PATH"; ninja'),
    case("perl -pi -e s/a/b/ Makefile"),
    case("ninja", files={"recipe/yum_requirements.txt": "ninja\n"}),
    case(PIP, (), "python pip hatchling"),
    case(PIP, (), "python pip", python="3.12.* *_cpython"),
    case(PIP, (), f"{PYTHON} cython", top=NOARCH),
    case("$PYTHON -m pip install beam.whl --no-deps", (), "python pip"),
    case("./configure --prefix=$PREFIX", (), forge=False),
    case("CXX=$CC; $CXX a.c"),
    case(build=(C, "{{ compiler('cuda') }}", "make"), cuda_compiler_version="12.9"),
    case(build=(C, "gcc", "make")),
    case(build="gxx make", run="gxx"),
    case("gcc a.c", (C, "gcc")),
    case("ln -s $CC $BUILD_PREFIX/bin/gcc; gcc a.c"),
    case("sed -i.bak s/CC=gcc// Makefile; echo CC=gcc"),
    case("clang a.c", platform="osx-64"),
    case("cl a.c", (C,), platform="win-64"),
    case(build=(C, "make", "cmake"), host="cmake"),
    case(host="cmake", run="cmake"),
    case(build=(C, "make", "zlib"), host="zlib"),
    case(build=(C, "make", "libgomp"), host="zlib"),
    case(build=(C, "make", "zlib"), host="libpng-unknown", **CROSS),
    case(host="libxml2 libxml2-devel"),
    case(host=["libxml2 2.13.*"]),
    case(host="libxml2", forge=False),
    case(host=["{{ cdt('libx11-devel') }}"], forge=False),
    case(host="libnuma"),
    case(host="libnuma", platform="osx-64", forge=False),
    case(PIP, CROSS_PYTHON, PYTHON, **CROSS),
    case(host="python", **CROSS),
    case("make CFLAGS=-fopenmp"),
    case("make CFLAGS=-fopenmp", ("{{ compiler('fortran') }}", C), platform="osx-64"),
    case("make CFLAGS=-fopenmp", host="llvm-openmp", platform="osx-64"),
    case("./configure --prefix=$PREFIX --disable-openmp", platform="osx-64"),
    case("sed -i.bak s/-march=native// Makefile; make CFLAGS=-mtune=native"),
    case("./configure --prefix=$PREFIX --enable-native --disable-native"),
    case("./configure --prefix=/usr; make install DESTDIR=stage; cp -r stage/usr/* $PREFIX"),
    case("./configure; make; cp beam $PREFIX/bin"),
    case("./configure $(cat options)" + INSTALL),
    case("cmake -DCMAKE_INSTALL_PREFIX=%LIBRARY_PREFIX% .", (C, "cmake"), platform="win-64"),
    case("make LIBS=-lrt"),
    case("cargo install --root $PREFIX --path .; rm $PREFIX/.crates*", (C, RUST)),
    case("rm -f $PREFIX/lib/libz.so; otool -L beam", platform="osx-64"),
    case("sed -i s/a/b/ Makefile", (C, "sed"), platform="osx-64"),
    case("ldd beam || true", platform="osx-64"),
]


def name_of(given):
    return " ".join(map(str, given.values())) if isinstance(given, dict) else None


@pytest.mark.parametrize(
    ("expected", "given"), [(e, each) for e, cases in FAULTY.items() for each in cases], ids=name_of
)
def test_fires(tmp_path, expected, given):
    assert found(tmp_path, **given) == [expected]


@pytest.mark.parametrize("given", SOUND, ids=name_of)
def test_quiet(tmp_path, given):
    assert found(tmp_path, **given) == []
