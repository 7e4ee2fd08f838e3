"""What `gymnasium.make_vec` gives: environments that step at the same time, in threads."""

import copy
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from mlagentbench.env.environment import Environment, Info, Transition
from mlagentbench.host.parallel import as_completed
from mlagentbench.records.errors import InfrastructureError, InputError

T = TypeVar("T")


class Vector(VectorEnv[Any, Any, Any]):
    """The work is in the sandboxes, so threads are enough, and a fork needn't cross processes."""

    def __init__(self, num_envs: int = 1, *, on_error: str = "truncate", **keywords: Any) -> None:
        if not isinstance(num_envs, int) or num_envs < 1:
            raise InputError(f"num_envs must be a whole number, 1 or more, not {num_envs!r}")
        first = Environment(on_error=on_error, **keywords)
        # Until its first reset it has no state, so its copies share only what is built and cached.
        self.envs = [first, *(copy.copy(first) for _ in range(num_envs - 1))]
        self.num_envs, self.metadata = num_envs, {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = first.observation_space
        self.single_action_space = first.action_space
        self.observation_space = batch_space(first.observation_space, num_envs)
        self.action_space = batch_space(first.action_space, num_envs)
        self._texts, self._ended = [""] * num_envs, [False] * num_envs
        self._pool = ThreadPoolExecutor(num_envs, thread_name_prefix="environment")

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[tuple[str, ...], Info]:
        """`options["task"]` may be a list, with one for each. `reset_mask` picks some of them."""
        given = dict(options or {})
        chosen = self._each("reset_mask", given.pop("reset_mask", True))
        tasks = self._each("task", given.pop("task", None))
        seeds = self._each(
            "seed", range(seed, seed + self.num_envs) if isinstance(seed, int) else seed
        )

        def reset(number: int) -> Info:
            if not chosen[number]:
                return {}
            env, own = self.envs[number], given | {"task": tasks[number]}
            self._texts[number], info = env.reset(seed=seeds[number], options=own)
            self._ended[number] = False
            return info

        infos = self._together(reset)
        if all("error" in info for info in infos):
            raise InfrastructureError(f"no environment could start: {infos[0]['error']}")
        return tuple(self._texts), self._stacked(infos)

    def step(self, actions: Any) -> tuple[tuple[str, ...], Any, Any, Any, Info]:
        """One whose episode has ended takes no action, and starts another."""
        given = self._each("actions", actions)
        for action, ended in zip(given, self._ended, strict=True):
            if not (ended or action in self.single_action_space):
                raise InputError(f"an action is Bash, IPython, Exit or text, not {action!r}")

        def step(number: int) -> Transition:
            if self._ended[number]:
                prompt, info = self.envs[number].reset()
                made = prompt, 0.0, False, False, info
            else:
                made = self.envs[number].step(given[number])
            self._texts[number], self._ended[number] = made[0], made[2] or made[3]
            return made

        texts, *numbers, infos = zip(*self._together(step), strict=True)
        rewards, terminated, truncated = map(numpy.array, numbers)
        return texts, rewards, terminated, truncated, self._stacked(infos)

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """That method of each environment, or that attribute, as in Gymnasium's own vectors."""

        def call(number: int) -> Any:
            found = getattr(self.envs[number], name)
            return found(*arguments, **keywords) if callable(found) else found

        return tuple(self._together(call))

    def close_extras(self, **_: Any) -> None:
        for env in self.envs:
            env.close()
        self._pool.shutdown()

    def _each(self, name: str, given: Any) -> list[Any]:
        if not isinstance(given, list | tuple | range | numpy.ndarray):
            return [given] * self.num_envs
        if len(given) != self.num_envs:
            raise InputError(f"{name}: there are {len(given)}, for {self.num_envs} environments")
        return list(given)

    def _together(self, work: Callable[[int], T]) -> list[T]:
        futures = [self._pool.submit(work, number) for number in range(self.num_envs)]
        try:
            list(as_completed(futures))
        except KeyboardInterrupt:
            # Python would wait for each thread's command, however long it is.
            self.envs[0]._abort()
            raise
        return [future.result() for future in futures]

    def _stacked(self, infos: Sequence[Info]) -> Info:
        stacked: Info = {}
        for number, info in enumerate(infos):
            stacked = self._add_info(stacked, info, number)
        return stacked
