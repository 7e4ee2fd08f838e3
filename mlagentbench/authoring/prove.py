"""Proves corrected rows of ML-Bench, and counts the rows of each status."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlagentbench.authoring.validate import TaskCheck, Validator
from mlagentbench.host.atomic import write
from mlagentbench.records.task import Task
from mlagentbench.tasks.ml_bench.corrections import STATUSES

_HEADER = f"| repository | {' | '.join(f'`{status}`' for status in STATUSES)} | all |"


def sample_of(tasks: Sequence[Task], size: int) -> set[str]:
    """The ids of `size` tasks of each repository, which are the same every time."""
    ids = defaultdict(list)
    for task in tasks:
        ids[task.repo.name].append(task.id)
    drawn = (random.Random(name).sample(own, min(size, len(own))) for name, own in ids.items())
    return {one for chosen in drawn for one in chosen}


def prove(validator: Validator, task: Task, *, whole: bool) -> TaskCheck:
    """Its reference passes with every check made, and a wrong answer fails; or, if `whole`, all do."""
    done = replace(validator, brief=not whole).validate(task)
    if done.status == "ok" and done.unmade:
        return done.model_copy(update={"status": "broken"})
    return done


def status_table(tasks: Sequence[Task]) -> str:
    """In Markdown."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for task in sorted(tasks, key=lambda task: task.repo.name.lower()):
        counts[task.repo.name][task.metadata["status"]] += 1
    counts["all"] = sum(counts.values(), Counter[str]())
    rows = (
        f"| {name} | {' | '.join(str(own[status]) for status in STATUSES)} | {own.total()} |"
        for name, own in counts.items()
    )
    return "\n".join([_HEADER, "|---|" + "--:|" * (len(STATUSES) + 1), *rows, ""])


def write_table(table: str, page: Path) -> None:
    """In place of the one that the page has, or else at its end."""
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    text, found = re.subn(rf"(?m)^{re.escape(_HEADER)}\n(\|.*\n)*", lambda _: table, text)
    write(page, text if found else f"{text}\n{table}".lstrip("\n"))
