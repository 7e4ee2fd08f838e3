import json

import pytest
import yaml

from tests.support import RIGHT, cli, own_suite, reported, run_arguments, stored
from tests.support.servers import fails, says

SEARCH = says(None, ("search_repositories", {"keywords": ["logistic regression"]}))
RANK = says(None, ("rank_repositories", {"names": ["TinyLearn"]}))
ACCEPT = says(None, ("rank_readmes", {"paths": ["./README.md"]}))
REJECT = says(None, ("reject_repository", {}))
GIVE_UP = says(None, ("give_up", {}))
ANSWER = says(None, ("write_answer", {"code": RIGHT}))
NONSENSE = says("I am not sure.")


def opens(path):
    return says(None, ("open_file", {"path": path}))


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    file = own_suite(tmp_path_factory.mktemp("ml") / "suite")
    tasks = yaml.safe_load(file.read_text())[:1]
    (file.parent / "repo/docs").mkdir()
    (file.parent / "repo/docs/README.md").write_text("The second README.")
    for name in ("audio", "bees", "cells", "dunes", "ears", "folds"):
        (file.parent / name).mkdir()
        (file.parent / name / "main.py").write_text("")
        if name != "audio":
            (file.parent / name / "README.md").write_text(f"All about {name}. " * 200)
        tasks.append(tasks[0] | {"id": name, "repo": {"name": name, "path": name}})
    file.write_text(yaml.safe_dump(tasks))
    return file


@pytest.fixture
def play(one_backend, model, suite, tmp_path):
    """Gives the result and each prompt. Every reply must have been asked for, once."""

    def play(*replies):
        model.replies = list(replies)
        more = ["--agent", "ml-agent", "--task", "train", *model.arguments]
        done = cli(*run_arguments(one_backend, tmp_path, *more, tasks=suite))
        assert (done.returncode, len(model.requests)) == (0, len(replies)), done.stderr
        return stored(tmp_path), [asked["messages"][0]["content"] for asked in model.requests]

    return play


def test_the_four_stages_lead_to_an_answer(play, model, tmp_path):
    result, prompts = play(SEARCH, RANK, ACCEPT, ANSWER)
    assert (result["success"], result["chosen_repo"]) == (True, "tinylearn")
    assert "tinylearn" not in json.dumps(model.requests[0])
    assert prompts[1].count("\n- ") == 5
    assert "tinylearn/model.py" in prompts[2]
    assert "Logistic regression" in prompts[3]
    [summary] = reported(tmp_path)
    assert (summary["right_repository"]["rate"], summary["privileges"]) == (1, ["candidates"])


def test_a_rejected_repository_gives_way_to_the_next(play):
    wrong = says(None, ("rank_repositories", {"names": "bees, invented, tinylearn"}))
    result, prompts = play(SEARCH, wrong, REJECT, ACCEPT, ANSWER)
    assert result["notes"]["ranking"] == ["bees", "tinylearn", "audio", "cells", "dunes"]
    assert ("All about bees" in prompts[2], result["success"]) == (True, True)


def test_a_wrong_choice_with_no_readme_is_counted(play, tmp_path):
    wrong = says(None, ("rank_repositories", {"names": ["audio"]}))
    result, prompts = play(
        SEARCH, wrong, ACCEPT, says(None, ("write_answer", {"code": "python main.py"}))
    )
    assert (result["chosen_repo"], result["label"], "main.py" in prompts[3]) == (
        "audio",
        "E2",
        True,
    )
    assert reported(tmp_path)[0]["right_repository"]["rate"] == 0


def test_files_are_opened_up_to_the_limit(play, model):
    files = map(opens, ["train.py", "../../etc/passwd", "tinylearn/data.py"])
    result, prompts = play(SEARCH, RANK, ACCEPT, *files, opens("more.py"), ANSWER)
    assert ("argparse" in prompts[3], "argparse" in prompts[4]) == (False, True)
    assert "There is no such file" in prompts[5]
    assert "open_file" not in json.dumps(model.requests[6])
    assert "call one of these functions: write_answer, give_up" in prompts[7]
    assert result["success"]


def test_a_readme_that_is_given_up_gives_way_to_the_next(play):
    both = says(None, ("rank_readmes", {"paths": ["docs/README.md", "README.md"]}))
    result, prompts = play(SEARCH, RANK, both, GIVE_UP, says(f"```bash\n{RIGHT}\n```"))
    assert ("The second README" in prompts[3], "Logistic" in prompts[4]) == (True, True)
    assert result["success"]


def test_rejecting_everything_ends_with_no_answer(play):
    result, _ = play(SEARCH, RANK, *[REJECT] * 5)
    assert (result["label"], result["answer"], result["chosen_repo"]) == ("E1", "", None)


def test_a_bad_call_is_explained_and_asked_for_again(play):
    broken, empty = (
        says(None, ("search_repositories", "{oops")),
        says(None, ("rank_repositories", {})),
    )
    result, prompts = play(broken, SEARCH, empty, RANK, ACCEPT, ANSWER)
    assert "not valid JSON" in prompts[1]
    assert "rank_repositories needs 'names', as a list" in prompts[3]
    assert result["success"]


def test_a_model_that_never_calls_a_function_is_asked_a_bounded_number_of_times(play):
    # Twice each: retrieve, rank, five plans, and the six READMEs of those five.
    result, _ = play(*[NONSENSE] * 2 * (2 + 5 + 6))
    assert (result["ended_by"], result["label"]) == ("exit", "E1")


def test_documents_are_cut_when_the_provider_refuses_them(play):
    wrong, overflow = (
        says(None, ("rank_repositories", {"names": ["bees"]})),
        fails(400, "prompt is too long"),
    )
    result, prompts = play(SEARCH, wrong, *[overflow] * 4)
    assert len(prompts[2]) > len(prompts[3]) > len(prompts[4]) > len(prompts[5])
    assert (result["ended_by"], result["label"]) == ("context", "E1")


def test_a_model_that_refuses_functions_stops_the_run(one_backend, model, suite, tmp_path):
    model.replies = [fails(400, "this model does not support tools")]
    more = ["--agent", "ml-agent", "--task", "train", *model.arguments]
    done = cli(*run_arguments(one_backend, tmp_path, *more, tasks=suite))
    assert (done.returncode, len(model.requests), "takes no tools" in done.stderr) == (2, 1, True)
