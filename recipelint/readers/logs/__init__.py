"""Reads a build log, `config.log` or `CMakeCache.txt`, once and as a stream."""

import os
import re
import sys
from typing import IO

from recipelint.model.logs import Log, Rejected
from recipelint.model.places import InputError
from recipelint.readers.logs.commands import Commands
from recipelint.readers.logs.configure import Configure
from recipelint.readers.logs.facts import MAX_ENTRIES, MAX_FAULTS, Kept, Verdicts
from recipelint.readers.logs.generators import Cache, Generators, Remarks
from recipelint.readers.logs.lines import Lines, check_size
from recipelint.readers.logs.links import Links
from recipelint.readers.logs.stops import Stops

STANDARD_INPUT = "-"
_IN_PREFIX = re.compile(
    r"\.spack/(spack-build-out\.txt(\.gz)?|archived-files/(.*/)?(config\.log|CMakeCache\.txt))"
)


def is_prefix_log(path: str) -> bool:
    """Whether a path below a Spack prefix is a log of its build."""
    return bool(_IN_PREFIX.fullmatch(path))


def read_log_file(path: str) -> Log:
    try:
        if path == STANDARD_INPUT:
            return read_log("<stdin>", sys.stdin.buffer)
        check_size(path, os.path.getsize(path))
        with open(path, "rb") as stream:
            return read_log(path, stream)
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error


def read_log(path: str, stream: IO[bytes]) -> Log:
    """The stream may be gzipped, and need not be able to seek."""
    lines = Lines(path, stream)
    rejected: Kept[Rejected] = Kept("rejected options", MAX_FAULTS, lines.gaps)
    verdicts = Verdicts("test results", MAX_ENTRIES, lines.gaps)
    links = Links(lines)
    configure = Configure(rejected, verdicts, lines.gaps)
    generators = Generators(rejected, verdicts, lines.gaps)
    cache = Cache(path, lines.gaps)
    commands = Commands(lines.gaps)
    remarks, stops = Remarks(verdicts, lines.gaps), Stops()
    parsers = (links, configure, generators, remarks, cache, commands, stops)

    def wants_next() -> bool:
        return any(parser.wants_next for parser in parsers)

    def phrases() -> list[bytes]:
        return [phrase for parser in parsers for phrase in parser.phrases]

    for line in lines.scan(phrases, wants_next):
        for parser in parsers:
            parser.feed(line)
    links.close()
    return Log(
        path,
        commands.calls.all(),
        links.missing.all() + links.probes.all(),
        links.undefined.all(),
        rejected.all(),
        generators.not_found.all(),
        verdicts.all(),
        {str(name): entry for name, entry in cache.entries.items.items()},
        commands.variants.all(),
        tuple(lines.gaps),
        stops.first,
    )
