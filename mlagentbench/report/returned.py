"""What the Python API returns: figures that a terminal or a notebook shows as a table."""

from pathlib import Path
from typing import Any

from pydantic import Field
from rich.console import RenderableType

from mlagentbench.records.result import Result
from mlagentbench.records.verdict import Verdict
from mlagentbench.report.summary import Summary
from mlagentbench.report.terminal.display import as_html, as_text
from mlagentbench.report.terminal.episodes import verdict_table
from mlagentbench.report.terminal.runs import forecast_table, leaderboard, summary_table
from mlagentbench.runs.study.forecast import Forecast


class _Table:
    def __rich__(self) -> RenderableType:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self)

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return as_html(self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))


class RunReport(_Table, Summary):
    """A run's entry in `report --json`, with its episodes."""

    folder: Path = Field(exclude=True)
    results: list[Result] = Field(exclude=True)
    """Each episode's result.json, in the order of the tasks and then of their attempts."""
    obstacle: str | None = Field(exclude=True)
    """What must change before resuming can finish the run, as a sentence or two."""

    def __fspath__(self) -> str:
        return str(self.folder)

    def __rich__(self) -> RenderableType:
        return summary_table([self])


class StudyReport(_Table, list[RunReport]):
    """A list of a study's runs, in the order of its file."""

    @property
    def folder(self) -> Path:
        return self[0].folder.parent

    def __fspath__(self) -> str:
        return str(self.folder)

    def __rich__(self) -> RenderableType:
        return leaderboard(self) if len(self) > 1 else summary_table(self)


class ForecastReport(_Table, Forecast):
    """What `study --dry-run --json` prints."""

    def __rich__(self) -> RenderableType:
        return forecast_table(self)


class GradeReport(_Table, Verdict):
    """A verdict as `grade --json` prints it, with what the script printed."""

    log: str = Field(exclude=True)

    def __rich__(self) -> RenderableType:
        return verdict_table(self)
