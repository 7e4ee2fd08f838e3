"""Makes conversations to fine-tune on, from tasks or from solved episodes."""

import contextlib
import copy
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from mlagentbench.agent.episode import EpisodeAPI
from mlagentbench.agent.loader import load_agent
from mlagentbench.agent.privileges import make_episode
from mlagentbench.env.trajectory import conversation_in
from mlagentbench.grading import one_shot
from mlagentbench.host.atomic import output_file
from mlagentbench.models.model import count_tokens
from mlagentbench.records.base import Record
from mlagentbench.records.chat import Message
from mlagentbench.records.errors import InputError
from mlagentbench.records.task import Task
from mlagentbench.runs.reader import StoredRun, load_runs
from mlagentbench.runs.regrade import tasks_of
from mlagentbench.suites.open import open_suite
from mlagentbench.tasks.overlap import likenesses, names_of
from mlagentbench.tasks.sources import Checkouts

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


class Exported(Record):
    examples: int
    test: Sequence[str]
    left_out: dict[str, int]

    @property
    def reasons(self) -> str:
        return "".join(f"\n  {number} left out: {why}" for why, number in self.left_out.items())


def export_examples(
    out: Path,
    *,
    suite: str | None,
    patterns: Sequence[str],
    runs: Sequence[Path],
    agent_options: Mapping[str, Any],
    tests: Sequence[str],
    distribution: str,
    mirrors: Sequence[Path],
    text_arguments: bool = False,
) -> Exported:
    """From the solved episodes of `runs`, or with none, from the suite's tasks."""
    stored = [(run, tasks_of(run, suite)) for run in load_runs(runs)]
    chosen = [] if stored else open_suite(suite or "lite-train").select(patterns)
    sources = [*chosen, *(task for _, own in stored for task in own.values())]
    tests = tests or sorted({"ml-bench:full" if task.published else "lite" for task in sources})
    held = (task for name in tests if name != "none" for task in open_suite(name).tasks.values())
    leak_filter = LeakFilter(held, distribution)
    parts = [from_episodes(run, own, leak_filter, text_arguments) for run, own in stored]
    parts = parts or [from_tasks(chosen, agent_options, Checkouts(mirrors), leak_filter)]
    with output_file(out, "--out") as stream:
        written = sum(bool(stream.write(json.dumps(one) + "\n")) for part in parts for one in part)
        done = Exported(examples=written, test=tests, left_out=leak_filter.left_out)
        if not written:
            raise InputError(
                f"there is nothing to export, with {' and '.join(tests)} as the test (see --test)"
                f"{done.reasons or ': no episode was solved'}"
            )
    return done


class _Asked(Exception):
    def __init__(self, messages: Sequence[Message]) -> None:
        self.messages = list(messages)


class _PromptCapture:
    """An EpisodeAPI that stops the agent at its model call. So training and testing share one prompt."""

    def chat(self, messages: Sequence[Message], *_: object) -> None:
        raise _Asked(messages)

    def count_tokens(self, text: str) -> int:
        return count_tokens(text)

    def note(self, *_: object) -> None:
        pass


def from_tasks(
    tasks: Iterable[Task], options: Mapping[str, Any], checkouts: Checkouts, leak_filter: LeakFilter
) -> Iterator[Example]:
    """The one-shot agent's prompt under these options, answered by the task's reference."""
    agent = load_agent("one-shot", options, checkouts)
    assert agent.run
    for task in filter(leak_filter.admits, tasks):
        if not task.reference.strip():
            leak_filter.refuse("it has no reference")
            continue
        code = one_shot.code_in(task.reference) if "```" in task.reference else task.reference
        reply = {"role": "assistant", "content": f"```{task.type}\n{code.strip()}\n```"}
        try:
            agent.run(
                make_episode(
                    task, agent, None, cast(EpisodeAPI, _PromptCapture()), checkouts=checkouts
                )
            )
        except _Asked as asked:
            yield {"messages": [*asked.messages, reply]}


def from_episodes(
    stored: StoredRun, tasks: Mapping[str, Task], leak_filter: LeakFilter, text_arguments: bool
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
            plain = [_for_templates(message, text_arguments) for message in messages]
            yield {"messages": plain} | ({"tools": tools} if tools else {})


def _for_templates(message: Message, text_arguments: bool) -> Message:
    """Chat templates take one text for a message, and an object for a call's arguments."""
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "\n\n".join(part.get("text", f"[{part.get('type')}]") for part in content)
    role = "system" if message["role"] == "developer" else message["role"]
    plain: Message = copy.deepcopy(message) | {"role": role, "content": content}
    for call in () if text_arguments else plain.get("tool_calls") or ():
        with contextlib.suppress(ValueError, KeyError, TypeError):
            call["function"]["arguments"] = json.loads(call["function"]["arguments"] or "{}")
    return plain
