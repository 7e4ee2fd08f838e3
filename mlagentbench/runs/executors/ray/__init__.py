"""Runs episodes on a Ray cluster, whose nodes share no files with this machine."""

import os

# Under `uv run`, Ray would send the working folder, with its results and keys, to every node.
os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
