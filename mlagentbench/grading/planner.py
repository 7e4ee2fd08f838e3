"""Gives each task its checks: the written ones, or derived ones."""

import functools
from collections.abc import Iterable
from pathlib import Path

from mlagentbench.grading import staging
from mlagentbench.grading.derive import derive
from mlagentbench.grading.derive.derive import DerivedChecks
from mlagentbench.grading.derive.profile import Profile
from mlagentbench.grading.observe.observer import Observer
from mlagentbench.grading.plan import Plan, make_plan
from mlagentbench.grading.source.index import SourceIndex, open_index
from mlagentbench.host.cache import cache, folder_digest, lock
from mlagentbench.records.base import digest
from mlagentbench.records.errors import InputError, TaskSetupError
from mlagentbench.records.task import Task
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.sandbox import Sandbox


def derive_from_text(task: Task, repository: SourceIndex) -> DerivedChecks:
    """What can be derived without running the reference."""
    derived = derive.derive(derive.read(task, repository))
    if not (derived.blocks or task.published):
        raise InputError(
            f"task {task.id}: no checks can be derived, since its reference runs no file and calls "
            f"no function that {task.repo.name} has. Write 'expect', or mend 'reference' or 'type'."
        )
    return derived


class Planner:
    """Threads can share one."""

    def __init__(self, factory: SandboxFactory) -> None:
        self._factory = factory
        self._derived: dict[str, DerivedChecks] = {}

    def check(self, task: Task) -> None:
        """Raise InputError, before any model is paid, if the task's checks can't be made."""
        repository = self._repository(task)
        make_plan(task, repository, task.expect or derive_from_text(task, repository).blocks, {})

    def plan(self, task: Task) -> Plan:
        if task.expect:
            return make_plan(task, self._repository(task), task.expect, {})
        derived = self.derived(task)
        return make_plan(task, self._repository(task), derived.blocks, derived.unbound)

    def derived(self, task: Task) -> DerivedChecks:
        """The reference is profiled once. A failure may pass, so only this process remembers one."""
        fields = task.model_dump(exclude={"id", "repo", "inputs", "tags", "flags", "metadata"})
        key = digest(fields, self._factory.prepare(task).image.key, _grader_digest())
        if key not in self._derived:
            with lock(f"profile-{key}"):
                stored = cache("surveys") / f"{key}.json"
                if stored.exists():
                    self._derived[key] = DerivedChecks.model_validate_json(stored.read_bytes())
                elif key not in self._derived:
                    self._derived[key] = derived = self._survey(task)
                    if derived.traced:
                        partial = stored.with_suffix(".new")
                        partial.write_text(derived.model_dump_json(by_alias=True), encoding="utf-8")
                        partial.replace(stored)
        return self._derived[key]

    def _survey(self, task: Task) -> DerivedChecks:
        repository = self._repository(task)
        from_text = derive_from_text(task, repository)
        if not from_text.blocks:
            return from_text
        try:
            sandbox = self._factory.start_set_up(task)
        except TaskSetupError:
            return from_text
        with sandbox:
            trace, created = self._trace(sandbox, task, from_text, task.limits.grade_seconds)
            reading = derive.read(task, repository, trace)
            if not trace.ran:
                return derive.derive(reading)
            traces = [trace]
            # A function that runs only because of an option that wasn't asked for is not required.
            if reading.pared_down != task.reference:
                pared = task.model_copy(update={"reference": reading.pared_down})
                seconds = min(task.limits.grade_seconds, 5 + 2 * trace.evidence.ending.seconds)
                second = self._trace(sandbox, pared, from_text, seconds)[0]
                traces += [second] if second.still_does_the_work_of(trace) else []
        return derive.derive(reading, traces, created)

    def _trace(
        self, sandbox: Sandbox, task: Task, from_text: DerivedChecks, seconds: float
    ) -> tuple[Profile, set[str]]:
        repository = self._repository(task)
        plan = make_plan(task, repository, from_text.blocks, {})
        staging.write_script(sandbox, task, task.reference_script)
        with sandbox.restart(last=False) as copy:
            observer = Observer(copy, task)
            before = observer.inspect(search=False)
            evidence = observer.observe(plan, seconds, profile=True)
            after = observer.inspect(search=False)
        known = _with_folders([*before.changed, *repository.sizes]) | repository.folders
        created = {f"{task.root}/{name}" for name in _with_folders(after.changed) - known}
        return Profile(evidence, repository, task.root), created

    def _repository(self, task: Task) -> SourceIndex:
        return open_index(self._factory.checkout(task).tree)


def _with_folders(files: Iterable[str]) -> set[str]:
    return {str(path) for file in map(Path, files) for path in (file, *file.parents)}


@functools.cache
def _grader_digest() -> str:
    return folder_digest(Path(__file__).parent)
