"""Imported once, by the process that `launching` forks."""

import gc
import importlib

from mlagentbench.host.mirrors.pip import pip_settings
from mlagentbench.models.litellm_setup import litellm

for name in ("docker", "openai.resources.chat", "scipy.special"):
    importlib.import_module(name)
for name in ("cli.main", "api"):
    importlib.import_module(f"mlagentbench.{name}")
litellm()
pip_settings()
gc.freeze()
