"""Offers a suite through OpenEnv's own server."""

import asyncio
import functools
import socket
from typing import Any

import uvicorn
from fastapi import FastAPI
from openenv.core import env_server as openenv
from pydantic import Field

from mlagentbench.records.errors import InputError
from mlagentbench.training.connections import App, Connections, unless_client_leaves
from mlagentbench.training.rollouts import LocalRollout, ToolName, Turn


class ServedAction(openenv.Action):
    tool: ToolName
    code: str = Field("", description="A command for bash, or a cell for ipython.")
    timeout: float | None = Field(None, gt=0, description="Seconds, if it should be stopped early.")


class ServedObservation(openenv.Observation, Turn):
    """Only `text` is for the policy."""


class Session(openenv.Environment):
    """One connection's episodes."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, **keywords: Any) -> None:
        super().__init__()
        self._rollout, self._steps = LocalRollout(**keywords), 0
        self._loop: asyncio.AbstractEventLoop | None = None

    async def reset_async(
        self, seed: int | None = None, task: object = None, episode_id: object = None, **others: Any
    ) -> ServedObservation:
        if others or not isinstance(task, str | None):
            raise InputError("reset takes 'seed', and the id of a served task as 'task'")
        self._loop, self._steps = asyncio.get_running_loop(), 0
        return ServedObservation(
            **dict(await unless_client_leaves(self._rollout.reset(task, seed)))
        )

    async def step_async(self, action: ServedAction, **_: Any) -> ServedObservation:
        work = self._rollout.call(action.tool, action.code, action.timeout)
        turn = await unless_client_leaves(work)
        self._steps += 1
        return ServedObservation(**dict(turn))

    def reset(self, *_: object, **__: object) -> None:
        raise NotImplementedError("the server awaits reset_async and step_async")

    step = reset

    @property
    def state(self) -> Any:
        return openenv.State(step_count=self._steps)

    def close(self) -> None:
        """The library calls this on the session's own thread."""
        if self._loop:
            asyncio.run_coroutine_threadsafe(self._rollout.close(), self._loop).result()

    def list_splits(self) -> list[str]:
        return ["train"]

    def list_tasks(self, split: str) -> list[dict[str, str]]:
        return [{"task": key, "prompt": text} for key, text in self._rollout.prompts().items()]


def make_app(max_episodes: int, idle_seconds: float, token: str | None, **keywords: Any) -> App:
    app, session = FastAPI(title="mlagentbench"), functools.partial(Session, **keywords)
    # It finds a wrong keyword now, and keeps the suite open between clients.
    app.state.first = session()
    server = openenv.HTTPEnvServer(
        session, ServedAction, ServedObservation, max_episodes, env_name="mlagentbench"
    )
    # This mode leaves out the routes that would start a sandbox for a single request.
    server.register_routes(app, mode="production")
    return Connections(app, token, idle_seconds)


def run(app: App, listening: socket.socket) -> None:
    """A client's machine may vanish, or it may be too busy to answer pings, so idleness decides."""
    config = uvicorn.Config(
        app, log_level="warning", ws_ping_interval=None, ws_per_message_deflate=False
    )
    uvicorn.Server(config).run([listening])
