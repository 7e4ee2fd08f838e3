"""One bash process.

Each action is a file that bash sources, with its output on a terminal and nothing on its input.
Commands reach bash through one FIFO and statuses come back through another, so no output can
pass for the end of a command.
"""

import contextlib
import fcntl
import os
import resource
import signal
import struct
import termios
import time

import pexpect

from mlagentbench.sandbox.guest import processes, state
from mlagentbench.sandbox.guest.loop import Loop
from mlagentbench.sandbox.guest.output import OutputBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RC = os.path.join(os.path.dirname(__file__), "shellrc.sh")
_ARGUMENTS = ["--noprofile", "--norc", "--noediting", "+m", "-i"]
_ABORT = signal.SIGRTMIN + 7
_TIOCGPTN = 0x80045430
_CHECK_SECONDS = 0.1
_STATES = 3
"""Saved states take turns. As an action begins, the save before it may yet fail, so one more is kept."""


class BashProcess:
    def __init__(
        self, loop: Loop, output: OutputBuffer, variables: dict[str, str], cwd: str
    ) -> None:
        self.exit_code: int | None = None
        """Set when the process has ended."""
        self.status: int | None = None
        """Set when the latest action has ended."""
        self._loop, self._actions, self._mark, self._nudged = loop, 0, 0, False
        self._folder = folder = processes.private_folder("shell")
        terminal = _spawn(folder, variables, cwd)
        self.pid: int = terminal.pid
        loop.exits[self.pid] = self._exited
        number = struct.unpack("I", fcntl.ioctl(terminal.child_fd, _TIOCGPTN, bytes(4)))[0]
        self._terminal = f"/dev/pts/{number}"
        # Held open, because between actions nobody else has the terminal's other end.
        self._held = os.open(self._terminal, os.O_WRONLY | os.O_NOCTTY)
        self._modes = termios.tcgetattr(self._held)
        self._commands = os.open(f"{folder}/commands", os.O_RDWR | os.O_NONBLOCK)
        self._statuses = os.open(f"{folder}/status", os.O_RDWR | os.O_NONBLOCK)
        loop.watch(self._statuses, self._read_status)
        output.follow(terminal.child_fd, close=lambda: _close(terminal))
        os.write(self._commands, f"__mlab_folder={folder}; source {_RC}\n".encode())

    @property
    def started(self) -> bool:
        """Whether the latest action began. It opens the file for its state before all else."""
        return os.path.exists(self._state_file) or not os.path.isdir(self._folder)

    @property
    def _state_file(self) -> str:
        return f"{self._folder}/state{self._actions % _STATES}"

    def submit(self, script: bytes, *, last_status: int = 0, quiet: bool = False) -> None:
        """Start an action, in which `$?` begins as `last_status`."""
        path, self._actions = f"{self._folder}/action", self._actions + 1
        # Both are made anew. An earlier job may still be reading the last action.
        for stale in (path, self._state_file):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(stale)
        with open(path, "xb", buffering=0) as file:
            file.write(script)
        # An earlier action may have stopped the terminal, or changed what it does to output.
        with contextlib.suppress(termios.error):
            termios.tcflow(self._held, termios.TCOON)
            termios.tcsetattr(self._held, termios.TCSANOW, self._modes)
        self.status, self._mark, self._nudged = None, processes.mark(self.pid), False
        before = f"\\__mlab_return {last_status};" if last_status else ""
        shown = os.devnull if quiet else self._terminal
        # Some errors drop the rest of their line, so the report has its own.
        lines = (
            f"{before}\\builtin source {path} </dev/null >|{self._state_file} >|{shown} 2>&1\n"
            f'\\__mlab_report "$?" {self._actions % _STATES}\n'
        )
        os.write(self._commands, lines.encode())

    def wait(self, seconds: float) -> bool:
        """Wait until the action ends, bash ends, or bash can no longer report. False if neither."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if self._loop.run_until(self._settled, min(left, _CHECK_SECONDS)) or self._idle():
                self._read_status()
                return True
        self._read_status()
        return self._settled()

    def abort(self) -> None:
        """Drop the running action, and end every process that it started."""
        processes.send(self.pid, _ABORT)
        processes.end_marked(self._loop, self._mark, spare=self.pid)
        if not self.wait(_CHECK_SECONDS * 3):
            # A builtin that is stuck in a system call runs no trap.
            processes.send(self.pid, signal.SIGCONT)
            processes.send(self.pid, signal.SIGINT)
            self.wait(1)
        if self.status is None:
            self._kill()
        processes.end_marked(self._loop, self._mark, spare=self.pid)

    def saved_state(self) -> bytes | None:
        if self.exit_code is None and self.status is not None:
            self._wait_until_idle()
        names = ("-exit", *((self._actions - age) % _STATES for age in range(_STATES)))
        return state.restorer(*(f"{self._folder}/state{name}" for name in names))

    def saved_latest(self) -> bool:
        return state.restorer(self._state_file) is not None

    def saved_on_exit(self) -> bool:
        return state.restorer(f"{self._folder}/state-exit") is not None

    def close(self) -> None:
        """End bash. Its background jobs go on, and their output is still collected."""
        self._kill()
        self._loop.forget(self._statuses)
        for fd in (self._held, self._commands, self._statuses):
            os.close(fd)
        processes.remove_folder(self._folder)

    def _kill(self) -> None:
        if self.exit_code is None:
            processes.send(self.pid, signal.SIGKILL)
            self._loop.run_until(lambda: self.exit_code is not None, 5)

    def _wait_until_idle(self) -> None:
        for _ in range(1000):
            if self._loop.run_until(lambda: self._idle() or self.exit_code is not None, 0.002):
                return

    def _settled(self) -> bool:
        return self.status is not None or self.exit_code is not None

    def _idle(self) -> bool:
        """BashProcess reads on only when it has run all that it has, so it is sent a blank line to read."""
        if fcntl.ioctl(self._commands, termios.FIONREAD, bytes(4)) != bytes(4):
            return False
        nudged, self._nudged = self._nudged, True
        if not nudged:
            os.write(self._commands, b"\n")
        return nudged

    def _read_status(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            self.status = int(os.read(self._statuses, 4096))

    def _exited(self, code: int) -> None:
        self.exit_code = code


def _spawn(folder: str, variables: dict[str, str], cwd: str) -> "Any":
    # pexpect closes each descriptor up to the limit in turn, and the limit may be a million.
    files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/proc/self/fd")) + 16, files[1]))

    def prepare() -> None:
        resource.setrlimit(resource.RLIMIT_NOFILE, files)
        _prepare(folder)

    try:
        return pexpect.spawn(
            processes.find_bash(),
            _ARGUMENTS,
            env=variables,
            cwd=cwd if os.path.isdir(cwd) else "/",
            dimensions=(50, 200),
            preexec_fn=prepare,
        )
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, files)


def _prepare(folder: str) -> None:
    """Between fork and exec: leave the terminal, and take commands from the FIFO.

    With no controlling terminal, a password prompt fails at once, and the shell's end doesn't
    hang up its jobs.
    """
    processes.prepare_child()
    modes = termios.tcgetattr(0)
    modes[1] &= ~termios.OPOST
    modes[3] &= ~(termios.ICANON | termios.ECHO)
    modes[6][termios.VMIN] = modes[6][termios.VTIME] = 0
    termios.tcsetattr(0, termios.TCSANOW, modes)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    fcntl.ioctl(0, termios.TIOCNOTTY)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    os.mkfifo(f"{folder}/status")
    os.mkfifo(f"{folder}/commands")
    os.dup2(os.open(f"{folder}/commands", os.O_RDWR), 0)
    nothing = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nothing, 1)
    os.dup2(nothing, 2)


def _close(terminal: "Any") -> None:
    # The loop has reaped bash, and pexpect must not wait for it.
    terminal.ptyproc.terminated = True
    terminal.ptyproc.delayafterclose = 0
    terminal.ptyproc.close()
