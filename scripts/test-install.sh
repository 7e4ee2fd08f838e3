#!/bin/bash
# Installs this checkout as users do, outside it, and has the oracle solve the starter suite.
#   [PYTHON=python3.13] scripts/test-install.sh wheel sdist git
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d "/var/tmp/an install.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH

"$checkout/.venv/bin/python" -m build --outdir dist "$checkout" >build.log 2>&1 || { cat build.log; exit 1; }

for kind in "$@"; do
    case $kind in
    wheel) source=$(echo dist/*.whl) ;;
    sdist) source=$(echo dist/*.tar.gz) ;;
    git) source=git+file://$checkout ;;
    *) echo "Choose from: wheel, sdist, git" >&2 && exit 2 ;;
    esac
    "${PYTHON:-$checkout/.venv/bin/python}" -m venv --clear venv
    echo "Installing the $kind on $(venv/bin/python --version), as user $(id -u)"
    venv/bin/python -m pip install --quiet --disable-pip-version-check --no-compile "$source"
    [ ! -x "$checkout/.venv/bin/bwrap" ] || ln -s "$checkout/.venv/bin/bwrap" venv/bin
    venv/bin/mlagentbench --version
    venv/bin/mlagentbench run --agent oracle --sandbox bwrap --network registries --out "$kind"
    venv/bin/mlagentbench report "$kind" --html "$kind.html" >/dev/null
    venv/bin/python "$checkout/scripts/check_install.py" "$checkout" "$kind"
done
