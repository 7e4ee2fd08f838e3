"""Runs an episode's run.sh in a new sandbox, and gives the verdict."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mlagentbench.grading import labels, paper
from mlagentbench.grading.checks import Strict
from mlagentbench.grading.findings import Assessment
from mlagentbench.grading.observe.diff import FileChanges, diff
from mlagentbench.grading.observe.events import Evidence
from mlagentbench.grading.observe.observer import Observer
from mlagentbench.grading.plan import Plan
from mlagentbench.grading.planner import Planner
from mlagentbench.grading.source import integrity
from mlagentbench.records.actions import Step
from mlagentbench.records.errors import SandboxStartError, SandboxWrecked
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Check, Grading, Protocols, Verdict
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.sandbox import Sandbox

VERSION = "1"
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
    def __init__(self, factory: SandboxFactory, *, stop_on_progress: bool = False) -> None:
        self._factory, self._stop_on_progress = factory, stop_on_progress
        self.planner = Planner(factory)

    def grade(
        self,
        sandbox: Sandbox,
        submission: Submission,
        *,
        last: bool,
        first: Callable[[Sandbox], None] | None = None,
    ) -> Grading:
        """With `last`, the episode's sandbox may be used up; without, it is left as it was.

        `first` is shown the files as the agent left them, with none of its processes.
        """
        if submission.answer == "":
            return unanswered(submission.task)
        plan = self.planner.plan(submission.task)
        started = time.monotonic()
        try:
            copy = self._restart(sandbox, submission.task, last)
            try:
                if first:
                    first(copy)
                grading = self._grade(copy, plan, submission)
            finally:
                sandbox.close_later(copy) if last else copy.close()
        except SandboxWrecked as error:
            reason = f"run.sh could not be graded, because the sandbox was wrecked: {error}"
            # E5 is a failure to operate the sandbox, which a one-shot answer never does.
            label = labels.Diagnosis("E2" if submission.answer else "E5", reason, str(error))
            verdict = _failed(plan, submission, label, False)
            grading = Grading(verdict=verdict, script=None, log="", diff="", seconds=0)
        if not grading.verdict.success:
            sandbox.proxy.check()
        return grading.model_copy(update={"seconds": time.monotonic() - started})

    def _restart(self, sandbox: Sandbox, task: Task, last: bool) -> Sandbox:
        try:
            return sandbox.restart(last=last)
        except SandboxStartError as error:
            # If an untouched sandbox starts, the machinery is well and the files are to blame.
            self._factory.start(task).close()
            raise SandboxWrecked(str(error)) from None

    def _grade(self, sandbox: Sandbox, plan: Plan, submission: Submission) -> Grading:
        task, history = submission.task, submission.history
        observer = Observer(sandbox, task)
        files = observer.inspect(search=any("run.sh" in step.code for step in history))
        changes, log = diff(plan.repository, files), ""
        if files.script and files.script.strip():
            verdict, log = self._run(observer, plan, submission, files.script)
        else:
            label = labels.label_missing(task.script_path, _strays(files), history)
            verdict = _failed(plan, submission, label, files.script is not None)
        return Grading(verdict=verdict, script=files.script, log=log, diff=changes, seconds=0)

    def _run(
        self, observer: Observer, plan: Plan, submission: Submission, script: str
    ) -> tuple[Verdict, str]:
        task, early = submission.task, list[Assessment]()

        def enough(evidence: Evidence) -> bool:
            if not early and not (assessment := Strict(plan, evidence).assess()).failures:
                early.append(assessment)
            return bool(early)

        seconds = submission.seconds or task.limits.grade_seconds
        evidence = observer.observe(
            plan, seconds, enough=enough if self._stop_on_progress else None
        )
        assessment = early[0] if early else Strict(plan, evidence).assess()
        protocols = Protocols(strict=not assessment.failures, paper_agent=None)
        if not early:
            answer, ending = submission.answer, evidence.ending
            protocols = Protocols(
                strict=protocols.strict,
                paper_agent=paper.paper_agent(ending),
                paper_llm=None if answer is None else paper.paper_llm(task, answer, ending),
            )
        label = None
        if assessment.failures:
            names = self._factory.prepare(task).setting.variables
            label = labels.FailedScript(
                plan, script, evidence, assessment, submission.history, names
            ).label()
        return _verdict(plan, protocols, label, assessment), evidence.log


def _strays(files: FileChanges) -> list[str]:
    """A script in the wrong place, or in the right place under another ending."""
    renamed = [name for name in files.changed if name.rpartition("/")[2].startswith("run.")]
    return [
        *files.strays,
        *(name for name in renamed if name.endswith((".py", ".bash", ".sh.txt"))),
    ]


def unanswered(task: Task) -> Grading:
    """A one-shot episode with no answer fails, with no need of a sandbox."""
    verdict = Verdict(
        success=False,
        protocols=Protocols(strict=False, paper_agent=False, paper_llm=False),
        label="E1",
        reason="there is no answer",
        checks=(),
        checks_source="written" if task.expect else "derived",
        strength=None,
        grader_version=VERSION,
    )
    return Grading(verdict=verdict, script=None, log="", diff="", seconds=0)


def _failed(plan: Plan, submission: Submission, label: labels.Diagnosis, exists: bool) -> Verdict:
    paper_llm = None if submission.answer is None else False
    protocols = Protocols(strict=False, paper_agent=exists, paper_llm=paper_llm)
    return _verdict(plan, protocols, label, Assessment((), "completed"))


def _verdict(
    plan: Plan, protocols: Protocols, label: labels.Diagnosis | None, assessment: Assessment
) -> Verdict:
    unchecked = [
        Check(
            kind="unbound",
            name=name,
            expected=str(plan.task.arguments[name]),
            observed=f"not checked: {why}",
            passed=None,
        )
        for name, why in plan.unbound.items()
    ]
    versions = {
        version.path: version
        for run in assessment.invocations
        for version in (*run.versions.values(), *filter(None, [run.entry]))
        if run.is_ours(version.path) and not version.same
    }
    return Verdict(
        success=protocols.strict,
        protocols=protocols,
        label=label.label if label else None,
        reason=label.reason if label else _PASSED[assessment.strength],
        evidence=label.evidence if label else None,
        checks=(*(finding.check for finding in assessment.findings), *unchecked),
        checks_source=plan.source,
        strength=None if label else assessment.strength,
        grader_version=VERSION,
        unbound=tuple(plan.unbound),
        patches=tuple(map(integrity.describe_changes, versions.values()))[:50],
    )
