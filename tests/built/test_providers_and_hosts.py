"""underlinked: who may supply the symbols that a file's own libraries lack."""

import pytest

from sample_recipes._src.foreign import macho, pe
from tests.built.recipes import by_wheel, only
from tests.built.toys import AARCH64, below, elf, installed, lint, package, said, undecided

RULE = "underlinked"
LIBC = "libc.so.6"
NEAR = "$ORIGIN:$ORIGIN/..:$ORIGIN/../lib"


def lib(defines="", uses="", needs="", **more):
    return elf(defines.split(), uses.split(), needs.split(), rpath=NEAR, **more)


def program(defines="", uses="", needs=""):
    return lib(defines, uses, needs, program=True)


def opener(defines="", needs="", **more):
    return lib(defines, "dlopen", f"{needs} {LIBC}", **more)


def outcome(folder, files, env=None, depends=()):
    """The severity and the excuse of each finding, or else what is undecided."""
    inputs = below("out", package(files, depends)) | below("env", env or {})
    report = lint(
        folder, inputs, "out", f"--select={RULE}", "--show-notes", *["--prefix=env"] * bool(env)
    )
    found = [
        f"{f['severity']} {f['message'].partition('; ')[2]}".strip() for f in report["findings"]
    ]
    return found or undecided(report).partition("may come from ")[2].partition(",")[0]


QUIET, ERROR, WARNING = "", ["error"], ["warning"]
NO_HOST, NO_LIBRARY = "a plugin's host", "libraries that it needs"
NOT_SHOWN = [
    "warning it works only in a program that has loaded that library, and none is shown to"
]

CORE, PLUGIN = "lib/libcore.so", "lib/core/tcp.so"
LOGS = {PLUGIN: lib(uses="log_line")}
LIBLOG = {"lib/liblog.so": lib("log_line")}
HUB = {"bin/a": program(uses="dlopen", needs=LIBC), "lib/core/net/hub.so": lib("log_line")}
LEANS = ["note it works once another plugin has been loaded"]

# fmt: off
OWN_HOSTS = {
    "the host defines it": ({CORE: opener("log_line")} | LOGS, QUIET),
    "the host loads it": ({CORE: opener(needs="liblog.so")} | LIBLOG | LOGS, QUIET),
    "the host loads a known library": (
        {CORE: opener(needs="libmpi.so.40"), PLUGIN: lib(uses="MPI_Init")}, QUIET),
    "the host loads the GPU driver": (
        {CORE: opener(needs="libcuda.so.1"), PLUGIN: lib(uses="cuInit")}, ERROR),
    "the host does not load it": ({CORE: opener()} | LIBLOG | LOGS, NOT_SHOWN),
    "the library opens nothing": ({CORE: lib("log_line", needs=LIBC)} | LOGS, NOT_SHOWN),
    "an absent library may open it": ({CORE: lib("log_line", needs="libgone.so")} | LOGS, QUIET),
    "a plugin that opens others": ({"lib/core/hub.so": opener("log_line")} | LOGS, QUIET),
    "a plugin in another folder defines it": (HUB | LOGS, LEANS),
    "a plugin defines a part": (HUB | {PLUGIN: lib(uses="log_line log_end")}, WARNING),
    "a plugin that only links the host": (
        {CORE: opener(), "lib/core/udp.so": lib("log_line", needs="libcore.so")} | LOGS, LEANS),
    "a plugin that links it": (
        {CORE: lib(), "lib/core/udp.so": lib("log_line", needs="tcp.so")} | LOGS, QUIET),
    "a program exports it": (
        {"bin/a": program("log_line"), "lib/libbeam.so": lib(uses="log_line")}, QUIET),
    "a public library has no host": (
        {CORE: opener("log_line"), "lib/libbeam.so": lib(uses="log_line")}, ERROR),
    "a public library with an entry point": (
        {CORE: opener("log_line"), "lib/libbeam.so": lib("JNI_OnLoad", "log_line")}, QUIET),
    "a Python extension": (
        {CORE: opener("log_line"), "lib/core/m.so": lib("PyInit_m", "log_line")}, ERROR),
    "the interpreter has it": ({"lib/core/m.so": lib("PyInit_m", "PyErr_Clear")}, QUIET),
    "a program with an entry point": ({"bin/a": program("get_module", "log_line")}, ERROR),
    "any host has libm": ({CORE: lib(), PLUGIN: lib(uses="cos")}, QUIET),
    "not any has zlib": ({CORE: lib(), PLUGIN: lib(uses="deflate")}, ERROR),
    "the host may be a package that needs this one": (LOGS, NO_HOST),
    "the entry point names another host": (
        {"bin/a": program(), PLUGIN: lib("Pg_magic_func", "palloc")}, NO_HOST),
}

HELP = {"lib/libhelp.so": lib(uses="log_line")} | LIBLOG
IO, NET = {"lib/core/io.so": lib(needs="libhelp.so")}, {"lib/core/net.so": lib(needs="liblog.so")}
GOOD = {"bin/good": program(needs="libhelp.so liblog.so")}
BAD = {"bin/bad": program(needs="libhelp.so")}
TOGETHER = ["warning the package's own files load it together with what it lacks"]

EXCUSES = {
    "nothing loads it": (HELP, ERROR),
    "the provider needs it": (
        HELP | {"lib/liblog.so": lib("log_line", needs="libhelp.so")},
        ["warning the two need each other"]),
    "each user has the provider": (HELP | GOOD, TOGETHER),
    "one user has not": (HELP | GOOD | BAD, ERROR),
    "a plugin's host has the provider": (HELP | IO | {CORE: opener(needs="liblog.so")}, TOGETHER),
    "a program has no host": (HELP | BAD | {CORE: opener(needs="liblog.so")}, ERROR),
    "another plugin has the provider": (
        HELP | IO | NET | {CORE: opener()},
        ["warning only plugins load it, and it works once another plugin has loaded the rest"]),
    "no other plugin has": (HELP | IO | {CORE: opener()}, ERROR),
    "nothing opens the plugins": (HELP | IO | NET, ERROR),
    "a program loads it as well": (HELP | IO | NET | BAD | {CORE: opener()}, ERROR),
    "no plugin loads it": (HELP | NET | {CORE: opener()}, ERROR),
    "it wraps most of the provider": (
        {"lib/libspy.so": lib("put get spy _init _fini", "real_put"),
         "lib/libdb.so": lib("put get real_put")}, ["warning it looks made for preloading"]),
    "it shares half of its names": (
        {"lib/libspy.so": lib("put spy _init", "real_put"),
         "lib/libdb.so": lib("put real_put _init")}, ERROR),
    "a program is not preloaded": (
        {"bin/spy": program("put", "real_put"), "lib/libdb.so": lib("put real_put")}, ERROR),
}
# fmt: on


@pytest.mark.parametrize("case", OWN_HOSTS)
def test_hosts_in_the_package(tmp_path, case):
    files, expected = OWN_HOSTS[case]
    assert outcome(tmp_path, files) == expected


@pytest.mark.parametrize("case", EXCUSES)
def test_a_library_that_works_in_its_usual_use(tmp_path, case):
    files, expected = EXCUSES[case]
    assert outcome(tmp_path, files) == expected


@pytest.mark.parametrize(
    ("depends", "expected"),
    [([], WARNING), (["libgcc"], WARNING), (["server"], NO_HOST)],
    ids=["none", "of known contents", "of unknown contents"],
)
def test_the_host_may_be_a_dependency_that_was_not_given(tmp_path, depends, expected):
    assert outcome(tmp_path, {"bin/a": program()} | LOGS, depends=depends) == expected


@pytest.mark.parametrize(
    ("symbol", "expected"), [("core_log", QUIET), ("log_line", NOT_SHOWN)], ids=["own", "not own"]
)
def test_a_host_that_opens_through_a_dependency_supplies_its_own_symbols(
    tmp_path, symbol, expected
):
    env = installed("tools", {"lib/libmodules.so": opener()} | LIBLOG)
    files = {CORE: lib("core_log", needs="libmodules.so liblog.so"), PLUGIN: lib(uses=symbol)}
    assert outcome(tmp_path, files, env, ["tools"]) == expected


def server(files, name="server"):
    return installed(name, files | LIBLOG)


HUB = {"lib/libhub.so": opener(needs="liblog.so")}
NAMING = {"lib/libhub.so": opener(needs="liblog.so", sections={".rodata": b"\0libtcp.so\0"})}
NAMING_ONLY = {"lib/libmap.so": lib(sections={".rodata": b"\0libtcp.so\0"})}
OWN_FOLDER = {"lib/mods/README": ""}

# fmt: off
OTHER_HOSTS = {
    "in its folder": ("lib/mods", server(HUB | OWN_FOLDER), [], QUIET),
    "below its folder": ("lib/mods/net", server(HUB | OWN_FOLDER), [], QUIET),
    "in its folder, but it opens nothing": (
        "lib/mods", server({"lib/libhub.so": lib(needs="liblog.so")} | OWN_FOLDER), [], NOT_SHOWN),
    "in its folder, with a plugin that has it": (
        "lib/mods",
        server({"lib/libhub.so": opener(), "lib/mods/a.so": lib(needs="liblog.so libhub.so")}),
        [], NOT_SHOWN),
    "in its folder, with a plugin that opens others": (
        "lib/mods", server({"lib/mods/a.so": opener(needs="liblog.so")}), [], QUIET),
    "in its folder, and an absent library may open it": (
        "lib/mods", server({"lib/libhub.so": lib(needs="liblog.so libgone.so")} | OWN_FOLDER),
        [], QUIET),
    "in an unrelated folder": ("lib/mods", server(HUB), ["server"], NOT_SHOWN),
    "named for the package": ("lib/server-2/net", server(HUB), ["server"], QUIET),
    "named for a package that it does not need": ("lib/server-2", server(HUB), [], NOT_SHOWN),
    "named for the opening library": ("lib/hubmods", server(HUB), ["server"], QUIET),
    "named for another library": ("lib/logmods", server(HUB), ["server"], NOT_SHOWN),
    "named for too short a name": ("lib/gdata", server(HUB, "gd"), ["gd"], NOT_SHOWN),
    "named for a short name": ("lib/gdbmods", server(HUB, "gdb"), ["gdb"], QUIET),
    "named for a library of a plain prefix": ("lib/hubmods", HUB | LIBLOG, [], QUIET),
    "the host names the file": (
        "lib/mods", server(NAMING | {"lib/libnet.so": opener()}), ["server"], QUIET),
    "a library that opens nothing names it": (
        "lib/mods", server(HUB | NAMING_ONLY), ["server"], NOT_SHOWN),
    "a program exports it": (
        "lib/mods", installed("server", {"bin/a": program("log_line")}), [], QUIET),
    "a program exports a copy of a library": (
        "lib/mods", server({"bin/a": program("log_line")}), [], NOT_SHOWN),
}
# fmt: on


@pytest.mark.parametrize("case", OTHER_HOSTS)
def test_hosts_in_other_packages(tmp_path, case):
    folder, env, depends, expected = OTHER_HOSTS[case]
    files = {f"{folder}/libtcp.so": lib(uses="log_line")}
    assert outcome(tmp_path, files, env, depends) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [({"bin/postgres": program("log_line")}, QUIET), ({"bin/postgres": program()}, NOT_SHOWN)],
    ids=["exported", "only in a library"],
)
def test_a_plugin_with_an_entry_point_takes_the_program_s_copy(tmp_path, files, expected):
    assert outcome(tmp_path, {PLUGIN: lib("Pg_magic_func", "log_line")}, server(files)) == expected


def test_a_package_that_is_not_installed_with_it_is_no_host(tmp_path):
    files = below("a", package({"bin/a": program()} | LOGS))
    files |= below("b", package({"bin/b": program("log_line")}, name="other"))
    assert said(lint(tmp_path, files, "a", "b")) == [f"warning {RULE}"]


def needing(library):
    return {"lib/libbeam.so": lib(uses="log_line", needs=f"{library} {LIBC}")}


@pytest.mark.parametrize(
    ("files", "depends", "expected"),
    [
        (needing("libm.so.6"), [], ERROR),
        (needing("libwave.so"), [], NO_LIBRARY),
        (needing("libcurl.so.4"), [], NO_LIBRARY),
        (needing("libz.so.1"), [], ERROR),
        (needing("libz.so.1") | {"lib/libz.so.1": b"\x7fELF"}, [], NO_LIBRARY),
        (needing("libwave.so") | {"lib/libwave.so": lib()}, [], ERROR),
        (needing("libwave.so") | {"opt/libwave.so": lib()}, [], ERROR),
        (needing("libwave.so") | {"opt/libwave.so": lib()}, ["wave"], NO_LIBRARY),
    ],
    ids=[
        "the system's",
        "unknown",
        "known by name only",
        "known in full",
        "corrupt",
        "given",
        "out of reach",
        "out of reach, and a dependency may bring another",
    ],
)
def test_a_library_in_the_load_that_may_define_it(tmp_path, files, depends, expected):
    assert outcome(tmp_path, files, depends=depends) == expected


@pytest.mark.parametrize(
    ("library", "expected"),
    [("/usr/lib/libSystem.B.dylib", [f"error {RULE}"]), ("@rpath/libwave.dylib", [])],
)
def test_on_macos_the_linker_would_have_bound_a_system_library_s_symbol(
    tmp_path, library, expected
):
    files = package(
        {"bin/a": macho(uses=["gone"], needs=[library], program=True)}, subdir="osx-arm64"
    )
    assert said(lint(tmp_path, files), RULE) == expected


@pytest.mark.parametrize(("library", "fires"), [("libm.so.6", True), ("libglib-2.0.so.0", False)])
def test_a_library_that_a_wheel_leaves_to_the_system_may_define_it(tmp_path, library, fires):
    files = {"beam/m.so": elf(["PyInit_m"], ["g_free"], [library])}
    assert len(said(by_wheel(tmp_path, ["manylinux_2_17_x86_64"], files), RULE)) == fires


USER = {"lib/libbeam.so": elf(uses=["log_line"], rpath="$ORIGIN/private")}
DEFINER = elf(["log_line"])


@pytest.mark.parametrize(
    ("path", "file", "is_named"),
    [
        ("lib/liblog.so", DEFINER, True),
        ("lib64/liblog.so", DEFINER, True),
        ("lib/private/liblog.so", DEFINER, True),
        ("lib/other/liblog.so", DEFINER, False),
        ("lib/log.so", DEFINER, False),
        ("lib/liblog.so", elf(["log_line"], target=AARCH64), False),
        ("lib/liblog.so", "INPUT(liblog.so.1)", False),
        ("lib/libblas.so.3", DEFINER, True),
        ("lib/libgomp.so.1", DEFINER, True),
        ("lib/libtsan.so.2", DEFINER, False),
    ],
    ids=[
        "beside it",
        "public",
        "on its search path",
        "private",
        "not named as a library",
        "for another machine",
        "a linker script",
        "a known library",
        "the compiler's",
        "a sanitizer",
    ],
)
def test_providers_that_the_linker_could_be_given(tmp_path, path, file, is_named):
    files = below("out", USER) | {f"env/{path}": file}
    finding = only(lint(tmp_path, files, "out", "--prefix=env"), RULE)
    assert [each["path"] for each in finding["related"][1:]] == [f"env/{path}"] * is_named


def test_a_program_is_no_provider_whatever_its_name(tmp_path):
    files = {"bin/a": program(uses="log_line"), "lib/liblog.so": program("log_line")}
    assert only(lint(tmp_path, files), RULE)["message"].endswith("nothing that defines it")


def test_four_providers_are_named_at_most(tmp_path):
    files = {f"lib/lib{name}.so": elf([name]) for name in "pqrst"}
    files["lib/libbeam.so"] = elf(uses=list("pqrst"))
    assert only(lint(tmp_path, files), RULE)["fix"].startswith("Link with -lp -lq -lr -ls,")


def test_a_dll_is_a_provider(tmp_path):
    files = {
        "beam.dll": pe(uses=["wave:wave.dll"], unlisted=["wave.dll"]),
        "wave.dll": pe(["wave"]),
    }
    assert only(lint(tmp_path, files), RULE)["message"].endswith("wave.dll would")


@pytest.mark.parametrize(
    ("file", "fires"),
    [(elf(["PyInit_m"]), True), (elf(["PyInit_m"], program=True), False), (elf(["Init_m"]), False)],
    ids=["a Python extension", "a program with one built in", "for another host"],
)
def test_only_an_extension_ties_a_noarch_package_to_one_machine(tmp_path, file, fires):
    report = lint(tmp_path, package({"site-packages/beam/m.so": file}, subdir="noarch"))
    assert len(said(report, "wrong-machine")) == fires
