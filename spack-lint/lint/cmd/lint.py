"""`spack lint`. Spack's Python may be older than recipelint's, so this runs it as a program."""

import argparse
import os
import shutil
import subprocess
import sys
from typing import Any, Dict, Iterator, List, Sequence

import spack.cmd
import spack.environment
import spack.repo
import spack.store

description = "check the recipes and prefixes of an environment, or of some specs, with recipelint"
section = "build"
level = "long"


def setup_parser(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Options before the specs go to `recipelint check`; write them as --name=value."
    parser.add_argument("specs", nargs=argparse.REMAINDER, help="default: the active environment")


def lint(parser: argparse.ArgumentParser, args: argparse.Namespace, unknown_args: List[str]) -> int:
    program = shutil.which(os.environ.get("RECIPELINT", "recipelint"))
    environment = spack.environment.active_environment()
    if not program:
        return _refuse("recipelint is not on the PATH; install it, or name it in $RECIPELINT")
    if not (args.specs or environment):
        return _refuse("name some specs, or activate an environment")
    if args.specs:
        runs = list(_runs(spack.cmd.parse_specs(args.specs), environment))
    else:
        runs = [[environment.path, *_prefixes("--built", environment.all_specs())]]
    if len(runs) > 1 and any(map(_asks_for_one_report, unknown_args)):
        return _refuse(
            "specs that differ in versions or variants cannot share one report; "
            "name them without these, or lint them one by one"
        )
    repos = [f"--spack-repo={repo.root}" for repo in spack.repo.PATH.repos]
    sys.stdout.flush()
    return max(subprocess.call([program, "check", *run, *repos, *unknown_args]) for run in runs)


def _refuse(reason: str) -> int:
    print(f"spack lint: {reason}", file=sys.stderr)
    return 2


def _asks_for_one_report(argument: str) -> bool:
    option, _, value = argument.partition("=")
    if option == "--format":
        return value != "text"
    return option in ("--output", "--write-baseline")


def _prefixes(option: str, specs: Sequence[Any]) -> List[str]:
    return [f"{option}={spec.prefix}" for spec in specs if spec.installed and not spec.external]


def _runs(specs: Sequence[Any], environment: Any) -> Iterator[List[str]]:
    """A run takes one `--spec`, so the specs that ask for the same share a run."""
    alike: Dict[str, List[Any]] = {}
    for spec in specs:
        alike.setdefault(spec.format("{@versions}{variants}"), []).append(spec)
    for asked, some in alike.items():
        arguments = dict.fromkeys(_of_specs(some, environment))
        yield [*arguments, f"--spec={asked}"] if asked else list(arguments)


def _of_specs(specs: Sequence[Any], environment: Any) -> Iterator[str]:
    """Their recipes, and each installation of them with the dependencies' prefixes."""
    concrete = environment.all_specs() if environment else spack.store.STORE.db.query()
    matches: List[Any] = []
    for spec in specs:
        own = [each for each in concrete if each.satisfies(spec)]
        named = own[0] if own else spec
        yield spack.repo.PATH.repo_for_pkg(named).filename_for_package_name(named.name)
        matches += own
    built = _prefixes("--built", matches)
    needed = [d for each in matches for d in each.traverse(root=False, deptype=("link", "run"))]
    yield from built
    yield from _prefixes("--prefix", [d for d in needed if d not in matches]) if built else ()
