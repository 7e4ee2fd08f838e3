import pytest

from mlagentbench.grading.derive.derive import derive_from_text
from mlagentbench.grading.source.index import SourceIndex
from mlagentbench.host.row_files import Row
from mlagentbench.suites.ml_bench_lint import linted
from mlagentbench.tasks.ml_bench.rows import task_of
from mlagentbench.tasks.sources import Checkout
from tests.support import tiny_task
from tests.support.rows import PYTHON_ROW, ROW


@pytest.mark.parametrize(
    ("row", "flags"),
    [
        (ROW, []),
        (PYTHON_ROW, []),
        ({**ROW, "output": "python train.py --dataset cora --lr 1e-2"}, []),
        ({**PYTHON_ROW, "github": "https://github.com/a/b", "commit": "a" * 40}, []),
        (
            {**ROW, "output": "python train.py \u2014dataset cora --lr 0.01"},
            ["does-not-parse: an option starts"],
        ),
        (
            {**ROW, "output": f"Sure, run this:\n{ROW['output']}"},
            ["does-not-parse: the reference has a line of prose"],
        ),
        (
            {**ROW, "output": "python train.py --dataset cora --lr 0.5"},
            [
                "contradicts-arguments: 'lr' is 0.01, and the reference has --lr 0.5",
                "contradicts-instruction: the reference has --lr 0.5, and the instruction gives 0.01",
            ],
        ),
        (
            {**ROW, "instruction": "Train on Cora with a learning rate of 0.2."},
            ["contradicts-instruction: 'lr' is 0.01, and the instruction gives 0.2"],
        ),
        (
            {**ROW, "instruction": "Train on Citeseer at 0.01."},
            ["contradicts-instruction: 'dataset' is cora, and the instruction gives citeseer"],
        ),
        ({**ROW, "instruction": "Train on Cora."}, ["unbound-argument: 'lr' is 0.01, and neither"]),
        (
            {**ROW, "output": "python train.py --name cora_1 --lr 0.01"},
            ["unbound-argument: 'dataset' is cora, and it is only part of --name"],
        ),
        (
            {**ROW, "output": f"{ROW['output']} 'open"},
            ["does-not-parse: bash: line 2: unexpected EOF"],
        ),
        (
            {**ROW, "type": "Python Code"},
            ["wrong-type: the reference is bash, and the row says Python"],
        ),
        (
            {**ROW, "arguments": {}, "output": "python train.py"},
            ["wrong-type: the reference is bash, and the paper's rule"],
        ),
        (
            {**PYTHON_ROW, "output": f"```python\n{PYTHON_ROW['output']}```"},
            ["does-not-parse: the reference has a Markdown fence"],
        ),
        (
            {**PYTHON_ROW, "arguments": {}, "output": "import lavis\nlavis.f("},
            ["does-not-parse: Python says"],
        ),
    ],
)
def test_a_rows_faults_are_flagged_with_their_reasons(row, flags):
    found = linted(task_of(Row("a row", row))).flags
    assert len(found) == len(flags) and all(map(str.startswith, found, flags)), found


@pytest.mark.parametrize(
    ("instruction", "option", "value", "why"),
    [
        ("Train for 7 epochs.", "--epochs", 7, None),
        ("Train for 9 epochs.", "--epochs", 7, "the instruction gives 9"),
        ("Train it.", "--epochs", 7, "neither"),
        ("Save to results/a.json.", "--out", "out/a.json", "the instruction gives results/a.json"),
        ("Train with the usual depth.", "--depth", 4, None),
        ("Train on the circles.", "--data", "moons", "the instruction gives circles"),
        ("Train on something.", "--data", "moons", "neither"),
        ("Minimise the mean squared error.", "--loss", "mse", None),
        ("Train, and save the output.", "--out", "output.json", "neither"),
        (
            "Train, and save it as model.json.",
            "--out",
            "output.json",
            "the instruction gives model.json",
        ),
    ],
)
def test_only_a_value_that_an_agent_could_know_is_checked(
    tmp_path, instruction, option, value, why
):
    (tmp_path / "train.py").write_text(
        'add("--epochs", default=3)\nadd("--data", choices=["moons", "circles"])\nadd("--loss", choices=["mse", "l1"])'
    )
    (tmp_path / "README.md").write_text("python train.py --depth 4 --out output.json")
    key, reference = option.lstrip("-"), f"python train.py {option} {value}"
    task = tiny_task(
        "derived", instruction=instruction, arguments={key: value}, reference=reference
    )
    derived = derive_from_text(task, SourceIndex(Checkout(tmp_path)))
    assert (option in derived.blocks[0].options) == (why is None)
    assert derived.unbound.get(key, "").startswith(why or "")
