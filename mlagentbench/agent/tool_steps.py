"""The steps of a command-line agent that runs its own tools, from its conversation or its hooks."""

import contextlib
import json
import re
import threading
from collections.abc import Callable, Sequence

from mlagentbench.env.state import EpisodeState
from mlagentbench.records.actions import Bash, Observation, Tool
from mlagentbench.records.chat import Message, ToolCall


class ToolSteps:
    """A step is begun before its tool runs, so that the limit holds, and is counted with its result."""

    def __init__(
        self, state: EpisodeState, count: Callable[[Bash | Tool, Observation], None], *, hooks: bool
    ) -> None:
        self._state, self._count, self._hooks = state, count, hooks
        self._begun: dict[str, Bash | Tool] = {}
        self._lock = threading.RLock()

    def on_reply(self, made: Sequence[ToolCall]) -> list[str]:
        """The ids of the tool calls that no step is left for."""
        calls, room = () if self._hooks else made, self._state.steps_left
        with self._lock:
            for call in calls[:room]:
                arguments = call.arguments
                with contextlib.suppress(ValueError):
                    arguments = json.loads(arguments)
                self._begun[call.id] = _action(call.name, arguments)
        return [call.id for call in calls[room:]]

    def on_request(self, messages: Sequence[Message]) -> None:
        results = {str(one.get("tool_call_id")): one.get("content") for one in messages}
        with self._lock:
            # A command that is still running has called no hook yet.
            for key in [key for key in self._begun if key in results or self._hooks]:
                self._end(key, results.get(key))

    def on_hook(self, event: Message) -> Message:
        """In the JSON that the hooks of Claude Code and Codex share."""
        key = str(event.get("tool_use_id"))
        with self._lock:
            if event.get("hook_event_name") != "PreToolUse":
                self._end(key, event.get("tool_response"))
            elif self._state.over or len(self._begun) >= self._state.steps_left:
                return {"decision": "block", "reason": "The episode has no step left."}
            else:
                self._begun[key] = _action(str(event.get("tool_name")), event.get("tool_input"))
        return {}

    def end_all(self) -> None:
        with self._lock:
            for key in list(self._begun):
                self._end(key, None)

    def _end(self, key: str, result: object) -> None:
        if (action := self._begun.pop(key, None)) and self._state.steps_left:
            code = re.match(r"Exit code:? (\d+)", text := _text(result))
            self._count(action, Observation(text, int(code[1]) if code else None))


def _action(name: str, arguments: object) -> Bash | Tool:
    given = arguments if isinstance(arguments, dict) else {"input": arguments}
    is_shell = re.search("(?i)bash|shell", name) and isinstance(given.get("command"), str)
    return Bash(str(given["command"])) if is_shell else Tool(name, given)


def _text(result: object) -> str:
    if isinstance(result, list):
        return "".join(
            _text(part.get("text") if isinstance(part, dict) else part) for part in result
        )
    return result if isinstance(result, str) else "" if result is None else json.dumps(result)
