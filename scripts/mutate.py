"""Put small faults into the checks, one at a time, and list those that no test notices.

    python -m scripts.mutate recipelint/checks/spack/dead_hook.py -- tests/spack -k hook

What follows `--` goes to pytest. The tests run once to see which mutants each could notice, and a
mutant then meets only those. Exit 1 if more than a tenth survive.
"""

import argparse
import importlib
import random
import signal
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from scripts.mutants import Rewriter, Switchboard

ROOT = Path(__file__).resolve().parent.parent
MOST_SURVIVORS = 0.1
_SECONDS_A_TEST = 20
BOARD = Switchboard()


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        path = Path(self.path)
        tree = Rewriter(str(path.relative_to(ROOT)), BOARD).rewrite(path.read_text("utf-8"))
        return compile(tree, path, "exec")

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["_switchboard"] = BOARD
        super().exec_module(module)


class _Finder:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._names else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec


def _runs_too_long(*_: object) -> None:
    pytest.fail("the mutant does not end")


class Campaign:
    """A pytest plugin that takes over the running of the tests."""

    def __init__(self, modules: Sequence[ModuleType], sample: int | None, most_tests: int) -> None:
        members = (member for module in modules for member in vars(module).values())
        self._caches = [member for member in members if hasattr(member, "cache_clear")]
        numbers = range(len(BOARD.mutants))
        size = min(sample or len(numbers), len(numbers))
        self.chosen = sorted(random.Random(0).sample(numbers, size))
        self._most_tests = most_tests
        self.survivors: list[int] | None = None

    def _passes(self, item: pytest.Item) -> bool:
        for cache in self._caches:
            cache.cache_clear()
        signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_A_TEST)
        # With the session as what comes next, its fixtures are kept.
        reports = runtestprotocol(item, log=False, nextitem=item.session)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return not any(report.failed for report in reports)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        signal.signal(signal.SIGVTALRM, _runs_too_long)
        infected: dict[int, list[tuple[float, pytest.Item]]] = defaultdict(list)
        for item in session.items:
            BOARD.infected, start = set(), time.monotonic()
            if not self._passes(item):
                print(f"left out, since it fails with no mutant: {item.nodeid}")
                continue
            for mutant in BOARD.infected:
                infected[mutant].append((time.monotonic() - start, item))
        self.survivors = []
        for BOARD.active in self.chosen:
            path, line, change = BOARD.mutants[BOARD.active]
            tests = self._likeliest(infected[BOARD.active], Path(path).stem)
            if all(map(self._passes, tests)):
                self.survivors.append(BOARD.active)
                print(f"{path}:{line}: {change}{'' if tests else ' (never tried)'}", flush=True)
        BOARD.active = None
        return True

    def _likeliest(self, timed: list[tuple[float, pytest.Item]], rule: str) -> list[pytest.Item]:
        """The tests that name the rule, and then the quickest."""
        timed.sort(key=lambda each: (rule not in each[1].nodeid.replace("-", "_"), each[0]))
        return [item for _, item in timed[: self._most_tests]]


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT / "recipelint/checks"])
    parser.add_argument("--sample", type=int, metavar="N", help="only so many, drawn at random")
    parser.add_argument("--most-tests", type=int, default=40, help="to try on one mutant")
    split = argv.index("--") if "--" in argv else len(argv)
    args = parser.parse_args(argv[:split])

    files = (f for path in args.paths for f in (path.rglob("*.py") if path.is_dir() else [path]))
    stems = (file.resolve().relative_to(ROOT).with_suffix("") for file in files)
    names = sorted(".".join(stem.parts) for stem in stems if stem.name != "__init__")
    sys.meta_path.insert(0, _Finder(names))
    campaign = Campaign([*map(importlib.import_module, names)], args.sample, args.most_tests)
    # In pytest's shared folder, one run removes another's files, and that would count as a kill.
    with tempfile.TemporaryDirectory() as scratch:
        options = ["-qq", "-s", "-o", "tmp_path_retention_policy=none", f"--basetemp={scratch}"]
        pytest.main([*options, *argv[split + 1 :]], [campaign])
    if campaign.survivors is None:
        return 2
    share = len(campaign.survivors) / max(1, len(campaign.chosen))
    print(f"{len(campaign.survivors)} of {len(campaign.chosen)} mutants survive ({share:.1%})")
    return int(share > MOST_SURVIVORS)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
