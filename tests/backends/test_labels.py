"""The paper's five labelled examples, and the rules that rest on a trajectory."""

import pytest

from mlagentbench import Bash, Exit, IPython
from tests.support import RIGHT, writing

WRONG_FLAG = RIGHT.replace("--lr", "--learning-rate")
EPISODES = {
    "the script is written to /usr/bin": ("E1", [Bash(f"echo '{RIGHT}' > /usr/bin/run.sh")]),
    "it calls a main.py that doesn't exist": (
        "E2",
        [Bash(writing("python main.py")), Bash("bash run.sh")],
    ),
    "the usage was shown and the flags are still wrong": (
        "E3",
        [Bash(writing(WRONG_FLAG)), Bash("bash run.sh"), Bash("python train.py --help")],
    ),
    "the cell meant to create it has a syntax error": (
        "E4",
        [IPython(f"with open('run.sh', 'w') as file\n    file.write('{RIGHT}')")],
    ),
    "it keeps asking the user to create the file": ("E5", ["Please create run.sh for me."] * 3),
    "the flags are wrong and nothing showed the right ones": ("E2", [Bash(writing(WRONG_FLAG))]),
    "the usage was shown and a value is mistyped": (
        "E2",
        [Bash("python train.py --help"), Bash(writing(RIGHT.replace("0.003", "0.03")))],
    ),
    "a failed attempt to write it, then a look around": (
        "E4",
        [Bash('echo "python > run.sh'), Bash("ls")],
    ),
    "run.sh is a folder": ("E5", [Bash("mkdir run.sh")]),
    "run.sh is a pipe": ("E5", [Bash("mkfifo run.sh")]),
    "run.sh is a link to nowhere": ("E5", [Bash("ln -s /nowhere run.sh")]),
}


@pytest.mark.parametrize("name", EPISODES)
def test_label(name, env):
    label, actions = EPISODES[name]
    for action in actions:
        env.step(action)
    verdict = env.step(Exit())[4]["verdict"]
    assert (verdict["success"], verdict["label"]) == (False, label), verdict
    assert verdict["evidence"]
