"""Makes conversations to fine-tune on, from tasks or from solved episodes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, cast

from mlagentbench.agent.episode import EpisodeAPI
from mlagentbench.agent.loader import load_agent
from mlagentbench.agent.privileges import Briefing
from mlagentbench.env.trajectory import conversation_in
from mlagentbench.grading import one_shot
from mlagentbench.models.model import count_tokens
from mlagentbench.records.chat import Message
from mlagentbench.records.task import Task
from mlagentbench.runs.reader import StoredRun
from mlagentbench.tasks.overlap import likenesses, names_of
from mlagentbench.tasks.sources import Fetch

Example = dict[str, Any]
DISTRIBUTIONS = ("all", "in", "out")


class LeakFilter:
    """Keeps the test's tasks out of the training data, and counts what is left out and why."""

    def __init__(self, test: Iterable[Task], distribution: str) -> None:
        self._repos: set[str] = set()
        self._taken: set[tuple[str, ...]] = set()
        for task in test:
            self._repos |= names_of(task.repo)
            self._taken |= likenesses(task)
        self._distribution = distribution
        self.left_out = Counter[str]()

    def admits(self, task: Task) -> bool:
        shared = bool(names_of(task.repo) & self._repos)
        if likenesses(task) & self._taken:
            return self.refuse("it is in the test")
        if self._distribution == ("out" if shared else "in"):
            return self.refuse(f"its repository is {'' if shared else 'not '}in the test")
        return True

    def refuse(self, why: str) -> bool:
        self.left_out[why] += 1
        return False


class _Asked(Exception):
    def __init__(self, messages: Sequence[Message]) -> None:
        self.messages = list(messages)


class _PromptCapture:
    """A seat that stops the agent at its model call. So training and testing share one prompt."""

    def chat(self, messages: Sequence[Message], _: object) -> None:
        raise _Asked(messages)

    def count_tokens(self, text: str) -> int:
        return count_tokens(text)

    def note(self, *_: object) -> None:
        pass


def from_tasks(
    tasks: Iterable[Task], options: Mapping[str, Any], fetch: Fetch, leak_filter: LeakFilter
) -> Iterator[Example]:
    """The one-shot agent's prompt under these options, answered by the task's reference."""
    briefing = Briefing(load_agent("one-shot", options), None, fetch)
    assert briefing.agent.run
    for task in filter(leak_filter.admits, tasks):
        if not task.reference.strip():
            leak_filter.refuse("it has no reference")
            continue
        code = one_shot.code_in(task.reference) if "```" in task.reference else task.reference
        reply = {"role": "assistant", "content": f"```{task.type}\n{code.strip()}\n```"}
        try:
            briefing.agent.run(briefing.episode(task, cast(EpisodeAPI, _PromptCapture()), "", ""))
        except _Asked as asked:
            yield {"messages": [*asked.messages, reply]}


def from_episodes(
    stored: StoredRun, tasks: Mapping[str, Task], leak_filter: LeakFilter
) -> Iterator[Example]:
    """Each solved episode's conversation, as it stood at the last model call."""
    for result in stored.graded:
        if result.success and leak_filter.admits(tasks[result.task]):
            trajectory = stored.trajectory(result)
            if result.chosen_repo not in (None, result.repo):
                leak_filter.refuse("it chose another repository")
                continue
            if not (messages := conversation_in(trajectory)):
                leak_filter.refuse("it called no model")
                continue
            tools = trajectory["agent"].get("tool_definitions")
            yield {"messages": messages} | ({"tools": tools} if tools else {})
