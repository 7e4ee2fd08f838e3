import json

import pytest

from tests.support import (
    RIGHT,
    asking_agent,
    cli,
    own_suite,
    reported,
    run_arguments,
    stored,
    writing,
)
from tests.support.servers import says


@pytest.mark.slow_in_containers
def test_a_mended_check_is_applied_to_all_that_the_agent_left(backend, model, tmp_path):
    suite, run = own_suite(tmp_path / "suite"), tmp_path / "run"
    right = suite.read_text()
    suite.write_text(right.replace("--epochs: 12", "--epochs: 21"))
    script = (
        f"set -e; test ! -e README.md; test ! -e /etc/issue; test -d /opt/empty; launch {RIGHT}"
    )
    tool = "printf '#!/bin/sh\\n\"$@\"' >/opt/tool; chmod +x /opt/tool; ln /opt/tool /opt/same"
    changes = f"rm README.md /etc/issue; mkdir /opt/empty; {tool}; ln -s /opt/same /usr/bin/launch"
    model.replies = [says(f"{changes}; {writing(script)}")]
    more = ["--agent", asking_agent(tmp_path / "agent"), "--task", "train", "--price", "1,10"]
    arguments = run_arguments(backend, run, *more, *model.arguments, "--keep-files", tasks=suite)
    cli(*arguments)
    assert "asked for --epochs 21" in stored(run)["reason"]

    suite.write_text(right)
    done = cli("regrade", run)
    assert (done.returncode, "train #1: FAIL E2 to PASS" in done.stdout) == (0, True), done
    assert (stored(run)["success"], stored(run)["cost_usd"]) == (True, 0.002)
    assert stored(run, name="earlier/1/result.json")["label"] == "E2"
    assert "0 episodes to run" in cli(*arguments).stderr
    assert len(model.requests) == 1


def test_a_label_that_rests_on_the_history_is_the_same_again(one_backend, model, tmp_path):
    model.replies = [says("cat > run.sh <<'A' ((")]
    more = ["--agent", asking_agent(tmp_path / "agent"), "--task", "train", *model.arguments]
    cli(*run_arguments(one_backend, tmp_path / "run", *more, "--keep-files"))
    assert "No verdict changed" in cli("regrade", tmp_path / "run").stdout
    assert stored(tmp_path / "run")["label"] == "E4"


def test_what_cannot_be_graded_again_is_said_and_left_as_it_was(one_backend, tmp_path):
    suite, run = own_suite(tmp_path / "suite"), tmp_path / "run"
    arguments = run_arguments(one_backend, run, "--agent", "oracle", "--task", "train", tasks=suite)
    cli(*arguments)
    assert "make the run with --keep-files" in cli("regrade", run).stderr

    cli(*arguments, "--repeats", 2, "--keep-files")
    cli(*arguments, "--repeats", 3)
    suite.write_text((text := suite.read_text()).replace("12 epochs", "9 epochs"))
    assert "answered another question" in cli("regrade", run).stderr
    suite.write_text(text.replace("--epochs: 12", "--epochs: 9"))
    assert f"run them again:\n  {run}/episodes/train/1\n" in cli("regrade", run).stderr
    suite.write_text(text)

    kept = run / "episodes/train/3/files.tar.gz"
    kept.write_bytes(kept.read_bytes()[:-20])
    done = cli("regrade", run, "--json")
    [entry] = json.loads(done.stdout)["runs"]
    assert (done.returncode, entry["regraded"]) == (1, 1)
    assert entry["left"]["train #1"] == "its files were not kept"
    assert "can't be unpacked" in entry["left"]["train #3"]
    [summary] = reported(run)
    assert (summary["solved"], summary["complete"]) == (3, False)


def test_a_path_that_is_too_long_is_named_and_the_rest_is_kept(one_backend, model, tmp_path):
    deep = "(for n in $(seq 30); do mkdir $(printf %0200d 0) && cd 0*; done)"
    model.replies = [says(f"{deep}; {writing(RIGHT)}")]
    more = ["--agent", asking_agent(tmp_path / "agent"), "--task", "train", *model.arguments]
    done = cli(*run_arguments(one_backend, tmp_path / "run", *more, "--keep-files"))
    assert (
        "left out of the kept files: 'File name too long: /workspace/tinylearn/000" in done.stderr
    )
    assert "1 episode graded again\n  No verdict changed" in cli("regrade", tmp_path / "run").stdout
    assert stored(tmp_path / "run")["success"]
