"""The data on causes, a user's own among it, and logs as they really come."""

import pytest

from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Kind
from recipelint.model.places import Place
from recipelint.model.stops import Line, Stage, Step, Stop
from tests.gate.recipes import package, spack_repo
from tests.helpers import check, write
from tests.logs.test_log_findings import lint, only

CAUSES = Knowledge().causes
HASH = "a" * 32
MISSING = "/stage/beam.c:1:10: fatal error: zlib.h: No such file or directory\n"
OWN = """
    [[cause]]
    name = "licence-server"
    patterns = ['no licence for (?P<tool>\\w+)']
    means = "{tool} has no licence"
    at = [{ text = '{tool}' }]
    cure = "Set LM_LICENSE_FILE"
"""


@pytest.mark.parametrize("cause", CAUSES.all, ids=lambda cause: cause.name)
def test_each_cause_is_the_first_to_fit_its_example(cause):
    cause.validate()
    assert cause.table.text("source") and cause.table.text("seen")
    texts = cause.table.text("example").strip().splitlines()
    lines = tuple(Line(text, Place("log", number)) for number, text in enumerate(texts, 1))
    if cause.kind not in (Kind.LIBRARY, Kind.SYMBOL):
        assert CAUSES.explain(Stop(lines, step=Step(cause.stage or Stage.BUILD))).cause is cause


def test_a_user_adds_a_cause_with_no_code(tmp_path):
    write(tmp_path, {"ours/causes/site.toml": OWN})
    log = "no licence for mesher\nmake: *** [Makefile:2: all] Error 1\n"
    finding = only(lint(tmp_path, log, "make\nmake mesher", "--rules", "ours"))
    assert (finding["message"], finding["line"]) == ("mesher has no licence", 2)
    assert finding["fix"] == "Set LM_LICENSE_FILE"


def test_a_user_s_cause_is_validated_even_if_the_build_passed(tmp_path):
    write(tmp_path, {"ours/causes/site.toml": OWN.replace("?P<tool>", "")})
    [error] = lint(tmp_path, "checking for x... yes\n", "make", "--rules", "ours")["errors"]
    assert error["path"].endswith("site.toml") and "(?P<tool>" in error["message"]


def test_the_first_error_is_quoted_under_parallel_output(tmp_path):
    log = (
        "+ make -j4\ngcc -c a.c -o a.o\na.x:3: error: the widget is bent\n"
        "make[1]: *** [Makefile:5: a.o] Error 1\nmake[1]: *** Waiting for unfinished jobs....\n"
        "b.c:1:1: warning: unused variable 'error'\nmake: *** [Makefile:2: all] Error 2\n"
    )
    finding = only(lint(tmp_path, log, "./configure --prefix=$PREFIX\nmake -j4\nmake install"))
    assert (finding["rule"], finding["line"]) == ("build-failed", 2)
    assert "the widget is bent" in finding["message"]


def test_a_failure_that_the_build_went_on_from_is_none(tmp_path):
    log = f"BUILD START: ['beam-1.0-0.conda']\n+ make check\n{MISSING}make: *** [check] Error 1\n"
    report = lint(tmp_path, log + "+ true\n+ make install\nResource usage summary:\n", "make")
    assert (report["findings"], report["undecided"]) == ([], [])


def test_a_log_that_is_cut_off_is_undecided(tmp_path):
    report = lint(
        tmp_path, "BUILD START: ['beam-1.0-0.conda']\n+ make\ngcc -c a.c -o a.o\n", "make"
    )
    assert report["findings"] == []
    assert ["ends before the build" in each["reason"] for each in report["undecided"]] == [True]


@pytest.mark.parametrize(
    ("last", "is_cut"),
    [
        ("checking for std", True),
        ("-- Looking for pthread.h\n", True),
        ("[ 45%] Building C object a.o\n\n", True),
        ("[3/31] Compiling C object a.o\n", True),
        ("[31/31] Building C object a.o\n", False),
        ("[100%] Built target beam\n", False),
        ("config.status: creating Makefile\n", False),
        ("-- Build files have been written to: /work\n", False),
    ],
)
def test_a_tool_s_own_log_that_is_cut_off(tmp_path, last, is_cut):
    report = lint(tmp_path, f"checking for gcc... gcc\n{last}", "make")
    assert ["ends before" in each["reason"] for each in report["undecided"]] == [True] * is_cut


def spack_finding(folder, log):
    spack_repo(folder, {name: package(name.title(), "return []") for name in ("beam", "wave")})
    return only(check(write(folder, {"build.log": log.encode()}), "--log", "build.log"))


def test_a_fault_is_blamed_on_the_package_whose_section_has_it(tmp_path):
    log = (
        f"==> Installing beam-1.0-{HASH} [1/2]\n==> beam: Executing phase: 'cmake'\n"
        f"==> beam: Successfully installed beam-1.0-{HASH}\n"
        f"==> Installing wave-1.0-{HASH} [2/2]\n==> wave: Executing phase: 'build'\n"
        f"{MISSING}==> Error: ProcessError: Command exited with status 2:\n    'make' '-j2'\n"
    )
    finding = spack_finding(tmp_path, log)
    assert finding["path"].endswith("wave/package.py")
    assert 'depends_on("zlib-api")' in finding["fix"]


def test_spack_s_excerpt_is_joined_where_it_was_wrapped(tmp_path):
    text = f"/tmp/spack-stage/spack-stage-beam-1.0-{HASH}/spack-src{MISSING.strip()}"
    pieces = [text[start : start + 70] for start in range(0, len(text), 70)]
    log = "1 error found in build log:\n  >> 14   " + f"\n{' ' * 10}".join(pieces) + "\n"
    finding = spack_finding(tmp_path, log)
    assert (finding["rule"], "beam" in finding["path"]) == ("requirement-not-found", True)
