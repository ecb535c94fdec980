"""How a finding on a built file reads, and which line of the recipe it stands on."""

from pathlib import Path

import pytest

from sample_recipes._src.foreign import macho, pe
from tests.built.recipes import by_conda, by_spack, only, spack_prefix, spack_recipe, told
from tests.built.toys import below, elf, lint, package

LIB = "lib/libbeam.so"
STACK = "executable-stack"
NO_DRIVER = {LIB: elf(uses=["cuInit"])}


@pytest.mark.parametrize(
    ("names", "listed"),
    [("p", "p"), ("pq", "p and q"), ("pqrs", "p, q, r and s"), ("pqrst", "p, q, r and 2 more")],
)
def test_a_long_list_is_cut(tmp_path, names, listed):
    finding = only(lint(tmp_path, {LIB: elf(uses=list(names))}), "underlinked")
    assert finding["message"].startswith(f"{LIB} uses {listed}, but")


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({LIB: elf(stack=7), "lib/libok.so": elf()}, f"warning: {LIB}"),
        ({"bin/a": elf(stack=7, program=True)}, "note: bin/a"),
        ({"bin/a": elf(stack=7, program=True), LIB: elf(stack=7)}, f"warning: {LIB}, like 1 more,"),
    ],
    ids=["a library", "a program", "both"],
)
def test_executable_stack_names_one_file_and_counts_the_rest(tmp_path, files, start):
    assert told(lint(tmp_path, files), STACK) == [f"{start} asks for an executable stack"]


WAVE = {"needs": ["libwave.so", "libc.so.6"]}
NEEDED = "NEEDED: libwave.so, libc.so.6"
DYLIBS = "links: @rpath/libw.dylib, /usr/lib/libSystem.B.dylib"
DLLS = "links: wave.dll, kernel32.dll"


@pytest.mark.parametrize(
    ("file", "subdir", "evidence"),
    [
        (elf(), "linux-64", []),
        (elf(uses=["gone"]), "linux-64", ["NEEDED: nothing"]),
        (elf(**WAVE), "linux-64", [NEEDED, "RPATH: none"]),
        (elf(**WAVE, rpath="$ORIGIN:$ORIGIN/x"), "linux-64", [NEEDED, "RPATH: $ORIGIN:$ORIGIN/x"]),
        (elf(**WAVE, runpath="$ORIGIN"), "linux-64", [NEEDED, "RUNPATH: $ORIGIN"]),
        (macho(needs=["@rpath/libw.dylib"]), "osx-arm64", [DYLIBS, "RPATH: none"]),
        (pe(uses=["f:wave.dll"]), "win-64", [DLLS, "searches its own folder and PATH"]),
    ],
    ids=["no fault", "no needs", "no path", "RPATH", "RUNPATH", "Mach-O", "PE"],
)
def test_the_evidence_is_in_the_format_s_own_words(tmp_path, file, subdir, evidence):
    report = lint(tmp_path, package({LIB: file}, subdir=subdir))
    assert [r["message"] for f in report["findings"] for r in f["related"]] == evidence


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ('old="-z execstack"\n./configure --with-x \\\n LDFLAGS=-Wl,-z,execstack', 3),
        ("./configure --with-x\nmake LDFLAGS=-Wl,-z,execstack", 2),
        ("make clean\n./configure\nmake", 2),
        ("make deps\ncc a.c -o libbeam.so", 2),
        ("cd src\nmake install", 2),
        ("cd src\nmake", 2),
    ],
    ids=["a flag", "a line", "the configuring call", "the compiler", "make", "make alone"],
)
def test_the_line_in_a_script(tmp_path, script, line):
    finding = only(by_conda(tmp_path, script, {LIB: elf(stack=7)}), STACK)
    assert (finding["path"], finding["line"]) == ("recipe/build.sh", line)


@pytest.mark.parametrize(
    ("old", "new"),
    [('"LDFLAGS=-Wl,-z,execstack"', '"LIBS=-Wl,-z,execstack"'), ("", "")],
    ids=["flag", "call"],
)
def test_a_line_that_no_spec_reaches_is_not_blamed(tmp_path, old, new):
    body = f"""
        variant("old")
        conflicts("+old")
        def install(self, spec, prefix):
            if "+old" in spec:
                configure({old})
            else:
                configure({new})
    """
    recipe = spack_recipe(body).replace("AutotoolsPackage", "Package")
    files = {"beam/package.py": recipe, f"out/{LIB}": elf(stack=7)}
    assert only(lint(tmp_path, files, "beam", "--built=out"), STACK)["line"] == 9


@pytest.mark.parametrize(
    ("flags", "library", "end"),
    [
        ("--with-cuda", NO_DRIVER[LIB], "-lcuda is missing (--with-cuda is passed here)"),
        ("--without-cuda", NO_DRIVER[LIB], "-lcuda is missing (--without-cuda is passed here)"),
        ("--with-mpi", NO_DRIVER[LIB], "-lcuda is missing"),
        ("--with-cuda LDFLAGS=-L/cuda/stubs", elf(rpath="/cuda/stubs"), "/cuda/stubs at run time"),
    ],
    ids=["on", "off", "another feature", "a nearer cause"],
)
def test_the_feature_s_flag_is_named(tmp_path, flags, library, end):
    select = "--select=underlinked,stub-in-rpath"
    [finding] = by_conda(tmp_path, f"./configure {flags}", {LIB: library}, select)["findings"]
    assert finding["message"].endswith(end)


def test_a_spack_variant_is_set_and_not_passed(tmp_path):
    finding = only(by_spack(tmp_path, 'variant("cuda")', NO_DRIVER, spec="+cuda"), "underlinked")
    assert (finding["message"].endswith("(+cuda is set here)"), finding["line"]) == (True, 3)


def test_a_variant_that_the_recipe_has_dropped_is_not_blamed(tmp_path):
    files = {"beam/package.py": spack_recipe("")} | below("out", spack_prefix(NO_DRIVER, cuda=True))
    assert (
        only(lint(tmp_path, files, "beam", "--built=out"), "underlinked")["path"]
        == "beam/package.py"
    )


@pytest.mark.parametrize(
    ("first", "second", "starts"),
    [
        ("/opt/x", "/opt/y/../x", [f"{LIB}, like 1 more, searches /opt/x,"]),
        ("/opt/x", "/opt/y", [f"{LIB} searches /opt/x,", "lib/libio.so searches /opt/y,"]),
        ("x", "y", [f"{LIB} searches x,", "lib/libio.so searches y,"]),
    ],
    ids=["two spellings", "two folders", "two relative folders"],
)
def test_search_folders_are_each_told_once(tmp_path, first, second, starts):
    report = lint(tmp_path, package({LIB: elf(rpath=first), "lib/libio.so": elf(rpath=second)}))
    assert [finding["message"].partition(" which")[0] for finding in report["findings"]] == starts


@pytest.mark.parametrize(("link", "target"), [("gpu", "stubs"), ("stubs", "gpu")])
def test_stubs_folders_are_known_by_either_name_of_a_link(tmp_path, link, target):
    files = {
        LIB: elf(rpath=f"$ORIGIN/{link}"),
        f"lib/{target}/README": "",
        f"lib/{link}": Path(target),
    }
    assert len(told(lint(tmp_path, files), "stub-in-rpath")) == 1
