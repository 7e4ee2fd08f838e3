import pytest

from mlagentbench.grading.one_shot import code_in, language
from mlagentbench.tasks.suite import load_suite

BASH = "python train.py --lr 0.1"
PYTHON = "import tinylearn\nif True:\n    print(tinylearn)"
QUOTING = 'import x\nx.read("""\n```\na\n```\n""")'


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (BASH, BASH),
        (PYTHON, PYTHON),
        (f"```\n{BASH}\n```", BASH),
        (f"Here you are:\n\n```bash\n$ {BASH}\n```\nThat trains it.", BASH),
        (f"Sure: ```python\n{PYTHON}```", PYTHON),
        (f"~~~sh\n{BASH}\n~~~", BASH),
        (f"```Python\r\n{PYTHON}\r\n```".replace("tinylearn\n", "tinylearn\r\n"), PYTHON),
        (f"```python\n{PYTHON}", PYTHON),
        (f"1. Run it:\n   ```bash\n   {BASH}\n   ```", BASH),
        (f"Run this command:\n\n{BASH}\n\nIt will train the model.", BASH),
        (f"`{BASH}`", BASH),
        (f"You can run `{BASH}` for that.", BASH),
        (f"<think>```bash\nls\n```</think>\n```bash\n{BASH}\n```", BASH),
        (f"```bash\ncd x\n```\nThen:\n```bash\n{BASH}\n```", f"cd x\n{BASH}"),
        (f"```bash\npip install x\n```\n```python\n{PYTHON}\n```", PYTHON),
        (f"```bash\n{BASH}\n```\nIt prints:\n```text\n{'accuracy 0.9 ' * 9}\n```", BASH),
        (QUOTING, QUOTING),
        (f"```sh\npip install {'a-package ' * 9}\n```\n```python\n{PYTHON}\n```", PYTHON),
        (f"{BASH}\n```\nThis trains it.", BASH),
        (f"Here it is:\n```\n{BASH}", BASH),
        (f"**Answer:** ```bash\n{BASH}\n``` That is all.", BASH),
        (f"```bash\n{BASH}\n```<|im_end|>", BASH),
        (f"```bash {BASH}```.", BASH),
        (f"```{BASH} \\\n  --epochs 3\n```", f"{BASH} \\\n  --epochs 3"),
        (f"{PYTHON}\n\nThis fits it with lr=0.05.", PYTHON),
        (f"OK, here it is:\n1. Run it:\n{BASH}\n\nThis will:\n- train it", BASH),
        (f"```\n{BASH}\n```\nOutput:\n```\nepoch 1\n```", BASH),
        (f"```console\n$ {BASH}\nepoch 1\n```", BASH),
        ("```python\n>>> import x\n>>> x.y\n3\n```", "import x\nx.y"),
        (f"```python\n!pip install x\n{PYTHON}\n```", PYTHON),
        (f"```python\n!{BASH}\n```", BASH),
        (f"Maybe\n```bash\nls\n```\n</think>\n```bash\n{BASH}\n```", BASH),
        ("Run `train --lr=0.1` for that.", "train --lr=0.1"),
        ("Rscript train.R --out .", "Rscript train.R --out ."),
        (f"```python\n{QUOTING}\n```", QUOTING),
        (" \n", ""),
        ("<think>It is cut off", ""),
    ],
)
def test_the_code_is_found_with_or_without_fences(reply, code):
    assert code_in(reply) == code


def test_a_language_is_told_by_the_code_and_not_by_its_fence():
    assert language(code_in(f"```python\n{BASH}\n```")) == "bash"
    assert language(code_in(f"```bash\n{PYTHON}\n```")) == "python"


@pytest.mark.parametrize(
    "code",
    [
        f"python3 <<END\n{PYTHON}\nEND",
        "cat > c.toml <<'END'\nlr = 1\nEND\nfit",
        "main() {\n  fit\n}\nmain",
    ],
)
def test_bash_that_holds_something_like_python_is_bash(code):
    assert language(code) == "bash"


@pytest.mark.parametrize("suite", ["starter", "lite"])
def test_every_built_in_reference_is_taken_whole_and_in_its_own_language(suite):
    for task in load_suite(suite).tasks.values():
        code = task.reference.strip()
        for reply in (code, f"Here it is:\n```{task.type}\n{code}\n```\nGood luck."):
            assert (code_in(reply), language(code)) == (code, task.type), task.id
