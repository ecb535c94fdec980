"""A flag that its opposite follows, under conditions and in several calls."""

import pytest

from recipelint.checks import Selection
from recipelint.checks.flags import CHECKS
from tests.conda.feedstock import feedstock
from tests.helpers import check
from tests.spack.toys import KNOWLEDGE, hook, package, read


def in_spack(code):
    build = read(package(hook(code))).build
    return list(CHECKS.run(build, KNOWLEDGE, Selection(("contradictory-flags",))))


ON, OFF = 'args.append("-DX=ON")', 'args.append("-DX=OFF")'
MPI = 'if "+mpi" in spec:'
IN_SPACK = {
    "a default that a variant overrides": (f"{OFF}\n{MPI}\n  {ON}", []),
    "the default comes last": (f"{MPI}\n  {ON}\n{OFF}", ["-DX=ON"]),
    "one in each arm": (f"{MPI}\n  {ON}\nelse:\n  {OFF}", []),
    "an opposite in each arm": (f"{MPI}\n  {ON}\n{MPI}\n  {OFF}\nelse:\n  {OFF}", ["-DX=ON"]),
    "one line gives both": (
        f'{ON}\nfor value in ("OFF", "ON"):\n  args.append(f"-DX={{value}}")',
        ["-DX=ON"],
    ),
    "one turn of a loop": (
        f'for name in ("X", "Y"):\n  args.append(f"-D{{name}}=ON")\n{OFF}',
        ["-DX=ON"],
    ),
    "under a test that was not read": (f'if os.path.exists("x"):\n  {ON}\n  {OFF}', []),
    "in a variant that cannot be": (f'{ON}\nif spec.satisfies("+io ~mpi"):\n  {ON}', []),
}


@pytest.mark.parametrize(("code", "losers"), IN_SPACK.values(), ids=IN_SPACK)
def test_in_a_spack_recipe(code, losers):
    assert [each.message.split()[0] for each in in_spack(code)] == losers


def test_the_example_spec_passes_both_flags():
    [found] = in_spack(f'{ON}\nif "~mpi" in spec:\n  {OFF}\n{MPI}\n  {OFF}')
    assert found.variants == ("beam +mpi",)


IN_CONDA = {
    "in every variant": ("cmake -DX=ON \\\n -DX=OFF", 1),
    "beside a call with no fault": ("cmake -DY=ON\ncmake -DX=ON \\\n -DX=OFF", 1),
    "in one variant": ("[[ $mpi == mpich ]] && more=-DX=OFF\ncmake -DX=ON $more", 0),
    "in one of two calls": ("usual=-DX=ON\ncmake $usual\ncmake $usual -DX=OFF", 0),
}


@pytest.mark.parametrize(("script", "count"), IN_CONDA.values(), ids=IN_CONDA)
def test_in_a_conda_script(tmp_path, script, count):
    report = check(feedstock(tmp_path, script), "--select=contradictory-flags")
    assert len(report["findings"]) == count
