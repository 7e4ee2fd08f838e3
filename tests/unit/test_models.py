import ssl

import pytest

from mlagentbench import ContextOverflow, InputError
from mlagentbench.models.litellm_setup import litellm
from mlagentbench.models.model import Model
from mlagentbench.models.prices import context_window, price_of
from mlagentbench.models.retries import Caller
from mlagentbench.records.chat import Price, Tokens
from tests.support.servers import Response, fails, says

PRICE = Price(input=3, cache_write=3.75, cache_read=0.3, output=15)
HELLO = [{"role": "user", "content": "Hello there"}]


def ask(server, name="scripted", pauses=None):
    model = Model(name, base_url=server.url, price=PRICE, arguments={"api_key": "key"})
    return model.complete(HELLO, None, Caller(pause=(pauses if pauses is not None else []).append))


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


def test_certificates_are_loaded_before_the_first_call(model, monkeypatch):
    litellm()
    monkeypatch.setattr("litellm.llms.custom_httpx.http_handler._ssl_context_cache", {})
    litellm.__wrapped__()
    loads = []
    monkeypatch.setattr(ssl.SSLContext, "load_verify_locations", lambda *given: loads.append(given))
    model.replies = [says("hi")]
    assert (ask(model).text, loads) == ("hi", [])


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
    reply = scripted.complete(HELLO, None, Caller(pause=lambda _: None, charge=charged.append))
    assert (reply.text, len(charged)) == ("hi", 2)


def test_a_long_prompt_is_charged_at_its_own_rates():
    price = price_of("gemini/gemini-2.5-pro")
    assert price.of(Tokens(input=200_000, output=1000)) == pytest.approx(0.25 + 0.01)
    assert price.of(Tokens(input=200_000, cache_read=1, reasoning=1000)) == pytest.approx(
        0.515, abs=1e-5
    )


@pytest.mark.parametrize(
    "name",
    [
        "bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0",
        "vertex_ai/gemini-2.5-pro",
        "cohere/command-r-08-2024",
    ],
)
def test_a_model_that_litellm_lists_under_a_branch_of_its_provider_is_known(name):
    assert price_of(name).input > 0
    assert context_window(name) > 100_000


def test_every_price_in_litellms_table_can_be_read():
    table = litellm().model_cost
    names = (
        f"{entry.get('litellm_provider')}/{name}"
        for name, entry in table.items()
        if entry.get("mode") == "chat"
    )
    prices = [price for name in (*table, *names) if "/" in name and (price := price_of(name))]
    assert sum(bool(price.above) for price in prices) > 100


@pytest.mark.parametrize(
    ("status", "message", "raised"),
    [
        (400, "This model's maximum prompt length is 131072", ContextOverflow),
        (400, "Please reduce the length of the messages or completion.", ContextOverflow),
        (429, "Request too large for gpt-4o on tokens per min (TPM)", ContextOverflow),
        (402, "Insufficient Balance", InputError),
    ],
)
def test_what_can_never_pass_is_not_sent_again(model, status, message, raised):
    model.replies = [fails(status, message)]
    with pytest.raises(raised):
        ask(model)
    assert len(model.requests) == 1


def test_a_field_that_the_provider_will_not_take_back_is_left_out(model):
    def answer(asked):
        refused = "reasoning_content" in asked["messages"][1]
        return fails(400, "property 'reasoning_content' is unsupported") if refused else says("hi")

    model.replies, scripted = [answer], Model("scripted", base_url=model.url)
    messages = [*HELLO, {"role": "assistant", "content": "a", "reasoning_content": "b"}, *HELLO]
    for _ in range(2):
        assert scripted.complete(messages, None, Caller()).text == "hi"
    assert len(model.requests) == 3


def test_tools_are_never_dropped_in_silence(model):
    tools = [{"type": "function", "function": {"name": "f", "parameters": {"type": "object"}}}]
    unlisted = Model("sambanova/unlisted", base_url=model.url, arguments={"api_key": "key"})
    with pytest.raises(InputError, match="takes no tools"):
        unlisted.complete(HELLO, tools, Caller(), needs_tools=True)
