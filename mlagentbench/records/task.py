"""A task: a repository, a request, and what a right answer does."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, field_validator, model_validator

from mlagentbench.records.base import Written
from mlagentbench.records.expect import Expect, Names, RepoPath


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.+@=-]{0,127}", name):
        raise ValueError(
            f"'{name}' is not safe as a file name; use at most 128 letters, digits, '.', '_' "
            "and '-', starting with a letter or digit"
        )
    return name


FileName = Annotated[str, AfterValidator(_file_name)]


class Repo(Written):
    """A repository and its one source."""

    name: FileName
    path: Path | None = None
    git: str | None = None
    commit: str | None = None
    pypi: str | None = None
    sha256: str | None = None

    @model_validator(mode="after")
    def _one_pinned_source(self) -> "Repo":
        if sum(source is not None for source in (self.path, self.git, self.pypi)) != 1:
            raise ValueError("give exactly one source: 'path', 'git' or 'pypi'")
        if self.git and not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", self.commit or ""):
            raise ValueError("'git' needs 'commit', the full hash that `git rev-parse` prints")
        if self.pypi and not re.fullmatch(r"[\w.-]+==[\w.!+-]+", self.pypi):
            raise ValueError("write 'pypi' as name==version")
        if self.pypi and not re.fullmatch(r"[0-9a-fA-F]{64}", self.sha256 or ""):
            raise ValueError("'pypi' needs 'sha256', the hash of its source distribution")
        return self


class Limits(Written):
    """What an episode may use. Times are seconds."""

    grade_seconds: float = Field(default=120, gt=0)
    step_seconds: float = Field(default=600, gt=0)
    episode_seconds: float = Field(default=3600, gt=0)
    memory_mb: int = Field(default=8192, ge=64)
    disk_mb: int = Field(default=32768, gt=0)
    processes: int = Field(default=2048, ge=16)
    cpus: float | None = Field(default=None, ge=0.01)
    gpus: int = Field(default=0, ge=0)
    stop_on_progress: bool = False
    """Grading ends as soon as the checks are met, and so gives no verdict under the paper's rule."""


class StandIns(Written):
    """Generated files in place of data sets and weights."""

    script: str = Field(min_length=1)
    outputs: Names = Field(min_length=1)
    description: str = Field(min_length=1)
    """What the prompt says is in place."""

    @field_validator("outputs")
    @classmethod
    def _hold_no_packages(cls, outputs: tuple[str, ...]) -> tuple[str, ...]:
        for output in outputs:
            path = posixpath.normpath(posixpath.join("/workspace/repository", output))
            if re.fullmatch(r"/+(root|workspace(/repository)?|(usr|opt|etc|var)(/.*)?)?", path):
                raise ValueError(
                    f"'{output}' could hold the setup's packages; name the data itself"
                )
        return outputs


class Task(Written):
    """One request on one repository. docs/tasks.md describes each field."""

    format: int = 1
    id: FileName
    repo: Repo
    path: RepoPath = "."
    instruction: str
    prefix_code: str = ""
    type: Literal["bash", "python"] = "bash"
    arguments: dict[str, Any] = {}
    setup: str = ""
    reference: str = ""
    oracle: str = ""
    inputs: dict[str, Path] = {}
    stand_ins: StandIns | None = None
    image: str | None = None
    limits: Limits = Field(default_factory=Limits)
    expect: Expect | None = None
    tags: Names = ()
    flags: Names = ()
    metadata: dict[str, Any] = {}

    @field_validator("format")
    @classmethod
    def _known_format(cls, number: int) -> int:
        if number != 1:
            raise ValueError(f"this release reads format 1, not {number}; upgrade mlagentbench")
        return number

    @model_validator(mode="after")
    def _can_be_set_and_graded(self) -> "Task":
        if not self.instruction.strip():
            raise ValueError("'instruction' is blank; say what the agent should do")
        if self.expect is None and not self.reference.strip():
            raise ValueError("give 'expect', or a 'reference' to derive the checks from")
        for destination in self.inputs:
            if not self.locate(destination).startswith(self.root + "/"):
                raise ValueError(f"inputs: '{destination}' is outside the repository")
        return self

    @property
    def published(self) -> bool:
        """It is a row of the published data set, which is run however faulty it is."""
        return "github_id" in self.metadata

    @property
    def root(self) -> str:
        """Where the repository is in the sandbox."""
        return f"/workspace/{self.repo.name}"

    @property
    def folder(self) -> str:
        """Where the shell starts, and where run.sh goes."""
        return posixpath.normpath(posixpath.join(self.root, self.path))

    @property
    def script_path(self) -> str:
        return self.locate("run.sh")

    @property
    def reference_script(self) -> str:
        """The reference as the text of a run.sh."""
        return self.script_for(self.reference)

    def script_for(self, code: str) -> str:
        """Code in the task's language, as the text of a run.sh."""
        code = code.strip("\n")
        if self.type == "bash":
            return f"{code}\n"
        return f"python - <<'END_OF_PYTHON'\n{code}\nEND_OF_PYTHON\n"

    def with_limits(self, changes: Mapping[str, float]) -> "Task":
        return self.model_copy(update={"limits": Limits(**(dict(self.limits) | dict(changes)))})

    def locate(self, path: str) -> str:
        """The place in the sandbox of a path that starts in the task's folder."""
        return posixpath.normpath(posixpath.join(self.folder, path))
