"""Live progress: a line for each finished episode, and on a terminal a bar for each arm below them."""

import time
from collections import Counter

from rich.console import RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from mlagentbench.host.progress import console
from mlagentbench.records.result import Result
from mlagentbench.report.formatting import count, dollars, duration
from mlagentbench.report.terminal.episodes import plain, result_line
from mlagentbench.runs.executors.base import PendingEpisode
from mlagentbench.runs.scheduler import Work

_MOST_BARS = 12


class RunProgress:
    def __init__(self, title: str, work: Work) -> None:
        self._title, self._budget, self._total = title, work.budget, len(work.episodes)
        self._planned = Counter(job.plan for job in work.episodes)
        self._done, self._solved = (Counter(dict.fromkeys(self._planned, 0)) for _ in range(2))
        self._several = len(work.ledgers) > 1
        self._started = self._latest = time.monotonic()
        self._live = Live(console=console, get_renderable=self._bars, transient=True)

    def __enter__(self) -> "RunProgress":
        console.print(plain(f"{self._title}: {count(self._total, 'episode')} to run", "bold"))
        if console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def on_result(self, job: PendingEpisode, result: Result) -> None:
        self._done[job.plan] += 1
        self._solved[job.plan] += bool(result.success)
        self._latest = time.monotonic()
        line = result_line(result, job.plan.folder.name if self._several else "")
        console.print(line if console.is_terminal else Text.assemble(f"[{self._status()}] ", line))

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
        for arm in self._planned if self._several and len(self._planned) <= _MOST_BARS else ():
            bar = ProgressBar(self._planned[arm], self._done[arm], width=24)
            tally = f"{self._done[arm]}/{self._planned[arm]}, {self._solved[arm]} solved"
            bars.add_row(plain(arm.folder.name), bar, Text(tally, "dim"))
        bar = ProgressBar(self._total, self._done.total(), width=24)
        bars.add_row(duration(time.monotonic() - self._started), bar, Text(self._status(), "bold"))
        return bars
