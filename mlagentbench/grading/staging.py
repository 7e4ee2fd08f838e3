"""Puts a given script in a task's sandbox, as an agent would have."""

import base64
import shlex

from mlagentbench.records.actions import Bash
from mlagentbench.records.task import Task
from mlagentbench.sandbox.sandbox import Sandbox


def write_script(sandbox: Sandbox, task: Task, script: str) -> None:
    encoded = base64.b64encode(script.encode(errors="replace")).decode()
    sandbox.run(Bash(f"base64 -d >{shlex.quote(task.script_path)} <<<'{encoded}'"), 60)
