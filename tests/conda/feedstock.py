"""A small feedstock to try one script or one recipe line in."""

from recipelint.checks import requirements
from recipelint.knowledge import Knowledge
from recipelint.readers.conda import read_conda_recipe
from recipelint.readers.files import DiskFiles
from tests.helpers import check, rules_of, write

META = """\
package:
  name: beam
  version: "1.0"
requirements:
  build:
    - {{ compiler('c') }}
    - {{ compiler('cuda') }}  # [cuda_compiler_version != "None"]
  host:
    - zlib
    - {{ mpi }}  # [mpi != "nompi"]
"""
VARIANTS = {
    "linux_cuda": {"target_platform": "linux-64", "cuda_compiler_version": "12.9", "mpi": "nompi"},
    "linux_mpi": {"target_platform": "linux-64", "cuda_compiler_version": "None", "mpi": "mpich"},
    "osx": {"target_platform": "osx-arm64", "cuda_compiler_version": "None", "mpi": "nompi"},
}
SCRIPT_ONLY = ("--ignore", ",".join(requirements.CHECKS.ids))
LINUX = {"linux": VARIANTS["linux_cuda"]}


def feedstock(folder, script="", files=(), variants=VARIANTS):
    support = {
        f".ci_support/{name}.yaml": "".join(f"{key}:\n- '{v}'\n" for key, v in values.items())
        for name, values in variants.items()
    }
    recipe = {} if "recipe/recipe.yaml" in files else {"recipe/meta.yaml": META}
    return write(folder, support | recipe | {"recipe/build.sh": script.encode()} | dict(files))


def read(folder):
    (path,) = (p for p in (folder / "recipe").glob("*.yaml") if p.stem in ("meta", "recipe"))
    return read_conda_recipe(str(path), DiskFiles(), Knowledge())


def flags(recipe):
    return {(b.variant, b.name): [str(flag) for flag in b.flags] for b in recipe.builds}


def findings(folder, script="", files=()):
    """Each finding on the script alone as `rule`, or `rule?` for a note."""
    report = check(feedstock(folder, script, files), *SCRIPT_ONLY)
    notes = ["?" if finding["severity"] == "note" else "" for finding in report["findings"]]
    return sorted({rule + note for rule, note in zip(rules_of(report), notes, strict=True)})
