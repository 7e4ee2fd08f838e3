#!/bin/bash
set -euo pipefail
base=/opt/conda tool=/opt/conda-tool

# py-rattler, conda's own library, knows where conda-forge is and fetches its client.
python3 -m venv --without-pip /tmp/rattler
PYTHONPATH=$(echo /usr/share/python-wheels/pip-*.whl) /tmp/rattler/bin/python -m pip install \
    --quiet py-rattler==0.30.0
/tmp/rattler/bin/python fetch_micromamba.py /tmp/micromamba
install /tmp/micromamba/bin/micromamba /usr/local/bin/

# The default Python is conda's base environment. Conda itself is in another, so its own packages
# are not among the task's, and nothing that pip installs can break it.
create() { micromamba create --yes --quiet --root-prefix /tmp/root --channel conda-forge --prefix "$@"; }
create $base 'python=3.11' pip wheel 'setuptools<81' uv
create $tool 'python=3.11' conda
rm -rf $tool/{include,man,share/{doc,man}} $tool/lib/*.a
# Docker's copies have new times, and the bytecode of the standard library needn't depend on them.
$base/bin/python -W ignore -m compileall -qq -f -j0 --invalidation-mode unchecked-hash \
    -x '/(site-packages|tests?|idlelib|lib2to3)/' $base/lib/python3.11 || true
$base/bin/python -W ignore -m compileall -qq -j0 $base/lib/python3.11/site-packages || true

mkdir -p /etc/conda/condarc.d $base/{condabin,etc/profile.d}
install -m 644 condarc.yaml /etc/conda/condarc.d/image.yaml
$tool/bin/conda --version
ln -s $tool/bin/conda $base/bin/conda
ln -s $tool/bin/conda $base/condabin/conda
ln -s /usr/local/bin/micromamba $base/condabin/mamba
cp $tool/etc/profile.d/conda.sh $base/etc/profile.d/
cp $tool/bin/{activate,deactivate} $base/bin/
install -m 644 shell.sh $base/etc/profile.d/
# A login shell starts with Debian's own PATH.
echo "PATH=\$CONDA_PREFIX/bin:$base/condabin:\$PATH" >/etc/profile.d/conda.sh

# What apt installs for Debian's Python can be imported too, and pip may install for that Python.
install -m 644 debian.pth $base/lib/python3.11/site-packages/
rm -f /usr/lib/python3*/EXTERNALLY-MANAGED

# Agents often type sudo, though they are root already.
install sudo /usr/local/bin/sudo
