"""mlagentbench grade"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import mlagentbench
from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json
from mlagentbench.host.text import plain


@options.with_sandbox_options
def grade(
    script: Annotated[Path, Option(metavar="FILE", help="The text of run.sh.")],
    tasks: options.Tasks = "starter",
    task: options.OneTask = None,
    as_json: options.AsJson = False,
    **sandboxing: Any,
) -> None:
    """Grade one script, in a new sandbox after the task's setup."""
    verdict = mlagentbench.grade(script, task=task, tasks=tasks, **sandboxing)
    if as_json:
        show_json(verdict)
        return
    if ending := verdict.log.splitlines()[-15:]:
        show(plain("\n".join(["The end of its output:", *ending, ""]), "dim"))
    show(verdict)
