"""What several test modules share."""

import functools
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import yaml

from mlagentbench import Bash, Exit, Task
from mlagentbench.tasks.suite import load_suite
from tests.support.launching import launch

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests/cases"
TINY = CASES / "grader/tasks.yaml"
ZOO = CASES / "zoo/tasks.yaml"
SHARED = ROOT.parent / "shared"
RIGHT = "python train.py --dataset moons --lr 0.003 --epochs 12 --out out/moons.json"


def cases(name):
    return yaml.safe_load((CASES / name).read_text())


def tiny_task(name="train", **changes):
    return Task.model_validate({**load_suite(TINY).get(name).model_dump(by_alias=True), **changes})


def bash(env, command, timeout=120):
    """The output of a command that must succeed."""
    text, _, _, _, info = env.step(Bash(command, timeout=timeout))
    assert info["exit_code"] == 0, text
    return text


def status(env, command, timeout=120):
    return env.step(Bash(command, timeout=timeout))[4]["exit_code"]


def writing(script):
    return f"printf %s {shlex.quote(script)} > run.sh"


def submit(env, script):
    """End the episode with this run.sh, and return the verdict."""
    bash(env, writing(script))
    return env.step(Exit())[4]["verdict"]


def assert_verdict(case, verdict):
    """`case` is from a table of scripts in tests/cases."""
    assert verdict["success"] == case["success"], verdict
    assert (verdict["label"] is None) == case["success"]
    assert (verdict["cause"] is None) == case["success"] == (verdict["score"] == 1)
    assert verdict["cause"] != "hard-coded" or verdict["score"] <= 0.1
    for key in ("label", "strength", "cause"):
        assert verdict[key] == case.get(key, verdict[key]), verdict
    assert case.get("reason", "") in verdict["reason"]


def command_line(*arguments):
    return [sys.executable, "-m", "mlagentbench", *map(str, arguments)]


def interruptible(command, **keywords):
    """A shell starts a background job, which these tests may be, with Ctrl-C ignored."""
    reset = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, preexec_fn=reset, **keywords)  # noqa: PLW1509


def cli(*arguments, variables=None, **keywords):
    """Libraries read some variables as they are imported, so a command with those starts afresh."""
    environment = {**os.environ, **(variables or {})}
    if set(variables or ()) <= {"OPENAI_API_KEY"} and not keywords:
        return launch(arguments, variables=environment)
    return subprocess.run(
        command_line(*arguments), capture_output=True, text=True, env=environment, **keywords
    )


def run_arguments(backend, out, *more, tasks=TINY):
    return [
        "run",
        "--tasks",
        tasks,
        "--sandbox",
        backend,
        "--network",
        "registries",
        "--out",
        out,
        *more,
    ]


def reported(*runs):
    return json.loads(cli("report", *runs, "--json").stdout)["runs"]


def stored(run, task="train", name="result.json", attempt=1):
    return json.loads((run / "episodes" / task / str(attempt) / name).read_text())


def git(folder, *arguments):
    who = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    return subprocess.check_output(["git", "-C", folder, *who, *arguments], text=True).strip()


def commit(folder, files, submodules=None):
    """Commit these files and submodules, in a repository that is made if need be."""
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "--quiet")
    for name, text in files.items():
        (folder / name).write_text(text)
    git(folder, "add", "--ignore-removal", ".")
    for path, pinned in (submodules or {}).items():
        git(folder, "update-index", "--add", "--cacheinfo", f"160000,{pinned},{path}")
    git(folder, "commit", "--quiet", "--message", "A change")
    return git(folder, "rev-parse", "HEAD")


def make_agent(folder, code, manifest=""):
    folder.mkdir()
    (folder / "agent.yaml").write_text(f"entry: agent.py:run\n{manifest}")
    (folder / "agent.py").write_text(f"from mlagentbench import *\n{code}")
    return folder


def asking_agent(folder):
    """It asks the model once, and runs the reply."""
    code = (
        "def run(episode):\n"
        "    episode.step(Bash(episode.chat([{'role': 'user', 'content': episode.instruction}]).text))"
    )
    return make_agent(folder, code, "needs_model: true")


def own_suite(folder):
    """A copy of the tiny suite, for a test to edit."""
    return (
        shutil.copytree(TINY.parent, folder, ignore=shutil.ignore_patterns("scripts.yaml"))
        / TINY.name
    )
