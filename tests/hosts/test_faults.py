"""Faults of other people's hosts, on mocks. test_vm.py and test_engines.py meet the real things."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import docker
import pytest

from mlagentbench import Bash
from mlagentbench.host.archives import extract
from mlagentbench.records.errors import DownloadError, HostError, SandboxError
from mlagentbench.records.task import Limits
from mlagentbench.sandbox.backends import registry
from mlagentbench.sandbox.backends.bwrap import cgroups, delegation, oci, restrictions
from mlagentbench.sandbox.backends.docker.backend import Docker
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.images import build
from mlagentbench.sandbox.network import upstream
from mlagentbench.sandbox.network.policy import Policy
from mlagentbench.sandbox.network.proxy import Network
from mlagentbench.sandbox.options import SandboxOptions
from tests.backends.test_images import container_registry  # noqa: F401
from tests.conftest import require
from tests.support import ROOT, run_arguments, tiny_task
from tests.support.launching import launch
from tests.support.servers import Response, serve
from tests.unit.test_sources import archive


def lay_out(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def without_groups():
    cgroups.usable = dict


@pytest.mark.slow
def test_h4_a_run_warns_once_of_the_limits_that_its_tasks_set(tmp_path):
    more = ["--agent", "nop", "--task", "train", "--repeats", 2]
    done = launch(run_arguments(require("bwrap"), tmp_path, *more), before=without_groups)
    assert done.stderr.count("can't enforce memory_mb") == 1, done.stderr
    assert "cpus" not in done.stderr


def test_h5_processes_move_to_a_leaf_before_the_controllers_are_handed_down(tmp_path):
    own = {
        "controllers": "cpu io memory pids",
        "subtree_control": "",
        "type": "domain",
        "procs": "7",
    }
    lay_out(tmp_path, {"cgroup.controllers": "", "self": "0::/job"})
    lay_out(tmp_path / "job", {f"cgroup.{name}": text for name, text in own.items()})
    under = cgroups.parents(tmp_path, tmp_path / "self")
    assert under == dict.fromkeys(("memory", "pids", "cpu"), tmp_path / "job")
    assert (tmp_path / "job" / delegation.LEAF / "cgroup.procs").read_text() == "7"
    (tmp_path / "self").write_text(f"0::/job/{delegation.LEAF}")
    assert cgroups.parents(tmp_path, tmp_path / "self") == under
    cgroups.Groups(Limits(memory_mb=64, processes=16, cpus=1), under)
    written = {file.name: file.read_text() for file in tmp_path.glob("job/mlagentbench-*/*")}
    assert written == {"memory.max": str(64 << 20), "pids.max": "16", "cpu.max": "100000 100000"}


@pytest.mark.parametrize(
    ("setting", "program", "confined", "expected"),
    [
        (
            "apparmor_restrict_unprivileged_userns=1",
            "/opt/own/bwrap",
            False,
            '`echo \'abi <abi/4.0>, profile mlagentbench-bwrap "/opt/own/bwrap"',
        ),
        (
            "apparmor_restrict_unprivileged_userns=1",
            "/usr/bin/bwrap",
            True,
            f"`sudo install /usr/bin/bwrap {Path(sys.executable).parent}/bwrap && echo",
        ),
        ("unprivileged_userns_clone=0", "/usr/bin/bwrap", False, "/etc/sysctl.d/"),
        ("unprivileged_userns_clone=1", "/usr/bin/bwrap", False, "--privileged"),
    ],
)
def test_h6_the_remedy_lasts_and_is_for_one_program(tmp_path, setting, program, confined, expected):
    lay_out(tmp_path / "proc/sys/kernel", dict([setting.split("=")]))
    remedy = restrictions.remedy(program, confined=confined, root=tmp_path)
    assert expected in remedy
    assert "userns=0" not in remedy


@pytest.mark.slow
def test_h7_the_registries_of_a_tasks_own_image_can_be_reached(one_backend, tmp_path):
    with (
        serve(lambda _: Response("served")) as archive_url,
        serve(lambda _: Response("other")) as other,
    ):
        source = f"echo deb {archive_url}/ubuntu noble main > /etc/apt/sources.list.d/own.list"
        lay_out(tmp_path, {"image.yaml": "{base: default, script: setup.sh}", "setup.sh": source})
        factory = SandboxFactory(SandboxOptions(sandbox=one_backend, network="registries"))
        with factory.start(tiny_task(image=str(tmp_path))) as sandbox:
            fetched = sandbox.run(
                Bash(f"curl -s --noproxy '' {archive_url}/file {other}/file"), 60
            ).output
            ask = "conda config --show default_channels | grep -o '//[^/]*' | head -n 1"
            defaults = sandbox.run(Bash(ask), 60).output.strip("/\n")
            assert sandbox.proxy.policy.is_registry(defaults, 443)
    assert fetched.startswith("served")
    assert "other" not in fetched


@pytest.mark.parametrize(("address", "followed"), [("93.184.216.34", True), ("10.1.2.3", False)])
def test_h7_a_registry_may_redirect_to_any_public_address(monkeypatch, address, followed):
    """Nothing is sent: the name is resolved here, and only the redirect is judged."""
    monkeypatch.setattr(
        upstream.socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (address, 443))]
    )
    monkeypatch.setattr(upstream, "_is_own", lambda _: False)
    try:
        Network(Policy("registries"), None, [])._judge_redirect("https://bucket.test/a.conda")
        assert followed
    except upstream.Refused:
        assert not followed


@pytest.fixture
def flaky(container_registry):  # noqa: F811
    """A registry of the same image, which first gives `faults` to the GETs of a path that has `word`."""
    blobs, asked = container_registry[1], []

    def answer(request):
        asked.append(name := request.path.rpartition("/")[2])
        if request.method == "GET" and flaky.faults and flaky.word in request.path:
            return flaky.faults.pop(0)
        return Response(blobs[name])

    with serve(answer) as url:
        flaky = type(
            "Flaky", (), {"name": f"{url[7:]}/demo:1", "blobs": blobs, "asked": asked, "faults": []}
        )
        yield flaky


def test_h8_a_layer_is_tried_again(flaky, tmp_path):
    flaky.word = list(flaky.blobs)[2]
    flaky.faults = [Response(status=503), Response(status=503), Response("cut short")]
    assert oci.pull(flaky.name, "amd64", tmp_path / "root") == {"A": "b=c"}
    assert not flaky.faults


def test_h8_a_refusal_keeps_its_explanation(flaky, tmp_path):
    flaky.word, flaky.faults = (
        "manifests",
        [Response({"errors": ["your pull rate limit"]}, 429)] * 3,
    )
    with pytest.raises(DownloadError, match=r"429.*your pull rate limit"):
        oci.pull(flaky.name, "amd64", tmp_path / "root")


def test_h8_an_image_for_another_architecture_is_refused_before_its_layers(flaky, tmp_path):
    flaky.blobs["1"] = flaky.blobs[json.loads(flaky.blobs["1"])["manifests"][1]["digest"]]
    with pytest.raises(DownloadError, match="is for linux/amd64, and this host is linux/arm64"):
        oci.pull(flaky.name, "arm64", tmp_path / "root")
    assert not (tmp_path / "root").exists()


def test_h8_an_opaque_folder_over_a_link_spares_its_target(tmp_path):
    layers = (
        archive(("usr/lib/kept", b"1"), ("lib", "usr/lib")),
        archive(("lib/.wh..wh..opq", b""), ("lib/new", b"2")),
    )
    for layer in layers:
        (tmp_path / "layer.tar").write_bytes(layer)
        extract(tmp_path / "layer.tar", tmp_path / "root", whiteouts=True)
    assert [
        [one.name for one in (tmp_path / "root" / at).iterdir()] for at in ("usr/lib", "lib")
    ] == [["kept"], ["new"]]


def test_h8_bootstrapping_in_place_of_a_pull_is_announced(monkeypatch, caplog):
    class Unreachable:
        architecture = "amd64"

        def pull(self, reference):
            raise DownloadError("status 429")

        def find(self, key):
            return "the bootstrapped image"

    monkeypatch.delenv("MLAGENTBENCH_BOOTSTRAP", raising=False)
    spec = build.find_spec("default")[1]
    assert build.Images(Unreachable())._base(spec, lambda _: None) == "the bootstrapped image"
    assert "can't be pulled: status 429" in caplog.text


@pytest.mark.slow
def test_h9_a_wheel_and_a_checkout_are_one_release(tmp_path):
    shutil.copytree(ROOT / "mlagentbench", tmp_path / "mlagentbench")
    shutil.copytree(ROOT / "agents", tmp_path / "mlagentbench/content/agents")
    code = "from mlagentbench.runs.executors.ray import transfer as t; print(t.code_digest(), t.__file__)"
    seen = [
        subprocess.check_output([sys.executable, "-c", code], cwd=at, text=True).split()
        for at in (ROOT, tmp_path)
    ]
    assert seen[0][0] == seen[1][0]
    assert seen[0][1] != seen[1][1]


@pytest.mark.slow
def test_h10_an_episode_reserves_what_it_may_use_and_no_more_than_a_node_has():
    from mlagentbench.runs.executors.ray.executor import reservation

    nodes = [{"memory": 2**40}, {"CPU": 8, "memory": 2**35}, {"CPU": 2, "GPU": 1, "memory": 2**30}]
    assert reservation(Limits(cpus=2.5, memory_mb=624), nodes) == {
        "num_cpus": 3,
        "memory": 2**30,
        "num_gpus": 0,
    }
    assert reservation(Limits(cpus=4, gpus=1), nodes) == {
        "num_cpus": 2,
        "memory": 2**30,
        "num_gpus": 1,
    }


@pytest.mark.slow
def test_h11_a_ray_that_ignores_tokens_is_refused_and_a_mismatch_is_shown_whole(monkeypatch):
    from mlagentbench.runs.executors.ray import executor

    def init(*_, **__):
        raise RuntimeError(
            "Version mismatch: The cluster was started with:\n Ray: 2.62.0\n Python: 3.12.1"
        )

    monkeypatch.setattr(executor.ray, "init", init)
    with pytest.raises(HostError, match=r"Ray: 2\.62\.0\s+Python: 3\.12\.1"):
        executor._connect()
    monkeypatch.setattr(executor.ray, "__version__", "2.60.1")
    with pytest.raises(HostError, match=r"2\.60\.1 ignores RAY_AUTH_TOKEN"):
        executor._connect()


@pytest.mark.parametrize(("groups", "enforced"), [("1", False), ("2", True)])
def test_rootless_podman_is_not_believed_about_its_limits(monkeypatch, groups, enforced):
    """These are the answers of Podman 4.3, which ignores every limit with version 1."""
    require("docker")
    claims = dict.fromkeys(("Rootless", "MemoryLimit", "PidsLimit", "CpuCfsQuota"), True)
    monkeypatch.setattr("docker.APIClient.info", lambda _: claims | {"CgroupVersion": groups})
    assert set(Docker().unenforced) == (set() if enforced else {"memory_mb", "processes", "cpus"})


def test_auto_moves_on_from_an_engine_that_cannot_start_a_container(monkeypatch, caplog, tmp_path):
    require("docker"), require("bwrap")
    assert registry.open_backend("auto").name == "docker"

    def start(*_):
        raise OSError("runc can't make a control group")

    monkeypatch.setattr(type(Docker().api), "start", start)
    assert registry.open_backend("auto").name == "bwrap"
    assert "Not using docker: the engine answers, and can't start a container" in caplog.text
    (tmp_path / "image.yaml").write_text("{base: default, packages: [never-built]}")
    with pytest.raises(HostError, match=r"^the engine answers, and can't start a container.* runc"):
        build.Images(Docker()).named(str(tmp_path))


def test_an_engine_that_has_gone_is_named(tmp_path):
    require("docker")
    backend = Docker()
    backend.api = docker.APIClient(f"unix://{tmp_path}/gone", version=backend.api.api_version)
    with pytest.raises(SandboxError, match="the Docker engine has stopped answering"):
        backend.find("empty")
