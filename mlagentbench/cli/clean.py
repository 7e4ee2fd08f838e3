"""mlagentbench clean"""

from typing import Annotated

from typer import Option


def clean(
    everything: Annotated[
        bool, Option("--all", help="Also delete cached images, repositories and packages.")
    ] = False,
) -> None:
    """Reclaim the disk that killed runs left in use. Results are never touched."""
    from mlagentbench.sandbox import cleanup

    removed = cleanup.clean(everything=everything)
    listed = ", ".join(f"{kind} ({count})" for kind, count in removed.items())
    print(f"Removed: {listed}." if removed else "There was nothing to remove.")
