"""Tells when two tasks, or two repositories, are the same, so that no test task is trained on."""

import re

from mlagentbench.records.base import digest
from mlagentbench.records.task import Repo, Task
from mlagentbench.tasks.ml_bench.catalogue import catalogue


def likenesses(task: Task) -> set[tuple[str, ...]]:
    """Two tasks that share any of these are the same task, even if worded differently."""
    code = re.sub(r"(?m)^\s*#.*", "", task.reference).replace("=", " ")
    options = re.split(r"\s+(?=--?[A-Za-z])", " ".join(code.split()))
    found = {
        ("instruction", *task.instruction.casefold().split()),
        ("reference", *sorted(options)),
    }
    if task.expect:
        found.add(("expect", digest(task.model_dump(include={"expect"}))))
    # The published rows word one set of values in several ways.
    if task.published and task.arguments:
        found.add(("arguments", task.folder, *sorted(map(str, task.arguments.values()))))
    return {(name, *parts) for name in names_of(task.repo) for parts in found if parts[1:]}


def names_of(repo: Repo) -> set[str]:
    """One repository may go by its name on GitHub in one suite, and by its release's in another."""
    entry = catalogue().find(repo.git or "")
    names = {
        repo.name,
        (repo.pypi or repo.name).partition("==")[0],
        *(entry.released if entry else ()),
    }
    return {name.lower().replace("_", "-") for name in names}
