import json

import pytest
import yaml

from mlagentbench import InputError
from mlagentbench.tasks.suite import load_suite
from mlagentbench.tasks.templates import load_templates
from tests.support import CASES, cli
from tests.support.servers import says

TEMPLATE = {
    "id": "fit",
    "repo": {"name": "tinylearn", "path": str(CASES / "grader/repo")},
    "slots": {"epochs": [2, 3, 4], "lr": ["1e-3", 0.02]},
    "instructions": [
        "Train for {{ epochs }} epochs at {{ lr }}.",
        "At a rate of {{ lr }}, do {{ epochs }} epochs.",
    ],
    "reference": "python train.py --epochs {{ epochs }} --lr {{ lr }}",
    "expect": {"entry": "train.py", "options": {"--epochs": "{{ epochs }}", "--lr": "{{ lr }}"}},
}


@pytest.fixture
def template(tmp_path):
    def write(*more, **changes):
        (tmp_path / "templates.yaml").write_text(yaml.safe_dump([{**TEMPLATE, **changes}, *more]))
        return tmp_path / "templates.yaml"

    return write


def generate(file, out, *more):
    done = cli("tasks", "generate", file, "--out", out, "--json", *more)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_the_seed_decides_the_combinations_and_each_is_made_once(template):
    [loaded] = load_templates(
        template(slots={"epochs": list(range(2, 1000)), "lr": list(range(1, 1000))})
    )
    assert loaded.generate(1, 5) == loaded.generate(1, 5) != loaded.generate(2, 5)
    [loaded] = load_templates(template(where="epochs != 3"))
    tasks = [draft.task for draft in loaded.generate(0)]
    assert sorted(
        (*task.expect.options.values(),) for task in tasks if task.arguments["lr"] == 0.02
    ) == [(2, 0.02), (4, 0.02)]
    assert len({task.id for task in tasks}) == len(tasks) == 4


def test_a_task_that_lacks_a_value_or_whose_reference_fails_is_dropped(
    template, one_backend, tmp_path
):
    vague = {
        **TEMPLATE,
        "id": "vague",
        "slots": {"epochs": [9], "lr": [0.5]},
        "instructions": ["Do {{ epochs }} epochs."],
    }
    file = template(vague, slots={"epochs": [2, "many"], "lr": ["1e-3"]})
    report = generate(file, tmp_path / "suite", "--sandbox", one_backend, "--network", "none")
    lacking, failing = report["dropped"].values()
    assert lacking == "its instruction lacks the value of lr" and failing.startswith(
        "its reference fails"
    )
    [task] = load_suite(tmp_path / "suite").tasks.values()
    assert (report["tasks"], task.reference) == ([task.id], "python train.py --epochs 2 --lr 1e-3")


def test_a_model_varies_the_wording_and_may_not_lose_a_value(template, model, tmp_path):
    def reword(request):
        asked = request["messages"][0]["content"].strip().splitlines()[-1]
        return says("Train it for 50 epochs at 0.02." if "3 epochs" in asked else f"Hello! {asked}")

    model.replies = [reword]
    file = template(slots={"epochs": [2, 3], "lr": [0.02]})
    report = generate(file, tmp_path / "suite", "--no-prove", *model.arguments, "--price", "1,1")
    [task] = load_suite(tmp_path / "suite").tasks.values()
    assert (task.instruction[:6], task.metadata["worded_by"]) == ("Hello!", "scripted")
    assert (list(report["dropped"].values()), report["cost_usd"]) == (
        ["its instruction lacks the value of epochs"],
        0.0022,
    )


def test_an_excluded_suite_shares_no_task_however_it_is_worded(template, tmp_path):
    tested = generate(template(), tmp_path / "test", "--no-prove", "--count", 2)["tasks"]
    reordered = template(
        id="other",
        reference="python train.py --lr={{ lr }} --epochs {{ epochs }}",
        instructions=["{{ lr }}; {{ epochs }}"],
    )
    report = generate(reordered, tmp_path / "train", "--no-prove", "--exclude", tmp_path / "test")
    assert len(report["tasks"]) == 4
    assert sorted(why.split()[-1] for why in report["dropped"].values()) == sorted(tested)


def test_values_that_change_places_make_another_task(template, tmp_path):
    file = template(slots={"epochs": [3, 4], "lr": [3, 4]})
    assert len(generate(file, tmp_path / "suite", "--no-prove")["tasks"]) == 4


def test_slots_are_numbers_in_a_condition_and_each_must_be_stated_by_itself(template):
    [loaded] = load_templates(template(where="lr == 0.001"))
    assert {draft.task.arguments["lr"] for draft in loaded.generate(0)} == {"1e-3"}
    [loaded] = load_templates(
        template(slots={"epochs": [8], "lr": [8]}, instructions=["Do {{ epochs }}."])
    )
    [draft] = loaded.generate(0)
    assert draft.missing(draft.task.instruction)


def test_with_derived_checks_a_groups_value_is_among_the_arguments(template):
    changes = {"slots": {"data": [{"name": "moons", "says": "two moons"}]}, "expect": None}
    file = template(
        **changes,
        instructions=["Fit the {{ data.says }}."],
        reference="python train.py --dataset {{ data.name }}",
    )
    assert load_templates(file)[0].generate(0)[0].task.arguments == {"data name": "moons"}


def test_a_repository_can_be_held_out(template, tmp_path):
    other = {**TEMPLATE, "id": "other", "repo": {**TEMPLATE["repo"], "name": "second"}}
    generate(template(other), tmp_path / "out", "--no-prove", "--hold-out", "second")
    repos = [
        {task.repo.name for task in load_suite(tmp_path / "out" / side).tasks.values()}
        for side in ("train", "test")
    ]
    assert repos == [{"tinylearn"}, {"second"}]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"reference": "run {{ epoch }}"},
            "template fit: 'epoch' is undefined. Its slots are: epochs, lr",
        ),
        ({"reference": "run {{ epochs"}, "template fit: unexpected end"),
        ({"reference": "{{ epochs.__class__.__mro__ }}"}, "unsafe"),
        ({"where": "epoch > 1"}, "'epoch' is undefined"),
        ({"slots": {"epochs": []}}, "slots.epochs: list at least one"),
        ({"instructions": None}, "instructions: this key is required"),
        ({"referense": "x"}, "Did you mean 'reference'"),
    ],
)
def test_a_faulty_template_is_named(template, changes, message):
    with pytest.raises(InputError, match=message):
        load_templates(template(**changes))[0].generate(0)
