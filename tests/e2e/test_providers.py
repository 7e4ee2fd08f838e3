"""Providers as their documents describe them, met through the command line."""

import datetime
import hashlib
import json
import re
import socket
import threading

import pytest
import yaml

from mlagentbench.models.litellm_setup import litellm
from tests.e2e.test_react import FINISH, SOLVE
from tests.support import ROOT, cli, reported, run_arguments, stored, tiny_task
from tests.support.servers import Response, fails, says

pytestmark = pytest.mark.slow

NOW = {"Retry-After": "0"}
LOOK = says(None, ("bash", {"command": "ls"}))


@pytest.fixture
def react(model, one_backend, tmp_path):
    def run(name, *more, url=model.url):
        more += ("--model", name, "--base-url", url, "--model-arg", "api_key=secret-key")
        return cli(*run_arguments(one_backend, tmp_path / "run", "--task", "train", *more))

    return run


def test_m1_the_examples_name_models_that_are_alive():
    table, day = litellm().model_cost, datetime.date(2027, 6, 30).isoformat()
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.*")]
    text = "".join(file.read_text() for file in (*pages, *ROOT.glob("mlagentbench/**/*.py")))
    names = set(re.findall(r"\b(?:openai|anthropic)/((?:gpt-\d|claude-)[\w.-]*\w)", text))
    assert len(names) >= 2
    assert [name for name in names if table[name].get("deprecation_date", day) < day] == []


def test_m1_a_retired_models_error_names_its_successor(react, model):
    model.replies = [fails(404, "model: claude-sonnet-4-5", {"type": "not_found_error"})]
    done = react("anthropic/claude-sonnet-4-5")
    assert (done.returncode, "anthropic/claude-sonnet-5-5" in done.stderr) == (2, True)


def signing(replies):
    """Signs each thought with all that came before it, and refuses one whose past has changed."""

    def signature(asked, before):
        said = [
            {k: v for k, v in block.items() if k != "cache_control"}
            for message in asked["messages"][:before]
            for block in message["content"]
            if block["type"] != "thinking"
        ]
        return hashlib.sha256(json.dumps(said).encode()).hexdigest()

    def answer(asked):
        for number, message in enumerate(asked["messages"]):
            first = message["content"][0]
            if first["type"] == "thinking" and first["signature"] != signature(asked, number):
                return fails(400, "Invalid `signature` in `thinking` block")
        reply = next(replies)
        reply.body["usage"]["prompt_tokens"] = len(json.dumps(asked)) // 3
        thought = {"type": "thinking", "thinking": "Hm.", "signature": signature(asked, None)}
        message = reply.body["choices"][0]["message"]
        message["thinking_blocks"], message["tool_calls"][0]["id"] = [thought], f"c{id(reply)}"
        return reply

    return answer


@pytest.mark.parametrize(
    ("commands", "window"),
    [(["ls", "true", "true", "true"], 0), ([f"seq {n} 900" for n in range(7)], 5000)],
    ids=["repeats", "full-window"],
)
def test_m2_reacts_history_stays_valid_for_a_model_that_thinks(
    react, model, tmp_path, commands, window
):
    calls = [*(("bash", {"command": one}) for one in commands), ("finish", {})]
    model.replies = [signing(iter([says(None, call) for call in calls]))]
    react("anthropic/claude-sonnet-5-5", "--agent-option", f"context_window={window}")
    result = stored(tmp_path / "run")
    assert (result["status"], result["steps"]) == ("graded", len(commands)), result["error"]
    assert "signature" in json.dumps(model.requests)
    assert not window or "left out" in json.dumps(model.requests[-1])


@pytest.mark.parametrize(
    ("name", "agent", "marks"),
    [
        ("anthropic/claude-sonnet-5-5", "react", 2),
        ("openrouter/anthropic/claude-sonnet-5.5", "react", 2),
        ("anthropic/claude-sonnet-5-5", "one-shot", 0),
        ("scripted", "react", 0),
    ],
)
def test_m3_caching_is_asked_for_where_it_must_be_and_pays(react, model, name, agent, marks):
    model.replies = [LOOK, FINISH]
    react(name, "--agent", agent)
    last = model.requests[-1]
    assert json.dumps(last).count("cache_control") == marks
    assert not marks or "cache_control" in json.dumps(last["messages"][-1])


REFUSALS = {
    "anthropic": ("anthropic/claude-sonnet-5-5", says(None, ending="content_filter")),
    "openai": ("scripted", says(None, refusal="I can't help with that.")),
    "anthropic-400": ("anthropic/scripted", fails(400, "Output blocked by content filtering policy")),
    "azure-400": ("azure/scripted", fails(400, "The response was filtered", {"code": "content_filter"})),
    "openai-400": ("scripted", fails(400, "Invalid prompt", {"code": "invalid_prompt"})),
    "openrouter-403": ("openrouter/a/b", fails(403, "Your input was flagged by moderation")),
}  # fmt: skip


@pytest.mark.parametrize("case", REFUSALS)
def test_m4_a_refusal_ends_the_episode_which_is_graded_and_counted(react, model, tmp_path, case):
    name, refusal = REFUSALS[case]
    model.replies = [SOLVE, refusal]
    assert "refusal" in react(name).stdout
    [summary] = reported(tmp_path / "run")
    assert (summary["ended_by"], summary["solved"], len(model.requests)) == ({"refusal": 1}, 1, 2)


ECHO = "export WANDB_API_KEY=x # rate limit, prompt is too long, model not found"
MALFORMED = {
    "groq": ("groq/llama-3.3-70b-versatile", fails(400, "Failed to call a function.", {"code": "tool_use_failed", "failed_generation": ECHO})),
    "ollama": ("scripted", fails(500, f"error parsing tool call: raw='{ECHO}', err=invalid character")),
    "openai": ("scripted", fails(500, "The model produced invalid content.")),
}  # fmt: skip


@pytest.mark.parametrize("case", MALFORMED)
def test_m5_a_malformed_call_is_the_models_failure(react, model, tmp_path, case):
    name, model.replies = MALFORMED[case][0], [MALFORMED[case][1]]
    assert react(name, "--max-steps", "2", "--price", "1,1").returncode == 0
    result = stored(tmp_path / "run")
    assert (result["label"], result["ended_by"], len(model.requests)) == ("E5", "max_steps", 2)
    assert result["unconfirmed_cost_usd"] > 0


def test_m5_the_models_text_in_an_error_decides_nothing(react, model, tmp_path):
    model.replies = [SOLVE, fails(500, f"the runner crashed on {ECHO}", **NOW), FINISH]
    assert (react("scripted").returncode, stored(tmp_path / "run")["ended_by"]) == (0, "exit")


def test_m6_a_dropped_setting_is_named_and_recorded(react, model, tmp_path):
    model.replies = [FINISH]
    given = ("--model-arg", "temperature=0", "--model-arg", "max_tokens=999", "--seed", "1")
    done = react("anthropic/claude-sonnet-5-5", *given)
    assert "temperature" in done.stderr and "without the seed or temperature" in done.stdout
    run = json.loads((tmp_path / "run/run.json").read_text())
    assert (run["dropped_settings"], len(model.requests)) == (["seed", "temperature"], 1)
    call = stored(tmp_path / "run", name="trajectory.json")["steps"][1]
    assert call["extra"]["parameters"] == {"max_tokens": 999}


@pytest.mark.parametrize(
    ("name", "grid", "refused"),
    [
        ("anthropic/claude-sonnet-5-5", {"model_args.temperature": [0, 0.5]}, True),
        ("openai/responses/gpt-6.2-sol", {"seed": [1, 2]}, True),
        ("anthropic/claude-sonnet-5-5", {"model_args.max_tokens": [500, 900]}, False),
        ("scripted", {"model_args.temperature": [0, 0.5], "seed": [1, 2]}, False),
    ],
)
def test_m6_only_a_study_with_identical_arms_is_refused(model, tmp_path, name, grid, refused):
    study = {"agents": ["react"], "model": name, "base_url": model.url, "seed": 0, "grid": grid}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    done = cli("study", tmp_path / "study.yaml", "--dry-run")
    assert (done.returncode, "would be identical" in done.stderr) == (2 * refused, refused)
    assert not model.requests


def test_m7_openrouter_gets_its_reasoning_back_and_its_own_cost_is_used(react, model, tmp_path):
    details = [{"type": "reasoning.encrypted", "data": "sealed", "format": "google-gemini-v1"}]
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "cost": 0.25}
    model.replies = [
        says(None, call, usage=usage, reasoning_details=details)
        for call in (("bash", {"command": "ls"}), ("finish", {}))
    ]
    assert react("openrouter/google/unlisted", "--budget", "9").returncode == 0
    assert model.requests[1]["messages"][2]["reasoning_details"] == details
    assert stored(tmp_path / "run")["cost_usd"] == 0.5


def gemini_quota(quota, delay):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": delay}]
    return fails(
        429, "You exceeded your current quota. Quota exceeded for metric: x", {"details": details}
    )


@pytest.mark.parametrize(
    ("name", "empty"),
    [
        ("scripted", fails(429, "Top up.", {"code": "credit_balance_exhausted"}, **NOW)),
        ("scripted", fails(429, "Limit.", {"code": "project_spend_limit_exceeded"}, **NOW)),
        ("gemini/gemini-2.5-pro", gemini_quota("GenerateRequestsPerDayPerProjectPerModel", "0s")),
    ],
)
def test_m8_an_empty_account_stops_the_run_at_once(react, model, name, empty):
    model.replies = [empty]
    done = react(name, "--repeats", "3", "--workers", "1")
    assert (done.returncode, "no credit or quota" in done.stderr, len(model.requests)) == (
        2,
        True,
        1,
    )


def test_m8_geminis_delay_is_read(react, model, tmp_path):
    model.replies = [gemini_quota("GenerateRequestsPerMinutePerProjectPerModel", "5000s")]
    react("gemini/gemini-2.5-pro")
    assert (stored(tmp_path / "run")["status"], len(model.requests)) == ("error", 1)


def test_m8_errors_in_a_row_stop_the_run_and_it_resumes(react, model, tmp_path):
    model.replies = [fails(503, "down for the day", **{"Retry-After": "9999"})]
    more = ("--repeats", "7", "--workers", "1")
    done = react("scripted", *more)
    assert re.search(r"5 errors in a row.*down for the day", done.stdout)
    assert (done.returncode, len(model.requests)) == (1, 5)
    model.replies = [FINISH]
    assert (react("scripted", *more).returncode, reported(tmp_path / "run")[0]["graded"]) == (0, 7)


BILLED = {
    "gemini/gemini-2.5-pro": {
        "candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}],
        "usageMetadata": {"promptTokenCount": 1000, "thoughtsTokenCount": 100, "totalTokenCount": 1100},
    },
    "openai/responses/gpt-6.2-sol": {
        "id": "r", "object": "response", "created_at": 1, "model": "m", "status": "completed",
        "output": [{"type": "reasoning", "id": "r", "summary": []}],
        "usage": {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100},
    },
}  # fmt: skip


@pytest.mark.parametrize("name", BILLED)
def test_m9_a_reply_with_usage_and_no_message_is_paid_for(react, model, tmp_path, name):
    model.replies = [Response(BILLED[name], headers=NOW)]
    react(name, "--max-steps", "2", "--price", "2,10")
    [summary] = reported(tmp_path / "run")
    assert (summary["graded"], summary["total_cost_usd"], len(model.requests)) == (1, 0.006, 2)


def test_m9_a_call_that_may_have_been_billed_counts_against_the_budget(react, model, tmp_path):
    model.replies = [fails(504, "upstream timed out", **NOW), LOOK]
    react("scripted", "--price", "1000,0", "--budget", "1.2")
    [summary] = reported(tmp_path / "run")
    assert (summary["total_cost_usd"], len(model.requests)) == (1, 2)
    assert 0.2 < summary["unconfirmed_cost_usd"] < 1.2


def test_m10_a_cut_prompt_is_named_and_recorded(react, model, tmp_path):
    model.replies = [says(None, ("bash", {"command": "seq 3000"})), FINISH]
    done = react("scripted")
    assert "OLLAMA_CONTEXT_LENGTH" in done.stderr and "cut the prompt" in done.stdout
    assert stored(tmp_path / "run")["cut_prompts"] == 1


@pytest.mark.parametrize("drips", [False, True])
def test_m11_a_hang_is_off_the_clock_and_then_an_error(react, tmp_path, drips):
    over, held = threading.Event(), []

    def hang(listener):
        while not over.wait(0.1):
            try:
                held.append(listener.accept()[0])
                held[-1].sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n" * drips)
            except BlockingIOError:
                for connection in held * drips:
                    connection.sendall(b" ")

    task = tiny_task(limits={"episode_seconds": 1}).model_dump(mode="json", by_alias=True)
    (tmp_path / "task.yaml").write_text(yaml.safe_dump(task))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        (server := threading.Thread(target=hang, args=(listener,))).start()
        more = ("--tasks", tmp_path / "task.yaml", "--model-arg", "timeout=1.5", "--price", "2,10")
        react("scripted", *more, url=f"http://127.0.0.1:{listener.getsockname()[1]}")
        over.set()
        server.join()
    result = stored(tmp_path / "run")
    assert (result["status"], len(held), result["unconfirmed_cost_usd"] > 0) == ("error", 3, True)


@pytest.mark.parametrize("ending", ["abort", "error"])
def test_m12_an_aborted_reply_is_asked_for_again_and_uses_no_step(react, model, tmp_path, ending):
    model.replies = [says(None, ending=ending), SOLVE, FINISH]
    react("scripted", "--price", "2,10")
    result = stored(tmp_path / "run")
    assert (result["success"], result["steps"], result["cost_usd"]) == (True, 1, 0.009)


def doctor(model, name):
    done = cli(
        "doctor", "--model", name, "--base-url", model.url, "--model-arg", "api_key=key", "--json"
    )
    return done.returncode, {one["check"]: one["ok"] for one in json.loads(done.stdout)["checks"]}


def test_the_doctor_finds_a_model_in_order_with_two_calls(model):
    usage = {
        "prompt_tokens": 6000,
        "completion_tokens": 9,
        "prompt_tokens_details": {"cached_tokens": 5000},
    }
    model.replies = [
        says(None, ("bash", {"command": "true"}), usage=usage),
        says("done", usage=usage),
    ]
    checks = ("key", "tool calls", "price", "context window", "caching")
    assert doctor(model, "anthropic/claude-sonnet-5-5") == (0, dict.fromkeys(checks, True))
    assert len(model.requests) == 2


def test_the_doctor_names_each_gap(model):
    model.replies = [says("done", usage={"prompt_tokens": 4096, "completion_tokens": 1})]
    gaps = {
        "key": True,
        "tool calls": None,
        "price": None,
        "context window": False,
        "caching": None,
    }
    assert doctor(model, "scripted") == (1, gaps)
    model.replies = [fails(401, "Incorrect API key")]
    assert doctor(model, "scripted") == (1, {"key": False})
