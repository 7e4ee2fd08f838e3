"""A client of `mlagentbench serve`. OpenEnv's own can't be installed beside every trainer."""

import asyncio
import json
import os
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from mlagentbench.records.errors import InputError
from mlagentbench.training.rollouts import FAILED, ToolName, Turn

_WAITS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)
"""The seconds between tries to start on a server that is full or away."""


class RemoteRollout:
    def __init__(self, url: str, token: str | None = None) -> None:
        self._url, token = url.rstrip("/"), token or os.environ.get("MLAGENTBENCH_TOKEN")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._socket: ClientConnection | None = None

    def prompts(self) -> dict[str, str]:
        address, asked = f"{self._url}/mlagentbench/tasks", {"split": "train"}
        try:
            reply = httpx.post(address, json=asked, headers=self._headers, timeout=60)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise InputError(
                f"`mlagentbench serve` doesn't answer at {self._url}: {error}"
            ) from None
        if reply.is_error:
            raise InputError(f"{self._url} refuses to list its tasks: {reply.text[:200]}")
        return {one["task"]: one["prompt"] for one in reply.json()["tasks"]}

    async def reset(self, task: str | None, seed: int | None = None) -> Turn:
        for seconds in (*_WAITS, 0):
            turn = await self._ask("reset", {"task": task, "seed": seed})
            if self._socket:
                break
            await asyncio.sleep(seconds)
        return turn

    async def call(self, tool: ToolName, code: str = "", timeout: float | None = None) -> Turn:
        return await self._ask("step", {"tool": tool, "code": code, "timeout": timeout})

    async def close(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()

    async def _ask(self, kind: str, data: dict[str, Any]) -> Turn:
        try:
            # A trainer may hold its event loop up for minutes, so silence is no sign of a fault.
            self._socket = self._socket or await connect(
                f"ws{self._url.removeprefix('http')}/ws",
                additional_headers=self._headers,
                max_size=None,
                ping_timeout=None,
                proxy=None,
            )
            await self._socket.send(json.dumps({"type": kind, "data": data}))
            reply = json.loads(await self._socket.recv())
        except (OSError, WebSocketException) as error:
            reply = {"type": "error", "data": {"message": f"{self._url}: {error}"}}
        said = reply["data"]
        if reply["type"] != "error":
            return Turn(**said["observation"], done=said["done"], reward=said["reward"])
        if kind == "reset" and said.get("code") == "EXECUTION_ERROR":
            raise InputError(said["message"])
        await self.close()
        return Turn(text=FAILED, done=True, error=said["message"])
