"""Has a sandbox run run.sh under observation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from mlagentbench.grading.observe import shipping
from mlagentbench.grading.observe.diff import FileChanges
from mlagentbench.grading.observe.events import Counted, Evidence, ScriptResult
from mlagentbench.records.errors import HostError, SandboxWrecked
from mlagentbench.records.task import Task
from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.sandbox import Sandbox
from mlagentbench.sandbox.terminal import render
from mlagentbench.tasks.sources import STOOD_IN, UNTOUCHED

LOG_CHARACTERS = 200_000
_NOT_FOR_THE_PROBE = ("inputs", "opening", "outputs", "copied", "texts")


@dataclass(frozen=True)
class Watchlist:
    """What to watch, and never what is expected."""

    entries: list[str]
    """The base names of the programs."""
    functions: dict[str, dict[str, Any]]
    """For each qualified name: the `names` of the arguments to report, and the `times` to count."""
    files: list[str]
    """The base names of the files that hold the entries and the functions."""
    packages: frozenset[str]
    classes: dict[str, list[str]]
    """By base name, the classes that the functions' files came with."""
    inputs: list[str]
    opening: bool
    """Whether to notice which of `inputs` are opened."""
    outputs: list[str]
    copied: list[str]
    """The outputs to bring back whole."""
    texts: list[str]
    """Those that show progress when they are printed."""
    stacks: bool
    """Whether to sample the stacks of what is still running at the limit."""
    profile: bool = False


class Observer:
    """Works in a sandbox that has just been started, with no process of the agent's in it."""

    def __init__(self, sandbox: Sandbox, task: Task) -> None:
        self._sandbox, self._task = sandbox, task
        sandbox.request(*shipping.guest())

    def inspect(self, *, search: bool) -> FileChanges:
        """With `search`, a missing run.sh is looked for everywhere."""
        task = self._task
        where = {"script": task.script_path, "root": task.root}
        times = {"untouched": UNTOUCHED, "stood_in": STOOD_IN}
        return FileChanges.model_validate(
            self._sandbox.request({"op": "inspect", "search": search, **where, **times})[0]
        )

    def observe(
        self, watchlist: Watchlist, seconds: float, enough: Callable[[Evidence], bool] | None = None
    ) -> Evidence:
        """`enough` is asked each time that progress is counted, and can end the run."""
        evidence = Evidence()

        def on_event(message: dict[str, Any]) -> bool:
            if printed := message.get("printed") in watchlist.texts:
                evidence.printed.add(message["printed"])
            counted = printed or isinstance(evidence.add(message), Counted)
            return counted and enough is not None and enough(evidence)

        stacks = f"{wire.PRIVATE}/stacks" if watchlist.stacks else ""
        unprobed = {key: getattr(watchlist, key) for key in _NOT_FOR_THE_PROBE}
        settings = {**vars(watchlist), **dict.fromkeys(unprobed), "stacks": stacks}
        request = {
            "op": "observe",
            "script": self._task.script_path,
            "seconds": seconds,
            "entries": watchlist.entries,
            **unprobed,
            "stacks": watchlist.stacks,
            "probe": {**shipping.probe(), "settings": ascii(settings)},
        }
        bytecode = shipping.probe_bytecode()
        reply, log = self._sandbox.request(request, bytecode, seconds=seconds, on_event=on_event)
        if "untraceable" in reply:
            raise HostError(
                f"grading needs ptrace, which is forbidden here ({reply['untraceable']}). Set "
                "kernel.yama.ptrace_scope to 0 or 1, and use an image of the host's own architecture."
            )
        try:
            evidence.script = ScriptResult.model_validate(reply)
        except ValidationError:
            raise SandboxWrecked("its answer made no sense") from None
        evidence.log = render(reply, log, LOG_CHARACTERS)
        return evidence
