"""Puts a given script in a task's sandbox, as an agent would have."""

import base64
import shlex

from mlagentbench.records.actions import Bash
from mlagentbench.records.task import Task
from mlagentbench.sandbox.sandbox import Outcome, Sandbox


def run_setup(sandbox: Sandbox, task: Task) -> Outcome:
    """Run the task's `setup`, which stops at its first failing command."""
    if not task.setup.strip():
        return Outcome("", 0)
    return sandbox.run(Bash(f"bash -ec {shlex.quote(task.setup)}"), task.limits.episode_seconds)


def write_script(sandbox: Sandbox, task: Task, script: str) -> None:
    encoded = base64.b64encode(script.encode(errors="replace")).decode()
    sandbox.run(Bash(f"base64 -d >{shlex.quote(task.script_path)} <<<'{encoded}'"), 60)
