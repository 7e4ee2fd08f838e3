"""Container engines that tests start, with no bridge and no firewall rules."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import docker
import pytest

from mlagentbench.host.cache import cache, make_once, remove
from mlagentbench.host.mirrors import system

USER = 54322
AS_USER = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups"]
_ALONE = "--bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false"


def _docker(home, **settings):
    (home / "daemon.json").write_text(json.dumps(settings))
    places = f"--config-file={home}/daemon.json --data-root={home}/data --exec-root={home}/exec --pidfile={home}/pid"
    return ["dockerd", *places.split(), f"--host=unix://{home}/socket", *_ALONE.split()]


def _newest_debian(root):
    """Its /usr takes the place of the host's, for the engine alone."""
    merge = 'cd "$1"; for d in bin sbin lib lib64; do mkdir -p usr/$d; ln -s usr/$d $d; done'
    options = [
        "--quiet",
        "--variant=extract",
        "--include=docker.io,bash,mount",
        f"--setup-hook={merge}",
    ]
    options += [
        f"--aptopt={line}"
        for line in (*system.apt_settings().splitlines(), 'APT::Sandbox::User "root"')
    ]
    subprocess.run(
        ["mmdebstrap", *options, "sid", root, *filter(None, [system.debian_mirror()])], check=True
    )


def _podman(home, storage="overlay"):
    """Unlike Docker, it wants TLS even from a registry on loopback."""
    (home / ".config/containers").mkdir(parents=True)
    (home / ".config/containers/registries.conf").write_text(
        '[[registry]]\nlocation = "127.0.0.1"\ninsecure = true\n'
    )
    subprocess.run(["chown", "--recursive", f"--reference={home}", home / ".config"], check=True)
    places = [f"--root={home}/data", f"--runroot={home}/run", f"--tmpdir={home}/tmp"]
    return [
        "podman",
        *places,
        f"--storage-driver={storage}",
        "--runtime=runc",  # crun refuses a host with both versions of control groups.
        "--cgroup-manager=cgroupfs",
        "--events-backend=file",
        "system",
        "service",
        "--time=0",
        f"unix://{home}/socket",
    ]


def _with_ids(home, user):
    """A user with subordinate ids, who exists only in the engine's own mount namespace."""
    lines = {"passwd": f"{user}:x:{USER}:{USER}::{home}:/bin/sh", "group": f"{user}:x:{USER}:"}
    lines |= dict.fromkeys(("subuid", "subgid"), f"{user}:700000:65536")
    for name, line in lines.items():
        (home / name).write_text(f"{Path('/etc', name).read_text()}{line}\n")
    return "".join(f"mount --bind {home}/{name} /etc/{name}; " for name in lines)


@contextlib.contextmanager
def engine(kind):
    """Gives its DOCKER_HOST."""
    if os.getuid() or not shutil.which(program := "podman" if "podman" in kind else "dockerd"):
        pytest.skip(f"this needs root and {program}")
    home = Path(tempfile.mkdtemp(prefix="engine", dir="/var/tmp"))
    home.chmod(0o755)
    before = _with_ids(home, "engine")
    if kind == "rootless podman":
        os.chown(home, USER, USER)
        command = [
            *AS_USER,
            "env",
            "-i",
            f"HOME={home}",
            f"XDG_RUNTIME_DIR={home}",
            "PATH=/usr/bin:/usr/sbin",
            *_podman(home),
        ]
    elif "podman" in kind:
        command = [
            "env",
            f"CONTAINERS_REGISTRIES_CONF={home}/.config/containers/registries.conf",
            *_podman(home, "vfs" if kind == "podman on vfs" else "overlay"),
        ]
    else:
        settings = {
            "userns-remap": {"userns-remap": "engine"},
            "containerd": {"features": {"containerd-snapshotter": True}},
        }
        before += f"mount --bind {make_once(cache('virtual-machines') / 'sid', _newest_debian)}/usr /usr; "
        command = _docker(home, **settings.get(kind, {}))
    # With processes of its own, all of them end with the first.
    apart = [
        "unshare",
        "--mount-proc",
        "--pid",
        "--fork",
        "--kill-child",
        "bash",
        "-ec",
        f'{before}"$@"; exit',
        "-",
    ]
    with (
        (home / "log").open("w") as log,
        subprocess.Popen([*apart, *command], stdout=log, stderr=log, cwd=home) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while not _answers(address := f"unix://{home}/socket"):
                assert process.poll() is None and time.monotonic() < deadline, (
                    home / "log"
                ).read_text()
                time.sleep(0.2)
            yield address
        finally:
            process.kill()
            process.wait()
            remove(home)


def _answers(address):
    with contextlib.suppress(docker.errors.DockerException, OSError):
        return docker.APIClient(address, version="auto").ping()
    return False
