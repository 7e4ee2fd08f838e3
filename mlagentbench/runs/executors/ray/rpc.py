"""Carries a worker's questions to the process that owns the run, which Ray has no way to call."""

import asyncio
import itertools
from typing import Any

Question = tuple[int, str, tuple[Any, ...]]
"""Its number, the name of one of the desk's methods, and the arguments."""


class Mailbox:
    """A Ray actor, on the owner's own node."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._questions: asyncio.Queue[Question] = asyncio.Queue()
        self._waiting: dict[int, asyncio.Future[Any]] = {}

    async def ask(self, name: str, arguments: tuple[Any, ...]) -> Any:
        number = next(self._numbers)
        self._waiting[number] = answer = asyncio.get_running_loop().create_future()
        self._questions.put_nowait((number, name, arguments))
        return await answer

    async def collect(self) -> list[Question]:
        """Waits until there is at least one."""
        first = await self._questions.get()
        return [first, *(self._questions.get_nowait() for _ in range(self._questions.qsize()))]

    async def answer(self, number: int, value: Any) -> None:
        if not (waiting := self._waiting.pop(number)).done():
            waiting.set_result(value)
