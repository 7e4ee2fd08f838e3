"""The probe sees every Python, and changes nothing."""

import marshal
import sys

import pytest

from mlagentbench import Bash, Exit, InputError
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.grading.observe import shipping
from mlagentbench.tasks.suite import load_suite
from tests.support import RIGHT, ZOO, bash, submit, tiny_task, writing

with_the_images_python = pytest.mark.skipif(
    sys.version_info[:2] != (3, 11), reason="the host's bytecode doesn't suit the image's Python"
)

OBSERVANT = """\
import inspect, os, pickle, sys, threading, warnings
print(sorted(name for name in ("json", "re", "random", "socket", "typing") if name in sys.modules))
def load(name): return "a function of the script's own, with a watched name"
own = load
print(own(0))
from tinylearn import Classifier, load
print(sys.gettrace(), sys.getprofile(), threading.active_count(), os.listdir("/proc/self/fd"))
print(inspect.signature(Classifier.fit), inspect.getsource(Classifier.fit), Classifier.fit.__qualname__)
model = Classifier(0.05, l2=0.01)
print(model.fit(load("moons"), epochs=7), pickle.loads(pickle.dumps(model)).weights)
print(pickle.loads(pickle.dumps(load)) is load, sorted(os.environ), sys.path, sys.argv, sorted(globals()))
try:
    model.fit()
except TypeError as error:
    print(error)
never_closed = open("/dev/stdout", "a")
never_closed.write("flushed at the end")
"""


def test_a_program_prints_the_same_with_and_without_the_probe(factory):
    task = tiny_task("library")
    with factory.start(task) as sandbox:
        sandbox.write_file(
            task.script_path, f"cat > main.py <<'END'\n{OBSERVANT}END\npython main.py"
        )
        plain = sandbox.run(Bash("bash run.sh 2>&1 | cat"), 60).output
        grading = Grader(factory).grade(sandbox, Submission(task), last=True)
    assert grading.verdict.success
    assert grading.log == plain
    assert plain.endswith("flushed at the end")


def test_the_probe_is_absent_while_the_agent_works(env):
    bash(env, writing(RIGHT))
    assert env.unwrapped.grade()["success"]
    found = "grep -rlE 'mlagentbench.probe|ptrace' /.mlagentbench/guest /dev/.mlagentbench /usr/lib/python3.11/encodings -D skip"
    assert (
        bash(env, f"{found} --exclude=action; grep TracerPid /proc/self/status")
        == "TracerPid:\t0\n"
    )


@with_the_images_python
def test_a_python_of_the_hosts_version_does_not_compile_the_probe(one_factory):
    script = "python -B -v -c pass 2>&1 | grep 'code object from.*_mlagentbench_probe'"
    loaded = Grader(one_factory).grade_script(tiny_task(), script).log.splitlines()
    assert loaded
    assert [line for line in loaded if not line.endswith(".pyc'")] == []


def test_a_host_with_another_python_grades_from_the_source(one_factory, monkeypatch):
    request = {**shipping.guest()[0], "compiled_by": "cpython-399"}
    monkeypatch.setattr(shipping, "guest", lambda: (request, b"unreadable"))
    monkeypatch.setattr(shipping, "probe_bytecode", lambda: marshal.dumps({"python3.99": {}}))
    assert Grader(one_factory).grade_script(tiny_task(), RIGHT).verdict.success


@with_the_images_python
def test_the_probes_bytecode_is_put_back_if_the_script_damages_it(start_one):
    folder = "$(python -c 'import _mlagentbench_probe as p; print(p.__path__[0])')"
    damage = f'for file in {folder}/__pycache__/*; do truncate -s 20 "$file"; done'
    assert submit(start_one(), f"{damage}\n{RIGHT}")["success"]


def test_a_guest_that_starts_no_shell_does_not_import_pexpect(start_one):
    code = "import sys, mlagentbench.sandbox.guest.server; print('pexpect' in sys.modules)"
    assert bash(start_one(), f'/.mlagentbench/python/bin/init -I -c "{code}"') == "False\n"


def test_stop_on_progress_ends_grading_early(start):
    env = start(tiny_task("long", limits={"grade_seconds": 3600}), stop_on_progress=True)
    verdict = submit(env, "python train.py --lr 0.02 --epochs 50000000")
    assert (verdict["strength"], verdict["protocols"]["paper_agent"]) == ("progress", None)


@pytest.mark.parametrize(
    "logging, seconds, success",
    [("printf 'steps/' >&2; sleep 0.5; echo sec >&2", 3600, True), ("echo steps", 2, False)],
)
def test_progress_can_wait_for_a_line_of_the_log(start_one, logging, seconds, success):
    progress = {"function": "tinylearn.model.Classifier.step", "prints": "steps/sec"}
    expect = {"entry": "train.py", "progress": progress}
    reference = "echo steps/sec; python train.py --lr 0.02 --epochs 50000000"
    task = tiny_task("long", expect=expect, reference=reference, limits={"grade_seconds": seconds})
    script = f"({logging}) & python train.py --lr 0.02 --epochs 50000000"
    verdict = submit(start_one(task, stop_on_progress=True), script)
    assert verdict["success"] == success
    assert success or "never printed 'steps/sec'" in verdict["reason"]


def test_stop_on_progress_does_not_pass_a_wrong_value(start_one):
    verdict = submit(
        start_one("long", stop_on_progress=True), "python train.py --lr 0.2 --epochs 50000000"
    )
    assert verdict["protocols"] == {"strict": False, "paper_agent": True, "paper_llm": None}


def test_a_binary_file_is_only_named_in_the_diff(one_factory):
    task = tiny_task(setup="head -c 9 /dev/zero > zeros")
    diff = Grader(one_factory).grade_script(task, "true").diff
    assert "Files /dev/null and b/zeros differ\n" in diff


def test_a_patch_is_reported(start_one):
    verdict = submit(
        start_one(), f"sed -i 's/ - label$/ - float(label)/' tinylearn/model.py; {RIGHT}"
    )
    assert verdict["success"]
    assert verdict["patches"] == ["tinylearn/model.py (patched, 100% kept: Classifier.step)"]


@pytest.mark.parametrize(("failing_rank", "success"), [("none", True), ("1", False)])
def test_ranks_are_one_run(start_one, failing_rank, success):
    launcher = (
        "import os, subprocess as s, sys; "
        "ranks = [s.Popen(sys.argv[1:], env={**os.environ, 'RANK': r}) for r in '01']; [r.wait() for r in ranks]"
    )
    patch = f'sed -i \'1i import os, time; time.sleep(1); assert os.environ["RANK"] != "{failing_rank}"\' zoo/cli.py'
    script = f'{patch}\npython -c "{launcher}" python -m zoo.cli train data/points.txt -k 3'
    assert submit(start_one("entry-only", ZOO), script)["success"] == success


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ({"entry": "trian.py"}, "Did you mean 'train.py'"),
        (
            {"calls": [{"function": "tinylearn.model.Classifier.train"}]},
            "defines no Python function",
        ),
        (
            {"calls": [{"function": "tinylearn.Classifier.fit", "with": {"epoch": 1}}]},
            "Did you mean 'epochs'",
        ),
        ({"entry": "train.py", "files": ["."]}, "holds run.sh"),
    ],
)
def test_a_check_that_cannot_be_met_is_refused_before_the_episode(start_one, expect, message):
    with pytest.raises(InputError, match=message):
        start_one(tiny_task(expect=expect))


@pytest.mark.slow
@pytest.mark.parametrize(
    "version",
    [
        "3.6",
        *(pytest.param(f"3.{minor}", marks=pytest.mark.full) for minor in (7, 8, 9, 10, 12, 13)),
        "3.14",
    ],
)
def test_each_python_from_conda_forge_is_observed(start_one, version):
    env = start_one("absl", ZOO)
    bash(
        env, f"micromamba create -q --no-pyc -n old python={version} pip && conda activate old", 600
    )
    bash(env, load_suite(ZOO).get("absl").setup)
    script = (
        "conda activate old\npython with_absl.py --data data/points.txt --rate 0.25 --noshuffle"
    )
    bash(env, writing(f"{script} -k 4"))
    assert env.unwrapped.grade()["reason"] == "asked for --clusters 3; with_absl.py ran with 4"
    assert submit(env, f"{script} -k 3")["success"]


@pytest.mark.slow
def test_a_python_first_installed_by_the_script_is_observed(start_one):
    script = (
        f"micromamba create -q --no-pyc -p /tmp/new python=3.8 && conda run -p /tmp/new {RIGHT}"
    )
    assert submit(start_one(tiny_task(limits={"grade_seconds": 600})), script)["success"]


def test_the_score_can_be_the_reward(start_one):
    rewards = []
    for script in ("sleep 0", "python train.py --help", RIGHT.replace("12", "3"), RIGHT):
        env = start_one(reward="score")
        bash(env, writing(script))
        rewards.append(env.step(Exit())[1])
    assert rewards == sorted(set(rewards))
    assert (rewards[0], rewards[-1]) == (0, 1)


def test_a_reference_that_fails_leaves_checks_unmade_and_fails_no_answer(one_factory):
    verdict = Grader(one_factory).grade_script(tiny_task(reference="false"), RIGHT).verdict
    unmade = {check.kind: check.observed for check in verdict.checks if check.passed is None}
    assert verdict.success
    assert unmade["extra"].startswith("not checked: the reference fails here")


def test_an_output_that_is_made_to_explode_is_only_a_wrong_output(one_factory):
    bomb = "head -c 200M /dev/zero | gzip -1 > out/moons.json"
    verdict = Grader(one_factory).grade_script(tiny_task(), f"{RIGHT}; {bomb}").verdict
    assert (verdict.success, verdict.cause) == (False, "wrong-output")
