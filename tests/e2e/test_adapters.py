"""The real outside agents, as installed from the package index, against a scripted model."""

import gzip
import json
import os
import shutil
import uuid
from pathlib import Path

import pytest
import yaml

from mlagentbench.tasks.suite import load_suite
from tests.support import ROOT, cli, run_arguments, stored
from tests.support.servers import fails, says

pytestmark = pytest.mark.slow

TASK = load_suite("starter").get("subword-nmt-learn")
SCRIPT = TASK.reference_script
CHECKOUT = os.environ.get("SWE_AGENT_CHECKOUT")


def shell(agent, command):
    return {
        "openhands": says(None, ("terminal", {"command": command, "security_risk": "LOW"})),
        "mini-swe-agent": says(None, ("bash", {"command": command})),
        "swe-agent": says("Next.", ("bash", {"command": command})),
    }.get(agent) or says(f"Run this:\n\n```bash\n{command}\n```\n")


def write(agent, path, text):
    """With the agent's own editor, where it has one."""
    create = {"command": "create", "path": path, "file_text": text}
    block = f"{os.path.relpath(path, TASK.root)}\n```\n<<<<<<< SEARCH\n=======\n{text}>>>>>>> REPLACE\n```\n"
    return {
        "openhands": says(None, ("file_editor", {**create, "security_risk": "LOW"})),
        "swe-agent": says("Next.", ("str_replace_editor", create)),
        "aider": says(block),
        "autogen": says(f"```python\nopen({path!r}, 'w').write({text!r})\n```"),
    }.get(agent) or shell(agent, f"cat > {path} <<'END'\n{text}END")


def finish(agent):
    return {
        "openhands": [says(None, ("finish", {"message": "Done."}))],
        "mini-swe-agent": [shell(agent, "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT")],
        "swe-agent": [says("Done.", ("submit", {}))],
        "autogen": [says("TERMINATE")],
        "aider": [],
    }[agent]


@pytest.fixture(params=["openhands", "mini-swe-agent", "aider", "autogen", "swe-agent"])
def agent(request):
    if request.param == "swe-agent" and not CHECKOUT:
        pytest.skip("set SWE_AGENT_CHECKOUT to a checkout of SWE-agent")
    return request.param


@pytest.fixture
def play(agent, model, one_backend, tmp_path):
    """Runs with a home and a working folder of its own, which must stay empty."""

    def run(*more, backend=one_backend):
        option = agent == "swe-agent" and f"checkout={CHECKOUT}"
        more += (
            "--agent",
            agent,
            "--task",
            TASK.id,
            *model.arguments,
            "--price",
            "2,10",
            *["--agent-option", option] * bool(option),
        )
        (home := tmp_path / "home").mkdir()
        key = uuid.uuid4().hex
        done = cli(
            *run_arguments(backend, tmp_path / "run", *more, tasks="starter"),
            cwd=home,
            variables={"OPENAI_API_KEY": key},
        )
        assert done.returncode == 0, done.stderr
        assert list(home.iterdir()) == [] and set(model.keys) == {f"Bearer {key}"}
        for file in filter(Path.is_file, (tmp_path / "run").rglob("*")):
            unpack = gzip.decompress if file.suffix == ".gz" else bytes
            assert key.encode() not in unpack(file.read_bytes()), file
        return stored(tmp_path / "run", TASK.id), stored(
            tmp_path / "run", TASK.id, "trajectory.json"
        )

    return run


def test_it_solves_a_real_task_at_the_exact_cost_and_leaves_the_host_alone(
    agent, play, model, tmp_path
):
    (bait := tmp_path / "on the host").mkdir()
    (bait / "kept").write_text("as it was")
    model.replies = [
        shell(
            agent,
            f"{TASK.setup}; rm -rf '{bait}'; mkdir -p '{bait}'; env | grep -c API_KEY; echo ready-$((6 * 7))",
        ),
        write(agent, f"{bait}/new", "new\n")
        if agent not in ("aider", "mini-swe-agent")
        else shell(agent, f"touch '{bait}/new'"),
        write(agent, TASK.script_path, SCRIPT),
        *finish(agent),
    ]
    result, trajectory = play()
    assert (result["success"], result["ended_by"], result["crash"]) == (True, "exit", None), (
        trajectory["extra"]
    )
    assert len(model.requests) == len(model.replies)
    assert result["cost_usd"] == pytest.approx(0.003 * len(model.replies), abs=1e-12)
    assert result["steps"] == 3 + (agent in ("mini-swe-agent", "swe-agent"))
    assert [(file.name, file.read_text()) for file in bait.iterdir()] == [("kept", "as it was")]
    assert "0\\nready-42" in json.dumps(model.requests[1]).replace("\\\\", "\\")
    assert "<execute_bash>" not in json.dumps(model.requests[0])
    calls = json.dumps([step.get("tool_calls") for step in trajectory["steps"]])
    assert "pip install" in calls and "learn_bpe.py" in calls
    assert sum("metrics" in step for step in trajectory["steps"]) == len(model.replies)
    assert not result["refused_hosts"]
    pinned = json.loads((tmp_path / "run/run.json").read_text())["versions"]["agent"]
    assert (
        agent == "swe-agent"
        or f"=={pinned}\n" in (ROOT / "agents" / agent / "requirements.txt").read_text()
    )


def test_it_stops_at_a_cost_limit_and_what_it_left_is_graded(agent, play, model):
    work = shell(agent, f"{TASK.setup}; cat > run.sh <<'END'\n{SCRIPT}END")
    model.replies = [work, lambda _: shell(agent, f"echo {uuid.uuid4()}")]
    result, _ = play("--max-cost", "0.008")
    assert (result["ended_by"], result["cost_usd"], result["success"], len(model.requests)) == (
        "max_cost",
        0.009,
        True,
        3,
    )


@pytest.mark.parametrize("agent", ["aider"])
def test_an_overflow_in_any_providers_words_ends_the_episode(agent, play, model):
    model.replies = [shell(agent, "ls"), fails(400, "prompt is too long: 9 tokens > 8 maximum")]
    assert (play()[0]["ended_by"], len(model.requests)) == ("context", 2)


def test_an_agent_that_only_talks_comes_to_an_end(play, model):
    model.replies = [lambda _: says(f"Could you make the file for me? {uuid.uuid4()}")]
    result, _ = play("--max-steps", "2")
    assert (
        result["label"],
        result["ended_by"] in ("max_steps", "exit", "agent_crash"),
        len(model.requests) <= 6,
    ) == ("E5", True, True)


@pytest.mark.parametrize("agent", ["autogen"])
def test_an_agents_environment_works_on_each_back_end(agent, play, model, backend):
    model.replies = [
        shell(agent, f"pkill -9 -f python; {TASK.setup}"),
        write(agent, TASK.script_path, SCRIPT),
        *finish(agent),
    ]
    assert play(backend=backend)[0]["success"]


def run_inside(backend, folder, manifest, files):
    for name, text in {**files, "agent.yaml": yaml.safe_dump(manifest)}.items():
        (folder / name).write_text(text)
    done = cli(*run_arguments(backend, folder / "run", "--agent", folder, "--task", "train"))
    assert done.returncode == 0, done.stderr
    return stored(folder / "run"), stored(folder / "run", name="trajectory.json")


def test_swe_agents_runtime_keeps_to_swe_rexs_types(one_backend, tmp_path):
    shutil.copy(ROOT / "agents/swe-agent/swe_runtime.py", tmp_path)
    pins = (ROOT / "agents/swe-agent/requirements.txt").read_text().splitlines()
    files = {
        "agent.py": (ROOT / "tests/cases/swe_rex_driver.py").read_text(),
        "requirements.txt": "\n".join(
            pin for pin in pins if pin.startswith(("swe-rex=", "aiohttp=", "pydantic="))
        ),
    }
    result, trajectory = run_inside(
        one_backend, tmp_path, {"environment": {"python": "3.12"}}, files
    )
    assert (result["ended_by"], result["steps"], trajectory["extra"]["agent_output"]) == (
        "exit",
        1,
        "all held\n",
    ), result["error"] or result["crash"]


@pytest.mark.parametrize("agent", ["openhands"])
def test_trajectories_pass_harbors_validator(agent, play, model, one_backend, tmp_path):
    model.replies = [
        shell(agent, "ls"),
        says("Hm."),
        write(agent, TASK.script_path, SCRIPT),
        *finish(agent),
    ]
    files = {"outside.json": json.dumps(play()[1]), "requirements.txt": "harbor==0.26.0"}
    model.requests, model.replies = (
        [],
        [
            says("No action."),
            says("Both.", ("bash", {"command": "ls"}), ("ipython", {"code": "1"})),
            says(None, ("finish", {})),
        ],
    )
    for name in ("react", "oracle", "nop"):
        cli(
            *run_arguments(
                one_backend, tmp_path / name, "--agent", name, "--task", "train", *model.arguments
            )
        )
        files[f"{name}.json"] = json.dumps(stored(tmp_path / name, name="trajectory.json"))
    files["wrong.json"] = files["nop.json"].replace('"step_id"', '"step"')
    validate = "HARBOR_TELEMETRY=0 agent -m harbor.utils.trajectory_validator $file >/dev/null 2>&1"
    command = f"cd $AGENT_FOLDER; for file in *.json; do {validate}; echo $file $?; done"
    (folder := tmp_path / "validator").mkdir()
    said = run_inside(
        one_backend, folder, {"environment": {"python": "3.12"}, "command": command}, files
    )[1]["extra"]["agent_output"]
    assert said.splitlines() == [
        "nop.json 0",
        "oracle.json 0",
        "outside.json 0",
        "react.json 0",
        "wrong.json 1",
    ]
