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
    published = any("status" in one.metadata and one.published for one in chosen)
    listing = table("id", "repository", "type", "request", *["status"] * published)
    for one in chosen:
        request = textwrap.shorten(one.instruction, 40 if published else 90, placeholder="...")
        status = ": ".join(str(one.metadata.get(key, "")) for key in ("status", "status_reason"))
        cells = (one.id, one.repo.name, one.type, request, *[status.strip(": ")] * published)
        listing.add_row(*map(plain, cells))
    show(listing)
