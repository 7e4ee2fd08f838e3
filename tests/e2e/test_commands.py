import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from mlagentbench.env.environment import Environment
from tests.support import (
    RIGHT,
    TINY,
    cli,
    command_line,
    interruptible,
    make_agent,
    own_suite,
    run_arguments,
    stored,
)
from tests.support.servers import Response, serve


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "solved"),
    [("oracle", 6), pytest.param("readme", 0, marks=pytest.mark.full_in_containers), ("nop", 0)],
)
def test_the_starter_suite(backend, tmp_path, agent, solved):
    done = cli(*run_arguments(backend, tmp_path, "--agent", agent, tasks="starter"))
    assert done.returncode == 0, done.stderr
    [run] = json.loads(cli("report", tmp_path, "--json").stdout)["runs"]
    assert (run["planned"], run["graded"], run["solved"]) == (6, 6, solved)


def test_the_readme_agent_copies_an_example_unchanged(one_backend, tmp_path):
    cli(
        *run_arguments(
            one_backend, tmp_path, "--agent", "readme", "--task", "train", "--task", "lib*"
        )
    )
    script = (tmp_path / "episodes/train/1/run.sh").read_text()
    assert script == "python train.py --dataset blobs --lr 0.1 --epochs 5 --out model.json\n"
    assert stored(tmp_path)["protocols"] == {
        "strict": False,
        "paper_agent": True,
        "paper_llm": None,
    }
    assert "asked for lr=0.05" in stored(tmp_path, "library")["reason"]


def test_a_run_is_stored_reported_and_resumed(one_backend, tmp_path):
    arguments = run_arguments(one_backend, tmp_path, "--agent", "oracle", "--task", "train")
    assert "1/1 100.0%" in cli(*arguments).stdout
    first = tmp_path / "episodes/train/1"
    names = {"result.json", "trajectory.json", "run.sh", "grade.log", "changes.diff"}
    assert {file.name for file in first.iterdir()} == names
    assert "accuracy" in (first / "grade.log").read_text()
    assert "+++ b/run.sh" in (first / "changes.diff").read_text()
    assert stored(tmp_path)["privileges"] == ["reference"]

    written = (first / "result.json").stat().st_mtime_ns
    assert "1 episode to run" in cli(*arguments, "--repeats", "2").stderr
    assert (first / "result.json").stat().st_mtime_ns == written
    [run] = json.loads(cli("report", tmp_path, "--json").stdout)["runs"]
    assert (run["planned"], run["solved"], run["success_rate"], run["total_cost_usd"]) == (
        2,
        2,
        1,
        0,
    )

    refused = cli(*arguments, "--max-steps", "5")
    assert refused.returncode == 2
    assert "max_steps was 30, and is now 5" in refused.stderr


def test_ctrl_c_stops_a_run_and_leaves_no_verdict(one_backend, tmp_path):
    code = (
        "def run(episode):\n    print('playing', flush=True)\n    episode.step(Bash('sleep 600'))"
    )
    agent = make_agent(tmp_path / "agent", code)
    command = command_line(*run_arguments(one_backend, tmp_path / "run", "--agent", agent))
    with interruptible(command, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        assert "another process" in cli(*command[3:]).stderr
        process.send_signal(signal.SIGINT)
        assert "INCOMPLETE" in process.stdout.read()
    assert process.returncode == 1
    assert not list(tmp_path.glob("run/episodes/*"))


def test_grade_reads_a_script_saved_on_windows(one_backend, tmp_path):
    script = tmp_path / "my run.sh"
    script.write_text(f"set -e\r\n{RIGHT}\r\n", encoding="utf-8-sig")
    arguments = ["--tasks", TINY, "--task", "train", "--sandbox", one_backend, "--network", "none"]
    assert json.loads(cli("grade", *arguments, "--script", script, "--json").stdout)["success"]
    script.write_text("echo '[red]x\x1b]0;title\x07'; " + RIGHT.replace("0.003", "0.1"))
    done = cli("grade", *arguments, "--script", script)
    assert done.returncode == 0
    assert "asked for --lr 0.003; train.py ran with 0.1" in done.stdout
    assert "[red]x\n" in done.stdout


def test_a_person_can_play(one_backend):
    typed = f"ls\npy 6 * 7\ngrade\ncat > run.sh <<'EOF'\n{RIGHT}\nEOF\nexit\n"
    done = cli("play", "--tasks", TINY, "--sandbox", one_backend, "--network", "none", input=typed)
    places = [
        done.stdout.index(part) for part in ("# Request", "train.py", " 42\n", "FAIL E5", "PASS")
    ]
    assert places == sorted(places)


def test_a_suites_steps_hold_unless_others_are_asked_for(one_backend, tmp_path):
    suite = own_suite(tmp_path / "suite")
    suite.write_text(f"{suite.read_text()}\n---\ndefaults: {{max_steps: 77}}\n")
    play = ("play", "--tasks", suite, "--sandbox", one_backend, "--network", "none")
    assert "You have 77 steps" in cli(*play, input="exit\n").stdout
    assert "You have 30 steps" in cli(*play, "--max-steps", "30", input="exit\n").stdout
    for given, steps in [({}, 77), ({"max_steps": 30}, 30)]:
        with Environment(suite, one_backend, network="none", **given) as env:
            assert f"You have {steps} steps" in env.reset()[0]
    for more, steps in [((), 77), (("--preset", "paper"), 10)]:
        out = tmp_path / str(steps)
        cli(*run_arguments(one_backend, out, "--agent=nop", "--task=train", *more, tasks=suite))
        assert json.loads((out / "run.json").read_text())["settings"]["max_steps"] == steps


def test_tasks_are_listed_and_shown():
    listed = json.loads(cli("tasks", "list", "--json").stdout)["tasks"]
    assert len({task["repo"]["name"] for task in listed}) >= 3
    assert {task["type"] for task in listed} == {"bash", "python"}
    assert "--ngram_size: 2" in cli("tasks", "show", "yake-cli").stdout
    derived = json.loads(cli("tasks", "show", "derived", "--tasks", TINY, "--json").stdout)
    assert derived["checks_source"] == "derived"
    assert set(derived["expect"][0]["options"]) == {"--dataset", "--lr", "--epochs"}


def test_doctor_passes_a_working_back_end(backend):
    assert cli("doctor", "--sandbox", backend).returncode == 0


def test_doctor_fails_a_host_that_can_build_no_image(tmp_path):
    with serve(lambda _: Response(status=403)) as index:
        variables = {
            "PIP_INDEX_URL": index,
            "PIP_EXTRA_INDEX_URL": "",
            "PIP_CONFIG_FILE": os.devnull,
        }
        variables["MLAGENTBENCH_CACHE"] = str(tmp_path)
        done = cli("doctor", "--json", "--sandbox", "bwrap", variables=variables)
    found = {check["check"]: check for check in json.loads(done.stdout)["checks"]}
    assert (done.returncode, found["package index"]["ok"]) == (1, False)
    assert "The image can't be built" in found["package index"]["detail"]


@pytest.mark.skipif(
    Path(sys.executable).with_name("bwrap").exists(), reason="PATH can't hide this bwrap"
)
def test_with_no_sandbox_nothing_runs_and_the_remedy_is_given(tmp_path):
    nothing = {"PATH": str(tmp_path), "DOCKER_HOST": f"unix://{tmp_path}/none"}
    doctor = cli("doctor", variables=nothing)
    run = cli("run", "--agent", "oracle", "--out", tmp_path / "run", variables=nothing)
    assert (doctor.returncode, run.returncode) == (1, 1)
    assert "apt-get install bubblewrap" in doctor.stdout
    assert "apt-get install bubblewrap" in run.stderr
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--agent", "orcale"], "Did you mean 'oracle'"),
        (["run", "--agent", "nop", "--task", "yake-cl"], "Did you mean 'yake-cli'"),
        (["run", "--model", "no-such-model"], "knows no model 'no-such-model'"),
        (["run", "--model", "openai/gpt-4o", "--price", "3"], "IN,OUT"),
        (["grade", "--task", "yake-cli", "--script", "missing.sh"], "missing.sh: No such file"),
        (["report", "."], "no run.json"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(arguments, message):
    done = cli(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_importing_loads_nothing_heavy_and_either_order_registers():
    code = (
        "import sys, mlagentbench, mlagentbench.cli.main\n"
        "assert not {'litellm', 'docker', 'numpy', 'pydantic'} & set(sys.modules)\n"
        "import gymnasium; gymnasium.spec('MLAgentBench-v0')"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
