"""Starts sandboxes before they are needed, so that an episode doesn't wait for its own."""

import contextlib
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor

from mlagentbench.records.errors import InfrastructureError, NotRunnable
from mlagentbench.sandbox.sandbox import Sandbox


class Prewarmer:
    """Each is ordered for one named episode, and taken at most once. Threads can share these."""

    def __init__(self, workers: int) -> None:
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="spare")
        self._ordered: dict[Hashable, Future[Sandbox]] = {}
        self._taken: set[Hashable] = set()
        self._lock = threading.Lock()

    def __enter__(self) -> "Prewarmer":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        for future in self._ordered.values():
            if not future.cancelled() and not future.exception():
                future.result().close()

    def order(self, name: Hashable, start: Callable[[], Sandbox]) -> None:
        with self._lock:
            if name not in self._taken and name not in self._ordered:
                self._ordered[name] = self._pool.submit(start)

    def take(self, name: Hashable, start: Callable[[], Sandbox]) -> Sandbox:
        """The one that was ordered, or a new one if none was, or if it has failed since."""
        with self._lock:
            self._taken.add(name)
            future = self._ordered.pop(name, None)
        if future and not future.cancel():
            with contextlib.suppress(InfrastructureError, NotRunnable):
                if (sandbox := future.result()).alive:
                    return sandbox
                sandbox.close()
        return start()
