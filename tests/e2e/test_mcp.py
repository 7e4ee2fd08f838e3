"""`mlagentbench mcp`, through the official SDK's client."""

import asyncio
import json
import os
import subprocess

from mcp import Client, StdioServerParameters

from tests.support import RIGHT, command_line, run_arguments, stored, writing


def command(backend, out, *more):
    return command_line("mcp", *run_arguments(backend, out, "--task", "train", *more)[1:])


def converse(line, *calls):
    """The server's tools, and its answer to each call."""

    async def talk():
        async with Client(
            StdioServerParameters(command=line[0], args=line[1:], env=dict(os.environ))
        ) as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            return tools, [(await client.call_tool(*call)).content[0].text for call in calls]

    return asyncio.run(talk())


def test_a_client_plays_an_episode_that_is_stored_like_any_other(one_backend, tmp_path):
    tools, (task, cell, refused, _, verdict, late) = converse(
        command(one_backend, tmp_path),
        ("task", {}),
        ("ipython", {"code": "6 * 7"}),
        ("bash", {"command": "ls", "timeout": -1}),
        ("bash", {"command": writing(RIGHT)}),
        ("finish", {}),
        ("bash", {"command": "ls"}),
    )
    assert tools == {"task", "bash", "ipython", "finish"}
    assert "Train on the moons" in task and "<execute_bash>" not in task
    assert (cell, "positive number" in refused, "PASS" in verdict, "over" in late) == (
        "42\n",
        True,
        True,
        True,
    )
    result = stored(tmp_path)
    assert (result["agent"], result["success"], result["steps"], result["cost_usd"]) == (
        "mcp",
        True,
        2,
        None,
    )


def test_the_step_limit_ends_it_and_a_run_gains_attempts(one_backend, tmp_path):
    line = command(one_backend, tmp_path, "--max-steps", "1")
    assert "FAIL E5" in converse(line, ("bash", {"command": "ls"}))[1][0]
    left = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (left.returncode, left.stdout) == (0, "")
    assert [stored(tmp_path, attempt=n)["ended_by"] for n in (1, 2)] == ["max_steps", "exit"]
    assert json.loads((tmp_path / "run.json").read_text())["repeats"] == 2
