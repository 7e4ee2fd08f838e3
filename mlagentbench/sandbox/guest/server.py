"""Process 1 of a sandbox: serves the host's requests, one at a time.

Linux drops any signal that a namespace sends to its own process 1, unless it has a handler. So
nothing that the agent runs can kill or stop this process.
"""

import _ctypes
import contextlib
import marshal
import os
import signal
import sys
from collections.abc import Callable

from mlagentbench.sandbox.guest import processes, wire
from mlagentbench.sandbox.guest.agent_process import AgentProcess
from mlagentbench.sandbox.guest.kernel import Kernel
from mlagentbench.sandbox.guest.limits import LimitMonitor
from mlagentbench.sandbox.guest.link import Link
from mlagentbench.sandbox.guest.loop import Loop
from mlagentbench.sandbox.guest.output import OutputBuffer
from mlagentbench.sandbox.guest.shell import NoShell, Shell
from mlagentbench.sandbox.guest.tunnels import Tunnels
from mlagentbench.sandbox.guest.wire import Answer, Message

_PR_SET_DUMPABLE = 4


class Server:
    shell: Shell
    kernel: Kernel
    limits: LimitMonitor
    tunnels: Tunnels
    agent_process: AgentProcess

    def __init__(self) -> None:
        self.loop = Loop()
        self.link = Link(self.loop)
        self.variables = dict(os.environ)
        self._left_stopped: set[int] = set()
        self.operations: dict[str, Callable[[Message, bytes], Answer]] = {
            "start": self._start,
            "bash": self._run_command,
            "ipython": self._run_cell,
            "state": self._state,
            "pause": self._pause,
            "resume": self._resume,
            "listen": self._listen,
            "launch": self._launch,
            "poll": lambda *_: (self.agent_process.poll(), b""),
            "stop_agent": lambda *_: self.agent_process.stop_agent(),
            "extend": self._extend,
            "archiver": self._load_archiver,
            "read": _read_piece,
        }

    def serve(self) -> None:
        while self.loop.run_until(lambda: self.link.requests):
            self.link.serving, payload = self.link.requests.pop(0)
            request, blob = wire.decode(payload)
            if request["op"] == "stop":
                continue  # It came too late for the request that it was meant to stop.
            try:
                answer = self.operations[request["op"]](request, blob)
            except Exception as error:
                answer = {"error": f"{type(error).__name__}: {error}"}, b""
            self.link.send(wire.REPLY, self.link.serving, wire.encode(*answer))

    def _start(self, request: Message, state: bytes) -> Answer:
        # A CUDA image sets this too, and the GPU's driver must stay on it.
        driver = self.variables.get("LD_LIBRARY_PATH")
        self.variables.update(request["variables"])
        if driver and driver != self.variables["LD_LIBRARY_PATH"]:
            self.variables["LD_LIBRARY_PATH"] += f":{driver}"
        self.limits = LimitMonitor(request["disk_bytes"], request["processes"])
        self.link.on_over_disk = self.limits.stop_writers
        self.tunnels = Tunnels(self.loop, self.link)
        for port in request["ports"]:
            self.tunnels.listen(port)
        output = OutputBuffer(self.loop)
        self.shell = Shell(self.loop, output, self.variables, request["cwd"])
        self.kernel = Kernel(self.loop, output, self.variables)
        if request["shell"] == "new":
            self.shell.start()
        elif request["shell"] == "copied":
            # The agent may have removed bash, and its next command will be told so.
            with contextlib.suppress(NoShell):
                return {"restored": self.shell.start(state)}, b""
        return {}, b""

    def _state(self, *_: object) -> Answer:
        state = self.shell.state()
        return {"current": self.shell.state_is_current(), "idle": self._is_idle()}, state

    def _is_idle(self) -> bool:
        """There is only the shell, so no file can change before the next action."""
        return processes.living() <= {1, self.shell.pid}

    def _listen(self, request: Message, _: bytes) -> Answer:
        # A server of the agent's own may have the port, and then it has what it asked for.
        with contextlib.suppress(OSError):
            self.tunnels.listen(request["port"])
        return {}, b""

    def _launch(self, request: Message, files: bytes) -> Answer:
        self.agent_process = AgentProcess(self.loop, request, self.variables, self.shell.cwd, files)
        return {}, b""

    def _run_command(self, request: Message, command: bytes) -> Answer:
        return self._noting_limits(*self.shell.run(command, request["seconds"]))

    def _run_cell(self, request: Message, code: bytes) -> Answer:
        text = code.decode(errors="replace")
        return self._noting_limits(*self.kernel.run(text, request["seconds"], self.shell.cwd))

    def _noting_limits(self, reply: Message, output: bytes) -> Answer:
        reply["notes"][:0] = self.limits.notes(reply["exit_code"])
        return reply, output

    def _pause(self, *_: object) -> Answer:
        self._left_stopped = set(filter(processes.is_stopped, processes.living()))
        processes.send(-1, signal.SIGSTOP)
        return {"idle": self._is_idle()}, b""

    def _resume(self, *_: object) -> Answer:
        for pid in processes.living() - self._left_stopped:
            processes.send(pid, signal.SIGCONT)
        return {}, b""

    def _load_archiver(self, *_: object) -> Answer:
        # Not before, since it is slow to import.
        from mlagentbench.sandbox.guest.archive import Archiver

        archiver = Archiver()
        self.operations.update(
            list_files=archiver.list_files, pack=archiver.pack, unpack=archiver.unpack
        )
        return {}, b""

    def _extend(self, request: Message, bytecode: bytes) -> Answer:
        """Load modules from the host, in order, without touching the disk. The last adds operations."""
        usable = request["compiled_by"] == sys.implementation.cache_tag
        compiled = marshal.loads(bytecode) if usable else {}
        for name, source in request["modules"].items():
            module = sys.modules[name] = type(sys)(name)
            exec(compiled.get(name) or compile(source, name, "exec"), vars(module))
        module.extend(self)
        return {}, b""


def _read_piece(request: Message, _: bytes) -> Answer:
    with open(request["path"], "rb") as file:
        file.seek(request["start"])
        return {}, file.read(wire.WINDOW)


def _forbid_tracing() -> None:
    """Keep other processes out of this one's memory and descriptors."""
    # ctypes proper takes several milliseconds to import.
    prctl = _ctypes.dlsym(_ctypes.dlopen(None), "prctl")  # type: ignore[arg-type]
    _ctypes.call_function(prctl, (_PR_SET_DUMPABLE, 0, 0, 0, 0))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.umask(0o022)
    _forbid_tracing()
    Server().serve()
