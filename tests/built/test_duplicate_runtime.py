import pytest

from tests.built.recipes import by_conda, only
from tests.built.toys import elf, lint, said, undecided

RULE = "duplicate-runtime"
LIB = "lib/libbeam.so"


def needing(*names):
    return elf(needs=names, rpath="$ORIGIN")


@pytest.mark.parametrize(
    ("needs", "given", "answer"),
    [
        (["libmpi.so.12", "libmpi.so.40"], [], "yes"),
        (["libmpi.so.40", "libmpich.so.12"], ["libmpi.so.40", "libmpich.so.12"], "yes"),
        (["libmpi.so.40", "libmpich.so.12"], ["libmpi.so.40"], "unknown"),
        (["libmpi.so.40", "libmpich.so.12"], ["libmpich.so.12"], "unknown"),
        (["libmpi.so", "libmpi.so.40"], [], "unknown"),
        (["libmpi.so.40", "libmpi.so.40.1"], [], "unknown"),
        (["libmpi.so.40", "libgomp.so.1"], [], "no"),
        (["libm.so.6", "libc.so.6", "libwave.so"], [], "no"),
    ],
    ids=[
        "two major versions",
        "two files",
        "only the first is given",
        "only the second is given",
        "one has no version",
        "one major version",
        "two kinds",
        "no runtimes",
    ],
)
def test_whether_two_names_are_two_runtimes(tmp_path, needs, given, answer):
    files = {LIB: needing(*needs)} | {f"lib/{name}": elf() for name in given}
    report = lint(tmp_path, files, f"--select={RULE}")
    assert said(report) == [f"warning {RULE}"] * (answer == "yes")
    assert ("may be links to one" in undecided(report)) == (answer == "unknown")
    assert bool(undecided(report)) == (answer == "unknown")


def test_the_library_that_brings_both_has_the_finding_and_each_chain_is_shown(tmp_path):
    files = {
        "lib/libapp.so": needing("libbeam.so"),
        LIB: needing("libmpi.so.40", "libio.so"),
        "lib/libio.so": needing("libmpi.so.12"),
    }
    finding = only(lint(tmp_path, files), RULE)
    assert finding["message"] == f"{LIB} loads more than one MPI: libmpi.so.12 and libmpi.so.40"
    assert [(each["path"], each["message"]) for each in finding["related"]] == [
        (LIB, f"{LIB} -> libmpi.so.40"),
        ("lib/libio.so", f"{LIB} -> libio.so -> libmpi.so.12"),
    ]


def test_the_finding_moves_to_the_flag_that_asked_for_the_runtime(tmp_path):
    report = by_conda(
        tmp_path, "./configure --with-mpi", {LIB: needing("libmpi.so.12", "libmpi.so.40")}
    )
    assert only(report, RULE)["message"].endswith("(--with-mpi is passed here)")
