"""The command line."""

import gc
import os
import sys
from collections.abc import Callable, Sequence

from recipelint.cli.arguments import parse_arguments
from recipelint.engine import GC_THRESHOLDS

EXIT_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    args = parse_arguments(argv)

    def run() -> int:
        from recipelint.cli.commands import COMMANDS

        return COMMANDS[args.command](args)

    code = guarded(run)
    if argv is None:
        gc.freeze()  # The process is about to end, and a last collection would only delay that.
    return code


def guarded(command: Callable[[], int]) -> int:
    """The command's exit code. Whatever stops it gets a message, and no traceback."""
    thresholds = gc.get_threshold()
    gc.set_threshold(*GC_THRESHOLDS)
    try:
        from recipelint.cli.terminal import complain
        from recipelint.engine.context import failures_into
        from recipelint.model.findings import Report

        trouble = Report()
        with failures_into(trouble, os.curdir):
            return command()
        complain(trouble.errors)
        return trouble.exit_code()
    except KeyboardInterrupt:
        print("recipelint: interrupted", file=sys.stderr)
        return EXIT_INTERRUPTED
    finally:
        gc.set_threshold(*thresholds)
