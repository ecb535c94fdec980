"""Windows files that need the debug build of the Visual C++ runtime."""

import pytest

from sample_recipes._src.foreign import pe
from tests.built.toys import below, lint, package, said

DEBUG, RELEASE = pe(uses=["f:vcruntime140d.dll"]), pe(uses=["f:vcruntime140.dll"])
CASES = {
    "the release runtime": ({"bin/beam.dll": RELEASE}, None),
    "the debug runtime": ({"bin/beam.dll": DEBUG}, "error"),
    "the package carries it": ({"bin/beam.dll": DEBUG, "bin/vcruntime140d.dll": pe(["f"])}, None),
    "a twin with a d": ({"bin/beamd.dll": DEBUG, "bin/beam.dll": RELEASE}, "note"),
    "a twin with _d": ({"bin/Beam_d.dll": DEBUG, "bin/Beam.dll": RELEASE}, "note"),
    "a twin in another folder": ({"debug/beam.dll": DEBUG, "bin/beam.dll": RELEASE}, "note"),
    "another file is no twin": ({"bin/beamd.dll": DEBUG, "bin/wave.dll": RELEASE}, "error"),
    "one of two has a twin": (
        {"bin/beamd.dll": DEBUG, "bin/beam.dll": RELEASE, "bin/wave.dll": DEBUG},
        "error",
    ),
}


@pytest.mark.parametrize(("files", "level"), CASES.values(), ids=CASES)
def test_debug_runtime(tmp_path, files, level):
    files = package(below("Library", files), subdir="win-64")
    report = lint(tmp_path, files, "--select=debug-runtime")
    assert said(report) == ([f"{level} debug-runtime"] if level else [])
