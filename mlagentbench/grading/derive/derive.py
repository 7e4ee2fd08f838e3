"""Turns bindings, and a profile where there is one, into the blocks of an `expect`."""

import posixpath
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from mlagentbench.grading.derive import bash, python
from mlagentbench.grading.derive.argument_sites import CallSite, edited
from mlagentbench.grading.derive.binding import NOT_CARRIED, Binding, Bindings, bind
from mlagentbench.grading.derive.profile import Profile
from mlagentbench.grading.observe.options import is_flag
from mlagentbench.grading.results.named_files import paths_in
from mlagentbench.grading.source.index import Function, SourceIndex
from mlagentbench.records.base import Record
from mlagentbench.records.errors import InputError
from mlagentbench.records.expect import Block, Call, Progress
from mlagentbench.records.task import Task


class DerivedChecks(Record):
    blocks: tuple[Block, ...]
    unbound: dict[str, str]
    traced: bool
    """The reference ran, so the checks name the functions that do the work."""

    @property
    def final(self) -> bool:
        return self.traced


@dataclass(frozen=True)
class ParsedReference:
    """A reference with the requested values found in it."""

    task: Task
    sites: list[CallSite]
    bindings: Bindings

    @property
    def pared_down(self) -> str:
        """The reference without the options that nobody asked for."""
        asked = [binding.argument for binding in self.bindings.bound.values()]
        spans = [
            argument.whole_span
            for site in self.sites
            for argument in site.arguments
            if argument.kind == "option" and is_flag(argument.name) and argument not in asked
        ]
        return edited(self.task.reference, {span: "" for span in spans if span})


def functions_called(task: Task, repository: SourceIndex) -> list[Function]:
    """Those of the repository's that the reference's text shows it to call."""
    known, key = repository.called_by, (task.reference, task.type, task.folder)
    if key not in known:
        targets = (site.target for site in _sites(task, repository, {}))
        known[key] = [target for target in targets if isinstance(target, Function)]
    return known[key]


def _sites(task: Task, repository: SourceIndex, parsed: dict[str, Any]) -> list[CallSite]:
    if task.type == "python":
        return python.read(task.reference, task.path, repository)
    return bash.read(task, repository, parsed)


def read(task: Task, repository: SourceIndex, profile: Profile | None = None) -> ParsedReference:
    sites = _sites(task, repository, profile.spelled_values if profile else {})
    for site in sites if profile else ():
        site.arguments += profile.defaults(site) if profile else []
    if profile and profile.ran and not any(isinstance(site.target, str) for site in sites):
        # What really ran replaces what the text suggests.
        # A dataclass's __init__ has no source, so a profile doesn't see it.
        seen = profile.direct_calls()
        unseen = [
            s
            for s in sites
            if str(s.target).endswith("__init__") and all(s.target != o.target for o in seen)
        ]
        sites = [*unseen, *seen] if seen else sites
    return ParsedReference(task, sites, bind(task, sites, repository))


def derive(
    parsed: ParsedReference, profiles: Sequence[Profile] = (), created: Collection[str] = ()
) -> DerivedChecks:
    """`profiles` are of runs of the reference that went well, and `created` the files that it made."""
    bound = list(parsed.bindings.bound.values())
    sites = [site for site in parsed.sites if any(binding.site is site for binding in bound)]
    # With nothing to go by, what the reference ends with is what it is for.
    sites = sites or parsed.sites[-1:]
    groups = [[site] for site in sites if isinstance(site.target, str)]
    if calls := [site for site in sites if isinstance(site.target, Function)]:
        groups.append(calls)
    blocks = []
    for group in groups:
        own = [binding for binding in bound if binding.site in group]
        blocks.append(_block(parsed.task, group, own, profiles, created))
    task, unbound = parsed.task, parsed.bindings.unbound
    if blocks and profiles:
        # Whatever code reads or writes them, the files that the request names are its business.
        known = {task.locate(file) for block in blocks for file in block.files}
        named = [name for name in paths_in(task.instruction) if task.locate(name) in created]
        more = [
            name for name in named if task.locate(name) not in known and _may_be_cleared(task, name)
        ]
        seen = [
            str(site.target)
            for site in parsed.sites
            if site not in sites and isinstance(site.target, Function)
        ]
        update = {
            "files": (*blocks[-1].files, *more),
            "watch": tuple(dict.fromkeys((*blocks[-1].watch, *seen))),
        }
        blocks[-1] = blocks[-1].model_copy(update=update)
        opened = {path for path, file in profiles[0].evidence.script.inputs.items() if file.opened}
        touched = opened | known | set(map(task.locate, more))
        unbound = {
            key: why
            for key, why in unbound.items()
            if why != NOT_CARRIED or task.locate(str(task.arguments[key])) not in touched
        }
    return DerivedChecks(blocks=tuple(blocks), unbound=unbound, traced=bool(profiles))


def _may_be_cleared(task: Task, output: str) -> bool:
    """Outputs are removed before grading, and run.sh must not go with them."""
    return not f"{task.script_path}/".startswith(f"{task.locate(output)}/")


def _block(
    task: Task,
    sites: list[CallSite],
    bound: list[Binding],
    profiles: Sequence[Profile],
    created: Collection[str],
) -> Block:
    entry = sites[0].target if isinstance(sites[0].target, str) else None
    files = [
        argument.value
        for argument in (binding.argument for binding in bound if binding.argument)
        if argument.kind == "output"
        or (isinstance(argument.value, str) and task.locate(argument.value) in created)
    ]
    if profiles and profiles[0].evidence.script.exit_code == 0:
        # Work that ends is judged by the file, wherever it was written first.
        bound = [one for one in bound if not (one.argument and one.argument.value in files)]
    calls = [
        Call.model_validate({"function": str(site.target), "with": _expected(site, bound)})
        for site in sites
        if entry is None
    ]
    progress, watch = None, list[str]()
    if profiles:
        phases = profiles[0].phases(entry, list(profiles[1:]))
        named = {call.function for call in calls}
        calls += [Call(function=str(chain[-1])) for chain in phases if str(chain[-1]) not in named]
        watch = list(map(str, profiles[0].around(phases)))
        if step := profiles[0].step(phases, list(profiles[1:])):
            progress = Progress(function=str(step[0]), times=step[1])
    return Block(
        entry=entry and posixpath.relpath(entry, task.path),
        options=_expected(sites[0], bound) if entry else {},
        calls=tuple(calls),
        progress=progress,
        watch=tuple(dict.fromkeys(watch)),
        files=tuple(file for file in dict.fromkeys(files) if _may_be_cleared(task, file)),
    )


def _expected(site: CallSite, bound: list[Binding]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for binding in bound:
        if binding.site is site and binding.argument and binding.argument.kind != "output":
            name, expected = binding.argument.name, binding.expected
            found[name] = (
                expected
                if found.get(name, expected) == expected
                else _both(found[name], expected, binding)
            )
    return found


def _both(first: Any, second: Any, binding: Binding) -> Any:
    """What to expect of an argument that holds two requested values."""
    value = binding.argument.value if binding.argument else None
    pieces = [part.get("contains") if isinstance(part, dict) else None for part in (first, second)]
    if None in pieces:
        return value
    if all(isinstance(piece, dict) for piece in pieces) and isinstance(value, dict):
        return {"contains": {**pieces[0], **pieces[1]}}  # type: ignore[dict-item]
    return {
        "contains": [
            item for piece in pieces for item in (piece if isinstance(piece, list) else [piece])
        ]
    }


def derive_from_text(task: Task, repository: SourceIndex) -> DerivedChecks:
    """What can be derived without running the reference."""
    derived = derive(read(task, repository))
    if not (derived.blocks or task.published):
        raise InputError(
            f"task {task.id}: no checks can be derived, since its reference runs no file and calls "
            f"no function that {task.repo.name} has. Write 'expect', or fix 'reference' or 'type'."
            + "".join(
                f" There is no {name}."
                for name in paths_in(task.reference)
                if name.endswith((".py", ".sh"))
            )
        )
    return derived
