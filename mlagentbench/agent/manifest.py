"""agent.yaml, which describes an agent."""

import re
from typing import Any, Literal

from pydantic import field_validator, model_validator

from mlagentbench.records.base import Written
from mlagentbench.records.chat import DialectName
from mlagentbench.records.task import Repo

Privilege = Literal["reference", "passage", "candidates"]


class AgentEnvironment(Written):
    """An agent's own Python or npm package, built once and mounted in its sandboxes."""

    python: str = ""
    npm: str = ""
    requirements: str = "requirements.txt"
    source: Repo | None = None
    """A repository to put on its import path. The option `checkout` names a folder in its place."""

    @field_validator("python")
    @classmethod
    def _recent(cls, version: str) -> str:
        if not re.fullmatch(r"3\.1[1-9](\.\d+)?", version):
            raise ValueError('give a version from 3.11 on, in quotes, such as "3.12"')
        return version

    @field_validator("npm")
    @classmethod
    def _pinned(cls, package: str) -> str:
        if not re.fullmatch(r"(@[\w.-]+/)?\w[\w.-]*@\d+\.\d+\.\d+[\w.+-]*", package):
            raise ValueError(
                'give a package with its exact version, such as "@openai/codex@0.177.3"'
            )
        return package

    @model_validator(mode="after")
    def _one_kind(self) -> "AgentEnvironment":
        if bool(self.python) == bool(self.npm):
            raise ValueError("give 'python' or 'npm', and not both")
        return self


class Manifest(Written):
    """agent.yaml."""

    name: str | None = None
    description: str = ""
    version: str = "1"
    entry: str = "agent.py:run"
    environment: AgentEnvironment | None = None
    install: str = ""
    command: str = ""
    steps: Literal["model_calls", "tool_calls", "hooks"] = "model_calls"
    """What counts as a step of a `command`."""
    dialect: DialectName = "chat"
    """The one that it speaks to the gateway, which decides what settings can be sent."""
    needs_model: bool = False
    needs_tools: bool = False
    """A model that refuses tools stops the run, and isn't asked without them."""
    metered: bool = True
    """False for an agent that calls a model by itself, so that its cost is unknown and not 0."""
    one_shot: bool = False
    """It takes no steps. It reads `episode.repositories`, and its answer runs after the set-up."""
    privileges: tuple[Privilege, ...] = ()
    privileged_when: dict[str, Any] = {}
    """The values that options must have, for the privileges to be granted."""
    options: dict[str, Any] = {}
    choices: dict[str, tuple[str, ...]] = {}
    """For options that take only certain values."""

    @model_validator(mode="after")
    def _one_way_to_start(self) -> "Manifest":
        if self.command and "entry" in self.model_fields_set:
            raise ValueError("give 'entry' or 'command', and not both")
        if self.install and not (self.command or self.environment):
            raise ValueError("'install' needs a 'command' to start what it installs")
        if not self.command and (
            self.steps != "model_calls" or (self.environment and self.environment.npm)
        ):
            raise ValueError("'steps' and 'npm' are for an agent with a 'command'")
        if self.one_shot and (self.command or self.environment):
            raise ValueError(
                "a one-shot agent runs on the host, with no 'command' or 'environment'"
            )
        if "candidates" in self.privileges and not self.one_shot:
            raise ValueError("the 'candidates' privilege is for an agent with 'one_shot: true'")
        for name in self.privileged_when.keys() - self.options.keys():
            raise ValueError(f"privileged_when: '{name}' is not one of its options")
        for name in self.choices.keys() - self.options.keys():
            raise ValueError(f"choices: '{name}' is not one of its options")
        return self

    @property
    def ignores_models(self) -> bool:
        """It says so. One that says nothing may well call a model."""
        return "needs_model" in self.model_fields_set and not self.needs_model

    @property
    def entry_point(self) -> tuple[str, str]:
        path, _, function = self.entry.partition(":")
        return path.removesuffix(".py").replace("/", "."), function or "run"
