"""The persistent shell. However bash is lost or broken, another starts from the last saved state."""

import contextlib
import os

from mlagentbench.sandbox.guest import processes
from mlagentbench.sandbox.guest.loop import Loop
from mlagentbench.sandbox.guest.output import OutputBuffer
from mlagentbench.sandbox.guest.wire import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mlagentbench.sandbox.guest.bash import BashProcess

_START_SECONDS = 30


class NoShell(Exception):
    """BashProcess won't start."""


class NoRoom(NoShell):
    """Other processes have taken all that the limit allows."""


class Shell:
    """Replies name what happened to the shell in `notes`; the host has the words for each."""

    def __init__(
        self, loop: Loop, output: OutputBuffer, variables: dict[str, str], cwd: str
    ) -> None:
        self._loop, self._output = loop, output
        self._variables, self._home = variables, cwd
        self._bash: BashProcess | None = None
        self._last_status = 0

    @property
    def pid(self) -> int | None:
        return self._bash.pid if self._bash else None

    @property
    def cwd(self) -> str:
        try:
            return os.readlink(f"/proc/{self._bash.pid}/cwd") if self._bash else self._home
        except OSError:
            return self._home

    def state(self) -> bytes:
        return (self._bash and self._bash.saved_state()) or b""

    def state_is_current(self) -> bool:
        return bool(self._bash and self._bash.saved_latest())

    def start(self, state: bytes = b"") -> bool:
        """Start bash, and say whether it took all of `state`."""
        # Not before, since pexpect is slow to import and a grading sandbox starts no shell.
        import pexpect

        from mlagentbench.sandbox.guest.bash import BashProcess

        for script in dict.fromkeys((state, b"")):
            try:
                # A state has every variable, and leaves out those that were unset.
                bash = BashProcess(
                    self._loop, self._output, {} if script else self._variables, self._home
                )
                bash.submit(script, quiet=True)
            except BlockingIOError as error:
                raise NoRoom(str(error)) from None
            except (OSError, pexpect.ExceptionPexpect) as error:
                raise NoShell(str(error)) from None
            if bash.wait(_START_SECONDS) and bash.status is not None:
                self._bash = bash
                return bool(script) and not bash.status
            bash.close()
        raise NoShell("bash ends or hangs as soon as it starts")

    def run(self, command: bytes, seconds: float) -> tuple[Message, bytes]:
        notes: list[str] = []
        try:
            bash, timed_out = self._attempt(command, seconds, notes)
        except (NoShell, OSError) as error:
            return {"exit_code": 126, "notes": ["no_shell"], "problem": str(error)}, b""
        reply, data = self._output.take()
        if timed_out:
            bash.abort()
            self._output.take()
        exit_code = bash.exit_code if bash.status is None else bash.status
        if bash.status is None:
            notes.append("shell_ended" if exit_code is not None else "shell_broken")
            try:
                self._replace(notes)
            except NoShell as error:
                notes.append("no_shell")
                reply["problem"] = str(error)
        self._last_status = exit_code or 0
        reply.update(exit_code=None if timed_out else exit_code, timed_out=timed_out, notes=notes)
        return reply, data

    def _attempt(
        self, command: bytes, seconds: float, notes: list[str]
    ) -> tuple["BashProcess", bool]:
        """Run the command, in a new shell if the old one is lost before the command has begun."""
        if (bash := self._bash) and bash.exit_code is None:
            with contextlib.suppress(OSError):
                bash.submit(command, last_status=self._last_status)
                settled = bash.wait(seconds)
                if not settled or bash.status is not None or bash.started:
                    return bash, not settled
        notes.append("shell_was_gone")
        bash = self._replace(notes)
        bash.submit(command)
        return bash, not bash.wait(seconds)

    def _replace(self, notes: list[str]) -> "BashProcess":
        old, state = self._bash, self.state()
        current = bool(old and old.saved_on_exit())
        self._bash = None
        if old:
            old.close()
        try:
            restored = self.start(state)
        except NoRoom:
            notes.append("jobs_killed")
            processes.kill_all()
            self._loop.run_until(
                lambda: processes.living() <= {1, *processes.spared}, _START_SECONDS
            )
            restored = self.start(state)
        notes.append("state_lost" if not restored else "state_kept" if current else "state_earlier")
        assert self._bash
        return self._bash
