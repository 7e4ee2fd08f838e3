"""Run by an installed copy's Python: it has every file of the checkout's, and its run solved all."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import mlagentbench

checkout, run = sys.argv[1:]
installed = Path(mlagentbench.__file__).parent
assert installed.is_relative_to(sys.prefix), installed

listing = ["git", "ls-files", "-z", "mlagentbench", "agents", "images", "tasks"]
for name in subprocess.check_output(listing, cwd=checkout, text=True).split("\0")[:-1]:
    home = installed.parent if name.startswith("mlagentbench/") else installed / "content"
    assert (home / name).is_file(), f"{name} was not installed"
for name in ("agents", "images", "tasks"):
    assert not find_spec(name), f"{name} can be imported"

solved = [row["success"] for row in mlagentbench.load_results(run)]
assert solved == [True] * 6, solved
