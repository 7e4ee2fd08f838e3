"""Makes a task with written checks, from a repository, a request and a reference."""

import posixpath
from collections.abc import Iterator
from typing import Any

from mlagentbench.grading.derive import derive
from mlagentbench.grading.grader import Grader
from mlagentbench.grading.results.named_files import paths_in
from mlagentbench.grading.source.index import open_index
from mlagentbench.records.errors import InputError
from mlagentbench.records.expect import STDOUT, Block, Properties
from mlagentbench.records.task import Task
from mlagentbench.tasks.instruction.mentions import states, words


def record_task(grader: Grader, task: Task) -> Task:
    """With `expect` proposed from runs of its reference, and `arguments` too if it has none."""
    task = task.model_copy(update={"expect": None})
    task = task.model_copy(update={"arguments": task.arguments or _stated_values(grader, task)})
    grading = grader.grade_script(task, task.reference_script)
    if not (verdict := grading.verdict).success:
        ending = "\n".join(grading.log.splitlines()[-15:])
        raise InputError(f"the reference fails: {verdict.reason}\n{ending}".strip())
    plan = grader.plan(task)
    blocks = [one.block for one in plan.expectations]
    if verdict.strength == "completed":
        blocks = [block.model_copy(update={"progress": None}) for block in blocks]
    elif not any(block.progress for block in blocks):
        raise InputError(
            f"the reference outlasts its limit of {task.limits.grade_seconds:.0f} s, and repeats no "
            "function that could show its progress. Give it longer with --seconds."
        )
    arguments = {key: value for key, value in task.arguments.items() if key not in plan.unbound}
    task = task.model_copy(update={"arguments": task.arguments if task.published else arguments})
    if not plan.outputs and verdict.strength == "completed":
        printing = blocks[-1].model_copy(update={"results": {STDOUT: Properties()}})
        proposed = _with(task, [*blocks[:-1], printing])
        printed = grader.baseline(grader.plan(proposed)).outputs.get(STDOUT, {})
        if any(one.sources for one in printed.values()) and "print" in task.instruction.lower():
            return proposed
    return _with(task, blocks)


def gaps(grader: Grader, task: Task) -> Iterator[str]:
    """What a recorded task leaves unchecked, and its author may not mean to."""
    plan, checked = grader.plan(task), str(task.arguments.values())
    for site in derive.read(task, plan.repository).sites:
        for one in site.arguments:
            plain = isinstance(one.value, str | int | float) and not one.name.isdigit()
            if plain and one.kind != "output" and not states(checked, one.value):
                yield f"The instruction doesn't state {one.name} {one.value}, so any value passes."
    known = {*plan.outputs, *grader.baseline(plan).inputs}
    for name in paths_in(task.instruction):
        exists = (
            plan.repository.named(posixpath.basename(name))
            or name in plan.repository.checkout.folders
        )
        if task.locate(name) not in known and not exists and "." in posixpath.basename(name):
            yield f"The instruction names {name}, which the reference neither reads nor writes."


def _with(task: Task, blocks: list[Block]) -> Task:
    return task.model_copy(update={"expect": tuple(blocks) if blocks[1:] else blocks[0]})


def _stated_values(grader: Grader, task: Task) -> dict[str, Any]:
    """The reference's values that the request states, and the files that it names."""
    repository, request = open_index(grader.factory.checkouts.of(task)), task.instruction
    found: dict[str, Any] = {}
    for site in derive.read(task, repository).sites:
        for argument in site.arguments:
            value, name = argument.value, " ".join(words(argument.name))
            if value is None or "$" in repr(value):
                continue
            switch = str(value).lower() in ("true", "false")
            if set(words(name)) <= set(words(request)) if switch else states(request, value):
                name = f"argument {name}" if name.isdigit() else name
                found[name if found.get(name, value) == value else f"{name} {len(found)}"] = value
    for path in paths_in(request):
        if path not in found.values() and states(task.reference, path):
            found[f"file {len(found) + 1}"] = path
    return found
