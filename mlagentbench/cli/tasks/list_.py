"""mlagentbench tasks list"""

import textwrap

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json
from mlagentbench.host.text import plain


def list_tasks(
    tasks: options.Tasks = "starter",
    task: options.TaskGlobs = None,
    as_json: options.AsJson = False,
) -> None:
    """List a suite's tasks."""
    from mlagentbench.report.terminal.display import table
    from mlagentbench.suites.open import open_suite

    chosen = open_suite(tasks).select(task or ())
    if as_json:
        show_json({"tasks": chosen})
        return
    listing = table("id", "repository", "type", "request")
    for one in chosen:
        request = textwrap.shorten(one.instruction, 90, placeholder="...")
        listing.add_row(*map(plain, (one.id, one.repo.name, one.type, request)))
    show(listing)
