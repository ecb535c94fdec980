"""Times whole commands, each run in a new process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

RECIPELINT = (sys.executable, "-m", "recipelint", "check")


class Cost(NamedTuple):
    seconds: float
    #: The peak resident size of the largest process.
    megabytes: float


class Row(NamedTuple):
    work: str
    ours: Cost
    peer: str
    theirs: Cost
    #: The most that our time may be, in units of the peer's.
    limit: float


def typical(costs: Sequence[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


@dataclass(frozen=True)
class Bench:
    scratch: Path
    repeat: int
    counts_cpu: bool

    def peer(self, *command: object, cwd: Path, env: Mapping[str, str] | None = None) -> Cost:
        """A linter exits with 1 when it finds something; one that crashes says `Traceback`."""
        costs = []
        for _ in range(self.repeat):
            cost, code = self._once([str(word) for word in command], cwd, env or {})
            complaint = (self.scratch / "stderr").read_text(errors="replace")
            if code not in (0, 1) or "Traceback" in complaint:
                raise RuntimeError(f"{command[0]} failed in {cwd}:\n{complaint[-2000:]}")
            costs.append(cost)
        return typical(costs)

    def lint(self, *args: object, cwd: Path) -> tuple[Cost, dict[str, int]]:
        """The cost, and the report's summary of what was read."""
        cost = self.peer(*RECIPELINT, *args, "--format=json", cwd=cwd)
        return cost, json.loads((self.scratch / "stdout").read_text())["summary"]

    def in_turn(
        self, cwd: Path, args: Sequence[object], peer: "Peer"
    ) -> tuple[Cost, Cost, dict[str, int]]:
        """Our cost, the peer's and the summary. They alternate, since a machine's speed drifts."""
        once, ours, theirs = replace(self, repeat=1), [], []
        for _ in range(self.repeat):
            cost, read = once.lint(*args, cwd=cwd)
            ours.append(cost)
            theirs.append(peer(once))
        return typical(ours), typical(theirs), read

    def _once(self, command: list[str], cwd: Path, env: Mapping[str, str]) -> tuple[Cost, int]:
        with open(self.scratch / "stdout", "w") as out, open(self.scratch / "stderr", "w") as err:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=cwd, env={**os.environ, **env}, stdout=out, stderr=err
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds = usage.ru_utime + usage.ru_stime if self.counts_cpu else wall
        return Cost(seconds, usage.ru_maxrss * 1024 / 1e6), process.returncode


Peer = Callable[[Bench], Cost]
