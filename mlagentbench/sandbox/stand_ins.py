"""Runs a task's script for stand-ins, and takes the files that it declares out of the sandbox."""

import os
import posixpath
import re
import shlex
from collections.abc import Callable
from pathlib import Path

from mlagentbench.host.archives import confine, extract
from mlagentbench.host.cache import Scratch
from mlagentbench.records.actions import Bash
from mlagentbench.records.errors import TaskSetupError
from mlagentbench.records.task import StandIns, Task
from mlagentbench.sandbox import archive
from mlagentbench.sandbox.sandbox import Sandbox
from mlagentbench.tasks.sources import STOOD_IN, Checkout


def build(
    task: Task, wanted: StandIns, checkout: Checkout, start: Callable[[], Sandbox], root: Path
) -> None:
    """`root` is made, and stands for the sandbox's own. `start` gives one that is set up."""
    problem = f"the script for the stand-ins of {task.id}"
    with start() as untouched:
        before = archive.list_files(untouched)
    with Scratch() as scratch, start() as sandbox:
        command = f"cd {shlex.quote(task.root)} && bash -ec {shlex.quote(wanted.script)}"
        if (result := sandbox.run(Bash(command), task.limits.episode_seconds)).exit_code != 0:
            raise TaskSetupError(f"{problem} fails:\n{result.output[-2000:]}")
        with sandbox.restart(last=True) as stopped:
            archive.pack(stopped, before, packed := scratch / "files.tar.gz", task.limits.disk_mb)
        if not packed.exists():
            raise TaskSetupError(f"{problem} writes more than the task's limit on disk")
        extract(packed, scratch / "changes")
        root.mkdir()
        for output in sorted(wanted.outputs):
            path = posixpath.normpath(posixpath.join(task.root, re.sub("^~/", "/root/", output)))
            made, target = confine(scratch / "changes/files", path), confine(root, path)
            if not (os.path.lexists(made) or os.path.lexists(target)):
                raise TaskSetupError(f"{problem} didn't write {output}")
            if not os.path.lexists(target):
                target.parent.mkdir(parents=True, exist_ok=True)
                made.rename(target)
    for file in root.rglob("*"):
        name = posixpath.relpath(f"/{file.relative_to(root)}", task.root)
        if name in checkout.sizes:
            raise TaskSetupError(f"{problem} changes {name}, which is the repository's own")
        os.utime(file, (STOOD_IN, STOOD_IN), follow_symlinks=False)
