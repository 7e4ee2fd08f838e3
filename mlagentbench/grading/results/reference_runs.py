"""Runs a task's reference twice, for its baseline."""

from mlagentbench.grading.checks import run_checks
from mlagentbench.grading.observe.events import Evidence, Module, only
from mlagentbench.grading.observe.observer import Observer
from mlagentbench.grading.plan import GradingPlan
from mlagentbench.grading.results.baseline import Baseline, ObservedRun, make_baseline
from mlagentbench.grading.results.uses import OPTIONS, find_uses, home_finder
from mlagentbench.grading.source.integrity import Integrity
from mlagentbench.grading.stored import once_for
from mlagentbench.records.errors import DownloadError, SandboxWrecked, TaskSetupError
from mlagentbench.records.expect import STDOUT
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.sandbox import Sandbox


def baseline_of(plan: GradingPlan, factory: SandboxFactory, known: dict[str, Baseline]) -> Baseline:
    if not plan.task.reference.strip():
        return Baseline(problem="the task has no reference")
    try:
        return once_for(plan.task, factory, Baseline, known, lambda: _run_twice(plan, factory))
    except DownloadError as error:
        return Baseline(problem=f"the reference can't be run: {error}")


def observed_run(plan: GradingPlan, code: Integrity) -> ObservedRun:
    uses, home = find_uses(code, plan.entries), home_finder(code, plan.entries)
    parsing = {use.process for use in uses if use.name == OPTIONS}
    programs = {
        module.process
        for module in only(Module, code.evidence.events)
        # An installed command is a few lines that call the repository's.
        if module.main
        and (home(module.file) or (module.process in parsing and "/bin/" in module.file))
    }
    loaded = code.ours(one for one in code.evidence.sources.values() if one.released).values()
    return ObservedRun(code.evidence, uses, programs, any(not file.same for file in loaded))


def _run_twice(plan: GradingPlan, factory: SandboxFactory) -> Baseline:
    task = plan.task
    try:
        with factory.start(task, set_up=True) as sandbox:
            sandbox.write_file(task.script_path, task.reference_script)
            runs = [_run(plan, sandbox, last=last) for last in (False, True)]
    except (TaskSetupError, SandboxWrecked):
        return Baseline(problem="the task's setup or its reference fails here")
    for code in runs:
        results = run_checks(plan.alternatives, code)
        if failures := [one for one in results.failures if one not in results.doubtful]:
            return Baseline(problem=f"the reference fails here: {failures[0].reason}")
    printed = [STDOUT] * any(STDOUT in one.block.results for one in plan.expectations)
    first, second = (observed_run(plan, code) for code in runs)
    return make_baseline(first, second, [*plan.outputs, *printed], task.script_path)


def _run(plan: GradingPlan, sandbox: Sandbox, *, last: bool) -> Integrity:
    task = plan.task

    def is_long(evidence: Evidence) -> bool:
        """Work that has shown its progress, and is asked for no result, needn't go on."""
        code = Integrity(plan.repository, task.root, evidence)
        return not has_results and not run_checks(plan.alternatives, code).failures

    has_results = any(one.files or one.block.results for one in plan.expectations)
    with sandbox.restart(last=last) as copy:
        watchlist = plan.watchlist(reference=True)
        evidence = Observer(copy, task).observe(watchlist, task.limits.grade_seconds, is_long)
    return Integrity(plan.repository, task.root, evidence)
