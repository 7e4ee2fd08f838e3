"""Decides what an agent is told of its task. Privileges are granted here, and nowhere else."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from mlagentbench.agent.episode import Episode, EpisodeAPI, Reference
from mlagentbench.agent.loader import Agent
from mlagentbench.agent.repository import Repository, passage
from mlagentbench.models.model import Model
from mlagentbench.records.errors import InputError
from mlagentbench.records.task import Repo, Task
from mlagentbench.tasks.sources import Checkout


@dataclass(frozen=True)
class Briefing:
    agent: Agent
    model: Model | None
    fetch: Callable[[Repo], Checkout]
    candidates: Sequence[Repo] = ()

    def check(self, task: Task) -> None:
        """Raise InputError, before any model is paid, if the agent can't be given what it needs."""
        if "reference" in self.agent.privileges and not task.reference.strip():
            raise InputError(f"task {task.id} has no 'reference', which {self.agent.name} needs")
        self._passage(task)
        for repo in self.candidates:
            self.fetch(repo)

    def episode(self, task: Task, api: EpisodeAPI, prompt: str, task_prompt: str) -> Episode:
        """The two prompts are for an agent that takes steps."""
        agent, model = self.agent, self.model
        referred = "reference" in agent.privileges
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
            reference=Reference(task.setup, task.reference_script) if referred else None,
            passage=self._passage(task),
            repositories=self._repositories(task),
            _api=api,
        )
        if agent.manifest.one_shot:
            episode = replace(episode, prompt=task.instruction, task_prompt=task.instruction)
        if "candidates" in agent.privileges:
            # Each of these would give the right repository away.
            episode = replace(episode, prefix_code="", repo_path="", script_path="")
        return episode

    def _passage(self, task: Task) -> str | None:
        allowed = "passage" in self.agent.privileges
        return passage(task, self._open(task.repo)) if allowed else None

    def _repositories(self, task: Task) -> tuple[Repository, ...]:
        if "candidates" in self.agent.privileges:
            return tuple(map(self._open, self.candidates))
        return (self._open(task.repo),) if self.agent.manifest.one_shot else ()

    def _open(self, repo: Repo) -> Repository:
        return Repository(repo.name, lambda: self.fetch(repo).tree)
