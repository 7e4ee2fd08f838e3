"""Ways in which a sandbox could hang, lose state or garble output."""

import pytest

from mlagentbench import Bash, IPython
from tests.support import bash, cases

CASES = cases("actions.yaml") + cases("more-actions.yaml")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.slow_in_containers
def test_case(case, env):
    for step in case["steps"]:
        kind, key = (Bash, "bash") if "bash" in step else (IPython, "ipython")
        text, _, terminated, truncated, info = env.step(kind(step[key], step.get("timeout", 60)))
        assert not (terminated or truncated), text
        assert info["timed_out"] == step.get("timed_out", False), (step, text)
        assert info["exit_code"] == step.get("exit_code", info["exit_code"]), (step, text)
        for part in step.get("has", ()):
            assert part in text, step
        for part in step.get("lacks", ()):
            assert part not in text, step


def test_a_huge_here_document_arrives_whole(env):
    lines = [f"line {number} $HOME `x` \\" for number in range(5000)]
    lines[2500] = "é" * 100_000
    document = "\n".join(lines) + "\n"
    counted = bash(env, f"cat > /tmp/h <<'EOF'\n{document}EOF\nwc -lc < /tmp/h")
    assert counted.split() == ["5000", str(len(document.encode()))]


def test_long_output_gives_its_true_size(env):
    text = bash(env, "head -c 7000000 /dev/zero | tr '\\0' x")
    assert "7,000,000 bytes" in text
    assert len(text) < 17_000


def test_an_action_that_kills_its_shell_runs_once(env):
    env.step(Bash("echo once >> /tmp/count; kill -9 $$"))
    env.step(IPython("open('/tmp/count', 'a').write('twice\\n'); import os; os.abort()"))
    assert bash(env, "grep -c once /tmp/count") == "1\n"


def test_endless_output_uses_no_more_memory_or_disk(env):
    usage = "grep VmHWM /proc/1/status | tr -dc 0-9; echo; du -sk /dev/.mlagentbench | cut -f1"
    before = [int(number) for number in bash(env, usage).split()]
    assert env.step(Bash("yes", timeout=2))[4]["timed_out"]
    assert env.step(IPython("while True: print('y' * 999)", timeout=2))[4]["timed_out"]
    after = [int(number) for number in bash(env, usage).split()]
    assert after[0] - before[0] < 8000
    assert after[1] - before[1] < 100
