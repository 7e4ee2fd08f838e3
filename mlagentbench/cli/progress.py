"""A run's live progress: a line for each finished episode, and on a terminal a bar below them."""

import contextlib
from collections.abc import Callable, Iterator

from rich import progress
from rich.text import Text

from mlagentbench.host.progress import console
from mlagentbench.models.meter import Budget
from mlagentbench.records.result import Result
from mlagentbench.report.tables import dollars, plain, result_line


class _Tally(progress.ProgressColumn):
    def __init__(self, budget: Budget) -> None:
        super().__init__()
        self.solved, self._budget = 0, budget

    def render(self, task: progress.Task) -> Text:
        spent = f", {dollars(self._budget.spent)} spent" if self._budget.spent else ""
        return Text(f"{self.solved} solved{spent}")


@contextlib.contextmanager
def watching(title: str, total: int, budget: Budget) -> Iterator[Callable[[Result], None]]:
    console.print(plain(f"{title}: {total} episode{'s' * (total != 1)} to run", "bold"))
    tally = _Tally(budget)
    columns = (
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        tally,
        progress.TimeElapsedColumn(),
    )
    bar = progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    )
    with bar:
        job = bar.add_task("", total=total)

        def on_result(result: Result) -> None:
            tally.solved += bool(result.success)
            bar.advance(job)
            console.print(result_line(result))

        yield on_result
