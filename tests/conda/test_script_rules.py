"""One-line scripts that must fire a rule, and their neighbours that must not."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conda.feedstock import META, VARIANTS, feedstock, findings
from tests.helpers import check

CMAKE = "cmake $CMAKE_ARGS"
UNBUILT = "if [[ $target_platform == linux-s390x ]]; then\n%s\nfi"
FIRE = {
    "feature-not-enabled": [
        'if [[ -n "${CUDA_HOME:-}" ]]; then a=--with-cuda; fi; ./configure $a',
        "[[ $target_platform == linux-s390x ]] && a=-DUSE_MPI=ON; cmake $CMAKE_ARGS $a",
        "G=OFF; [[ $mpi == mpich ]] && G=-DGPU_API=CUDA; cmake $CMAKE_ARGS $G",
        "USE_CUDA=0; if [[ $mpi != nompi ]]; then USE_CUDA=1; fi; export USE_CUDA; pip install .",
    ],
    "dead-condition": [
        "case $mpi in nompi) make;; *) exit 1;; esac",
        UNBUILT % '[[ $build_platform == "linux-*" ]] && make',
        UNBUILT % "case $build_platform in aarch64) make;; esac",
        UNBUILT % '[ "$mpi" = mpich] && make',
        "[[ $HOST == .*darwin.* ]] && make",
        "[[ $mpi == mpich && $mpi == nompi ]] && make",
        "[ $CPU_COUNT > 2 ] && make",
        "[[ $mpi == mpi ]] && make",
        "[[ $mpi == serial ]] && make; [[ $mpi == parallel ]] && make",
        '[[ $target_platform == "linux-*" ]] && make',
        '[ "$target_platform" == osx-* ] && make',
        "[[ linux-* == $target_platform ]] && make",
        "[[ $target_platform == aarch64 ]] && make",
        "[[ $target_platform == linux_64 ]] && make",
        "[[ $build_platform =~ darwin ]] && make",
        "case $target_platform in linux) make;; esac",
        "[[ $(uname) == linux ]] && make",
        "[[ $ARCH == x86_64 ]] && make",
        '[[ "$mpi"=="mpich" ]] && make',
        "[[ mpi == mpich ]] && make",
        "[[ $mpi == openmpi || mpich ]] && make",
        "[[ $mpi != mpich || $mpi != nompi ]] && make",
        "[ $mpi == mpich || $mpi == nompi ] && make",
        '[ "$mpi" = mpich] && make',
        '[ "$mpi" =~ mpich ] && make',
        "[ -f '$PREFIX/lib/libz.so' ] && make",
        "[[ $cuda_compiler_version -ge 12 ]] && make",
        "[[ $cuda_compiler_version != none ]] && make",
        "[[ $cuda_compiler_version == 12 ]] && make",
        '[[ -n "$cuda_compiler_version" ]] && make',
    ],
    "dead-condition?": ["[[ $cuda_compiler_version == 11.* ]] && make"],
    "undefined-variable": [
        "if [[ $toolkit == 9.* ]]; then make; else exit 1; fi",
        "make V=${CUDA_COMPILER_VERSION:-}",
        "[[ ${CONDA_BUILD_CROSSCOMPILATION:-} == 1 ]] && make",
        "source ./upstream.sh; rm $PREFX/lib/a",
        "set -eu; [[ -n $OSX_ARCH ]] && make",
        'set -o nounset; export SEARCH="$PREFIX:$SEARCH"',
        "./configure $extra_options",
        'for a in $CMAKE_ARGS; do n=$(cut -c3- <<< $a); export "$n"=1; done; make -j$workers',
        "make -j$NUM_CPUS",
        "make -j $WORKERS",
        "[[ $travis_platform == linux-* ]] && make",
        f"{CMAKE} -DARCHS=$ARCH_LIST",
        "./configure --with-moduledir=${includedir}",
        "extra=1; make $extra $EXTRA",
        "if [ -f x ]; then rm -r $DESTINATION/lib; fi",
        f"case $mpi in mpich) A=1;; openmpi) A=2;; esac; {CMAKE} -DKIND=$A",
    ],
    "undefined-variable?": ["make $VERBOSE_AT", "[[ $DEBUGGING == yes ]] && make"],
    "flag-never-passed": [
        'v=3; a="-DPYTHON${v}_LIBRARY=x"; cmake $CMAKE_ARGS',
        UNBUILT % 'my_args="$(my_args) --enable-x"' + "; ./configure $my_args",
        UNBUILT % "a=--enable-x",
        'a=--enable-x; [[ $target_platform == linux-s390x ]] && a="$a --enable-y"; ./configure',
        "a=--enable-x; ./upstream.sh; ./configure",
        'a="--enable-w --enable-x --with-y --with-z"; a=--disable-x; ./configure $a',
        'export LD_FLAGS="$LDFLAGS -lrt"; make',
        UNBUILT % "make -j$(CPU_COUNT)",
        "a=--enable-x; ./configure",
        "a=--enable-x; ./configure a",
        "a=--enable-x; ./configure $a; ./configure {a}",
        "with_x=--enable-x; ./configure $(with_x)",
        "a=--enable-x; echo $a; ./configure",
        "export A=--enable-x; ./configure",
        "a=(--enable-x --enable-y); ./configure $a",
        "a=--enable-x; ./configure $a; a+=' --enable-y'",
        "a=--enable-x; [[ $mpi == mpich ]] && a=--with-y; ./configure $a",
        f"USE_X=ON; {CMAKE} ..",
    ],
    "broken-continuation": [
        UNBUILT % "./configure --a\n--b",
        "./configure \\\n  --a\n  $SRC_DIR",
        "./configure \\\n  --a\n  CC=$CC",
        "./configure --enable-a \\\nmake install",
        "./configure --a\n--b",
        "./configure --a \\ \n--b",
        "./configure --a \\\n# why\n--b",
        "./configure --a \\\n\n--b",
        "./configure --a=1 \\\nmake install",
        "b=--enable-b; ./configure --a\n$b",
        'a=--x; a=$a " --y"; ./configure $a',
    ],
    "shell-syntax": [
        UNBUILT % "a = b",
        "export A = b",
        "exprot A=b",
        "- export A=b",
        "$CC=gcc",
        "if true; then make\nelse:\nls\nfi",
        '"No docs here"',
        "export V={{ version }}",
        "if true; then make",
        "a += (b)",
        "a = b",
        '[["$mpi" == mpich ]] && make',
    ],
    "malformed-flag": [
        "cmake $CMAKE_ARGS -BUILD_TESTING=ON",
        "cmake $CMAKE_ARGS -with_tests=ON",
        "cmake $CMAKE_ARGS -DUSE_X= ON",
        "cmake $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=PREFIX",
        "V4L=1; cmake $CMAKE_ARGS -DWITH_V4L=V4L",
        "cmake CMAKE_ARGS $CMAKE_ARGS",
        "a=\"-DX='a b'\"; cmake $CMAKE_ARGS $a",
        'a="-DX=\\"$PREFIX/lib\\""; cmake $CMAKE_ARGS $a',
        'a=-DX=ON; [ "$($PYTHON -V)" != PyPy ] && a=$a"-DY=ON"; cmake $CMAKE_ARGS $a',
        "./configure --enable-x = yes",
        'export LDFLAGS="{$LDFLAGS} -lrt"; make',
        'export CFLAGS="$CFLAGS-DX"; make',
        "chmod 755 {PREFIX}/bin/a",
        "cp liba.$SHLIB_EXT $PREFIX",
        f"{CMAKE} USE_X=ON",
        f"{CMAKE} -D-DUSE_X=ON",
        f"{CMAKE} --DUSE_X=ON",
        f"{CMAKE} -DUSE_X ON",
        f"{CMAKE} -DUSE_X==ON",
        f"{CMAKE} -DUSE_X=OFF,",
        f"{CMAKE} '-DUSE_X :BOOL=ON'",
        f"{CMAKE} -DA=ON-DB=ON",
        f"{CMAKE} '-DA=ON -DB=ON'",
        f"{CMAKE} -DROOT=$PREFIX-DB=ON",
        f"{CMAKE} -DZ=libz{{SHLIB_EXT}}",
        f"{CMAKE} -DZ=libz.$SHLIB_EXT",
        f"{CMAKE} -DZ=%PREFIX%/lib",
        f"{CMAKE} '-DZ=$PREFIX/lib'",
        f"{CMAKE} --enable-x",
        'cmake "$CMAKE_ARGS"',
        "cmake ${CMAKE_ARGS}-DUSE_X=ON",
        "./configure --enable-a--enable-b",
        "./configure '--enable-a --enable-b'",
        "./configure \u2013\u2013enable-a",
        "export X_HOME=%PREFIX%; make",
        "pip install . -Ccmake.args=-DA=ON-DB=ON",
    ],
    "contradictory-flags": [
        "./configure --enable-x --disable-x",
        f"[[ $mpi == mpich ]] && a=-DX=OFF; {CMAKE} $a -DX=ON",
    ],
    "bad-option-value": [
        f"{CMAKE} -DCMAKE_CUDA_ARCHITECTURES=ALL",
        f"{CMAKE} -DCMAKE_CUDA_ARCHITECTURES=sm_70",
        f"{CMAKE} -DCMAKE_CXX_STANDARD=c++17",
        f"{CMAKE} -DBUILD_SHARED_LIBS=Flase",
    ],
    "near-miss-option": [
        "cmake $CMAKE_ARGS -DDBUILD_DOCS=ON",
        "cmake $CMAKE_ARGS -DBEAM_A=1 -DBEAM_B=1 -DDBEAM_C=1",
        f"{CMAKE} -DCMAKE_INSTALL_PERFIX=$PREFIX",
        f"{CMAKE} -DDCMAKE_BUILD_TYPE=Release",
        f"{CMAKE} -DLASER_USE_A=1 -DLASER_USE_B=1 -DLASER_USE_C=1 -DLAESR_USE_D=1",
    ],
    "missing-cmake-args": [
        "while true; do sleep 30; done &\ncmake ..",
        "cmake ..",
        "meson setup build",
        f"{CMAKE} -B a; cmake -B b",
    ],
    "toolchain-variable-overwritten": [
        "source activate $CONDA_DEFAULT_ENV\nexport LDFLAGS=-lrt; make",
        "export LDFLAGS=-lrt\nsource ./upstream.sh",
        "export LDFLAGS=-lrt; make",
        'CMAKE_ARGS=(); cmake "${CMAKE_ARGS[@]}" ..',
    ],
    "flag-without-dependency": [
        "./configure --with-ucx=$PREFIX",
        "./configure --with-hwloc",
        "./configure --enable-mpi",
    ],
}
QUIET = [
    "printf =%.0s 1 2 3; tr = ' ' < list",
    "grep -c ^ list; grep ^\nmake",
    f"{CMAKE} -DLOG_FORMAT=%YEAR% '-DNAME_PATTERN={{NAME}}-x' -DENV_NAME=CONDA_PREFIX -DSEP==",
    f'{CMAKE} -DSWITCHES="/O2 -DB=1"',
    "case $mpi in nompi|mpich) make;; *) exit 1;; esac",
    UNBUILT % "[[ $ARCH == x86_64 || ${build_platform:-none} == none ]] && make",
    "[[ $mpi == mpich || $mpi == nompi ]] && [ -f CPU_COUNT ] > log && make",
    "set -u; set +u; make $OSX_ARCH; (set -u); make $OSX_ARCH",
    "set -u; [[ $target_platform == linux-* || -n $OSX_ARCH ]] && make",
    "make ${target_platform:-${TARGET_PLATFORM}} ${CXXPP_FLAGS:-}",
    UNBUILT % "export A=--enable-x; B=--enable-y make",
    "./configure \\\n  --a\n$PYTHON\nif true; then\n  ./configure \\\n  --a\n  $PYTHON\nfi",
    "CUDA=1; make $CUDA; cmake $CMAKE_ARGS -DAPI=CUDA -DX= -DDOC_DIR=a",
    "a=\"-DX='a b'\"; eval cmake $CMAKE_ARGS $a",
    "./configure --with-x= --with-x=$PREFIX; cp {A,B}.h ../{LIB,BIN} ../$SHLIB_EXT",
    "sed -i 's/{PREFIX}/%PREFIX%/' a; echo = b",
    "source ./upstream.sh\nexport LDFLAGS=-lrt",
    'a=--enable-mpi; [[ $mpi == nompi ]] && a+=" --disable-mpi"; ./configure $a',
    "false && a=-DMPI_RUN_RESULT=1; cmake $CMAKE_ARGS $a",
    "[[ $cuda_compiler_version != None ]] && a=--with-cuda; ./configure $a",
    "if [[ -n $cuda_compiler_version && $cuda_compiler_version != None ]]; then make; fi",
    "if [ -f $PREFIX/include/cuda.h ]; then a=--with-cuda; fi; ./configure $a",
    "./configure --without-cuda",
    "[[ $cuda_compiler_version == 12.9 ]] && exit 0; false && a=--with-cuda; ./configure $a",
    "[[ $target_platform == osx-* ]] && a=-DMPI_TESTS=ON; cmake $CMAKE_ARGS $a",
    "[[ $target_platform == linux-ppc64le ]] && a=--enable-vsx; ./configure $a",
    '[[ $target_platform == "linux-"* || $target_platform == *-64 ]] && make',
    "[[ $CONDA_BUILD_CROSS_COMPILATION == 1 && $CROSSCOMPILING_EMULATOR == '' ]] || make",
    "[[ -z $MACOSX_DEPLOYMENT_TARGET ]] && make",
    "[[ $(uname) == MINGW* || $HOST == *darwin* ]] && make",
    "make ${OPTIONAL:-} -j${JOBS:-2} $ZLIB_HOME",
    'export SEARCH="$PREFIX:$SEARCH"; make',
    "./configure --with-moduledir='${includedir}' LDFLAGS='-Wl,-rpath,$ORIGIN'",
    "a=--without-x; [[ $mpi == mpich ]] && a=--with-x; ./configure $a",
    "a=-DX=OFF; [[ $mpi == mpich ]] && a+=' -DX=ON'; cmake $CMAKE_ARGS $a",
    'export CMAKE_ARGS="$CMAKE_ARGS -DX=ON"; $PYTHON -m pip install .',
    'export CFLAGS="$CFLAGS -DX=1"; ./configure',
    "a=--enable-x; source ./upstream.sh; make -j$THEIRS",
    "a=--enable-x; echo $a > options.txt; ./configure",
    "uname=$(uname); arch=$(arch); make $uname $arch $(arch)",
    "cat > x.sh <<'EOF'\n[ $a == b* ] && cmake $nothing\nEOF",
    f"{CMAKE} '-DCMAKE_C_FLAGS=-DA=1 -DB=2' '-DEXTRA_OPTS=x -DB=2' -G Ninja -D X=1 -T cuda=12 ..",
    f"{CMAKE} '-DX=ON ' -DY:BOOL:BOOL=ON '' -DCMAKE_BUILD_TYPE=release -DZ=",
    f"{CMAKE} '-DCMAKE_CUDA_ARCHITECTURES=70-real;90a' -DCMAKE_CXX_FLAGS=-O2 -DCMAKE_C_FLAGS=-O2",
    f"{CMAKE} -DPython_EXECUTABLE=$PYTHON -DPYTHON_EXECUTABLE=$PYTHON -DPYTHON_LIBRARY=x",
    f"{CMAKE} -B a; cmake -B a -DX=ON; cmake --build a; cmake --install a; cmake -E echo",
    "CC=$CC_FOR_BUILD cmake -B native",
    'old="$LDFLAGS"; LDFLAGS=-lrt; make; LDFLAGS="$old"',
    "(export LDFLAGS=-lrt; make); CFLAGS=-O1 make; export CXXFLAGS=; unset FFLAGS",
    "LDFLAGS=${LDFLAGS//-Wl,--as-needed/}; CFLAGS=$(echo $CFLAGS | sed 's/-O2//'); make",
    "./configure --with-zlib=$PREFIX --without-ucx --with-hwloc=internal \\\n  CC=gcc",
]
FIRING = [(rule, script) for rule, scripts in FIRE.items() for script in scripts]


@pytest.mark.parametrize(("rule", "script"), FIRING)
def test_fires(tmp_path, rule, script):
    found = findings(tmp_path, script)
    assert [name for name in found if name == rule or not name.endswith("?")] == [rule]


@pytest.mark.parametrize("script", QUIET)
def test_quiet(tmp_path, script):
    assert findings(tmp_path, script) == []


def test_a_lost_feature_names_the_test_and_the_variant(tmp_path):
    script = "if [ $cuda_compiler_version == 9.2 ]; then\n  a=--with-cuda\nfi\n./configure $a\n"
    (finding,) = [
        f for f in check(feedstock(tmp_path, script))["findings"] if f["severity"] == "error"
    ]
    assert "cuda_compiler_version is 12.9" in finding["message"]
    assert (finding["line"], finding["related"][0]["line"]) == (1, 2)
    assert finding["variants"] == ["linux_cuda"]


def test_a_hidden_argument_leaves_the_feature_undecided(tmp_path):
    report = check(feedstock(tmp_path, "false && a=--with-cuda\n./configure $a $(./options)"))
    assert report["findings"] == []
    assert [(u["rule"], u["line"]) for u in report["undecided"]] == [("feature-not-enabled", 2)]


def test_a_feature_whose_flag_is_never_passed_is_one_finding(tmp_path):
    script = "[[ $cuda_compiler_version != None ]] && GPU=--with-cuda\n./configure"
    assert [f["rule"] for f in check(feedstock(tmp_path, script))["findings"]] == [
        "feature-not-enabled"
    ]


def test_cuda_home_is_missed_only_where_the_compiler_no_longer_sets_it(tmp_path):
    variants = {v: VARIANTS["linux_cuda"] | {"cuda_compiler_version": v} for v in ("11.8", "12.9")}
    report = check(feedstock(tmp_path, "./configure --with-cuda=$CUDA_HOME", variants=variants))
    assert [(f["rule"], f["variants"]) for f in report["findings"]] == [
        ("undefined-variable", ["12.9"])
    ]


def test_cuda_home_is_not_missed_where_there_is_no_cuda(tmp_path):
    meta = "package: {name: beam}\nbuild:\n  script_env:\n    - CUDA_HOME  # [linux]\n"
    script = '[[ -n "$CUDA_HOME" ]] && cuda=--with-cuda\n./configure $cuda'
    assert findings(tmp_path, script, {"recipe/meta.yaml": meta}) == []


def test_an_output_sees_only_its_own_variables(tmp_path):
    meta = META + "build:\n  script_env: \n    - MODE=a\noutputs:\n  - name: b\n    script: b.sh\n"
    files = {"recipe/meta.yaml": meta + "    build: {number: 1}\n", "recipe/b.sh": "make $MODE"}
    (finding,) = check(feedstock(tmp_path, "make $MODE", files))["findings"]
    assert (finding["rule"], finding["path"]) == ("undefined-variable", "recipe/b.sh")


@pytest.mark.parametrize(
    ("script", "line"),
    {
        "make\nif true;\n  make\nfi\nmake": 2,
        "if true; then\n  make\nelse if true; then\n  make\nfi": 3,
        'a="${a] b"\nmake "$a"\nmake "$a"': 1,
        'make\na="b\nmake\nc="d"\nmake "$c"': 2,
    }.items(),
)
def test_a_syntax_error_stands_where_it_is_made(tmp_path, script, line):
    report = check(feedstock(tmp_path, script))
    assert [(f["rule"], f["line"]) for f in report["findings"]] == [("shell-syntax", line)]


def test_scripts_that_no_build_runs_are_judged_by_their_text(tmp_path):
    files = {
        "recipe/activate.sh": '[ -n "$A" ]] && export B=$NOT_SET',
        "recipe/wrapper.sh": "#!/usr/bin/env python\nif a:\n  pass",
    }
    (finding,) = check(feedstock(tmp_path, "make", files))["findings"]
    assert (finding["rule"], finding["path"]) == ("dead-condition", "recipe/activate.sh")


def test_a_dependency_among_the_sources_needs_no_requirement(tmp_path):
    sources = "source:\n  - url: https://a.example/beam.tgz\n  - url: https://a.example/ucx.tgz\n"
    files = {"recipe/meta.yaml": META + sources}
    assert findings(tmp_path, "./configure --with-ucx=$PREFIX", files) == []


# Hiding one of these would change the script's grammar, not just what is known of it.
SYNTAX = re.compile(r"(if|then|fi|for|while|do|done|case|in|esac|EOF|cat)$")
WORD = re.compile(
    r"(?<![^\s])(?:[\w$./%-]|\"[^\"\s]*\")(?:[\w$./%=,:{}+-]|\"[^\"\s]*\")*(?=[\s;]|$)"
)


@given(st.sampled_from([*QUIET, *(script for _, script in FIRING)]), st.data())
def test_hiding_a_word_never_adds_a_finding(tmp_path_factory, script, data):
    words = [word for word in WORD.finditer(script) if not SYNTAX.match(word[0])]
    in_test = [
        w
        for w in words
        if w[0][0] == "-" and script.rfind("[", 0, w.start()) > script.rfind("]", 0, w.start())
    ]
    word = data.draw(st.sampled_from([word for word in words if word not in in_test] or [None]))
    hidden = script[: word.start()] + "$(unknown)" + script[word.end() :] if word else script
    folder = tmp_path_factory.mktemp("hidden")
    before = findings(folder, script)
    assert set(findings(folder, hidden)) <= {*before, *(f"{rule}?" for rule in before)}, hidden


@pytest.mark.parametrize(("read", "expected"), [("EXTRA", []), ("MORE", ["flag-never-passed"])])
def test_a_patch_may_read_an_exported_variable(tmp_path, read, expected):
    meta = META + "source:\n  path: .\n  patches:\n    - a.patch\n"
    files = {"recipe/meta.yaml": meta, "recipe/a.patch": f"+\tsub/configure $({read})\n"}
    assert findings(tmp_path, "export EXTRA=--with-zlib; ./configure; make", files) == expected
