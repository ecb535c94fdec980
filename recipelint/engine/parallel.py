"""Shares many inputs among the cores, and gives the results in the order of the inputs."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import structs

from recipelint.engine import GC_THRESHOLDS
from recipelint.engine.context import Context, Options
from recipelint.knowledge import Knowledge
from recipelint.model.places import InputError
from recipelint.readers.files import Files

if TYPE_CHECKING:
    from recipelint.model.logs import Log

T = TypeVar("T")
R = TypeVar("R")

_BATCH_MILLISECONDS = 50

_worker_context: Context
_inherited_work: list[Callable[[], Any]]


def map_in_order(
    work: Callable[[T, Context], R],
    items: Sequence[T],
    context: Context,
    label: str,
    costs: Sequence[float],
) -> Iterator[R]:
    """`work(item, context)` for each item.

    `work` is a module's own function, or a `partial` of one; items and results must pickle.
    `costs` guesses each item's milliseconds; no process is started for fewer than two full batches.
    Each worker has a `Context` of its own, whose `shared` starts empty.
    """
    batches = list(_batches(items, costs))
    full = sum(cost >= _BATCH_MILLISECONDS for _, cost in batches)
    workers = min(context.options.jobs or _cores(), full)
    if workers > 1:
        results = _in_workers(work, batches, context, workers)
    else:
        results = (work(item, context) for item in items)
    return context.track(results, len(items), label)


def map_in_forks(
    work: Callable[[T], R], items: Sequence[T], context: Context, label: str, costs: Sequence[float]
) -> Iterator[R]:
    """The same for work on what this process holds, such as packages. Only results must pickle.

    Where a fork is not safe, it is all done here.
    """
    global _inherited_work
    if not _can_fork():
        yield from context.track(map(work, items), len(items), label)
        return
    _inherited_work = [partial(work, item) for item in items]
    try:
        yield from map_in_order(_run_inherited, range(len(items)), context, label, costs)
    finally:
        _inherited_work = []


def _run_inherited(index: int, context: Context) -> Any:
    return _inherited_work[index]()


def _can_fork() -> bool:
    """A fork needs no imports, but is safe only on Linux and where no other thread holds a lock."""
    return sys.platform == "linux" and threading.active_count() == 1


def _batches(items: Sequence[T], costs: Sequence[float]) -> Iterator[tuple[Sequence[T], float]]:
    start, total = 0, 0.0
    for end, cost in enumerate(costs, 1):
        total += cost
        if total >= _BATCH_MILLISECONDS or end == len(items):
            yield items[start:end], total
            start, total = end, 0.0


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_workers(
    work: Callable[[T, Context], R],
    batches: list[tuple[Sequence[T], float]],
    context: Context,
    workers: int,
) -> Iterator[R]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    method = multiprocessing.get_context("fork" if _can_fork() else "spawn")
    others = set(multiprocessing.active_children())
    sides = [(each.options, each.files, each.logs) for each in (context, *context.bases)]
    with ProcessPoolExecutor(workers, method, _start, (sides,)) as pool:
        try:
            # The largest first, so that no core is left alone with it at the end.
            order = sorted(range(len(batches)), key=lambda index: -batches[index][1])
            pending = {index: pool.submit(_run_batch, work, batches[index][0]) for index in order}
            for index in range(len(batches)):
                yield from pending.pop(index).result()
        except BaseException as error:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            if isinstance(error, BrokenProcessPool):
                reason = "a worker process was killed, perhaps for lack of memory; try --jobs 1"
                raise InputError(os.curdir, reason) from error
            raise


def _start(sides: list[tuple[Options, Files, tuple["Log", ...]]]) -> None:
    global _worker_context
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    knowledge = Knowledge(sides[0][0].rules)
    own, *bases = (Context(given, knowledge, files, logs=logs) for given, files, logs in sides)
    _worker_context = structs.replace(own, bases=tuple(bases))


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(work: Callable[[T, Context], R], batch: Sequence[T]) -> list[R]:
    return [work(item, _worker_context) for item in batch]
