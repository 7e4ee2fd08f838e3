"""Has a sandbox run run.sh under observation."""

import functools
import posixpath
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mlagentbench.grading.observe.diff import FileChanges
from mlagentbench.grading.observe.events import Counted, Evidence, ScriptResult
from mlagentbench.grading.plan import Plan
from mlagentbench.records.errors import HostError, SandboxWrecked
from mlagentbench.records.task import Task
from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.sandbox import Sandbox
from mlagentbench.sandbox.terminal import render
from mlagentbench.tasks.sources import UNTOUCHED

LOG_CHARACTERS = 200_000

_HERE = Path(__file__).parent
_INSIDE = (
    "disk",
    "interpreters",
    "outputs",
    "paths",
    "recorder",
    "listener",
    "tracer",
    "stacks",
    "supervisor",
)


class Observer:
    """Works in a sandbox that has just been started, with no process of the agent's in it."""

    def __init__(self, sandbox: Sandbox, task: Task) -> None:
        self._sandbox, self._task = sandbox, task
        sandbox.request({"op": "extend", "modules": _inside()})

    def inspect(self, *, search: bool) -> FileChanges:
        """With `search`, a missing run.sh is looked for everywhere."""
        task = self._task
        where = {"script": task.script_path, "root": task.root, "untouched": UNTOUCHED}
        return FileChanges.model_validate(
            self._sandbox.request({"op": "inspect", "search": search, **where})[0]
        )

    def observe(
        self,
        plan: Plan,
        seconds: float,
        *,
        enough: Callable[[Evidence], bool] | None = None,
        profile: bool = False,
    ) -> Evidence:
        """`enough` is asked each time that progress is counted, and can end the run."""
        evidence = Evidence()

        def on_event(message: dict[str, Any]) -> bool:
            counted = isinstance(evidence.add(message), Counted)
            return counted and enough is not None and enough(evidence)

        settings = _probe_settings(plan, profile)
        request = {
            "op": "observe",
            "script": self._task.script_path,
            "seconds": seconds,
            "entries": settings["entries"],
            "outputs": list(dict.fromkeys(file for goal in plan.goals for file in goal.files)),
            "stacks": bool(settings["stacks"]),
            "probe": {**_probe(), "settings": ascii(settings)},
        }
        reply, log = self._sandbox.request(request, seconds=seconds, on_event=on_event)
        if "untraceable" in reply:
            raise HostError(
                f"grading needs ptrace, which is forbidden here ({reply['untraceable']}). Set "
                "kernel.yama.ptrace_scope to 0 or 1, and use an image of the host's own architecture."
            )
        try:
            evidence.ending = ScriptResult.model_validate(reply)
        except ValidationError:
            raise SandboxWrecked("its answer made no sense") from None
        evidence.log = render(reply, log, LOG_CHARACTERS)
        return evidence


def _probe_settings(plan: Plan, profile: bool) -> dict[str, Any]:
    """What to watch, and never what is expected."""
    functions: dict[str, dict[str, Any]] = {}
    files = set()
    for goal in plan.goals:
        watched = [(call.function, list(call.arguments), 0) for call in goal.calls]
        watched += [(goal.progress[0], [], goal.progress[1])] if goal.progress else []
        for function, names, times in watched:
            known = functions.setdefault(function.name, {"names": [], "times": 0})
            known.update(names=sorted({*known["names"], *names}), times=max(known["times"], times))
            files.add(posixpath.basename(function.file))
    entries = sorted({posixpath.basename(goal.entry) for goal in plan.goals if goal.entry})
    return {
        "functions": functions,
        "entries": entries,
        "files": sorted(files.union(entries)),
        "packages": set(plan.repository.packages) or (),
        "stacks": f"{wire.PRIVATE}/stacks" if plan.source == "derived" else "",
        "profile": profile,
    }


@functools.cache
def _inside() -> dict[str, str]:
    """In an order in which each needs only those before it."""
    package = f"{__package__}.guest"
    modules = {f"{package}.{n}": (_HERE / "guest" / f"{n}.py").read_text() for n in _INSIDE}
    return {package: "", **modules}


@functools.cache
def _probe() -> dict[str, str]:
    return {path.name: path.read_text() for path in sorted((_HERE / "probe").glob("*.py"))}
