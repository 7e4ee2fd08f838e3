"""An agent's own process, for one that runs in the sandbox. It is no job of the shell's."""

import contextlib
import os
import signal

from mlagentbench.sandbox.guest import processes
from mlagentbench.sandbox.guest.loop import Loop
from mlagentbench.sandbox.guest.output import OutputBuffer
from mlagentbench.sandbox.guest.wire import Message


class AgentProcess:
    def __init__(
        self, loop: Loop, request: Message, variables: dict[str, str], cwd: str, files: bytes
    ) -> None:
        """`files` are laid end to end, and the request has their names and sizes."""
        self._output = OutputBuffer(loop)
        self._exit_code: int | None = None
        for path, size in request["files"].items():
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o755), "wb") as file:
                file.write(files[:size])
            files = files[size:]
        shown, show = os.pipe()
        self._output.follow(shown)
        nothing, spared = os.open(os.devnull, os.O_RDONLY), request["spared"]
        command = [processes.find_bash(), "-c", request["command"]]
        fds, prepare = [nothing, show, show], _outlast if spared else lambda: None
        self._pid = processes.spawn(command, variables | request["variables"], cwd, fds, prepare)
        os.close(nothing)
        os.close(show)
        loop.exits[self._pid] = self._exited
        if spared:
            processes.spared.add(self._pid)

    def poll(self) -> Message:
        return {"exit_code": self._exit_code}

    def stop_agent(self) -> tuple[Message, bytes]:
        if self._exit_code is None:
            processes.send(-self._pid, signal.SIGKILL)
        return self._output.take()

    def _exited(self, code: int) -> None:
        self._exit_code = code
        processes.spared.discard(self._pid)


def _outlast() -> None:
    """If memory is short, the agent's commands are killed before it is."""
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
        file.write("0")
