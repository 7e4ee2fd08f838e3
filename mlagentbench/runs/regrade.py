"""Grades a run again, from the files that its episodes left."""

from pathlib import Path

from mlagentbench.env.trajectory import history_in
from mlagentbench.grading import grader, paper
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Result
from mlagentbench.records.task import Task
from mlagentbench.runs.plan import apply_preset, task_digests
from mlagentbench.runs.reader import StoredRun, episode_folder
from mlagentbench.runs.writer import KEPT_FILES, RunWriter
from mlagentbench.sandbox import archive
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.suites.open import open_suite


def tasks_of(stored: StoredRun, source: str | None) -> dict[str, Task]:
    """The run's tasks as they are today, from `source` or from where they came."""
    run = stored.run
    try:
        suite = open_suite(source or run.suite_path or run.suite)
    except InputError as error:
        moved = "" if source else " If the suite has moved, name it with --tasks."
        raise InputError(f"{error}{moved}") from None
    return {
        k: apply_preset(suite.get(k), run.settings.preset, run.settings.gpus) for k in run.tasks
    }


class Regrader:
    """Threads can share one. The run must be locked meanwhile."""

    def __init__(self, stored: StoredRun, tasks: dict[str, Task], factory: SandboxFactory) -> None:
        self._stored, self._tasks, self._factory = stored, tasks, factory
        self._store, self._grader = RunWriter(stored.path), Grader(factory)
        # An episode with no answer fails under any grader.
        self.episodes = [result for result in stored.graded if self._files(result).exists()]
        self.lacking = [r for r in stored.graded if r.answer != "" and not self._files(r).exists()]

    def check(self) -> None:
        """Raise InputError, with nothing changed, if the run can't be brought up to date whole."""
        run, path = self._stored.run, self._stored.path
        digests = {key: task_digests(task, self._factory) for key, task in self._tasks.items()}
        for key, task in self._tasks.items():
            if digests[key][1] != run.requests.get(key):
                raise InputError(
                    f"the request, repository or inputs of the task {key} have changed since the "
                    "run, so its episodes answered another question. Only checks may be mended."
                )
            self._grader.planner.check(task)
        if self.lacking and not self.episodes:
            raise InputError(
                f"{path} has no episode with its files; make the run with --keep-files"
            )
        stale = [
            str(episode_folder(path, result.task, result.attempt))
            for result in self.lacking
            if (result.grader_version, run.tasks[result.task])
            != (grader.VERSION, digests[result.task][0])
        ]
        if stale:
            raise InputError(
                "these episodes' files were not kept, so their old verdicts would be mixed with new "
                "ones. Move them away, regrade, and resume to play them again:\n  "
                + "\n  ".join(stale)
            )

    def begin(self) -> None:
        self._store.write_record(
            self._stored.run.model_copy(update={"regrading": True}), "run.json"
        )

    def regrade(self, old: Result) -> Result:
        task, factory = self._tasks[old.task], self._factory
        history = history_in(self._stored.trajectory(old))
        with (factory.start if old.answer is None else factory.start_set_up)(task) as sandbox:
            archive.unpack(sandbox, self._files(old))
            grading = self._grader.grade(sandbox, Submission(task, history, old.answer), last=True)
        changes = {
            "tags": task.tags,
            "flags": task.flags,
            "limits": task.limits,
            "parameters": None if old.answer is None else paper.parameters(task, old.answer),
            "seconds": old.seconds.model_copy(update={"grading": round(grading.seconds, 3)}),
        }
        new = old.model_copy(update=dict(grading.verdict) | changes)
        self._store.replace_verdict(new, grading)
        return new

    def finish(self) -> None:
        run = self._stored.run
        changes = {
            "tasks": {key: task_digests(t, self._factory)[0] for key, t in self._tasks.items()},
            "versions": run.versions | {"grader": grader.VERSION},
            "regrading": False,
        }
        self._store.write_record(run.model_copy(update=changes), "run.json")

    def _files(self, result: Result) -> Path:
        return episode_folder(self._stored.path, result.task, result.attempt) / KEPT_FILES
