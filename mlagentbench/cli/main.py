"""The entry point. Commands import the engine only when they run, so --help is quick."""

import errno
import io
import signal
import sys
from typing import Annotated

import typer

import mlagentbench
from mlagentbench.cli import (
    cache,
    clean,
    compare,
    doctor,
    grade,
    images,
    mcp,
    merge,
    play,
    regrade,
    report,
    run,
    score,
    serve,
    study,
    tasks,
)
from mlagentbench.host.progress import if_slow
from mlagentbench.host.text import escape_controls
from mlagentbench.records.errors import InfrastructureError, InputError, NotRunnable, SandboxWrecked

_DOING = {
    **dict.fromkeys(
        ("run", "score", "grade", "play", "mcp", "serve", "tasks", "cache"), "Reading the tasks"
    ),
    **dict.fromkeys(("report", "compare", "regrade"), "Reading the runs"),
    "study": "Planning the study",
    "merge": "Merging the runs",
    "doctor": "Checking",
    "clean": "Looking for what is left over",
    "images": "Looking for the image",
}

app = typer.Typer(
    help="Run agents on real ML repositories in a sandbox, and grade what really ran.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    run.run,
    study.study,
    report.report,
    compare.compare,
    merge.merge,
    regrade.regrade,
    grade.grade,
    score.score,
    play.play,
    mcp.mcp,
    serve.serve,
    doctor.doctor,
    clean.clean,
):
    app.command()(command)
app.add_typer(tasks.app, name="tasks")
app.add_typer(images.app, name="images")
app.add_typer(cache.app, name="cache")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"mlagentbench {mlagentbench.__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show it.")
    ] = False,
) -> None:
    pass


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with if_slow(_DOING.get("".join(sys.argv[1:2]), "Starting")):
            app(prog_name="mlagentbench")
    except (InputError, InfrastructureError, NotRunnable, SandboxWrecked) as error:
        _fail(error, 2 if isinstance(error, InputError) else 1)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        _fail(f"a disk is full ({error}). Make room, then give the same command again.", 1)


def _fail(problem: object, status: int) -> None:
    print(f"mlagentbench: {escape_controls(problem)}", file=sys.stderr)
    sys.exit(status)
