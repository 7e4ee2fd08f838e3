#!/bin/bash
set -euo pipefail
cd "$(dirname "$0")"
# --undirected is type=bool: only the empty string parses as False.
/opt/dw/bin/python -m deepwalk --format adjlist --input data/links.adjlist \
  --undirected '' --window-size 3 --seed 21 --output links.emb
