"""Agents that are a command in the sandbox, or a function named on the command line."""

import json

import pytest
import yaml

from tests.support import RIGHT, cli, run_arguments, stored, tiny_task, writing
from tests.support.servers import says

ASK = """curl -sf $OPENAI_BASE_URL/chat/completions -H "Authorization: Bearer $OPENAI_API_KEY" -d '{"messages": [{"role": "user", "content": "Hi"}]}'"""


@pytest.fixture
def play(one_backend, model, tmp_path):
    def run(manifest, *more, limits=None, backend=one_backend):
        (tmp_path / "agent").mkdir()
        (tmp_path / "agent/agent.yaml").write_text(yaml.safe_dump(manifest))
        (tmp_path / "agent/.env").write_text("KEY=private")
        (tmp_path / "task.yaml").write_text(
            yaml.safe_dump(tiny_task(limits=limits).model_dump(mode="json", by_alias=True))
        )
        model.replies = [says("An answer.")]
        more += ("--agent", tmp_path / "agent", *model.arguments, "--price", "2,10")
        return cli(
            *run_arguments(backend, tmp_path / "run", *more, tasks=tmp_path / "task.yaml"),
            variables={"OPENAI_API_KEY": "the-real-key"},
        )

    return run


def test_a_command_gets_the_prompt_and_the_gateway(play, backend, tmp_path):
    manifest = {
        "install": "printf '#!/bin/sh\\necho installed' > /usr/local/bin/tool; chmod +x /usr/local/bin/tool",
        "command": f'tool; {ASK}; ls -A $AGENT_FOLDER; env; cmp $PROMPT_FILE <(echo "$PROMPT"); {writing(RIGHT)}',
        "options": {"style": "brief"},
    }
    play(manifest, backend=backend)
    result, said = (
        stored(tmp_path / "run"),
        stored(tmp_path / "run", name="trajectory.json")["extra"]["agent_output"],
    )
    assert (result["success"], result["ended_by"], result["cost_usd"], result["steps"]) == (
        True,
        "exit",
        0.003,
        1,
    )
    for part in (
        "installed",
        "An answer.",
        "Train on the moons",
        "MODEL=scripted",
        "OPTION_STYLE=brief",
        "OPENAI_API_KEY=[hidden]",
    ):
        assert part in said
    assert "the-real-key" not in said and ".env" not in said


@pytest.mark.parametrize(
    ("command", "more", "limits", "ended_by", "calls"),
    [
        (f"while :; do {ASK}; done", ["--max-steps", "3"], None, "max_steps", 3),
        (f"while :; do {ASK}; done", ["--max-cost", "0.005"], None, "max_cost", 2),
        ("echo stuck here; sleep 600", [], {"episode_seconds": 3}, "max_time", 0),
        ("echo stuck here; exit 3", [], None, "agent_crash", 0),
    ],
    ids=["steps", "cost", "hang", "crash"],
)
def test_limits_bind_a_command_and_what_it_left_is_graded(
    play, model, tmp_path, command, more, limits, ended_by, calls
):
    play({"command": f"{writing(RIGHT)}; {command}"}, *more, limits=limits)
    result = stored(tmp_path / "run")
    assert (result["success"], result["ended_by"], len(model.requests)) == (True, ended_by, calls)
    assert calls or "stuck here" in json.dumps(stored(tmp_path / "run", name="trajectory.json"))
    assert ended_by != "agent_crash" or "status 3.\nstuck here" in result["crash"]


def test_a_failed_install_stops_the_run_and_is_nobodys_failure(play, tmp_path):
    done = play({"install": "echo no such tool; false", "command": "true"})
    assert (done.returncode, "no such tool" in done.stderr) == (1, True)
    assert not list(tmp_path.glob("run/episodes/*/*/result.json"))


@pytest.mark.parametrize("name", ["mine.solver:solve", "mine/solver.py:solve"])
def test_a_function_is_an_agent(one_backend, tmp_path, name):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/solver.py").write_text(
        f"from mlagentbench import Bash\ndef solve(episode): episode.step(Bash({writing(RIGHT)!r}))"
    )
    cli(
        *run_arguments(one_backend, tmp_path / "run", "--agent", name, "--task", "train"),
        cwd=tmp_path,
    )
    assert stored(tmp_path / "run")["success"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere:run"], "No module named 'nowhere'"),
        (["json:run"], "json has no function 'run'"),
        (["opendevin"], "openhands needs a model"),
        (["swe-agent", "--agent-option", "checkout=/no/such"], "/no/such is not a folder"),
    ],
)
def test_a_wrong_agent_is_named(arguments, message):
    done = cli("run", "--agent", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
