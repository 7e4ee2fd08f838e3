"""The paper's construction pipeline: reword each draft, then keep those whose reference passes."""

import time
from dataclasses import replace
from pathlib import Path

import jinja2

from mlagentbench.grading import staging
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.models.meter import Meter
from mlagentbench.models.model import Model
from mlagentbench.records.errors import NotRunnable, TaskSetupError
from mlagentbench.records.task import Task
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.tasks.templates import GeneratedTask

_PROMPT = jinja2.Environment(undefined=jinja2.StrictUndefined).from_string(
    Path(__file__).with_name("rewording.md.j2").read_text(encoding="utf-8")
)


def reworded(draft: GeneratedTask, model: Model, meter: Meter, seed: int) -> GeneratedTask:
    task = draft.task
    prompt = _PROMPT.render(repo=task.repo.name, instruction=task.instruction)
    messages = [{"role": "user", "content": prompt}]
    with meter.call() as charge:
        reply = model.complete(messages, None, seed=seed, pause=time.sleep, charge=charge)
    metadata = {**task.metadata, "worded_by": model.name}
    update = {"instruction": reply.text.strip(), "metadata": metadata}
    return replace(draft, task=task.model_copy(update=update))


class Prover:
    """Threads can share one."""

    def __init__(self, factory: SandboxFactory) -> None:
        self._factory, self._grader = factory, Grader(factory, stop_on_progress=True)

    def fault(self, task: Task) -> str | None:
        """Why the task's own reference doesn't solve it."""
        self._grader.planner.check(task)
        try:
            with self._factory.start_set_up(task) as sandbox:
                staging.write_script(sandbox, task, task.reference_script)
                verdict = self._grader.grade(sandbox, Submission(task), last=True).verdict
        except (NotRunnable, TaskSetupError) as error:
            return str(error)
        return None if verdict.success else f"its reference fails: {verdict.reason}"
