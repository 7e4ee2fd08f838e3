"""Grades an episode: plans the checks, observes run.sh in a new sandbox, and judges the evidence."""

import functools
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from mlagentbench.grading import labels, paper
from mlagentbench.grading.checks import CheckResults, run_checks
from mlagentbench.grading.checks.expectation import not_made
from mlagentbench.grading.checks.options import FROM_ARGV
from mlagentbench.grading.checks.results import with_result_checks
from mlagentbench.grading.checks.score import score
from mlagentbench.grading.derive.derive import DerivedChecks
from mlagentbench.grading.derive.reference_run import derived_checks
from mlagentbench.grading.labels import Diagnosis
from mlagentbench.grading.observe.diff import diff
from mlagentbench.grading.observe.events import Evidence
from mlagentbench.grading.observe.observer import Observer
from mlagentbench.grading.plan import GradingPlan, make_plan
from mlagentbench.grading.results.baseline import Baseline
from mlagentbench.grading.results.checkers import run_checkers
from mlagentbench.grading.results.reference_runs import baseline_of, observed_run
from mlagentbench.grading.source.index import open_index
from mlagentbench.grading.source.integrity import Integrity, describe_changes
from mlagentbench.records.actions import Step
from mlagentbench.records.errors import SandboxStartError, SandboxWrecked
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Grading, Protocols, Verdict
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.sandbox import Sandbox

VERSION = "2"
"""Raised whenever a change to the grader can change a verdict."""

_PASSED = {
    "completed": "the repository's code ran with the values asked for, and finished",
    "progress": "the repository's code ran with the values asked for, and was making progress",
    "busy": "the repository's code ran with the values asked for, and was still at work",
}


@dataclass(frozen=True)
class Submission:
    """What is known of an answer, apart from its files."""

    task: Task
    history: Sequence[Step] = ()
    answer: str | None = None
    """The text of a one-shot answer, for the paper's rule on those."""
    seconds: float | None = None
    """A limit in place of the task's."""


class Grader:
    """Threads can share one."""

    def __init__(self, factory: SandboxFactory, *, stop_on_progress: bool = False) -> None:
        self.factory, self._stop_on_progress = factory, stop_on_progress
        self._derived: dict[str, DerivedChecks] = {}
        self._baselines: dict[str, Baseline] = {}

    def validate(self, task: Task) -> None:
        """Raise InputError, before any model is paid, if the task's checks can't be made."""
        make_plan(task, open_index(self.factory.checkouts.of(task)))

    def plan(self, task: Task) -> GradingPlan:
        derived = None if task.expect else derived_checks(task, self.factory, self._derived)
        return make_plan(task, open_index(self.factory.checkouts.of(task)), derived)

    def baseline(self, plan: GradingPlan) -> Baseline:
        return baseline_of(plan, self.factory, self._baselines)

    def grade_script(self, task: Task, script: str) -> Grading:
        """In a new sandbox, after the task's `setup`."""
        self.validate(task)
        with self.factory.start(task, set_up=True) as sandbox:
            sandbox.write_file(task.script_path, script)
            return self.grade(sandbox, Submission(task), last=True)

    def grade(
        self,
        sandbox: Sandbox,
        submission: Submission,
        *,
        last: bool,
        on_copy: Callable[[Sandbox], None] | None = None,
    ) -> Grading:
        """With `last`, the episode's sandbox may be used up; without, it is left as it was.

        `on_copy` is shown the copy that is graded, before run.sh runs in it.
        """
        if submission.answer == "":
            return unanswered(submission.task)
        plan, started = self.plan(submission.task), time.monotonic()
        try:
            copy = self._restart(sandbox, submission.task, last)
            try:
                if on_copy:
                    on_copy(copy)
                grading = self._observe_and_judge(copy, plan, submission)
            finally:
                sandbox.close_later(copy) if last else copy.close()
        except SandboxWrecked as error:
            reason = f"run.sh could not be graded, because the sandbox was wrecked: {error}"
            # E5 is a failure to operate the sandbox, which a one-shot answer never does.
            diagnosis = Diagnosis(
                "E2" if submission.answer else "E5", reason, str(error), "wrecked-sandbox"
            )
            grading = Grading(verdict=_not_run(submission, plan.unbound, diagnosis))
        if not grading.verdict.success:
            sandbox.proxy.check()
            if submission.task.limits.gpus:
                # This raises NotRunnable if the card has failed since the episode began.
                self.factory.start(submission.task).close()
            if sandbox.proxy.undelivered:
                self.factory.check_downloads(submission.task)
        return grading.model_copy(update={"seconds": time.monotonic() - started})

    def _restart(self, sandbox: Sandbox, task: Task, last: bool) -> Sandbox:
        try:
            return sandbox.restart(last=last)
        except SandboxStartError as error:
            # If an untouched sandbox starts, the host is well and the agent's files are to blame.
            self.factory.start(task).close()
            raise SandboxWrecked(str(error)) from None

    def _observe_and_judge(
        self, sandbox: Sandbox, plan: GradingPlan, submission: Submission
    ) -> Grading:
        task, history = submission.task, submission.history
        observer = Observer(sandbox, task)
        files = observer.inspect(search=any("run.sh" in step.code for step in history))
        changes = diff(plan.repository.checkout, files)
        if not (files.script and files.script.strip()):
            diagnosis = labels.label_missing(task.script_path, files, history)
            verdict = _not_run(submission, plan.unbound, diagnosis, files.script is not None)
            return Grading(verdict=verdict, script=files.script, diff=changes)
        early = list[CheckResults]()

        def enough(evidence: Evidence) -> bool:
            code = Integrity(plan.repository, task.root, evidence)
            if not early and not (results := run_checks(plan.alternatives, code)).failures:
                early.append(results)
            return bool(early)

        seconds = submission.seconds or task.limits.grade_seconds
        # A one-shot answer is wanted under the paper's rule too, which needs the script's end.
        stop = self._stop_on_progress or (task.limits.stop_on_progress and not submission.answer)
        evidence = observer.observe(plan.watchlist(), seconds, enough if stop else None)
        run_checkers(plan, evidence, self.factory)
        baseline, variables = functools.partial(self.baseline, plan), sandbox.env.variables
        verdict = judge(plan, submission, files.script, evidence, variables, baseline, *early)
        written = (one.contents for one in evidence.script.outputs.values())
        outputs = {path: content.digest for held in written for path, content in held.items()}
        return Grading(
            verdict=verdict, script=files.script, log=evidence.log, diff=changes, outputs=outputs
        )


def judge(
    plan: GradingPlan,
    submission: Submission,
    script: str,
    evidence: Evidence,
    variables: Collection[str],
    baseline: Callable[[], Baseline],
    early: CheckResults | None = None,
) -> Verdict:
    """The verdict on a `script` that ran with `variables` set. Only `baseline` needs a sandbox.

    `early` is what had been found when the script was stopped for making progress.
    """
    code = Integrity(plan.repository, plan.task.root, evidence)
    results, answer = early or run_checks(plan.alternatives, code), submission.answer
    if results.has_result:
        results = with_result_checks(
            results, plan.expectations, baseline(), observed_run(plan, code)
        )
    # The paper's rules need the script's end.
    ended = None if early else evidence.script
    protocols = Protocols(
        strict=not results.failures,
        paper_agent=ended and paper.paper_agent(ended),
        paper_llm=ended and (None if answer is None else paper.paper_llm(plan.task, answer, ended)),
    )
    failed = labels.FailedScript(plan, script, evidence, results, submission.history, variables)
    diagnosis = failed.label() if results.failures else None
    return _verdict(plan.task, plan.unbound, protocols, results, diagnosis)


def unanswered(task: Task) -> Grading:
    """A one-shot episode with no answer fails, with no need of a sandbox."""
    diagnosis = Diagnosis("E1", "there is no answer", None)
    return Grading(verdict=_not_run(Submission(task, answer=""), {}, diagnosis))


def _not_run(
    submission: Submission, unbound: dict[str, str], diagnosis: Diagnosis, exists: bool = False
) -> Verdict:
    """A blank run.sh `exists`, and that is enough for the paper's rule."""
    paper_llm = None if submission.answer is None else False
    protocols = Protocols(strict=False, paper_agent=exists, paper_llm=paper_llm)
    return _verdict(submission.task, unbound, protocols, CheckResults(), diagnosis)


def _verdict(
    task: Task,
    unbound: dict[str, str],
    protocols: Protocols,
    results: CheckResults,
    diagnosis: Diagnosis | None = None,
) -> Verdict:
    unchecked = [
        not_made("unbound", name, str(task.arguments[name]), why) for name, why in unbound.items()
    ]
    ran = (item for invocation in results.invocations for item in invocation.our_files.items())
    changed = {path: file for path, file in ran if not file.same}
    return Verdict(
        success=protocols.strict,
        protocols=protocols,
        label=diagnosis.label if diagnosis else None,
        reason=diagnosis.reason if diagnosis else _reason_for_pass(results),
        evidence=diagnosis.evidence if diagnosis else None,
        checks=(*results.checks, *unchecked),
        checks_source="written" if task.expect else "derived",
        strength=None if diagnosis else results.strength,
        grader_version=VERSION,
        unbound=tuple(unbound),
        patches=tuple(map(describe_changes, changed.values()))[:50],
        score=score(results, diagnosis.cause if diagnosis else None) if results.checks else 0,
        cause=diagnosis.cause if diagnosis else None,
    )


def _reason_for_pass(results: CheckResults) -> str:
    parts = [_PASSED[results.strength]]
    if told := [check.name for check in results.checks if check.observed.endswith(FROM_ARGV)]:
        parts.append(f"only the command line vouches for {', '.join(told)}")
    if unmade := [check.name for check in results.checks if check.passed is None]:
        parts.append(f"not checked: {', '.join(unmade)}")
    return "; ".join(parts)
