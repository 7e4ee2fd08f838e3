"""mlagentbench play"""

import contextlib
import re
import sys
from typing import Annotated, Any

from typer import Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show
from mlagentbench.host.text import plain
from mlagentbench.records.actions import Action, Bash, Exit, IPython

_HELP = """\
You are the agent. Type a bash command, or `py CODE` for a cell. Here-documents work, and a line
that ends in \\ goes on. `py` or `bash` alone starts a block, which a line with only a dot ends.
`grade` shows the verdict so far. `exit` or Ctrl-D finishes."""
_DOCUMENT = re.compile(r"(?<!<)<<-?\s*['\"\\]?([A-Za-z_]\w*)")


@options.with_sandbox_options
def play(
    tasks: options.Tasks = "starter",
    task: Annotated[str | None, Option(metavar="ID", help="Default: the suite's first.")] = None,
    max_steps: options.MaxSteps = 30,
    **sandboxing: Any,
) -> None:
    """Act as the agent for one episode."""
    from mlagentbench.env.prompt import make_prompt
    from mlagentbench.env.state import EpisodeState
    from mlagentbench.grading.grader import Grader
    from mlagentbench.report.terminal.episodes import verdict_table
    from mlagentbench.suites.open import open_suite

    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401
    suite = open_suite(tasks)
    chosen, max_steps = suite.select([task] if task else [])[0], suite.steps(max_steps)
    grader = Grader(options.make_factory(sandboxing))
    grader.validate(chosen)
    with EpisodeState(chosen, grader.factory.start(chosen), grader, max_steps) as state:
        show(make_prompt(chosen, max_steps, grader.factory.options), plain(f"\n{_HELP}\n", "bold"))
        while not state.over:
            line = _read(f"[{len(state.history) + 1}/{max_steps}] $ ")
            if line is not None and line.strip() == "grade":
                show(verdict_table(state.grade().verdict))
            elif line is None or line.strip():
                show(state.step(_action(line)).observation.text.removesuffix("\n"))
        show(verdict_table(state.grade().verdict))


def _action(line: str | None) -> Action | str:
    if line is None:
        return Exit()
    if line.lstrip().startswith("<execute_"):
        return line
    if line.strip() in ("py", "bash"):
        block = "\n".join(_until("."))
        return IPython(block) if line.strip() == "py" else Bash(block)
    while line.endswith("\\"):
        line += f"\n{_read('> ') or ''}"
    if line.startswith(("py ", "%")):
        return IPython(line.removeprefix("py "))
    for mark in _DOCUMENT.findall(line):
        line = "\n".join([line, *_until(mark), mark])
    return Bash(line)


def _until(mark: str) -> list[str]:
    lines = []
    while (line := _read("> ")) is not None and line.strip() != mark:
        lines.append(line)
    return lines


def _read(prompt: str) -> str | None:
    try:
        return input(prompt)
    except EOFError:
        return None
