import json
import os
import pty
import subprocess

import pytest
import yaml

from mlagentbench import InputError, load_results
from mlagentbench.runs.options import RunRequest
from mlagentbench.runs.study.file import load_study
from tests.support import RIGHT, TINY, asking_agent, cli, command_line, own_suite, reported, writing
from tests.support.servers import fails, says


@pytest.fixture
def write(tmp_path, model):
    asking_agent(tmp_path / "asking")

    def write(**fields):
        common = {"tasks": str(TINY), "task": "train", "network": "registries", "out": "out"}
        server = {"base_url": model.url, "price": "1,10", "agents": ["asking"], "models": ["big"]}
        (file := tmp_path / "study.yaml").write_text(yaml.safe_dump(common | server | fields))
        return file

    return write


def arms(file):
    return {arm.folder.name: arm.options for arm in load_study(file, RunRequest()).plans}


def test_a_grid_is_run_reported_and_resumed(write, one_backend, model, tmp_path):
    model.replies = [lambda asked: says(writing(RIGHT) if asked["model"] == "big" else "true")]
    models = ["big", {"model": "small", "price": [0.1, 1]}]
    fields = {"agents": ["asking", "nop"], "models": models, "sandbox": one_backend}
    done = cli("study", write(**fields, repeats=2))
    assert done.returncode == 0, done.stderr
    runs = {run["title"]: run for run in reported(tmp_path / "out")}
    assert {title: (run["solved"], run["total_cost_usd"]) for title, run in runs.items()} == {
        "asking · big": (2, 0.004),
        "asking · small": (0, 0.0004),
        "nop": (0, 0),
    }
    assert [run["on_frontier"] for run in runs.values()] == [True, False, False]
    assert "3 episodes to run" in cli("study", write(**fields, repeats=3)).stderr
    assert len(model.requests) == 6
    refused = cli("study", write(**fields, max_steps=2))
    assert (refused.returncode, "max_steps was 30, and is now 2" in refused.stderr) == (2, True)


def test_one_budget_covers_all_arms_even_those_that_have_left(write, one_backend, model, tmp_path):
    model.replies = [says("true")]
    fields = {"sandbox": one_backend, "workers": 1, "repeats": 3, "budget": "$0.008"}
    assert cli("study", write(**fields, models=["a", "b"])).returncode == 1
    with pytest.warns(UserWarning, match="is incomplete: 2 of 3"):
        finished = {(row["model"], row["attempt"]) for row in load_results(tmp_path / "out")}
    assert finished == {("a", 1), ("b", 1), ("a", 2), ("b", 2)}
    assert "The budget of $0.0080 is spent" in cli("study", write(**fields, models=["c"])).stdout
    assert len(model.requests) == 4


def test_a_dry_run_gives_the_most_that_it_can_cost_and_does_nothing(write, model, tmp_path):
    def plan(**fields):
        file = write(agents=["asking", "nop"], models=["a", "b"], repeats=5, **fields)
        return json.loads(cli("study", file, "--dry-run", "--json").stdout)

    assert (plan()["to_run"], plan()["max_cost_usd"]) == (15, None)
    assert plan(max_cost=0.5)["max_cost_usd"] == 5
    assert plan(max_cost=0.5, budget=2)["max_cost_usd"] == 2
    assert "It can cost at most $2.00" in cli("study", tmp_path / "study.yaml", "--dry-run").stdout
    assert not model.requests
    assert not (tmp_path / "out").exists()


def test_a_terminal_gets_a_live_view(write, one_backend):
    ours, theirs = pty.openpty()
    command = command_line("study", write(agents=["nop", "oracle"], sandbox=one_backend, budget=1))
    terminal = {**os.environ, "TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(command, stderr=theirs, stdout=subprocess.DEVNULL, env=terminal):
        os.close(theirs)
        seen = b""
        with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):
            while True:
                seen += screen.read(4096)
    assert b"\x1b[2K" in seen
    assert b"1/1, 1 solved" in seen
    assert b"$0.00 of $1.00 spent" in seen


def test_options_are_layered_and_arms_are_named_by_their_own(write):
    found = arms(
        write(
            max_steps=5,
            model_args={"top_p": 1},
            agents=[{"agent": "react", "max-steps": 7, "options": {"tools": False}}],
            models=[{"model": "big", "model_args": {"max_tokens": 9}}],
            grid={"model_args.temperature": [0, "1e-1"]},
        )
    )
    assert list(found) == ["react-big-temperature=0", "react-big-temperature=1e-1"]
    last = found["react-big-temperature=1e-1"]
    assert (last.max_steps, last.agent_options) == (7, {"tools": False})
    assert last.model_args == {"top_p": 1, "max_tokens": 9, "temperature": 0.1}


def test_a_key_in_the_grid_is_not_in_a_folders_name(write):
    assert "sk-" not in str(list(arms(write(grid={"model_args.api_key": ["sk-1", "sk-2"]}))))


def test_a_file_saved_on_windows_reads_the_same(write):
    clean = arms(file := write())
    file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert arms(file) == clean


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"repeets": 2}, "Did you mean 'repeats'"),
        ({"agents": []}, "name at least one"),
        ({"agents": ["raect"]}, "Did you mean 'react'"),
        ({"agents": [{"max_steps": 3}]}, "entry 1: it needs the key 'agent'"),
        ({"agents": ["react", {"agent": "react", "max_steps": 3}]}, "give an entry a 'name'"),
        ({"models": []}, "needs a model"),
        ({"grid": {"max_step": [1]}}, "Did you mean 'max_steps'"),
        ({"grid": {"max_steps": []}}, "grid"),
        ({"grid": {"temperature": [0]}}, "written model_args.temperature"),
        ({"grid": {"model_args.top_p": "0, 0.7"}}, "in brackets"),
        ({"grid": {"max_steps.x": [1]}}, "have keys of their own"),
        ({"agent": "nop"}, "both 'agent' and 'agents'"),
        ({"budget": -1}, "budget"),
        ({"price": {"inptu": 1}}, "unknown key 'inptu'"),
    ],
)
def test_a_mistake_is_named_with_its_file(write, fields, message):
    with pytest.raises(InputError, match=f"(?s)study.yaml.*{message}"):
        arms(write(**fields))


def test_an_edit_that_only_renames_an_arm_is_not_paid_for_again(write, one_backend, model):
    model.replies = [says("true")]
    cli("study", write(sandbox=one_backend))
    done = cli("study", write(sandbox=one_backend, grid={"max_steps": [10, 30]}))
    assert (done.returncode, len(model.requests)) == (0, 2)
    assert "No longer in the file" in cli("study", write(), "--dry-run").stderr


def test_an_arm_that_never_got_going_can_be_corrected(write, one_backend, model):
    model.replies = [fails(404, "no such model"), says("true")]
    for name, status in (("bgi", 2), ("big", 0)):
        file = write(sandbox=one_backend, models=[{"model": name, "name": "mine"}])
        assert cli("study", file).returncode == status


def test_a_dry_run_refuses_what_the_run_would(write, one_backend, tmp_path):
    suite = own_suite(tmp_path / "suite")
    cli("study", file := write(sandbox=one_backend, agents=["nop"], tasks=str(suite)))
    suite.write_text(suite.read_text().replace("--epochs: 12", "--epochs: 9"))
    assert "in its checks" in cli("study", file, "--dry-run").stderr


def test_leaving_out_what_was_planned_is_explained(write, one_backend, model):
    model.replies = [says("true")]
    cli(
        "study",
        write(sandbox=one_backend, task=["train", "long"], repeats=2, budget=0.001, workers=1),
    )
    done = cli("study", write(sandbox=one_backend))
    assert (done.returncode, len(model.requests)) == (1, 1)
    assert "begun with more than this: 2 repeats, long" in done.stdout


def test_a_grid_may_be_nested_or_dotted(write):
    below = {"extra_body": {"top_p": 1}}
    dotted = arms(write(model_args=below, grid={"model_args.extra_body.top_k": [1, 2]}))
    assert (
        arms(write(model_args=below, grid={"model_args": {"extra_body": {"top_k": [1, 2]}}}))
        == dotted
    )
    assert dotted["asking-big-top_k=2"].model_args == {"extra_body": {"top_p": 1, "top_k": 2}}


def test_an_agent_with_a_model_of_its_own_has_only_that(write):
    found = arms(write(agents=["asking", {"agent": "react", "model": "mine"}], models=["a", "b"]))
    assert list(found) == ["asking-a", "asking-b", "react-mine"]


def test_a_key_in_an_address_is_not_stored(write, model):
    [arm] = load_study(write(grid={"base_url": [f"{model.url}?key=sk-1"]}), RunRequest()).plans
    assert "sk-1" not in f"{arm.folder} {arm.settings('bwrap')}"
