import pytest

from mlagentbench.models.model import Model
from mlagentbench.models.prices import price_of
from mlagentbench.records.chat import Price, Tokens
from tests.servers import Response, fails, says

PRICE = Price(input=3, cache_write=3.75, cache_read=0.3, output=15)
HELLO = [{"role": "user", "content": "Hello there"}]


def ask(server, name="scripted", pauses=None):
    model = Model(name, base_url=server.url, price=PRICE, arguments={"api_key": "key"})
    return model.complete(
        HELLO, None, seed=None, pause=(pauses if pauses is not None else []).append
    )


def test_each_token_is_counted_once_in_openais_shape(model):
    usage = {
        "prompt_tokens": 3100,
        "completion_tokens": 50,
        "prompt_tokens_details": {"cached_tokens": 2000, "cache_write_tokens": 1000},
        "completion_tokens_details": {"reasoning_tokens": 20},
    }
    model.replies = [says("hi", usage=usage)]
    reply = ask(model)
    assert reply.tokens == Tokens(
        input=100, cache_write=1000, cache_read=2000, output=30, reasoning=20
    )
    assert reply.cost_usd == pytest.approx(0.0054)


def test_each_token_is_counted_once_in_anthropics_shape(model):
    usage = {
        "input_tokens": 100,
        "cache_creation_input_tokens": 1000,
        "cache_read_input_tokens": 2000,
        "output_tokens": 50,
    }
    content = [{"type": "text", "text": "hi"}]
    message = {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "stop_reason": "end_turn",
    }
    model.replies = [Response({**message, "content": content, "usage": usage})]
    reply = ask(model, "anthropic/scripted")
    assert reply.tokens == Tokens(input=100, cache_write=1000, cache_read=2000, output=50)
    assert reply.cost_usd == pytest.approx(0.0054)


def test_a_reply_with_no_usage_is_estimated_and_not_free(model):
    model.replies = [says("General Kenobi", usage={})]
    reply = ask(model)
    assert reply.estimated
    assert reply.cost_usd > 0


def test_retry_after_is_honoured(model):
    model.replies, pauses = [fails(429, "slow down", **{"Retry-After": "37"}), says("hi")], []
    assert ask(model, pauses=pauses).text == "hi"
    assert pauses == [37]


def test_the_papers_models_are_priced_and_an_unknown_one_is_not():
    assert price_of("openai/gpt-3.5-turbo-16k-0613") == Price(input=3, output=4)
    assert price_of("openai/gpt-4o").input > 0
    assert price_of("openai/my-own-model") is None


def test_a_reply_with_no_message_is_charged_and_asked_for_again(model):
    empty, charged = says("unused"), []
    empty.body["choices"] = []
    model.replies = [empty, says("hi")]
    scripted = Model("scripted", base_url=model.url, price=PRICE)
    reply = scripted.complete(HELLO, None, seed=None, pause=lambda _: None, charge=charged.append)
    assert (reply.text, len(charged)) == ("hi", 2)
