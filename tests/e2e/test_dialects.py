"""One suite for the official clients, in each dialect, sent whole and through translation."""

# ruff: noqa: F811
import json
from dataclasses import replace

import anthropic
import openai
import pytest

from mlagentbench.records.chat import Tokens
from tests.e2e.test_gateway import CALL_COST, REAL_KEY, USAGE, play  # noqa: F401
from tests.support.servers import Response, events, fails, says

pytestmark = pytest.mark.slow

HI = [{"role": "user", "content": "Hello there"}]
SCHEMA = {"type": "object", "properties": {"at": {"type": "string"}}}


class Chat:
    library = openai

    def __init__(self, gateway):
        self.client = openai.OpenAI(base_url=gateway.url, api_key=gateway.key, max_retries=0)

    def ask(self, stream=False):
        """The text, the calls, and the tokens of the prompt, the cache and the reply."""
        tools = [{"type": "function", "function": {"name": "look", "parameters": SCHEMA}}]
        asked = {"model": "dearer", "messages": HI, "tools": tools}
        if stream:
            with self.client.chat.completions.stream(
                **asked, stream_options={"include_usage": True}
            ) as pieces:
                reply = pieces.get_final_completion()
        else:
            reply = self.client.chat.completions.create(**asked)
        message, usage = reply.choices[0].message, reply.usage
        calls = [
            (c.function.name, json.loads(c.function.arguments)) for c in message.tool_calls or ()
        ]
        return (
            message.content,
            calls,
            (
                usage.prompt_tokens,
                usage.prompt_tokens_details.cached_tokens,
                usage.completion_tokens,
            ),
        )


class Responses(Chat):
    def ask(self, stream=False, **more):
        tools = [{"type": "function", "name": "look", "parameters": SCHEMA}]
        asked = {"model": "dearer", "input": HI, "tools": tools, **more}
        if stream:
            with self.client.responses.stream(**asked) as pieces:
                reply = pieces.get_final_response()
        else:
            reply = self.client.responses.create(**asked)
        calls = [
            (c.name, json.loads(c.arguments)) for c in reply.output if c.type == "function_call"
        ]
        usage = reply.usage
        return (
            reply.output_text,
            calls,
            (usage.input_tokens, usage.input_tokens_details.cached_tokens, usage.output_tokens),
        )


class Messages:
    library = anthropic

    def __init__(self, gateway):
        self.client = anthropic.Anthropic(base_url=gateway.url, api_key=gateway.key, max_retries=0)

    def ask(self, stream=False, **more):
        tools = [{"name": "look", "input_schema": SCHEMA}]
        asked = {"model": "dearer", "messages": HI, "tools": tools, "max_tokens": 99, **more}
        if stream:
            with self.client.messages.stream(**asked) as pieces:
                reply = pieces.get_final_message()
        else:
            reply = self.client.messages.create(**asked)
        calls = [(block.name, block.input) for block in reply.content if block.type == "tool_use"]
        assert (reply.stop_reason == "tool_use") == bool(calls)
        usage, read = reply.usage, reply.usage.cache_read_input_tokens
        prompt = usage.input_tokens + usage.cache_creation_input_tokens + read
        text = "".join(block.text for block in reply.content if block.type == "text")
        return text, calls, (prompt, read, usage.output_tokens)


WAYS = {
    "chat": (Chat, "scripted", "/v1/chat/completions"),
    "messages": (Messages, "anthropic/scripted", "/v1/messages"),
    "responses": (Responses, "openai/scripted", "/v1/responses"),
    "messages-translated": (Messages, "scripted", "/v1/chat/completions"),
    "responses-translated": (Responses, "scripted", "/v1/chat/completions"),
}
every_way = pytest.mark.parametrize("way", WAYS)
streamed_or_not = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture
def talk(play, model, way):
    """Plays an episode in which `act(client)` is the agent."""
    client, name, path = WAYS[way]

    def run(act, **more):
        finished = play(lambda _, episode: act(client(episode.gateway)), name, **more)
        assert {request.path.split("?")[0] for request in model.received} <= {path}
        return finished

    return run


@every_way
def test_text_tools_and_usage_are_the_same_streamed_or_not(talk, model):
    model.replies = [says("Look\u2028ing.", ("look", {"at": "the whole thing"}), usage=USAGE)]

    def act(client):
        for stream in (False, True):
            assert client.ask(stream) == (
                "Look\u2028ing.",
                [("look", {"at": "the whole thing"})],
                (3100, 2000, 50),
            )
        assert [one.id for one in client.client.models.list()] == [
            client.client.models.retrieve("x").id
        ]

    finished = talk(act)
    assert finished.result.cost_usd == 0.0108
    assert finished.result.tokens == Tokens(
        input=200, cache_write=2000, cache_read=4000, output=100
    )
    assert [request["model"] for request in model.requests] == ["scripted"] * 2
    assert all(
        REAL_KEY in str(r.headers) and "sk-episode" not in str(r.headers) for r in model.received
    )
    step = finished.trajectory["steps"][1]
    assert (
        "Hello there" in str(step["extra"]["messages_new"]) and step["message"] == "Look\u2028ing."
    )
    assert finished.result.served_by == ("scripted-0613",)
    assert [call["name"] for call in step["extra"]["model_tool_calls"]] == ["look"]


@every_way
def test_a_cut_stream_is_charged_and_is_never_the_agents_failure(talk, model, way):
    model.replies = [replace(says("A thought that is never finished"), cut=True), says("Whole.")]
    held = "translated" in way

    def act(client):
        if held:
            assert client.ask(True)[0] == "Whole."
        else:
            with pytest.raises(client.library.APIError, match="cut short"):
                client.ask(True)

    finished = talk(act)
    metrics = finished.trajectory["steps"][1]["metrics"]
    assert metrics["extra"]["estimated"] and metrics["completion_tokens"] > 3
    assert finished.result.cost_usd > CALL_COST * held
    assert finished.result.status == ("graded" if held else "error")


@every_way
@streamed_or_not
def test_errors_come_in_the_dialects_own_form(talk, model, stream):
    model.replies = [
        fails(529, "Overloaded", **{"Retry-After": "0"}),
        says("hi"),
        fails(400, "no such role"),
        fails(400, "prompt is too long: 9 tokens > 8"),
    ]

    def act(client):
        assert client.ask(stream)[0] == "hi"
        own_words = (
            "prompt is too long" if client.library is anthropic else "context_length_exceeded"
        )
        for words in ("no such role", own_words):
            with pytest.raises(client.library.BadRequestError, match=words) as raised:
                client.ask(stream)
            assert raised.value.response.json()["error"]["type"] == "invalid_request_error"

    assert talk(act).result.ended_by == "context"


@every_way
def test_the_cost_limit_refuses_the_next_call(talk, model):
    model.replies = [says("hi")]

    def act(client):
        client.ask()
        with pytest.raises(client.library.AuthenticationError):
            client.ask()

    result = talk(act, max_cost=0.004).result
    assert (result.ended_by, result.cost_usd) == ("max_cost", CALL_COST)


@every_way
@streamed_or_not
def test_a_refusal_ends_the_episode(talk, model, stream):
    model.replies = [says("No.", ending="content_filter")]

    def act(client):
        for _ in range(2):
            with pytest.raises(
                (
                    client.library.OpenAIError if client.library is openai else anthropic.APIError,
                    RuntimeError,
                )
            ):
                client.ask(stream)
                client.ask(stream)

    result = talk(act).result
    assert (result.status, result.ended_by, len(model.requests)) == ("graded", "refusal", 1)


WHOLE = {
    "messages": {
        "system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
        "messages": [
            *HI,
            {"role": "system", "content": [], "output_config": {"effort": "low"}},
            {"role": "assistant", "content": [
                {"type": "thinking", "thinking": "", "signature": "signed"},
                {"type": "tool_use", "id": "t", "name": "look", "input": {"url": "http://127.0.0.1:9", "tools": [{"type": "x"}]}},
            ]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t", "content": [{"type": "of_the_future"}]}]},
        ],
        "thinking": {"type": "adaptive"},
        "context_management": {"edits": [{"type": "clear_thinking_20251015", "keep": "all"}]},
    },
    "responses": {
        "input": [
            {"type": "additional_tools", "role": "developer", "tools": [{"type": "namespace", "name": "n", "tools": [{"type": "custom", "name": "exec"}]}]},
            *HI,
            {"type": "reasoning", "summary": [], "encrypted_content": "sealed"},
        ],
        "include": ["reasoning.encrypted_content"],
        "reasoning": {"effort": "low", "context": "all_turns"},
        "client_metadata": {"thread_id": "1"},
    },
}  # fmt: skip


@pytest.mark.parametrize("way", WHOLE)
def test_a_request_passes_whole_but_for_the_users_own_settings(talk, model, way):
    model.replies = [says("hi")]
    beta = "anthropic-beta" if way == "messages" else "x-openai-internal-codex-responses-lite"
    headers = {beta: "new-2027", "OpenAI-Project": "another"}
    finished = talk(
        lambda client: client.ask(extra_body=WHOLE[way], extra_headers=headers), max_tokens=77
    )
    [sent], [request] = model.requests, model.received
    assert sent == sent | WHOLE[way]
    assert (request.headers[beta], request.headers["OpenAI-Project"]) == ("new-2027", None)
    longest = "max_tokens" if way == "messages" else "max_output_tokens"
    assert sent[longest] == finished.trajectory["steps"][1]["extra"]["parameters"][longest] == 77


def user(*parts):
    return [{"role": "user", "content": list(parts)}]


AWAY = "http://127.0.0.1:9/private"
FORBIDDEN = {
    "messages": {
        "speed": {"speed": "fast"},
        "service_tier": {"service_tier": "auto"},
        "mcp_servers": {"mcp_servers": [{"type": "url", "url": AWAY, "name": "x"}]},
        "web_search_20250305": {"tools": [{"type": "web_search_20250305", "name": "web_search"}]},
        "advisor_20260301": {"tools": [{"type": "advisor_20260301", "name": "advisor", "model": "dearer"}]},
        "url": {"messages": user({"type": "tool_result", "tool_use_id": "t", "content": [{"type": "image", "source": {"type": "url", "url": AWAY}}]})},
    },
    "responses": {
        "service_tier": {"service_tier": "priority"},
        "previous_response_id": {"previous_response_id": "someone_elses"},
        "mcp": {"tools": [{"type": "mcp", "server_url": AWAY}]},
        "web_search": {"input": [{"type": "additional_tools", "tools": [{"type": "namespace", "tools": [{"type": "web_search"}]}]}]},
        "image_url": {"input": user({"type": "input_image", "image_url": AWAY})},
        "file_url": {"input": user({"type": "input_file", "file_url": AWAY})},
    },
}  # fmt: skip


@pytest.mark.parametrize("way", FORBIDDEN)
def test_what_costs_more_or_reaches_further_is_refused_by_name_until_it_is_allowed(
    talk, model, way
):
    model.replies = [says("hi")]

    def refused(client):
        for name, fields in FORBIDDEN[way].items():
            with pytest.raises(client.library.BadRequestError, match=f"'{name}.*--gateway-allow"):
                client.ask(extra_body=fields)

    talk(refused)
    assert not model.requests
    talk(
        lambda client: [client.ask(extra_body=f) for f in FORBIDDEN[way].values()],
        allow=list(FORBIDDEN[way]),
    )
    assert len(model.requests) == len(FORBIDDEN[way])


@pytest.mark.parametrize(
    ("way", "kind"),
    [("messages-translated", "bash_20250124"), ("responses-translated", "local_shell")],
)
def test_a_request_that_would_lose_its_tools_is_refused(talk, model, kind):
    def act(client):
        with pytest.raises(client.library.BadRequestError, match=f"no tools of the kind '{kind}"):
            client.ask(extra_body={"tools": [{"type": kind, "name": "bash"}]})

    talk(act)
    assert not model.requests


def test_a_server_with_no_responses_route_gets_chat_completions(play, model):
    model.replies = [Response({"detail": "Not Found"}, 404), says("hi")]
    play(lambda _, episode: [Responses(episode.gateway).ask() for _ in "12"], "openai/scripted")
    assert [request.path for request in model.received] == [
        "/v1/responses",
        *["/v1/chat/completions"] * 2,
    ]


@pytest.mark.parametrize("way", WHOLE)
def test_tokens_are_counted_without_a_call(talk, model, way):
    def act(client):
        if way == "messages":
            counted = client.client.messages.count_tokens(model="m", messages=HI)
        else:
            counted = client.client.responses.input_tokens.count(model="m", input=HI)
        assert 2 <= counted.input_tokens < 20

    assert (talk(act).result.cost_usd, model.requests) == (0, [])


@pytest.mark.parametrize("way", ["messages"])
def test_an_hours_cache_and_a_compaction_are_paid_for(talk, model):
    message = {"type": "message", "role": "assistant", "content": [], "stop_reason": "end_turn"}
    none = {
        "input_tokens": 1,
        "output_tokens": 0,
        "cache_read_input_tokens": 0,
        "cache_creation_input_tokens": 0,
    }
    hour = {
        "cache_creation_input_tokens": 1000,
        "cache_creation": {"ephemeral_1h_input_tokens": 1000},
    }
    compacted = {"iterations": [{"input_tokens": 999, "output_tokens": 100}, none]}
    model.replies = [Response({**message, "usage": none | more}) for more in (hour, compacted)]
    steps = talk(lambda client: [client.ask(), client.ask()]).trajectory["steps"][1:]
    assert [step["metrics"]["cost_usd"] for step in steps] == pytest.approx([0.006003, CALL_COST])


@pytest.mark.parametrize("way", ["messages"])
def test_an_error_inside_a_stream_is_sorted_by_its_fault(talk, model):
    blocked = {
        "type": "invalid_request_error",
        "message": "Output blocked by content filtering policy",
    }
    model.replies = [events({"type": "ping"}, {"type": "error", "error": blocked})]

    def act(client):
        with pytest.raises(anthropic.APIError, match="Output blocked"):
            client.ask(True)

    result = talk(act).result
    assert (result.ended_by, result.unconfirmed_cost_usd > 0) == ("refusal", True)


@streamed_or_not
@pytest.mark.parametrize(
    ("name", "own", "cost"),
    [
        ("gpt-6.2-sol", {}, CALL_COST),
        ("anthropic/claude-sonnet-5-5", {}, CALL_COST),
        ("openrouter/a/b", {"cost": 0.25}, 0.25),
        (
            "openrouter/a/b",
            {"cost": 0.25, "is_byok": True, "cost_details": {"upstream_inference_cost": 5}},
            5.25,
        ),
    ],
)
def test_the_cost_is_the_providers_or_the_users_and_never_litellms(
    play,
    model,
    stream,
    name,
    own,
    cost,
):
    model.replies = [says("hi", usage={"prompt_tokens": 1000, "completion_tokens": 100, **own})]
    assert play(lambda _, episode: Chat(episode.gateway).ask(stream), name).result.cost_usd == cost
