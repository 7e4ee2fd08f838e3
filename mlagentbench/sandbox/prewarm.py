"""Starts sandboxes before they are needed, so that an episode doesn't wait for its own."""

import contextlib
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from mlagentbench.records.errors import InfrastructureError, NotRunnable
from mlagentbench.sandbox.sandbox import Sandbox


class Prewarmer:
    """Each sandbox is started for one episode, and taken at most once. Threads can share this."""

    def __init__(self, workers: int, start: Callable[[Any], Sandbox]) -> None:
        """`start` is given the episode."""
        self._pool, self._start = ThreadPoolExecutor(workers, thread_name_prefix="prewarm"), start
        self._started: dict[Hashable, Future[Sandbox]] = {}
        self._taken: set[Hashable] = set()
        self._lock = threading.Lock()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        for future in self._started.values():
            if not future.cancelled() and not future.exception():
                future.result().close()

    def start_ahead(self, episode: Hashable) -> None:
        with self._lock:
            if episode not in self._taken and episode not in self._started:
                self._started[episode] = self._pool.submit(self._start, episode)

    def take(self, episode: Hashable) -> Sandbox:
        """The one that was started ahead, or a new one if none was, or if it has failed since."""
        with self._lock:
            self._taken.add(episode)
            future = self._started.pop(episode, None)
        if future and not future.cancel():
            with contextlib.suppress(InfrastructureError, NotRunnable):
                if (sandbox := future.result()).alive:
                    return sandbox
                sandbox.close()
        return self._start(episode)
