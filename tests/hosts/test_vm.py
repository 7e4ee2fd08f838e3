"""Bubblewrap on a host with systemd, version 2 control groups and AppArmor."""

import json
import re
import shlex

import pytest

from tests.conftest import _factory, require
from tests.support import vm

pytestmark = [pytest.mark.full, pytest.mark.timeout(4 * 3600)]

RUN = "mlagentbench run --tasks /checkout/tests/cases/grader/tasks.yaml --task train --network none"
ORACLE = f"{RUN} --agent oracle --out $(mktemp --dry-run)"
PYTEST = "cd /checkout; CI=true python3 -m pytest -q -p no:cacheprovider -m 'not slow'"
LIMITS = f"{PYTEST} tests/backends/test_limits.py -k 'bwrap and (memory or number_of_proc or cpu)'"
GROUPS = "find /sys/fs/cgroup -name 'mlagentbench*'"
CONFINING = """\
profile bwrap /usr/bin/bwrap flags=(attach_disconnected,mediate_deleted) {
  capability, file rwlkm /{,**}, network, unix, ptrace, signal, mount, umount, pivot_root,
  /** px -> bwrap//&unprivileged,
}
profile unprivileged flags=(attach_disconnected,mediate_deleted) {
  file rwlkm /{,**}, network, unix, ptrace, signal, /** ix, deny capability,
}"""


@pytest.fixture(scope="module")
def machine():
    if problem := vm.problem():
        pytest.skip(problem)
    with vm.booted(_factory(require("bwrap"))) as started:
        yield started


def solves(machine, user="user", under=""):
    said = machine.run(f"{under} {ORACLE}", user).stdout
    assert re.search(r"strict +1/1", said), said
    return said


def agent(machine, user, command):
    """The start of a run whose agent takes one step, and prints what it sees."""
    code = f"from mlagentbench import Bash\ndef run(episode): print(episode.step(Bash({command!r})).text, flush=True)"
    folder = machine.run(
        f"cd $(mktemp -d); pwd; echo {shlex.quote(code)} > agent.py", user
    ).stdout.strip()
    return f"{RUN} --agent {folder}/agent.py:run --out {folder}/run"


def test_the_conformance_suite_passes(machine):
    machine.run(f"{PYTEST} tests/backends -k 'bwrap'", "user")


@pytest.mark.parametrize("user", ["root", "user"])
def test_h4_every_limit_holds_after_a_login(machine, user):
    assert "3 passed" in machine.run(LIMITS, user).stdout
    assert "can't enforce" not in solves(machine, user)


def test_h5_every_limit_holds_in_a_delegated_service(machine):
    service = "systemd-run --quiet --wait --pipe --uid=user --property=Delegate=yes"
    assert "3 passed" in machine.run(f"{service} bash -c {shlex.quote(LIMITS)}").stdout


def test_h4_a_service_that_is_not_delegated_is_told_so(machine):
    said = solves(machine, "root", "systemd-run --quiet --wait --pipe --uid=user")
    assert said.count("can't enforce memory_mb") == 1
    assert "Delegate=yes" in " ".join(said.split())


@pytest.mark.parametrize(("user", "manager"), [("root", "--system"), ("user", "--user")])
def test_a_limit_on_the_runner_covers_its_sandboxes(machine, user, manager):
    limits = "-p MemoryMax=700M -p MemorySwapMax=0 -p OOMPolicy=continue"
    under = f"systemd-run --quiet {manager} --pipe --wait {limits}"
    run = agent(machine, user, "python -c 'bytearray(b\"x\") * 2**30'")
    assert "ran out of memory" in machine.run(f"{under} {run}", user).stdout
    solves(machine, user, under)


@pytest.mark.parametrize("user", ["root", "user"])
def test_no_group_is_left_after_a_kill(machine, user):
    run = agent(machine, user, "sleep 6000")
    started = "until pgrep -xf 'sleep 6000'; do sleep 1; done"
    assert (
        ".scope/mlagentbench-"
        in machine.run(f"{run} & {started}; {GROUPS}; kill -9 $!", user).stdout
    )
    machine.run(
        f"for try in $(seq 60); do [ -n \"$({GROUPS} -path '*.scope*')\" ] || exit 0; sleep 1; done; {GROUPS}; false"
    )


def test_h4_a_run_in_the_background_outlasts_the_login(machine):
    """A user's manager stops ten seconds after the last login."""
    run = agent(machine, "user", "sleep 40; echo survived")
    machine.run(f"nohup {run} >~/log 2>&1 & until pgrep -xf 'sleep 40'; do sleep 1; done", "user")
    said = machine.run(
        "while pgrep -u user python3 >/dev/null; do sleep 1; done; cat ~user/log"
    ).stdout
    assert re.search(r"(?s)survived.*strict +0/1", said), said


@pytest.mark.parametrize(
    ("restrict", "undo"),
    [
        ("sysctl kernel.unprivileged_userns_clone=0", "sysctl kernel.unprivileged_userns_clone=1"),
        (
            f"echo '{CONFINING}' >/root/profile; apparmor_parser -r /root/profile",
            "apparmor_parser -R /root/profile; rm -f /usr/local/bin/bwrap",
        ),
    ],
    ids=["refused", "no capabilities"],
)
def test_h6_the_command_that_doctor_gives_mends_it(machine, restrict, undo):
    machine.run(restrict)
    try:
        said = machine.run(
            "mlagentbench doctor --sandbox bwrap --json 2>/dev/null", "user", check=False
        ).stdout
        [found] = [one for one in json.loads(said)["checks"] if one["check"] == "bwrap"]
        assert found["ok"] is False
        machine.run(re.search(r"`(.*)`", found["detail"])[1], "user")
        solves(machine)
    finally:
        machine.run(undo)
