"""Files for another processor or system than their package."""

import pytest

from sample_recipes._src.foreign import macho, pe, universal
from tests.built.toys import AARCH64, I386, X86_64, below, elf, feedstock, lint, package

SITE = "lib/python3.12/site-packages/beam"
ARM, INTEL = elf(program=True, target=AARCH64), elf(program=True)
INTEL_32 = elf(program=True, target=I386)
NATIVE = {"lib/libbeam.so": elf()}


def module(target=X86_64):
    return elf(["PyInit_core"], target=target)


def static_program(target):
    """Its second program header, the dynamic segment's, is blanked."""
    data, start = elf(program=True, target=target), 64 + (56 if target[0] == 64 else 32)
    return data[:start] + bytes(4) + data[start + 4 :]


def archive(member):
    return b"!<arch>\n" + b"a.o/".ljust(48) + str(len(member)).encode().ljust(10) + b"`\n" + member


def found(folder, files, *args):
    return lint(folder, files, *args, "--select=wrong-machine")["findings"]


ON_LINUX = {
    "a native program": ({"bin/beam": INTEL}, None),
    "a program": ({"bin/beam": ARM}, "error"),
    "a program beside native files": (NATIVE | {"bin/beam": ARM}, "error"),
    "a static program": ({"bin/beam": static_program(AARCH64)}, "error"),
    "a library": ({"lib/libbeam.so": elf(target=AARCH64)}, "error"),
    "a static library": ({"lib/libbeam.a": archive(elf(target=AARCH64))}, "error"),
    "a static library of bitcode": ({"lib/libbeam.a": archive(b"BC\xc0\xde" * 8)}, None),
    "a program for Windows": ({"bin/beam.exe": pe(program=True)}, "warning"),
    "a 32-bit program": ({"bin/beam": INTEL_32}, None),
    "a 32-bit static program": ({"bin/beam": static_program(I386)}, None),
    "a 32-bit library": ({"lib/libbeam.so": elf(target=I386)}, "error"),
    "a 32-bit static library": ({"lib/libbeam.a": archive(elf(target=I386))}, "error"),
    "test data": ({"share/beam/tests/probe": ARM}, None),
    "a cross toolkit's folder": ({"targets/aarch64-linux/lib/liba.so": elf(target=AARCH64)}, None),
    "a named program beside a native one": ({"bin/beam": INTEL, "bin/beam-aarch64": ARM}, None),
    "a named program alone": ({"bin/beam-aarch64": ARM}, "error"),
    "a private program alone": ({"libexec/beam/probe": ARM}, "warning"),
    "a private program beside native files": (NATIVE | {"libexec/beam/probe": ARM}, "note"),
    "a private program that is named": ({"libexec/beam/probe-aarch64": ARM}, None),
    "a private program for Windows": ({"libexec/beam/probe.exe": pe(program=True)}, None),
    "an extension": (NATIVE | {f"{SITE}/core.so": module(AARCH64)}, "error"),
    "an extension with a native twin": (
        {f"{SITE}/core.a.so": module(), f"{SITE}/core.b.so": module(AARCH64)},
        None,
    ),
    "an extension in a named folder": ({f"{SITE}/aarch64/core.so": module(AARCH64)}, None),
    "a private library that is no extension": ({f"{SITE}/a.so": elf(target=AARCH64)}, "warning"),
}


@pytest.mark.parametrize(("files", "level"), ON_LINUX.values(), ids=ON_LINUX)
def test_in_a_package_for_linux_64(tmp_path, files, level):
    levels = [each["severity"] for each in found(tmp_path, package(files))]
    assert levels == ([level] if level else [])


@pytest.mark.parametrize(
    ("subdir", "files", "count"),
    [
        ("win-64", {"Scripts/beam.exe": pe(program=True, machine="x86")}, 0),
        ("win-arm64", {"Scripts/beam.exe": pe(program=True, machine="x86")}, 0),
        ("linux-aarch64", {"bin/beam": INTEL_32}, 1),
        ("linux-ppc64le", {"bin/beam": INTEL_32}, 1),
        ("osx-64", {"bin/beam": INTEL_32}, 1),
    ],
)
def test_which_systems_run_a_32_bit_x86_program(tmp_path, subdir, files, count):
    assert len(found(tmp_path, package(files, subdir=subdir))) == count


def test_a_package_that_is_named_for_another_machine(tmp_path):
    assert found(tmp_path, package({"libexec/probe": ARM}, name="beam-aarch64")) == []


def wheel(tag, files):
    return files | {"beam-1.0.dist-info/WHEEL": f"Tag: py3-none-{tag}\n"}


CORE = {"site-packages/beam/core.so": module()}
ANYWHERE = "site-packages/beam/core.so is for linux-64, but the package says that it runs anywhere"
MESSAGES = {
    "one file": (
        package({"bin/a": ARM}),
        "bin/a is for linux-aarch64, but the package is for linux-64. Build it",
    ),
    "two files": (package({"bin/a": ARM, "bin/b": ARM}), "bin/a and bin/b are for linux-aarch64"),
    "half of a universal wheel": (
        wheel("macosx_11_0_universal2", {"beam/core.so": macho(["PyInit_core"])}),
        "beam/core.so is for osx-arm64, but the wheel is for osx-64",
    ),
    "noarch": (package(CORE, subdir="noarch"), f"{ANYWHERE}. Remove noarch"),
    "a pure wheel": (wheel("any", CORE), f"{ANYWHERE}. Give the wheel a platform tag"),
    "a pure wheel with a second tag": (wheel("any.wasm32", CORE), ANYWHERE),
}


@pytest.mark.parametrize(("files", "start"), MESSAGES.values(), ids=MESSAGES)
def test_the_message(tmp_path, files, start):
    [finding] = found(tmp_path, files)
    assert f"{finding['message']}. {finding['fix']}".startswith(start)


BOTH = universal(macho(["PyInit_core"]), macho(["PyInit_core"], machine="x86_64"))
RIGHT = {
    "a universal wheel": wheel("macosx_11_0_universal2", {"beam/core.so": BOTH}),
    "a wheel with a platform's tag too": wheel("any.linux_x86_64", CORE),
    "files that claim no platform": CORE,
    "a wheel for an unknown platform": wheel("freebsd_14_0_amd64", CORE),
    "noarch with a helper": package({"site-packages/beam/probe": INTEL}, subdir="noarch"),
    "noarch with a static helper": package({"bin/a": static_program(X86_64)}, subdir="noarch"),
    "noarch with a choice": package(CORE | {"beam/arm/core.so": module(AARCH64)}, subdir="noarch"),
    "noarch named for its machine": package(CORE, name="beam_linux-64", subdir="noarch"),
}


@pytest.mark.parametrize("files", RIGHT.values(), ids=RIGHT)
def test_no_wrong_claim(tmp_path, files):
    assert found(tmp_path, files) == []


@pytest.mark.parametrize(
    ("built", "selector", "place"),
    [
        (package(CORE, subdir="noarch"), "", ("recipe/meta.yaml", 5)),
        (package({"bin/beam": ARM}), "  # [osx]", ("recipe/build.sh", 1)),
    ],
    ids=["noarch", "noarch only elsewhere"],
)
def test_the_line_to_edit(tmp_path, built, selector, place):
    recipe = feedstock("./configure", f"build:\n  noarch: python{selector}\n")
    [finding] = found(tmp_path, recipe | below("pkg", built), "recipe", "--built=pkg")
    assert (finding["path"], finding["line"]) == place
