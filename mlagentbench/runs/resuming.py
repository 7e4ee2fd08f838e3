"""Whether a stored run may resume under a plan, and what it records if it does."""

from collections.abc import Sequence

from mlagentbench.grading.grader import VERSION
from mlagentbench.records.base import digest
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Configuration, Run
from mlagentbench.runs.changes import Listings, changed_settings, find_changes
from mlagentbench.runs.fingerprint import describe_run
from mlagentbench.runs.hashes import hashes_of, image_listing, released_hashes, stored_hashes
from mlagentbench.runs.plan import HostInfo, RunPlan

_SHOWN = 10
_OTHER_SETTINGS = (
    "Undo that, or start afresh with a new --out or, for one entry of a study, a new 'name'."
)
_OTHER_FILES = (
    "To go on anyway, give --allow-changes: finished episodes are kept, and reports show which ran "
    "before and after. Or undo that, or start afresh with a new --out."
)
_OTHER_CHECKS = "`regrade` applies a task's new checks to a run that kept its files."


def resumed(plan: RunPlan, stored: Run, asked: Run, *, allow_changes: bool) -> Run:
    """A run may gain tasks and repeats. Any other change that it takes begins a configuration."""
    listings = released_hashes(plan, stored) | hashes_of(plan, asked)
    changes = _accepted(plan, stored, asked, listings, allow_changes)
    ended = [Configuration(**dict(stored), changes=changes)] if changes else []
    return stored.model_copy(
        update={
            "settings": asked.settings,
            "versions": stored.versions | asked.versions,
            "tasks": stored.tasks | asked.tasks,
            "requests": stored.requests | asked.requests,
            "images": stored.images | asked.images,
            "stand_ins": tuple(dict.fromkeys((*stored.stand_ins, *asked.stand_ins))),
            "dropped_settings": asked.dropped_settings,
            "repeats": max(stored.repeats, asked.repeats),
            "keep_files": stored.keep_files or asked.keep_files,
            "regraded_by": None,
            "earlier_configurations": (*stored.earlier_configurations, *ended),
        }
    )


def check_resumable(plan: RunPlan, stored: Run, *, allow_changes: bool) -> None:
    """Raise what resuming would, as far as that can be told with no sandbox."""
    known = released_hashes(plan, stored) | stored_hashes(plan.folder)
    # An image has its digest only once it is built, but other files will give it another.
    images = {
        name: digest(files)
        for name in stored.images.keys() & map(plan.factory.image_name, plan.tasks)
        if known.get(stored.images[name], files := image_listing(name)) != files
    }
    asked = describe_run(plan, _unbuilt(plan, stored, images))
    resumed(plan, stored, asked, allow_changes=allow_changes)


def continues(plan: RunPlan, stored: Run) -> bool:
    """Whether a study's arm is this stored run under another name, whatever became of its images."""
    host = _unbuilt(plan, stored, {})
    try:
        if changed_settings(stored.settings, plan.settings(host.backend)):
            return False
        _accepted(plan, stored, describe_run(plan, host), {}, False)
    except InputError:
        return False
    return True


def _unbuilt(plan: RunPlan, stored: Run, images: dict[str, str]) -> HostInfo:
    asked = plan.options.sandbox
    backend = stored.settings.sandbox if asked == "auto" else asked
    return HostInfo(backend=backend, versions={"grader": VERSION}, images=images, unenforced=())


def _accepted(
    plan: RunPlan, stored: Run, asked: Run, listings: Listings, allow_changes: bool
) -> tuple[str, ...]:
    """The changes that the run goes on with. Raises InputError if it can't."""
    found = find_changes(stored, asked, listings, recorded=plan.agent.recorded is not None)
    faults, advice = [], []
    if stored.regrading:
        faults.append("it is part way through `regrade`")
        advice.append("Run `regrade` again, so that one grader has given every verdict.")
    elif (old := stored.versions.get("grader")) != (new := asked.versions["grader"]):
        faults.append(f"the grader's version has changed, from {old} to {new}")
        advice.append(_for_another_grader(plan, stored))
    if found.settings:
        faults += found.settings
        advice.append("--allow-changes doesn't cover settings. " * allow_changes + _OTHER_SETTINGS)
    if found.files and not allow_changes:
        faults += found.files
        advice += [] if advice else [_OTHER_FILES]
        advice += [_OTHER_CHECKS] * _has_other_checks(stored, asked)
    if faults:
        what = "with other settings" if found.settings else "as it is"
        raise InputError(
            f"can't resume {plan.folder} {what}:{indented(faults)}\n{' '.join(advice)}"
        )
    return (*found.files, *found.recorded)


def _has_other_checks(stored: Run, asked: Run) -> bool:
    return any(
        stored.tasks.get(task, key) != key and stored.requests.get(task) == asked.requests[task]
        for task, key in asked.tasks.items()
    )


def _for_another_grader(plan: RunPlan, stored: Run) -> str:
    release = stored.regraded_by or stored.versions.get("mlagentbench", "as it was then")
    first = (
        f"Run `mlagentbench regrade {plan.folder}` first, or finish"
        if stored.keep_files
        else "`regrade` needs a run that was made with --keep-files, so finish"
    )
    return (
        "One rate never holds two graders' verdicts, even with --allow-changes. "
        f"{first} the run with mlagentbench {release}."
    )


def indented(changes: Sequence[str]) -> str:
    """The first few, each on a line of its own."""
    more = [f"and {len(changes) - _SHOWN} more"] * (len(changes) > _SHOWN)
    return "".join(f"\n  {line}" for line in [*changes[:_SHOWN], *more])
