"""One episode in one sandbox: its steps, its limits and its grading."""

import copy
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from mlagentbench.env import observations
from mlagentbench.env.parsing import normalise, parse_actions
from mlagentbench.env.prompt import make_prompt
from mlagentbench.grading import one_shot, staging
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.records.actions import Action, Bash, Exit, IPython, Observation, Step, Tool
from mlagentbench.records.errors import EpisodeOver, InputError, SandboxStartError, SandboxWrecked
from mlagentbench.records.result import EndedBy
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Grading
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.sandbox import Sandbox

_HOUSEKEEPING_CHARACTERS = 250_000


class EpisodeState:
    def __init__(
        self,
        task: Task,
        factory: SandboxFactory,
        grader: Grader,
        max_steps: int,
        start: Callable[[], Sandbox] | None = None,
        *,
        one_shot: bool = False,
    ) -> None:
        """`start` gives the sandbox, where it isn't to be a new one from `factory`."""
        grader.planner.check(task)
        self.task, self._grader, self._max_steps = task, grader, max_steps
        self._factory = factory
        self.prompt = make_prompt(task, max_steps, factory.network)
        self.task_prompt = make_prompt(task, max_steps, factory.network, tags=False)
        self.history: list[Step] = []
        self.ended_by: EndedBy | None = None
        self.answer = "" if one_shot else None
        self.sandbox = start() if start else factory.start(task)
        self.deadline = time.monotonic() + task.limits.episode_seconds

    def __enter__(self) -> "EpisodeState":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def step(self, action: Action | str) -> Step:
        """Take an action, or the first one in a model's text. Exit is not counted as a step."""
        if self.ended_by:
            raise EpisodeOver(f"the episode has ended ({self.ended_by})")
        if not isinstance(action, Bash | IPython | Exit | str):
            raise InputError(
                f"an action is Bash, IPython, Exit or text, not {type(action).__name__}"
            )
        actions = parse_actions(action) if isinstance(action, str) else [normalise(action)]
        first = actions[0] if actions else None
        if isinstance(first, Exit):
            self.end("exit")
            return Step(first, Observation(observations.FINISHED, 0, done=True))
        observation = self._run(first) if first else Observation(observations.NO_ACTION)
        return self.count(first, observation, [observations.ONE_AT_A_TIME] if actions[1:] else [])

    def count(
        self, action: Action | Tool | None, observation: Observation, notes: Sequence[str] = ()
    ) -> Step:
        """Use up a step on what has been done."""
        lines = list(notes)
        if self.seconds_left <= 0:
            self.end("max_time")
        if len(self.history) + 1 >= self._max_steps:
            self.end("max_steps")
        if self.ended_by in observations.LIMITS:
            lines.append(observations.LIMITS[str(self.ended_by)])
        if lines:
            text = observations.add_line(observation.text, "\n".join(lines))
            observation = replace(observation, text=text, done=self.ended_by is not None)
        self.history.append(Step(action, observation))
        return self.history[-1]

    def housekeep(self, action: Bash) -> Observation:
        """Run a command that is not a step. Its output comes whole, and with no notes."""
        seconds = max(0.001, min(action.timeout or self.seconds_left, self.seconds_left))
        try:
            result = self.sandbox.run(action, seconds, _HOUSEKEEPING_CHARACTERS)
        except SandboxWrecked:
            self.end("sandbox_died")
            return Observation("", 1, done=True)
        return replace(observations.observe(result, seconds), text=result.output)

    def submit(self, reply: str) -> Step:
        """End the episode with the code in a one-shot reply."""
        self.answer = one_shot.code_in(reply)
        self.end("exit")
        if self.answer:
            staging.write_script(self.sandbox, self.task, one_shot.script_for(self.answer))
        seen = Observation(observations.FINISHED, 0, done=True)
        self.history.append(Step(Tool("answer", {"code": self.answer}), seen))
        return self.history[-1]

    def end(self, reason: EndedBy) -> None:
        """The first reason stands."""
        self.ended_by = self.ended_by or reason

    def grade(self, first: Callable[[Sandbox], None] | None = None) -> Grading:
        """Once the episode has ended, this may use its sandbox up."""
        submission = Submission(self.task, tuple(self.history), self.answer)
        last = self.ended_by is not None
        return self._grader.grade(self.sandbox, submission, last=last, first=first)

    def fork(self) -> "EpisodeState":
        twin = copy.copy(self)
        twin.history = list(self.history)
        try:
            twin.sandbox = self.sandbox.fork()
        except (SandboxWrecked, SandboxStartError):
            # If an untouched sandbox starts, the agent has wrecked its own, and the fork is born dead.
            twin.sandbox = self._factory.start(self.task)
            twin.sandbox.hang_up()
        return twin

    def close(self) -> None:
        self.sandbox.close()

    def _run(self, action: Bash | IPython) -> Observation:
        step_limit = self.task.limits.step_seconds
        seconds = min(action.timeout or step_limit, step_limit, self.seconds_left)
        if seconds <= 0:
            return Observation("", observations.TIMED_OUT, timed_out=True)
        try:
            result = self.sandbox.run(action, seconds)
        except SandboxWrecked:
            self.end("sandbox_died")
            return Observation("", 1)
        self.sandbox.proxy.check()
        return observations.observe(result, seconds)
