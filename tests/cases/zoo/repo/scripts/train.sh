#!/bin/bash
cd "$(dirname "$0")/.."
python -m zoo.cli train data/points.txt --clusters "$1" --rate "${RATE:-0.5}"
echo done
