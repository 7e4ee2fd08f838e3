"""A model with the user's settings, called through litellm."""

import functools
import json
import logging
import os
from collections.abc import Mapping, Sequence
from typing import Any

from mlagentbench.models import prices
from mlagentbench.models.errors import read_failure
from mlagentbench.models.exchange import Attempt, Exchange, ask, ask_streamed, dry_run
from mlagentbench.models.litellm_setup import litellm
from mlagentbench.models.redact import SECRET
from mlagentbench.models.retries import (
    CALL_SECONDS,
    REMEDIES,
    Caller,
    NoTools,
    Retrier,
    no_tools,
)
from mlagentbench.records.chat import DialectName, Message, Price, Reply, Tokens
from mlagentbench.records.errors import InputError

_log = logging.getLogger(__name__)

_CHARACTERS_A_TOKEN = 4
_ECHOED = frozenset(
    {"reasoning_content", "reasoning_details", "provider_specific_fields", "thinking_blocks"}
)
"""Fields of a reply that some providers need back in the next request, and others refuse."""
_OTHER_PREFIXES = {
    "bedrock": ("AWS_",),
    "gemini": ("GOOGLE_",),
    "huggingface": ("HF_TOKEN",),
    "sagemaker": ("AWS_",),
    "vertex": ("GOOGLE_",),
}
_CACHE_POINTS = ({"location": "message", "role": "system"}, {"location": "message", "index": -1})
_FOR_THE_CLIENT = ("timeout", "api_", "base_url", "organization", "aws_", "vertex_", "azure_")
_FOR_LITELLM = ("drop_params", "additional_drop_params", "allowed_openai_params", "max_retries")
_ANY_TOOL = {"type": "function", "function": {"name": "any", "parameters": {"type": "object"}}}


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
        self.route = _route(name, base_url)
        self.provider, _, own = self.route.partition("/")
        self.own_name = own.removeprefix("responses/")
        """What its provider calls it."""
        listed = f"{self.provider}/{self.own_name}"
        self.price = price or prices.price_of(listed)
        self.context_window = prices.context_window(listed)
        self._longest_reply = prices.longest_reply(listed)
        self.retirement = prices.retirement(listed)
        self._fixed: dict[str, Any] = {"timeout": CALL_SECONDS, "drop_params": True}
        if base_url:
            self._fixed["api_base"] = base_url
            # A local server needs no key, but OpenAI's client won't start without one.
            if self.provider == "openai" and not os.environ.get("OPENAI_API_KEY"):
                self._fixed["api_key"] = "not-needed"
        self.dialect: DialectName = "chat"
        """A request in this dialect can go to the provider as it is."""
        if self.provider == "anthropic":
            self.dialect = "messages"
        elif self.provider == "openai" and (name.startswith("openai/") or not base_url):
            self.dialect = "responses"
        self.call = Retrier(name, self.price, self.arguments, self.retirement).call
        self._takes_tools = True
        self._unwanted: frozenset[str] = frozenset()
        self._dry_runs: dict[str, Message | None] = {}
        self._warned: set[str] = set()

    @property
    def settings(self) -> dict[str, Any]:
        """litellm's keywords for every call."""
        return self._fixed | self.arguments

    @property
    def has_cost(self) -> bool:
        """It has a price, or its provider says what each call costs."""
        return bool(self.price) or self.provider == "openrouter"

    @property
    def dearest_call(self) -> float | None:
        """Dollars for a full window and the longest reply, if those are known."""
        longest = self.arguments.get("max_tokens") or self._longest_reply
        if not (self.price and self.context_window and isinstance(longest, int)):
            return None
        prompts = (Tokens(**{kind: self.context_window}) for kind in ("input", "cache_write"))
        return max(map(self.price.of, prompts)) + self.price.of(Tokens(output=longest))

    @property
    def variables(self) -> dict[str, str]:
        """Those of this process that hold the provider's key and settings."""
        provider = self.provider.partition("_")[0]
        prefixes = (provider.upper(), *_OTHER_PREFIXES.get(provider, ()))
        return {name: text for name, text in os.environ.items() if name.startswith(prefixes)}

    def estimate(self, request: Mapping[str, Any]) -> float:
        """A quick guess at the dollars that reading `request` costs."""
        if not self.price:
            return 0
        size = len(json.dumps(request, default=str)) // _CHARACTERS_A_TOKEN
        return self.price.of(Tokens(input=min(size, self.context_window or size)))

    def count_tokens(self, text: str) -> int:
        return count_tokens(text, self.own_name)

    def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[Message] | None,
        caller: Caller,
        *,
        needs_tools: bool = False,
        cache: bool = False,
    ) -> Reply:
        """One reply. A model that refuses tools is asked without them, unless they are needed."""
        points = self._caching if cache else {}
        while True:
            offered = list(tools) if tools and self._takes_tools else None
            asked = {"messages": list(messages), "tools": offered}
            try:
                return self.call(self.attempt(asked | points, caller), asked, caller).reply
            except NoTools:
                if needs_tools or not offered:
                    raise
                self._takes_tools = False

    def translating(self, dialect: DialectName) -> Message:
        """litellm's keywords for a request that came in this dialect."""
        # litellm would turn it back into one for the route that the server was found to lack.
        own_server = self.provider == "openai" and "responses/" not in self.route
        stay = own_server and self.dialect == "chat" != dialect
        # A client of the Responses API counts on caching that it never asks for.
        caching = self._caching if dialect == "responses" else {}
        return caching | ({"_skip_responses_api_bridge": True} if stay else {})

    def attempt(self, asked: Message, caller: Caller, *, stream: bool = False) -> Attempt:
        """What sends a request of chat completions. The user's own arguments win over its."""
        # Half of a surrogate pair, which a model can write, can't be sent back.
        sendable = json.dumps(asked, ensure_ascii=False, default=dict).encode(errors="replace")
        if asked.get("tools") and self._would_lose_tools:
            raise no_tools(self.name)

        def attempt(exchange: Exchange) -> None:
            request = {"seed": caller.seed, **json.loads(sendable), **self.settings}
            request.update(model=self.route, stream=stream, max_retries=0)
            request["messages"] = list(map(self._echoed, request["messages"]))
            sent = _ECHOED & {key for message in request["messages"] for key in message}
            try:
                (ask_streamed if stream else ask)(request, exchange)
            except Exception as error:
                if not (refused := read_failure(error).unsupported_among(sent)):
                    raise
                self._unwanted |= refused
                attempt(exchange)

        return attempt

    def dropped(self, dialect: DialectName, *, seeded: bool, tools: bool) -> list[str]:
        """The names of the user's settings that such a request goes without. It warns of each."""
        given = {"seed": 0} if seeded else {}
        given |= {name: value for name, value in self.arguments.items() if _is_for_model(name)}
        sent = self._dry_run(given, dialect, tools) if given else None
        names = [
            name
            for name in given
            if sent is not None
            and sent.get(name) != given[name]
            and sent == self._dry_run({k: v for k, v in given.items() if k != name}, dialect, tools)
        ]
        for name in names:
            self.warn_once(f"{self.name} doesn't take the {name} that you set, so it is not sent.")
        return names

    def own_parameters(self, seed: int | None) -> Message:
        """The user's settings, as fields of a request in the provider's own dialect."""
        given = {name: value for name, value in self.arguments.items() if _is_for_model(name)}
        self.dropped(self.dialect, seeded=seed is not None, tools=False)
        plain, sent = (self._dry_run(one, self.dialect, False) or {} for one in ({}, given))
        return {k: v for k, v in sent.items() if k in given or plain.get(k) != v}

    def warn_once(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            _log.warning("%s", warning)

    def _dry_run(self, given: Message, dialect: DialectName, tools: bool) -> Message | None:
        direct = dialect == self.dialect == "responses"
        route = f"openai/responses/{self.own_name}" if direct else self.route
        if (key := repr((given, route, dialect, tools))) not in self._dry_runs:
            request = {k: v for k, v in self.settings.items() if not _is_for_model(k)} | given
            request |= {"messages": [{"role": "user", "content": "Hi"}], "model": route}
            request |= {"tools": [_ANY_TOOL] if tools else None}
            request |= {} if dialect == self.dialect else self.translating(dialect)
            request.pop("api_key", None)
            self._dry_runs[key] = dry_run(json.loads(json.dumps(request)))
        return self._dry_runs[key]

    def _echoed(self, message: Message) -> Message:
        """OpenRouter wants its reasoning back at the top, and litellm moves it down."""
        own = message.get("provider_specific_fields")
        if isinstance(own, dict) and own.get("reasoning_details"):
            message = {"reasoning_details": own["reasoning_details"], **message}
        return {key: value for key, value in message.items() if key not in self._unwanted}

    @property
    def _caching(self) -> Message:
        """Models other than Claude cache without being asked."""
        marked = "claude" in self.route or self.provider == "anthropic"
        return {"cache_control_injection_points": _CACHE_POINTS} if marked else {}

    @functools.cached_property
    def _would_lose_tools(self) -> bool:
        """litellm drops in silence what it thinks a model can't take. For Ollama, it emulates them."""
        if self.provider.startswith("ollama") or "allowed_openai_params" in self.arguments:
            return False
        known = litellm().get_supported_openai_params(self.own_name, self.provider)
        return "tools" not in (known or ["tools"])


def count_tokens(text: str, model: str = "") -> int:
    """By the model's own tokenizer where litellm has it, and otherwise by OpenAI's."""
    return int(litellm().token_counter(model=model, text=text))


def _is_for_model(name: str) -> bool:
    """The other arguments are litellm's own, or say how the provider is reached."""
    own = name in (*litellm().types.utils.all_litellm_params, *_FOR_LITELLM)
    return not (own or name.startswith(_FOR_THE_CLIENT) or SECRET.search(name))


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
        raise InputError(f"litellm knows no model '{name}'. {REMEDIES['name']}") from None
