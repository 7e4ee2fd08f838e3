"""mlagentbench tasks show"""

from typing import Annotated, Any

import typer

from mlagentbench.cli import options
from mlagentbench.cli.output import show_json
from mlagentbench.host.text import escape_controls


@options.with_sandbox_options
def show_task(
    name: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    tasks: options.Tasks = "starter",
    task: options.OneTask = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Run the reference, to derive all that grading would.")
    ] = False,
    as_json: options.AsJson = False,
    **sandboxing: Any,
) -> None:
    """Show a task with its checks, written or derived."""
    from mlagentbench.grading.derive.derive import derive_from_text
    from mlagentbench.grading.derive.reference_run import derived_checks
    from mlagentbench.grading.source.index import open_index
    from mlagentbench.suites.open import open_suite
    from mlagentbench.tasks.files import as_yaml

    chosen = open_suite(tasks).one(name or task)
    fields = chosen.model_dump(mode="json", by_alias=True, exclude_defaults=not as_json)
    fields.update(checks_source="written", unbound={})
    if chosen.expect is None:
        factory = options.make_factory(sandboxing)
        if trace:
            derived = derived_checks(chosen, factory, {})
        else:
            derived = derive_from_text(chosen, open_index(factory.checkouts.of(chosen)))
        blocks = derived.model_dump(mode="json", by_alias=True, exclude_defaults=True)["blocks"]
        fields.update(expect=blocks, checks_source="derived", unbound=derived.unbound)
        fields["traced"] = derived.traced
    if as_json:
        show_json(fields)
        return
    shown = {key: value for key, value in fields.items() if value != {}}
    print(escape_controls(as_yaml(shown)), end="")
    if chosen.expect is None and not trace:
        print(
            "# Grading also runs the reference, to learn which functions do the work; see --trace."
        )
