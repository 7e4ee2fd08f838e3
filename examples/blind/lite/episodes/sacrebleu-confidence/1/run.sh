#!/bin/bash
set -euo pipefail
cd "$(dirname "$0")"
/opt/conda/bin/python -m sacrebleu data/ref-b.txt -i data/tuned.txt -m chrf \
  --chrf-lowercase --chrf-whitespace --confidence --confidence-n 400 --format json > interval.json
cat interval.json
