"""Runs work that holds sandboxes on several threads."""

import contextlib
import itertools
import os
import queue
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from mlagentbench.host.progress import Activity

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_WAKE_SECONDS = 0.2


def default_workers(asked: int | None) -> int:
    return asked or min(4, os.cpu_count() or 1)


def as_completed(futures: Collection[Future[Answer]]) -> Iterator[Future[Answer]]:
    """As the standard function, but it wakes often, so that Ctrl-C is never left waiting.

    A signal that comes just before a wait begins, or to another thread, does not end the wait.
    """
    done, left = queue.SimpleQueue[Future[Answer]](), len(futures)
    for future in futures:
        future.add_done_callback(done.put)
    while left:
        with contextlib.suppress(queue.Empty):
            yield done.get(timeout=_WAKE_SECONDS)
            left -= 1


def map_in_parallel(
    work: Callable[[Item], Answer],
    items: Sequence[Item],
    workers: int | None,
    cancel: Callable[[], None],
    on_done: Callable[[Item, Answer], None],
) -> list[Answer]:
    """The answers, in order. `on_done` sees each as it comes, in the caller's thread.

    After Ctrl-C or an error, no more work starts, and `cancel` must end the work that is under way.
    """
    failed = threading.Event()

    def guarded(item: Item) -> list[Answer]:
        try:
            return [] if failed.is_set() else [work(item)]
        except BaseException:
            # At once, since this thread could start its next item before the caller wakes.
            failed.set()
            raise

    with ThreadPoolExecutor(default_workers(workers), thread_name_prefix="worker") as pool:
        try:
            futures = {pool.submit(guarded, item): item for item in items}
            for future in as_completed(futures):
                for answer in future.result():
                    on_done(futures[future], answer)
        except BaseException:
            failed.set()
            pool.shutdown(wait=False, cancel_futures=True)
            cancel()
            raise
    return [future.result()[0] for future in futures]


def map_with_progress(
    title: str,
    work: Callable[[Item], Answer],
    items: Sequence[Item],
    workers: int | None,
    cancel: Callable[[], None],
) -> list[Answer]:
    """As `map_in_parallel`, showing how many are done."""
    counts = (f"{number} of {len(items)}" for number in itertools.count(1))
    with Activity(title) as activity:
        return map_in_parallel(
            work, items, workers, cancel, lambda *_: activity.update(next(counts))
        )
