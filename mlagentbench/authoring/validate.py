"""Proves a task in real sandboxes: right answers pass, and wrong ones fail."""

import difflib
import re
from collections.abc import Iterator
from typing import Literal

from mlagentbench.authoring.mutations import Variant, variants
from mlagentbench.grading import values
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.grading.plan import GradingPlan
from mlagentbench.records.base import Record
from mlagentbench.records.errors import InputError, NotRunnable, TaskSetupError
from mlagentbench.records.expect import MATCHERS
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Protocols, Verdict
from mlagentbench.sandbox.sandbox import Sandbox
from mlagentbench.tasks.instruction.mentions import states

_TIMES_THE_ORACLE = 3
_SHORTEST_SECONDS = 3


class Trial(Record):
    name: str
    answer: str
    right: bool
    """What the verdict should be."""
    protocols: Protocols
    reason: str

    @property
    def misjudged(self) -> bool:
        return self.protocols.strict != self.right


class TaskCheck(Record):
    task: str
    status: Literal["ok", "broken", "not_runnable"]
    problems: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """What may be a mistake, and can't be shown to be one."""
    trials: tuple[Trial, ...] = ()
    unbound: dict[str, str] = {}


class ErrorRates(Record):
    false_accepts: int
    wrong_answers: int
    false_rejects: int
    right_answers: int


def error_rates(checks: list[TaskCheck]) -> dict[str, ErrorRates]:
    rates = {}
    for protocol in Protocols.model_fields:
        judged = [
            (t.right, getattr(t.protocols, protocol)) for check in checks for t in check.trials
        ]
        rates[protocol] = ErrorRates(
            false_accepts=judged.count((False, True)),
            wrong_answers=judged.count((False, True)) + judged.count((False, False)),
            false_rejects=judged.count((True, False)),
            right_answers=judged.count((True, False)) + judged.count((True, True)),
        )
    return rates


def _doubts(task: Task) -> Iterator[str]:
    if not task.arguments:
        yield "it has no 'arguments', so no wrong value was tried"
    # A published row's faults are in its flags.
    for name, value in () if task.published else task.arguments.items():
        if not states(task.instruction, value):
            yield f"the instruction doesn't seem to state {name}: {value}"


def _mistyped_matchers(plan: GradingPlan) -> Iterator[str]:
    """Any mapping is a valid literal, so these can't be refused when the file is read."""
    for expectation in plan.expectations:
        for expected in (expectation.block.options, *(asked for _, asked in expectation.calls)):
            mappings = (one for one in expected.values() if isinstance(one, dict) and len(one) == 1)
            for key in (str(key) for one in mappings for key in one if key not in MATCHERS):
                for near in difflib.get_close_matches(key.lower(), MATCHERS, 1):
                    yield f"'{key}' is no matcher, so it is read as a value. Did you mean '{near}'?"


def validate_task(grader: Grader, task: Task) -> TaskCheck:
    try:
        if not task.reference.strip():
            raise InputError("it has no 'reference', so nothing shows that it can be solved")
        plan = grader.plan(task)
        trials = _try_all(grader, plan)
    except (InputError, TaskSetupError) as error:
        return TaskCheck(task=task.id, status="broken", problems=(str(error),))
    except NotRunnable as error:
        return TaskCheck(task=task.id, status="not_runnable", problems=(str(error),))
    problems = tuple(
        f"{trial.name}: {f'it fails, since {trial.reason}' if trial.right else 'it passes'}"
        for trial in trials
        if trial.misjudged
    )
    status: Literal["ok", "broken"] = "broken" if problems else "ok"
    return TaskCheck(
        task=task.id,
        status=status,
        problems=problems and (*problems, *_mistyped_matchers(plan)),
        doubts=tuple(_doubts(task)),
        trials=tuple(trials),
        unbound=plan.unbound,
    )


def _try_all(grader: Grader, plan: GradingPlan) -> list[Trial]:
    task = plan.task
    with grader.factory.start(task) as sandbox:
        nothing = grader.grade(sandbox, Submission(task), last=True).verdict
    trials = [_trial(Variant("nop", "", False), nothing)]
    with grader.factory.start(task, set_up=True) as sandbox:
        seconds = 0.0
        for name in ("the oracle", "the oracle again"):
            oracle = Variant(name, task.reference, True)
            verdict, took = _grade(grader, sandbox, task, oracle, None)
            trials.append(_trial(oracle, verdict))
            seconds = max(seconds, took)
            if not verdict.success:
                return trials
        limit = min(task.limits.grade_seconds, max(_SHORTEST_SECONDS, _TIMES_THE_ORACLE * seconds))
        for variant in variants(plan):
            # A right answer is never failed for a limit that the task doesn't set.
            graded = _grade(grader, sandbox, task, variant, None if variant.right else limit)[0]
            if not (_was_default(variant, graded, verdict) or _help_was_ignored(variant, graded)):
                trials.append(_trial(variant, graded))
    return trials


def _grade(
    grader: Grader, sandbox: Sandbox, task: Task, variant: Variant, seconds: float | None
) -> tuple[Verdict, float]:
    sandbox.write_file(task.script_path, task.script_for(variant.answer))
    submission = Submission(task, answer=variant.answer, seconds=seconds)
    grading = grader.grade(sandbox, submission, last=False)
    return grading.verdict, grading.seconds


def _was_default(variant: Variant, verdict: Verdict, oracle: Verdict) -> bool:
    """Dropping a value loses nothing if the checks saw the program run with it all the same."""
    if variant.dropped is None or not verdict.success:
        return False
    words = r"[^\s,()\[\]=]+"
    seen = [
        word
        for check in verdict.checks
        if check.kind in ("option", "call") and check in oracle.checks
        for word in (check.observed, *re.findall(words, check.observed))
    ]
    return any(values.matches(variant.dropped.value, word) for word in seen)


def _help_was_ignored(variant: Variant, verdict: Verdict) -> bool:
    """Some programs take --help for one more word, and do their work."""
    worked = any(check.kind in ("call", "progress") for check in verdict.checks)
    return variant.name == "--help" and verdict.success and worked


def _trial(variant: Variant, verdict: Verdict) -> Trial:
    protocols = verdict.protocols
    if protocols.paper_llm is None:
        protocols = protocols.model_copy(update={"paper_llm": False})
    return Trial(
        name=variant.name,
        answer=variant.answer,
        right=variant.right,
        protocols=protocols,
        reason=verdict.reason,
    )
