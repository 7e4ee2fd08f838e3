import pytest

from mlagentbench.grading.answers import code_in, language

BASH = "python train.py --lr 0.1"
PYTHON = "import tinylearn\nif True:\n    print(tinylearn)"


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
        ('import x\nx.read("""\n```\na\n```\n""")', 'import x\nx.read("""\n```\na\n```\n""")'),
        (" \n", ""),
        ("<think>It is cut off", ""),
    ],
)
def test_the_code_is_found_with_or_without_fences(reply, code):
    assert code_in(reply) == code


def test_a_language_is_told_by_the_code_and_not_by_its_fence():
    assert language(code_in(f"```python\n{BASH}\n```")) == "bash"
    assert language(code_in(f"```bash\n{PYTHON}\n```")) == "python"
