"""What commands print on standard output. Progress goes to standard error."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console, RenderableType
from rich.text import Text

import mlagentbench
from mlagentbench.host.progress import console, printed
from mlagentbench.host.text import plain

if TYPE_CHECKING:
    from mlagentbench.report.returned import RunReport, StudyReport


def show(*parts: RenderableType, to_stderr: bool = False) -> None:
    """One under another. A str is shown as it is, and is never folded."""
    # Off a terminal nothing sets a width, and folded lines are hard to search.
    width = None if sys.stdout.isatty() else 160
    target = (
        console if to_stderr else Console(highlight=False, markup=False, emoji=False, width=width)
    )
    printed.times += 1
    for part in parts:
        part = plain(part) if isinstance(part, str) else part
        target.print(part, soft_wrap=isinstance(part, Text))


def show_json(data: object) -> None:
    """Records, however deep in `data`, are printed as their fields."""
    from pydantic_core import to_jsonable_python

    printed.times += 1
    print(json.dumps(to_jsonable_python(data, fallback=str), indent=2))


def run_and_show(
    start: "Callable[[], RunReport | StudyReport]",
    *,
    study: bool = False,
    json_keys: dict[str, Any] | None = None,
) -> None:
    """Ends with a table, or with JSON that has `json_keys` too. Work that is left undone exits with 1."""
    try:
        found = start()
    except mlagentbench.Interrupted as interrupted:
        found = interrupted.reports if study else interrupted.reports[0]
    reports, as_json = found if isinstance(found, list) else [found], json_keys is not None
    if json_keys is None:
        show("", found)
    else:
        show_json({**json_keys, "runs": list(reports)})
    folder = Path(reports[0].run).parent if study else reports[0].run
    show(f"Results are in {folder}", to_stderr=as_json)
    if not all(report.complete for report in reports):
        again = "give the same command " + ("again" if study else f"with --out {folder}")
        obstacle = next((report.obstacle for report in reports if report.obstacle), None)
        show(
            f"{obstacle[:-1]}, and {again}" if obstacle else f"To finish, {again}",
            to_stderr=as_json,
        )
        raise typer.Exit(1)
