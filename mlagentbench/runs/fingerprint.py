"""What run.json records of a plan, and whether a stored run may resume under it."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from mlagentbench.grading.grader import VERSION
from mlagentbench.records.base import digest
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Run, Settings
from mlagentbench.records.task import Task
from mlagentbench.runs.plan import HostInfo, RunPlan
from mlagentbench.tasks.sources import Checkouts

_UNSEEN = {"repo", "inputs", "image", "tags", "flags", "metadata"}
_REQUEST = {"id", "path", "instruction", "prefix_code"}
_SHOWN = 10
_CHECKS = "checks, set-up or limits; `regrade` applies those to a run that kept its files"


def task_digests(task: Task, checkouts: Checkouts) -> tuple[str, str]:
    """Of all that can change a result, and of only what an agent starts from."""
    files = (task.repo.name, checkouts.of(task).files_digest)
    whole = task.model_dump(exclude=_UNSEEN, exclude_defaults=True)
    return digest(whole, *files), digest(task.model_dump(include=_REQUEST), *files)


def describe_run(plan: RunPlan, host: HostInfo) -> Run:
    digests = {task.id: task_digests(task, plan.factory.checkouts) for task in plan.tasks}
    path = os.path.expanduser(plan.suite.name)
    is_path = os.path.exists(path) or os.path.exists(path.rpartition(":")[0])
    return Run(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        name=plan.options.name,
        suite=plan.suite.name,
        # So that the suite can be found again from another folder.
        suite_path=os.path.abspath(path) if is_path else None,
        suite_revision=plan.suite.revision,
        repeats=plan.options.repeats,
        settings=plan.settings(host.backend),
        versions={"agent": plan.agent.version, **host.versions},
        images=host.images,
        tasks={key: whole for key, (whole, _) in digests.items()},
        requests={key: request for key, (_, request) in digests.items()},
        unenforced=host.unenforced,
        keep_files=plan.options.keep_files,
    )


def resumed(stored: Run, asked: Run, path: Path) -> Run:
    """A run may gain tasks and repeats."""
    differences = list(_changed_settings(stored.settings, asked.settings))
    for key, now in asked.tasks.items():
        if stored.tasks.get(key, now) != now:
            given = stored.requests.get(key) != asked.requests.get(key)
            part = "request, inputs or any file of its repository" if given else _CHECKS
            differences.append(f"the task {key} has changed, in its {part}")
    for key, now in asked.images.items():
        differences += [f"the image {key} has changed"] * (stored.images.get(key, now) != now)
    if stored.versions.get("grader") != asked.versions["grader"]:
        differences.append("the grader's version has changed; `regrade` brings a run up to date")
    if stored.regrading:
        differences.append("it is part way through `regrade`; run that again")
    _refuse(differences, path)
    return stored.model_copy(
        update={
            "tasks": stored.tasks | asked.tasks,
            "requests": stored.requests | asked.requests,
            "images": stored.images | asked.images,
            "repeats": max(stored.repeats, asked.repeats),
            "keep_files": stored.keep_files or asked.keep_files,
        }
    )


def resumable(plan: RunPlan, stored: Run) -> None:
    """Raise what resuming would, as far as that can be told with no sandbox."""
    asked = plan.options.sandbox
    backend = stored.settings.sandbox if asked == "auto" else asked
    _refuse(list(_changed_settings(stored.settings, plan.settings(backend))), plan.folder)
    known = HostInfo(backend=backend, versions={"grader": VERSION}, images={}, unenforced=())
    resumed(stored, describe_run(plan, known), plan.folder)


def _changed_settings(before: Settings, now: Settings) -> Iterator[str]:
    old, new = before.flat(), now.flat()
    for name in old | new:
        if name == "agent_digest" and old[name] != new[name]:
            yield from ["the agent's own files have changed"] * (before.agent == now.agent)
        elif old.get(name) != new.get(name):
            yield f"{name} was {old.get(name)!r}, and is now {new.get(name)!r}"


def _refuse(differences: list[str], path: Path) -> None:
    if differences:
        more = [f"and {len(differences) - _SHOWN} more"] * (len(differences) > _SHOWN)
        listed = "".join(f"\n  {line}" for line in differences[:_SHOWN] + more)
        raise InputError(
            f"can't resume {path} with other settings:{listed}\nUndo that, or start afresh with a "
            "new --out or, for one entry of a study, a new 'name'."
        )
