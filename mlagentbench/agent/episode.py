"""What an agent's `run(episode)` is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from mlagentbench.records.actions import Action, Observation
from mlagentbench.records.chat import Message, Reply


class Seat(Protocol):
    def step(self, action: Action | str) -> Observation: ...

    def chat(self, messages: Sequence[Message], tools: Sequence[Message] | None) -> Reply: ...


@dataclass(frozen=True)
class Reference:
    setup: str
    """The bash that prepares the sandbox."""
    script: str
    """The text of a right run.sh."""


@dataclass(frozen=True)
class Episode:
    """Returning from `run` is exit. After a limit, `step` and `chat` raise EpisodeOver."""

    prompt: str
    instruction: str
    """The request alone, as it stands in the prompt."""
    repo_path: str
    script_path: str
    """Where run.sh must go."""
    options: Mapping[str, Any]
    """Those of agent.yaml, with any that the user changed."""
    context_window: int | None
    """The model's limit on input tokens, if it is known."""
    reference: Reference | None
    """Only for an agent that declares the `reference` privilege."""
    _seat: Seat

    def step(self, action: Action | str) -> Observation:
        """Take an action, or the first one in a model's text."""
        return self._seat.step(action)

    def chat(self, messages: Sequence[Message], tools: Sequence[Message] | None = None) -> Reply:
        """Call the run's model, with messages and tools in OpenAI's form. The call is metered.

        Rate limits and outages are waited out. Raises ContextOverflow if the messages don't fit.
        """
        return self._seat.chat(messages, tools)
