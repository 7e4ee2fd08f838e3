"""Imported once, by the process that `launching` forks."""

import gc

import docker  # noqa: F401
import openai.resources.chat  # noqa: F401
import scipy.special  # noqa: F401

from mlagentbench.models.library import litellm

litellm()
gc.freeze()
