"""mlagentbench report"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mlagentbench.cli import options


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Folders that `run` wrote.")],
    as_json: options.AsJson = False,
    judge: Annotated[
        str | None, Option(metavar="MODEL", help="Have a model label the failures too.")
    ] = None,
    model_arg: options.ModelArgs = None,
    base_url: options.BaseUrl = None,
    price: options.PriceText = None,
) -> None:
    """Show success rates, costs and labels, with runs side by side."""
    from mlagentbench.cli.models import make_model
    from mlagentbench.report import judge as judging
    from mlagentbench.report.summary import summarise
    from mlagentbench.report.tables import judge_table, summary_table
    from mlagentbench.runs.store import load_run

    stored = [load_run(path) for path in runs]
    summaries = [summarise(run, stored) for run in stored]
    model = make_model(judge, model_arg, base_url, price) if judge else None
    judged = [judging.judge(run, model) for run in stored] if model else []
    if as_json:
        entries = [summary.model_dump(mode="json") for summary in summaries]
        for entry, labels in zip(entries, judged, strict=False):
            entry["judge"] = labels.model_dump(mode="json")
        options.print_json({"runs": entries})
        return
    shown = options.output()
    shown.print(summary_table(summaries))
    if judged:
        shown.print("", judge_table(summaries, judged), sep="\n")
