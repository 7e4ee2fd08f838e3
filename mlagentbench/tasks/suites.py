"""Loads suites of tasks."""

import fnmatch
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlagentbench.host.documents import read_yaml
from mlagentbench.host.folders import content
from mlagentbench.records.base import validate
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.task import Task

SUFFIXES = (".yaml", ".yml")


@dataclass(frozen=True)
class Suite:
    name: str
    tasks: dict[str, Task]

    def get(self, task_id: str) -> Task:
        if task_id not in self.tasks:
            hint = suggestion(task_id, self.tasks)
            raise InputError(f"{self.name} has no task '{task_id}'. {hint}")
        return self.tasks[task_id]

    def one(self, task_id: str | None) -> Task:
        """The task with this id, which may be left out if there is only one."""
        if task_id is None and len(self.tasks) > 1:
            raise InputError(
                f"name a task of {self.name} with --task. {suggestion('', self.tasks)}"
            )
        return self.get(task_id or next(iter(self.tasks)))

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
    path = built_in.get(name) if isinstance(source, str) else None
    path = path or Path(name).expanduser()
    if not name or not path.exists():
        raise InputError(
            f"'{name}' is not a file, a folder or a suite. {suggestion(name, built_in)}"
        )
    tasks: dict[str, Task] = {}
    homes: dict[str, Path] = {}
    for file in _files(path):
        for task in _read(file):
            # Folders are named after ids, and some file systems ignore case.
            if (key := task.id.casefold()) in homes:
                raise InputError(f"{file}: the id '{task.id}' is also in {homes[key]}; rename one")
            tasks[task.id], homes[key] = task, file
    if not tasks:
        raise InputError(f"{path} holds no tasks; a suite is a YAML file, or a folder of them")
    return Suite(name, tasks)


def _files(path: Path) -> list[Path]:
    """Subfolders are left alone: they hold repositories and inputs, with YAML of their own."""
    if not path.is_dir():
        return [path]
    visible = (file for file in path.iterdir() if not file.name.startswith("."))
    return sorted(file for file in visible if file.suffix.lower() in SUFFIXES and file.is_file())


def _read(file: Path) -> Iterator[Task]:
    entries: list[Any] = []
    for document in read_yaml(file):
        # As `tasks list --json` prints them.
        if isinstance(document, dict) and set(document) == {"tasks"}:
            document = document["tasks"]
        entries += document if isinstance(document, list) else [document]
    for number, entry in enumerate(entries, 1):
        name = entry.get("id") if isinstance(entry, dict) else None
        where = f"{file}: task {name or number}"
        yield _anchored(validate(Task, entry, where), file.parent, where)


def _anchored(task: Task, base: Path, where: str) -> Task:
    """The task with its paths on the host made absolute."""

    def existing(field: str, path: Path) -> Path:
        found = (base / path.expanduser()).resolve()
        if not found.exists():
            raise InputError(f"{where}: {field}: {found} doesn't exist (paths start at the file)")
        return found

    repo = task.repo
    if repo.path is not None:
        repo = repo.model_copy(update={"path": existing("repo.path", repo.path)})
    inputs = {to: existing(f"inputs.{to}", source) for to, source in task.inputs.items()}
    update: dict[str, Any] = {"repo": repo, "inputs": inputs}
    if task.image and (base / task.image / "image.yaml").is_file():
        update["image"] = str((base / task.image).resolve())
    return task.model_copy(update=update)
