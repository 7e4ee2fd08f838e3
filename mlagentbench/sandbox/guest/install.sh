#!/bin/bash
# Puts this package among the tools, under its own name but without the rest of mlagentbench.
set -euo pipefail
top=$TOOLS/guest/mlagentbench
mkdir -p "$top/sandbox/guest"
touch "$top/__init__.py" "$top/sandbox/__init__.py"
cp ./*.py shellrc.sh "$top/sandbox/guest"
"$TOOLS/python/bin/python" -m compileall -q --invalidation-mode unchecked-hash "$top"
