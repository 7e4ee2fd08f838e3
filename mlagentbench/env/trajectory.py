"""Records an episode in ATIF, Harbor's trajectory format."""

import copy
import json
import threading
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from mlagentbench.records.actions import Action, Bash, IPython, Observation, Step, Tool
from mlagentbench.records.chat import Message, Reply, Tokens


class Trajectory:
    """One ATIF step is a model call with the actions that followed it, or an action alone."""

    def __init__(self, agent: str, version: str, model: str | None, prompt: str) -> None:
        self._agent = {"name": agent, "version": version, "model_name": model}
        self._steps: list[dict[str, Any]] = []
        self._sent: list[Message] = []
        self._calls = 0
        self._tools: dict[str, Message] = {}
        self._housekeeping: list[str] = []
        self._lock = threading.Lock()
        self.agent_output = ""
        self._add("user", prompt)

    def add_reply(
        self, messages: Sequence[Message], tools: Sequence[Message] | None, reply: Reply
    ) -> None:
        """A call's messages are stored as how many the last call shared, and the rest."""
        sent, offered = json.loads(json.dumps([list(messages), list(tools or ())], default=str))
        with self._lock:
            pairs = enumerate(zip(self._sent, sent, strict=False))
            shortest = min(len(self._sent), len(sent))
            shared = next((n for n, (old, new) in pairs if old != new), shortest)
            self._sent, step = sent, self._add("agent", reply.text)
            self._tools |= {json.dumps(tool): tool for tool in offered}
        if thought := reply.message.get("reasoning_content"):
            step["reasoning_content"] = thought
        step["metrics"] = {
            "prompt_tokens": reply.tokens.prompt,
            "completion_tokens": reply.tokens.completion,
            "cached_tokens": reply.tokens.cache_read,
            "cost_usd": reply.cost_usd,
            "extra": {"tokens": reply.tokens.model_dump(), "estimated": reply.estimated},
        }
        step["extra"] = {
            "messages_shared": shared,
            "messages_new": sent[shared:],
            "model_tool_calls": [call.model_dump() for call in reply.tool_calls],
            "finish_reason": reply.finish_reason,
            "served_by": reply.served_by,
            "parameters": reply.parameters,
            "prompt_cut": reply.prompt_cut,
        }

    def add_step(self, taken: Step, said: str = "") -> None:
        """`said` is the text that the action came from, where no model call was seen."""
        with self._lock:
            step = self._steps[-1] if "metrics" in self._steps[-1] else self._add("agent", said)
        seen = taken.observation
        result: dict[str, Any] = {"content": seen.text}
        if taken.action is not None:
            self._calls += 1
            result["source_call_id"] = call_id = f"action_{self._calls}"
            result["extra"] = {"exit_code": seen.exit_code, "timed_out": seen.timed_out}
            name, arguments = "finish", dict[str, object]()
            if isinstance(taken.action, Bash):
                name, arguments = "bash", {"command": taken.code}
            elif isinstance(taken.action, IPython):
                name, arguments = "ipython", {"code": taken.code}
            elif isinstance(taken.action, Tool):
                name, arguments = taken.action.name, taken.action.arguments
            call = {"tool_call_id": call_id, "function_name": name, "arguments": arguments}
            step.setdefault("tool_calls", []).append(call)
        step.setdefault("observation", {"results": []})["results"].append(result)

    def add_housekeeping(self, command: str) -> None:
        self._housekeeping.append(command[:1000])

    def fork(self) -> "Trajectory":
        return copy.deepcopy(self, {id(self._lock): threading.Lock()})

    def document(self, tokens: Tokens, cost_usd: float | None) -> dict[str, Any]:
        return {
            "schema_version": "ATIF-v1.8",
            "session_id": str(uuid.uuid4()),
            "agent": {**self._agent, "tool_definitions": list(self._tools.values()) or None},
            "extra": {"housekeeping": self._housekeeping, "agent_output": self.agent_output},
            "steps": list(self._steps),
            "final_metrics": {
                "total_prompt_tokens": tokens.prompt,
                "total_completion_tokens": tokens.completion,
                "total_cached_tokens": tokens.cache_read,
                "total_cost_usd": cost_usd,
                "total_steps": len(self._steps),
            },
        }

    def _add(self, source: str, message: str) -> dict[str, Any]:
        when = datetime.now(UTC).isoformat(timespec="milliseconds")
        number = len(self._steps) + 1
        self._steps.append(
            {"step_id": number, "timestamp": when, "source": source, "message": message}
        )
        return self._steps[-1]


def history_in(document: dict[str, Any]) -> list[Step]:
    """The steps that the agent took, read back."""
    history = []
    for step in document["steps"]:
        calls = {call["tool_call_id"]: call for call in step.get("tool_calls", ())}
        for result in step.get("observation", {}).get("results", ()):
            call = calls.get(result.get("source_call_id"))
            if not call or (call["function_name"], call["arguments"]) != ("finish", {}):
                seen = Observation(result["content"], **result.get("extra", {}))
                history.append(Step(_action(call) if call else None, seen))
    return history


def conversation_in(document: dict[str, Any]) -> list[Message]:
    """The messages of the last model call, and its reply."""
    messages: list[Message] = []
    reply: list[Message] = []
    for step in (step for step in document["steps"] if "metrics" in step):
        extra = step["extra"]
        messages = messages[: extra["messages_shared"]] + extra["messages_new"]
        reply = [{"role": "assistant", "content": step["message"]}]
        for call in extra["model_tool_calls"]:
            function = {"name": call["name"], "arguments": call["arguments"]}
            made = {"id": call["id"], "type": "function", "function": function}
            reply[0].setdefault("tool_calls", []).append(made)
    return messages + reply


def _action(call: dict[str, Any]) -> Action | Tool:
    match call["function_name"], call["arguments"]:
        case "bash", {"command": str(command)}:
            return Bash(command)
        case "ipython", {"code": str(code)}:
            return IPython(code)
    return Tool(call["function_name"], call["arguments"])
