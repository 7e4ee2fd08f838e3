"""Parts of a run or a study, joined."""

import json
import shutil

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mlagentbench import InputError, load_results
from mlagentbench.host.cache import folder_hashes
from mlagentbench.report.summary import summarise
from mlagentbench.runs.merge import merge
from mlagentbench.runs.reader import load_run
from tests.support import RIGHT, ROOT, TINY, asking_agent, cli, reported, writing
from tests.support.made import make_run
from tests.support.servers import says

pytestmark = pytest.mark.slow

RELEASED = ROOT / "tests/released/format-1/run"


def figures(folder):
    return summarise([load_run(folder)])[0].model_dump(exclude={"run"})


def part(folder, outcomes, **settings):
    return make_run(folder, outcomes, agent="a", **settings)


def test_a_study_in_three_parts_reports_as_one(one_backend, model, tmp_path):
    model.replies = [says(writing(RIGHT))]
    asking_agent(tmp_path / "asking")
    names = ["train", "library"]
    common = {"agents": ["asking", "nop"], "model": "m", "base_url": model.url, "price": [2, 10]}
    common |= {"tasks": str(TINY), "sandbox": one_backend, "network": "none", "seed": 5}
    parts = {
        "whole": {"task": names, "repeats": 2},
        "a": {"task": names[1:]},
        "b": {"task": names[:1], "base_url": model.url.replace("127.0.0.1", "localhost")},
        "c": {"task": names, "seed": 6},
    }
    for name, own in parts.items():
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(common | own | {"out": name}))
        assert cli("study", tmp_path / f"{name}.yaml").returncode == 0
    folders = [tmp_path / name for name in "abc"]
    before = list(map(folder_hashes, folders))
    assert "look like parts of one run" in cli("report", *folders).stdout

    assert cli("merge", *folders, "--out", tmp_path / "merged").returncode == 0
    merged, whole = (
        [
            {k: v for k, v in one.items() if k not in ("run", "seconds")}
            for one in reported(tmp_path / name)
        ]
        for name in ("merged", "whole")
    )
    assert merged == whole and whole[0]["total_cost_usd"] == 0.012
    assert list(map(folder_hashes, folders)) == before
    assert len(list(tmp_path.glob("merged/asking-m/source/study-*.yaml"))) == 3
    again = cli("study", tmp_path / "whole.yaml", "--out", tmp_path / "merged")
    assert (again.returncode, "0 episodes to run" in again.stderr) == (0, True)


LETTERS = st.text("PP125", min_size=3, max_size=3)


@settings(max_examples=25)
@given(outcomes=st.lists(LETTERS, min_size=1, max_size=4), data=st.data())
def test_parts_that_overlap_give_the_whole(tmp_path_factory, outcomes, data):
    folder = tmp_path_factory.mktemp("parts")
    seed = data.draw(st.none() | st.just(7))
    whole = part(
        folder / "whole", {f"t-{n}": one for n, one in enumerate(outcomes)}, seed=seed, cost=0.1
    )
    parts = [shutil.copytree(whole, folder / name) for name in "abc"]
    for episode in sorted(whole.glob("episodes/*/*")):
        # Each episode of a real run has a trajectory of its own.
        trajectory = json.dumps({"session_id": str(episode), "steps": []})
        holders = data.draw(st.sets(st.sampled_from(range(3)), min_size=1))
        for number, one in enumerate(parts):
            own = one / episode.relative_to(whole)
            (own / "trajectory.json").write_text(
                trajectory
            ) if number in holders else shutil.rmtree(own)
    merge(data.draw(st.permutations(parts)), folder / "merged")
    assert figures(folder / "merged") == figures(whole)


@settings(max_examples=25)
@given(
    parts=st.lists(
        st.tuples(st.integers(0, 4), st.text("P2", min_size=1, max_size=2)), min_size=2, max_size=3
    )
)
def test_other_attempts_are_renumbered_unless_they_share_a_seed(tmp_path_factory, parts):
    folder = tmp_path_factory.mktemp("seeds")
    made = [
        part(folder / str(n), {"t-1": letters}, seed=seed)
        for n, (seed, letters) in enumerate(parts)
    ]
    tried = [
        (seed + n, letter == "P") for seed, letters in parts for n, letter in enumerate(letters)
    ]
    if len(dict(tried)) < len(tried):
        with pytest.raises(InputError, match="both have the seed"):
            merge(made, folder / "merged")
        assert len(list(folder.iterdir())) == len(parts)
    else:
        merge(made, folder / "merged")
        rows = load_results(folder / "merged")
        assert [row["attempt"] for row in rows] == list(range(1, len(tried) + 1))
        assert {row["seed"]: row["success"] for row in rows} == dict(tried)


def test_an_error_gives_way_and_what_it_cost_is_kept(tmp_path):
    a = part(tmp_path / "a", {"t-1": "!", "t-2": "P"}, cost=1)
    (a / "spending.log").write_text(" 2.5\n~0.25\n")
    merge([a, part(tmp_path / "b", {"t-1": "2"}, cost=1)], tmp_path / "merged")
    found = figures(tmp_path / "merged")
    assert (found["complete"], found["total_cost_usd"], found["unconfirmed_cost_usd"]) == (
        True,
        3.5,
        0.25,
    )


@pytest.mark.parametrize(
    ("change", "said", "with_flag"),
    [
        ({"settings": {"model_args": {"temperature": 1}}}, "model_args.temperature was None", 2),
        ({"versions": {"grader": "9"}}, "the grader's version", 2),
        ({"tasks": {"t-1": "other"}}, "the task t-1 has changed", 0),
    ],
)
def test_what_differs_is_named(tmp_path, change, said, with_flag):
    a, b = (part(tmp_path / name, {"t-1": "P"}) for name in "ab")
    run = json.loads((b / "run.json").read_text())
    (b / "run.json").write_text(json.dumps(run | {k: run[k] | v for k, v in change.items()}))
    done = cli("merge", a, b, "--out", tmp_path / "merged")
    assert (done.returncode, said in done.stderr, (tmp_path / "merged").exists()) == (
        2,
        True,
        False,
    )
    assert (
        cli("merge", a, b, "--out", tmp_path / "merged", "--allow-changes").returncode == with_flag
    )
    assert with_flag or len(figures(tmp_path / "merged")["configurations"]) == 2


def test_a_copy_from_before_an_episode_ended_adds_no_cost(tmp_path):
    (whole := part(tmp_path / "whole", {"t-1": "PP"}, cost=1)).joinpath("spending.log").write_text(
        " 2\n"
    )
    (shutil.copytree(whole, tmp_path / "copy") / "episodes/t-1/2/result.json").unlink()
    merge([tmp_path / "copy", whole], tmp_path / "merged")
    assert figures(tmp_path / "merged") == figures(whole)


def test_nothing_is_written_over_a_part(tmp_path):
    a = part(tmp_path / "a", {"t-1": "P"})
    for out in (a, a / "inside", tmp_path):
        with pytest.raises(InputError, match="must be a new folder"):
            merge([a], out)


def test_episodes_that_were_copied_in_are_pointed_out(tmp_path):
    a, b = part(tmp_path / "a", {"t-1": "P"}), part(tmp_path / "b", {"t-1": "PP", "t-2": "PP"})
    shutil.copytree(b / "episodes", a / "episodes", dirs_exist_ok=True)
    assert "has 3 episodes that its run.json doesn't list" in cli("report", a).stderr


def test_a_run_of_the_first_release_merges_reprices_and_exports(tmp_path):
    merge([RELEASED, shutil.copytree(RELEASED, tmp_path / "copy")], tmp_path / "merged")
    assert figures(tmp_path / "merged") == figures(RELEASED)
    rows = load_results(RELEASED, tmp_path / "merged", reprice="1000000,0")
    assert [row["cost_usd"] for row in rows] == [row["tokens_input"] for row in rows] and rows[0][
        "cost_usd"
    ]
    files = [
        word
        for kind in ("latex", "markdown", "pdf", "html")
        for word in (f"--{kind}", tmp_path / kind)
    ]
    assert cli("report", RELEASED, "--reprice", "1,1", *files).returncode == 0
