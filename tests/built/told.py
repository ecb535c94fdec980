"""What one rule tells a user about built files, which lie in folders named for their part.

`out/` is checked, or else each file in `loose/`. `env/` holds the dependencies, and the recipe is
in `recipe/` or `beam/`.
"""

import json
from fnmatch import fnmatchcase

import pytest

from tests.built.toys import below, elf, feedstock, installed, lint, package

UP = "$ORIGIN/../lib"
LIBC = ["libc.so.6"]


def app(*needs, **more):
    return elf(needs=needs, program=True, **more)


def plain(files):
    return below("out", files)


def conda(files, depends=(), constrains=(), **more):
    return plain(package(files, depends, constrains, **more))


def on_macos(files, depends=(), **more):
    return conda(files, depends, subdir="osx-arm64", **more)


def on_windows(files, depends=(), **more):
    return conda(files, depends, subdir="win-64", **more)


def env(name, files, depends=()):
    return below("env", installed(name, files, depends))


def recipe(script="make", host=(), more="", variants=None):
    """The first host dependency is on line 6 of meta.yaml."""
    meta = "requirements:\n  host:\n" + "".join(f"    - {name}\n" for name in host) if host else ""
    return feedstock(script, meta + more, variants)


def outputs(*names):
    return "outputs:\n" + "".join(
        f"  - name: {name}\n    files:\n      - {name}\n" for name in names
    )


def spack_recipe(*lines):
    """The first of the lines is line 4."""
    head = 'from spack.package import *\nclass Beam(AutotoolsPackage):\n    version("1.0")\n'
    return {"beam/package.py": head + "".join(f"    {line}\n" for line in lines)}


def in_store(name):
    return f"/store/{name}-1.0-{name[0] * 32}"


def spack(files, needs=(), *, name="beam", beyond=(), externals=None, **variants):
    """A prefix. Its first dependency depends on those `beyond`, and any but beam's is in `env/`."""

    def node(name, needs=()):
        edges = [
            {"name": n, "hash": n[0] * 32, "parameters": {"deptypes": ["link"], "virtuals": []}}
            for n in needs
        ]
        place = {"external": {"path": externals[name]}} if name in (externals or ()) else {}
        return {"name": name, "version": "1.0", "hash": name[0] * 32, "dependencies": edges} | place

    arch = {"platform": "linux", "platform_os": "rhel9", "target": {"name": "zen2"}}
    nodes = [node(name, needs) | {"arch": arch, "parameters": variants}]
    nodes += [node(n, beyond if n == needs[0] else ()) for n in (*needs, *beyond)]
    spec = json.dumps({"spec": {"_meta": {"version": 5}, "nodes": nodes}})
    folder = "out" if name == "beam" else f"env{in_store(name)}"
    return below(folder, files | {".spack/spec.json": spec})


def report_on(folder, rule, files):
    tops = {path.partition("/")[0] for path in files}
    built = [path for path in files if path.startswith("loose/")] or ["out"]
    args = sorted(tops & {"recipe", "beam"})
    args += [f"--built={path}" for path in built] if args else built
    return lint(folder, files, *args, *["--prefix=env"] * ("env" in tops), "--select", rule)


def told(folder, rule, files):
    """`severity place: message | fix | related...` for each finding, then what is undecided."""
    report = report_on(folder, rule, files)
    lines = []
    for found in report["findings"]:
        place = found["path"] + (f":{found['line']}" if found.get("line") else "")
        parts = [found["message"], found["fix"], *(each["message"] for each in found["related"])]
        lines.append(f"{found['severity']} {place}: {' | '.join(parts)}")
    return lines + [f"undecided: {u['reason']}" for u in report["undecided"] if u["rule"] == rule]


class Like(str):
    """Equal to any text that it matches as a glob."""

    __hash__ = str.__hash__

    def __eq__(self, text):
        return fnmatchcase(text, str(self))


def cases(table):
    """Each named case has the files, and then a glob for each line that must be told."""
    rows = [
        pytest.param(files, list(map(Like, lines)), id=name)
        for name, (files, *lines) in table.items()
    ]
    return pytest.mark.parametrize(("files", "expected"), rows)
