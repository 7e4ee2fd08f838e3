"""mlagentbench tasks import"""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json


def import_tasks(
    source: Annotated[
        str, Argument(help="A Parquet, JSON Lines, JSON or CSV file, or ml-bench:SPLIT.")
    ],
    out: options.NewSuite,
    as_json: options.AsJson = False,
) -> None:
    """Write ML-Bench rows as a suite that you can read and edit, with their faults flagged."""
    from mlagentbench.report.terminal.display import table
    from mlagentbench.suites.open import import_rows, is_split, open_suite
    from mlagentbench.tasks import files

    files.check_free(out)
    if is_split(source) or source.endswith(":verified"):
        tasks = list(open_suite(source).tasks.values())
    else:
        tasks = import_rows([Path(source).expanduser()])
    files.write_suite(tasks, out)
    flagged = {task.id: task.flags for task in tasks if task.flags}
    if as_json:
        show_json({"tasks": [task.id for task in tasks], "flags": flagged})
        return
    kinds = Counter(kind for flags in flagged.values() for kind in {f.split(":")[0] for f in flags})
    counts = table("flag", "tasks")
    for kind, count in sorted(kinds.items()):
        counts.add_row(kind, str(count))
    show(f"{len(tasks)} tasks are in {out}; {len(flagged)} are flagged.")
    if kinds:
        show("", counts)
