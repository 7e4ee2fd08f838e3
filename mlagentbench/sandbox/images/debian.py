"""Makes a Debian base with no container registry and no privileges."""

import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from mlagentbench.host.downloads import ca_bundle
from mlagentbench.host.mirrors import system
from mlagentbench.records.errors import HostError, SandboxError

_PACKAGES = ("?essential", "apt,ca-certificates,mawk,usr-is-merged")
_MERGE_USR = 'cd "$1"; for d in bin sbin lib lib64; do mkdir -p usr/$d; ln -s usr/$d $d; done'


def bootstrap(suite: str, architecture: str, root: Path, watch: Callable[[str], object]) -> None:
    """Download and unpack the base packages. build.sh runs their scripts, inside a sandbox."""
    if not (program := shutil.which("mmdebstrap")):
        raise HostError(
            "no container registry is in reach, so the image must be bootstrapped: "
            "`sudo apt-get install mmdebstrap debian-archive-keyring`"
        )
    options = root.with_name("apt.conf")
    options.write_text(f'{system.apt_settings()}Acquire::https::CaInfo "{ca_bundle()}";\n')
    command = [
        *(program, "--mode=chrootless", "--variant=extract", f"--architectures={architecture}"),
        *("--skip=cleanup/apt", f"--setup-hook={_MERGE_USR}", f"--aptopt={options}"),
        # apt's own user can't enter a private cache.
        '--aptopt=APT::Sandbox::User "root"',
        *(f"--include={packages}" for packages in _PACKAGES),
        *(suite, str(root), *filter(None, [system.debian_mirror()])),
    ]
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        umask=0o022,
        env={**os.environ, "LC_ALL": "C"},
    ) as process:
        for line in process.stdout or ():
            watch(line)
    if process.returncode:
        raise SandboxError(f"mmdebstrap ended with status {process.returncode}")
    # Under root, some files have other owners, whom a bubblewrap sandbox has no ids for.
    for path in root.rglob("*"):
        os.lchown(path, os.getuid(), os.getgid())
    (root / "etc/apt/apt.conf.d/99mmdebstrap").unlink()
    # Podman would make up its own, in which root has no name.
    for name in ("passwd", "group"):
        shutil.copy(root / f"usr/share/base-passwd/{name}.master", root / "etc" / name)
    # mmdebstrap copies these two from the host.
    for name in ("etc/hostname", "etc/resolv.conf"):
        (root / name).unlink(missing_ok=True)
    for name in ("etc/hostname", "etc/resolv.conf", "etc/hosts", ".unconfigured"):
        (root / name).touch()
