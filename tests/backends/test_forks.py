import contextlib
import os
import threading
import uuid

import pytest

from mlagentbench import Bash, Exit
from mlagentbench.host.cache import cache
from mlagentbench.sandbox.backends.bwrap import container as bwrap_container
from mlagentbench.sandbox.backends.docker import container as docker_container
from mlagentbench.sandbox.backends.docker.backend import connect
from mlagentbench.sandbox.prewarm import Prewarmer
from tests.support import RIGHT, bash, status, submit, tiny_task


@pytest.fixture
def leftovers(backend, monkeypatch):
    """Lists what this test's sandboxes hold. Other tests are using the same cache and engine."""
    made = []

    class Noted(bwrap_container.Scratch):
        def __init__(self):
            super().__init__()
            made.append(self.path)

    def on_the_engine():
        with connect() as api:
            containers = api.containers(all=True, filters={"label": mark})
            return [*containers, *api.images(filters={"label": mark})]

    mark, labels = uuid.uuid4().hex, docker_container.owner_labels()
    monkeypatch.setattr(docker_container, "owner_labels", lambda: {**labels, mark: "test"})
    monkeypatch.setattr(bwrap_container, "Scratch", Noted)
    if backend == "docker":
        return on_the_engine
    return lambda: [path for path in made if path in set(cache("scratch").iterdir())]


def test_forks_of_one_state_share_a_copy_that_outlives_their_parent(leftovers, env):
    bash(env, "mkdir made; echo one > made/file; rm README.md; rm -r tinylearn; mkdir tinylearn")
    before = len(leftovers())
    first, second, third = (env.unwrapped.fork() for _ in range(3))
    assert len(leftovers()) == before + 3 + 1
    env.close()
    bash(first, "echo two > made/file; mv made moved")
    first.close()
    for twin in (second, third):
        assert bash(twin, "cat made/file; ls tinylearn; ls README.md 2>/dev/null; true") == "one\n"
        twin.close()
    assert leftovers() == []


def test_a_fork_sees_what_was_done_since_the_last(env):
    env.unwrapped.fork().close()
    bash(env, "touch new")
    with env.unwrapped.fork() as twin:
        assert status(twin, "test -e new") == 0


def test_a_fork_sees_what_a_job_wrote_since_the_last(env):
    bash(env, "for n in $(seq 9999); do touch count$n; sleep 0.01; done &")
    counts = set()
    for _ in range(20):
        with env.unwrapped.fork() as twin:
            counts.add(bash(twin, "ls | wc -l"))
        if len(counts) > 1:
            break
    assert len(counts) > 1


def test_a_fork_says_once_what_it_lost_and_leaves_stopped_jobs_stopped(env):
    bash(env, "export EPOCHS=3")
    with env.unwrapped.fork() as twin:
        assert bash(twin, "echo $EPOCHS") == "3\n"
    bash(env, "sleep 600 & kill -STOP $!; until ps -o state= $! | grep -q T; do :; done")
    bash(env, "printf -v BIG %17000000s; cd /etc")
    with env.unwrapped.fork() as twin:
        first = bash(twin, "echo hi")
        assert "Background jobs" in first and "some of the shell's state" in first
        assert bash(twin, "echo hi") == "hi\n"
    assert bash(env, "ps -o state= $!") == "T\n"


@pytest.mark.parametrize(
    ("damage", "seen"), [("rm /usr/bin/bash", "No shell"), ("rm -rf /usr", "The sandbox died")]
)
def test_forking_a_wrecked_sandbox_is_not_an_error(env, damage, seen):
    env.step(Bash(damage))
    with env.unwrapped.fork() as twin:
        assert seen in twin.step(Bash("echo hi"))[0]


@pytest.mark.full_in_containers
def test_a_long_line_of_forks_keeps_every_change(leftovers, env, monkeypatch):
    # Past these, layers can't be stacked any higher.
    monkeypatch.setattr(bwrap_container, "_LAYER_NAMES_BYTES", 0)
    monkeypatch.setattr(docker_container, "_MOST_LAYERS", 0)
    for number in range(2):
        bash(env, f"touch file{number}; rm -f file{number - 1} README.md; export N={number}")
        with env:
            env = env.unwrapped.fork()
    with env:
        assert bash(env, "echo file* README* $N") == "file1 README* 1\n"
        monkeypatch.setattr(docker_container, "_MOST_LAYERS", 100)
        assert submit(env, RIGHT)["success"]
    assert leftovers() == []


@pytest.mark.slow_in_containers
def test_episodes_leave_no_descriptor_thread_or_file(leftovers, env):
    def held():
        for thread in threading.enumerate():
            if thread.name.startswith("sandbox-"):
                thread.join(60)
        return len(os.listdir("/proc/self/fd")), threading.active_count()

    def episode():
        env.reset(options={"task": "train"})
        env.step(Bash("sleep 600 & curl -s http://127.0.0.1:3128/"))
        env.unwrapped.fork().close()
        env.reset(options={"task": "train"})
        env.step(Exit())
        env.close()
        return held()

    first = episode()
    later = [episode() for _ in range(3)][-1]
    assert later[0] <= first[0] and later[1] <= first[1]
    assert leftovers() == []


def test_a_sandbox_started_ahead_is_taken_once_replaced_if_dead_and_closed_if_unused(
    factory, leftovers
):
    with contextlib.closing(Prewarmer(3, lambda _: factory.start(tiny_task()))) as prewarmer:
        for name in ("good", "dead", "unused"):
            prewarmer.start_ahead(name)
        good, dead, _ = (future.result() for future in prewarmer._started.values())
        dead.hang_up()
        with prewarmer.take("good") as first, prewarmer.take("good") as second:
            assert first is good is not second
        with prewarmer.take("dead") as other:
            assert other.run(Bash("echo alive"), 60).output == "alive\n"
    assert leftovers() == []
