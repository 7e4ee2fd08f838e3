"""Exceptions. What an agent causes is a value, and never one of these."""

import difflib
from collections.abc import Collection, Iterable

TRIES = 3
"""How often a fault of a sandbox, a download or a worker is tried."""
Status = tuple[str, bool | None, str]
"""What `doctor` looked at; whether it is well, with None for a gap that runs can bear; details."""


class InputError(ValueError):
    """A file, name or setting from the user is wrong. The message names the remedy."""


class InfrastructureError(RuntimeError):
    """The infrastructure failed. The episode is tried again, and is never the agent's failure."""


class SandboxError(InfrastructureError):
    """A sandbox could not be started, copied or reached."""


class SandboxStartError(SandboxError):
    """A sandbox ended before it answered, which files that an agent ruined can also cause."""


class DownloadError(InfrastructureError):
    """A repository or package could not be fetched."""


class Undelivered(DownloadError):
    """One thing could not be fetched, though no registry is down. An agent can cause that."""


class ModelError(InfrastructureError):
    """The model's provider kept failing."""


class HostError(InfrastructureError):
    """The host lacks something that every episode needs, so trying again is pointless."""


class TaskSetupError(InfrastructureError):
    """A task's `setup` ended with an error."""


EPISODE_ERRORS = (SandboxError, DownloadError, ModelError, TaskSetupError)
"""The infrastructure errors that the next episode may well not meet."""


class SandboxWrecked(Exception):
    """A running sandbox stopped answering, though its back end is well."""


class Cancelled(Exception):
    """The run is stopping, and this episode is left unfinished."""


class NotRunnable(Exception):
    """The task needs hardware that this host doesn't have."""


class EpisodeOver(Exception):
    """The episode has ended, so it takes no more steps or model calls."""


class AgentCrashed(Exception):
    """An agent's own process failed. The message is the end of its output."""


class ContextOverflow(Exception):
    """The messages don't fit in the model's context window."""


def check_choice(kind: str, name: object, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"unknown {kind} '{name}'. {suggestion(str(name), known)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest of `known`, or lists them."""
    names = sorted(known)
    if nearest := difflib.get_close_matches(name, names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    more = ", ..." if len(names) > 20 else ""
    return f"Choose from: {', '.join(names[:20])}{more}."
