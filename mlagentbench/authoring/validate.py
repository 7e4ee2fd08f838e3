"""Proves a task in real sandboxes: right answers pass, and wrong ones fail."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mlagentbench.authoring.mutations import Variant, variants
from mlagentbench.authoring.result_mutations import result_variants
from mlagentbench.grading import values
from mlagentbench.grading.checks.results import SAME_RESULT
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.grading.plan import GradingPlan
from mlagentbench.grading.stored import task_key
from mlagentbench.host.atomic import write
from mlagentbench.host.cache import cache
from mlagentbench.records.actions import Bash
from mlagentbench.records.base import Record, digest
from mlagentbench.records.errors import InputError, NotRunnable, TaskSetupError
from mlagentbench.records.expect import MATCHERS
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Cause, Check, Grading, Protocols, Verdict
from mlagentbench.tasks.instruction.mentions import states

_ORACLE = "the oracle"
_TIMES_THE_ORACLE = 3
_SHORTEST_SECONDS = 3


class Trial(Record):
    name: str
    answer: str
    right: bool
    """What the verdict should be."""
    protocols: Protocols
    reason: str
    cause: Cause | None = None
    remembered: bool = False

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
    unmade: tuple[str, ...] = ()
    """The checks that could not be made on the reference."""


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


@dataclass(frozen=True)
class Validator:
    """What has been judged rightly is kept, so a check that was stopped goes on where it was."""

    grader: Grader
    own: Mapping[str, Sequence[Variant]] = field(default_factory=dict)
    """The author's answers, by task."""
    quick: bool = False
    fresh: bool = False
    on_trial: Callable[[str, Trial], None] = lambda *_: None
    _remembered: set[tuple[str, str]] = field(default_factory=set)
    brief: bool = False
    """Try the reference once, and one wrong answer."""

    def validate(self, task: Task) -> TaskCheck:
        trials, doubts = list[Trial](), list(() if self.quick else _doubts(task))
        unmade = list[Check]()
        try:
            if not (task.reference.strip() or (self.quick and self.own)):
                raise InputError("it has no 'reference', so nothing shows that it can be solved")
            plan = self.grader.plan(task)
            for variant, verdict in self._try_all(plan):
                trials.append(_trial(variant, verdict, (task.id, variant.name) in self._remembered))
                self.on_trial(task.id, trials[-1])
                if variant.name == _ORACLE:
                    unmade = [c for c in verdict.checks if c.passed is None and c.kind != "unbound"]
        except (InputError, TaskSetupError) as error:
            return TaskCheck(task=task.id, status="broken", problems=(str(error),))
        except NotRunnable as error:
            return TaskCheck(task=task.id, status="not_runnable", problems=(str(error),))
        problems = tuple(
            f"{trial.name}: {f'it fails, since {trial.reason}' if trial.right else 'it passes'}"
            for trial in trials
            if trial.misjudged
        )
        return TaskCheck(
            task=task.id,
            status="broken" if problems else "ok",
            problems=problems and (*problems, *_mistyped_matchers(plan)),
            doubts=(*doubts, *(f"{check.name} is {check.observed}" for check in unmade)),
            unmade=tuple(check.name for check in unmade),
            trials=tuple(trials),
            unbound=plan.unbound,
        )

    def _try_all(self, plan: GradingPlan) -> Iterator[tuple[Variant, Verdict]]:
        task = plan.task
        if not (self.quick and self.own):
            yield from self._try_generated(plan)
        for variant in self.own.get(task.id, ()):
            yield variant, self._grade(task, variant).verdict

    def _try_generated(self, plan: GradingPlan) -> Iterator[tuple[Variant, Verdict]]:
        task, oracles = plan.task, list[Grading]()
        # First, so that its time is not taken for the oracle's.
        baseline = self.grader.baseline(plan)
        for name in (_ORACLE, f"{_ORACLE} again")[: 1 if self.quick or self.brief else 2]:
            oracles.append(self._grade(task, oracle := Variant(name, task.reference, True)))
            yield oracle, oracles[-1].verdict
            if self.quick or not oracles[-1].verdict.success:
                return
        seconds = max(_SHORTEST_SECONDS, *(_TIMES_THE_ORACLE * one.seconds for one in oracles))
        made = variants(plan)
        every = [Variant("nop", "", False), *made, *result_variants(plan, baseline, made)]
        for variant in [one for one in made if not one.right] if self.brief else every:
            # A right answer is never failed for a limit that the task doesn't set.
            limit = None if variant.right else min(seconds, task.limits.grade_seconds)
            graded = self._grade(task, variant, limit, oracles)
            if not _is_void(variant, graded, oracles):
                yield variant, graded.verdict
                if self.brief:
                    return

    def _grade(
        self,
        task: Task,
        variant: Variant,
        seconds: float | None = None,
        oracles: Sequence[Grading] = (),
    ) -> Grading:
        factory, script = self.grader.factory, variant.answer
        key = digest(task_key(task, factory), variant.name, script, variant.before)
        if (stored := cache("checked") / f"{key}.json").exists() and not self.fresh:
            self._remembered.add((task.id, variant.name))
            return Grading.model_validate_json(stored.read_bytes())
        with factory.start(task, set_up=bool(script)) as sandbox:
            if variant.before:
                sandbox.run(
                    Bash(f"(\n{variant.before}\n) </dev/null"), seconds or task.limits.step_seconds
                )
            if script:
                sandbox.write_file(
                    task.script_path, script if variant.is_bash else task.script_for(script)
                )
            answer = None if task.limits.stop_on_progress else script or None
            submission = Submission(task, answer=answer, seconds=seconds)
            graded = self.grader.grade(sandbox, submission, last=True)
        graded = graded.model_copy(update={"log": digest(graded.log), "diff": ""})
        if graded.verdict.success == variant.right or (
            oracles and _is_void(variant, graded, oracles)
        ):
            write(stored, graded.model_dump_json())
        return graded


def _is_void(variant: Variant, graded: Grading, oracles: Sequence[Grading]) -> bool:
    """The change turned out not to make the kind of answer that it was meant to."""
    verdict = graded.verdict
    results = [one.outputs or one.log for one in (graded, *oracles)]
    if variant.unless == "same":
        seen = {check.observed for check in verdict.checks if check.kind in ("input", "extra")}
        # Where data is a set, such as a graph's edges, the functions receive the same in any order.
        unordered = variant.name.endswith("shuffled") and any(
            c.kind == "input" and c.passed for c in verdict.checks
        )
        return verdict.success and (results[0] in results[1:] or SAME_RESULT in seen or unordered)
    if variant.unless == "refused" and not verdict.success:
        ended_badly = any(check.kind == "end" and not check.passed for check in verdict.checks)
        return (
            ended_badly
            # Some programs read nothing from a pipe, and don't say so.
            or (_has_empty_output(graded) and not any(map(_has_empty_output, oracles)))
            or not verdict.protocols.paper_agent
            or results[0] != results[1] == results[-1]
        )
    return _was_default(variant, verdict, oracles[-1].verdict) or _help_was_ignored(
        variant, verdict
    )


def _has_empty_output(graded: Grading) -> bool:
    """A digest starts with the file's size."""
    return any(one.startswith("0:") for one in graded.outputs.values())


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


def _trial(variant: Variant, verdict: Verdict, remembered: bool) -> Trial:
    protocols = verdict.protocols
    if not variant.answer:
        protocols = protocols.model_copy(update={"paper_llm": False})
    return Trial(
        name=variant.name,
        answer=variant.answer,
        right=variant.right,
        protocols=protocols,
        reason=verdict.reason,
        cause=verdict.cause,
        remembered=remembered,
    )
