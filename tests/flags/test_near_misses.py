"""Names that are one slip from another, and flags that lose to their opposite."""

import pytest

from tests.flags.calls import findings, said

FAMILY = "-DBEAM_USE_A=1 -DBEAM_USE_B=1 -DBEAM_USE_C=1"


@pytest.mark.parametrize(
    ("flags", "meant"),
    [
        ("-DCMAKE_BUILD_TYPO=x", "CMAKE_BUILD_TYPE"),
        (f"{FAMILY} -DBEEM_USE_D=1", "BEAM_USE_D"),
        (f"{FAMILY} -DBeam_USE_D=1", "BEAM_USE_D"),
        ("-DAB_USE_A=1 -DAB_USE_B=1 -DAB_USE_C=1 -DAb_USE_D=1", "AB_USE_D"),
        (f"{FAMILY} -DDBEAM_X=1", "BEAM_X"),
        ("-DDENABLE_X=1", "ENABLE_X"),
    ],
)
def test_a_near_miss(flags, meant):
    assert f"did you mean {meant}?" in said("near-miss-option", f"cmake {flags}")
    assert findings("near-miss-option", f"cmake {flags}", passed=False) == []


@pytest.mark.parametrize(
    "flags",
    [
        "-DCMAKE_D_COMPILER=x",
        *(f"-D{name}=1" for name in ("CMAKE_BUILD_TYPE", "CMAKE_AS")),
        f"{FAMILY} -DBEEM_HAS_D=1",
        f"{FAMILY} -DBOOM_USE_D=1",
        f"{FAMILY} -DBEAM2_USE_D=1",
        f"{FAMILY} -DBEEM_USE_A=1",
        f"{FAMILY} -DBEEM_USE_$(x)=1",
        "-DABC_USE_A=1 -DABC_USE_B=1 -DABC_USE_C=1 -DABD_USE_D=1",
        "-DDNN_X=1 -DNN_Y=1",
        "-DDENABLE=1",
        "-DDENABLE_X=1 -DENABLE_X=1",
    ],
)
def test_no_near_miss(flags):
    assert said("near-miss-option", f"cmake {flags}") == ""


@pytest.mark.parametrize(
    ("line", "fires"),
    [
        ("cmake -DX=ON -DX=OFF", True),
        ("configure --without-x --with-x=/opt", True),
        ("meson -Dx=enabled -Dx=disabled", True),
        ("cmake -DX=ON -DX=disabled", False),
        ("cmake -DX=ON -DX=Y", False),
        ("cmake -DX= -DX=ON", False),
        ("configure --with-x --with-x=auto", False),
        ("cmake " + "-DX=ON " * 19 + "-DX=OFF", True),
        ("cmake " + "-DX=ON " * 20 + "-DX=OFF", False),
    ],
)
def test_contradiction(line, fires):
    assert bool(findings("contradictory-flags", line)) is fires
