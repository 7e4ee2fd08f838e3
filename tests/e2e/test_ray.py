import os
import threading
from collections import Counter

import pytest

from mlagentbench.runs.reader import load_run
from tests.conftest import _factory, require
from tests.support import RIGHT, cli, make_agent, own_suite, run_arguments, writing
from tests.support.cluster import ADDRESSES, HERE, layers_of, private_network, two_nodes
from tests.support.servers import ScriptedModel, says, serve

KEY = "sk-only-the-driver-has-this"
AGENT = """\
import os
def run(episode):
    assert not os.listdir(episode.options["hidden"])
    reply = episode.chat([{"role": "user", "content": os.environ["NODE"]}])
    episode.step(Bash(reply.text))
"""


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="the cluster's namespaces need root")
def test_two_nodes_that_share_nothing_and_one_is_cut_off(tmp_path):
    layers = layers_of(factory := _factory(require("bwrap")))
    suite, run = own_suite(tmp_path / "suite"), tmp_path / "run"
    (suite.parent / "note.txt").write_text("an input")
    suite.write_text(
        suite.read_text().replace("- id: train", "- inputs: {note: note.txt}\n  id: train")
    )
    agent = make_agent(tmp_path / "agent", AGENT, f"options: {{hidden: {tmp_path}}}")
    model, calls, lost = ScriptedModel(), Counter(), threading.Event()
    with (
        private_network(),
        two_nodes(tmp_path, layers) as (variables, _, cut),
        serve(model, address=HERE) as url,
    ):

        def answer(asked):
            calls[node := asked["messages"][0]["content"]] += 1
            if (node, calls[node]) == ("worker", 2):
                cut()
                lost.set()
            # The head is kept busy, so that the worker is sure to get two episodes.
            assert node == "worker" or lost.wait(300)
            return says(f"grep 'an input' note && {writing(RIGHT)}")

        model.replies, model.url = [answer], f"{url}/v1"
        variables |= {"OPENAI_API_KEY": KEY, "MLAGENTBENCH_CACHE": str(tmp_path / "cache")}
        more = ["--agent", agent, "--task", "train", "--price", "1,10", *model.arguments]
        more += ["--executor", "ray", "--keep-files", "--network", "none", "--repeats"]
        arguments = run_arguments("bwrap", run, *more, tasks=suite)
        done = cli(*arguments, 4, variables=variables)
        assert done.returncode == 0, done.stderr
        assert "its Ray worker was lost" in done.stderr
        assert calls == {"worker": 2, "head": 3}
        stored = load_run(run)
        assert [result.success for result in stored.results] == [True] * 4
        nodes = Counter((one.node.split()[1], one.node_image) for one in stored.results)
        assert nodes == {
            (ADDRESSES[name], factory.base("default").key): n
            for name, n in (("head", 3), ("worker", 1))
        }
        assert (stored.spending.known, stored.spending.estimated > 0) == (0.008, True)

        limited = cli(*arguments, 9, "--budget", 0.01, variables=variables)
        assert (limited.returncode, calls["head"]) == (1, 4)
        elsewhere = ["--gpus", 2, "--out", tmp_path / "gpus"]
        assert "no node has that many" in cli(*arguments, 1, *elsewhere, variables=variables).stderr
        logs = os.walk(variables["RAY_TMPDIR"])
        written = [*run.rglob("*"), *(f"{at}/{name}" for at, _, names in logs for name in names)]
        for path in filter(os.path.isfile, written):
            with open(path, "rb") as file:
                assert KEY.encode() not in file.read(), path
    assert set(model.keys) == {f"Bearer {KEY}"}
    assert "5 episodes graded again\n  No verdict changed" in cli("regrade", run).stdout


def test_with_no_cluster_the_remedy_is_given(tmp_path):
    nowhere = {
        "RAY_ADDRESS": "",
        "RAY_TMPDIR": str(tmp_path),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    done = cli("run", "--agent", "nop", "--executor", "ray", "--out", tmp_path, variables=nowhere)
    assert (done.returncode, "ray start --head" in done.stderr) == (1, True)
