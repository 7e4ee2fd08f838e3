"""An plan is one agent, model and set of options, ready to run. A study has several."""

import os
import platform
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

import mlagentbench
from mlagentbench.agent.loader import Agent, load_agent
from mlagentbench.agent.privileges import Briefing
from mlagentbench.grading import grader
from mlagentbench.grading.planner import Planner
from mlagentbench.models.model import Model
from mlagentbench.models.redact import scrub_url, without_secrets
from mlagentbench.records.base import Record, digest
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Run, Settings
from mlagentbench.records.task import Repo, Task
from mlagentbench.runs.episode import Player
from mlagentbench.runs.options import RunOptions
from mlagentbench.runs.presets import preset_named
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.tasks.suite import Suite

_HOW_TO_GIVE_A_MODEL = """\
Give one by its litellm name, with the factory's key in the environment:
  OPENAI_API_KEY=...    mlagentbench run --agent {agent} --model openai/gpt-4o
  ANTHROPIC_API_KEY=... mlagentbench run --agent {agent} --model anthropic/claude-sonnet-4-5
or name a server of your own:
  mlagentbench run --agent {agent} --model NAME --base-url http://localhost:11434/v1
To try the sandbox with no model, use --agent oracle."""
_UNSEEN = {"repo", "inputs", "image", "tags", "flags", "metadata"}
_REQUEST = {"id", "path", "instruction", "prefix_code"}


class HostInfo(Record):
    """What a run records of the machine that has its sandboxes."""

    backend: str
    versions: dict[str, str]
    images: dict[str, str]
    unenforced: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class RunPlan:
    options: RunOptions
    folder: Path
    suite: Suite
    tasks: Sequence[Task]
    agent: Agent
    model: Model | None
    factory: SandboxFactory

    @property
    def candidates(self) -> list[Repo]:
        """In the order of their names, which says nothing of the task."""
        if "candidates" not in self.agent.privileges:
            return []
        repos = {task.repo.name: task.repo for task in self.suite.tasks.values()}
        return [repos[name] for name in sorted(repos)]

    def settings(self, backend: str) -> Settings:
        options, agent, model = self.options, self.agent, self.model
        return Settings(
            agent=agent.name,
            agent_digest=agent.digest,
            agent_options=without_secrets(agent.options),
            privileges=agent.privileges,
            candidates=tuple(repo.name for repo in self.candidates),
            model=options.model,
            model_args=without_secrets(options.model_args),
            base_url=options.base_url and scrub_url(options.base_url),
            price=model.price if model else None,
            seed=options.seed,
            sandbox=backend,
            image=options.image,
            network=options.network,
            allow_hosts=options.allow_hosts,
            preset=options.preset,
            gpus=options.gpus,
            max_steps=options.max_steps or preset_named(options.preset).max_steps,
            max_cost=options.max_cost,
        )

    def player(self) -> Player:
        settings = self.settings(self.factory.backend.name)
        return Player(self.agent, self.model, self.factory, settings, self.candidates)

    def check_price(self) -> None:
        if self.model and self.model.price is None:
            name = self.model.name
            raise InputError(
                f"a dollar limit needs a price, and {name} has none. Check its name, or give "
                "--price IN,OUT (in a study, 'price: [IN, OUT]')"
            )

    def check_tasks(self) -> None:
        """Fetch the repositories, and find what is wrong before anything is paid for."""
        briefing = Briefing(self.agent, self.model, self.factory.repository, self.candidates)
        planner = Planner(self.factory)
        for task in self.tasks:
            briefing.check(task)
            planner.check(task)

    def describe(self, host: HostInfo) -> Run:
        digests = {task.id: task_digests(task, self.factory) for task in self.tasks}
        return Run(
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            name=self.options.name,
            suite=self.suite.name,
            suite_path=_path_of(self.suite.name),
            suite_revision=self.suite.revision,
            repeats=self.options.repeats,
            settings=self.settings(host.backend),
            versions={"agent": self.agent.version, **host.versions},
            images=host.images,
            tasks={key: whole for key, (whole, _) in digests.items()},
            requests={key: request for key, (_, request) in digests.items()},
            unenforced=host.unenforced,
            keep_files=self.options.keep_files,
        )


def make_plan(
    options: RunOptions, folder: Path, suite: Suite, agent: Agent | None = None
) -> RunPlan:
    """Nothing is built or started yet. `agent` stands in for the one that the options name."""
    tasks = [
        apply_preset(task, options.preset, options.gpus) for task in suite.select(options.task)
    ]
    factory = make_factory(options)
    agent = agent or load_agent(options.agent, options.agent_options, factory.repository)
    if agent.manifest.needs_model and not options.model:
        how = _HOW_TO_GIVE_A_MODEL.format(agent=options.agent)
        raise InputError(f"{agent.name} needs a model. {how}")
    plan = RunPlan(options, folder, suite, tasks, agent, make_model(options), factory)
    if options.max_cost is not None:
        plan.check_price()
    return plan


def make_factory(options: RunOptions) -> SandboxFactory:
    return SandboxFactory(
        options.sandbox,
        image=options.image,
        network=options.network,
        allow_hosts=options.allow_hosts,
        repo_mirrors=options.repo_mirrors,
    )


def make_model(options: RunOptions) -> Model | None:
    if not options.model:
        return None
    return Model(
        options.model, arguments=options.model_args, base_url=options.base_url, price=options.price
    )


def apply_preset(task: Task, preset: str | None, gpus: int | None) -> Task:
    return task.with_limits(preset_named(preset).limits | ({} if gpus is None else {"gpus": gpus}))


def task_digests(task: Task, factory: SandboxFactory) -> tuple[str, str]:
    """Of all that can change a result, and of only what an agent starts from."""
    files = (task.repo.name, factory.checkout(task).files_digest)
    whole = task.model_dump(exclude=_UNSEEN, exclude_defaults=True)
    return digest(whole, *files), digest(task.model_dump(include=_REQUEST), *files)


def equip(factory: SandboxFactory, agent: Agent, tasks: Sequence[Task]) -> HostInfo:
    """Build the images that these tasks need."""
    factory.venv, backend = agent.venv, factory.backend
    return HostInfo(
        backend=backend.name,
        versions={
            "mlagentbench": mlagentbench.__version__,
            "grader": grader.VERSION,
            "python": platform.python_version(),
            "litellm": metadata.version("litellm"),
            backend.name: backend.version,
        },
        images={name: factory.base(name).key for name in map(factory.image_name, tasks)},
        unenforced=tuple(backend.unenforced),
    )


def _path_of(suite: str) -> str | None:
    """So that the suite can be found again from another folder."""
    path = os.path.expanduser(suite)
    found = os.path.exists(path) or os.path.exists(path.rpartition(":")[0])
    return os.path.abspath(path) if found else None
