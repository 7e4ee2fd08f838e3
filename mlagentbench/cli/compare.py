"""mlagentbench compare"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json


def compare(
    a: Annotated[Path, Argument(metavar="RUN_A", help="The baseline.")],
    b: Annotated[Path, Argument(metavar="RUN_B", help="The run that may be better.")],
    protocol: options.Protocol = None,
    as_json: options.AsJson = False,
) -> None:
    """Test the difference between two runs, on the tasks that they share."""
    from mlagentbench.report import comparison
    from mlagentbench.report.summary import leading_protocol
    from mlagentbench.report.terminal.runs import comparison_table
    from mlagentbench.runs.reader import load_run

    first, second = load_run(a), load_run(b)
    found = comparison.compare(first, second, leading_protocol([first, second], protocol))
    show_json(found) if as_json else show(comparison_table(found))
