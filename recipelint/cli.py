"""The command line."""

import argparse
import sys
from collections.abc import Sequence

from recipelint.engine.context import Options
from recipelint.engine.run import run_check
from recipelint.model.findings import Severity
from recipelint.reports.json import render_json


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="recipelint")
    check = parser.add_subparsers(required=True).add_parser("check")
    check.add_argument("paths", nargs="*", default=["."])
    for name in ("--built", "--prefix", "--log", "--rules", "--spack-repo"):
        check.add_argument(name, action="append", default=[])
    for name in ("--source", "--variant", "--spec"):
        check.add_argument(name)
    check.add_argument("--format", choices=["json"], default="json")
    check.add_argument("--show-notes", action="store_true")
    args = parser.parse_args(argv)
    report = run_check(
        Options(
            tuple(args.paths),
            tuple(args.built),
            tuple(args.prefix),
            tuple(args.log),
            args.source,
            args.variant,
            args.spec,
            tuple(args.rules),
            tuple(args.spack_repo),
        )
    )
    if not args.show_notes:
        report.findings = [f for f in report.findings if f.level is not Severity.NOTE]
    sys.stdout.write(render_json(report))
    return 2 if report.errors else int(any(f.level is Severity.ERROR for f in report.findings))
