"""A run's graded episodes, split by the configuration that each ran under."""

from collections.abc import Iterable, Sequence

from mlagentbench.records.base import Record
from mlagentbench.records.result import Result, Run
from mlagentbench.report import metrics
from mlagentbench.report.metrics import PROTOCOLS, Rate


class Share(Record):
    """docs/formats.md describes each field."""

    number: int
    release: str | None
    images: dict[str, str]
    changes: list[str]
    graded: int
    protocols: dict[str, Rate | None]


def shares(run: Run, graded: Sequence[Result]) -> list[Share]:
    """A configuration with no episode here is left out, and the next one takes its changes."""
    found: list[Share] = []
    for number in sorted({result.configuration for result in graded}):
        own = [result for result in graded if result.configuration == number]
        between = run.earlier_configurations[found[-1].number - 1 : number - 1] if found else ()
        share = Share(
            number=number,
            release=run.under(number).versions.get("mlagentbench"),
            images=run.under(number).images,
            changes=list(dict.fromkeys(change for one in between for change in one.changes)),
            graded=len(own),
            protocols={rule: metrics.rate(metrics.outcomes(own, rule)) for rule in PROTOCOLS},
        )
        found.append(share)
    return found


def other_images(runs: Iterable[Sequence[Share]]) -> list[str]:
    """The images that some runs had in other versions than others did."""
    versions: dict[str, set[frozenset[str]]] = {}
    for run in runs:
        for name in {name for share in run for name in share.images}:
            had = frozenset(share.images[name] for share in run if name in share.images)
            versions.setdefault(name, set()).add(had)
    return sorted(name for name, found in versions.items() if len(found) > 1)
