"""What is stored for a run and for each of its episodes."""

from typing import Any, Literal

from pydantic import Field

from mlagentbench.records.base import Record
from mlagentbench.records.chat import Price, Tokens
from mlagentbench.records.task import Limits
from mlagentbench.records.verdict import Cause, Check, Label, Protocols, Strength

EndedBy = Literal[
    "exit", "max_steps", "max_time", "max_cost", "context", "refusal", "agent_crash", "sandbox_died"
]


class Seconds(Record):
    reset: float = 0
    model: float = 0
    actions: float = 0
    grading: float = 0

    @property
    def total(self) -> float:
        return self.reset + self.model + self.actions + self.grading


class Parameters(Record):
    """How many of the task's `arguments` stand in a one-shot answer, by the paper's substring test."""

    hit: int
    asked: int


class Result(Record):
    """result.json. The fields from `success` to `cause` are the verdict's."""

    format: Literal[1] = 1
    task: str
    repo: str
    attempt: int
    agent: str
    model: str | None
    privileges: tuple[str, ...] = ()
    type: Literal["bash", "python"] | None = None
    tags: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    seed: int | None = None
    """The model's. Earlier releases didn't store it."""
    served_by: tuple[str, ...] = ()
    """The model's names, with any fingerprints, as its provider returned them."""
    status: Literal["graded", "error", "not_runnable"]
    error: str | None = None
    """Why it was not graded."""
    ended_by: EndedBy | None = None
    crash: str | None = None
    """The traceback or last output of an agent that crashed."""
    success: bool | None = None
    protocols: Protocols | None = None
    label: Label | None = None
    reason: str | None = None
    checks: tuple[Check, ...] | None = None
    checks_source: Literal["written", "derived"] | None = None
    strength: Strength | None = None
    grader_version: str | None = None
    evidence: str | None = None
    unbound: tuple[str, ...] | None = None
    patches: tuple[str, ...] | None = None
    score: float | None = None
    cause: Cause | None = None
    cost_usd: float | None = None
    unconfirmed_cost_usd: float = 0
    """The estimated cost of tries that may have been billed, and gave no usage."""
    cut_prompts: int = 0
    """How many of its prompts the provider seems to have cut."""
    tokens: Tokens = Field(default_factory=Tokens)
    steps: int = 0
    seconds: Seconds = Field(default_factory=Seconds)
    limits: Limits | None = None
    unenforced: tuple[str, ...] = ()
    """Those of `limits` that the host could not enforce."""
    node: str | None = None
    """On a cluster, the name and address of the machine that ran it."""
    node_image: str | None = None
    """The digest that its image had on that machine."""
    hosts: dict[str, int] = {}
    refused_hosts: dict[str, int] = {}
    refused_downloads: tuple[str, ...] = ()
    """Addresses that the agent asked for, which hold the benchmark's answers."""
    undelivered: tuple[str, ...] = ()
    """Why each thing that it asked for could not be had, though no registry was down."""
    answer: str | None = None
    """The code of a one-shot answer, which is empty if the agent gave none."""
    parameters: Parameters | None = None
    chosen_repo: str | None = None
    notes: dict[str, Any] = {}
    """What the agent asked to have recorded."""
    configuration: int = Field(default=1, ge=1)
    """Which of its run's configurations it ran under."""

    @property
    def partly_checked(self) -> bool:
        """It passed, though some check could not be made."""
        return bool(self.success) and any(check.passed is None for check in self.checks or ())

    @property
    def outcome(self) -> str:
        """Of a graded episode, in a word or two."""
        return "PASS" if self.success else f"FAIL {self.label}"


class Settings(Record):
    """The choices that can change a run's results. A run resumes only under the same ones."""

    agent: str
    agent_digest: str
    agent_options: dict[str, Any] = {}
    privileges: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    model: str | None = None
    model_args: dict[str, Any] = {}
    base_url: str | None = None
    price: Price | None = None
    seed: int | None = None
    gateway_allow: tuple[str, ...] = ()
    sandbox: str
    image: str | None = None
    network: str
    allow_hosts: tuple[str, ...] = ()
    offline: bool = False
    replay: str | None = None
    """The digest of the record of downloads that it is held to."""
    preset: str | None = None
    gpus: int | None = None
    max_steps: int
    max_cost: float | None = None

    def flat(self) -> dict[str, object]:
        """With names such as `model_args.temperature`."""
        flat: dict[str, object] = {}
        for name, value in self.model_dump(mode="json").items():
            if isinstance(value, dict):
                flat |= {f"{name}.{key}": item for key, item in value.items()}
            else:
                flat[name] = value
        return flat


class Configuration(Record):
    """What a run's episodes ran under until something changed. The fields were then the run's own."""

    settings: Settings
    versions: dict[str, str]
    images: dict[str, str]
    tasks: dict[str, str]
    requests: dict[str, str]
    changes: tuple[str, ...]
    """How the next configuration differs, in sentences."""


class Run(Record):
    """run.json."""

    format: Literal[1] = 1
    created: str
    name: str | None = None
    """The one that a study's file gave it."""
    suite: str
    suite_path: str | None = None
    suite_revision: str | None = None
    """Of the data set, for a suite that was downloaded."""
    repeats: int
    settings: Settings
    versions: dict[str, str]
    images: dict[str, str]
    """Each image's name, with its digest."""
    tasks: dict[str, str]
    """Each task's id, with its digest."""
    requests: dict[str, str] = {}
    """The same, for only what an agent starts from. A fixed check leaves these as they were."""
    stand_ins: tuple[str, ...] = ()
    """The tasks whose data sets or weights are generated."""
    dropped_settings: tuple[str, ...] = ()
    """Those of `model_args` and `seed` that the model doesn't take, which were not sent."""
    unenforced: tuple[str, ...] = ()
    keep_files: bool = False
    """Once set, it holds whenever the run is resumed."""
    regrading: bool = False
    """`regrade` has begun and not ended, so the verdicts may be of two graders."""
    regraded_by: str | None = None
    """The release that graded it again, if it has not been resumed since."""
    merged_from: tuple[str, ...] = ()
    earlier_configurations: tuple[Configuration, ...] = ()
    """They are numbered from 1, and the run's own fields are the one after them."""

    @property
    def configuration(self) -> int:
        """The number that new episodes get."""
        return len(self.earlier_configurations) + 1

    def under(self, number: int) -> "Configuration | Run":
        return self.earlier_configurations[number - 1] if number < self.configuration else self

    def task_of(self, result: Result) -> str | None:
        """The digest of an episode's task, as its verdict had it."""
        return self.under(result.configuration).tasks.get(result.task)

    def seed_of(self, result: Result) -> int | None:
        first = self.under(result.configuration).settings.seed
        return (
            result.seed if first is None or result.seed is not None else first + result.attempt - 1
        )

    def request_of(self, result: Result) -> str | None:
        return self.under(result.configuration).requests.get(result.task)

    @property
    def planned(self) -> int:
        return len(self.tasks) * self.repeats
