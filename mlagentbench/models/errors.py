"""Sorts a provider's errors by what should be done about them."""

import contextlib
import re
from collections.abc import Mapping
from typing import Any, Literal

from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from mlagentbench.models.redact import scrub

Kind = Literal[
    "overflow", "no_tools", "key", "name", "request", "refused", "unreachable", "passing"
]
"""A bad `request` may be a wrong setting, and so true of all. One that is `refused` is not."""


_OVERFLOW = (
    r"context.(length|window|size)|prompt is too long|maximum context|too many (input )?tokens"
    r"|input is too long|exceeds the max|maximum (prompt|model) length|reduce the length of the m"
)
_NO_TOOLS = (
    r"not support (tools|function|parameters.*tools)|tool.choice.*requires|tools param requires"
    r"|support tool use"
)
_UNREADABLE = (
    r"(?i)invalid response object|unable to get json response|empty or invalid response|Raw keys"
)
_UNSUPPORTED = r"(?i)unsupported|not (supported|permitted|allowed)|unknown|unrecognized"
_KEY = r"api.?key|missing credentials"
_NO_CREDIT = r"insufficient_quota|exceeded your current quota|credit balance|api usage limits"
_THIS_REQUEST = r"was flagged|request too large"
"""Said with a status that usually means a bad key, or a limit that passes."""
_NAME = r"model.{0,80}(not found|does not exist|not exist)|(invalid|unknown|not a valid) model|provider not"


def classify(error: Exception) -> Kind:
    status, text = getattr(error, "status_code", None), str(error).lower()
    if type(error).__name__ == "ContextWindowExceededError":
        return "overflow"
    # Gemini words a limit that passes as OpenAI words an empty account, but names its metric.
    no_credit = re.search(_NO_CREDIT, text) and "metric" not in text
    if re.search(_THIS_REQUEST, text):
        return "overflow" if "too large" in text else "refused"
    if status in (401, 402, 403) or no_credit or (status != 429 and re.search(_KEY, text)):
        return "key"
    if status in (400, 413, 422) and re.search(_OVERFLOW, text):
        return "overflow"
    if re.search(_NO_TOOLS, text):
        return "no_tools"
    if status == 404 or (status == 400 and re.search(_NAME, text)):
        return "name"
    if "connection error" in text or "connection refused" in text:
        return "unreachable"
    return "request" if status in (400, 405, 413, 422, None) else "passing"


def unsupported_among(fields: frozenset[str], error: Exception) -> frozenset[str]:
    """Those of a message's fields that the provider has said it doesn't take."""
    text = str(error)
    refusing = getattr(error, "status_code", None) in (400, 422) and re.search(_UNSUPPORTED, text)
    return frozenset(field for field in fields if refusing and field in text)


def unreadable_reply(error: Exception) -> dict[str, Any] | None:
    """If the provider answered, and so has charged, but litellm couldn't read it: what we can."""
    if not re.search(_UNREADABLE, text := str(error)):
        return None
    counts = re.findall(r"""['"](prompt_tokens|completion_tokens)['"]: (\d+)""", text)
    return {"usage": {name: int(count) for name, count in counts}}


def retry_after(error: Exception) -> float | None:
    """The seconds that the provider asked us to wait."""
    headers = getattr(error, "litellm_response_headers", None)
    headers = headers or getattr(getattr(error, "response", None), "headers", None) or {}
    with contextlib.suppress(InvalidHeader, KeyError):
        # Some give fractions of a second, which HTTP doesn't allow.
        asked = headers["retry-after"]
        return (
            float(asked) if re.fullmatch(r"\d+\.?\d*", asked) else Retry().parse_retry_after(asked)
        )
    return None


def describe(error: BaseException, arguments: Mapping[str, Any]) -> str:
    """The error's words, without any key that a provider echoed."""
    text = re.sub(r"litellm\.\w+: |\b\w+(Error|Exception): ", "", str(error)).strip()
    return scrub(text.partition("\nTraceback")[0], arguments)[:600]
