import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlagentbench import InputError
from mlagentbench.grading.derive.derive import derive_from_text
from mlagentbench.grading.source.index import SourceIndex
from mlagentbench.grading.values import matches
from mlagentbench.tasks.sources import Checkout
from tests.support import CASES, tiny_task

REPOSITORY = SourceIndex(Checkout(CASES / "grader/repo"))


def derived(reference, arguments, **more):
    more.setdefault("instruction", f"Use {' and '.join(map(str, arguments.values()))}.")
    task = tiny_task("derived", reference=reference, arguments=arguments, **more)
    return derive_from_text(task, REPOSITORY)


option_names = st.sampled_from(
    ["--alpha", "--beta", "--depth", "--gamma-rate", "--hidden_size", "--width", "-z"]
)
option_values = st.integers(-500, 500).map(str) | st.sampled_from(
    ["0.25", "1e-5", "cora", "a b c", "x/y"]
)
commands = st.dictionaries(option_names, option_values, min_size=1).filter(
    lambda options: len(set(options.values())) == len(options)
)


@given(commands, st.data())
def test_exactly_what_was_asked_for_is_bound_however_it_is_written(options, draw):
    asked = draw.draw(st.lists(st.sampled_from(sorted(options)), unique=True))
    start = draw.draw(
        st.sampled_from(["python", "A=1 python3 -u", "cd . && torchrun --nproc_per_node=2"])
    )
    joints = st.sampled_from([" ", "=", " \\\n  "])
    words = [f"{name}{draw.draw(joints)}{shlex.quote(value)}" for name, value in options.items()]
    arguments = {f"argument{number}": options[name].upper() for number, name in enumerate(asked)}
    result = derived(f"{start} ./train.py {' '.join(words)}  # --seed 1", arguments)
    [block] = result.blocks
    assert (block.entry, set(block.options), result.unbound) == ("train.py", set(asked), {})
    assert all(matches(block.options[name], options[name]) for name in asked)


@given(commands, st.integers(501, 99999))
def test_a_value_that_the_reference_lacks_is_never_bound(options, missing):
    words = " ".join(f"{name} {shlex.quote(value)}" for name, value in options.items())
    result = derived(f"python train.py {words} --big 1{missing}", {"argument": missing})
    assert (list(result.unbound), result.blocks[0].options) == (["argument"], {})


@pytest.mark.parametrize(
    ("reference", "arguments", "options", "unbound"),
    [
        ("python train.py --epochs 3 --depth 3", {"n epochs": 3}, {"--epochs": 3}, []),
        ("python train.py --alpha 3 --depth 3", {"argument": 3}, {}, ["argument"]),
        ("python train.py --gpu 1 --seed 3", {"gpu": 3}, {}, ["gpu"]),
        ("python train.py --name edge_256_g1", {"argument": "g1"}, {}, ["argument"]),
        ("python train.py --model_id MSL --data MSL", {"argument": "MSL"}, {"--data": "MSL"}, []),
        (
            "python train.py in.pdb --half",
            {"a": "in.pdb", "b": "half"},
            {"1": {"basename": "in.pdb"}, "--half": True},
            [],
        ),
        (
            "python train.py --root ./dataset/weather/",
            {"data": "weather"},
            {"--root": {"contains": "weather"}},
            [],
        ),
        ("N=7; python -m train --k $N", {"k": 7, "model": "Train"}, {"--k": 7}, []),
        ("python train.py --ids 0 1 2", {"ids": "0,1,2"}, {"--ids": "0,1,2"}, []),
    ],
)
def test_what_a_bash_value_binds_to(reference, arguments, options, unbound):
    result = derived(reference, arguments)
    assert (result.blocks[0].options, list(result.unbound)) == (options, unbound)


def test_a_switch_is_bound_to_a_number_only_by_its_name():
    assert not derived("python train.py --workers 1", {"dynamic": "True"}).blocks[0].options
    assert derived("python train.py --dynamic 1", {"dynamic": "True"}).blocks[0].options


def test_a_keyword_that_the_function_lacks_is_not_required():
    result = derived(
        "import tinylearn\ntinylearn.Classifier(lr=0.5, depth=9)",
        {"lr": 0.5, "depth": 9},
        type="python",
    )
    assert (result.blocks[0].calls[0].arguments, list(result.unbound)) == ({"lr": 0.5}, ["depth"])


def test_a_python_value_binds_to_its_parameter():
    reference = "import tinylearn as t\nrate = 0.05\nm = t.Classifier(rate, 0.3)\nm.fit(torch.randn(5, 2), epochs=7)"
    [block] = derived(reference, {"a": "5e-2", "b": "(5,2)"}, type="python").blocks
    assert {call.function: call.arguments for call in block.calls} == {
        "tinylearn/model.py:Classifier.__init__": {"lr": "5e-2"},
        "tinylearn/model.py:Classifier.fit": {"rows": {"shape": [5, 2]}},
    }


def test_a_reference_that_uses_nothing_of_the_repositorys_is_refused():
    with pytest.raises(InputError, match="no checks can be derived"):
        derived("python missing.py --lr 1", {"lr": 1})
