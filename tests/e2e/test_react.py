"""react, through litellm, against a scripted server."""

import json
import re

import pytest

from tests.support import RIGHT, cli, run_arguments, stored, writing
from tests.support.servers import fails, says

SOLVE = says(None, ("bash", {"command": writing(RIGHT)}))
FINISH = says(None, ("finish", {}))


@pytest.fixture
def react(model, one_backend, tmp_path):
    def run(*more, task="train", **keywords):
        arguments = run_arguments(
            one_backend, tmp_path / "run", "--task", task, *model.arguments, *more
        )
        return cli(*arguments, **keywords)

    return run


def test_it_solves_a_real_task_at_the_exact_cost(model, backend, tmp_path):
    command = (
        "python subword_nmt/learn_bpe.py -s 150 --min-frequency 3 < data/article.txt > codes.bpe"
    )
    model.replies = [
        says("First the README.", ("bash", {"command": "cat README.md"})),
        says("It needs tqdm. <execute_bash>pip install tqdm</execute_bash>"),
        says(None, ("ipython", {"code": "import tqdm; print('tqdm', 'is here')"})),
        says(f"<execute_ipython>\nopen('run.sh', 'w').write({command!r})\n</execute_ipython>"),
        says("<execute_bash>exit</execute_bash>"),
    ]
    run, task = tmp_path / "run", "subword-nmt-learn"
    more = ["--agent", "react", "--task", task, "--price", "3,15", *model.arguments]
    done = cli(*run_arguments(backend, run, *more, tasks="starter"))

    assert done.returncode == 0, done.stderr
    seen = [request["messages"][-1] for request in model.requests]
    assert (seen[1]["role"], seen[2]["role"]) == ("tool", "user")
    assert "Subword Neural Machine Translation" in seen[1]["content"]
    assert "Successfully installed tqdm" in seen[2]["content"]
    assert seen[3]["content"] == "tqdm is here\n"
    result = stored(run, task)
    assert (result["success"], result["ended_by"], result["steps"]) == (True, "exit", 4)
    assert (result["tokens"]["input"], result["tokens"]["output"]) == (5000, 500)
    assert result["cost_usd"] == 0.0225
    steps = stored(run, task, "trajectory.json")["steps"][1:]
    assert [step["metrics"]["cost_usd"] for step in steps] == [0.0045] * 5
    assert (run / "episodes" / task / "1/run.sh").read_text() == command
    assert "$0.0225" in done.stdout
    assert str(run) in done.stdout


def test_it_waits_out_a_rate_limit_and_an_outage(model, react, tmp_path):
    model.replies = [
        fails(429, "slow down", **{"Retry-After": "0"}),
        fails(503, "busy"),
        SOLVE,
        FINISH,
    ]
    assert react().returncode == 0
    result = stored(tmp_path / "run")
    assert (result["success"], result["tokens"]["input"], result["cost_usd"]) == (True, 2000, None)


def test_an_outage_that_lasts_is_not_the_agents_failure(model, react, tmp_path):
    model.replies = [SOLVE, fails(500, "down", **{"Retry-After": "0"})]
    assert react().returncode == 1
    result = stored(tmp_path / "run")
    assert (result["status"], result["success"], result["label"]) == ("error", None, None)
    model.replies, model.requests = [SOLVE, FINISH], []
    assert react().returncode == 0
    assert stored(tmp_path / "run")["success"]


@pytest.mark.parametrize(
    ("refusal", "said"),
    [
        (fails(401, "Incorrect API key provided: sk-very-secret"), "Incorrect API key"),
        (fails(404, "The model `scripted` does not exist"), "does not exist"),
        (fails(429, "You exceeded your current quota"), "current quota"),
    ],
)
def test_a_wrong_key_or_name_stops_the_run_at_once(model, react, tmp_path, refusal, said):
    model.replies = [refusal]
    done = react("--workers", "1", task="*", variables={"OPENAI_API_KEY": "sk-very-secret"})
    assert (done.returncode, model.keys) == (2, ["Bearer sk-very-secret"])
    assert said in done.stderr
    assert "sk-very-secret" not in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.glob("run/episodes/*"))


def test_with_no_model_it_says_how_to_give_one():
    done = cli("run", "--agent", "react")
    assert done.returncode == 2
    assert "--model" in done.stderr
    assert len(done.stderr.splitlines()) < 10


def test_it_keeps_within_a_window_that_it_was_not_told_of(model, react, tmp_path):
    script = iter(
        [*(says(None, ("bash", {"command": f"seq {n} 2000"})) for n in range(6)), SOLVE, FINISH]
    )

    def answer(request):
        too_long = len(json.dumps(request["messages"])) > 14_000
        return (
            fails(400, "This model's maximum context length is 4096 tokens")
            if too_long
            else next(script)
        )

    model.replies = [answer]
    assert react().returncode == 0
    assert stored(tmp_path / "run")["success"]
    sent = [json.dumps(request["messages"]) for request in model.requests]
    assert len(set(sent)) == len(sent) > 8
    assert all("Train on the moons data" in messages for messages in sent)


def test_it_keeps_within_a_known_window(model, react):
    model.replies = [says(None, ("bash", {"command": f"seq {n} 2000"})) for n in range(12)]
    assert react("--agent-option", "context_window=3000", "--max-steps", "12").returncode == 0
    assert max(len(json.dumps(request["messages"])) for request in model.requests) < 3000 * 4


def test_a_prompt_that_never_fits_ends_the_episode(model, react, tmp_path):
    model.replies = [fails(400, "prompt is too long: 900 tokens > 10 maximum")]
    assert react().returncode == 0
    result = stored(tmp_path / "run")
    assert (result["ended_by"], result["label"], len(model.requests)) == ("context", "E5", 1)


def test_a_bad_call_is_answered_and_charged(model, react, tmp_path):
    model.replies = [says(None, ("bash", "{oops"), ("browse", {})), says(""), SOLVE, FINISH]
    assert react("--price", "1,0").returncode == 0
    first, second = model.requests[1]["messages"][-2:]
    assert "must be a JSON object" in first["content"]
    assert "no tool 'browse'" in second["content"]
    result = stored(tmp_path / "run")
    assert (result["success"], result["cost_usd"]) == (True, 0.004)


def test_a_model_with_no_tools_gets_tags(model, react, tmp_path):
    text = iter(
        [says(f"<execute_bash>{writing(RIGHT)}</execute_bash>"), says("<execute_bash>exit")]
    )
    model.replies = [
        lambda asked: fails(400, "it does not support tools") if "tools" in asked else next(text)
    ]
    assert react().returncode == 0
    assert stored(tmp_path / "run")["success"]


def test_the_cost_limit_ends_the_episode_and_it_is_graded(model, react, tmp_path):
    model.replies = [SOLVE]
    assert react("--price", "1000,0", "--max-cost", "2.5").returncode == 0
    result = stored(tmp_path / "run")
    assert (result["ended_by"], result["cost_usd"], result["success"]) == ("max_cost", 3.0, True)


def test_the_budget_holds_across_a_resume(model, react, tmp_path):
    model.replies = [SOLVE]
    for _ in range(2):
        done = react("--price", "1000,0", "--budget", "2")
        assert (done.returncode, len(model.requests)) == (1, 2)
        assert "INCOMPLETE" in done.stdout
        assert re.search(r"cost +\$2.00", done.stdout)


def test_a_dollar_limit_needs_a_price(model, react):
    done = react("--budget", "1")
    assert (done.returncode, model.requests) == (2, [])
    assert "--price" in done.stderr


def test_a_tag_and_a_call_in_one_reply_are_both_taken(model, react, tmp_path):
    twice = says(
        "\ud83d <execute_bash>echo x >> f</execute_bash>", ("bash", {"command": "echo x >> f"})
    )
    last = says(
        f"<execute_bash>test $(wc -l < f) = 1 && {writing(RIGHT)}</execute_bash>", ("finish", {})
    )
    model.replies = [twice, last]
    assert react().returncode == 0
    assert stored(tmp_path / "run")["success"]


def test_an_option_of_the_wrong_type_is_bad_input(react):
    done = react("--agent-option", "context_window=8k")
    assert (done.returncode, "not '8k'" in done.stderr) == (2, True)


def test_a_model_in_a_rut_is_told_and_never_sees_what_it_imagined(model, react):
    model.replies = [says("<execute_bash>ls</execute_bash> It printed: imagined.py")]
    react("--max-steps", "4")
    last = model.requests[-1]["messages"]
    assert len(last) == 4
    assert "3 times in a row" in last[-1]["content"]
    assert "imagined" not in str(last)
