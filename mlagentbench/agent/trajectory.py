"""Records an episode in ATIF, Harbor's trajectory format."""

import json
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from mlagentbench.records.actions import Bash, IPython, Step
from mlagentbench.records.chat import Message, Reply, Tokens


class Trajectory:
    """One ATIF step is a model call with the actions that followed it, or an action alone."""

    def __init__(self, agent: str, version: str, model: str | None, prompt: str) -> None:
        self._agent = {"name": agent, "version": version, "model_name": model}
        self._steps: list[dict[str, Any]] = []
        self._sent: list[Message] = []
        self._calls = 0
        self._add("user", prompt)

    def add_reply(self, messages: Sequence[Message], reply: Reply) -> None:
        """A call's messages are stored as how many the last call shared, and the rest."""
        sent = json.loads(json.dumps(list(messages), default=str))
        pairs = enumerate(zip(self._sent, sent, strict=False))
        shared = next((n for n, (old, new) in pairs if old != new), min(len(self._sent), len(sent)))
        self._sent = sent
        step = self._add("agent", reply.text)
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
        }

    def add_step(self, taken: Step) -> None:
        step = self._steps[-1] if "metrics" in self._steps[-1] else self._add("agent", "")
        seen = taken.observation
        result: dict[str, Any] = {"content": seen.text}
        if taken.action is not None:
            self._calls += 1
            result["source_call_id"] = call_id = f"action_{self._calls}"
            result["extra"] = {"exit_code": seen.exit_code, "timed_out": seen.timed_out}
            name, arguments = "finish", {}
            if isinstance(taken.action, Bash):
                name, arguments = "bash", {"command": taken.code}
            elif isinstance(taken.action, IPython):
                name, arguments = "ipython", {"code": taken.code}
            call = {"tool_call_id": call_id, "function_name": name, "arguments": arguments}
            step.setdefault("tool_calls", []).append(call)
        step.setdefault("observation", {"results": []})["results"].append(result)

    def document(self, tokens: Tokens, cost_usd: float | None) -> dict[str, Any]:
        return {
            "schema_version": "ATIF-v1.8",
            "session_id": str(uuid.uuid4()),
            "agent": self._agent,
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
