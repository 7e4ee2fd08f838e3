"""Reads a study's file into a plan for each of its runs. docs/studies.md describes it."""

import functools
import itertools
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from mlagentbench.agent.loader import load_agent
from mlagentbench.host.cache import content
from mlagentbench.host.text_files import read_text
from mlagentbench.host.yaml_files import read_yaml
from mlagentbench.models.redact import SECRET, scrub_url
from mlagentbench.records.base import digest, validate
from mlagentbench.records.errors import InputError
from mlagentbench.runs.ledger import read_spending
from mlagentbench.runs.options import RunOptions, RunRequest, ScheduleOptions, respelled
from mlagentbench.runs.plan import RunPlan, plan_run
from mlagentbench.runs.reader import is_run, runs_in
from mlagentbench.runs.resuming import continues
from mlagentbench.runs.study.grid import Fields, axes, merged, nested
from mlagentbench.runs.writer import RunWriter
from mlagentbench.suites.open import open_suite

MAX_ARMS = 1000
_LONGEST_NAME = 100
_OF_THE_MODEL = ("model", "model_args", "base_url", "price")

Several = Annotated[list[Any], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]


class StudyEntry(RunOptions):
    """What the file, or one of its agents or models, may say."""

    grid: Annotated[dict[str, Annotated[Several, Field(min_length=1)]], BeforeValidator(axes)] = {}


class StudyFile(StudyEntry, ScheduleOptions):
    format: Literal[1] = 1
    agents: Several = []
    models: Several = []


@dataclass(frozen=True)
class Study:
    folder: Path
    plans: list[RunPlan]
    schedule: ScheduleOptions

    @property
    def former(self) -> list[Path]:
        """The runs in its folder that have left the file. They were paid for all the same."""
        return sorted(set(runs_in(self.folder)) - {plan.folder for plan in self.plans})

    @property
    def former_spending(self) -> float:
        return sum(read_spending(folder).total for folder in self.former)


def load_study(file: Path, asked: RunRequest) -> Study:
    """The options that are set in `asked` win over the file's."""
    overrides = _given(asked)
    if asked.repo_mirrors:
        overrides["repo_mirrors"] = [
            mirror.expanduser().absolute() for mirror in asked.repo_mirrors
        ]
    if asked.replay:
        overrides["replay"] = asked.replay.expanduser().absolute()
    documents = read_yaml(file)
    if len(documents) != 1:
        raise InputError(f"{file} should hold one study, with keys such as 'agents' and 'models'")
    top = validate(StudyFile, respelled(documents[0]), str(file))
    if not (top.agents or "agent" in top.model_fields_set or "agent" in top.grid):
        raise InputError(f"{file}: agents: name at least one, such as [react]")
    for key in ("agent", "model"):
        if key in top.model_fields_set and getattr(top, f"{key}s"):
            raise InputError(f"{file}: it has both '{key}' and '{key}s'; list them all in '{key}s'")
    named = top.out or Path("runs", _safe(top.name or file.stem))
    folder = asked.out or Path(os.path.normpath(file.parent / named))
    if is_run(folder):
        raise InputError(f"--out: {folder} is a single run; a study needs a folder of its own")
    plans: dict[str, RunPlan] = {}
    suite_named = functools.cache(open_suite)
    for name, options in _grid_points(top, file, overrides):
        if name.casefold() in plans:
            if plans[name.casefold()].options == options:
                continue
            raise InputError(f"{file}: two arms would be called {name}; give an entry a 'name'")
        try:
            plans[name.casefold()] = plan_run(options, folder / name, suite_named(options.tasks))
        except InputError as error:
            raise InputError(f"{file}: {name}: {error}") from None
    _refuse_identical([*plans.values()], file)
    study = Study(
        folder, [*plans.values()], top.model_copy(update=asked.model_dump(exclude_unset=True))
    )
    text = read_text(file)
    return replace(study, plans=[replace(p, study_text=text) for p in _with_stored_folders(study)])


def _refuse_identical(plans: list[RunPlan], file: Path) -> None:
    """Arms that differ only in settings that are never sent would be paid for twice."""
    seen: dict[str, RunPlan] = {}
    for plan in plans:
        sent = plan.options.model_dump(exclude={"name"})
        for name in plan.dropped_settings:
            sent["model_args"].pop(name, None)
            sent["seed"] = None if name == "seed" else sent["seed"]
        other = seen.setdefault(digest(sent), plan)
        if any(
            getattr(other.options, k) != getattr(plan.options, k) for k in ("model_args", "seed")
        ):
            names = " or ".join(sorted({*plan.dropped_settings, *other.dropped_settings}))
            raise InputError(
                f"{file}: {other.folder.name} and {plan.folder.name} would be identical, since "
                f"{plan.options.model} doesn't take their {names}. To run an arm again, use 'repeats'."
            )


def _with_stored_folders(study: Study) -> list[RunPlan]:
    """An edit to the grid can rename an arm, which must not be paid for again."""
    former = {path: RunWriter(path).stored() for path in study.former}

    def home(plan: RunPlan) -> Path:
        for path, run in () if is_run(plan.folder) else list(former.items()):
            if run and run.tasks.keys() & {task.id for task in plan.tasks} and continues(plan, run):
                del former[path]
                return path
        return plan.folder

    return [replace(plan, folder=home(plan)) for plan in study.plans]


def _grid_points(top: StudyFile, file: Path, overrides: Fields) -> Iterator[tuple[str, RunOptions]]:
    """A model's options win over an agent's, those over the file's, and the grid's over all."""
    agents, models = _entries(top.agents, "agent", file), _entries(top.models, "model", file)
    count = itertools.count(1)
    # An agent that names its own model has only that.
    pairs = (
        (agent, model) for agent in agents for model in ([StudyEntry()] if agent.model else models)
    )
    for agent, model in pairs:
        grid = top.grid | agent.grid | model.grid
        for values in itertools.product(*grid.values()):
            if next(count) > MAX_ARMS:
                raise InputError(f"{file}: the grid has more than {MAX_ARMS:,} arms; split it")
            point = dict(zip(grid, values, strict=True))
            common, chosen = [_given(top), _given(agent)], nested(point)
            options = _options([*common, _given(model), chosen, overrides], file)
            agent_name, takes_models = _about(options, file)
            if not takes_models:
                # It runs once, whatever the models are.
                layers = [_without_model(layer) for layer in (*common, chosen, overrides)]
                options, point = _options(layers, file), _without_model(point)
            yield _named(
                options, agent.name, model.name if takes_models else None, agent_name, point
            )


def _named(
    options: RunOptions, agent: str | None, model: str | None, agent_name: str, point: Fields
) -> tuple[str, RunOptions]:
    """A name rests on the arm's own options alone, so it stays when the study gains others."""
    parts = [agent or agent_name, model or options.model or ""]
    for key, value in point.items():
        if key not in ("agent", "model"):
            shown = value if isinstance(value, str) else json.dumps(value)
            private = (
                SECRET.search(key.replace(".", "_"))
                or isinstance(value, dict)
                or shown != scrub_url(shown)
            )
            parts.append(f"{key.rpartition('.')[2]}={digest(value)[:8] if private else shown}")
    title = " · ".join(filter(None, parts)) if agent or model else None
    name = "-".join(map(_safe, filter(None, parts)))
    if len(name) > _LONGEST_NAME:
        name = f"{name[:_LONGEST_NAME]}-{digest(name)[:8]}"
    return name, options.model_copy(update={"name": title})


def _about(options: RunOptions, file: Path) -> tuple[str, bool]:
    try:
        agent = load_agent(options.agent, options.agent_options, options.checkouts())
    except InputError as error:
        shared = " An option for one agent goes in its own entry." * ("no option" in str(error))
        raise InputError(f"{file}: {error}{shared}") from None
    return agent.name, not agent.manifest.ignores_models


def _entries(given: list[Any], key: str, file: Path) -> list[StudyEntry]:
    """An entry is a name, or a mapping with that key and any other options."""
    entries = []
    for number, item in enumerate(given, 1):
        fields = respelled(item) if isinstance(item, dict) else {key: item}
        if key not in fields and "name" in fields:
            fields[key] = fields.pop("name")
        entries.append(validate(StudyEntry, fields, where := f"{file}: {key}s: entry {number}"))
        if key not in entries[-1].model_fields_set:
            raise InputError(f"{where}: it needs the key '{key}'")
    return entries or [StudyEntry()]


def _given(entry: RunOptions) -> Fields:
    names = entry.model_fields_set & RunOptions.model_fields.keys() - {"name"}
    return {name: getattr(entry, name) for name in names}


def _options(layers: list[Fields], file: Path) -> RunOptions:
    fields: Fields = {}
    for layer in layers:
        fields = merged(fields, layer)
    return _anchored(validate(RunOptions, fields, f"{file}: grid"), file.parent)


def _anchored(options: RunOptions, base: Path) -> RunOptions:
    """Paths start at the file. A built-in name is never taken for one."""

    def path(text: str | None, kind: str) -> str | None:
        name = (text or "").partition(":")[0]
        if name and name not in os.listdir(content(kind)) and (base / name).exists():
            return f"{(base / name).resolve()}{str(text).removeprefix(name)}"
        return text

    changes = {
        "agent": path(options.agent, "agents"),
        "tasks": path(options.tasks, "tasks"),
        "image": path(options.image, "images"),
        "repo_mirrors": tuple(base / mirror.expanduser() for mirror in options.repo_mirrors),
        "replay": options.replay and base / options.replay.expanduser(),
    }
    return options.model_copy(update=changes)


def _without_model(fields: Fields) -> Fields:
    return {
        key: value
        for key, value in fields.items()
        if nested({key: value}).keys().isdisjoint(_OF_THE_MODEL)
    }


def _safe(text: str) -> str:
    return re.sub(r"[^\w.=+-]+", "_", text).lstrip(".") or "_"
