from pathlib import Path

from sample_recipes._src.foreign import macho
from tests.built.told import app, cases, conda, env, on_macos, outputs, recipe, told
from tests.built.toys import below, elf

NAME = "libbeam.so.1"
LIBRARY = elf(soname=NAME)
REAL, COPY = {f"lib/{NAME}.2": LIBRARY}, {"lib/libbeam.so": LIBRARY}
TOLD = f"warning *lib/{NAME}.2 calls itself {NAME}, and no file or link has that name*"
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
        "a stand-in": (conda({"lib/libfast.so": LIBRARY}),),
        "a plugin": (conda({"lib/beam/libbeam.so": LIBRARY}),),
        "no SONAME": (conda({"lib/libbeam.so": elf()}),),
        "a single file": (below("loose", REAL),),
        "another rule's": (conda(REAL | {"bin/app": app(NAME)}),),
    }
)
def test_the_name_that_users_will_ask_for(tmp_path, files, expected):
    assert told(tmp_path, "missing-soname-link", files) == expected
