#!/bin/bash
set -euo pipefail

# The sandbox is disposable, so plain `pip install` may use the system's Python.
rm -f /usr/lib/python3*/EXTERNALLY-MANAGED

# py-rattler, conda's own library, knows where conda-forge is and fetches its client.
pip install --quiet --target /tmp/rattler py-rattler==0.30.0
PYTHONPATH=/tmp/rattler python fetch_micromamba.py /tmp/micromamba
install /tmp/micromamba/bin/micromamba /usr/local/bin/
install conda /usr/local/bin/conda
ln -s conda /usr/local/bin/mamba
mkdir -p /opt/conda
printf 'channels: [conda-forge]\nalways_yes: true\n' >/opt/conda/.condarc

# Agents often type sudo, though they are root already.
install sudo /usr/local/bin/sudo

# Lets `conda activate` work in every bash, run.sh's included.
mkdir -p /opt/conda/etc/profile.d
install -m 644 conda.sh /opt/conda/etc/profile.d/conda.sh
echo 'source /opt/conda/etc/profile.d/conda.sh; conda activate "$@"' >/usr/local/bin/activate
