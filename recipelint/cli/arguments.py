"""The commands and their options."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

from recipelint import __version__
from recipelint.model.spelling import did_you_mean

_EXIT_CODES = (
    "Exit 0: nothing at or above --fail-on. 1: findings, or with --strict undecided checks. "
    "2: wrong usage, an input that could not be read, or nothing to lint."
)
_PATHS = (
    "a feedstock, a recipe folder or file, a Spack package, repository or environment, a conda "
    "package, a wheel, a binary or a folder of built files (default: the working directory)"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nSee `{self.prog} --help`.\n")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(
        "recipelint",
        description="Lint Spack and conda build recipes: work out which flags reach configure, "
        "CMake or Meson, and hold them against the recipe's intent and the built files.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"recipelint {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands")

    def command(name: str, purpose: str, epilog: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=purpose, epilog=epilog, allow_abbrev=False
        )

    _add_check(command("check", "report faults in recipes and built files", _EXIT_CODES))
    _add_flags(command("flags", "show each variant's final arguments and where each came from"))
    explain = command("explain", "print a rule's page, or list the rules")
    explain.add_argument("rule", nargs="?", metavar="RULE")
    completion = command("completion", "print a script that completes our options in a shell")
    completion.add_argument("shell", choices=["bash", "zsh", "tcsh"])
    completion.set_defaults(parser=parser)
    command("spack-extension", "print the folder of the `spack lint` extension")

    args, rest = parser.parse_known_args(argv)
    if args.command is None:
        parser.error("name a command: check, flags, explain, completion or spack-extension")
    chosen = commands.choices[args.command]
    for word in rest:
        if word.startswith("-") or "paths" not in args:
            known = (name for action in chosen._actions for name in action.option_strings)
            chosen.error(f"unknown argument {word}{did_you_mean(word.partition('=')[0], known)}")
        # argparse itself takes paths only in one run, with no option between them.
        args.paths.append(word)
    return args


def _add_check(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("evidence")
    _repeatable(group, "--built", "PATH", "what the recipe built")
    _repeatable(group, "--prefix", "DIR", "where its dependencies are installed")
    _repeatable(group, "--previous", "PATH", "the last release's package or prefix")
    _repeatable(group, "--log", "FILE", "a build log, plain or gzipped, or - for standard input")
    group.add_argument("--source", metavar="DIR", help="the upstream source, or a tarball of it")

    group = parser.add_argument_group("only what is new")
    which = group.add_mutually_exclusive_group()
    which.add_argument("--base", metavar="REF", help="report what the merge base with REF lacks")
    which.add_argument(
        "--changed",
        action="store_true",
        help="PATHs are changed files: lint the recipes that they affect, and pass over the rest",
    )
    which = group.add_mutually_exclusive_group()
    which.add_argument("--baseline", metavar="FILE", help="leave out the findings listed in FILE")
    which.add_argument("--write-baseline", metavar="FILE", help="list all findings in FILE")

    group = parser.add_argument_group("fixes")
    group.add_argument("--fix", action="store_true", help="make the safe fixes")
    group.add_argument(
        "--unsafe-fixes", action="store_true", help="include fixes that may change the build"
    )
    group.add_argument("--diff", action="store_true", help="print the fixes as a patch, make none")

    group = parser.add_argument_group("the report")
    formats = ["text", "json", "github", "sarif", "gitlab", "junit"]
    group.add_argument("--format", choices=formats, default="text")
    group.add_argument("--statistics", action="store_true", help="count the findings by rule")
    group.add_argument("--output", metavar="FILE", help="write it to FILE")
    group.add_argument("--show-notes", action="store_true", help="list notes, not only count them")
    for name, purpose in (("--select", "report only these"), ("--ignore", "leave out these")):
        group.add_argument(
            name,
            metavar="IDS",
            type=lambda text: text.replace(",", " ").split(),
            action="extend",
            default=[],
            help=f"{purpose} rules, with commas between them",
        )
    group.add_argument(
        "--fail-on",
        choices=["error", "warning", "note"],
        help="the mildest finding that fails the run (default: error)",
    )
    group.add_argument("--strict", action="store_true", help="also fail on undecided checks")
    _add_reading(parser)


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="show the flags gained, lost and changed")
    _repeatable(parser, "--built", "PATH", "show what these built files say of each switch")
    _repeatable(parser, "--prefix", "DIR", "where their dependencies are installed")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--output", metavar="FILE", help="write to FILE")
    _add_reading(parser)


def _add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help=_PATHS)
    group = parser.add_argument_group("reading")
    which = group.add_mutually_exclusive_group()
    which.add_argument("--variant", metavar="GLOB", help="only the conda variants with such names")
    which.add_argument("--spec", help="only this Spack configuration, such as '@5.0.1 +cuda'")
    _repeatable(
        group, "--variant-config", "FILE", "a channel's pinning, if there is no .ci_support"
    )
    _repeatable(group, "--spack-repo", "DIR", "a repository that a Spack site repository builds on")
    _repeatable(group, "--rules", "DIR", "your own data on projects and libraries")
    group.add_argument("--config", metavar="FILE", help="settings, in place of the nearest ones")
    group.add_argument("--jobs", metavar="N", type=_positive, help="processes (default: all cores)")


def _repeatable(group: argparse._ActionsContainer, name: str, metavar: str, purpose: str) -> None:
    purpose += "; repeatable"
    group.add_argument(name, metavar=metavar, action="append", default=[], help=purpose)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 up, not {text}")
    return int(text)
