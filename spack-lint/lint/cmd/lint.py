"""`spack lint`. Spack's Python may be older than recipelint's, so this runs it as a program."""

import argparse
import os
import shutil
import subprocess
import sys
from typing import Any, Iterator, List, Sequence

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
        runs = [list(_of_spec(spec, environment)) for spec in spack.cmd.parse_specs(args.specs)]
    else:
        runs = [[environment.path, *_prefixes("--built", environment.all_specs())]]
    repos = [f"--spack-repo={repo.root}" for repo in spack.repo.PATH.repos]
    sys.stdout.flush()
    return max(subprocess.call([program, "check", *run, *repos, *unknown_args]) for run in runs)


def _refuse(reason: str) -> int:
    print(f"spack lint: {reason}", file=sys.stderr)
    return 2


def _prefixes(option: str, specs: Sequence[Any]) -> List[str]:
    return [f"{option}={spec.prefix}" for spec in specs if spec.installed and not spec.external]


def _of_spec(spec: Any, environment: Any) -> Iterator[str]:
    """Its recipe, and each installation of it with the dependencies' prefixes."""
    concrete = environment.all_specs() if environment else spack.store.STORE.db.query()
    matches = [each for each in concrete if each.satisfies(spec)]
    named = matches[0] if matches else spec
    yield spack.repo.PATH.repo_for_pkg(named).filename_for_package_name(named.name)
    asked = spec.format("{@versions}{variants}")
    if asked:
        yield f"--spec={asked}"
    built = _prefixes("--built", matches)
    needed = [d for each in matches for d in each.traverse(root=False, deptype=("link", "run"))]
    yield from built
    yield from _prefixes("--prefix", needed) if built else ()
