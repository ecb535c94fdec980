"""One line for each kind of real input."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Bench, Cost, Peer, Row, typical

FLOORS = Path(__file__).with_name("floors.py")
SMITHY = "`conda-smithy recipe-lint`"
#: Large recipes with findings or gaps, so that `--base` has to read both sides.
EDITED = ("openmpi", "kokkos", "hdf5", "mpich", "trilinos")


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
        Row(work, typical(all_ours), SMITHY, typical(all_theirs), 0.5),
        Row(f"The feedstock with {variants} variants", ours, SMITHY, theirs, 3),
        partial(_smithy, smithy, sorted(runs)[len(runs) // 2][3]),
    )


def spack(root: Path, smithy: Peer, bench: Bench) -> Iterator[Row]:
    packages = Path("repos/spack_repo/builtin/packages")
    ours, floor, read = bench.in_turn(
        root, (), lambda once: once.peer(sys.executable, FLOORS, "parse", packages, cwd=root)
    )
    yield Row(f"All {read['recipes']:,} Spack recipes", ours, "reading and `ast.parse`", floor, 3)

    peer = f"{SMITHY} on the median feedstock"
    ours, theirs, _ = bench.in_turn(root, (packages / EDITED[0],), smithy)
    yield Row(f"One Spack recipe ({EDITED[0]})", ours, peer, theirs, 0.5)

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
    yield Row(work, ours, peer, theirs, 1)


def environment(prefix: Path, bench: Bench) -> Row:
    ours, read = bench.lint(".", cwd=prefix)
    listed = bench.scratch / "elf-files"
    listed.write_text("\0".join(str(path) for path in prefix.rglob("*") if _is_loadable(path)))
    # ldd complains of static and foreign files, which is no failure here.
    script = 'xargs -0 ldd -r < "$0" || true'
    theirs = bench.peer("sh", "-c", script, listed, cwd=prefix)
    return Row(f"An environment of {read['elf_files']:,} ELF files", ours, "`ldd -r`", theirs, 0.33)


def _is_loadable(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with open(path, "rb") as file:
        header = file.read(18)
    return header[:4] == b"\x7fELF" and header[16:] in (b"\2\0", b"\3\0")


def archives(paths: list[Path], bench: Bench) -> Row:
    ours, _ = bench.lint(*paths, cwd=bench.scratch)
    floor = bench.peer(sys.executable, FLOORS, "decompress", *paths, cwd=bench.scratch)
    megabytes = sum(path.stat().st_size for path in paths) / 1e6
    work = f"{len(paths)} `.conda` archives, {megabytes:,.0f} MB"
    return Row(work, ours, "decompressing them", floor, 3)
