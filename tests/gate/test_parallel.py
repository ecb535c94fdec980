import os
import pty
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest

from recipelint.engine.context import Context, Options
from recipelint.engine.parallel import map_in_forks, map_in_order
from recipelint.knowledge import Knowledge
from recipelint.model.places import InputError
from tests.gate.recipes import branch, feedstock, package, spack_repo
from tests.helpers import ROOT, check, run

SLOW_RUN = """
import sys
from recipelint.cli import guarded
from recipelint.cli.terminal import progress_bar
from tests.gate.test_parallel import mapped, nap
sys.exit(guarded(lambda: len(mapped(nap, [0.02] * 10_000, track=progress_bar))))
"""


def mapped(work, items, jobs=2, cost=50, **rest):
    context = Context(Options(jobs=jobs), Knowledge(), **rest)
    return list(map_in_order(work, items, context, "naps", [cost] * len(items)))


def nap(seconds, context):
    time.sleep(seconds)
    return seconds, os.getpid()


def die(item, context):
    os._exit(1)


def test_results_keep_their_order():
    results = mapped(nap, [0.2, 0.001, 0.002, 0.0])
    assert [seconds for seconds, _ in results] == [0.2, 0.001, 0.002, 0.0]
    assert os.getpid() not in {pid for _, pid in results}


def test_results_keep_their_order_when_the_costly_ones_start_first():
    context = Context(Options(jobs=2), Knowledge())
    naps = [0.001, 0.002, 0.003, 0.004, 0.005]
    results = map_in_order(nap, naps, context, "naps", [10, 50, 500, 90, 1])
    assert [seconds for seconds, _ in results] == naps


@pytest.mark.parametrize("how", [{"jobs": 1}, {"cost": 17}])
def test_few_inputs_start_no_process(how):
    assert {pid for _, pid in mapped(nap, [0] * 5, **how)} == {os.getpid()}


@pytest.mark.parametrize("has_threads", [False, True])
def test_work_that_does_not_pickle_is_shared_only_by_a_fork(monkeypatch, has_threads):
    monkeypatch.setattr(threading, "active_count", lambda: 1 + has_threads)
    context, items = Context(Options(jobs=2), Knowledge()), [lambda: 1, lambda: 2]
    results = map_in_forks(lambda item: (item(), os.getpid()), items, context, "naps", [50, 50])
    numbers, pids = zip(*results, strict=True)
    assert numbers == (1, 2)
    assert (os.getpid() in pids) == (has_threads or sys.platform != "linux")


def test_a_worker_that_dies_is_reported():
    with pytest.raises(InputError, match="worker process was killed"):
        mapped(die, [1, 2])


@pytest.fixture
def many(tmp_path):
    spack_repo(tmp_path, {f"p{n}": package(f"P{n}") for n in range(90)} | {"broken": "class ("})
    return feedstock(tmp_path)


def test_the_report_is_the_same_for_any_number_of_jobs(many):
    assert run(many, "check", "--jobs", "1") == run(many, "check", "--jobs", "2")


@pytest.mark.parametrize("has_threads", [False, True])
def test_workers_read_the_base_side_whether_forked_or_spawned(many, monkeypatch, has_threads):
    branch(many)
    spack_repo(many, {f"p{n}": "# moved\n" + package(f"P{n}") for n in range(90)})
    monkeypatch.setattr(threading, "active_count", lambda: 1 + has_threads)
    report = check(many, "--base", "main", "--jobs", "2")
    assert (report["findings"], report["summary"]["existing"]) == ([], 90)


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_stops_everything():
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-c", SLOW_RUN],
        cwd=ROOT,
        env=os.environ | {"TERM": "xterm"},
        stderr=terminal,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    os.close(terminal)
    seen = b""
    while b"/10000" not in seen:
        seen += os.read(screen, 4096)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(30) == 130
    # Reading ends only once no worker holds the terminal open.
    with open(screen, "rb", buffering=0) as rest, suppress(OSError):
        while more := rest.read(4096):
            seen += more
    assert b"Reading naps" in seen and b"interrupted" in seen and b"Traceback" not in seen
    assert seen.rindex(b"\x1b[?25h") > seen.rindex(b"\x1b[?25l"), "the cursor is back"
