"""The persistent IPython kernel, seen from process 1.

jupyter_client is too large and has too many threads to live in process 1, so a child runs it
(kernel_client.py). The kernel writes its output straight to a pipe, which keeps it in order with
that of its subprocesses, and loses none of it in a crash.
"""

import contextlib
import json
import os
import signal
import sys

from mlagentbench.sandbox.guest import processes
from mlagentbench.sandbox.guest.loop import Loop
from mlagentbench.sandbox.guest.output import OutputBuffer
from mlagentbench.sandbox.guest.wire import Message

_START_SECONDS = 90
_INTERRUPT_SECONDS = 3


class _Client:
    """The child that runs jupyter_client. It answers each cell with one line of JSON."""

    def __init__(
        self, loop: Loop, output: OutputBuffer, variables: dict[str, str], cwd: str
    ) -> None:
        self.answer: Message | None = None
        self.gone = False
        self.kernel_pid = 0
        self.folder = processes.private_folder("kernel")
        self._loop = loop
        cells, self._cells = os.pipe()
        self._answers, answers = os.pipe()
        shown, show = os.pipe()
        output.follow(shown)
        loop.watch(self._answers, self._read)
        command = [sys.executable, "-I", "-m", f"{__package__}.kernel_client", self.folder]
        try:
            self._pid = processes.spawn(
                command, variables, cwd, [cells, show, show, answers], lambda: None
            )
        finally:
            for fd in (cells, answers, show):
                os.close(fd)

    def submit(self, cell: Message) -> None:
        self.answer = None
        with open(f"{self.folder}/cell", "w") as file:
            json.dump(cell, file)
        os.write(self._cells, b"\n")

    def wait(self, seconds: float) -> bool:
        return self._loop.run_until(lambda: self.answer or self.gone, seconds)

    def close(self) -> None:
        if self.kernel_pid:
            processes.send(self.kernel_pid, signal.SIGKILL)
        processes.send(self._pid, signal.SIGKILL)
        self._loop.forget(self._answers)
        os.close(self._answers)
        os.close(self._cells)
        processes.remove_folder(self.folder)

    def _read(self) -> None:
        try:
            self.answer = dict(json.loads(os.read(self._answers, 4096)))
        except (TypeError, ValueError):
            self.gone = True
            self._loop.forget(self._answers)


class Kernel:
    def __init__(self, loop: Loop, output: OutputBuffer, variables: dict[str, str]) -> None:
        self._loop, self._output, self._variables = loop, output, variables
        self._client: _Client | None = None
        self._followed = ""

    def run(self, code: str, seconds: float, cwd: str) -> tuple[Message, bytes]:
        notes: list[str] = []
        try:
            client, mark = self._submit(code, cwd, notes)
        except OSError as error:
            self._stop()
            reply, data = self._output.take()
            return {**reply, "exit_code": 1, "notes": ["no_kernel"], "problem": str(error)}, data
        timed_out = not client.wait(seconds)
        reply, data = self._output.take()
        if timed_out:
            processes.send(client.kernel_pid, signal.SIGINT)
            processes.end_marked(self._loop, mark, spare=client.kernel_pid)
            client.wait(_INTERRUPT_SECONDS)
        answer = client.answer
        if answer is None:
            self._stop()
            notes.append("kernel_killed" if timed_out else "kernel_died")
        if timed_out:
            processes.end_marked(self._loop, mark, spare=client.kernel_pid)
            self._output.take()
        exit_code = None if timed_out else 0 if answer and answer.get("ok") else 1
        reply.update(exit_code=exit_code, timed_out=timed_out, notes=notes)
        return reply, data

    def _submit(self, code: str, cwd: str, notes: list[str]) -> tuple[_Client, int]:
        if self._client and not self._client.gone:
            # Nothing has run yet if this fails, so it is safe to go on to a new kernel.
            with contextlib.suppress(OSError):
                return self._client, self._send(self._client, code, cwd)
        if self._client:
            notes.append("kernel_was_gone")
            self._stop()
        self._client = client = _Client(self._loop, self._output, self._variables, cwd)
        client.wait(_START_SECONDS)
        if not client.answer:
            raise OSError("it ends or hangs as soon as it starts")
        client.kernel_pid, self._followed = client.answer["pid"], cwd
        notes += ["kernel_fallback"] if client.answer["fallback"] else []
        return client, self._send(client, code, cwd)

    def _send(self, client: _Client, code: str, cwd: str) -> int:
        mark = processes.mark(client.kernel_pid)
        # Only a move of the shell is followed, so that %cd lasts.
        client.submit({"code": code, "cwd": cwd if cwd != self._followed else None})
        self._followed = cwd
        return mark

    def _stop(self) -> None:
        if self._client:
            self._client.close()
        self._client = None
