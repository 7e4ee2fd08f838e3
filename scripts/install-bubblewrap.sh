#!/bin/bash
# Where the system's bubblewrap is too old to have overlays, puts conda-forge's in .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

[ "$(uname)" = Linux ] && [ ! -x .venv/bin/bwrap ] || exit 0
case "$(bwrap --help 2>&1 || true)" in *--overlay-src*) exit 0 ;; esac

echo "This system has no bubblewrap with overlays. Installing conda-forge's in .venv"
tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
.venv/bin/pip install --quiet --disable-pip-version-check --target "$tools/rattler" py-rattler==0.30.0
PYTHONPATH=$tools/rattler .venv/bin/python images/default/fetch_micromamba.py "$tools/micromamba"
"$tools/micromamba/bin/micromamba" create --quiet --yes --always-copy --root-prefix "$tools/root" \
    --prefix "$PWD/.venv/bubblewrap" --override-channels --channel conda-forge 'bubblewrap>=0.11'
ln -s ../bubblewrap/bin/bwrap .venv/bin/bwrap
