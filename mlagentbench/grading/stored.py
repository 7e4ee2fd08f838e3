"""Keeps what was learned by running a task's reference, until the task or the grader changes."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from mlagentbench.grading.derive.derive import DerivedChecks
from mlagentbench.grading.results.baseline import Baseline
from mlagentbench.host.atomic import write
from mlagentbench.host.cache import cache, folder_digest, lock
from mlagentbench.records.base import digest
from mlagentbench.records.task import Task
from mlagentbench.sandbox.factory import SandboxFactory

Learned = TypeVar("Learned", DerivedChecks, Baseline)

_REMEMBERED = 256


def task_key(task: Task, factory: SandboxFactory) -> str:
    """A name for all that a verdict on one script depends on."""
    fields = task.model_dump(exclude={"id", "repo", "inputs", "tags", "flags", "metadata"})
    return digest(fields, factory.task_image(task).key, _grader_digest())


def once_for(
    task: Task,
    factory: SandboxFactory,
    kind: type[Learned],
    known: dict[str, Learned],
    learn: Callable[[], Learned],
) -> Learned:
    """A reference that ran is cached for good. One that failed may yet run, so only `known` has it."""
    if remembered := known.get(key := digest(task_key(task, factory), kind.__name__)):
        return remembered
    stored = cache("references") / f"{key}.json"
    with lock(f"reference-{key}"):
        if stored.exists():
            found = kind.model_validate_json(stored.read_bytes())
        elif (found := known.get(key) or learn()).final:
            write(stored, found.model_dump_json(by_alias=True, exclude_defaults=True))
        for old in [name for name, one in list(known.items()) if one.final][:-_REMEMBERED]:
            known.pop(old, None)
        known[key] = found
    return found


@functools.cache
def _grader_digest() -> str:
    package = Path(__file__).parents[1]
    parts = ("grading", "records", "tasks/instruction")
    return digest([folder_digest(package / part) for part in parts])
