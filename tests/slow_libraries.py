"""Imported once, by the process that `launching` forks."""

import gc
import importlib

from mlagentbench.host.pip import pip_settings
from mlagentbench.models.library import litellm

for name in ("docker", "openai.resources.chat", "scipy.special"):
    importlib.import_module(name)
for name in ("cli.main", "cli.playing", "report.run_tables", "runs.runner"):
    importlib.import_module(f"mlagentbench.{name}")
litellm()
pip_settings()
gc.freeze()
