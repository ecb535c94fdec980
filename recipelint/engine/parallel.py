"""Shares many inputs among the cores, and gives the results in the order of the inputs."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from recipelint.engine import GC_THRESHOLD
from recipelint.engine.context import Context, Options
from recipelint.knowledge import Knowledge
from recipelint.model.places import InputError
from recipelint.readers.files import Files

T = TypeVar("T")
R = TypeVar("R")

_worker_context: Context


def map_in_order(
    work: Callable[[T, Context], R],
    items: Sequence[T],
    context: Context,
    label: str,
    batch: int = 1,
) -> Iterator[R]:
    """`work(item, context)` for each item.

    `work` is a module's own function, or a `partial` of one; items and results must pickle.
    `batch` items make about 50 ms of work, and no process is started for fewer than two batches.
    Each worker has a `Context` of its own, whose `shared` starts empty.
    """
    workers = min(context.options.jobs or _cores(), len(items) // batch)
    if workers > 1:
        batches = [items[start : start + batch] for start in range(0, len(items), batch)]
        results = _in_workers(work, batches, context, workers)
    else:
        results = (work(item, context) for item in items)
    return context.track(results, len(items), label)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_workers(
    work: Callable[[T, Context], R], batches: list[Sequence[T]], context: Context, workers: int
) -> Iterator[R]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # A fork needs no imports, but is safe only on Linux and where no other thread holds a lock.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    method = multiprocessing.get_context("fork" if can_fork else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, method, _start, (context.options, context.files)) as pool:
        try:
            pending = deque(pool.submit(_run_batch, work, batch) for batch in batches)
            while pending:
                yield from pending.popleft().result()
        except BaseException as error:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            if isinstance(error, BrokenProcessPool):
                reason = "a worker process was killed, perhaps for lack of memory; try --jobs 1"
                raise InputError(os.curdir, reason) from error
            raise


def _start(options: Options, files: Files) -> None:
    global _worker_context
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)
    _worker_context = Context(options, Knowledge(options.rules), files)


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(work: Callable[[T, Context], R], batch: Sequence[T]) -> list[R]:
    return [work(item, _worker_context) for item in batch]
