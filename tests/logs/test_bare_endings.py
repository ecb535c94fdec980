"""Logs with no builder's last word, which only their own lines show to have failed or gone on."""

from tests.logs.toys import cases, conda, read_out, reported

CTEST = """1/1 Test #1: t ................................***Failed    0.00 sec

0% tests passed, 1 tests failed out of 1

The following tests FAILED:
\t  1 - t (Failed)
Errors while running CTest
Use "--rerun-failed --output-on-failure" to re-run the failed cases verbosely."""
MESON = "[1/1] Linking target t\n1/1 beam:t {}   0.01s   exit status 1\n\nFull log written to t"
CP = "cp: cannot stat 'nope': No such file or directory"
ODD = "ranlib: failed to index a.a"
NO_CLEAN = "make: *** No rule to make target 'clean'.  Stop."
NO_LIBRARY = """/usr/bin/ld: cannot find -lnope: No such file or directory
collect2: error: ld returned 1 exit status"""
NO_SYMBOL = """/usr/bin/ld: /tmp/a.o: in function `main':
a.c:(.text+0xa): undefined reference to `wave'
collect2: error: ld returned 1 exit status"""
FALLBACK = "gcc a.c -lnope || gcc a.c"
BROKEN = "gcc -c a.c\na.c:1:1: error: odd\nmake: *** [Makefile:2: a.o] Error 1"
FAILED, UNDECIDED = ["build-failed"], ["undecided"]


@cases(
    ("log", "expected"),
    {
        "ctest": (CTEST, FAILED),
        "ctest, and the script went on": (f"+ ctest\n{CTEST}\n+ true", []),
        "ctest, and then it installs": (f"{CTEST}\n-- Installing: /p/lib/libbeam.so", []),
        "meson test": (MESON.format("FAIL"), FAILED),
        "meson test runs out of time": (MESON.format("TIMEOUT"), FAILED),
        "a test that is meant to fail": (MESON.format("EXPECTEDFAIL"), []),
        "a trace ends on a complaint": (f"+ cp nope /p/bin\n{CP}", FAILED),
        "of a program with a folder": (f"+ /bin/cp nope /p/bin\n{CP}", FAILED),
        "which is excused": (f"+ cp nope /p/bin\n{CP}\n+ true", []),
        "which is another program's": (f"+ ./install.sh\n{ODD}", UNDECIDED),
        "which is a warning": ("+ cp a b\ncp: warning: cannot keep the times", []),
        "a complaint and no trace": (f"gcc -c a.c\n{ODD}", UNDECIDED),
        "make gives up": (NO_CLEAN, FAILED),
        "and work goes on": (f"{NO_CLEAN}\ngcc a.c", UNDECIDED),
        "after a failed link": (f"{NO_LIBRARY}\nmake: *** [all] Error 1\ngcc a.c", UNDECIDED),
        "in other jobs": (f"{BROKEN}\nmake: *** Waiting for unfinished jobs....\ngcc b.c", FAILED),
        "under make -k": (
            f"{BROKEN}\ngcc -c b.c\nmake: Target 'all' not remade because of errors.",
            FAILED,
        ),
        "below an inner make": ("make[1]: *** [Makefile:2: a.o] Error 1\ngcc -c b.c", FAILED),
        "a link with a fallback": (f"{FALLBACK}\n{NO_LIBRARY}", UNDECIDED),
        "for a symbol": (f"{FALLBACK}\n{NO_SYMBOL}\ngcc -c b.c", UNDECIDED),
        "in a trace": (f"+ gcc a.c -lnope\n{NO_LIBRARY}\n+ gcc a.c", UNDECIDED),
        "that fails too": (
            f"{FALLBACK}\n{NO_LIBRARY}\nmake: *** [all] Error 1",
            ["cannot-find-library"],
        ),
        "that only gives up": (f"gcc a.c -lnope || exit 1\n{NO_LIBRARY}", ["cannot-find-library"]),
    },
)
def test_how_it_ended(tmp_path, log, expected):
    report = reported(tmp_path, log, conda())
    said = [each["rule"] for each in report["findings"]]
    assert (said or ["undecided"] * len(report["undecided"])) == expected


@cases(
    "log",
    {
        "after one that was passed over": f"{NO_CLEAN}\n{BROKEN}",
        "before output that came late": f"{BROKEN}\ngcc -c b.c\nERROR: Job failed: exit code 1",
    },
)
def test_the_error_that_stopped_it(tmp_path, log):
    [finding] = read_out(tmp_path, reported(tmp_path, log, conda()))
    assert finding.message.endswith(": odd")
