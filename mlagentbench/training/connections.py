"""ASGI middleware that admits a server's clients, and notices those that have gone or are idle."""

import asyncio
import contextvars
import hmac
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from mlagentbench.records.errors import EpisodeOver

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]
T = TypeVar("T")

_reader = contextvars.ContextVar[asyncio.Task[None]]("reader")
"""It ends when the client of this connection has gone."""


async def unless_client_leaves(work: Awaitable[T]) -> T:
    task = asyncio.ensure_future(work)
    try:
        await asyncio.wait((task, _reader.get()), return_when=asyncio.FIRST_COMPLETED)
    finally:
        left = task.cancel()
    if left:
        raise EpisodeOver("the client has gone")
    return task.result()


class Connections:
    def __init__(self, app: App, token: str | None, idle_seconds: float) -> None:
        self._app, self._token, self._idle_seconds = app, token, idle_seconds

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (refusal := self._refusal(scope)):
            kind = "http.response" if scope["type"] == "http" else "websocket.http.response"
            await send({"type": f"{kind}.start", "status": refusal[0], "headers": []})
            await send({"type": f"{kind}.body", "body": refusal[1].encode()})
        elif scope["type"] == "websocket":
            await self._follow(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _refusal(self, scope: Message) -> tuple[int, str] | None:
        headers = dict(scope["headers"])
        wanted = f"Bearer {self._token}".encode()
        if self._token and not hmac.compare_digest(headers.get(b"authorization", b""), wanted):
            return 401, "Send the server's token, as `Authorization: Bearer TOKEN`."
        # Any page that the user visits can open a WebSocket to loopback.
        if b"origin" in headers and not self._token:
            return 403, "A web page may not use a server that has no token."
        # These make sessions that no connection owns, and so that nothing would reclaim.
        if scope["path"] == "/mcp" or b"session_id" in scope["query_string"]:
            return 404, "Episodes are served at /ws, one to a connection."
        return None

    async def _follow(self, scope: Message, receive: Receive, send: Send) -> None:
        """The library reads nothing while a step runs, so it wouldn't see a client leave."""
        messages = asyncio.Queue[Message]()

        async def read() -> None:
            while (message := await receive())["type"] != "websocket.disconnect":
                await messages.put(message)

        async def next_message() -> Message:
            try:
                async with asyncio.timeout(self._idle_seconds):
                    return await unless_client_leaves(messages.get())
            except TimeoutError:
                reason = f"the client was idle for {self._idle_seconds:g} s"
                await send({"type": "websocket.close", "code": 1001, "reason": reason})
            except EpisodeOver:
                pass
            reader.cancel()
            return {"type": "websocket.disconnect", "code": 1001}

        async def send_if_there(message: Message) -> None:
            if not (reader.done() or reader.cancelling()):
                await send(message)

        _reader.set(reader := asyncio.create_task(read()))
        try:
            await self._app(scope, next_message, send_if_there)
        finally:
            reader.cancel()
