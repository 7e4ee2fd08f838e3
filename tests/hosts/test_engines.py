"""The conformance suite on other engines than CI's."""

import os
import subprocess
import sys

import docker
import pytest

from tests.support import ROOT, cli, run_arguments, stored
from tests.support.engines import AS_USER, USER, engine

pytestmark = [pytest.mark.full, pytest.mark.timeout(3600)]


def conform(address, *chosen):
    command = [sys.executable, "-m", "pytest", "-q", "-m", "not slow", "-k", "docker", *chosen]
    variables = {name: value for name, value in os.environ.items() if name != "CI"} | {
        "DOCKER_HOST": address
    }
    if os.stat(address[7:]).st_uid == USER:
        # As the engine's own user, who may read root's Python and mirror settings.
        reading = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
        command = [*AS_USER, *reading, *command, "-p", "no:cacheprovider"]
        variables |= {"MLAGENTBENCH_CACHE": f"{address[7:]}.user", "LOGNAME": "engine"}
    done = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-20000:]
    assert "no Docker engine" not in done.stdout
    assert " passed" in done.stdout


@pytest.mark.parametrize("kind", ["podman", "rootless podman", "containerd"])
def test_the_conformance_suite_passes(kind):
    """This is the test of H3, on Podman."""
    with engine(kind) as address:
        conform(address, "tests/backends")
        assert (
            cli(
                "clean",
                "--all",
                variables={"DOCKER_HOST": address, "MLAGENTBENCH_CACHE": f"{address[7:]}.cache"},
            ).returncode
            == 0
        )
        assert not docker.APIClient(address).volumes()["Volumes"]


@pytest.mark.parametrize("kind", ["podman", "podman on vfs"])
def test_doctor_says_what_would_be_faster(kind):
    with engine(kind) as address:
        said = " ".join(cli("doctor", variables={"DOCKER_HOST": address}).stdout.split())
    assert "auto takes docker, and `--sandbox bwrap`" in said
    assert "of Podman" in said
    assert ("--storage-driver overlay" in said) == ("vfs" in kind)


def test_h2_an_engine_that_remaps_users_builds_and_grades(tmp_path):
    """Its builds have no network here, so it is given the images that need one."""
    with engine("newest") as first, engine("userns-remap") as address:
        assert (
            cli(
                "images", "build", "--sandbox", "docker", variables={"DOCKER_HOST": first}
            ).returncode
            == 0
        )
        source, target = docker.APIClient(first), docker.APIClient(address, timeout=900)
        for image in source.images("mlagentbench"):
            for tag in image["RepoTags"]:
                list(target.load_image(source.get_image(tag, 2**20)))
        (tmp_path / "image.yaml").write_text("{base: default, script: setup.sh}")
        (tmp_path / "setup.sh").write_text("grep 700000 /proc/self/uid_map")
        more = ["--agent", "oracle", "--task", "train", "--image", tmp_path]
        done = cli(
            *run_arguments("docker", tmp_path / "run", *more), variables={"DOCKER_HOST": address}
        )
        assert done.returncode == 0, done.stderr
        assert stored(tmp_path / "run")["success"]
        conform(address, "tests/backends/test_forks.py", "tests/backends/test_containment.py")
