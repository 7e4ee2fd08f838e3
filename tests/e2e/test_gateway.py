"""The gateway, as an agent sees it through OpenAI's own client."""

import json
import threading
from pathlib import Path

import openai
import pytest

from mlagentbench import Bash, Exit, InputError
from mlagentbench.models.meter import Budget, BudgetSpent
from mlagentbench.records.chat import Price, Tokens
from mlagentbench.runs.episode import PendingEpisode, run_episode
from mlagentbench.runs.options import RunOptions
from mlagentbench.runs.plan import plan_run
from mlagentbench.tasks.suite import load_suite
from tests.support import TINY, tiny_task
from tests.support.servers import Response, fails, says, streamed

PRICE = Price(input=3, cache_write=3.75, cache_read=0.3, output=15)
CALL_COST = 0.0045
REAL_KEY = "the-real-key-1234"
HELLO = {"model": "whatever", "messages": [{"role": "user", "content": "Hello there"}]}
TOOL = {"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}
USAGE = {
    "prompt_tokens": 3100,
    "completion_tokens": 50,
    "prompt_tokens_details": {"cached_tokens": 2000, "cache_write_tokens": 1000},
}


@pytest.fixture
def play(model, one_backend):
    """Plays an episode in which `act(create, episode)` is the agent, and raises what that does."""

    def run(
        act, name="scripted", backend=one_backend, budget=None, max_cost=None, allow=(), **arguments
    ):
        def agent(episode):
            with openai.OpenAI(
                base_url=episode.gateway.url, api_key=episode.gateway.key, max_retries=0
            ) as client:
                act(lambda **more: client.chat.completions.create(**{**HELLO, **more}), episode)

        options = RunOptions(
            model=name,
            base_url=model.url,
            price=PRICE,
            model_args={"api_key": REAL_KEY, **arguments},
            sandbox=backend,
            network="none",
            max_steps=9,
            max_cost=max_cost,
            gateway_allow=allow,
        )
        plan = plan_run(options, Path(), load_suite(TINY), agent)
        finished = run_episode(PendingEpisode(plan, tiny_task(), 1), budget or Budget(None))
        assert finished.result.ended_by != "agent_crash", finished.result.crash
        assert REAL_KEY not in repr(finished)
        return finished

    return run


def test_a_call_with_tools_is_answered_and_costs_exactly_what_it_should(play, model):
    model.replies = [says("Looking.", ("look", {"at": "it"}), usage=USAGE)]

    def act(create, _):
        reply = create(tools=[TOOL], temperature=0.9, stop=["x"])
        assert reply.choices[0].message.tool_calls[0].function.arguments == '{"at": "it"}'
        assert (reply.usage.prompt_tokens, reply.usage.prompt_tokens_details.cached_tokens) == (
            3100,
            2000,
        )

    finished = play(act, temperature=0.1)
    assert (finished.result.cost_usd, finished.result.tokens) == (
        0.0054,
        Tokens(input=100, cache_write=1000, cache_read=2000, output=50),
    )
    [sent] = model.requests
    assert (sent["model"], sent["temperature"], sent["stop"], sent["tools"]) == (
        "scripted",
        0.1,
        ["x"],
        [TOOL],
    )
    assert model.keys == [f"Bearer {REAL_KEY}"]
    assert finished.trajectory["steps"][1]["extra"]["messages_new"] == HELLO["messages"]


@pytest.mark.parametrize("wants_usage", [False, True])
def test_a_stream_comes_in_pieces_and_costs_the_same(play, model, wants_usage):
    model.replies = [
        says("A rather long thought.", ("look", {"at": "the whole thing"}), usage=USAGE)
    ]

    def act(create, _):
        pieces = list(
            create(stream=True, tools=[TOOL], stream_options={"include_usage": wants_usage})
        )
        deltas = [piece.choices[0].delta for piece in pieces if piece.choices]
        assert "".join(delta.content or "" for delta in deltas) == "A rather long thought."
        arguments = [delta.tool_calls[0].function.arguments for delta in deltas if delta.tool_calls]
        assert len(arguments) > 2 and json.loads("".join(arguments)) == {"at": "the whole thing"}
        assert [piece.usage.prompt_tokens for piece in pieces if piece.usage] == [
            3100
        ] * wants_usage

    finished = play(act)
    assert (
        finished.result.cost_usd,
        finished.trajectory["steps"][1]["metrics"]["extra"]["estimated"],
    ) == (0.0054, False)


def test_a_stream_in_anthropics_shape_costs_the_same(play, model):
    usage = {
        "input_tokens": 100,
        "cache_creation_input_tokens": 1000,
        "cache_read_input_tokens": 2000,
        "output_tokens": 1,
    }
    events = [
        {
            "type": "message_start",
            "message": {
                "id": "m",
                "role": "assistant",
                "content": [],
                "model": "m",
                "usage": usage,
            },
        },
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "hi"}},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn"},
            "usage": {"output_tokens": 50},
        },
        {"type": "message_stop"},
    ]
    model.replies = [
        Response("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events))
    ]
    finished = play(lambda create, _: list(create(stream=True)), "anthropic/scripted")
    assert (finished.result.cost_usd, finished.trajectory["steps"][1]["message"]) == (0.0054, "hi")


def test_a_stream_that_the_agent_drops_is_still_in_the_total(play, model):
    model.replies = [says("word " * 2000)]
    assert play(lambda create, _: create(stream=True).close()).result.cost_usd == CALL_COST


def test_a_stream_with_no_usage_is_an_estimate(play, model):
    model.replies = [says("General Kenobi", usage={})]
    metrics = play(lambda create, _: list(create(stream=True))).trajectory["steps"][1]["metrics"]
    assert metrics["extra"]["estimated"] and 0 < metrics["cost_usd"] < CALL_COST


@pytest.mark.parametrize(("tries", "status"), [(1, "error"), (2, "graded")])
def test_a_stream_cut_short_is_an_estimate_and_never_the_agents_failure(play, model, tries, status):
    model.replies = [streamed(says("A thought that is never fini"), cut=True), says("Whole.")]

    def act(create, _):
        with pytest.raises(openai.APIError, match="cut short"):
            list(create(stream=True))
        for _ in range(tries - 1):
            list(create(stream=True))

    finished = play(act)
    metrics = finished.trajectory["steps"][1]["metrics"]
    assert metrics["extra"]["estimated"] and metrics["completion_tokens"] > 3
    assert (finished.result.status, finished.result.cost_usd > CALL_COST * (tries - 1)) == (
        status,
        True,
    )


def test_streams_that_are_always_cut_end_in_an_error(play, model):
    model.replies = [streamed(says("A thought that is never fini"), cut=True)]

    def act(create, _):
        for _ in range(20):
            with pytest.raises(openai.APIError):
                list(create(stream=True))

    assert (play(act).result.status, len(model.requests)) == ("error", 9)


@pytest.mark.parametrize(
    "body",
    [
        "<html>Not JSON</html>",
        {"choices": "nonsense", "usage": {"prompt_tokens": 1000, "completion_tokens": 100}},
    ],
)
def test_a_reply_that_cannot_be_parsed_is_charged(play, model, body):
    model.replies = [Response(body), says("hi")]
    assert play(lambda create, _: create()).result.cost_usd > CALL_COST


@pytest.mark.parametrize("stream", [False, True])
def test_a_rate_limit_is_waited_out_and_a_lasting_outage_is_an_error(play, model, stream):
    model.replies = [
        fails(429, "slow down", **{"Retry-After": "0"}),
        says("hi"),
        fails(503, f"down, {REAL_KEY}", **{"Retry-After": "0"}),
    ]

    def act(create, _):
        list(create(stream=stream))
        create(stream=stream)

    result = play(act).result
    assert (result.status, result.label, result.cost_usd, len(model.requests)) == (
        "error",
        None,
        CALL_COST,
        11,
    )


def test_an_overflow_is_told_in_openais_words_and_not_sent_again(play, model):
    model.replies = [fails(400, "prompt is too long: 9 tokens > 8")]

    def act(create, _):
        for _ in range(2):
            with pytest.raises(openai.BadRequestError, match="maximum context length") as raised:
                create()
            assert raised.value.code == "context_length_exceeded"

    assert (play(act).result.ended_by, len(model.requests)) == ("context", 1)


def test_a_wrong_key_stops_the_run(play, model):
    model.replies = [fails(401, f"Incorrect API key: {REAL_KEY}")]
    with pytest.raises(InputError, match=r"\[hidden\]"):
        play(lambda create, _: create())


def test_a_request_cannot_steer_the_host(play, model):
    model.replies = [says("real"), fails(400, "unknown role")]
    picture = [{"type": "image_url", "image_url": {"url": f"{model.url}/private.png"}}]

    def act(create, _):
        steering = {"api_base": f"{model.url}/other", "api_key": "mine", "mock_response": "fake"}
        assert create(extra_body=steering).choices[0].message.content == "real"
        for wrong in (
            {"messages": []},
            {"messages": [{"role": "user", "content": picture}]},
            {"tools": [{"type": "mcp"}]},
            {},
        ):
            with pytest.raises(openai.BadRequestError):
                create(**wrong)

    assert play(act).result.status == "graded"
    assert model.keys == [f"Bearer {REAL_KEY}"] * 2


def test_each_episode_has_its_own_key_which_dies_with_it(play, model):
    gateways = []
    for _ in range(2):
        play(lambda _, episode: gateways.append(episode.gateway))
    assert gateways[0].key != gateways[1].key
    with (
        openai.OpenAI(base_url=gateways[1].url, api_key=gateways[1].key) as client,
        pytest.raises(openai.AuthenticationError),
    ):
        client.chat.completions.create(**HELLO)
    assert not model.requests


def test_it_answers_at_the_same_address_in_a_sandbox_with_no_network(play, model, backend):
    model.replies = [says("from-the-model")]

    def act(_, episode):
        curl = f"curl -s -H 'Authorization: Bearer {episode.gateway.key}' -H 'Transfer-Encoding: chunked' -d '{json.dumps(HELLO)}' {episode.gateway.url}"
        assert "from-the-model" in episode.step(Bash(f"{curl}/chat/completions")).text
        assert "not_found" in episode.step(Bash(f"{curl}/episode/housekeep")).text
        episode.step(Exit())

    assert play(act, backend=backend).result.cost_usd == CALL_COST


def test_the_cost_limit_refuses_the_next_call(play, model):
    model.replies = [says("hi")]
    result = play(lambda create, _: [create() for _ in range(9)], max_cost=0.01).result
    assert (result.ended_by, result.cost_usd, result.crash) == ("max_cost", 0.0135, None)


def test_a_budget_holds_under_parallel_workers(play, model):
    workers, budget, stopped = 4, Budget(10 * CALL_COST), []
    together = threading.Barrier(workers)
    model.replies = [says("hi")]

    def act(create, _):
        together.wait(120)
        while True:
            create()

    def work():
        with pytest.raises(BudgetSpent):
            play(act, budget=budget)
        stopped.append(True)

    threads = [threading.Thread(target=work) for _ in range(workers)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(stopped) == workers and 10 <= len(model.requests) <= 10 + workers
    assert budget.spent == pytest.approx(len(model.requests) * CALL_COST)
