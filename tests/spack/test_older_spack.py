"""What only a newer Spack objects to needs a sign that the site runs one."""

import pytest

from tests.spack.toys import ROOT, block, findings

SECOND_API = {f"{ROOT}/repo.yaml": "repo:\n  namespace: builtin\n  api: v2.0\n"}
INSTALL = "def install(self, spec, prefix):\n  "
SETUP = "def setup_build_environment(self, env):\n  "
RETIRED = 'def setup_environment(self, env, run_env):\n  env.set("A", "1")'


def levels(rule, body, module="spack", **keywords):
    text = f"from {module} import *\nclass Beam(Package):\n" + block(f'version("1")\n{body}')
    return [str(each.level) for each in findings(text, rule, **keywords)]


@pytest.mark.parametrize(
    ("rule", "body", "unshown", "shown"),
    [
        ("missing-build-tool", INSTALL + "make()", "note", "warning"),
        ("missing-build-tool", INSTALL + "cmake()", "warning", "warning"),
        ("object-in-environment", SETUP + 'env.set("A", 1)', "note", "warning"),
        ("object-in-environment", SETUP + 'env.append_path("A", 1)', "warning", "warning"),
        ("dead-hook", RETIRED, "warning", "error"),
    ],
)
def test_the_built_in_repository_shows_spack_1(rule, body, unshown, shown):
    assert levels(rule, body) == [unshown]
    assert levels(rule, body, others=SECOND_API) == [shown]


def test_the_newer_import_shows_that_a_hook_is_retired():
    assert levels("dead-hook", RETIRED, "spack.package") == ["error"]
