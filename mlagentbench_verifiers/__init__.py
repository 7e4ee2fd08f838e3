"""The environment for verifiers, which finds a plug-in only by the name of a top-level package."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any, cast

import openai
import verifiers.v1 as vf
from verifiers.v1.harnesses.utils.compaction import is_context_overflow
from verifiers.v1.runtimes import ProgramResult, SubprocessConfig

from mlagentbench.records.errors import InfrastructureError
from mlagentbench.training.rollouts import Rollout, ToolName, Turn, open_rollout

__all__ = ["Environment", "Harness", "Taskset", "load_environment"]

_ID = "mlagentbench-verifiers"
_PARAMETERS = {"bash": ["command"], "ipython": ["code"], "finish": []}
_DESCRIPTIONS = {
    "bash": "Run a command in the sandbox's persistent shell. It has no input to read.",
    "ipython": "Run a cell in the sandbox's persistent IPython kernel.",
    "finish": "End the episode, and have run.sh graded.",
}
_TOOLS: Any = [
    {
        "type": "function",
        "function": {
            "name": name,
            "description": _DESCRIPTIONS[name],
            "parameters": {
                "type": "object",
                "properties": {one: {"type": "string"} for one in parameters},
                "required": parameters,
            },
        },
    }
    for name, parameters in _PARAMETERS.items()
]
_WRONG_CALL = "Nothing was run. The tools are bash(command), ipython(code) and finish()."
_MOST_WRONG_CALLS = 8


class TasksetConfig(vf.TasksetConfig):
    url: str | None = None
    """Of `mlagentbench serve`, whose token is read from MLAGENTBENCH_TOKEN."""
    options: dict[str, Any] = {}
    """The environment's keywords, for sandboxes on this machine."""


class Data(vf.TaskData):
    url: str | None
    options: dict[str, Any]


class Task(vf.Task[Data]):
    pass


class Taskset(vf.Taskset[Task, TasksetConfig]):
    def load(self) -> Iterator[Task]:
        where = {"url": self.config.url, "options": self.config.options}
        for key, prompt in _first(**where).prompts().items():
            yield Task(Data(id=key, name=key, prompt=prompt, **where), self.config.task)


class Harness(vf.Harness[vf.HarnessConfig]):
    """The loop runs in this process, and the policy's code runs only in our sandboxes."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = NEEDS_CONTAINER = False

    async def launch(
        self, ctx: Any, trace: Any, runtime: Any, endpoint: str, secret: str, _: Any, data: Data
    ) -> Any:
        _first(data.url, data.options)
        said = (("system", data.system_prompt), ("user", data.prompt))
        messages = [{"role": role, "content": text} for role, text in said if text]
        async with contextlib.AsyncExitStack() as stack:
            client = openai.AsyncOpenAI(
                base_url=endpoint, api_key=secret, max_retries=0, timeout=None
            )
            rollout = open_rollout(data.url, **data.options)
            stack.push_async_callback(client.close)
            stack.push_async_callback(rollout.close)
            turn = await rollout.reset(data.id)
            try:
                turn = turn if turn.done else await _converse(client, ctx.model, messages, rollout)
            except openai.APIStatusError as error:
                # A policy that has used up its turns or its context is graded on what it left.
                if not (trace.stop_condition or is_context_overflow(error)):
                    raise
            turn = turn if turn.done else await rollout.call("finish")
        if turn.error:
            raise InfrastructureError(turn.error)
        trace.record_reward("mlagentbench", turn.reward)
        trace.record_metrics({"success": turn.success, "score": turn.score})
        trace.info.update(turn.model_dump(exclude={"text", "done", "reward"}, exclude_none=True))
        return ProgramResult(0, "", "")


class EnvironmentConfig(vf.EnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=SubprocessConfig())
    retries: vf.RetryConfig = vf.RetryConfig(max_retries=2)


class Environment(vf.Env[EnvironmentConfig]):
    async def run(self, task: Task, agents: Any) -> None:
        await agents.agent.run(task)


def load_environment(url: str | None = None, **keywords: Any) -> Environment:
    """On the server at `url`, or else on this machine, with the environment's `keywords`."""
    taskset = {"id": _ID, "url": url, "options": keywords}
    return Environment(EnvironmentConfig(taskset=taskset))


_kept: dict[str, Rollout] = {}


def _first(url: str | None, options: dict[str, Any]) -> Rollout:
    """It is never started, and keeps the suite open between episodes."""
    if (key := repr((url, options))) not in _kept:
        _kept[key] = open_rollout(url, **options)
    return _kept[key]


async def _converse(
    client: openai.AsyncOpenAI, model: str, messages: list[Any], rollout: Rollout
) -> Turn:
    turn, wrong = Turn(text=""), 0
    while wrong < _MOST_WRONG_CALLS:
        reply = await client.chat.completions.create(model=model, messages=messages, tools=_TOOLS)
        messages.append(message := reply.choices[0].message.model_dump(exclude_none=True))
        if not message.get("tool_calls"):
            break
        for call in message["tool_calls"]:
            action = _action(call.get("function", {}))
            turn = await rollout.call(*action) if action else Turn(text=_WRONG_CALL)
            wrong += not action
            if turn.done:
                return turn
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": turn.text})
    return turn


def _action(function: dict[str, str]) -> tuple[ToolName, str] | None:
    try:
        given = json.loads(function["arguments"] or "{}")
        code = "".join(given[name] for name in _PARAMETERS[function["name"]])
    except (ValueError, KeyError, TypeError):
        return None
    return cast(ToolName, function["name"]), code
