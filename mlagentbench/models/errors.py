"""Sorts a failed model call by whose fault it is, and by what should be done about it.

The provider's own status and codes come first, since litellm changes them by an error's wording.
"""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

Kind = (
    Literal["refusal", "malformed"]
    | Literal["overflow", "no_tools", "request"]
    | Literal["key", "credit", "name"]
    | Literal["unreachable", "hang", "passing"]
)
"""By line: the model's faults, the request's, the user's and the provider's."""

_CODES: dict[Kind, str] = {
    "refusal": r"content_filter|content_policy_violation|invalid_prompt|\w+_policy|responsibleai\w+",
    "malformed": r"tool_use_failed|\w+_(parse|validate)_failed|malformed_\w+|\w+_tool_calls?",
    "credit": r"insufficient_quota|credit_balance\w*|\w*spend_limit\w*|billing_\w+|\w+perday.*",
    "overflow": r"context_length_exceeded|exceed_context_size_error|request_too_large",
    "key": r"invalid_api_key|api_key_invalid",
    "name": r"model_not_found|model_decommissioned",
}
_ANY, _BAD = range(400, 600), (400, 413, 422)
_WORDINGS: tuple[tuple[Kind, range | tuple[int, ...], str], ...] = (
    ("malformed", _ANY, r"^(error parsing tool call|failed to parse (input|tool call))"),
    ("malformed", _ANY, r"^the model produced invalid content|^model produced invalid sequence"),
    ("refusal", (400, 403), r"blocked by content filtering|was flagged"),
    ("overflow", (413, 429), r"request too large"),
    ("credit", (400,), r"credit balance|api usage limits"),
    # Gemini words a limit that passes in the same way, but names its metric.
    ("credit", (429,), r"(exceeded your current quota|api usage limits)(?!.*metric)"),
    ("key", (400,), r"^(api key not valid|(incorrect|invalid) api.?key)"),
    ("overflow", _BAD, r"context.(length|window|size)|(prompt|input) is too long|exceeds the max"),
    ("overflow", _BAD, r"maximum (context|prompt length|model length)|too many (input )?tokens"),
    ("overflow", _BAD, r"reduce the length of the m"),
    ("no_tools", _ANY, r"not support (tools|function|parameters.*tools)|support tool use"),
    ("no_tools", _ANY, r"tool.choice.*requires|tools param requires"),
    ("name", (400,), r"model.{0,80}(not found|not exist)|(invalid|unknown|not a valid) model"),
    ("name", (400,), r"provider not"),
)
_STATUSES: dict[int | None, Kind] = {
    **dict.fromkeys((401, 403), "key"),
    **dict.fromkeys((*_BAD, 405, None), "request"),
    402: "credit",
    404: "name",
}
_GAVE_UP = (408, 504, 524)
"""A server on the way stopped waiting, while the model may have gone on."""
_ECHO = r"raw=|failed_generation|['\"]input['\"]:"
"""What follows is the model's own text."""
_UNSUPPORTED = r"(?i)unsupported|not (supported|permitted|allowed)|unknown|unrecognized"


class ProviderSaid(Exception):
    """An error in a provider's own JSON. It may have come inside a reply with the status 200."""

    def __init__(self, status: int, body: object, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status, body)
        self.status, self.body, self.headers = status, body, headers or {}


@dataclass(frozen=True)
class Failure:
    kind: Kind
    message: str
    status: int | None = None
    billed: bool = False
    """The provider may have worked on the call."""
    wait: float | None = None
    """The seconds that it asked us to wait."""

    def unsupported_among(self, fields: frozenset[str]) -> frozenset[str]:
        """Those of a message's fields that the provider has said it doesn't take."""
        refusing = self.kind == "request" and re.search(_UNSUPPORTED, self.message)
        return frozenset(field for field in fields if refusing and field in self.message)


def read_failure(error: BaseException, received: object = None) -> Failure:
    """`received` is the body of a reply that had the status 200, if there was one."""
    causes = list(_causes(error))
    words = re.sub(r"litellm\.\w+: |\b\w+(Error|Exception): ", "", str(error)).strip()
    words = words.partition("\nTraceback")[0]
    names = " ".join(type(cause).__name__ for cause in causes)
    if not (said := next(filter(None, map(_provider_said, reversed(causes))), None)):
        if re.search(r"Connect(Error|Timeout)|ProxyError", names):
            return Failure("unreachable", words)
        if "Timeout" in names:
            return Failure("hang", words or "it didn't answer in time", billed=True)
        if re.search(r"ProtocolError|ReadError|WriteError", names):
            return Failure("unreachable", words, billed=True)
        if not received and re.search(r"(?i)api.?key|missing credentials", words):
            return Failure("key", words)
    status = said.status if said else getattr(error, "status_code", None)
    fields = list(_fields(said.body if said else received))
    # OpenRouter gives its own message, and then that of the provider behind it.
    messages = [text for name, text in fields if name in ("message", "error")] or [words]
    codes = [text.lower() for name, text in fields if name not in ("message", "error")]
    kind, delay = _kind(status, codes, messages), dict(fields).get("retryDelay", "")
    billed = kind in ("refusal", "malformed") or status in _GAVE_UP
    wait = _seconds((said.headers if said else {}).get("retry-after") or delay.removesuffix("s"))
    return Failure(kind, ": ".join(messages), status, billed, wait)


def _kind(status: int | None, codes: list[str], messages: list[str]) -> Kind:
    if status == 401:
        return "key"
    for kind, pattern in _CODES.items():
        if any(re.fullmatch(pattern, code) for code in codes):
            return kind
    heads = [re.split(_ECHO, message.lower())[0] for message in messages]
    for kind, statuses, pattern in _WORDINGS:
        if (status or 400) in statuses and any(re.search(pattern, h, re.S) for h in heads):
            return kind
    return _STATUSES.get(status, "passing")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or (None if isinstance(error, ProviderSaid) else error.__context__)


def _provider_said(error: BaseException) -> ProviderSaid | None:
    """litellm's own exceptions hold responses too, which it makes up."""
    if isinstance(error, ProviderSaid):
        return error
    if type(error).__name__ == "HTTPStatusError":
        response: Any = vars(error)["response"]
        with contextlib.suppress(RuntimeError):
            return ProviderSaid(response.status_code, response.text, response.headers)
    # OpenAI's client raises this for an error in a stream.
    if type(error).__module__ == "openai" and isinstance(body := vars(error).get("body"), dict):
        return ProviderSaid(vars(error).get("status_code", 500), {"error": body})
    return None


def _fields(value: object, name: str = "raw") -> Iterator[tuple[str, str]]:
    """The messages and codes in an error's JSON, however its provider nests them."""
    if isinstance(value, str) and name == "raw":
        with contextlib.suppress(ValueError):
            value = json.loads(value)
        name = "message" if isinstance(value, str) else ""
    if isinstance(value, list):
        for item in value:
            yield from _fields(item, name)
    elif isinstance(value, dict):
        for key in ("error", "innererror", "metadata", "details", "violations", "candidates"):
            yield from _fields(value.get(key), key)
        for key in ("message", "raw", "code", "type", "reason", "error_code"):
            yield from _fields(value.get(key), key)
        for key in ("quotaId", "retryDelay", "finishReason"):
            yield from _fields(value.get(key), key)
    elif isinstance(value, str) and value:
        yield name, value


def _seconds(asked: str) -> float | None:
    # Some give fractions of a second, which HTTP doesn't allow.
    if re.fullmatch(r"\d+\.?\d*", asked):
        return float(asked)
    with contextlib.suppress(InvalidHeader):
        return Retry().parse_retry_after(asked)
    return None
