"""How a plan differs from a stored run, in sentences, sorted by what resuming does about each."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mlagentbench.records.chat import Price
from mlagentbench.records.result import Run, Settings
from mlagentbench.runs.hashes import REPOSITORY, Listing

Listings = Mapping[str, Listing]

_NAMED = 12
_UNRECORDED = " (the run has no hashes of its files)"


@dataclass(frozen=True)
class Changes:
    settings: list[str]
    """These make it another run."""
    files: list[str]
    """Of images, the agent and tasks. These need --allow-changes."""
    recorded: list[str]
    """Of versions, the server's address and the price. These are only recorded."""


def find_changes(stored: Run, asked: Run, listings: Listings, *, recorded: bool) -> Changes:
    """`listings` has the files behind both runs' digests. A `recorded` agent is a file of answers."""
    before, now = stored.settings, asked.settings
    moved = bool(before.base_url and now.base_url)
    settings, files = changed_settings(before, now, ("price", *["base_url"] * moved)), list[str]()
    # A report may be shared, so it names no address.
    others = ["the server's address has changed"] * (moved and before.base_url != now.base_url)
    if before.price != now.price and before.model == now.model:
        said = f"the price was {_price(before.price)}, and is now {_price(now.price)}"
        limited = now.max_cost is not None
        (files if limited else others).append(said + ", which moves the cost limit" * limited)
    if before.agent == now.agent and before.agent_digest != now.agent_digest:
        if recorded:
            settings.append("the answers have changed")
        else:
            named = _which(listings.get(before.agent_digest), listings.get(now.agent_digest))
            files.append(f"the agent's own files have changed{named}")
            files += _declared_options(before, now).values()
    for name, key in asked.images.items():
        if (old := stored.images.get(name, key)) != key:
            named = _which(listings.get(old), listings.get(key))
            files.append(f"the image {name} has changed{named or ', in its base or architecture'}")
    versions = [
        f"{name} was {old}, and is now {version}"
        for name, version in asked.versions.items()
        if name != "grader" and (old := stored.versions.get(name, version)) != version
    ]
    return Changes(settings, [*files, *_changed_tasks(stored, asked, listings)], versions + others)


def changed_settings(before: Settings, now: Settings, besides: Sequence[str] = ()) -> list[str]:
    old, new = before.flat(), now.flat()
    passed_over = (
        "agent_digest",
        *besides,
        *(f"agent_options.{k}" for k in _declared_options(before, now)),
    )
    return [
        _changed_setting(name, old.get(name), new.get(name))
        for name in old | new
        if old.get(name) != new.get(name)
        and not any(f"{name}.".startswith(f"{start}.") for start in passed_over)
    ]


def _price(price: Price | None) -> str:
    rates = (rate for name, rate in price or () if name != "above" and rate is not None)
    return ",".join(f"{rate:g}" for rate in rates) or "unknown"


def _changed_setting(name: str, old: object, new: object) -> str:
    if name != "replay":
        return f"{name} was {old!r}, and is now {new!r}"
    now = "names another record" if old and new else "is now given" if new else "is now left out"
    return f"the run was made {'with' if old else 'without'} --replay, and that {now}"


def _declared_options(before: Settings, now: Settings) -> dict[str, str]:
    """The options that an edited agent has gained or lost, which no command line can put back."""
    if before.agent != now.agent or before.agent_digest == now.agent_digest:
        return {}
    return {
        key: f"the agent has {'gained' if key in now.agent_options else 'lost'} the option {key}"
        for key in sorted(before.agent_options.keys() ^ now.agent_options.keys())
    }


def _changed_tasks(stored: Run, asked: Run, listings: Listings) -> Iterator[str]:
    """Tasks that changed in the same way share a sentence."""

    @functools.cache
    def in_repository(old: str, new: str) -> list[str]:
        return _differing(listings.get(old, {}), listings.get(new, {}))

    alike = defaultdict(list)
    for task, key in asked.tasks.items():
        if stored.tasks.get(task, key) == key:
            continue
        part, named = "checks, set-up or limits", _UNRECORDED
        if stored.requests.get(task) != asked.requests.get(task):
            part = "request, inputs or repository"
        if (old := listings.get(stored.tasks[task])) and (new := listings.get(key)):
            own = _differing({**old, REPOSITORY: ""}, {**new, REPOSITORY: ""})
            shared = in_repository(old.get(REPOSITORY, ""), new[REPOSITORY])
            named = _after_colon(own + shared)
        alike[part + named].append(task)
    for how, tasks in alike.items():
        one = len(tasks) == 1
        subject = f"task {tasks[0]} has" if one else f"tasks {_listed(tasks)} have"
        yield f"the {subject} changed, in {'its' if one else 'their'} {how}"


def _which(old: Listing | None, new: Listing | None) -> str:
    return _UNRECORDED if old is None else _after_colon(_differing(old, new or {}))


def _differing(old: Listing, new: Listing) -> list[str]:
    return [
        name + (" (added)" if name not in old else " (removed)" if name not in new else "")
        for name in sorted(old | new)
        if old.get(name) != new.get(name)
    ]


def _after_colon(names: Sequence[str]) -> str:
    return f": {_listed(names)}" if names else ""


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
