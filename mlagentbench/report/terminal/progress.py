"""Live progress: a line for each finished episode, and a bar for each run below them."""

import importlib
import time
from collections import Counter, deque
from typing import Any

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from mlagentbench.host.progress import console
from mlagentbench.host.text import plain
from mlagentbench.records.result import Result
from mlagentbench.report.formatting import count, dollars, duration
from mlagentbench.report.terminal.display import as_html, as_text
from mlagentbench.report.terminal.episodes import result_line
from mlagentbench.runs.episode import PendingEpisode
from mlagentbench.runs.plan import RunPlan
from mlagentbench.runs.scheduler import Scheduler

_MOST_BARS = 12
_NOTEBOOK_LINES = 10


class RunProgress:
    def __init__(self, scheduler: Scheduler) -> None:
        plans, self._budget, self._total = scheduler.runs, scheduler.budget, len(scheduler.episodes)
        suites = ", ".join(dict.fromkeys(plan.suite.name for plan in plans))
        backends = ", ".join(sorted({run.settings.sandbox for run in plans.values()}))
        self._several = len(plans) > 1
        subject = f"{len(plans)} arms" if self._several else next(iter(plans)).agent.name
        self._title = (
            f"{subject} on {suites}, in {backends}: {count(self._total, 'episode')} to run"
        )
        self._planned = Counter(episode.plan for episode in scheduler.episodes)
        self._done, self._solved = Counter[RunPlan](), Counter[RunPlan]()
        self._started = self._latest = time.monotonic()
        self._live = Live(console=console, get_renderable=self._bars, transient=True)
        self._recent = deque[Text](maxlen=_NOTEBOOK_LINES)
        self._notebook: Any = None

    def __enter__(self) -> "RunProgress":
        console.print(plain(self._title, "bold"))
        if console.is_jupyter:
            # rich's own live display needs ipywidgets there, which few kernels have.
            self._notebook = importlib.import_module("IPython.display").DisplayHandle()
            self._notebook.display(self._notebook_output(), raw=True)
        elif console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def on_result(self, episode: PendingEpisode, result: Result) -> None:
        self._done[episode.plan] += 1
        self._solved[episode.plan] += bool(result.success)
        self._latest = time.monotonic()
        line = result_line(result, episode.plan.folder.name if self._several else "")
        if self._notebook:
            self._recent.append(line)
            self._notebook.update(self._notebook_output(), raw=True)
        else:
            console.print(
                line if console.is_terminal else Text.assemble(f"[{self._status()}] ", line)
            )

    def _notebook_output(self) -> dict[str, str]:
        shown = Group(*self._recent, self._bars())
        return {"text/plain": as_text(shown), "text/html": as_html(shown)}

    def _status(self) -> str:
        done, limit = self._done.total(), self._budget.limit
        parts = [f"{done}/{self._total}"]
        if self._budget.spent or limit is not None:
            of = "" if limit is None else f" of {dollars(limit)}"
            parts.append(f"{dollars(self._budget.spent)}{of} spent")
        if 0 < done < self._total:
            end = self._started + (self._latest - self._started) * self._total / done
            parts.append(f"about {duration(max(1, end - time.monotonic()))} left")
        return ", ".join(parts)

    def _bars(self) -> RenderableType:
        bars = Table.grid(padding=(0, 2))
        for plan in self._planned if self._several and len(self._planned) <= _MOST_BARS else ():
            bar = ProgressBar(self._planned[plan], self._done[plan], width=24)
            tally = f"{self._done[plan]}/{self._planned[plan]}, {self._solved[plan]} solved"
            bars.add_row(plain(plan.folder.name), bar, Text(tally, "dim"))
        bar = ProgressBar(self._total, self._done.total(), width=24)
        bars.add_row(duration(time.monotonic() - self._started), bar, Text(self._status(), "bold"))
        return bars
