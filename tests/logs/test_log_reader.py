"""The log reader on large, endless and arbitrary input."""

import gzip
import io
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipelint.checks.logs import CHECKS
from recipelint.knowledge import Knowledge
from recipelint.model.logs import LoggedBuild
from recipelint.model.places import InputError
from recipelint.readers.logs import configure, facts, is_prefix_log, lines, read_log

KNOWLEDGE = Knowledge()
FAULT = b"cc a.o -o beam\nld: cannot find -lcuda\n"
PIECES = [
    *("\n", "\n", "\n", "\r", " ", "    ", "'", '"', "x", "cuda", ": ", "...", "... ", "no", "yes"),
    *(
        "+ ./configure ",
        "+ cmake ",
        "==> ",
        "--with-cuda",
        "-D",
        "-DUSE_CUDA=ON",
        "=",
        " -o ",
        "-l",
    ),
    *("ld: cannot find -l", "undefined reference to `", "ld.lld: error: undefined symbol: "),
    *("warning: libx.so, needed by y, not found", "x.so: error adding symbols: DSO missing"),
    *(
        "make: *** [",
        "] Error 1",
        "FAILED: ",
        "conftest",
        "configure:1: ",
        "configure: ",
        "error: ",
    ),
    *("checking ", "for ", "result: ", "WARNING: ", "unrecognized options: ", "disabling "),
    *("but they are set to NOTFOUND.", 'linked by target "', "-- Could NOT find ", "-NOTFOUND"),
    *("Manually-specified variables were not used", 'ERROR: Unknown options: "', "Build Options: "),
    *("# This is the CMakeCache file.", ":BOOL=", ":FILEPATH=", "\x1b[", "é", " │ ", "/"),
]
LOGS = st.lists(st.sampled_from(PIECES), max_size=60).map(lambda parts: "".join(parts).encode())


class Repeated(io.RawIOBase):
    """A stream that cannot seek, and is never in memory as a whole."""

    def __init__(self, block, times, last):
        self.blocks = iter([*[block] * times, last])

    def read(self, size=-1):
        return next(self.blocks, b"")


@pytest.mark.parametrize("block", [b"cc -c a.c -o a.o\n" * 60_000, b"x" * 1_000_000])
def test_memory_stays_flat(block):
    tracemalloc.start()
    [log] = read_log("build.log", Repeated(block, 40, b"\n" + FAULT))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    [error] = log.missing_libraries
    assert (error.target, error.line.at.line) == ("beam", 40 * block.count(b"\n") + 3)
    assert peak < 10_000_000


def test_a_log_past_the_limit_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(lines, "MAX_LOG_BYTES", 1 << 20)
    with pytest.raises(InputError, match="limit"):
        read_log("build.log", io.BytesIO(gzip.compress(b"\n" * (3 << 20))))


def test_faults_past_the_limit_leave_a_gap():
    text = "".join(f"ld: cannot find -lx{n}\nld returned 1 exit status\n" for n in range(500))
    [log] = read_log("build.log", io.BytesIO(text.encode()))
    assert len(log.missing_libraries) == facts.MAX_FAULTS
    assert [str(facts.MAX_FAULTS) in gap.reason for gap in log.gaps] == [True]


@given(LOGS | st.binary(max_size=200).map(lambda data: b"\n" * 5000 + data))
def test_any_log_is_read_and_judged(data):
    logs = read_log("build.log", io.BytesIO(data))
    last = data.count(b"\n") + data.count(b"\r") + 1
    for finding in (
        f for log in logs for f in CHECKS.run(LoggedBuild(log, (), log.calls), KNOWLEDGE)
    ):
        assert 1 <= finding.at.line <= last


@given(LOGS, st.integers(1, 400))
def test_where_a_block_ends_makes_no_difference(data, cut):
    data = b"+ make\n" + data
    pieces = Repeated(data[: cut + 6], 1, data[cut + 6 :])
    assert read_log("build.log", pieces) == read_log("build.log", io.BytesIO(data))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (".spack/spack-build-out.txt.gz", True),
        (".spack/archived-files/spack-src/config.log", True),
        (".spack/archived-files/CMakeCache.txt", True),
        (".spack/spack-build-env.txt", False),
        ("share/config.log", False),
    ],
)
def test_logs_in_a_spack_prefix(path, expected):
    assert is_prefix_log(path) is expected


def test_an_endless_configure_hides_no_failed_link(monkeypatch):
    monkeypatch.setattr(configure, "MAX_MESSAGES", 10)
    [log] = read_log("build.log", io.BytesIO(b"checking for x... yes\n" * 20 + FAULT))
    assert [gap.at.line for gap in log.gaps] == [11]
    assert len(log.missing_libraries) == 1
