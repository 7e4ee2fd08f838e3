#!/bin/bash
# Installs the system packages that are missing (or those named), if it may. Otherwise says how.
set -euo pipefail
cd "$(dirname "$0")/.."

missing=("$@")
if [ $# -eq 0 ] && [ "$(uname)" = Linux ]; then
    command -v bwrap >/dev/null || [ -x .venv/bin/bwrap ] || missing+=(bubblewrap)
    if command -v apt-get >/dev/null; then
        command -v mmdebstrap >/dev/null || missing+=(mmdebstrap)
        dpkg -s debian-archive-keyring >/dev/null 2>&1 || missing+=(debian-archive-keyring)
    fi
fi
[ ${#missing[@]} -gt 0 ] || exit 0

as_root=(env)
[ "$(id -u)" -eq 0 ] || as_root=(sudo -n env)
if command -v apt-get >/dev/null && "${as_root[@]}" true 2>/dev/null; then
    echo "Installing system packages with apt-get: ${missing[*]}"
    # One unreachable source must not stop an install from the others.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
    exit
fi

for installer in "apt-get install" "dnf install" "pacman -S" "zypper install"; do
    if command -v "${installer%% *}" >/dev/null; then break; fi
done
echo "System packages are missing. Run:  sudo $installer ${missing[*]}" >&2
# Docker can stand in for all of the sandbox's packages.
[ $# -eq 0 ] && docker info >/dev/null 2>&1
