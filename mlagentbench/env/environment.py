"""The Gymnasium environment. docs/environment.md is its contract."""

import copy
import os
import threading
from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from mlagentbench.env.prompt import make_prompt
from mlagentbench.env.spaces import Actions, AnyText
from mlagentbench.env.state import EpisodeState, start_with_retries
from mlagentbench.env.trajectory import Trajectory
from mlagentbench.grading.grader import Grader
from mlagentbench.records.actions import Action
from mlagentbench.records.base import validate
from mlagentbench.records.chat import Tokens
from mlagentbench.records.errors import (
    EPISODE_ERRORS,
    Cancelled,
    EpisodeOver,
    InputError,
    NotRunnable,
    check_choice,
)
from mlagentbench.records.steps import DEFAULT_STEPS
from mlagentbench.records.task import Task
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.suites.open import open_suite

Info = dict[str, Any]
Transition = tuple[str, float, bool, bool, Info]


class Environment(gymnasium.Env[str, Action | str]):
    """Nothing starts until `reset`, so making one is cheap, and safe before a fork."""

    def __init__(
        self,
        tasks: str | os.PathLike[str] = "starter",
        sandbox: str = "auto",
        *,
        max_steps: int = DEFAULT_STEPS,
        image: str | None = None,
        network: str = "public",
        allow_hosts: Sequence[str] = (),
        repo_mirrors: Sequence[str | os.PathLike[str]] = (),
        offline: bool = False,
        replay: str | os.PathLike[str] | None = None,
        fast_installs: bool = True,
        stop_on_progress: bool = False,
        reward: str = "success",
        on_error: str = "raise",
        render_mode: None = None,
    ) -> None:
        if not isinstance(max_steps, int) or max_steps < 1:
            raise InputError(f"max_steps must be a whole number, 1 or more, not {max_steps!r}")
        check_choice("on_error", on_error, ("raise", "truncate"))
        check_choice("reward", reward, ("success", "score"))
        self._reward = reward
        self._tolerated = (*EPISODE_ERRORS, NotRunnable) if on_error == "truncate" else ()
        self.observation_space, self.action_space = AnyText(), Actions()
        self._suite = open_suite(tasks)
        self._max_steps = self._suite.steps(max_steps)
        given = {"sandbox": sandbox, "image": image, "network": network}
        lists = {"allow_hosts": allow_hosts, "repo_mirrors": repo_mirrors}
        installs = {"offline": offline, "replay": replay, "fast_installs": fast_installs}
        self._factory = SandboxFactory(validate(SandboxOptions, given | lists | installs, ""))
        self._grader = Grader(self._factory, stop_on_progress=stop_on_progress)
        self._state: EpisodeState | None = None
        self._trajectory: Trajectory | None = None
        self._about: Info = {}
        self._unstarted: Exception | None = None
        self._closing: threading.Thread | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[str, Info]:
        """Start an episode on `options["task"]`, an id or a Task, or else on one drawn at random."""
        super().reset(seed=seed)
        task = self._choose(options or {})
        info = {"task": task.id, "repo": task.repo.name}
        old, self._state, self._unstarted = self._state, None, None
        if old:
            old.sandbox.hang_up()
        prompt = ""
        try:
            self._state = start_with_retries(lambda: self._start(task))
            prompt = make_prompt(task, self._max_steps, self._factory.options)
        except self._tolerated as error:
            self._unstarted, info["error"] = error, str(error)
        finally:
            if old:
                self._close_later(old)
        self._trajectory, self._about = Trajectory("policy", "1", None, prompt), dict(info)
        return prompt, info

    def step(self, action: Action | str) -> Transition:
        try:
            return self._step(action)
        except Cancelled:
            raise EpisodeOver("the environment was closed during this step") from None
        except self._tolerated as error:
            self.close()
            return "", 0.0, False, True, {"error": str(error)}

    def _step(self, action: Action | str) -> Transition:
        error, self._unstarted = self._unstarted, None
        if error:
            raise error
        state = self._running()
        taken = state.step(action)
        self._recording().add_step(taken, action if isinstance(action, str) else "")
        observation = taken.observation
        info: Info = {"timed_out": observation.timed_out, "steps": len(state.history)}
        # A vector of environments can't stack None beside a number, so the key is left out.
        if observation.exit_code is not None:
            info["exit_code"] = observation.exit_code
        if not observation.done:
            return observation.text, 0.0, False, False, info
        try:
            verdict = state.grade().verdict
        finally:
            self._close_later(state)
        ending = {"ended_by": state.ended_by, "verdict": verdict.model_dump(mode="json")}
        self._about = self._about | copy.deepcopy(ending)
        exited = state.ended_by == "exit"
        reward = float(getattr(verdict, self._reward))
        return observation.text, reward, exited, not exited, info | ending

    def grade(self) -> Info:
        """The verdict that run.sh would get now. The episode goes on, untouched."""
        return self._running().grade().verdict.model_dump(mode="json")

    def fork(self) -> "Environment":
        """An independent environment with the same files, folder, variables and step count."""
        fork = copy.copy(self)
        fork._np_random = copy.deepcopy(self._np_random)
        fork._closing = None
        fork._state = self._running().fork()
        fork._trajectory = self._recording().fork()
        return fork

    def trajectory(self) -> Info:
        """The episode so far, in ATIF. It stays until the next reset."""
        document = self._recording().document(Tokens(), None)
        # The policy's model is not ours to count.
        document["final_metrics"] = {"total_steps": len(document["steps"])}
        return copy.deepcopy(document | {"extra": self._about})

    @property
    def running(self) -> bool:
        return bool(self._state and not self._state.ended_by)

    @property
    def task_ids(self) -> list[str]:
        return list(self._suite.tasks)

    def prompt(self, task: str) -> str:
        """A task's prompt for a policy that calls tools. It doesn't describe the action tags."""
        chosen = self._suite.get(task)
        return make_prompt(chosen, self._max_steps, self._factory.options, tags=False)

    def interrupt(self) -> None:
        """From any thread: end this episode's action or grading. It is yet to be closed."""
        if state := self._state:
            state.sandbox.cancel()

    def _abort(self) -> None:
        """From any thread: end its sandboxes for good, and those of its forks and copies."""
        self._factory.scope.cancel()

    def close(self) -> None:
        state, self._state = self._state, None
        if self._closing:
            self._closing.join()
        if state:
            state.sandbox.close()

    def _close_later(self, state: EpisodeState) -> None:
        """Deleting what an episode installed can take seconds, which the next needn't wait for."""
        if self._closing:
            self._closing.join()
        self._closing = threading.Thread(target=state.sandbox.close, name="sandbox-closing")
        self._closing.start()

    def _start(self, task: Task) -> EpisodeState:
        self._grader.validate(task)
        return EpisodeState(task, self._factory.start(task), self._grader, self._max_steps)

    def _recording(self) -> Trajectory:
        if self._trajectory is None:
            raise ResetNeeded("no episode has started; call reset()")
        return self._trajectory

    def _running(self) -> EpisodeState:
        if self._state is None:
            raise ResetNeeded("no episode is running; call reset()")
        if self._state.ended_by:
            raise EpisodeOver(f"the episode has ended ({self._state.ended_by}); call reset()")
        return self._state

    def _choose(self, options: Info) -> Task:
        for key in options:
            check_choice("reset option", key, ["task"])
        chosen = options.get("task")
        if chosen is None:
            tasks = list(self._suite.tasks.values())
            return tasks[self.np_random.integers(len(tasks))]
        return chosen if isinstance(chosen, Task) else self._suite.get(str(chosen))
