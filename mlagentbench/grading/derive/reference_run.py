"""Runs a task's reference under the profiler, to derive checks on the functions that do its work."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from mlagentbench.grading.derive import derive
from mlagentbench.grading.derive.derive import DerivedChecks
from mlagentbench.grading.derive.profile import Profile
from mlagentbench.grading.observe.observer import Observer
from mlagentbench.grading.plan import GradingPlan, make_plan
from mlagentbench.grading.source.index import open_index
from mlagentbench.grading.stored import once_for
from mlagentbench.records.errors import TaskSetupError
from mlagentbench.records.task import Task
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.sandbox import Sandbox


def derived_checks(
    task: Task, factory: SandboxFactory, known: dict[str, DerivedChecks]
) -> DerivedChecks:
    return once_for(task, factory, DerivedChecks, known, lambda: _derive(task, factory))


def _derive(task: Task, factory: SandboxFactory) -> DerivedChecks:
    repository = open_index(factory.checkouts.of(task))
    if not (from_text := derive.derive_from_text(task, repository)).blocks:
        return from_text
    try:
        sandbox = factory.start(task, set_up=True)
    except TaskSetupError:
        return from_text
    with sandbox:
        plan = make_plan(task, repository, from_text)
        profile, created = _profile(sandbox, plan, task.reference, task.limits.grade_seconds)
        reference = derive.read(task, repository, profile)
        if not profile.ran:
            return derive.derive(reference)
        profiles = [profile]
        created |= _overwritten(sandbox, plan, profile)
        # A function that runs only because of an option that wasn't asked for is not required.
        if reference.pared_down != task.reference:
            seconds = min(task.limits.grade_seconds, 5 + 2 * profile.evidence.script.seconds)
            second = _profile(sandbox, plan, reference.pared_down, seconds)[0]
            profiles += [second] if second.still_does_the_work_of(profile) else []
    return derive.derive(reference, profiles, created)


def _profile(
    sandbox: Sandbox, plan: GradingPlan, code: str, seconds: float
) -> tuple[Profile, set[str]]:
    """With the files and folders that `code` created."""
    task, checkout = plan.task, plan.repository.checkout
    sandbox.write_file(task.script_path, task.script_for(code))
    with sandbox.restart(last=False) as copy:
        observer = Observer(copy, task)
        before = observer.inspect(search=False)
        evidence = observer.observe(plan.watchlist(reference=True, profile=True), seconds)
        after = observer.inspect(search=False)
    known = _with_folders([*before.changed, *checkout.sizes, *checkout.folders])
    created = {f"{task.root}/{name}" for name in _with_folders(after.changed) - known}
    return Profile(evidence, plan.repository, task.root), created


def _overwritten(sandbox: Sandbox, plan: GradingPlan, profile: Profile) -> set[str]:
    """The request's files that the reference changes, if it has no need of what they held."""
    inputs = profile.evidence.script.inputs
    if not (changed := {path for path, file in inputs.items() if file.digests[1:]}):
        return set()
    task, quoted = plan.task, shlex.join(sorted(changed))
    script = f"rm {quoted}\n(\n{task.reference_script}) && ls {quoted}"
    sandbox.write_file(task.script_path, script)
    with sandbox.restart(last=False) as copy:
        ending = Observer(copy, task).observe(plan.watchlist(), task.limits.grade_seconds).script
    return changed if ending.exit_code == 0 else set()


def _with_folders(files: Iterable[str]) -> set[str]:
    return {str(path) for file in map(Path, files) for path in (file, *file.parents)}
