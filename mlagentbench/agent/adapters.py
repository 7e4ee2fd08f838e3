"""What the adapters of outside agents share. This file also runs in the sandbox, on its own."""

import shlex
from typing import Any

from mlagentbench.agent.episode import Episode

CLIENT_SECONDS = 10**5
"""A client's timeout. The gateway has its own, and waits out a provider's trouble."""
_COMMIT = "git init -q && git add -A && git -c user.name=agent -c user.email=agent@localhost commit -qm start"


def litellm_name(episode: Episode) -> str:
    """With this prefix, litellm still knows the model by its name, and sends chat completions."""
    return f"litellm_proxy/{episode.model}"


def litellm_keywords(episode: Episode) -> dict[str, Any]:
    return {"api_base": episode.gateway.url, "api_key": episode.gateway.key}


def put_under_git(episode: Episode) -> None:
    folder = shlex.quote(episode.repo_path)
    episode.housekeep(f"(cd {folder} && {{ [ -e .git ] || {{ {_COMMIT}; }}; }})")


def remind(episode: Episode, *, as_step: bool = True) -> str:
    """As in the paper, an agent that only talks is told to carry on."""
    text = (
        f"Nobody will answer, and {episode.script_path} doesn't exist yet. "
        "Carry on until you have written it."
    )
    if as_step:
        episode.report("message", {}, text)
    return text
