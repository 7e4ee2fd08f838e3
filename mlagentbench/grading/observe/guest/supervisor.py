"""The two operations that grading adds to the guest: look at the files, and run the script."""

import contextlib
import marshal
import os
import signal
import time

from mlagentbench.grading.observe.guest import disk, stacks
from mlagentbench.grading.observe.guest.listener import Listener
from mlagentbench.grading.observe.guest.recorder import Recorder
from mlagentbench.grading.observe.guest.tracer import Tracer
from mlagentbench.sandbox.guest import processes, wire
from mlagentbench.sandbox.guest.output import OutputBuffer
from mlagentbench.sandbox.guest.server import Server
from mlagentbench.sandbox.guest.wire import Message

_MAX_SCRIPT = 2**21
_MAX_CHANGED_FILE = 2**18
_MAX_CHANGED_TEXT = 2**22
_MAX_LISTED = 200_000
_MAX_EVENT_BYTES = 2**27


def extend(server: Server) -> None:
    server.operations["inspect"] = lambda request, _: (_inspect(request), b"")
    server.operations["observe"] = lambda request, blob: _ScriptRun(server, request, blob).finish()


def _inspect(request: Message) -> Message:
    """The script, and how the repository differs from the one that the agent was given."""
    script = disk.read(request["script"], _MAX_SCRIPT)
    root, budget = request["root"], _MAX_CHANGED_TEXT
    untouched: dict[str, int] = {}
    changed: dict[str, str | None] = {}
    for path, info in disk.walk(root, 20):
        name = path.removeprefix(f"{root}/")
        if len(changed) + len(untouched) >= _MAX_LISTED:
            break
        if os.path.islink(path) or int(info.st_mtime) == request["stood_in"]:
            continue
        if int(info.st_mtime) == request["untouched"]:
            untouched[name] = info.st_size
            continue
        data = (
            disk.read(path, info.st_size) if info.st_size < min(_MAX_CHANGED_FILE, budget) else None
        )
        changed[name] = None if data is None or b"\0" in data else data.decode(errors="replace")
        budget -= len(changed[name] or "")
    reply: Message = {"script": None, "untouched": untouched, "changed": changed}
    if script is not None:
        reply["script"] = script.decode(errors="replace")
    if not (script or b"").strip() and request["search"]:
        reply["strays"] = _strays(request["untouched"])
    return reply


def _strays(untouched: int) -> list[str]:
    named = ((path, info) for path, info in disk.walk("/", 5) if path.endswith("/run.sh"))
    new = (path for path, info in named if int(info.st_mtime) != untouched)
    return [path for path in new if (disk.read(path, 4096) or b"").strip()][:10]


class _ScriptRun:
    def __init__(self, server: Server, request: Message, bytecode: bytes) -> None:
        self._server, self._request, self._loop = server, request, server.loop
        self._sent = 0
        self._exit_code: int | None = None
        self._recorder = Recorder(request, marshal.loads(bytecode), self._send)
        self._listener = Listener(self._loop, self._recorder.reported)
        self._output = OutputBuffer(self._loop, self._printed)
        self._awaited, self._recent = {text.encode() for text in request["texts"]}, b""

    def finish(self) -> tuple[Message, bytes]:
        os.makedirs(stacks.FOLDER, exist_ok=True)
        os.chmod(stacks.FOLDER, 0o1777)
        started = time.monotonic()
        try:
            self._start()
        except PermissionError as error:
            return {"untraceable": str(error)}, b""
        stop = self._server.link.requests
        self._loop.run_until(lambda: self._exit_code is not None or stop, self._request["seconds"])
        reply: Message = {"seconds": time.monotonic() - started}
        if self._request["stacks"] and self._exit_code is None and not stop:
            reply["samples"] = stacks.sample(self._loop, self._recorder.running)
        self._listener.drain()
        reply["limits"] = self._server.limits.notes(self._exit_code)
        reply.update(exit_code=self._exit_code, flooded=self._sent > _MAX_EVENT_BYTES)
        reply["left_running"] = self._exit_code is not None and bool(self._recorder.running)
        reply["inputs"] = self._recorder.inputs.summary()
        # From here on, a process ends because we end it, which says nothing about the script.
        self._loop.tracer = None
        with contextlib.suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)
        log, data = self._output.take()
        return {**reply, **log, **self._recorder.outputs.summary(self._request["copied"])}, data

    def _start(self) -> None:
        tracer = Tracer(
            self._recorder.forked, self._executed, self._exited, self._recorder.interrupted
        )
        shown, show = os.pipe()
        self._output.follow(shown)
        folder, name = os.path.split(self._request["script"])
        fds = [os.open(os.devnull, os.O_RDONLY), show, show]
        self._pid = tracer.launch(
            [processes.find_bash(), name], self._server.variables, folder, fds
        )
        self._loop.tracer = tracer.handle
        os.close(show)

    def _printed(self, data: bytes) -> None:
        """A text may arrive in pieces, and is reported once."""
        self._recent = self._recent[-max(map(len, self._awaited), default=1) :] + data
        for text in [text for text in self._awaited if text in self._recent]:
            self._awaited.remove(text)
            self._send({"printed": text.decode()})

    def _executed(self, pid: int) -> None:
        self._listener.drain()
        self._recorder.executed(pid)

    def _exited(self, pid: int, code: int) -> None:
        self._listener.drain()
        self._recorder.exited(pid, code)
        if pid == self._pid and self._exit_code is None:
            self._exit_code = code

    def _send(self, event: Message) -> None:
        if self._sent <= _MAX_EVENT_BYTES:
            payload = wire.encode(event)
            self._sent += len(payload)
            self._server.link.send(wire.EVENT, self._server.link.serving, payload)
