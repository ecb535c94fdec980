"""The rules on flags, which conda shares, as a Spack recipe meets them."""

import pytest

from recipelint.checks.flags import CHECKS
from tests.spack.toys import KNOWLEDGE, hook, package, read


def messages(code):
    return [each.message for each in CHECKS.run(read(package(hook(code))).build, KNOWLEDGE)]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('if os.path.exists("x"):\n  args.append("A=ON")', "has no -D"),
        ('args.append("A:Bool=ON")', "has no -D"),
        ('args.append("-DA:Bool=ON -DB:Bool=ON")', "several flags"),
        ("args.append('-DA=OFF\"')", "has a stray"),
        ('args += ["-DA:Bool=ON",\n  "-DA=OFF"]', "never takes effect"),
    ],
)
def test_fires(code, words):
    [message] = messages(code)
    assert words in message


@pytest.mark.parametrize(
    "code",
    [
        'if "+mpi" in spec and "~mpi" in spec:\n  args.append("A=ON")',
        'args.append("-DA:Bool=ON")',
        "args.append(\"-DA='OFF'\")",
    ],
)
def test_is_quiet(code):
    assert messages(code) == []
