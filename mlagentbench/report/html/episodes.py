"""What the page holds of each episode. It is read only when the episode is opened."""

import base64
import functools
import gzip
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from mlagentbench.records.chat import Tokens
from mlagentbench.records.result import Result
from mlagentbench.report.formatting import shortened
from mlagentbench.runs.reader import StoredRun

_TEXT_CHARACTERS = 20_000
_FILE_CHARACTERS = 100_000
_GAP = "\n[{:,} characters are left out here. The run's folder has them.]\n"
_cut = functools.partial(shortened, size=_TEXT_CHARACTERS, gap=_GAP)
_PLAIN_CHARACTERS = 12_000
"""A longer episode is compressed, which keeps a page of thousands quick to open."""
_UNSHOWN = {"limits", "answer", "hosts", "refused_hosts", "refused_downloads", "undelivered"}
_FILES = {"script": "run.sh", "log": "grade.log", "diff": "changes.diff"}


def index(runs: Sequence[StoredRun], protocol: str) -> list[dict[str, Any]]:
    """For the grid: each task, with each run's outcome for every attempt. None is no such task."""
    tasks: dict[str, dict[str, Any]] = {}
    for column, stored in enumerate(runs):
        for task in stored.run.tasks:
            row = tasks.setdefault(task, {"id": task, "repo": "", "runs": [None] * len(runs)})
            row["runs"][column] = [""] * stored.run.repeats
        for result in stored.results:
            tasks[result.task]["repo"] = result.repo
            tasks[result.task]["runs"][column][result.attempt - 1] = _outcome(result, protocol)
    return list(tasks.values())


def packed(runs: Sequence[StoredRun], hide: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Each episode's address, and its text for a script element: JSON, or that as gzip in base64."""
    for column, stored in enumerate(runs):
        for result in stored.results:
            text = embedded(_episode(stored, result, hide))
            if len(text) > _PLAIN_CHARACTERS:
                text = base64.b64encode(gzip.compress(text.encode(), 3, mtime=0)).decode()
            yield f"{column + 1}/{result.task}/{result.attempt}", text


def embedded(data: object) -> str:
    """JSON that can't end the element that it is in."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _outcome(result: Result, protocol: str) -> str:
    if result.status != "graded":
        return result.status
    if (passed := getattr(result.protocols, protocol)) is None:
        return "no_verdict"
    return "pass" if passed else f"{result.label or 'fail'} {result.cause or ''}".strip()


def _episode(stored: StoredRun, result: Result, hide: Callable[[str], str]) -> dict[str, Any]:
    trajectory = stored.trajectory(result)
    first, *steps = trajectory["steps"] or [{"message": ""}]
    files = {key: stored.text(result, name) for key, name in _FILES.items()}
    hidden = {"error": hide(result.error or ""), "crash": hide(result.crash or "")}
    for metrics in (step["metrics"] for step in steps if stored.price and "metrics" in step):
        metrics["cost_usd"] = stored.price and stored.price.of(Tokens(**metrics["extra"]["tokens"]))
    return {
        "result": result.model_dump(mode="json", exclude=_UNSHOWN) | hidden,
        "mixed": stored.run.configuration > 1,
        "prompt": _cut(first["message"]),
        "steps": [_step(step, one_shot=result.answer is not None) for step in steps],
        "output": hide(trajectory.get("extra", {}).get("agent_output") or ""),
        **{key: text and _cut(text, size=_FILE_CHARACTERS) for key, text in files.items()},
    }


def _step(step: dict[str, Any], *, one_shot: bool) -> dict[str, Any]:
    calls = {call["tool_call_id"]: call for call in step.get("tool_calls", ())}
    actions = [
        {
            **_call(calls.get(seen.get("source_call_id"))),
            **seen.get("extra", {}),
            "seen": _cut(seen["content"]),
        }
        for seen in step.get("observation", {}).get("results", ())
    ]
    metrics, extra = step.get("metrics"), step.get("extra", {})
    for call in () if actions else extra.get("model_tool_calls", ()):
        actions.append({"tool": call["name"], "code": _cut(call["arguments"])})
    # With no observations, these are all that shows what the model had to go on.
    sent = extra.get("messages_new", ()) if one_shot else ()
    return {
        "sent": _cut(
            "\n\n".join(str(m.get("content") or "") for m in sent if m.get("role") != "assistant")
        ),
        "reasoning": _cut(step.get("reasoning_content", "")),
        "said": _cut(step["message"]),
        "actions": actions,
        "call": metrics
        and [metrics[key] for key in ("cost_usd", "prompt_tokens", "completion_tokens")],
    }


def _call(call: dict[str, Any] | None) -> dict[str, str]:
    if call is None:
        return {"tool": "no action", "code": ""}
    arguments = call["arguments"]
    lines = (
        str(value) if len(arguments) == 1 else f"{name}: {value}"
        for name, value in arguments.items()
    )
    return {"tool": call["function_name"], "code": _cut("\n".join(lines))}
