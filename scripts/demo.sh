#!/bin/bash
# Runs the agents that need no model on the starter suite, and react too if MODEL is set.
set -euo pipefail
out=runs/demo-$(date +%Y%m%d-%H%M%S)
runs=() status=0

run() {
    runs+=("$out/$1")
    "$BIN/mlagentbench" run --agent "$1" --out "$out/$1" "${@:2}" >/dev/null || status=$?
    # A run that is only incomplete still has a column in the table.
    [ $status -le 1 ] && [ -e "$out/$1/run.json" ] || exit $status
    echo
}

# The model goes first, so that a wrong key or name shows at once.
# shellcheck disable=SC2086
[ -z "$MODEL" ] || run react --model "$MODEL" $MODEL_ARGS "$@"
for agent in oracle readme nop; do
    run "$agent" "$@"
done
"$BIN/mlagentbench" report "${runs[@]}" --html "$out/report.html"
echo "Results are in $out"
exit $status
