"""Stands in for `mlagentbench` in the sandbox, where an outside agent's adapter imports it."""

from mlagentbench.agent.episode import Episode
from mlagentbench.records.actions import Bash, Exit, IPython, Observation
from mlagentbench.records.errors import EpisodeOver

__all__ = ["Bash", "Episode", "EpisodeOver", "Exit", "IPython", "Observation"]
