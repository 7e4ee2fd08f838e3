#!/bin/bash
set -euo pipefail
cd "$(dirname "$0")"
OPENBLAS_NUM_THREADS=1 /workspace/venv/bin/python fit_lda.py
