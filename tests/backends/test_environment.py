import functools

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from mlagentbench import Bash, EpisodeOver, Exit, InputError, IPython
from tests.support import RIGHT, TINY, bash, status, submit, tiny_task, writing


def make(backend, **keywords):
    name = "mlagentbench:MLAgentBench-v0"
    return gymnasium.make(name, tasks=TINY, sandbox=backend, network="registries", **keywords)


def test_it_passes_gymnasiums_checker(backend):
    with make(backend) as env:
        check_env(env.unwrapped, skip_render_check=True)


@pytest.mark.parametrize(
    "vector",
    [
        gymnasium.vector.SyncVectorEnv,
        functools.partial(gymnasium.vector.AsyncVectorEnv, shared_memory=False),
    ],
    ids=["sync", "async"],
)
def test_it_works_in_a_vector(backend, vector):
    envs = vector([lambda: make(backend)] * 3)
    try:
        prompts, _ = envs.reset(options={"task": "train"})
        assert all("moons" in prompt for prompt in prompts)
        texts, *_, info = envs.step(
            [Bash(writing(RIGHT)), "no action", Bash("sleep 9", timeout=0.2)]
        )
        assert "no action" in texts[1]
        assert list(info["timed_out"]) == [False, False, True]
        _, rewards, terminated, _, info = envs.step([Exit(), Exit(), IPython("1")])
        assert list(rewards) == [1, 0, 0]
        assert list(terminated) == [True, True, False]
        assert info["verdict"]["label"][1] == "E5"
        texts, *_ = envs.step([Bash("ls"), Bash("ls"), Bash("ls")])
        assert "# Request" in texts[0]
    finally:
        envs.close()


def test_exit_grades_and_rewards(env):
    assert env.step(Bash(writing(RIGHT)))[1:4] == (0.0, False, False)
    _, reward, terminated, truncated, info = env.step(Exit())
    assert (reward, terminated, truncated) == (1.0, True, False)
    assert info["verdict"]["protocols"] == {"strict": True, "paper_agent": True, "paper_llm": None}
    with pytest.raises(EpisodeOver):
        env.step(Bash("ls"))


def test_the_step_limit_truncates_and_still_grades(start_one):
    env = start_one(max_steps=2)
    assert "had no action" in env.step("Could you create the file for me?")[0]
    _, reward, terminated, truncated, info = env.step(Bash(writing(RIGHT)))
    assert (reward, terminated, truncated, info["ended_by"]) == (1.0, False, True, "max_steps")


def test_the_time_limit_cuts_an_action_short_and_still_grades(start_one):
    env = start_one(tiny_task(limits={"episode_seconds": 2}))
    _, reward, _, truncated, info = env.step(Bash(f"{writing(RIGHT)}; sleep 600"))
    assert (reward, truncated, info["timed_out"], info["ended_by"]) == (1.0, True, True, "max_time")


def test_a_models_text_is_an_action(start_one):
    env = start_one()
    assert env.step("Let me see.\n<execute_bash>\necho $((6*7))\n</execute_bash>")[0] == "42\n"
    assert env.step("<execute_ipython>\n  x = 6\n  x * 7")[0] == "42\n"
    two = env.step("<execute_bash>echo one</execute_bash><execute_bash>exit</execute_bash>")
    assert "Only the first" in two[0]
    assert env.step("<execute_bash> exit </execute_bash>")[2] is True


def test_a_seed_draws_the_same_task(start_one):
    env = start_one()
    drawn = [env.reset(seed=seed)[1]["task"] for seed in (0, 1, 2, 3, 0, 1, 2, 3)]
    assert drawn[:4] == drawn[4:]
    assert len(set(drawn)) > 1


def test_the_prompt_has_the_request_and_no_answer(start_one):
    task = tiny_task(
        path="tinylearn",
        prefix_code="touch /ran {{ x }}",
        setup="echo secret-setup",
        expect={"entry": "train.py"},
    )
    env = start_one()
    prompt, info = env.reset(options={"task": task})
    for part in (
        task.instruction.strip(),
        "touch /ran {{ x }}",
        "/workspace/tinylearn/tinylearn/run.sh",
        "30 steps",
    ):
        assert part in prompt
    assert "--batch-size" not in prompt + str(info)
    assert "secret-setup" not in prompt + str(info)
    assert bash(env, "test ! -e /ran && pwd") == "/workspace/tinylearn/tinylearn\n"


def test_reset_starts_from_nothing(env):
    bash(env, "touch /marker; rm train.py; export K=1; sleep 600 &")
    env.reset(options={"task": "train"})
    assert status(env, 'test ! -e /marker -a -e train.py -a -z "$K" && ! pgrep sleep') == 0


def test_what_pip_adds_is_seen_by_the_shell_the_kernel_and_the_script(env):
    assert env.step(IPython("import cowsay"))[4]["exit_code"] == 1
    bash(env, "pip install cowsay==6.1")
    assert env.step(IPython("%pip install iniconfig==2.0.0"))[4]["exit_code"] == 0
    assert env.step(IPython("import cowsay, iniconfig"))[4]["exit_code"] == 0
    bash(env, "python -c 'import cowsay, iniconfig'")
    assert submit(env, f"python -c 'import cowsay, iniconfig' && {RIGHT}")["success"]


def test_the_kernel_sees_an_editable_install(start_one):
    env = start_one()
    env.step(IPython("pass"))
    bash(
        env,
        "mkdir -p /p/src/mine; cd /p; echo 'X = 42' > src/mine/__init__.py; touch pyproject.toml; pip install -e .",
    )
    assert env.step(IPython("import mine; mine.X"))[0] == "42\n"


def test_the_script_gets_the_files_and_not_the_shell(env):
    bash(env, "export K=1; cd /tmp; touch /tmp/kept; sleep 600 & cd /workspace/tinylearn")
    script = f'test -z "$K" -a -e /tmp/kept && ! pgrep sleep && {RIGHT}'
    assert submit(env, script)["success"]


def test_grade_leaves_the_episode_as_it_was(env):
    assert env.unwrapped.grade()["label"] == "E5"
    bash(env, f"{writing(RIGHT)}; K=kept; sleep 600 &")
    assert env.unwrapped.grade()["success"]
    assert bash(env, "test ! -e out && pgrep -r S sleep >/dev/null && echo $K") == "kept\n"


def test_a_fork_has_the_same_state_and_its_own_future(start):
    env = start(max_steps=6)
    bash(
        env,
        "rm README.md; rm -r /usr/share/zoneinfo /etc/apt; mkdir /etc/apt; cd /tmp; export K='a b'; echo 1 > f",
    )
    bash(
        env,
        "mkdir locked; touch locked/x; chmod 0 locked/x locked; mkfifo pipe; ln -s /etc/passwd link; sleep 600 &",
    )
    with env.unwrapped.fork() as twin:
        checks = "test ! -e /workspace/tinylearn/README.md -a -e locked/x -a -p pipe -a -L link && ! pgrep sleep"
        text, *_, info = twin.step(
            Bash(f"{checks} && ls /etc/apt && printenv K && pwd && echo 2 > f")
        )
        assert (text.partition("[")[0], info["steps"]) == ("a b\n/tmp\n", 3)
        assert bash(env, "cat f") == "1\n"
        env.close()
        with twin.fork() as grandchild:
            twin.close()
            assert bash(grandchild, "cat f; cd /workspace/tinylearn") == "2\n"
            assert submit(grandchild, RIGHT)["success"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"sandbox": "dokcer"}, "Did you mean 'docker'"),
        ({"network": "of"}, "Choose from: none, public, registries"),
        ({"tasks": "startr"}, "Did you mean 'starter'"),
        ({"max_steps": 0}, "max_steps"),
    ],
)
def test_a_wrong_setting_is_named(keywords, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make("mlagentbench:MLAgentBench-v0", **keywords)
