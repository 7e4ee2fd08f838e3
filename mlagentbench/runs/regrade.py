"""Grades a run again, from the files that its episodes left."""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import mlagentbench
from mlagentbench.env.trajectory import history_in
from mlagentbench.grading import paper
from mlagentbench.grading.grader import VERSION, Grader, Submission
from mlagentbench.host.parallel import map_with_progress
from mlagentbench.records.base import Record
from mlagentbench.records.errors import InfrastructureError, InputError, NotRunnable, SandboxWrecked
from mlagentbench.records.result import Result, Run
from mlagentbench.records.task import Task
from mlagentbench.runs.fingerprint import task_digests
from mlagentbench.runs.hashes import Listing, task_listings
from mlagentbench.runs.plan import apply_preset
from mlagentbench.runs.reader import StoredRun, episode_folder, load_run, load_runs
from mlagentbench.runs.writer import KEPT_FILES, RunWriter
from mlagentbench.sandbox import archive
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.suites.open import open_suite

_log = logging.getLogger(__name__)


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


class Regraded(Record):
    """`changed` and `left` name episodes, and say what changed or why one was left as it was."""

    run: str
    regraded: int
    changed: dict[str, str]
    left: dict[str, str]


def regrade_runs(
    path: Path, suite: str | None, sandbox: str | None, mirrors: Sequence[Path], workers: int | None
) -> Iterator[Regraded]:
    """`path` is a run or a study. Every run is checked before any is changed."""
    with contextlib.ExitStack() as locks:
        regraders = []
        for folder in [stored.path for stored in load_runs([path])]:
            locks.enter_context(RunWriter(folder).writing())
            made = (stored := load_run(folder)).run.settings
            options = SandboxOptions(
                sandbox=sandbox or made.sandbox,
                image=made.image,
                network=made.network,
                allow_hosts=made.allow_hosts,
                repo_mirrors=tuple(mirrors),
                offline=made.offline,
            )
            regraders.append(_Regrader(stored, tasks_of(stored, suite), SandboxFactory(options)))
        yield from (regrader.run(workers) for regrader in regraders)


class _Regrader:
    def __init__(self, stored: StoredRun, tasks: dict[str, Task], factory: SandboxFactory) -> None:
        """Raises InputError, with nothing changed, if the run can't be brought up to date whole."""
        self._stored, self._tasks, self._factory = stored, tasks, factory
        self._writer, self._grader = RunWriter(stored.path), Grader(factory)
        self._digests = {key: task_digests(task, factory.checkouts) for key, task in tasks.items()}
        self._kept = [result for result in stored.graded if self._files(result).exists()]
        # An episode with no answer fails under any grader.
        self._lacking = [r for r in stored.graded if r.answer != "" and not self._files(r).exists()]
        for key, task in tasks.items():
            if self._digests[key][1] != stored.run.requests.get(key):
                raise InputError(
                    f"the request, repository or inputs of the task {key} have changed since the "
                    "run, so its episodes answered another question. Only checks may be fixed."
                )
            self._grader.validate(task)
        if other := [
            r for r in stored.graded if stored.run.request_of(r) != self._digests[r.task][1]
        ]:
            raise self._refusal(
                "these episodes ran before their task's request, repository or inputs changed, so "
                "they answered another question",
                other,
            )
        if self._lacking and not self._kept:
            raise InputError(
                f"{stored.path} has no episode with its files; make the run with --keep-files"
            )
        if stale := [
            result
            for result in self._lacking
            if (result.grader_version, stored.run.task_of(result))
            != (VERSION, self._digests[result.task][0])
        ]:
            raise self._refusal(
                "these episodes' files were not kept, so their old verdicts would be mixed with new "
                "ones",
                stale,
            )

    def run(self, workers: int | None) -> Regraded:
        run, kept, changed, failed = self._stored.run, self._kept, {}, {}
        self._warn_of_other_images()
        self._writer.write_record(run.model_copy(update={"regrading": True}), "run.json")
        outcomes = map_with_progress(
            "Grading again", self._regrade, kept, workers, self._factory.scope.cancel
        )
        for old, new in zip(kept, outcomes, strict=True):
            if isinstance(new, str):
                failed[_name(old)] = new
            elif (old.label, old.protocols) != (new.label, new.protocols):
                changed[_name(old)] = f"{old.outcome} to {new.outcome}: {new.reason}"
        if not failed:
            self._writer.write_record(self._up_to_date(run), "run.json")
            self._writer.add_hashes(self._listings())
        left = failed | {_name(old): "its files were not kept" for old in self._lacking}
        return Regraded(
            run=str(self._stored.path), regraded=len(kept) - len(failed), changed=changed, left=left
        )

    def _up_to_date(self, run: Run) -> Run:
        """The verdicts of every configuration are now by this grader and these checks."""
        tasks = {key: whole for key, (whole, _) in self._digests.items()}
        earlier = []
        for one in run.earlier_configurations:
            same = {k: tasks[k] for k in tasks if one.requests.get(k) == run.requests.get(k)}
            update = {"tasks": one.tasks | same, "versions": one.versions | {"grader": VERSION}}
            earlier.append(one.model_copy(update=update))
        return run.model_copy(
            update={
                "tasks": tasks,
                "versions": run.versions | {"grader": VERSION},
                "regrading": False,
                "regraded_by": mlagentbench.__version__,
                "earlier_configurations": tuple(earlier),
            }
        )

    def _listings(self) -> dict[str, Listing]:
        found: dict[str, Listing] = {}
        for key, task in self._tasks.items():
            found |= task_listings(task, self._digests[key][0], self._factory.checkouts)
        return found

    def _warn_of_other_images(self) -> None:
        run, factory = self._stored.run, self._factory
        used = {(factory.image_name(self._tasks[r.task]), r.configuration) for r in self._kept}
        # An image that can't be built is reported with each of its episodes.
        with contextlib.suppress(InfrastructureError, InputError):
            if other := {n for n, at in used if run.under(at).images.get(n) != factory.base(n).key}:
                _log.warning(
                    "Episodes of %s ran on another version of the image %s. What they installed may "
                    "not work on this one, which can fail a right script. Their old verdicts are "
                    "kept in each episode's earlier/ folder.",
                    self._stored.path,
                    " and ".join(sorted(other)),
                )

    def _refusal(self, why: str, episodes: Sequence[Result]) -> InputError:
        listed = "".join(f"\n  {self._files(result).parent}" for result in episodes)
        return InputError(f"{why}. Move them away, regrade, and resume to run them again:{listed}")

    def _regrade(self, old: Result) -> Result | str:
        """The new result, or why there is none."""
        task, history = self._tasks[old.task], history_in(self._stored.trajectory(old))
        try:
            with self._factory.start(task, set_up=old.answer is not None) as sandbox:
                archive.unpack(sandbox, self._files(old))
                grading = self._grader.grade(
                    sandbox, Submission(task, history, old.answer), last=True
                )
            changes = {
                "tags": task.tags,
                "flags": task.flags,
                "limits": task.limits,
                "parameters": None if old.answer is None else paper.parameters(task, old.answer),
                "seconds": old.seconds.model_copy(update={"grading": round(grading.seconds, 3)}),
            }
            new = old.model_copy(update=dict(grading.verdict) | changes)
            self._writer.replace_verdict(new, grading)
        except (InfrastructureError, InputError, NotRunnable, SandboxWrecked) as error:
            return str(error)
        return new

    def _files(self, result: Result) -> Path:
        return episode_folder(self._stored.path, result.task, result.attempt) / KEPT_FILES


def _name(result: Result) -> str:
    return f"{result.task} #{result.attempt}"
