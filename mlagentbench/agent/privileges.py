"""Decides what an agent is told of its task. Privileges are granted here, and nowhere else."""

import copy
import functools
from collections.abc import Sequence
from dataclasses import replace

from mlagentbench.agent.episode import Episode, EpisodeAPI, Reference
from mlagentbench.agent.loader import Agent
from mlagentbench.agent.repository import Repository, passage
from mlagentbench.models.model import Model
from mlagentbench.records.errors import InputError
from mlagentbench.records.task import Repo, Task
from mlagentbench.tasks.sources import Checkouts


def check_privileges(task: Task, agent: Agent, checkouts: Checkouts) -> None:
    """Raise InputError, before any model is paid, if the agent can't be given what it needs."""
    if "reference" in agent.privileges and not task.reference.strip():
        raise InputError(f"task {task.id} has no 'reference', which {agent.name} needs")
    if "passage" in agent.privileges:
        passage(task, _view(task.repo, checkouts))


def make_episode(
    task: Task,
    agent: Agent,
    model: Model | None,
    api: EpisodeAPI,
    *,
    checkouts: Checkouts,
    candidates: Sequence[Repo] = (),
    prompt: str = "",
    task_prompt: str = "",
) -> Episode:
    """The two prompts are for an agent that takes steps."""
    granted, own = agent.privileges, _view(task.repo, checkouts)
    episode = Episode(
        prompt=prompt,
        task_prompt=task_prompt,
        instruction=task.instruction,
        prefix_code=task.prefix_code,
        repo_path=task.root,
        script_path=task.script_path,
        options=copy.deepcopy(agent.options),
        model=model.name.rpartition("/")[2] if model else None,
        context_window=model.context_window if model else None,
        reference=Reference(task.setup, task.reference_script) if "reference" in granted else None,
        passage=passage(task, own) if "passage" in granted else None,
        repositories=(),
        _api=api,
    )
    if agent.manifest.one_shot:
        episode = replace(
            episode, prompt=task.instruction, task_prompt=task.instruction, repositories=(own,)
        )
    if "candidates" in granted:
        every = tuple(_view(repo, checkouts) for repo in candidates)
        # Each of the three would give the right repository away.
        episode = replace(episode, repositories=every, prefix_code="", repo_path="", script_path="")
    return episode


def _view(repo: Repo, checkouts: Checkouts) -> Repository:
    return Repository(repo.name, functools.partial(checkouts.repository, repo))
