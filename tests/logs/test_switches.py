"""What a log says of the switches that the recipe passes."""

import pytest

from tests.conda.feedstock import feedstock
from tests.helpers import check

ONE = {"linux": {"target_platform": "linux-64"}}


@pytest.mark.parametrize(
    ("log", "verdict"),
    [
        ("checking for wave_open in -lwave... yes", "confirmed"),
        ("wave support: yes", "confirmed"),
        ("wave support: no", "contradicted"),
        ("checking whether to use wave... yes", "unverified"),
        ("checking for wave_open in -lwave... no", "unverified"),
        ("wave support: no\nwave support: yes", "unverified"),
        ("", "unverified"),
    ],
)
def test_verdicts(tmp_path, log, verdict):
    files = {"build.log": f"checking for gcc... gcc\n{log}\nconfig.status: creating Makefile\n"}
    feedstock(tmp_path, "./configure --with-wave", files, ONE)
    [switch] = check(tmp_path, "recipe", "--log=build.log")["switches"]
    assert (switch["flag"], switch["verdict"]) == ("--with-wave", verdict)


def test_a_log_that_fits_several_variants_speaks_for_none(tmp_path):
    both = ONE | {"arm": {"target_platform": "linux-aarch64"}}
    feedstock(tmp_path, "./configure --with-wave", {"build.log": "wave support: yes\n"}, both)
    assert check(tmp_path, "recipe", "--log=build.log")["switches"] == []
