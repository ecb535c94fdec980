"""Compare two commits' findings and flags on real input, grouped by rule.

    python scripts/compare.py main spack-packages/ env/ feedstocks.tsv --clones clones/

An input is a folder, or a tab-separated list with the columns `repo`, `commit` and perhaps
`folder`. A commit's results are kept, so only the work tree runs each time. Exit 1 if they differ.
"""

import argparse
import csv
import hashlib
import json
import os
import subprocess
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("RECIPELINT_COMPARE_CACHE", ROOT / ".cache" / "compare"))

#: Each group (a rule, or `flags`) with the lines that describe its results.
Results = dict[str, Counter[str]]


class Side(NamedTuple):
    """A recipelint to run. `commit` is None for the work tree, whose results are never kept."""

    commit: str | None
    python_path: tuple[Path, ...]


def git(*arguments: str | Path, check: bool = True) -> bytes:
    return subprocess.run(["git", *arguments], capture_output=True, check=check).stdout


def unpack(git_dir: Path, commit: str, folder: str, into: Path) -> None:
    archive = git("--git-dir", git_dir, "archive", commit, folder)
    into.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", into], input=archive, check=True)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def side_of(ref: str | None) -> Side:
    if ref is None:
        return Side(None, (ROOT,))
    commit = git("-C", ROOT, "rev-parse", f"{ref}^{{commit}}").decode().strip()
    tree = CACHE / "commits" / commit
    if not tree.exists():
        git_dir = git("-C", ROOT, "rev-parse", "--absolute-git-dir").decode().strip()
        unpack(Path(git_dir), commit, ".", tree)
    # An old commit may need libraries that we have since dropped.
    needs = tomllib.loads((tree / "pyproject.toml").read_text())["project"]["dependencies"]
    libraries = CACHE / "libraries" / digest(needs)
    if not libraries.exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(libraries)]
        subprocess.run([*pip, *needs], check=True)
    return Side(commit, (tree, libraries))


def clone_of(repo: str, clones: Path) -> Path:
    owner, name = repo.split("/")
    places = (clones / name / ".git", clones / f"{name}.git", clones / f"{owner}+{name}" / "repo")
    return next(filter(Path.is_dir, places), None) or sys.exit(f"no clone of {repo} in {clones}")


def folder_of(given: Path, clones: Path | None) -> Path:
    """A list's rows are unpacked side by side, once."""
    if given.is_dir():
        return given.resolve()
    text = given.read_text(encoding="utf-8")
    folder = CACHE / "inputs" / f"{given.stem}-{digest(text)}"
    if not (done := folder.with_suffix(".done")).exists():
        if clones is None:
            sys.exit(f"{given} names repositories; say where they are with --clones")
        for row in csv.DictReader(text.splitlines(), delimiter="\t"):
            name = row["commit"][:10] if "folder" in row else row["repo"].partition("/")[2]
            clone = clone_of(row["repo"], clones)
            unpack(clone, row["commit"], row.get("folder", "."), folder / name)
        done.touch()
    return folder


def report_of(side: Side, folder: Path, arguments: Sequence[str]) -> Any:
    kept = CACHE / "reports" / f"{digest(side.commit, folder, arguments)}.json"
    if side.commit and kept.exists():
        return json.loads(kept.read_bytes())
    done = subprocess.run(
        [sys.executable, "-P", "-m", "recipelint", *arguments, "--format=json"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, side.python_path))},
        capture_output=True,
    )
    if not done.stdout:
        sys.exit(f"no report on {folder}: {done.stderr.decode()}")
    if side.commit:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(done.stdout)
    return json.loads(done.stdout)


def where(item: dict[str, Any]) -> str:
    return f"{item['path']}:{item['line']}" if item.get("line") else item["path"]


def described_findings(report: Any) -> Iterator[tuple[str, str]]:
    for found in report["findings"]:
        variants = f" ({len(found['variants'])} variants)" if len(found["variants"]) > 1 else ""
        yield found["rule"], f"{where(found)}: {found['severity']}: {found['message']}{variants}"
    for item in report["undecided"]:
        yield item["rule"], f"{where(item)}: undecided: {item['reason']}"
    for error in report["errors"]:
        yield "unreadable", f"{error['path']}: {error['message']}"


def described_flags(listing: Any) -> Iterator[tuple[str, str]]:
    for build in listing["builds"]:
        for call in build["calls"]:
            for flag in (*call["flags"], *call["environment"]):
                when = f" if {flag['condition']}" if flag["condition"] else ""
                line = f"{where(flag)}: {build['name']}: {call['tool']} {flag['text']}{when}"
                yield from [("flags", line)] * max(1, len(build["variants"]))


def results_of(side: Side, folder: Path, select: str | None, with_flags: bool) -> Results:
    lines = [*described_findings(report_of(side, folder, ["check", "--show-notes"]))]
    # An installed environment has no recipes, and so no flags.
    if with_flags and not (folder / "conda-meta").is_dir():
        lines += described_flags(report_of(side, folder, ["flags"]))
    results: Results = defaultdict(Counter)
    for group, line in lines:
        if select is None or group in (*select.split(","), "flags"):
            results[group][line] += 1
    return results


def differences(old: Results, new: Results, most: int) -> Iterator[str]:
    for group in sorted(old.keys() | new.keys()):
        before, after = old.get(group, Counter()), new.get(group, Counter())
        gone, came = before - after, after - before
        if gone or came:
            yield f"  {group}: {len(gone)} gone, {len(came)} new"
            signed = sorted([*((line, "-") for line in gone), *((line, "+") for line in came)])
            yield from (f"    {sign} {line}" for line, sign in signed[:most])


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("old", metavar="COMMIT")
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT")
    parser.add_argument("--new", metavar="COMMIT", help="in place of the work tree")
    parser.add_argument("--clones", type=Path, help="the folder that holds the lists' clones")
    parser.add_argument("--select", metavar="IDS", help="only these rules")
    parser.add_argument("--no-flags", action="store_true", help="compare findings alone")
    parser.add_argument("--most", type=int, default=40, help="lines to show for a rule")
    args = parser.parse_args(argv)

    sides, differ = (side_of(args.old), side_of(args.new)), False
    for given in args.inputs:
        folder = folder_of(given, args.clones)
        old, new = (results_of(side, folder, args.select, not args.no_flags) for side in sides)
        lines = list(differences(old, new, args.most))
        print(f"{given}:" if lines else f"{given}: the same", *lines, sep="\n", flush=True)
        differ |= bool(lines)
    return int(differ)


if __name__ == "__main__":
    sys.exit(main())
