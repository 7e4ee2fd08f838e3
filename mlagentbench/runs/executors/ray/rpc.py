"""Carries a worker's requests to the process that owns the run, which Ray can't call directly."""

import asyncio
import itertools
from typing import Any

Request = tuple[int, str, tuple[Any, ...]]
"""Its number, the name of one of the head's methods, and the arguments."""


class RequestQueue:
    """A Ray actor, on the owner's own node."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._requests: asyncio.Queue[Request] = asyncio.Queue()
        self._waiting: dict[int, asyncio.Future[Any]] = {}

    async def ask(self, name: str, arguments: tuple[Any, ...]) -> Any:
        number = next(self._numbers)
        self._waiting[number] = answer = asyncio.get_running_loop().create_future()
        self._requests.put_nowait((number, name, arguments))
        return await answer

    async def collect(self) -> list[Request]:
        """Waits until there is at least one."""
        first = await self._requests.get()
        return [first, *(self._requests.get_nowait() for _ in range(self._requests.qsize()))]

    async def answer(self, number: int, value: Any) -> None:
        if not (waiting := self._waiting.pop(number)).done():
            waiting.set_result(value)
