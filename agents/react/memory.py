"""The conversation, kept within the model's context window."""

import json
import re
from collections.abc import Sequence
from typing import Any

from mlagentbench import ContextOverflow, Episode, Reply, parse_action

Message = dict[str, Any]

ROOM_FOR_REPLY = 0.2
REPEATED = "[You have done this {} times in a row, with the same result. Do something else.]"
OLD_OUTPUT = 400
"""Characters that are kept of an old observation, once room is needed."""


class Memory:
    """The task always stays. Old output is shortened first, and then the oldest turns go."""

    def __init__(self, system: str, prompt: str, window: int | None) -> None:
        self._system, self._prompt = system, prompt
        self._turns: list[list[Message]] = []
        self._dropped = self._times = 0
        self._last: object = None
        self._tokens = window * (1 - ROOM_FOR_REPLY) if window else float("inf")
        self._characters_per_token = 3.0

    def ask(self, episode: Episode, tools: Sequence[Message] | None) -> Reply:
        while True:
            self._fit()
            size = self._size()
            try:
                reply = episode.chat(self._messages(), tools, cache=True)
            except ContextOverflow:
                self._tokens = 0.7 * size / self._characters_per_token
                self._fit()
                if self._size() >= size:
                    raise
            else:
                self._characters_per_token = min(4.0, max(1.0, size / max(1, reply.tokens.prompt)))
                return reply

    def add(self, reply: Reply, answers: list[Message]) -> None:
        message = json.loads(json.dumps(reply.message))
        # Providers refuse a history with an empty message, or with arguments that aren't JSON.
        if not reply.text and not reply.tool_calls:
            message["content"] = "(no reply)"
        for call in message.get("tool_calls", ()):
            if not _is_object(call["function"].get("arguments")):
                call["function"]["arguments"] = "{}"
        # What follows the first action is the model imagining its result, and it would believe it.
        if not reply.tool_calls and (closing := re.search("</execute_(bash|ipython)>", reply.text)):
            message["content"] = reply.text[: closing.end()]
        # A model that sees itself do a thing twice tends to go on doing it. The count keeps the
        # conversation from coming back to exactly where it was.
        calls = [(call.name, call.arguments) for call in reply.tool_calls]
        gist = (calls, parse_action(reply.text), [answer["content"] for answer in answers])
        self._times, self._last = self._times + 1 if gist == self._last else 1, gist
        if self._times > 1:
            if not _signed(message):
                self._turns.pop()
            answers[-1]["content"] += f"\n{REPEATED.format(self._times)}"
        self._turns.append([message, *answers])

    def _messages(self) -> list[Message]:
        note = f"\n\n[Your first {self._dropped} turns are left out.]" if self._dropped else ""
        opening = [("system", self._system), ("user", self._prompt + note)]
        turns = (message for turn in self._turns for message in turn)
        return [*({"role": role, "content": text} for role, text in opening), *turns]

    def _size(self) -> int:
        return len(json.dumps(self._messages(), ensure_ascii=False))

    def _fit(self) -> None:
        room = self._tokens * self._characters_per_token
        if self._size() <= room:
            return
        # What comes before a signed thought is about to change, and that makes it invalid.
        for turn in self._turns:
            for holder, name in _signed(turn[0]):
                del holder[name]
        # Well below the limit, so that the provider's prompt cache isn't upset on every call.
        target = 0.8 * room
        for turn in self._turns[:-1]:
            if self._size() > target:
                _shorten(turn[1:], OLD_OUTPUT)
        while self._size() > target and len(self._turns) > 1:
            del self._turns[0]
            self._dropped += 1
        for turn in self._turns[-1:] if self._size() > room else ():
            longest = max(len(message["content"] or "") for message in turn)
            while self._size() > room and longest > OLD_OUTPUT:
                longest = max(OLD_OUTPUT, longest * 3 // 4)
                _shorten(turn, longest)


def _signed(message: Message) -> list[tuple[Message, str]]:
    """Where a reply has Claude's thinking, which is signed together with all that came before it."""
    return [
        (holder, name)
        for holder in (message, message.get("provider_specific_fields") or {})
        for name in ("thinking_blocks", "reasoning_details")
        if holder.get(name) and (name == "thinking_blocks" or "anthropic" in str(holder[name]))
    ]


def _shorten(messages: list[Message], length: int) -> None:
    mark = "\n[... left out to save room ...]\n"
    for message in messages:
        text = message["content"] or ""
        if len(text) > length + len(mark):
            message["content"] = text[: length // 2] + mark + text[-(length // 2) :]


def _is_object(text: str | None) -> bool:
    try:
        return isinstance(json.loads(text or ""), dict)
    except ValueError:
        return False
