#!/bin/bash
# Runs the agents that need no model on the starter suite, and react too if MODEL is set.
set -euo pipefail
out=runs/demo-$(date +%Y%m%d-%H%M%S)
runs=()

run() {
    runs+=("$out/$1")
    "$BIN/mlagentbench" run --agent "$1" --out "$out/$1" "${@:2}" >/dev/null
    echo
}

# The model goes first, so that a wrong key or name shows at once.
[ -z "$MODEL" ] || run react --model "$MODEL" "$@"
for agent in oracle readme nop; do
    run "$agent" "$@"
done
"$BIN/mlagentbench" report "${runs[@]}"
echo "Results are in $out"
