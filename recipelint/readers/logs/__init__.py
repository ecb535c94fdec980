"""Reads a build log, `config.log` or `CMakeCache.txt`, once and as a stream."""

import os
import re
import sys
from typing import IO

from recipelint.model.logs import Log
from recipelint.model.places import InputError
from recipelint.readers.logs.lines import Lines, check_size
from recipelint.readers.logs.splitting import Splitter

STANDARD_INPUT = "-"
_IN_PREFIX = re.compile(
    r"\.spack/(spack-build-out\.txt(\.gz)?|archived-files/(.*/)?(config\.log|CMakeCache\.txt))"
)


def is_prefix_log(path: str) -> bool:
    """Whether a path below a Spack prefix is a log of its build."""
    return bool(_IN_PREFIX.fullmatch(path))


def read_log_file(path: str) -> list[Log]:
    try:
        if path == STANDARD_INPUT:
            return read_log("<stdin>", sys.stdin.buffer)
        check_size(path, os.path.getsize(path))
        with open(path, "rb") as stream:
            return read_log(path, stream)
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error


def read_log(path: str, stream: IO[bytes], succeeded: bool = False) -> list[Log]:
    """One `Log` for each build in it. The stream may be gzipped, and need not be able to seek.

    `succeeded` says that the package was installed, so that no failure in the log mattered.
    """
    return Splitter(path, Lines(path, stream), succeeded).read()
