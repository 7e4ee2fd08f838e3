"""Decides whether a stored run may go on."""

from collections.abc import Iterator
from pathlib import Path

from mlagentbench.grading.grader import VERSION
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Run, Settings
from mlagentbench.runs.plan import HostInfo, RunPlan

_SHOWN = 10
_CHECKS = "checks, set-up or limits; `regrade` applies those to a run that kept its files"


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
    resumed(stored, plan.describe(known), plan.folder)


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
