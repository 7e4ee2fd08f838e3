"""An `environment_factory` and a data set for TRL's GRPOTrainer."""

import asyncio
import contextlib
import logging
import shlex
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from mlagentbench.env.observations import FINISHED
from mlagentbench.records.errors import EPISODE_ERRORS, InputError
from mlagentbench.training.rollouts import (
    FAILED,
    LocalRollout,
    Rollout,
    ToolName,
    Turn,
    open_rollout,
)

if TYPE_CHECKING:
    from datasets import Dataset

_READY = "__mlagentbench_ready__"
_log = logging.getLogger(__name__)


class EnvironmentFactory:
    """It takes the environment's keywords, or else the `url` and `token` of a server."""

    def __init__(self, on_end: Callable[["Tools"], object] | None = None, **keywords: Any) -> None:
        """`on_end` is shown each episode, in the batch's order, once all are over."""
        if "max_sandboxes" in keywords:
            raise InputError("TRL steps a whole batch together, so its size is the only cap")
        self._keywords, self._first = keywords, open_rollout(**keywords)
        self.seconds = 0.0
        """For how long the trainer has waited for sandboxes."""
        self._on_end, self._calls = on_end, 0
        self._batch: list[Tools] = []
        self._prepared: dict[tuple[str, str], asyncio.Task[tuple[Rollout, Turn]]] = {}

    def __call__(self) -> "Tools":
        return Tools(self)

    def dataset(self) -> "Dataset":
        """A row for each task. Add a `before` column for bash that runs ahead of the policy."""
        from datasets import Dataset

        prompts = self._first.prompts().items()
        rows = [{"task": k, "prompt": [{"role": "user", "content": text}]} for k, text in prompts]
        return Dataset.from_list(rows)

    async def _start(self, task: str, before: str) -> tuple[Rollout, Turn]:
        """Rollouts of one row fork from one sandbox, in which `before` has run."""
        if not (before and isinstance(self._first, LocalRollout)):
            return await self._prepare(task, before)
        if (task, before) not in self._prepared:
            self._prepared[task, before] = asyncio.create_task(self._prepare(task, before))
        parent, turn = await self._prepared[task, before]
        assert isinstance(parent, LocalRollout)
        try:
            return parent if turn.done else await parent.fork(), turn
        except EPISODE_ERRORS as error:
            return self._first, Turn(text=FAILED, done=True, error=str(error))

    async def _prepare(self, task: str, before: str) -> tuple[Rollout, Turn]:
        rollout = open_rollout(**self._keywords)
        turn = await rollout.reset(task)
        if before and not turn.done:
            turn = await rollout.call("bash", f"bash -ec {shlex.quote(before)} && echo {_READY}")
            if not turn.error and (turn.done or _READY not in turn.text):
                await rollout.close()
                turn = Turn(text=FAILED, done=True, error=f"'before' failed: {turn.text[-500:]}")
        return rollout, turn

    async def _end_batch(self) -> None:
        """TRL asks for rewards one by one, so the first request grades every episode."""
        batch, self._batch = self._batch, []
        await asyncio.gather(*(tools._end() for tools in batch))
        prepared, self._prepared = self._prepared, {}
        for parent, _ in await asyncio.gather(*prepared.values()):
            await parent.close()
        for tools in batch:
            if tools.last and tools.last.error:
                _log.warning("An episode of %s is left out: %s", tools.task, tools.last.error)
            if self._on_end:
                self._on_end(tools)

    @contextlib.contextmanager
    def _timed(self) -> Iterator[None]:
        """Calls that overlap count once."""
        self._calls += 1
        if self._calls == 1:
            self._since = time.monotonic()
        try:
            yield
        finally:
            self._calls -= 1
            if not self._calls:
                self.seconds += time.monotonic() - self._since


class Tools:
    """One rollout after another. TRL shows the policy each public method but two, and its docstring."""

    def __init__(self, factory: EnvironmentFactory) -> None:
        self._factory, self._rollout = factory, factory._first

    def reset(self, task: str, before: str | None = None, **_: object) -> None:
        """The sandbox starts with the first call, since TRL resets a batch one by one."""
        self.task, self._before, self._order = task, before or "", asyncio.Lock()
        self.last: Turn | None = None
        """Once the episode is over, it has the verdict or the error."""
        self.actions: list[tuple[ToolName, str]] = []
        self._factory._batch.append(self)

    async def bash(self, command: str) -> str:
        """Run a command in the sandbox's persistent shell.

        Args:
            command: The command. It has no input to read.
        """
        return await self._call("bash", command)

    async def ipython(self, code: str) -> str:
        """Run a cell in the sandbox's persistent IPython kernel.

        Args:
            code: The cell.
        """
        return await self._call("ipython", code)

    async def finish(self) -> str:
        """End the episode, and have run.sh graded."""
        return await self._call("finish")

    async def get_reward(self) -> float | None:
        """None if the infrastructure failed. TRL then leaves the episode out of its group."""
        await self._factory._end_batch()
        return self.last.reward if self.last else None

    async def _call(self, tool: ToolName, code: str = "") -> str:
        if not isinstance(code, str):
            return f"{tool} takes text."
        async with self._order:
            with self._factory._timed():
                if not self.last:
                    self._rollout, self.last = await self._factory._start(self.task, self._before)
                if self.last.done:
                    return FAILED if self.last.error else FINISHED
                self.actions.append((tool, code))
                self.last = await self._rollout.call(tool, code)
                return self.last.text

    async def _end(self) -> None:
        try:
            await self._call("finish")
        finally:
            with self._factory._timed():
                await self._rollout.close()
