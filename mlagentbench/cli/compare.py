"""mlagentbench compare"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json
from mlagentbench.records.errors import InputError


def compare(
    first: Annotated[Path, Argument(metavar="RUN", help="The baseline, or a study.")],
    others: Annotated[
        list[Path] | None, Argument(metavar="[RUN...]", help="The runs that may be better.")
    ] = None,
    against_first: Annotated[
        bool, Option("--against-first", help="Test each run against the first, and no other pair.")
    ] = False,
    protocol: options.Protocol = None,
    reprice: options.Reprice = None,
    as_json: options.AsJson = False,
) -> None:
    """Test the differences between runs, on the tasks that each two share."""
    from mlagentbench.report import comparison
    from mlagentbench.report.repricing import repriced
    from mlagentbench.report.summary import leading_protocol
    from mlagentbench.report.terminal.comparisons import comparison_table, pairs_table
    from mlagentbench.runs.reader import load_runs

    runs = [first, *(others or ())]
    stored = repriced([run for path in runs for run in load_runs([path])], reprice or ())
    if len(stored) < 2:
        raise InputError(f"compare needs two or more runs, and {first} is only one")
    lead = leading_protocol(stored, protocol)
    if len(stored) == len(runs) == 2:
        found = comparison.compare(stored[0], stored[1], lead)
        show_json(found) if as_json else show(comparison_table(found))
    else:
        every = comparison.compare_many(stored, lead, against_first=against_first)
        show_json(every) if as_json else show(pairs_table(every))
