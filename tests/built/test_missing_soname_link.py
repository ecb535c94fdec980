from pathlib import Path

import pytest

from sample_recipes._src.foreign import macho, pe
from tests.built.told import (
    app,
    cases,
    conda,
    env,
    on_macos,
    on_windows,
    outputs,
    plain,
    recipe,
    told,
)
from tests.built.toys import below, elf, lint, package, said

NAME = "libbeam.so.1"
LIBRARY = elf(soname=NAME)
REAL, COPY = {f"lib/{NAME}.2": LIBRARY}, {"lib/libbeam.so": LIBRARY}
TOLD = f"warning *lib/{NAME}.2 calls itself {NAME}, and no file or link has that name*"
WHEEL = {"beam-1.0.dist-info/WHEEL": "Tag: py3-none-linux_x86_64\n"}
MAC = {"lib/libbeam.1.2.dylib": macho(name="@rpath/libbeam.1.dylib")}


@cases(
    {
        "no link": (conda(REAL), TOLD),
        "told once": (conda(REAL | COPY), TOLD),
        "a broken link": (conda(REAL | {f"lib/{NAME}": Path("gone")}), TOLD),
        "whatever the dependencies": (conda(REAL, ["wave"]), TOLD),
        "macOS": (on_macos(MAC), "warning *calls itself libbeam.1.dylib*"),
        "a link": (conda(REAL | {f"lib/{NAME}": Path(f"{NAME}.2")}),),
        "in a dependency": (conda(COPY, ["wave"]) | env("wave", {f"lib/{NAME}": LIBRARY}),),
        "perhaps in a dependency": (conda(COPY, ["wave"]), "undecided*"),
        "perhaps in another output": (
            conda(REAL) | recipe(more=outputs("beam", "libbeam")),
            "undecided*",
        ),
        "only a copy": (conda(COPY), f"warning *lib/libbeam.so calls itself {NAME}*"),
        "perhaps a copy under another number": (
            conda({"lib/libbeam.so.2": LIBRARY}, ["wave"]),
            "undecided*",
        ),
        "needed, among plain files": (plain(REAL | {"bin/app": app(NAME)}), TOLD),
        "needed, and a dependency is not given": (
            conda(REAL | {"bin/app": app(NAME)}, ["wave"]),
            TOLD,
        ),
        "a DLL in capitals": (on_windows({"Library/bin/Beam.DLL": pe(["f"])}),),
        "a wheel": (plain(REAL | WHEEL),),
        "a SONAME that is no file's name": (conda({"lib/libbeam.so": elf(soname="libbeam")}),),
        "a stand-in": (conda({"lib/libfast.so": LIBRARY}),),
        "a plugin": (conda({"lib/beam/libbeam.so": LIBRARY}),),
        "no SONAME": (conda({"lib/libbeam.so": elf()}),),
        "a single file": (below("loose", REAL),),
        "another rule's": (conda(REAL | {"bin/app": app(NAME)}),),
    }
)
def test_the_name_that_users_will_ask_for(tmp_path, files, expected):
    assert told(tmp_path, "missing-soname-link", files) == expected


@pytest.mark.parametrize(
    ("name", "depends", "file", "count"),
    [
        ("libbeam", [], LIBRARY, 0),
        ("beam", [], LIBRARY, 1),
        ("libbeam", ["libbeam"], Path("gone"), 1),
    ],
    ids=["an output", "another variant", "a dependency's broken link"],
)
def test_the_name_in_another_package(tmp_path, name, depends, file, count):
    files = conda(REAL, depends) | below("other", package({f"lib/{NAME}": file}, name=name))
    report = lint(tmp_path, files, "out", "other", "--select=missing-soname-link")
    assert said(report) == ["warning missing-soname-link"] * count
