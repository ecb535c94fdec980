"""Toy recipes of either ecosystem, checked together with what they built."""

import io
import json
import textwrap
import zipfile

from tests.built.toys import below, feedstock, lint


def requiring(**sections):
    """The `requirements` of a meta.yaml."""
    return "requirements:\n" + "".join(
        f"  {section}:\n" + "".join(f"    - {name}\n" for name in names)
        for section, names in sections.items()
    )


def by_conda(folder, script, files, *args, meta="", env=None, variants=None, built="out"):
    inputs = feedstock(script, meta, variants) | below("out", files) | below("env", env or {})
    prefix = ["--prefix=env"] if env else []
    return lint(folder, inputs, "recipe", f"--built={built}", *prefix, *args)


def spack_recipe(body):
    """Its body starts on line 3."""
    start = 'class Beam(AutotoolsPackage):\n    version("1.0")\n'
    return start + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ") + "\n"


def by_spack(folder, body, files, *args, spec=""):
    inputs = {"beam/package.py": spack_recipe(body)} | below("out", files)
    return lint(folder, inputs, "beam", "--built=out", *([f"--spec={spec}"] if spec else []), *args)


def spack_prefix(files, **variants):
    """An installed `beam` with no dependencies, and without its recipe."""
    node = {"name": "beam", "version": "1.0", "hash": "b" * 32, "parameters": variants}
    spec = {"spec": {"_meta": {"version": 5}, "nodes": [node]}}
    return files | {".spack/spec.json": json.dumps(spec)}


def by_wheel(folder, tags, files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("beam-1.0.dist-info/WHEEL", "".join(f"Tag: py3-none-{t}\n" for t in tags))
        archive.writestr("beam-1.0.dist-info/METADATA", "Name: beam\n")
        for path, data in files.items():
            archive.writestr(path, data)
    name = f"beam-1.0-py3-none-{'.'.join(tags)}.whl"
    return lint(folder, {name: stream.getvalue()}, name)


def told(report, rule):
    """`severity: message` for each finding of the rule."""
    return [f"{f['severity']}: {f['message']}" for f in report["findings"] if f["rule"] == rule]


def only(report, rule):
    [finding] = [each for each in report["findings"] if each["rule"] == rule]
    return finding


def verdicts(report):
    return [f"{switch['verdict']}: {switch['reason']}" for switch in report["switches"]]
