"""Time recipelint beside a peer on real input, and print Markdown tables.

Each kind of input adds its lines; with none, only the scaling table is made. Nothing is fetched,
and no input is changed. The exit code is 1 if a line misses its target.
"""

import argparse
import compileall
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import recipelint
from benchmarks import logs, real, scaling
from benchmarks.measure import Bench, Row

MAX_MEGABYTES = 250


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--feedstocks", type=Path, metavar="DIR", help="a folder of feedstocks")
    add("--spack", type=Path, metavar="DIR", help="a copy of spack-packages")
    add("--environment", type=Path, nargs="+", metavar="DIR", help="conda's, trusted to ldd")
    add("--archives", type=Path, nargs="+", metavar="FILE", help=".conda packages")
    add("--large-log", action="store_true", help="also a generated log, with 1 GB of scratch")
    add("--conda-smithy", default="conda-smithy", metavar="PROGRAM", help="the peer for recipes")
    add("--repeat", type=int, default=3, metavar="N", help="runs to take the median of")
    add("--no-scaling", action="store_true", help="leave out the scaling table")
    add("--cpu-time", action="store_true", help="count CPU and not wall time, on a busy machine")
    args = parser.parse_args()
    if args.feedstocks and not shutil.which(args.conda_smithy):
        parser.error(f"{args.conda_smithy} was not found; name it with --conda-smithy")
    if args.spack and not args.feedstocks:
        parser.error("--spack needs --feedstocks, on which its peer is timed")
    return args


def real_rows(args: argparse.Namespace, bench: Bench) -> Iterator[Row]:
    if args.feedstocks:
        *rows, smithy = real.feedstocks(args.feedstocks.resolve(), args.conda_smithy, bench)
        yield from rows
        if args.spack:
            yield from real.spack(args.spack.resolve(), smithy, bench)
    for prefix in args.environment or ():
        yield real.environment(prefix.resolve(), bench)
    if args.archives:
        yield from real.archives([path.resolve() for path in args.archives], bench)
    if args.large_log:
        yield logs.row(bench)


def print_table(rows: Iterator[Row]) -> bool:
    """Whether every line met its targets."""
    verdicts = []
    for row in rows:
        if not verdicts:
            print("\n| Work | Time | Against | Its time | Ratio | At most | Peak memory | Met |")
            print("|---|--:|---|--:|--:|--:|--:|---|")
        ratio = row.ours.seconds / row.theirs.seconds
        verdicts.append(ratio <= row.limit and row.ours.megabytes <= MAX_MEGABYTES)
        print(
            f"| {row.work} | {row.ours.seconds:.2f} s | {row.peer} | {row.theirs.seconds:.2f} s "
            f"| {ratio:.2f} | {row.limit:g} | {row.ours.megabytes:.0f} MB "
            f"| {'yes' if verdicts[-1] else 'no'} |",
            flush=True,
        )
    return all(verdicts)


def main() -> int:
    args = parse_arguments()
    print(
        f"{'CPU' if args.cpu_time else 'Wall'} time, the median of {args.repeat} runs, on "
        f"{len(os.sched_getaffinity(0))} {platform.machine()} cores with Python "
        f"{platform.python_version()}. Memory is that of recipelint's largest process."
    )
    # As an installation does. A checkout may have no bytecode, and the peers have theirs.
    compileall.compile_dir(Path(recipelint.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), args.repeat, args.cpu_time)
        is_met = print_table(real_rows(args, bench))
        if not args.no_scaling:
            is_met &= print_table(scaling.rows(bench))
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
