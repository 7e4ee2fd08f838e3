"""The Gymnasium environment, to be awaited. Each has a thread, which mostly waits for its sandbox."""

import asyncio
import contextlib
import copy
import os
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from mlagentbench.env.environment import Environment, Info, Transition
from mlagentbench.records.actions import Action
from mlagentbench.records.errors import EpisodeOver, InputError

T = TypeVar("T")


class _Pool:
    """What environments with the same arguments share: the suite, the images and the cap."""

    def __init__(self, unstarted: Environment, cap: int | None) -> None:
        self.unstarted, self._cap = unstarted, cap
        self._free = weakref.WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore]()

    async def take(self) -> Callable[[], None]:
        """Wait for room for a sandbox. Any thread may give it back."""
        if not self._cap:
            return lambda: None
        loop = asyncio.get_running_loop()
        free = self._free.setdefault(loop, asyncio.Semaphore(self._cap))
        await free.acquire()

        def give_back() -> None:
            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(free.release)

        return give_back


_pools = weakref.WeakValueDictionary[str, _Pool]()


class AsyncEnvironment:
    """It takes the keywords of the Gymnasium environment, and gives the same results.

    Of those made with the same arguments, at most `max_sandboxes` have a sandbox, and the rest wait.
    """

    def __init__(
        self,
        tasks: str | os.PathLike[str] = "starter",
        sandbox: str = "auto",
        *,
        max_sandboxes: int | None = None,
        **keywords: Any,
    ) -> None:
        if max_sandboxes is not None and not (isinstance(max_sandboxes, int) and max_sandboxes > 0):
            raise InputError(f"max_sandboxes must be 1 or more, or None, not {max_sandboxes!r}")
        key = repr((os.path.abspath(tasks), sandbox, max_sandboxes, sorted(keywords.items())))
        if not (pool := _pools.get(key)):
            pool = _pools[key] = _Pool(Environment(tasks, sandbox, **keywords), max_sandboxes)
        self._begin(pool, copy.copy(pool.unstarted))

    def _begin(self, pool: _Pool, env: Environment) -> None:
        self._pool, self.unwrapped = pool, env
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="environment")
        self._turn = asyncio.Lock()
        self._room: Callable[[], object] | None = None
        self._closes = 0

    async def __aenter__(self) -> "AsyncEnvironment":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[str, Info]:
        """Start an episode on `options["task"]`, an id or a Task, or else on one drawn at random."""
        async with self._turn:
            await self._take_room()
            return await self._call(lambda: self.unwrapped.reset(seed=seed, options=options))

    async def step(self, action: Action | str) -> Transition:
        async with self._turn:
            return await self._call(lambda: self.unwrapped.step(action))

    async def grade(self) -> Info:
        """The verdict that run.sh would get now. The episode goes on, untouched."""
        async with self._turn:
            return await self._call(self.unwrapped.grade)

    async def fork(self) -> "AsyncEnvironment":
        """An independent environment with the same files, folder, variables and step count."""
        fork = object.__new__(AsyncEnvironment)
        fork._begin(self._pool, copy.copy(self._pool.unstarted))
        await fork._take_room()

        def make() -> None:
            fork.unwrapped = self._thread.submit(self.unwrapped.fork).result()

        await fork._call(make)
        return fork

    def trajectory(self) -> Info:
        """The episode so far, in ATIF. It stays until the next reset."""
        return self.unwrapped.trajectory()

    async def close(self) -> None:
        """It ends an action that is still running, whose caller gets EpisodeOver."""
        self._closes += 1
        await asyncio.shield(self._end())

    async def _take_room(self) -> None:
        closes = self._closes
        # A cancelled call may have yet to give its room back.
        if self._room:
            await asyncio.wrap_future(self._thread.submit(lambda: None))
        self._room = self._room or weakref.finalize(self, await self._pool.take())
        if self._closes != closes:
            self._give_room_back()
            raise EpisodeOver("the environment was closed while it waited for room")

    async def _call(self, work: Callable[[], T]) -> T:
        def call() -> T:
            try:
                return work()
            finally:
                if not self.unwrapped.running:
                    self._give_room_back()

        try:
            return await asyncio.wrap_future(self._thread.submit(call))
        except asyncio.CancelledError:
            self._end()
            raise

    def _end(self) -> "asyncio.Future[None]":
        def close() -> None:
            self.unwrapped.close()
            self._give_room_back()

        self.unwrapped.interrupt()
        return asyncio.wrap_future(self._thread.submit(close))

    def _give_room_back(self) -> None:
        room, self._room = self._room, None
        if room:
            room()
