"""A Debian virtual machine with systemd, version 2 control groups and AppArmor, reached over SSH.

It is emulated in software. So its disk is made here, with the sandbox's images already on it, and it
reads this checkout and its packages from shared folders.
"""

import contextlib
import inspect
import os
import shlex
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from mlagentbench.host.cache import cache, make_once
from mlagentbench.host.mirrors import system
from mlagentbench.host.mirrors.pip import pip_settings
from mlagentbench.records.base import digest
from tests.support import ROOT

PACKAGES = "apparmor bubblewrap ca-certificates dbus-user-session git libpam-systemd"
PACKAGES += " linux-image-amd64 openssh-server procps python3 sudo systemd-sysv udev"
SHARES = {"checkout": ROOT, "packages": Path(sysconfig.get_path("purelib"))}
_OPTIONS = "trans=virtio,ro,cache=loose,msize=512000"
_FILES = {
    "etc/fstab": "".join(f"{name} /{name} 9p {_OPTIONS} 0 0\n" for name in SHARES),
    "etc/hostname": "vm\n",
    "etc/resolv.conf": "nameserver 10.0.2.3\n",
    "etc/sudoers.d/user": "user ALL=(ALL) NOPASSWD: ALL\n",
    "etc/systemd/network/all.network": "[Match]\nName=e*\n[Network]\nAddress=10.0.2.15/24\nGateway=10.0.2.2\n",
    "usr/local/lib/python3.11/dist-packages/shared.pth": "/checkout\n/packages\n",
    "usr/local/bin/mlagentbench": '#!/bin/sh\nexec python3 -m mlagentbench "$@"\n',
}


def problem():
    if missing := [
        name for name in ("qemu-system-x86_64", "mmdebstrap", "ssh") if not shutil.which(name)
    ]:
        return f"install qemu-system-x86, mmdebstrap and openssh-client ({missing[0]} is missing)"
    suits = not os.getuid() and sys.version_info[:2] == (3, 11) and os.uname().machine == "x86_64"
    return None if suits else "making the machine needs root, x86-64, and Debian 12's Python 3.11"


def _run(*command):
    subprocess.run(list(map(str, command)), check=True, stdin=subprocess.DEVNULL)


def _make_system(root):
    mirror = filter(None, [system.debian_mirror()])
    settings = [f"--aptopt={line}" for line in system.apt_settings().splitlines()]
    settings += ['--aptopt=APT::Sandbox::User "root"', f"--include={PACKAGES}"]
    _run("mmdebstrap", "--quiet", "--variant=apt", *settings, "bookworm", root, *mirror)
    _run("chroot", root, "useradd", "--create-home", "--shell", "/bin/bash", "--uid", 1000, "user")
    _run("chroot", root, "systemctl", "enable", "systemd-networkd")
    _run("chroot", root, "systemctl", "mask", "apt-daily.timer", "apt-daily-upgrade.timer")


def _make_disk(folder, layers):
    folder.mkdir()
    made = make_once(cache("virtual-machines") / digest(PACKAGES), _make_system)
    _run("cp", "--archive", made, root := folder / "root")
    _run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key")
    pip, conda = pip_settings(), Path("~/.condarc").expanduser()
    web = [url for url in pip.indexes if url.startswith("http")] or [pip.default_index]
    files = _FILES | {
        "etc/hosts": f"{Path('/etc/hosts').read_text()}\n127.0.1.1 vm\n",
        "etc/pip.conf": f"[global]\nindex-url = {web[0]}\n",
        "etc/ssl/certs/ca-certificates.crt": system.certificates().decode(),
        "etc/conda/.condarc": conda.read_text() if conda.exists() else "{}",
        "etc/environment": "REQUESTS_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt\n",
    }
    for home in ("root", "home/user"):
        files[f"{home}/.ssh/authorized_keys"] = (folder / "key.pub").read_text()
        (target := root / home / ".cache/mlagentbench/layers").mkdir(parents=True)
        _run("cp", "--archive", *layers, target)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).unlink(missing_ok=True)
        (root / name).write_text(text)
    # The release's own is too old to have overlays.
    shutil.copy(shutil.which("bwrap"), root / "usr/bin/bwrap")
    (root / "usr/local/bin/mlagentbench").chmod(0o755)
    _run("chown", "--recursive", "--no-dereference", "1000:1000", root / "home/user")
    for name in ("vmlinuz", "initrd.img"):
        shutil.copy(next(root.glob(f"boot/{name}-*")), folder / name)
    _run("mke2fs", "-q", "-t", "ext4", "-N", 600_000, "-d", root, folder / "disk", "16G")
    shutil.rmtree(root)


class Machine:
    def __init__(self, key, port):
        self._ssh = ["ssh", "-F", "none", "-i", str(key), "-p", str(port), "-oBatchMode=yes"]
        self._ssh += [
            "-oStrictHostKeyChecking=no",
            "-oUserKnownHostsFile=/dev/null",
            "-oLogLevel=ERROR",
        ]

    def run(self, script, user="root", check=True):
        """Each call is a login of its own."""
        command = [*self._ssh, f"{user}@127.0.0.1", f"cd /tmp; bash -ec {shlex.quote(script)}"]
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert not (check and done.returncode), done.stdout[-20000:]
        return done


@contextlib.contextmanager
def booted(factory):
    """`factory` is bubblewrap's. Nothing that the machine writes is kept."""
    images = (factory.base("default"), factory._tools)
    layers = sorted({Path(part).parent for image in images for part in image.parts})
    key = digest(list(map(str, layers)), PACKAGES, _FILES, inspect.getsource(_make_disk))
    folder = make_once(cache("virtual-machines") / key, lambda to: _make_disk(to, layers))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["qemu-system-x86_64", "-accel", "tcg", "-cpu", "Nehalem", "-smp", "2", "-m", "4096"]
    command += [
        "-nodefaults",
        "-display",
        "none",
        "-append",
        "root=/dev/vda rw console=ttyS0 mitigations=off",
    ]
    command += ["-kernel", folder / "vmlinuz", "-initrd", folder / "initrd.img"]
    command += ["-drive", f"file={folder}/disk,format=raw,if=virtio,snapshot=on,cache=unsafe"]
    command += ["-nic", f"user,model=virtio-net-pci,ipv6=off,hostfwd=tcp:127.0.0.1:{port}-:22"]
    for name, path in SHARES.items():
        command += [
            "-virtfs",
            f"local,path={path},mount_tag={name},security_model=none,readonly=on",
        ]
    with (
        tempfile.NamedTemporaryFile("r", errors="replace") as console,
        subprocess.Popen([*command, "-serial", f"file:{console.name}"]) as process,
    ):
        try:
            machine, deadline = Machine(folder / "key", port), time.monotonic() + 900
            while machine.run(
                "test -e /checkout/tests -a ! -e /run/nologin", check=False
            ).returncode:
                assert process.poll() is None and time.monotonic() < deadline, console.read()
                time.sleep(2)
            yield machine
        finally:
            process.kill()
