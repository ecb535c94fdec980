import json

from tests.built.told import cases, conda, plain, recipe, told
from tests.built.toys import elf, index


def exporting(*pins, soname="libbeam.so.2.6.16", version="2.6.16", folder="lib"):
    files = {f"{folder}/{soname}": elf(soname=soname), "info/run_exports.json": json.dumps(pins)}
    return conda(files, version=version)


LIB = "lib/libbeam.so.2.6"
RECORD = index("beam", version="2.6", files=[LIB], run_exports={"weak": ["beam"]})
ENVIRONMENT = plain(
    {LIB: elf(soname="libbeam.so.2.6"), "conda-meta/beam-2.6-0.json": json.dumps(RECORD)}
)

CASES = {
    "a loose pin": (
        exporting("beam >=2.6.16,<2.7"),
        "warning *(beam >=2.6.16,<2.7) lets 2.6.17 replace it | Bound the pin with 'x.x.x'*",
    ),
    "no bound": (exporting("beam"), "warning *(beam with no bound)*"),
    "a tight pin": (exporting("beam >=2.6.16,<2.6.17"),),
    "another package's pin": (exporting("wave"),),
    "a number of its own": (exporting("beam", soname="libbeam.so.5.1"),),
    "only the major version": (exporting("beam", soname="libbeam.so.2"),),
    "a name with 1.0 may never change": (
        exporting("beam", soname="libbeam-1.0.so", version="1.0.4"),
    ),
    "a zero in the middle": (
        exporting("beam", soname="libbeam.so.2.0.3", version="2.0.3"),
        "warning *lets 2.0.4 replace it*",
    ),
    "a private library": (exporting("beam", folder="lib/beam"),),
    "an environment keeps no recipe to mend": (ENVIRONMENT,),
    "an environment with the recipe": (ENVIRONMENT | recipe(), "warning *lets 2.7 replace it*"),
}


@cases(CASES)
def test_soname_outruns_pin(tmp_path, files, expected):
    assert told(tmp_path, "soname-outruns-pin", files) == expected
