"""SWE-ReX's deployment and runtime, for an agent that is in the sandbox already."""

import logging
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from swerex.deployment.abstract import AbstractDeployment
from swerex.exceptions import CommandTimeoutError, NonZeroExitCodeError
from swerex.runtime import abstract as rex
from swerex.runtime.local import LocalRuntime

from mlagentbench import Bash, Episode


class Runtime(LocalRuntime):
    """Files are the stock runtime's work. The one session is the episode's shell."""

    def __init__(self, episode: Episode) -> None:
        super().__init__()
        self.episode = episode
        self.acting = False
        """Set before a command that the model wrote. The rest are housekeeping."""

    async def create_session(self, request: Any) -> Any:
        return rex.CreateBashSessionResponse()

    async def close_session(self, request: Any) -> Any:
        return rex.CloseBashSessionResponse()

    async def run_in_session(self, action: Any) -> Any:
        # A command that timed out has been stopped already.
        if isinstance(action, rex.BashInterruptAction):
            return rex.BashObservation(exit_code=0)
        acting, self.acting = self.acting, False
        if acting:
            # The task's own limit applies, and the observation keeps the output so far.
            seen = self.episode.step(Bash(action.command))
        elif (seen := self.episode.housekeep(action.command, action.timeout)).timed_out:
            raise CommandTimeoutError(f"timed out: {action.command}")
        if action.check == "raise" and seen.exit_code:
            raise NonZeroExitCodeError(f"{action.error_msg} {action.command!r}: {seen.text}")
        return rex.BashObservation(output=seen.text, exit_code=seen.exit_code)

    async def upload(self, request: Any) -> Any:
        """Tools run on the agent's Python, which has what they need, so the task's stays as it was."""
        source, target = Path(request.source_path), Path(request.target_path)
        target.parent.mkdir(parents=True, exist_ok=True)
        if not source.is_dir():
            shutil.copy(source, target)
            return rex.UploadResponse()
        shutil.copytree(source, target, dirs_exist_ok=True)
        for tool in filter(Path.is_file, target.glob("bin/*")):
            tool.write_text(re.sub(r"\A#!.*python.*", f"#!{sys.executable}", tool.read_text()))
        for script in target.glob("install.sh"):
            script.write_text(re.sub(r"(?m)^pip install .*", "true", script.read_text()))
        return rex.UploadResponse()


class Deployment(AbstractDeployment):
    def __init__(self, episode: Episode) -> None:
        self.logger = logging.getLogger(__name__)
        self._runtime = Runtime(episode)

    @property
    def runtime(self) -> Runtime:
        return self._runtime

    def add_hook(self, hook: Any) -> None:
        """Hooks hear of a deployment's progress, and this one is always ready."""

    async def is_alive(self, *, timeout: float | None = None) -> Any:
        return rex.IsAliveResponse(is_alive=True)

    async def start(self) -> None:
        """The sandbox lasts as long as the episode."""

    stop = start
