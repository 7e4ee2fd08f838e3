"""A user's own agent."""

import pytest
import yaml

from tests.support import RIGHT, cli, make_agent, run_arguments, stored, tiny_task, writing

SOLVE = f"episode.step(Bash({writing(RIGHT)!r}))"


@pytest.fixture
def play(one_backend, tmp_path):
    def run(body, manifest="", *more, limits=None):
        suite = tmp_path / "tasks.yaml"
        suite.write_text(
            yaml.safe_dump(tiny_task(limits=limits).model_dump(mode="json", by_alias=True))
        )
        agent = make_agent(tmp_path / "my agent", f"def run(episode):\n    {body}\n", manifest)
        done = cli(
            *run_arguments(one_backend, tmp_path / "run", "--agent", agent, *more, tasks=suite)
        )
        assert done.returncode == 0, done.stderr
        return stored(tmp_path / "run")

    return run


def test_returning_is_exit(play):
    body = f"assert episode.options == {{'k': 2}} and episode.reference is None; {SOLVE}"
    result = play(body, "options: {k: 1}", "--agent-option", "k=2")
    assert (result["success"], result["ended_by"], result["cost_usd"]) == (True, "exit", 0)
    assert (result["agent"], result["privileges"]) == ("my agent", [])


def test_what_a_crashed_agent_left_is_graded(play):
    result = play(f"{SOLVE}; 1 / 0")
    assert (result["status"], result["success"], result["ended_by"]) == (
        "graded",
        True,
        "agent_crash",
    )
    assert "ZeroDivisionError" in result["crash"]
    assert result["error"] is None


def test_an_agent_that_hangs_is_graded(play):
    result = play(f"{SOLVE}; __import__('time').sleep(600)", limits={"episode_seconds": 2})
    assert (result["success"], result["ended_by"]) == (True, "max_time")


def test_steps_past_the_limit_raise(play):
    result = play("while True: episode.step(Bash('true'))", "", "--max-steps", "3")
    assert (result["steps"], result["ended_by"], result["label"]) == (3, "max_steps", "E5")


def test_an_agent_that_wrecks_its_sandbox_has_failed(play):
    result = play(f"{SOLVE}; episode.step(Bash('rm -rf /usr'))")
    assert (result["status"], result["success"], result["label"]) == ("graded", False, "E5")


@pytest.mark.parametrize(
    ("code", "manifest", "message"),
    [
        ("def run(episode): pass", "privilege: [reference]", "Did you mean 'privileges'"),
        ("def go(episode): pass", "", "has no function 'run'"),
        ("import no_such_module", "", "No module named 'no_such_module'"),
    ],
)
def test_a_broken_agent_is_named(tmp_path, code, manifest, message):
    done = cli("run", "--agent", make_agent(tmp_path / "agent", code, manifest))
    assert done.returncode == 2
    assert message in done.stderr
    assert "agent.yaml" in done.stderr


def test_an_async_agent_is_awaited(one_backend, tmp_path):
    agent = make_agent(tmp_path / "agent", f"async def run(episode): {SOLVE}")
    cli(*run_arguments(one_backend, tmp_path / "run", "--agent", agent, "--task", "train"))
    assert stored(tmp_path / "run")["success"]
