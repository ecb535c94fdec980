import pytest

from tests.built.told import (
    app,
    cases,
    conda,
    outputs,
    plain,
    recipe,
    report_on,
    spack,
    spack_recipe,
    told,
)
from tests.built.toys import below, elf

RULE = "wrong-library-kind"
SHARED, STATIC = {"lib/libbeam.so": elf()}, {"lib/libbeam.a": b"!<arch>\n"}
PROGRAM = {"bin/beam": app()}
ON, OFF = "./configure --enable-static", "./configure --disable-static"
NO_SHARED = "./configure --disable-shared"
ONLY_SHARED = "warning *asks for static libraries, but there are only shared ones: *"
ONLY_STATIC = "warning *asks for shared libraries, but there are only static ones: lib/libbeam.a*"
UNWANTED = "warning *turns {} libraries off, but they are installed: *"


def unsure(script):
    return f"if ./probe; then {script}; fi"


def made(script, files, **more):
    return plain(files) | recipe(script, **more)


def nested(path, **more):
    return made(ON, {path: elf(**more)})


LIBS = 'variant("libs", values=("shared", "static"), default="shared", multi=True)'

CASES = {
    "static is asked for": (made(ON, SHARED), ONLY_SHARED),
    "beside shared": (made(f"{ON} --enable-shared", SHARED), ONLY_SHARED),
    "under an unread test": (made(unsure(ON), SHARED),),
    "off under an unread test": (made(unsure(OFF), SHARED | STATIC),),
    "a single file": (below("loose", SHARED) | recipe(ON),),
    "another output may have it": (
        conda(SHARED, name="core") | recipe(ON, more=outputs("core", "more")),
    ),
    "something unread is deleted": (made(f"{ON}\nrm $PREFIX/$(./unwanted)", SHARED),),
    "one of several deletions fits": (made(f"{ON}\nrm $PREFIX/NEWS $PREFIX/lib/*.a", SHARED),),
    "one variant deletes it": (
        made(
            f'{ON}\nif [ "$slim" = yes ]; then rm $PREFIX/lib/*.a; fi',
            SHARED,
            variants={"linux_a": {"slim": "no"}, "linux_b": {"slim": "yes"}},
        ),
    ),
    "a script that was not read may delete it": (made(f"{ON}\nsource ./tidy.sh", SHARED),),
    "shared is asked for beside a bundled static build": (
        made("cmake -DBUILD_SHARED_LIBS=OFF a\ncmake -DBUILD_SHARED_LIBS=ON b", STATIC),
        ONLY_STATIC,
    ),
    "static is off and there": (made(OFF, SHARED | STATIC), UNWANTED.format("static")),
    "static is off, and a helper is all there is": (made(OFF, STATIC),),
    "shared is off and all there is": (made(NO_SHARED, SHARED), UNWANTED.format("shared")),
    "a shared library beside the static ones": (
        made(NO_SHARED, STATIC | {"lib/libshim.so": elf()}),
    ),
    "the static ones were deleted": (made(f"{NO_SHARED}\nrm $PREFIX/lib/*.a", SHARED),),
    "static is asked for under an unread test": (
        made(f"{NO_SHARED}\n{unsure('cmake -DBUILD_SHARED_LIBS=OFF .')}", SHARED),
    ),
    "Meson's static": (made("meson setup -Ddefault_library=static b", SHARED), ONLY_SHARED),
    "Meson's shared": (made("meson setup -Ddefault_library=shared b", SHARED),),
    "a library in a folder of its own": (
        nested("lib/beam/libio.so", soname="libio.so"),
        ONLY_SHARED,
    ),
    "a plugin": (nested("lib/beam/io.so", soname="io.so"),),
    "a Python package's library": (nested("lib/python3/libio.so", soname="libio.so"),),
    "a program with a SONAME": (nested("bin/beam", soname="libbeam.so", program=True),),
    "test data": (made(ON, SHARED | below("tests", STATIC)), ONLY_SHARED),
    "Spack's shared": (
        spack(STATIC, shared=True) | spack_recipe('variant("shared", default=True)'),
        ONLY_STATIC,
    ),
    "Spack's shared says nothing of static": (
        spack(SHARED, shared=True) | spack_recipe('variant("shared", default=True)'),
    ),
    "Spack's libs": (spack(SHARED, libs=["static"]) | spack_recipe(LIBS), ONLY_SHARED),
    "Spack's libs as built": (spack(SHARED, libs=["shared"]) | spack_recipe(LIBS),),
}


@cases(CASES)
def test_wrong_library_kind(tmp_path, files, expected):
    assert told(tmp_path, RULE, files) == expected


VERDICTS = {
    "on and there": (ON, STATIC, ["confirmed: has lib/libbeam.a"]),
    "on and absent": (ON, SHARED, ["contradicted: has lib/libbeam.so"]),
    "on, with no library at all": (ON, PROGRAM, []),
    "perhaps on": (unsure(ON), STATIC, []),
    "off and absent": (OFF, SHARED, ["confirmed: there is no static library"]),
    "perhaps off": (unsure(OFF), SHARED, []),
    "off, and deleted anyway": (f"{OFF}\nrm -f $PREFIX/lib/*.a", SHARED, []),
    "off, with no library at all": (OFF, PROGRAM, []),
    "off, with a helper": (OFF, SHARED | {"lib/libhelper.a": b"!<arch>\n"}, []),
}


@pytest.mark.parametrize("case", VERDICTS)
def test_the_verdict_on_the_switch(tmp_path, case):
    script, files, expected = VERDICTS[case]
    switches = report_on(tmp_path, RULE, made(script, files))["switches"]
    assert [f"{each['verdict']}: {each['reason']}" for each in switches] == expected
