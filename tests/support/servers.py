"""Servers that tests start on loopback."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.dialects import DIALECTS


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes


@dataclass
class Response:
    body: bytes | str | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False
    """As a stream, it stops before its end."""


@contextlib.contextmanager
def serve(answer, tls=None, address="127.0.0.1"):
    """Serve `answer(request)`, and give the server's URL."""

    class Handler(BaseHTTPRequestHandler):
        # containerd gives up on TLS only if its handshake is answered with a status line.
        default_request_version = "HTTP/1.0"

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            response = answer(Request(self.command, self.path, self.headers, body))
            headers, data = dict(response.headers), response.body
            if isinstance(data, dict):
                headers.setdefault("Content-Type", "application/json")
                data = json.dumps(data)
            data = data.encode() if isinstance(data, str) else data
            with contextlib.suppress(OSError):
                self.send_response(response.status)
                for item in {"Content-Length": len(data), **headers}.items():
                    self.send_header(*item)
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else data)

        do_POST = do_HEAD = do_CONNECT = do_GET

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer((address, 0), Handler)
    # Beyond the default backlog of five, a client waits a second before it tries again.
    server.socket.listen(128)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"{'https' if tls else 'http'}://{address}:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def says(text=None, *calls, usage=None, ending="stop", **more):
    """A model's reply. Each call is a tool's name and its arguments."""
    message = {"role": "assistant", "content": text, **more}
    if calls:
        message["tool_calls"] = [
            {
                "id": f"call_{number}",
                "type": "function",
                "function": {
                    "name": name,
                    "arguments": given if isinstance(given, str) else json.dumps(given),
                },
            }
            for number, (name, given) in enumerate(calls)
        ]
    return Response(
        {
            "id": "reply",
            "object": "chat.completion",
            "created": 0,
            "model": "scripted-0613",
            "choices": [{"index": 0, "message": message, "finish_reason": ending}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 100} if usage is None else usage,
        }
    )


def streamed(reply, cut=False):
    """A reply as server-sent events, a few characters at a time. A cut one stops before its end."""
    body = reply.body
    message = body["choices"][0]["message"]
    deltas = [{"role": "assistant", "content": part} for part in _pieces(message["content"] or "")]
    for index, call in enumerate(message.get("tool_calls", ())):
        first = {**call, "index": index, "function": {**call["function"], "arguments": ""}}
        rest = [
            {"index": index, "function": {"arguments": part}}
            for part in _pieces(call["function"]["arguments"])
        ]
        deltas += [{"tool_calls": [part]} for part in (first, *rest)]
    events = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    if not cut:
        events += [
            {
                "choices": [
                    {"index": 0, "delta": {}, "finish_reason": body["choices"][0]["finish_reason"]}
                ]
            }
        ]
        events += [{"choices": [], "usage": body["usage"]}] * bool(body["usage"])
    lines = [
        json.dumps({**body, "object": "chat.completion.chunk", "usage": None, **event})
        for event in events
    ]
    text = "".join(f"data: {line}\n\n" for line in lines + ["[DONE]"] * (not cut))
    return Response(text, headers={"Content-Type": "text/event-stream"})


def events(*given):
    text = "".join(
        f"event: {one['type']}\ndata: {json.dumps(one, ensure_ascii=False)}\n\n" for one in given
    )
    return Response(text, headers={"Content-Type": "text/event-stream"})


def _pieces(text):
    return [text[start : start + 7] for start in range(0, len(text), 7)]


def fails(status, message, fields=None, **headers):
    error = {"message": message, "type": "error", **(fields or {})}
    return Response({"error": error}, status, headers)


class ScriptedModel:
    """A model in the dialect that it is asked in. It gives `replies` in turn, and then the last again and again.

    A reply may be a function of the request's JSON.
    """

    url = None

    def __init__(self):
        self.replies, self.requests, self.keys = [], [], []
        self.received = []
        self._lock = threading.Lock()

    def __call__(self, request):
        asked = json.loads(request.body)
        with self._lock:
            reply = self.replies[min(len(self.requests), len(self.replies) - 1)]
            self.requests.append(asked)
            self.keys.append(request.headers.get("Authorization"))
            self.received.append(request)
        reply = reply(asked) if callable(reply) else reply
        whole = isinstance(reply.body, dict) and "choices" in reply.body
        if not (whole and (dialect := DIALECTS.get(request.path.split("?")[0].split("/")[-1]))):
            return streamed(reply, reply.cut) if asked.get("stream") and whole else reply
        body = dialect[0](reply.body)
        if not asked.get("stream"):
            return Response(body)
        return events(*list(dialect[1](body))[: -2 if reply.cut else None])

    @property
    def arguments(self):
        return ["--model", "scripted", "--base-url", self.url]
