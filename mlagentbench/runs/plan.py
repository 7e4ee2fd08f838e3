"""A run's options, resolved into an agent, a model and tasks. Nothing is built or started yet."""

import functools
import itertools
import platform
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import mlagentbench
from mlagentbench.agent.loader import Agent, AgentFunction, load_agent
from mlagentbench.agent.privileges import check_privileges
from mlagentbench.grading import one_shot
from mlagentbench.grading.grader import VERSION, Grader
from mlagentbench.host.progress import if_slow
from mlagentbench.models.model import Model
from mlagentbench.models.redact import scrub_url, without_secrets
from mlagentbench.records.base import Record
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Settings
from mlagentbench.records.task import Repo, Task
from mlagentbench.runs.options import RunOptions
from mlagentbench.runs.presets import preset_named
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.sandbox import Sandbox
from mlagentbench.tasks.sources import Checkouts
from mlagentbench.tasks.suite import Suite

_HOW_TO_GIVE_A_MODEL = """\
Give one by its litellm name, with the provider's key in the environment:
  OPENAI_API_KEY=...    mlagentbench run --agent {agent} --model openai/gpt-6.2-sol
  ANTHROPIC_API_KEY=... mlagentbench run --agent {agent} --model anthropic/claude-sonnet-5-5
or name a server of your own:
  mlagentbench run --agent {agent} --model NAME --base-url http://localhost:11434/v1
To try the sandbox with no model, use --agent oracle."""
_folder_numbers: dict[str, Iterator[int]] = {}


class HostInfo(Record):
    """What a run records of the machine that has its sandboxes."""

    backend: str
    versions: dict[str, str]
    images: dict[str, str]
    unenforced: tuple[str, ...]
    remedies: dict[str, str] = {}


@dataclass(frozen=True, eq=False)
class RunPlan:
    options: RunOptions
    folder: Path
    suite: Suite
    tasks: Sequence[Task]
    candidates: Sequence[Repo]
    """The repositories that an agent with that privilege chooses among."""
    agent: Agent
    model: Model | None
    factory: SandboxFactory
    study_text: str = ""
    """The file of the study that it is an arm of."""

    @property
    def max_steps(self) -> int:
        return self.suite.steps(
            self.options.max_steps or preset_named(self.options.preset).max_steps
        )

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
            gateway_allow=options.gateway_allow,
            sandbox=backend,
            image=options.image,
            network=options.network,
            allow_hosts=options.allow_hosts,
            offline=options.offline,
            replay=self.factory.replay.digest if self.factory.replay else None,
            preset=options.preset,
            gpus=options.gpus,
            max_steps=self.max_steps,
            max_cost=options.max_cost,
        )

    @functools.cached_property
    def dropped_settings(self) -> tuple[str, ...]:
        """The user's that the model doesn't take."""
        manifest, seeded = self.agent.manifest, self.options.seed is not None
        if not self.model:
            return ()
        return tuple(
            self.model.dropped(manifest.dialect, seeded=seeded, tools=not manifest.one_shot)
        )

    @functools.cached_property
    def grader(self) -> Grader:
        return Grader(self.factory)

    def start_sandbox(self, task: Task) -> Sandbox:
        return self.factory.start(task, set_up=self.agent.manifest.one_shot)

    def needs_sandbox(self, task: Task, attempt: int) -> bool:
        """A recorded answer with no code in it fails without one."""
        # Where a task can't run, its missing answers must be left out along with the rest.
        if self.agent.recorded is None or task.limits.gpus:
            return True
        return bool(one_shot.code_in(self.agent.recorded.get((task.id, attempt), "")))

    def check_price(self) -> None:
        if self.model and not self.model.has_cost:
            name = self.model.name
            raise InputError(
                f"a dollar limit needs a price, and {name} has none. Check its name, or give "
                "--price IN,OUT (in a study, 'price: [IN, OUT]')"
            )

    def check_tasks(self) -> None:
        """Fetch the repositories, and find what is wrong before anything is paid for."""
        for repo in self.candidates:
            self.factory.checkouts.repository(repo)
        for task in self.tasks:
            check_privileges(task, self.agent, self.factory.checkouts)
            self.grader.validate(task)

    def build_images(self) -> HostInfo:
        factory, backend = self.factory, self.factory.backend
        for task in self.tasks:
            if task.stand_ins:
                factory.task_image(task)
        return HostInfo(
            backend=backend.name,
            versions={
                "mlagentbench": mlagentbench.__version__,
                "grader": VERSION,
                "python": platform.python_version(),
                "litellm": metadata.version("litellm"),
                backend.name: backend.version,
            },
            images={name: factory.base(name).key for name in map(factory.image_name, self.tasks)},
            unenforced=tuple(backend.unenforced),
            remedies=backend.unenforced,
        )


def plan_run(
    options: RunOptions,
    folder: Path,
    suite: Suite,
    agent: Agent | AgentFunction | None = None,
    checkouts: Checkouts | None = None,
) -> RunPlan:
    """`agent` takes the place of the one that the options name."""
    tasks = [
        apply_preset(task, options.preset, options.gpus) for task in suite.select(options.task)
    ]
    checkouts, model = checkouts or options.checkouts(), None
    if not isinstance(agent, Agent):
        agent = load_agent(agent or options.agent, options.agent_options, checkouts)
    factory = SandboxFactory(options, checkouts, agent.venv)
    if options.model:
        with if_slow(f"Looking up {options.model}"):
            model = Model(
                options.model,
                arguments=options.model_args,
                base_url=options.base_url,
                price=options.price,
            )
    elif agent.manifest.needs_model:
        how = _HOW_TO_GIVE_A_MODEL.format(agent=options.agent)
        raise InputError(f"{agent.name} needs a model. {how}")
    # In the order of their names, which says nothing of the task.
    repos = sorted({task.repo.name: task.repo for task in suite.tasks.values()}.items())
    candidates = [repo for _, repo in repos if "candidates" in agent.privileges]
    plan = RunPlan(options, folder, suite, tasks, candidates, agent, model, factory)
    if options.max_cost is not None:
        plan.check_price()
    return plan


def new_run_folder(agent: str, model: str | None = None) -> Path:
    """Named for the time, and numbered if this process has begun another in the same second."""
    parts = (time.strftime("%Y%m%d-%H%M%S"), Path(agent).name, (model or "").rpartition("/")[2])
    name = re.sub(r"[^\w.-]+", "_", "-".join(filter(None, parts)))
    number = next(_folder_numbers.setdefault(name, itertools.count(1)))
    return Path("runs", name if number == 1 else f"{name}-{number}")


def apply_preset(task: Task, preset: str | None, gpus: int | None) -> Task:
    return task.with_limits(preset_named(preset).limits | ({} if gpus is None else {"gpus": gpus}))
