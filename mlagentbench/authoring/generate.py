"""The paper's construction pipeline: fill templates, prove each reference, and reword."""

import functools
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mlagentbench.grading.grader import Grader
from mlagentbench.host.parallel import map_with_progress
from mlagentbench.host.prompts import render_prompt
from mlagentbench.models.meter import Budget, Meter
from mlagentbench.models.model import Model
from mlagentbench.models.retries import Caller
from mlagentbench.records.errors import InputError, NotRunnable, TaskSetupError, suggestion
from mlagentbench.records.task import Task
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.tasks import files
from mlagentbench.tasks.templates import GeneratedTask, keep_sound, load_templates


class GeneratedSuite(NamedTuple):
    ids: list[str]
    sizes: dict[Path, int]
    """Each folder, with its number of tasks."""
    dropped: dict[str, str]
    """Each id, with the reason."""
    cost_usd: float | None


def generate_suite(
    templates: Path,
    out: Path,
    factory: SandboxFactory,
    *,
    count: int | None,
    seed: int,
    excluded: Sequence[Task],
    held_out: Collection[str],
    prove: bool,
    model: Model | None,
    workers: int | None,
) -> GeneratedSuite:
    """With repositories `held_out`, their tasks go to `out`/test, and the rest to `out`/train."""
    files.check_free(out)
    made = [one for template in load_templates(templates) for one in template.generate(seed, count)]
    repos = {one.task.repo.name for one in made}
    for name in set(held_out) - repos:
        raise InputError(f"--hold-out: no template uses '{name}'. {suggestion(name, repos)}")
    made, dropped = keep_sound(made, excluded)
    meter, threads = Meter(None, Budget(None)), (workers, factory.scope.cancel)
    if prove:
        fault = functools.partial(_fault, Grader(factory, stop_on_progress=True))
        faults = map_with_progress("Running the references", fault, made, *threads)
        dropped |= {one.task.id: why for one, why in zip(made, faults, strict=True) if why}
        made = [one for one in made if one.task.id not in dropped]
    if model:
        reword = functools.partial(_reworded, model, meter, seed)
        made, lost = keep_sound(map_with_progress("Rewording", reword, made, *threads), excluded)
        dropped |= lost
    tasks = [one.task for one in made]
    suites = {out: tasks}
    if held_out:
        suites = {
            out / "train": [task for task in tasks if task.repo.name not in held_out],
            out / "test": [task for task in tasks if task.repo.name in held_out],
        }
    for folder in filter(suites.get, suites):
        files.write_suite(suites[folder], folder)
    sizes = {folder: len(suite) for folder, suite in suites.items()}
    return GeneratedSuite([task.id for task in tasks], sizes, dropped, meter.cost_usd)


def _reworded(model: Model, meter: Meter, seed: int, generated: GeneratedTask) -> GeneratedTask:
    task = generated.task
    prompt = render_prompt(
        "authoring/rewording.md.j2", repo=task.repo.name, instruction=task.instruction
    )
    messages = [{"role": "user", "content": prompt}]
    with meter.call() as charge:
        reply = model.complete(messages, None, Caller(seed, charge=charge))
    metadata = {**task.metadata, "worded_by": model.name}
    update = {"instruction": reply.text.strip(), "metadata": metadata}
    return replace(generated, task=task.model_copy(update=update))


def _fault(grader: Grader, generated: GeneratedTask) -> str | None:
    """Why the task's own reference doesn't solve it."""
    try:
        verdict = grader.grade_script(generated.task, generated.task.reference_script).verdict
    except (NotRunnable, TaskSetupError) as error:
        return str(error)
    return None if verdict.success else f"its reference fails: {verdict.reason}"
