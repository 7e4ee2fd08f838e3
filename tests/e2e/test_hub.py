"""The real download code and the real hub client, against a hub on loopback."""

import hashlib
import json
import shutil

import pytest

from tests.support import CASES, RIGHT, cli, commit, make_agent, run_arguments, stored, writing
from tests.support.rows import PYTHON_ROW, ROW
from tests.support.servers import Response, serve
from tests.unit.test_ml_bench_rows import parquet

FIRST, SECOND = "1" * 40, "2" * 40


class Hub:
    def __init__(self):
        self.main, self.requests = FIRST, []
        self.files = {
            FIRST: {
                "data/quarter-00000-of-00002.parquet": parquet([ROW]),
                "data/quarter-00001-of-00002.parquet": parquet([PYTHON_ROW]),
                "data/id_train-00000-of-00001-abc.parquet": parquet([{**ROW, "id": 8}]),
            },
            SECOND: {"data/quarter-00000-of-00001.parquet": parquet([{**ROW, "id": 9}])},
        }

    def __call__(self, request):
        self.requests.append(request.path)
        path = request.path.partition("?")[0]
        if asked := path.partition("/api/datasets/super-dainiu/ml-bench/revision/")[2]:
            revision = self.main if asked == "main" else asked
            files = [{"rfilename": name} for name in ("README.md", *self.files[revision])]
            return Response({"id": "super-dainiu/ml-bench", "sha": revision, "siblings": files})
        revision, _, name = path.partition("/datasets/super-dainiu/ml-bench/resolve/")[2].partition(
            "/"
        )
        if (data := self.files.get(revision, {}).get(name)) is None:
            return Response(status=404)
        return Response(
            data, headers={"X-Repo-Commit": revision, "ETag": hashlib.sha256(data).hexdigest()}
        )


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub()
    with serve(hub) as url:
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("MLAGENTBENCH_CACHE", str(tmp_path / "cache"))
        yield hub


def ids(suite):
    done = cli("tasks", "list", "--tasks", suite, "--json")
    assert done.returncode == 0, done.stderr
    return [task["id"] for task in json.loads(done.stdout)["tasks"]]


def test_a_split_is_downloaded_once_and_stays_at_its_recorded_revision(hub):
    assert ids("ml-bench:quarter") == ["dgl-7", "LAVIS-7"]
    hub.main, hub.requests = SECOND, []
    assert (ids("ml-bench:quarter"), hub.requests) == (["dgl-7", "LAVIS-7"], [])
    assert ids("ml-bench:id_train") == ["dgl-8"]
    assert ids(f"ml-bench:quarter@{SECOND}") == ["dgl-9"]


def test_a_failed_download_names_the_remedy_and_leaves_nothing_behind(hub):
    name = "data/quarter-00001-of-00002.parquet"
    data, hub.files[FIRST][name] = hub.files[FIRST][name], None
    done = cli("tasks", "list", "--tasks", "ml-bench:quarter")
    assert (done.returncode, "tasks import" in done.stderr, "Traceback" in done.stderr) == (
        1,
        True,
        False,
    )
    hub.files[FIRST][name] = data
    assert ids("ml-bench:quarter") == ["dgl-7", "LAVIS-7"]


@pytest.mark.parametrize(
    ("name", "hint"), [("ml-bench", "ml-bench:full"), ("ml-bench:quater", "'ml-bench:quarter'")]
)
def test_an_unknown_split_is_bad_input(hub, name, hint):
    done = cli("tasks", "list", "--tasks", name)
    assert (done.returncode, hint in done.stderr, hub.requests) == (2, True, [])


def test_a_split_runs_under_the_papers_conditions_with_its_faulty_rows(
    hub, one_backend, tmp_path, monkeypatch
):
    monkeypatch.delenv("MLAGENTBENCH_CACHE")
    clone = shutil.copytree(CASES / "grader/repo", tmp_path / "clones/any-name")
    base = {
        **ROW,
        "github": "https://127.0.0.1:9/owner/tinylearn",
        "commit": commit(clone, {"unique": str(tmp_path)}),
        "path": "./",
        "instruction": "Train on moons for 12 epochs at a learning rate of 0.003.",
        "arguments": {"dataset": "moons", "epochs": 12, "lr": 0.003},
        "output": RIGHT,
    }
    rows = [
        {**base, "id": 1},
        {**base, "id": 2, "arguments": {"epochs": 5}, "output": "python train.py --epochs 5"},
        {**base, "id": 3, "arguments": {}, "output": "python gone.py --now", "path": "./gone"},
        {
            **base,
            "id": 4,
            "arguments": {"dataset": "moons"},
            "output": "python train.py --dataset moons --nope",
        },
    ]
    revision = hashlib.sha1(base["commit"].encode()).hexdigest()
    hub.files[revision] = {
        "data/full-00000-of-00001.parquet": parquet(
            [{**r, "arguments": repr(r["arguments"])} for r in rows]
        )
    }
    agent = make_agent(
        tmp_path / "agent", f"def run(episode): episode.step(Bash({writing(RIGHT)!r}))"
    )
    for name in (agent, "oracle"):
        more = ["--agent", name, "--preset", "paper", "--repo-mirror", tmp_path / "clones"]
        out = tmp_path / ("mine" if name == agent else name)
        done = cli(*run_arguments(one_backend, out, *more, tasks=f"ml-bench:full@{revision}"))
        assert done.returncode == 0, done.stderr
        assert done.stdout.index("paper_agent") < done.stdout.index("strict")

    run = json.loads((tmp_path / "mine/run.json").read_text())
    assert (run["suite_revision"], run["settings"]["max_steps"]) == (revision, 10)
    # The second row's instruction says 12 epochs, so its 5 is not held against the agent.
    results = [stored(tmp_path / "mine", f"tinylearn-{n}") for n in (1, 2, 3, 4)]
    assert [(one["success"], bool(one["flags"])) for one in results] == [
        (True, False),
        (True, True),
        (False, False),
        (True, False),
    ]
    summary = json.loads(cli("report", tmp_path / "mine", tmp_path / "oracle", "--json").stdout)[
        "runs"
    ][0]
    rates = {
        name: (rate["strict"]["solved"], rate["strict"]["graded"])
        for name, rate in summary["subsets"].items()
    }
    assert (summary["solved"], rates) == (3, {"unflagged": (2, 3), "oracle_passes": (2, 2)})
    shown = cli("report", tmp_path / "mine", tmp_path / "oracle").stdout
    assert "without flagged tasks" in shown and "where the oracle passes" in shown
