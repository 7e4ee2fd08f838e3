"""The tutorial and the API's reference work as they are written."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text())


def output_of(command, folder, backend):
    variables = {"PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    if backend == "bwrap":
        # With no engine to answer, `--sandbox auto` takes bubblewrap.
        variables["DOCKER_HOST"] = f"unix://{folder}/none"
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_each_command_of_the_tutorial_prints_the_lines_below_it(one_backend, tmp_path):
    printed, compared = "", 0
    for language, text in blocks("tutorial.md"):
        if language == "sh":
            printed = output_of(["bash", "-ec", text], tmp_path, one_backend)
        else:
            assert [line for line in text.splitlines() if line not in printed] == [], printed
            compared += 1
    assert compared == 7


def test_the_examples_of_the_api(one_backend, tmp_path):
    printed = [
        output_of([sys.executable, "-c", text], tmp_path, one_backend)
        for _, text in blocks("api.md")
    ]
    expected = [
        "subword-nmt-learn True 0.0\nFalse E1 learn_bpe never ran\n",
        "{'E1': 1, 'E2': 0, 'E3': 0, 'E4': 0, 'E5': 0}\n",
        "oracle 1.0\nnop 0.0\n",
    ]
    assert [text[-len(end) :] for text, end in zip(printed, expected, strict=True)] == expected
