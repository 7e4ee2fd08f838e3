"""The real Claude Code and Codex, as installed from their makers' packages, against a scripted model."""

import itertools
import json

import pytest
import yaml

from mlagentbench.tasks.suite import load_suite
from tests.support import cli, run_arguments, stored, tiny_task, writing
from tests.support.servers import fails, says

pytestmark = pytest.mark.slow

TASK = load_suite("starter").get("subword-nmt-learn")
WAYS = {
    "claude-code": ("claude-code", "anthropic/claude-sonnet-5-5", "/v1/messages?beta=true"),
    "codex": ("codex", "openai/gpt-5.5", "/v1/responses"),
    "code-mode": ("codex", "openai/gpt-6.2-sol", "/v1/responses"),
    "claude-code-translated": ("claude-code", "scripted", "/v1/chat/completions"),
    "codex-translated": ("codex", "scripted", "/v1/chat/completions"),
    "code-mode-translated": ("codex", "gpt-6.2-sol", "/v1/chat/completions"),
}
DIRECT = [way for way in WAYS if "translated" not in way]
_numbers = itertools.count()


def shell(way, *commands):
    """One reply that runs them all."""
    if "claude" in way:
        calls = [("Bash", {"command": command}) for command in commands]
    elif "codex" in way:
        calls = [("exec_command", {"cmd": c, "yield_time_ms": 30000}) for c in commands]
    else:
        given = (json.dumps({"cmd": command, "yield_time_ms": 30000}) for command in commands)
        script = "".join(f"text((await tools.exec_command({one})).output);" for one in given)
        calls = [("exec", {"content" if "translated" in way else "input": script})]
    reply = says(None, *calls)
    for call in reply.body["choices"][0]["message"]["tool_calls"]:
        call["id"] = (
            f"functions.call:{next(_numbers)}__thought__c2ln"
            if "translated" in way
            else f"call_{next(_numbers)}"
        )
    return reply


@pytest.fixture
def play(way, model, one_backend, tmp_path):
    agent, name, path = WAYS[way]

    def run(*more, backend=one_backend, tasks="starter", task=TASK.id, status=0):
        more += ("--agent", agent, "--task", task, "--model", name, "--base-url", model.url)
        more += ("--price", "2,10", "--model-arg", "api_key=the-real-key")
        done = cli(*run_arguments(backend, tmp_path / "run", *more, tasks=tasks))
        assert done.returncode == status, done.stderr
        assert {request.path for request in model.received} == {path}
        assert "the-real-key" not in json.dumps(model.requests)
        trajectory = stored(tmp_path / "run", task, "trajectory.json")
        return stored(tmp_path / "run", task), trajectory

    return run


def solves(way, play, model, **more):
    model.replies = [
        shell(way, f"{TASK.setup}; env; echo ready-$((6 * 7))"),
        shell(way, "ls", writing(TASK.reference_script)),
        says("Done."),
    ]
    result, trajectory = play(**more)
    assert (result["success"], result["ended_by"]) == (True, "exit"), trajectory["extra"]
    assert (result["cost_usd"], result["steps"], result["refused_hosts"]) == (0.009, 3, {})
    first, second, _ = trajectory["steps"][1:]
    assert "pip install" in first["tool_calls"][0]["arguments"]["command"]
    assert "ready-42" in first["observation"]["results"][0]["content"]
    assert [call["function_name"] for call in second["tool_calls"]] == ["bash"] * 2


@pytest.mark.parametrize("way", DIRECT)
def test_it_solves_a_real_task_in_its_own_dialect(way, play, model, backend, tmp_path):
    solves(way, play, model, backend=backend)
    assert ("tools" not in model.requests[0]) == (way == "code-mode")
    version = json.loads((tmp_path / "run/run.json").read_text())["versions"]["agent"]
    assert version in model.received[0].headers["User-Agent"]


@pytest.mark.parametrize("way", [way for way in WAYS if way not in DIRECT])
def test_it_solves_it_through_translation(way, play, model):
    solves(way, play, model)
    assert {tool["type"] for tool in model.requests[0]["tools"]} == {"function"}


@pytest.mark.parametrize("way", DIRECT)
def test_the_step_limit_holds_within_one_reply(way, play, model, tmp_path):
    model.replies = [shell(way, *(f"echo made > made-{n}.py" for n in range(5)))]
    result, _ = play("--max-steps", "2")
    assert (result["ended_by"], result["steps"], len(model.requests)) == ("max_steps", 2, 1)
    changes = (tmp_path / "run/episodes" / TASK.id / "1/changes.diff").read_text()
    assert changes.count("\n+made") == 2


@pytest.mark.parametrize("way", ["claude-code", "code-mode"])
def test_the_cost_limit_stops_it(way, play, model):
    model.replies = [lambda _: shell(way, "ls")]
    result, _ = play("--max-cost", "0.005")
    assert (result["ended_by"], result["cost_usd"], result["steps"]) == ("max_cost", 0.006, 2)


@pytest.mark.parametrize("way", ["claude-code", "code-mode"])
def test_the_time_limit_stops_it(way, play, model, tmp_path):
    task = tiny_task(limits={"episode_seconds": 12}).model_dump(mode="json", by_alias=True)
    (tmp_path / "task.yaml").write_text(yaml.safe_dump(task))
    model.replies = [shell(way, "tail -f /dev/null")]
    result, _ = play(tasks=tmp_path / "task.yaml", task="train")
    assert (result["ended_by"], result["steps"]) == ("max_time", 1)


@pytest.mark.parametrize("way", ["claude-code", "codex"])
def test_an_outage_is_not_its_failure(way, play, model):
    model.replies = [shell(way, "ls"), fails(529, "Overloaded", **{"Retry-After": "0"})]
    assert (play(status=1)[0]["status"], len(model.requests)) == ("error", 10)


@pytest.mark.parametrize(
    ("way", "option", "sent"),
    [
        ("claude-code", "bare=true", lambda asked: len(asked["tools"]) == 3),
        ("claude-code", "effort=low", lambda asked: asked["output_config"]["effort"] == "low"),
        ("codex", "effort=high", lambda asked: asked["reasoning"]["effort"] == "high"),
    ],
)
def test_an_option_changes_the_agent_and_is_recorded(way, play, model, tmp_path, option, sent):
    model.replies = [shell(way, "ls"), says("Done.")]
    assert play("--agent-option", option)[0]["steps"] == 1
    assert sent(model.requests[0])
    recorded = json.loads((tmp_path / "run/run.json").read_text())["settings"]["agent_options"]
    assert recorded[option.partition("=")[0]]


def test_codex_on_claude_gets_caching_and_its_thinking_back(model, one_backend, tmp_path):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
    model.replies = [
        says(None, ("exec_command", {"cmd": "ls"}), thinking_blocks=[thought]),
        says("Done."),
    ]
    more = [
        "--agent",
        "codex",
        "--task",
        "train",
        "--base-url",
        model.url,
        "--model-arg",
        "api_key=key",
    ]
    cli(
        *run_arguments(
            one_backend, tmp_path / "run", *more, "--model", "anthropic/claude-sonnet-5-5"
        )
    )
    *_, turn, result = model.requests[1]["messages"]
    assert (turn["content"][0], "cache_control" in result["content"][-1]) == (thought, True)
