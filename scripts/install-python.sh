#!/bin/bash
# Makes .venv with the locked dependencies, and this checkout installed in it.
# With the name of an extra, it makes .venv/EXTRA instead, since the trainers' libraries conflict.
set -euo pipefail
cd "$(dirname "$0")/.."

suits() { "$1" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null; }

if ! suits .venv/bin/python || [ ! -x .venv/bin/pip ]; then
    for python in ${PYTHON:-python3 python3.13 python3.12 python3.11} ""; do
        if [ -z "$python" ]; then
            echo "Python 3.11, 3.12 or 3.13 is needed. Install one, or name it: make PYTHON=PATH" >&2
            exit 1
        fi
        if suits "$python"; then break; fi
    done
    "$python" -c 'import ensurepip' 2>/dev/null || scripts/install-system.sh python3-venv
    echo "Making .venv"
    "$python" -m venv --clear .venv
fi

echo "Installing the locked Python packages"
.venv/bin/pip install --quiet --disable-pip-version-check "$(grep -o '^uv==[^ ]*' requirements.lock)"
# uv is several times quicker than pip, but doesn't read pip's settings.
setting() { .venv/bin/pip config list | sed -n "s/^.*\.$1='\(.*\)'$/\1/p" | tail -n 1; }
index=${PIP_INDEX_URL:-$(setting index-url)} authorities=${SSL_CERT_FILE:-$(setting cert)}
[ -z "$index" ] || export UV_DEFAULT_INDEX=${UV_DEFAULT_INDEX:-$index}
[ -z "$authorities" ] || export SSL_CERT_FILE=$authorities
install=(.venv/bin/uv pip install --quiet --system-certs --python ".venv/${1:-}")
if [ $# -gt 0 ]; then
    .venv/bin/python -m venv ".venv/$1"
    # pip finds a CPU build of torch wherever its settings name one.
    [ "$1" != trl ] || .venv/trl/bin/pip install --quiet torch==2.13.0
    exec "${install[@]}" --editable ".[$1]" hypothesis psutil pytest pytest-timeout
fi
"${install[@]}" --compile-bytecode --requirement requirements.lock
"${install[@]}" --no-deps --editable .
