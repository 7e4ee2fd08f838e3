"""Sends a request whole to a provider that speaks its dialect."""

import contextlib
import functools
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import httpx

from mlagentbench.models.errors import ProviderSaid
from mlagentbench.models.exchange import Attempt, Exchange, parameters_of
from mlagentbench.models.gateway.dialects.base import DirectDialect
from mlagentbench.models.gateway.server import Incoming
from mlagentbench.models.litellm_setup import litellm
from mlagentbench.models.model import Model
from mlagentbench.models.retries import RequestRefused
from mlagentbench.records.chat import Message

_NO_ROUTE = (404, 405, 501)


class NoSuchRoute(RequestRefused):
    """The server doesn't speak the dialect that its provider's name implies."""


def direct_attempt(
    dialect: DirectDialect, incoming: Incoming, model: Model, seed: int | None
) -> Attempt:
    url, login = dialect.address(model)
    passed = {k.lower(): v for k, v in incoming.headers if re.fullmatch(dialect.headers, k.lower())}
    headers = {"content-type": "application/json", **login, **passed}
    headers |= model.settings.get("extra_headers") or {}
    request = _laid_over(incoming.body, model.own_parameters(seed)) | {"model": model.own_name}
    query = {"beta": "true"} if incoming.beta else {}
    how: dict[str, Any] = {
        "headers": headers,
        "params": query,
        "timeout": model.settings["timeout"],
    }

    def attempt(exchange: Exchange) -> None:
        exchange.parameters = parameters_of(request)
        with _client().stream("POST", url, content=json.dumps(request), **how) as response:
            if not response.is_success:
                said = response.read().decode(errors="replace")
                lacks_route = response.status_code in _NO_ROUTE and "model" not in said.lower()
                if lacks_route and dialect.name == "responses":
                    raise NoSuchRoute(f"{model.name} has no {dialect.path}")
                raise ProviderSaid(response.status_code, said, response.headers)
            exchange.whole = False
            (_read_stream if request.get("stream") else _read)(dialect, response, exchange)

    return attempt


def _read(dialect: DirectDialect, response: httpx.Response, exchange: Exchange) -> None:
    body = _json(response.read())
    exchange.body = {"usage": body["usage"]} if body.get("usage") else {}
    _raise_error(body)
    with _reading():
        exchange.received, exchange.body, exchange.whole = body, dialect.as_chat(body), True


def _read_stream(dialect: DirectDialect, response: httpx.Response, exchange: Exchange) -> None:
    events = []
    try:
        for data in _data_lines(response):
            events.append(event := _json(data))
            _raise_error(event.get("response") or event)
            exchange.emit(event)
    finally:
        with _reading():
            exchange.received, exchange.whole = dialect.assembled(events)
            body = dialect.as_chat(exchange.received)
        exchange.body = body if body["usage"] or body["choices"][0]["message"]["content"] else {}
    if not exchange.whole:
        raise ProviderSaid(502, "the stream ended before the reply did")


def _data_lines(response: httpx.Response) -> Iterator[bytes]:
    """httpx would also end a line at U+2028, which JSON may hold."""
    rest = b""
    for piece in response.iter_bytes():
        *lines, rest = (rest + piece).split(b"\n")
        data = (line[5:].strip() for line in lines if line.startswith(b"data:"))
        yield from (one for one in data if one not in (b"", b"[DONE]"))


def _json(data: bytes) -> Message:
    with _reading():
        return dict(json.loads(data))


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ProviderSaid(502, f"the reply can't be read ({type(error).__name__})") from None


def _raise_error(body: Message) -> None:
    if error := body.get("error") or (body.get("type") == "error" and body):
        own = isinstance(error, dict) and error.get("type") == "invalid_request_error"
        raise ProviderSaid(400 if own else 500, {"error": error})


def _laid_over(below: Message, above: Mapping[str, Any]) -> Message:
    """A `type` says what an object's other fields mean, so such an object is replaced."""
    return below | {
        name: _laid_over(below[name], value)
        if isinstance(value, dict) and "type" not in value and isinstance(below.get(name), dict)
        else value
        for name, value in above.items()
    }


@functools.cache
def _client() -> httpx.Client:
    litellm()
    from litellm.llms.custom_httpx.http_handler import get_ssl_configuration

    return httpx.Client(verify=get_ssl_configuration(), limits=httpx.Limits(max_connections=None))
