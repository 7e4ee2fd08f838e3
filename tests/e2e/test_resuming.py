import pytest

from mlagentbench.models.meter import Budget
from mlagentbench.runs.ledger import Ledger, Spending, read_spending
from tests.support import (
    RIGHT,
    asking_agent,
    cli,
    make_agent,
    own_suite,
    reported,
    run_arguments,
    stored,
    writing,
)
from tests.support.servers import fails, says


def test_an_unfinished_episodes_calls_count_against_the_budget(one_backend, model, tmp_path):
    model.replies = [says("<execute_bash>ls"), says("<execute_bash>pwd")]
    more = ["--task", "train", "--price", "1,10", "--max-steps", 3, *model.arguments]
    arguments = run_arguments(one_backend, tmp_path, *more)
    for _ in range(2):
        done = cli(*arguments, "--budget", 0.004)
        assert (done.returncode, len(model.requests)) == (1, 2)
    assert "could end from 0.0% to 100.0%" in done.stdout
    assert cli(*arguments, "--budget", 0.01).returncode == 0
    [run] = reported(tmp_path)
    assert (run["total_cost_usd"], run["cost_per_episode_usd"]) == (0.01, 0.006)


def test_an_infrastructure_error_is_in_no_rate_and_is_run_again(one_backend, model, tmp_path):
    right = says(writing(RIGHT))
    model.replies = [right, fails(503, "down", **{"Retry-After": "5000"}), right]
    more = ["--agent", asking_agent(tmp_path / "agent"), "--task", "train", "--repeats", 2]
    arguments = run_arguments(
        one_backend, tmp_path / "run", *more, "--workers", 1, *model.arguments
    )
    assert cli(*arguments).returncode == 1
    [run] = reported(tmp_path / "run")
    assert (run["graded"], run["errors"], run["complete"]) == (1, 1, False)
    assert (run["success_rate"], run["bounds"]["strict"]) == (1, [0.5, 1])
    assert cli(*arguments).returncode == 0
    assert (stored(tmp_path / "run", attempt=2)["success"], len(model.requests)) == (True, 3)


def test_each_change_that_could_alter_results_is_refused_by_name(one_backend, model, tmp_path):
    model.replies, suite = [says("true")], own_suite(tmp_path / "suite")
    agent, run = asking_agent(tmp_path / "agent"), tmp_path / "run"
    more = ["--agent", agent, "--task", "train", "--model-arg", "temperature=0", *model.arguments]
    arguments = run_arguments(one_backend, run, *more, tasks=suite)
    cli(*arguments, "--model-arg", "api_key=sk-first-secret")
    before = (run / "run.json").read_text()
    assert "sk-first-secret" not in before

    def refusal(*changes):
        done = cli(*arguments, *changes)
        assert (done.returncode, (run / "run.json").read_text()) == (2, before)
        return done.stderr

    said = refusal("--model-arg", "temperature=1", "--network", "none", "--seed", 3)
    assert "model_args.temperature was 0, and is now 1" in said
    assert "network was 'registries', and is now 'none'" in said
    assert "seed was None, and is now 3" in said
    edits = {
        suite: ("12 epochs", "13 epochs", "in its request, inputs or repository: instruction\n"),
        suite.parent / "repo/train.py": ("0.1", "0.2", "inputs or repository: train.py\n"),
        agent / "agent.py": ("user", "system", "the agent's own files have changed: agent.py\n"),
    }
    for file, (old, new, message) in edits.items():
        file.write_text((text := file.read_text()).replace(old, new))
        assert message in refusal()
        file.write_text(text)
    harmless = ["--workers", 2, "--model-arg", "api_key=sk-second-secret", "--task", "library"]
    assert "1 episode to run" in cli(*arguments, *harmless).stderr


def test_a_folder_with_other_files_is_left_alone(one_backend, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    done = cli(*run_arguments(one_backend, tmp_path, "--agent", "nop"))
    assert (done.returncode, [file.name for file in tmp_path.iterdir()]) == (2, ["thesis.tex"])


def test_episodes_run_at_the_same_time(one_backend, tmp_path):
    code = "import threading\nall_here = threading.Barrier(3)\ndef run(episode):\n    all_here.wait(120)"
    more = ["--agent", make_agent(tmp_path / "agent", code), "--task", "train", "--repeats", 3]
    done = cli(*run_arguments(one_backend, tmp_path / "run", *more, "--workers", 3))
    assert reported(tmp_path / "run")[0]["ended_by"] == {"exit": 3}
    assert "[1/3, about " in done.stderr
    assert "\x1b" not in done.stderr + done.stdout


@pytest.mark.parametrize("cut", range(0, 32, 5))
def test_a_ledger_goes_on_after_a_line_that_was_cut_short(tmp_path, cut):
    ledger = Ledger(tmp_path, Budget(None))
    ledger.close_call(ledger.open_call(0.5), 2)
    ledger.open_call(0.25)
    ledger.open_call(64)
    log = tmp_path / "spending.log"
    log.write_bytes(log.read_bytes()[: 64 + cut])
    assert read_spending(tmp_path) == Spending(2, 0.25)
    ledger = Ledger(tmp_path, Budget(None))
    ledger.close_call(ledger.open_call(0.5), 1)
    assert read_spending(tmp_path) == Spending(3, 0.25)
