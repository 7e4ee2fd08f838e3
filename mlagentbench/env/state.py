"""One episode in one sandbox: its steps, its limits, its end, and forks of it."""

import contextlib
import copy
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from mlagentbench.env import observations
from mlagentbench.env.parsing import normalise, parse_actions
from mlagentbench.grading import one_shot
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.records.actions import Action, Bash, Exit, IPython, Observation, Step, Tool
from mlagentbench.records.errors import (
    TRIES,
    DownloadError,
    EpisodeOver,
    InputError,
    SandboxError,
    SandboxStartError,
    SandboxWrecked,
)
from mlagentbench.records.result import EndedBy
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Grading
from mlagentbench.sandbox.sandbox import OUTPUT_CHARACTERS, ActionResult, Sandbox

_HOUSEKEEPING_CHARACTERS = 250_000
_FINISHED = Observation(observations.FINISHED, 0, done=True)

T = TypeVar("T")


def start_with_retries(start: Callable[[], T]) -> T:
    """Start again after a fault of a sandbox or a download, which may pass."""
    for _ in range(TRIES - 1):
        with contextlib.suppress(SandboxError, DownloadError):
            return start()
    return start()


class EpisodeState:
    """It owns the sandbox. Any thread may end the episode, and only through `end`."""

    def __init__(
        self,
        task: Task,
        sandbox: Sandbox,
        grader: Grader,
        max_steps: int,
        *,
        one_shot: bool = False,
    ) -> None:
        self.task, self.sandbox, self._grader, self._max_steps = task, sandbox, grader, max_steps
        self.history: list[Step] = []
        self.answer = "" if one_shot else None
        self.ended_by: EndedBy | None = None
        self.error: Exception | None = None
        """What stopped the episode that wasn't the agent. Such an episode is not graded."""
        self.changed = threading.Condition()
        """The episode's lock. It is notified when the episode ends."""
        self._deadline = time.monotonic() + task.limits.episode_seconds

    def __enter__(self) -> "EpisodeState":
        return self

    def __exit__(self, *_: object) -> None:
        self.sandbox.close()

    @property
    def over(self) -> bool:
        return bool(self.ended_by or self.error)

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @property
    def steps_left(self) -> int:
        return max(0, self._max_steps - len(self.history))

    def end(self, cause: EndedBy | Exception) -> None:
        """The first reason stands, and so does the first error."""
        with self.changed:
            if isinstance(cause, Exception):
                self.error = self.error or cause
            else:
                self.ended_by = self.ended_by or cause
            self.changed.notify_all()

    def apply_limits(self, *, cost_reached: bool = False) -> None:
        """End the episode if it has used up its time, its steps or its money."""
        limits: dict[EndedBy, bool] = {
            "max_time": self.seconds_left <= 0,
            "max_steps": not self.steps_left,
            "max_cost": cost_reached,
        }
        for name in filter(limits.get, limits):
            self.end(name)

    def require_running(self) -> None:
        if self.over:
            raise EpisodeOver(f"the episode has ended ({self.ended_by or 'error'})")

    def extend(self, seconds: float) -> None:
        """Take time that was not the agent's off the clock."""
        with self.changed:
            self._deadline += seconds

    def wait(self, seconds: float) -> bool:
        """True as soon as the episode is over, and False if `seconds` pass first."""
        with self.changed:
            return self.changed.wait_for(lambda: self.over, seconds)

    def step(self, action: Action | str) -> Step:
        """Take an action, or the first one in a model's text. Exit is not counted as a step."""
        self.require_running()
        if not isinstance(action, Bash | IPython | Exit | str):
            raise InputError(
                f"an action is Bash, IPython, Exit or text, not {type(action).__name__}"
            )
        actions = parse_actions(action) if isinstance(action, str) else [normalise(action)]
        first = actions[0] if actions else None
        if isinstance(first, Exit):
            self.end("exit")
            return Step(first, _FINISHED)
        observation = self._run(first) if first else Observation(observations.NO_ACTION)
        return self.count(first, observation, [observations.ONE_AT_A_TIME] if actions[1:] else [])

    def count(
        self, action: Action | Tool | None, observation: Observation, notes: Sequence[str] = ()
    ) -> Step:
        """Use up a step on what has been done."""
        with self.changed:
            self.history.append(Step(action, observation))
            self.apply_limits()
            if lines := [*notes, *filter(None, [observations.LIMITS.get(str(self.ended_by))])]:
                text = observations.add_line(observation.text, "\n".join(lines))
                self.history[-1] = Step(action, replace(observation, text=text, done=self.over))
            return self.history[-1]

    def housekeep(self, action: Bash) -> Observation:
        """Run a command that is not a step. Its output comes whole, and with no notes."""
        seconds = max(0.001, min(action.timeout or self.seconds_left, self.seconds_left))
        if result := self._execute(action, seconds, _HOUSEKEEPING_CHARACTERS):
            return replace(observations.observe(result, seconds), text=result.output)
        return Observation("", 1, done=True)

    def submit(self, reply: str) -> Step:
        """End the episode with the code in a one-shot reply."""
        self.answer = one_shot.code_in(reply)
        self.end("exit")
        if self.answer:
            self.sandbox.write_file(self.task.script_path, one_shot.script_for(self.answer))
        self.history.append(Step(Tool("answer", {"code": self.answer}), _FINISHED))
        return self.history[-1]

    def grade(self, on_copy: Callable[[Sandbox], None] | None = None) -> Grading:
        """Once the episode has ended, this may use its sandbox up."""
        submission = Submission(self.task, tuple(self.history), self.answer)
        return self._grader.grade(self.sandbox, submission, last=self.over, on_copy=on_copy)

    def fork(self) -> "EpisodeState":
        fork = copy.copy(self)
        fork.history, fork.changed = list(self.history), threading.Condition()
        try:
            fork.sandbox = self.sandbox.fork()
        except (SandboxWrecked, SandboxStartError):
            # If an untouched sandbox starts, the agent has wrecked its own, and so the fork's too.
            fork.sandbox = self._grader.factory.start(self.task)
            fork.sandbox.hang_up()
        return fork

    def _run(self, action: Bash | IPython) -> Observation:
        step_limit = self.task.limits.step_seconds
        if (seconds := min(action.timeout or step_limit, step_limit, self.seconds_left)) <= 0:
            return Observation("", observations.TIMED_OUT, timed_out=True)
        if not (result := self._execute(action, seconds, OUTPUT_CHARACTERS)):
            return Observation("", 1)
        return observations.observe(result, seconds, self.sandbox.proxy.check())

    def _execute(self, action: Bash | IPython, seconds: float, limit: int) -> ActionResult | None:
        try:
            return self.sandbox.run(action, seconds, limit)
        except SandboxWrecked:
            self.end("sandbox_died")
            return None
