"""Says which command lets bubblewrap have its user namespace, on a host that restricts those."""

import os
import shlex
import sys
from pathlib import Path

_SWITCHES = {"kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 15000}
_PROFILE = "/etc/apparmor.d/mlagentbench-bwrap"


def remedy(program: str, *, confined: bool, root: Path = Path("/")) -> str:
    """`confined` means that the namespace was made, and had no capabilities."""

    def setting(name: str) -> str | None:
        file = root / "proc/sys" / name.replace(".", "/")
        return file.read_text().strip() if file.exists() and os.access(file, os.R_OK) else None

    for name, value in () if confined else _SWITCHES.items():
        if setting(name) == "0":
            stored = f"echo {name}={value} | sudo tee /etc/sysctl.d/99-mlagentbench.conf"
            return f"Run `{stored} && sudo sysctl --system`"
    restricted = setting("kernel.apparmor_restrict_unprivileged_userns") == "1"
    if not (confined or restricted):
        return "A container needs --privileged, or use --sandbox docker"
    commands, path = [], os.path.realpath(program)
    # The system's own has a profile that denies capabilities, or will get one with an update.
    if path.startswith("/usr/bin/"):
        beside = os.path.dirname(sys.executable).replace("/usr/bin", "/usr/local/bin")
        commands.append(f"sudo install {path} {shlex.quote(f'{beside}/bwrap')}")
        path = f"{os.path.realpath(beside)}/bwrap"
    if restricted:
        profile = (
            f'abi <abi/4.0>, profile mlagentbench-bwrap "{path}" flags=(unconfined) {{ userns, }}'
        )
        commands += [f"echo {shlex.quote(profile)} | sudo tee {_PROFILE}"]
        commands += [f"sudo apparmor_parser --replace {_PROFILE}"]
    if not commands:
        return f"Remove the AppArmor profile that confines {path}, or use --sandbox docker"
    return f"To lift AppArmor's limit for this one program, run `{' && '.join(commands)}`"
