"""Decides whether a stored run may go on."""

from collections.abc import Iterator
from pathlib import Path

from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Run, Settings

_SHOWN = 10


def resumed(stored: Run, asked: Run, path: Path) -> Run:
    """A run may gain tasks and repeats."""
    differences = list(changed_settings(stored.settings, asked.settings))
    for key, now in asked.tasks.items():
        if stored.tasks.get(key, now) != now:
            given = stored.requests.get(key) != asked.requests.get(key)
            part = "request, repository or inputs" if given else "checks, set-up or limits"
            differences.append(f"the task {key} has changed, in its {part}")
    for key, now in asked.images.items():
        differences += [f"the image {key} has changed"] * (stored.images.get(key, now) != now)
    if stored.versions.get("grader") != asked.versions["grader"]:
        differences.append("the grader's version has changed; `regrade` brings a run up to date")
    if stored.regrading:
        differences.append("it is part way through `regrade`; run that again")
    refuse(differences, path)
    return stored.model_copy(
        update={
            "tasks": stored.tasks | asked.tasks,
            "requests": stored.requests | asked.requests,
            "images": stored.images | asked.images,
            "repeats": max(stored.repeats, asked.repeats),
        }
    )


def changed_settings(before: Settings, now: Settings) -> Iterator[str]:
    old, new = flat_settings(before), flat_settings(now)
    for name in old | new:
        if name == "agent_digest" and old[name] != new[name]:
            yield from ["the agent's own files have changed"] * (before.agent == now.agent)
        elif old.get(name) != new.get(name):
            yield f"{name} was {old.get(name)!r}, and is now {new.get(name)!r}"


def flat_settings(settings: Settings) -> dict[str, object]:
    """With names such as `model_args.temperature`."""
    flat: dict[str, object] = {}
    for name, value in settings.model_dump(mode="json").items():
        if isinstance(value, dict):
            flat |= {f"{name}.{key}": item for key, item in value.items()}
        else:
            flat[name] = value
    return flat


def refuse(differences: list[str], path: Path) -> None:
    if differences:
        more = [f"and {len(differences) - _SHOWN} more"] * (len(differences) > _SHOWN)
        listed = "".join(f"\n  {line}" for line in differences[:_SHOWN] + more)
        raise InputError(f"can't resume {path} with other settings; give a new --out:{listed}")
