"""An episode as a trainer sees it: tool calls in, and text out, with the reward at the end."""

from typing import Any, Literal, Protocol

from mlagentbench.env.asynchronous import AsyncEnvironment
from mlagentbench.records.actions import Bash, Exit, IPython
from mlagentbench.records.base import Record
from mlagentbench.records.errors import InputError

ToolName = Literal["bash", "ipython", "finish"]

FAILED = "[The sandbox failed. The episode is over.]"


class Turn(Record):
    """Only `text` is for the policy. The verdict's parts are there once the episode is graded."""

    text: str
    done: bool = False
    reward: float | None = None
    error: str | None = None
    """How the infrastructure failed. Such an episode has no reward, and must be left out."""
    task: str | None = None
    ended_by: str | None = None
    success: bool | None = None
    score: float | None = None
    label: str | None = None
    cause: str | None = None
    reason: str | None = None
    checks: list[dict[str, Any]] | None = None
    """This and `reason` hold the expected values, so they are given only on request."""


class Rollout(Protocol):
    def prompts(self) -> dict[str, str]:
        """By task."""

    async def reset(self, task: str | None, seed: int | None = None) -> Turn: ...

    async def call(self, tool: ToolName, code: str = "", timeout: float | None = None) -> Turn: ...

    async def close(self) -> None: ...


def open_rollout(url: str | None = None, **keywords: Any) -> Rollout:
    """On the server at `url`, or else here, with the environment's `keywords`."""
    if not url:
        return LocalRollout(**keywords)
    from mlagentbench.training.remote import RemoteRollout

    if others := sorted(keywords.keys() - {"token"}):
        raise InputError(f"with 'url', give {', '.join(others)} to `mlagentbench serve` instead")
    return RemoteRollout(url, **keywords)


class LocalRollout:
    def __init__(self, *, checks: bool = False, **keywords: Any) -> None:
        self._env = AsyncEnvironment(on_error="truncate", **keywords)
        self._shown = ("success", "score", "label", "cause", *["reason", "checks"] * checks)

    def prompts(self) -> dict[str, str]:
        return {task: self._env.unwrapped.prompt(task) for task in self._env.unwrapped.task_ids}

    async def reset(self, task: str | None, seed: int | None = None) -> Turn:
        _, info = await self._env.reset(seed=seed, options={"task": task})
        if "error" in info:
            return Turn(text=FAILED, done=True, task=info["task"], error=info["error"])
        return Turn(text=self._env.unwrapped.prompt(info["task"]), task=info["task"])

    async def call(self, tool: ToolName, code: str = "", timeout: float | None = None) -> Turn:
        kind = Bash if tool == "bash" else IPython
        action = Exit() if tool == "finish" else kind(code, timeout)
        text, reward, *_, info = await self._env.step(action)
        if "error" in info:
            return Turn(text=FAILED, done=True, error=info["error"])
        if "verdict" not in info:
            return Turn(text=text)
        shown = {key: info["verdict"][key] for key in self._shown}
        return Turn(text=text, done=True, reward=reward, ended_by=info["ended_by"], **shown)

    async def fork(self) -> "LocalRollout":
        fork = object.__new__(LocalRollout)
        fork._env, fork._shown = await self._env.fork(), self._shown
        return fork

    async def close(self) -> None:
        await self._env.close()
