"""Toy upstream projects, and what they make the linter say of a recipe."""

from tests.helpers import check, write
from tests.logs.toys import read_out


def cmake(*lines, languages="C", **files):
    return {"CMakeLists.txt": "\n".join((f"project(beam {languages})", *lines, "")), **files}


def autoconf(*lines):
    return {"configure.ac": "\n".join(("AC_INIT([beam], [1.0])", *lines, ""))}


def pyproject(*requires):
    return {"pyproject.toml": f"[build-system]\nrequires = {list(requires)}\n"}


def reported(folder, rule, upstream, recipe):
    write(write(folder, recipe) / "upstream", upstream)
    target = next(path for path in recipe if path.endswith(("meta.yaml", "recipe.yaml", ".py")))
    return check(folder, target, "--source=upstream", "--select", rule)


def told(folder, rule, upstream, recipe):
    return read_out(folder, reported(folder, rule, upstream, recipe))


def said(folder, rule, upstream, recipe):
    """Each finding as `severity: message`, and then each doubt as `undecided: reason`."""
    report = reported(folder, rule, upstream, recipe)
    found = [f"{each.severity}: {each.message}" for each in read_out(folder, report)]
    return found + [f"undecided: {u['reason']}" for u in report["undecided"] if u["rule"] == rule]
