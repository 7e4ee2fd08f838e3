"""Calls a model through litellm, and waits out the failures that pass."""

import functools
import itertools
import json
import logging
import os
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mlagentbench.models import errors, prices
from mlagentbench.models.litellm_setup import litellm
from mlagentbench.models.responses import PartialReply, forward_stream, read_reply
from mlagentbench.records.chat import Message, Price, Reply, Tokens
from mlagentbench.records.errors import ContextOverflow, InfrastructureError, InputError, ModelError

_log = logging.getLogger(__name__)

_TRIES = 9
_TRIES_IF_NEVER_REACHED = 3
_LONGEST_PAUSE = 60
_LONGEST_ASKED_PAUSE = 900
_CALL_SECONDS = 600
_CHARACTERS_A_TOKEN = 4
_ECHOED = frozenset({"reasoning_content", "provider_specific_fields", "thinking_blocks"})
"""Fields of a reply that some providers need back in the next request, and others refuse."""
_OTHER_PREFIXES = {
    "bedrock": ("AWS_",),
    "gemini": ("GOOGLE_",),
    "huggingface": ("HF_TOKEN",),
    "sagemaker": ("AWS_",),
    "vertex": ("GOOGLE_",),
}
_REMEDIES = {
    "key": "Check the provider's key (such as OPENAI_API_KEY or ANTHROPIC_API_KEY) and its credit.",
    "name": "Check --model. It is a litellm name, such as openai/gpt-4o, and --base-url usually ends in /v1.",
    "request": "Check --model and each --model-arg. One can also replace a setting of the agent's.",
    "unreachable": "Check --base-url and the network, and that the server is running.",
}


class _NoChoice(Exception):
    status_code = 502


class _NoTools(InputError):
    pass


class RequestRefused(ModelError):
    """The provider will never take this request."""


class StreamCut(ModelError):
    """Part of the reply has been passed on, so only the caller can try again."""


class Model:
    """Threads can share one. What only the user can fix is raised as InputError."""

    def __init__(
        self,
        name: str,
        *,
        arguments: Mapping[str, Any] | None = None,
        base_url: str | None = None,
        price: Price | None = None,
    ) -> None:
        if base_url and not base_url.startswith(("http://", "https://")):
            raise InputError(f"--base-url must start with http:// or https://, unlike '{base_url}'")
        self.name, self.arguments = name, dict(arguments or {})
        self._route = _route(name, base_url)
        self.price = price or prices.price_of(self._route)
        self.context_window = prices.context_window(self._route)
        self._fixed: dict[str, Any] = {"timeout": _CALL_SECONDS, "drop_params": True}
        if base_url:
            self._fixed["api_base"] = base_url
            # A local server needs no key, but OpenAI's client won't start without one.
            if self._route.startswith("openai/") and not os.environ.get("OPENAI_API_KEY"):
                self._fixed["api_key"] = "not-needed"
        self._has_answered = False
        self._takes_tools = True
        self._unwanted: frozenset[str] = frozenset()

    @property
    def dearest_call(self) -> float | None:
        """Dollars for a full window and the longest reply, if those are known."""
        longest = self.arguments.get("max_tokens") or prices.longest_reply(self._route)
        if not (self.price and self.context_window and isinstance(longest, int)):
            return None
        prompts = (Tokens(**{kind: self.context_window}) for kind in ("input", "cache_write"))
        return max(map(self.price.of, prompts)) + self.price.of(Tokens(output=longest))

    @property
    def variables(self) -> dict[str, str]:
        """Those of this process that hold the provider's key and settings."""
        provider = self._route.partition("/")[0].partition("_")[0]
        prefixes = (provider.upper(), *_OTHER_PREFIXES.get(provider, ()))
        return {name: text for name, text in os.environ.items() if name.startswith(prefixes)}

    def estimate(self, request: Mapping[str, Any]) -> float:
        """A quick guess at the dollars that reading `request` costs."""
        if not self.price:
            return 0
        size = len(json.dumps(request, default=str)) // _CHARACTERS_A_TOKEN
        return self.price.of(Tokens(input=min(size, self.context_window or size)))

    def count_tokens(self, text: str) -> int:
        return count_tokens(text, self._route.partition("/")[2])

    def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[Message] | None,
        *,
        seed: int | None,
        pause: Callable[[float], None],
        charge: Callable[[Reply], None] = lambda _: None,
        needs_tools: bool = False,
    ) -> Reply:
        """One reply. A model that refuses tools is asked without them, unless they are needed.

        `pause` waits between tries, and `charge` sees every reply, usable or not.
        """
        while True:
            offered = list(tools) if tools and self._takes_tools else None
            try:
                request = {"messages": list(messages), "tools": offered}
                return self.relay(request, seed=seed, pause=pause, charge=charge)[0]
            except _NoTools:
                if needs_tools:
                    raise
                self._takes_tools = False

    def relay(
        self,
        asked: Mapping[str, Any],
        *,
        seed: int | None,
        pause: Callable[[float], None],
        charge: Callable[[Reply], None],
        send: Callable[[Message], None] | None = None,
    ) -> tuple[Reply, Message]:
        """The reply to a request in OpenAI's form, and its body. With `send`, it is streamed.

        The user's own arguments win over the request's. Raises StreamCut if a stream fails midway.
        """
        # Half of a surrogate pair, which a model can write, can't be sent back.
        sendable = json.dumps(dict(asked), ensure_ascii=False, default=dict).encode(
            errors="replace"
        )
        if asked.get("tools") and self._would_lose_tools:
            raise self._no_tools()
        for tries in itertools.count(1):
            request = {"seed": seed, **json.loads(sendable), **self._fixed, **self.arguments}
            request.update(model=self._route, stream=send is not None, max_retries=0)
            request["messages"] = [
                {key: value for key, value in message.items() if key not in self._unwanted}
                for message in request["messages"]
            ]
            try:
                body, estimated = forward_stream(request, send) if send else _ask(request)
                charge(reply := read_reply(body, asked, self.price, estimated))
                if not body.get("choices"):
                    raise _NoChoice("the reply had no message in it")
            except PartialReply as cut:
                charge(read_reply(cut.body, asked, self.price, True))
                raise StreamCut(f"the reply of {self.name} was cut short") from None
            except InfrastructureError:
                raise
            except Exception as error:
                if (salvaged := errors.unreadable_reply(error)) is not None:
                    charge(read_reply(salvaged, asked, self.price, False))
                if request.get("tools") and errors.classify(error) == "no_tools":
                    raise self._no_tools() from None
                sent = _ECHOED & {key for message in request["messages"] for key in message}
                if refused := errors.unsupported_among(sent, error):
                    self._unwanted |= refused
                else:
                    pause(self._pause_after(error, tries))
            else:
                self._has_answered = True
                return reply, body
        raise AssertionError

    @functools.cached_property
    def _would_lose_tools(self) -> bool:
        """litellm drops in silence what it thinks a model can't take. For Ollama, it emulates them."""
        provider, _, name = self._route.partition("/")
        if provider.startswith("ollama") or "allowed_openai_params" in self.arguments:
            return False
        return "tools" not in (litellm().get_supported_openai_params(name, provider) or ["tools"])

    def _no_tools(self) -> _NoTools:
        return _NoTools(f"the model {self.name} takes no tools, which the agent needs")

    def _pause_after(self, error: Exception, tries: int) -> float:
        """How long to wait before trying again, if that is worth doing."""
        kind, said = errors.classify(error), errors.describe(error, self.arguments)
        if kind == "overflow":
            raise ContextOverflow(said) from None
        never_worked = not self._has_answered and (
            kind == "request" or (kind == "unreachable" and tries >= _TRIES_IF_NEVER_REACHED)
        )
        if kind in ("key", "name") or never_worked:
            raise InputError(
                f"the model {self.name} can't be used: {said}\n{_REMEDIES[kind]}"
            ) from None
        asked = errors.retry_after(error)
        if kind in ("request", "refused"):
            raise RequestRefused(f"{self.name} failed on try {tries}: {said}") from None
        if tries >= _TRIES or (asked or 0) > _LONGEST_ASKED_PAUSE:
            raise ModelError(f"{self.name} failed on try {tries}: {said}") from None
        _log.warning(
            "%s failed on try %d, and will be tried again: %s", self.name, tries, said[:200]
        )
        # Spread out, so that parallel workers don't all come back at once.
        return (
            min(2 ** (tries - 1), _LONGEST_PAUSE) * random.uniform(0.5, 1)
            if asked is None
            else asked
        )


def count_tokens(text: str, model: str = "") -> int:
    """By the model's own tokenizer where litellm has it, and otherwise by OpenAI's."""
    return int(litellm().token_counter(model=model, text=text))


def _ask(request: Message) -> tuple[Message, bool]:
    return litellm().completion(**request).model_dump(warnings=False), False


def _route(name: str, base_url: str | None) -> str:
    """The name with its provider. A server of the user's own is taken to speak OpenAI's protocol."""
    library = litellm()
    if name.partition("/")[0] in library.provider_list and "/" in name:
        return name
    if base_url:
        return f"openai/{name}"
    try:
        return f"{library.get_llm_provider(name)[1]}/{name}"
    except library.BadRequestError:
        raise InputError(f"litellm knows no model '{name}'. {_REMEDIES['name']}") from None
