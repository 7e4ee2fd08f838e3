"""Holds an episode to its limits, whichever threads its agent acts from."""

import contextlib
import threading
import time
from collections.abc import Iterator

from mlagentbench.env.state import EpisodeState
from mlagentbench.models.meter import Meter
from mlagentbench.records.errors import EpisodeOver

_GRACE_SECONDS = 2
"""How long an agent may take to return once its episode is over."""


class Referee:
    def __init__(self, state: EpisodeState, meter: Meter) -> None:
        self._state, self._meter = state, meter
        self.seconds = {"model": 0.0, "actions": 0.0}
        self._failure: Exception | None = None
        self._in_flight = 0
        self._returned = False
        self._changed = threading.Condition()

    @property
    def over(self) -> bool:
        return bool(self._failure or self._state.ended_by)

    def wait_for_the_end(self) -> None:
        """Raises whatever stopped the episode that wasn't the agent."""
        state = self._state
        with self._changed:
            while not (self._returned or self.over):
                if state.seconds_left <= 0:
                    state.end("max_time")
                self._changed.wait(max(0, min(state.seconds_left, 3600)))
            # A call in flight will be paid for, so it belongs in the total.
            self._changed.wait_for(lambda: not self._in_flight or self._failure)
            self._changed.wait_for(lambda: self._returned or self._failure, _GRACE_SECONDS)
        if self._failure:
            raise self._failure

    def fail(self, error: Exception) -> None:
        with self._changed:
            self._failure = self._failure or error
            self._changed.notify_all()

    def agent_returned(self) -> None:
        with self._changed:
            self._state.end("exit")
            self._returned = True
            self._changed.notify_all()

    @contextlib.contextmanager
    def serving(self, clock: str, *fatal: type[Exception], free: bool = False) -> Iterator[None]:
        """A `fatal` error is remembered, so an agent that catches it can't turn it into a failure.

        What is `free` is served even at the cost limit.
        """
        state = self._state
        with self._changed:
            if state.seconds_left <= 0:
                state.end("max_time")
            if self._meter.at_limit and not free:
                state.end("max_cost")
            if self.over:
                self._changed.notify_all()
                raise EpisodeOver(f"the episode has ended ({state.ended_by or 'error'})")
            self._in_flight += 1
        started = time.monotonic()
        try:
            yield
        except fatal as error:
            self.fail(error)
            raise EpisodeOver("the episode has ended (error)") from None
        finally:
            with self._changed:
                self.seconds[clock] += time.monotonic() - started
                self._in_flight -= 1
                self._changed.notify_all()

    def wait(self, seconds: float) -> bool:
        """True as soon as the episode is over."""
        with self._changed:
            return self._changed.wait_for(lambda: self.over, seconds)

    def pause(self, seconds: float) -> None:
        """The provider's trouble is not the agent's, so the episode's clock stops meanwhile."""
        self._state.deadline += seconds
        if self.wait(seconds):
            raise EpisodeOver("the episode has ended")
