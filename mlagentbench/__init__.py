"""Run agents on real ML repositories in a sandbox, and grade what really ran.

The names in `__all__` are the public interface. They load on first use.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from wrapt import register_post_import_hook

if TYPE_CHECKING:
    from mlagentbench.agent.episode import Episode
    from mlagentbench.agent.repository import Repository
    from mlagentbench.api import Interrupted, grade, run, run_study
    from mlagentbench.env.asynchronous import AsyncEnvironment
    from mlagentbench.env.parsing import parse_action
    from mlagentbench.records.actions import Bash, Exit, IPython, Observation
    from mlagentbench.records.chat import Reply, ToolCall
    from mlagentbench.records.errors import (
        ContextOverflow,
        EpisodeOver,
        InfrastructureError,
        InputError,
    )
    from mlagentbench.records.task import Task
    from mlagentbench.report.returned import GradeReport, RunReport, StudyReport
    from mlagentbench.report.rows import load_results

__version__ = "0.3.0"
__all__ = [
    "AsyncEnvironment",
    "Bash",
    "ContextOverflow",
    "Episode",
    "EpisodeOver",
    "Exit",
    "GradeReport",
    "IPython",
    "InfrastructureError",
    "InputError",
    "Interrupted",
    "Observation",
    "Reply",
    "Repository",
    "RunReport",
    "StudyReport",
    "Task",
    "ToolCall",
    "grade",
    "load_results",
    "parse_action",
    "run",
    "run_study",
]

_EXPORTS = {
    "agent.episode": ("Episode",),
    "agent.repository": ("Repository",),
    "api": ("Interrupted", "grade", "run", "run_study"),
    "env.asynchronous": ("AsyncEnvironment",),
    "env.parsing": ("parse_action",),
    "records.actions": ("Bash", "Exit", "IPython", "Observation"),
    "records.chat": ("Reply", "ToolCall"),
    "records.errors": ("ContextOverflow", "EpisodeOver", "InfrastructureError", "InputError"),
    "records.task": ("Task",),
    "report.returned": ("GradeReport", "RunReport", "StudyReport"),
    "report.rows": ("load_results",),
}


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _register(gymnasium: ModuleType) -> None:
    gymnasium.register(
        "MLAgentBench-v0",
        entry_point="mlagentbench.env.environment:Environment",
        vector_entry_point="mlagentbench.env.vector:Vector",
        nondeterministic=True,
    )


# Gymnasium brings NumPy with it, so it is not imported here; either import order works.
register_post_import_hook(_register, "gymnasium")
