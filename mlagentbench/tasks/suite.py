"""Loads suites of tasks."""

import fnmatch
import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mlagentbench.host.cache import content
from mlagentbench.records.base import digest
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.steps import DEFAULT_STEPS, was_asked_for
from mlagentbench.records.task import Task
from mlagentbench.tasks import files
from mlagentbench.tasks.ml_bench import catalogue
from mlagentbench.tasks.templates import keep_sound, load_templates

SIDES = ("seen", "unseen")
_TRAINING = "-train"


@dataclass(frozen=True)
class Suite:
    name: str
    tasks: dict[str, Task]
    revision: str | None = None
    """Of the data set that it was downloaded from."""
    max_steps: int = int(DEFAULT_STEPS)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each of these is not among the tasks."""

    def steps(self, asked: int | None) -> int:
        """The steps in an episode."""
        return asked if asked and was_asked_for(asked) else self.max_steps

    def get(self, task_id: str) -> Task:
        if task_id not in self.tasks:
            hint = self.left_out.get(task_id) or suggestion(task_id, self.tasks)
            raise InputError(f"{self.name} has no task '{task_id}'. {hint}")
        return self.tasks[task_id]

    def one(self, task_id: str | None) -> Task:
        """The task with this id, which may be left out if there is only one."""
        if task_id is None and len(self.tasks) > 1:
            raise InputError(
                f"name a task of {self.name} with --task. {suggestion('', self.tasks)}"
            )
        return self.get(task_id or next(iter(self.tasks)))

    def side(self, side: str) -> "Suite":
        """About a third of all repositories are `unseen`, and the same ones in every suite."""
        tasks = {
            key: task
            for key, task in self.tasks.items()
            if (int(digest(task.repo.name.lower()), 16) % 3 == 0) == (side == "unseen")
        }
        if not tasks:
            raise InputError(f"none of the repositories of {self.name} is '{side}'")
        return replace(self, name=f"{self.name}:{side}", tasks=tasks)

    def select(self, patterns: Sequence[str]) -> list[Task]:
        """The tasks that match any of the ids or globs; all of them if there are none."""
        chosen = set() if patterns else set(self.tasks)
        for pattern in patterns:
            chosen.update(fnmatch.filter(self.tasks, pattern) or [self.get(pattern).id])
        return [task for task in self.tasks.values() if task.id in chosen]


def load_suite(source: str | os.PathLike[str]) -> Suite:
    """A built-in suite by name, or the YAML file or folder at a path."""
    name = os.fspath(source)
    built_in = {folder.name: folder for folder in content("tasks").iterdir() if folder.is_dir()}
    path = built_in.get(name) if isinstance(source, str) and name != catalogue.NAME else None
    if path and name.endswith(_TRAINING):
        return _generated(name, path)
    path = path or Path(name).expanduser()
    if not name or not path.exists():
        raise InputError(
            f"'{name}' is not a file, a folder or a suite. {suggestion(name, built_in)}"
        )
    tasks: dict[str, Task] = {}
    homes: dict[str, Path] = {}
    defaults, found = files.read(path)
    for file, task in found:
        # Folders are named after ids, and some file systems ignore case.
        if (key := task.id.casefold()) in homes:
            raise InputError(f"{file}: the id '{task.id}' is also in {homes[key]}; rename one")
        tasks[task.id], homes[key] = defaults.applied_to(task), file
    if not tasks:
        raise InputError(f"{path} holds no tasks; a suite is a YAML file, or a folder of them")
    return Suite(name, tasks, max_steps=defaults.max_steps)


@functools.cache
def _generated(name: str, folder: Path) -> Suite:
    """A built-in training suite, which shares no task with the suite that it is named after."""
    tested = load_suite(name.removesuffix(_TRAINING)).tasks.values()
    made = [one for template in load_templates(folder) for one in template.generate(seed=0)]
    return Suite(name, {one.task.id: one.task for one in keep_sound(made, tested)[0]})
