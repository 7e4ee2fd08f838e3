"""What an agent's `run(episode)` is given. This file also runs in the sandbox, on its own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from mlagentbench.records.actions import Action, Bash, Observation, Tool

if TYPE_CHECKING:
    from mlagentbench.agent.repository import Repository
    from mlagentbench.records.chat import Message, Reply


@dataclass(frozen=True)
class Gateway:
    """The model's endpoint, on the host and in the sandbox. The key dies with the episode."""

    url: str
    key: str = field(repr=False)


class EpisodeAPI(Protocol):
    """What serves an Episode: AgentRunner on the host, or EpisodeClient in the sandbox."""

    def step(self, action: Action | str) -> Observation: ...

    def housekeep(self, action: Bash) -> Observation: ...

    def report(self, tool: Tool, result: str) -> Observation: ...

    def chat(
        self, messages: Sequence[Message], tools: Sequence[Message] | None, cache: bool
    ) -> Reply: ...

    def open_gateway(self) -> Gateway: ...

    def count_tokens(self, text: str) -> int: ...

    def note(self, name: str, value: object) -> None: ...

    def answer(self, text: str, repository: str | None) -> None: ...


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
    task_prompt: str
    """The prompt without our tags for actions, for an agent that has tools of its own."""
    instruction: str
    """The request alone, as it stands in the prompt."""
    prefix_code: str
    repo_path: str
    script_path: str
    """Where run.sh must go."""
    options: Mapping[str, Any]
    """Those of agent.yaml, with any that the user changed."""
    model: str | None
    """The model's name, without its provider."""
    context_window: int | None
    """The model's limit on input tokens, if it is known."""
    reference: Reference | None
    """Only for an agent that declares the `reference` privilege."""
    passage: str | None
    """What the task rests on in its README. Only with the `passage` privilege."""
    repositories: Sequence[Repository]
    """Only for a one-shot agent: the task's own, or with `candidates`, all of the suite's."""
    _api: EpisodeAPI

    @property
    def gateway(self) -> Gateway:
        """The run's model, metered, for a client of the agent's own."""
        return self._api.open_gateway()

    def step(self, action: Action | str) -> Observation:
        """Take an action, or the first one in a model's text."""
        return self._api.step(action)

    def housekeep(self, command: str, timeout: float | None = None) -> Observation:
        """Run a command of the agent's own, not a model's, in the same shell. It is not a step."""
        return self._api.housekeep(Bash(command, timeout))

    def report(self, tool: str, arguments: Mapping[str, object], result: str) -> Observation:
        """Count as a step something that the agent has done by itself, and record it."""
        return self._api.report(Tool(tool, dict(arguments)), result)

    def chat(
        self,
        messages: Sequence[Message],
        tools: Sequence[Message] | None = None,
        *,
        cache: bool = False,
    ) -> Reply:
        """Call the run's model, with messages and tools in OpenAI's form. The call is metered.

        Rate limits and outages are waited out. Raises ContextOverflow if the messages don't fit.
        `cache` asks for prompt caching, which pays if a later call starts with the same messages.
        """
        return self._api.chat(messages, tools, cache)

    def count_tokens(self, text: str) -> int:
        """How long `text` is to the run's model."""
        return self._api.count_tokens(text)

    def note(self, name: str, value: object) -> None:
        """Have a small value, such as JSON can hold, stored in the result's `notes`."""
        self._api.note(name, value)

    def answer(self, text: str, repository: str | None = None) -> None:
        """End a one-shot episode with the code in `text`, naming the candidate that it is for."""
        self._api.answer(text, repository)
