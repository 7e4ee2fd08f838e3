"""GPUs, with stand-ins for nvidia-smi and the driver. The listings follow real ones of drivers 535 and 580."""

import os
import subprocess
import threading
import uuid

import pytest

from mlagentbench.records.errors import NotRunnable
from mlagentbench.sandbox.backends import gpus
from mlagentbench.sandbox.backends.bwrap import mounts
from mlagentbench.tasks.ml_bench.catalogue import catalogue
from tests.conftest import require
from tests.support import CASES, cli, make_agent, run_arguments, stored

A, B, C = NAMES = [f"GPU-{uuid.UUID(bytes=bytes([0xA0 + number]) * 16)}" for number in range(3)]
DETAILS = """GPU 00000000:{minor}8:00.0
    Product Name                          : NVIDIA H100 80GB HBM3
    GPU UUID                              : {name}
    GPU PDI                               : 0x0123456789abcdef
    Minor Number                          : {minor}
    VBIOS Version                         : 96.00.51.00.0E
"""
INSTANCES = """
  MIG 3g.40gb     Device  0: (UUID: MIG-a0-first)
  MIG 3g.40gb     Device  1: (UUID: MIG-a0-second)"""


@pytest.fixture
def driver(tmp_path, monkeypatch):
    def install(minors=(7, 3, 5), instances="", broken_inside=False, visible=None):
        (folder := tmp_path / "driver").mkdir()
        listed = (
            f"GPU {n}: NVIDIA H100 (UUID: {name}){instances * (not n)}\n"
            for n, name in enumerate(NAMES)
        )
        (folder / "-L").write_text("".join(listed))
        details = (
            DETAILS.format(name=name, minor=minor)
            for name, minor in zip(NAMES, minors, strict=True)
        )
        (folder / "-q").write_text("".join(details))
        (folder / "nvidia-smi").write_text(f"#!/bin/sh\ncat {folder}/$1\n")
        (folder / "nvidia-smi").chmod(0o755)
        flags = ["-shared", "-fPIC", f"-DBROKEN_IN_A_SANDBOX={broken_inside:d}"]
        subprocess.run(
            ["cc", *flags, CASES / "libcuda.c", "-o", folder / "libcuda.so.1"], check=True
        )
        monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
        monkeypatch.setenv("LD_LIBRARY_PATH", str(folder))
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        if visible is not None:
            monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)

    return install


@pytest.mark.parametrize(
    ("visible", "expected"),
    [(None, [(A, 7), (B, 3), (C, 5)]), ("0", [(C, 5)]), ("2,1", [(A, 7), (B, 3)]), (B, [(B, 3)])],
)
def test_g2_a_number_is_cudas_and_not_the_devices(driver, tmp_path, visible, expected):
    driver(visible=visible)
    assert [(card.name, card.minor) for card in gpus.cards()] == expected
    passed = {part for part in mounts.gpus(len(expected), tmp_path) if part[-1].isdigit()}
    assert {part for part in passed if part.startswith("/dev/")} == {
        f"/dev/nvidia{n}" for _, n in expected
    }
    with pytest.raises(
        NotRunnable, match=f"needs 4 GPUs, and this process may use {len(expected)}"
    ):
        gpus.allotted(4)


@pytest.mark.parametrize("visible", ["", "-1"])
def test_hidden_cards_are_not_called_broken(driver, visible):
    driver(visible=visible)
    with pytest.raises(NotRunnable, match="CUDA_VISIBLE_DEVICES hides"):
        gpus.allotted(1)


def test_g2_a_mig_instance_is_passed_by_name_with_its_cards_device(driver, tmp_path):
    driver(instances=INSTANCES, visible="MIG-a0-second")
    assert {"/dev/nvidia7", "MIG-a0-second", "/dev/nvidia-caps"} <= set(mounts.gpus(1, tmp_path))


def test_g2_wsl_has_no_device_for_a_card(driver, tmp_path):
    driver(minors=["N/A"] * 3, visible=B)
    assert {"/dev/dxg", B, gpus.WSL} <= set(mounts.gpus(1, tmp_path))


def test_workers_get_the_least_used_cards_or_wait_for_their_own(driver):
    driver(visible="0,1")
    got = []

    def work():
        with gpus.lease(1, wait=True):
            got.append(gpus.allotted(1))

    with gpus.lease(1, wait=False):
        first = gpus.allotted(1)
        with gpus.lease(1, wait=False):
            second = gpus.allotted(1)
            with gpus.lease(1, wait=False):
                assert gpus.allotted(1) == first != second
            (waiting := threading.Thread(target=work)).start()
            waiting.join(0.2)
            assert not got
        waiting.join()
    assert got == [second]


@pytest.mark.slow
def test_episodes_of_a_run_keep_a_card_each_for_their_grading(driver, tmp_path):
    driver(minors=["N/A"] * 3)
    code = """import threading
together = threading.Barrier(3)
def run(episode):
    together.wait(120)
    episode.step(Bash('echo "echo $CUDA_VISIBLE_DEVICES \\\\$CUDA_VISIBLE_DEVICES" > run.sh'))
    together.wait(120)"""
    more = ["--agent", make_agent(tmp_path / "agent", code), "--task", "train", "--gpus", 1]
    more += ["--repeats", 3, "--workers", 3, "--wait-for-gpus"]
    done = cli(*run_arguments(require("bwrap"), tmp_path / "run", *more))
    logs = sorted(file.read_text().strip() for file in tmp_path.glob("run/episodes/*/*/grade.log"))
    assert logs == [f"{name} {name}" for name in NAMES], done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("where", ["host", "sandbox", "nowhere"])
def test_g3_a_broken_cuda_is_not_the_answers_failure(driver, tmp_path, monkeypatch, where):
    driver(broken_inside=where == "sandbox")
    if where == "host":
        monkeypatch.setenv("BROKEN_ON_THE_HOST", "1")
    more = ["--agent", "oracle", "--task", "train", "--gpus", 1]
    cli(*run_arguments(require("bwrap"), tmp_path / "run", *more))
    result, said = stored(tmp_path / "run"), cli("doctor", "--sandbox", "bwrap", "--json").stdout
    if where == "nowhere":
        assert result["success"]
        assert "a sandbox can use a card, of the 3" in said
    else:
        assert result["status"] == "not_runnable"
        assert "cuInit gives CUDA_ERROR_UNKNOWN" in result["error"]
        assert "cuInit gives CUDA_ERROR_UNKNOWN" in said


WITH_TORCH = [entry for entry in catalogue().repositories if "torch==" in entry.setup("/r")]


@pytest.mark.parametrize("entry", WITH_TORCH, ids=lambda entry: entry.name)
def test_g1_with_a_card_a_set_up_asks_for_a_torch_that_has_code_for_it(entry, tmp_path):
    [install] = [line for line in entry.setup("/r").splitlines() if "torch==" in line]

    def asked():
        line = "echo " + install.replace("/dev/nvidiactl", str(tmp_path / "device"))
        words = subprocess.check_output(["bash", "-c", line], text=True).split()
        [release] = [word[7:] for word in words if word.startswith("torch==")]
        return release

    assert f"torch=={asked()}" in entry.packages
    (tmp_path / "device").touch()
    # From 2.1, the wheels are for CUDA 12, and have code for sm_90.
    assert tuple(map(int, asked().split("."))) >= (2, 1)
