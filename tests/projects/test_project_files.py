"""A user's own project file: that it works with no code, and that its faults are named."""

import re

import pytest

from tests.helpers import ROOT, check, rules_of, write

#: The manual's example, so that it stays true.
EXAMPLE = re.search(r"```toml\n(.*?)```", (ROOT / "docs/projects.md").read_text(), re.DOTALL)[1]
RECIPE = """
    from spack.package import *

    class Beam(AutotoolsPackage):
        version("2.2")
        version("2.1")
        variant("cuda", default=False)
        {}

        def configure_args(self):
            return self.with_or_without("cuda")
"""


def lint(folder, data=EXAMPLE, directive=""):
    files = {"site/projects/beam.toml": data, "beam/package.py": RECIPE.format(directive)}
    return check(
        write(folder, files), "beam", "--rules=site", "--ignore=variant-without-dependency"
    )


def test_a_users_project_needs_no_code(tmp_path):
    [finding] = lint(tmp_path)["findings"]
    assert (finding["rule"], finding["line"]) == ("silently-disabled", 10)
    assert finding["variants"] == ["beam@2.1 +cuda"]
    assert "https://example.org/beam/issues/12" in finding["fix"]


@pytest.mark.parametrize(("when", "rules"), [("@2.1", []), ("@2.2", ["silently-disabled"])])
def test_a_patch_counts_only_where_it_applies(tmp_path, when, rules):
    write(tmp_path, {"beam/fix.patch": "+search_stubs=yes\n"})
    assert rules_of(lint(tmp_path, directive=f'patch("fix.patch", when="{when}")')) == rules


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("format = 1", "format = 2", "format must be 1"),
        ("format = 1", "", "format is missing"),
        ("unless =", "unles =", "did you mean unless?"),
        ("source =", "# source =", "pitfalls[1].source is missing"),
        ('"silently-disabled"', '"silently-disable"', "did you mean silently-disabled?"),
        ('"2.0:2.1"', '">=2.0"', "write ranges such as"),
        ('on = "--with-cuda"', 'on = "--without-cuda"', "as --with-cuda"),
        ('on = "--with-cuda"', 'on = "cuda"', "write options as passed"),
        ('on = "--with-cuda"', 'on = "--with-cuda", off = "--with-x"', "exactly one of"),
        ('on = "--with-cuda"', 'on = "--with-cuda", value = "x"', "does not go with on"),
        ('on = "--with-cuda"', 'dependency = "cuda"', "the flag to blame"),
        ('on = "--with-cuda"', "on = 3", "must be a list"),
        ("[[pitfalls]]", "[[pitfalls]", "not valid TOML"),
    ],
)
def test_a_fault_in_the_file_is_named(tmp_path, old, new, named):
    assert old in EXAMPLE
    [error] = lint(tmp_path, EXAMPLE.replace(old, new))["errors"]
    assert error["path"].endswith("beam.toml")
    assert named in error["message"]


def test_a_branch_is_judged_only_when_asked_for(tmp_path):
    data = EXAMPLE.replace('"2.0:2.1"', '"3:"')
    assert rules_of(lint(tmp_path, data, 'version("main", branch="main")')) == []
    asked = check(tmp_path, "beam", "--rules=site", "--spec=@main", "--select=silently-disabled")
    assert rules_of(asked) == ["silently-disabled"]
