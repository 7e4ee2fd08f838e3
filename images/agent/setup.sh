#!/bin/bash
# Builds an outside agent's own environment, which is mounted read-only beside the tools.
# Beside this script are its `python` version, its requirements.txt, and perhaps its `source`.
set -euo pipefail
home=$TOOLS/agent

micromamba create --yes --always-copy --prefix $home "python=$(cat python)" libstdcxx
pip install --quiet --target /tmp/uv uv==0.13.15
export UV_DEFAULT_INDEX=$PIP_INDEX_URL UV_INDEX=$PIP_EXTRA_INDEX_URL UV_INSECURE_HOST=$PIP_TRUSTED_HOST
export UV_INDEX_STRATEGY=unsafe-best-match UV_CACHE_DIR=/tmp/uv-cache UV_LINK_MODE=hardlink
# uv takes an empty setting for a wrong one.
for name in UV_INDEX UV_INSECURE_HOST; do [ -n "${!name}" ] || unset $name; done
/tmp/uv/bin/uv pip install --python $home/bin/python --requirement requirements.txt

if [ -d source ]; then
    mv source $home/source
    echo $home/source >"$($home/bin/python -c 'import site; print(site.getsitepackages()[0])')/source.pth"
fi
# Docker copies these files with new times, so the bytecode must not depend on them.
$home/bin/python -W ignore -m compileall -qq -f -j0 --invalidation-mode unchecked-hash \
    -x '/(tests?|litellm/proxy/.*/.*)/' $home/lib $home/source || true
# It runs under this name, so that a model's `pkill -f python` spares it.
ln -s python $home/bin/agent
