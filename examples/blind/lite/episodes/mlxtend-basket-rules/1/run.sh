#!/bin/bash
set -euo pipefail
cd "$(dirname "$0")"
/opt/conda/bin/python basket_rules.py
