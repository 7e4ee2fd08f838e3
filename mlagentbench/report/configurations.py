"""A run's graded episodes, split by the configuration that each ran under."""

from collections.abc import Iterable, Sequence

from mlagentbench.records.base import Record
from mlagentbench.records.result import Result, Run
from mlagentbench.report import metrics
from mlagentbench.report.metrics import PROTOCOLS, Rate


class ConfigurationRate(Record):
    """docs/formats.md describes each field."""

    number: int
    release: str | None
    images: dict[str, str]
    changes: list[str]
    graded: int
    protocols: dict[str, Rate | None]


def configuration_rates(run: Run, graded: Sequence[Result]) -> list[ConfigurationRate]:
    """A configuration with no episode here is left out, and the next one takes its changes."""
    found: list[ConfigurationRate] = []
    for number in sorted({result.configuration for result in graded}):
        own = [result for result in graded if result.configuration == number]
        between = run.earlier_configurations[found[-1].number - 1 : number - 1] if found else ()
        rate = ConfigurationRate(
            number=number,
            release=run.under(number).versions.get("mlagentbench"),
            images=run.under(number).images,
            changes=list(dict.fromkeys(change for one in between for change in one.changes)),
            graded=len(own),
            protocols={rule: metrics.rate(metrics.outcomes(own, rule)) for rule in PROTOCOLS},
        )
        found.append(rate)
    return found


def other_images(runs: Iterable[Sequence[ConfigurationRate]]) -> list[str]:
    """The images that some runs had in other versions than others did."""
    versions: dict[str, set[frozenset[str]]] = {}
    for run in runs:
        for name in {name for rate in run for name in rate.images}:
            had = frozenset(rate.images[name] for rate in run if name in rate.images)
            versions.setdefault(name, set()).add(had)
    return sorted(name for name, found in versions.items() if len(found) > 1)
