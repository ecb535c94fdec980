"""One line for each kind of real input."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import RECIPELINT, Bench, Cost, Peer, Row, typical

FLOORS = Path(__file__).with_name("floors.py")
SMITHY = "`conda-smithy recipe-lint`"
#: Large recipes with findings or gaps, so that `--base` has to read both sides.
EDITED = ("openmpi", "kokkos", "hdf5", "mpich", "trilinos")


class _Format(NamedTuple):
    name: str
    counted_as: str
    header: re.Pattern[bytes]
    peer: str
    limit: float


# No loader of macOS or Windows runs here, so those peers only list what the loader would bind.
_FORMATS = (
    _Format("ELF", "elf_files", re.compile(rb"(?s)\x7fELF.{12}[\2\3]\0"), "ldd -r", 0.2),
    _Format("Mach-O", "macho_files", re.compile(b"\xcf\xfa\xed\xfe"), "llvm-nm -gm", 3),
    _Format("PE", "pe_files", re.compile(b"MZ"), "llvm-objdump -p", 3),
)


def _smithy(program: str, feedstock: Path, bench: Bench) -> Cost:
    # Without a local schema conda-smithy would ask the network for one.
    schema = bench.scratch / "schema.json"
    schema.write_text("{}")
    offline = {"CONDA_SMITHY_BOT_SCHEMA_URI": schema.as_uri()}
    return bench.peer(program, "recipe-lint", "recipe", cwd=feedstock, env=offline)


def feedstocks(folder: Path, smithy: str, bench: Bench) -> tuple[Row, Row, Peer]:
    """Two lines, and conda-smithy on its median feedstock as a peer for others."""
    runs = []
    for feedstock in sorted(recipe.parent for recipe in folder.glob("*/recipe")):
        ours, theirs, _ = bench.in_turn(feedstock, (), partial(_smithy, smithy, feedstock))
        runs.append((theirs, ours, len(list(feedstock.glob(".ci_support/*.yaml"))), feedstock))
    all_theirs, all_ours, _, _ = zip(*runs, strict=True)
    work = f"A feedstock, every variant (median of {len(runs)})"
    theirs, ours, variants, _ = max(runs, key=lambda run: run[2])
    return (
        Row(work, typical(all_ours), SMITHY, typical(all_theirs), 0.3),
        Row(f"The feedstock with {variants} variants", ours, SMITHY, theirs, 3),
        partial(_smithy, smithy, sorted(runs)[len(runs) // 2][3]),
    )


def spack(root: Path, smithy: Peer, bench: Bench) -> Iterator[Row]:
    packages = Path("repos/spack_repo/builtin/packages")
    ours, floor, read = bench.in_turn(
        root, (), lambda once: once.peer(sys.executable, FLOORS, "parse", packages, cwd=root)
    )
    yield Row(f"All {read['recipes']:,} Spack recipes", ours, "reading and `ast.parse`", floor, 2.5)
    mending = bench.peer(*RECIPELINT, "--diff", "--unsafe-fixes", cwd=root)
    yield Row("Every fix for them, with `--diff`", mending, "checking them", ours, 4)

    peer = f"{SMITHY} on the median feedstock"
    ours, theirs, _ = bench.in_turn(root, (packages / EDITED[0],), smithy)
    yield Row(f"One Spack recipe ({EDITED[0]})", ours, peer, theirs, 0.5)

    site = {"specs": list(EDITED), "repos": [str(root / packages.parent)]}
    (bench.scratch / "spack.yaml").write_text(json.dumps({"spack": site}))
    ours, theirs, _ = bench.in_turn(bench.scratch, ("spack.yaml",), smithy)
    yield Row(f"A Spack environment of {len(EDITED)} large roots", ours, peer, theirs, 1)

    clone = shutil.copytree(root, bench.scratch / "spack", ignore=shutil.ignore_patterns(".git"))
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    git += ["-c", "gc.auto=0"]
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "base"]):
        subprocess.run(git + step, cwd=clone, check=True)
    for name in EDITED:
        recipe = clone / packages / name / "package.py"
        recipe.write_bytes(b"# Every line has moved.\n" + recipe.read_bytes())
    subprocess.run([*git, "commit", "-qam", "change"], cwd=clone, check=True)
    ours, theirs, read = bench.in_turn(clone, ("--base", "HEAD~"), smithy)
    work = f"`--base` over {len(EDITED)} edited Spack recipes ({read['recipes']} with their heirs)"
    yield Row(work, ours, peer, theirs, 0.7)


def environment(prefix: Path, bench: Bench) -> Row:
    ours, read = bench.lint(".", cwd=prefix)
    kind = max(_FORMATS, key=lambda each: read.get(each.counted_as, 0))
    listed = bench.scratch / "binaries"
    listed.write_text("\0".join(str(p) for p in prefix.rglob("*") if kind.header.match(_head(p))))
    # The peers complain of static and foreign files, which is no failure here.
    script = f'xargs -0 {kind.peer} < "$0" || true'
    theirs = bench.peer("sh", "-c", script, listed, cwd=prefix)
    work = f"An environment of {read[kind.counted_as]:,} {kind.name} files"
    return Row(work, ours, f"`{kind.peer}`", theirs, kind.limit)


def _head(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        return b""
    with open(path, "rb") as file:
        return file.read(18)


def archives(paths: list[Path], bench: Bench) -> Iterator[Row]:
    ours, floor, _ = bench.in_turn(
        bench.scratch,
        paths,
        lambda once: once.peer(sys.executable, FLOORS, "decompress", *paths, cwd=bench.scratch),
    )
    megabytes = sum(path.stat().st_size for path in paths) / 1e6
    work = f"{len(paths)} `.conda` archives, {megabytes:,.0f} MB"
    yield Row(work, ours, "decompressing them", floor, 2)
    both, _ = bench.lint(*paths, *(f"--previous={path}" for path in paths), cwd=bench.scratch)
    yield Row("The same, each against itself with `--previous`", both, "checking them", ours, 2.5)
