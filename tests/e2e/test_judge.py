import json

from tests.support import cli, run_arguments
from tests.support.servers import says


def test_a_judges_labels_stay_apart_and_are_paid_for_once(one_backend, model, tmp_path):
    cli(*run_arguments(one_backend, tmp_path, "--agent", "nop"))
    results = {file: file.read_bytes() for file in tmp_path.glob("episodes/*/*/result.json")}
    answers = [
        "It gave up.\nLabel: E5",
        "Not E2. **Label:** E5",
        "E1, I think",
        "E1 or E3; it succeeded!",
    ]
    model.replies = [says(answer) for answer in answers]
    arguments = [
        "report",
        tmp_path,
        "--judge",
        "scripted",
        "--base-url",
        model.url,
        "--price",
        "1,0",
    ]

    [run] = json.loads(cli(*arguments, "--json").stdout)["runs"]
    assert (run["solved"], run["labels"]["E5"], run["total_cost_usd"]) == (0, 4, 0)
    judged = run["judge"]
    assert (judged["labels"], judged["unlabelled"]) == ({"E1": 1, "E5": 2}, 1)
    assert (judged["agreement"], judged["cost_usd"]) == (2 / 3, 0.004)
    assert "model-labelled" in cli(*arguments).stdout
    assert len(model.requests) == 4
    assert "or it is blank" not in str(model.requests)
    assert results == {file: file.read_bytes() for file in results}
