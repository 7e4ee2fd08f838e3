"""hashes.json: the files behind each of a run's digests. They name a change, and never decide one."""

import contextlib
import functools
import hashlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from mlagentbench.agent.loader import Agent
from mlagentbench.host.cache import content, file_sha256, folder_hashes
from mlagentbench.records.base import Record, digest
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Run
from mlagentbench.records.task import Task
from mlagentbench.runs.plan import RunPlan
from mlagentbench.runs.reader import read_record
from mlagentbench.sandbox.images import build
from mlagentbench.sandbox.images.spec import find_spec
from mlagentbench.tasks.sources import Checkout, Checkouts

Listing = dict[str, str]
"""Names of files, or of a task's fields, each with a short hash."""

HASHES = "hashes.json"
REPOSITORY = "repo"
"""In a task's listing, this has the digest of its repository, whose listing many tasks share."""
UNDIGESTED = {"repo", "inputs", "image", "tags", "flags", "metadata"}
"""The fields of a task that its digest leaves out, or takes by their files."""
_BUILD_SCRIPT = "mlagentbench/sandbox/images/build.sh"
_LENGTH = 8
_MOST_READ = 16 * 2**20


class Hashes(Record):
    listings: dict[str, Listing] = {}


def hashes_of(plan: RunPlan, run: Run) -> dict[str, Listing]:
    """Those stored in the plan's folder, with the plan's own. `run` describes the plan."""
    found = stored_hashes(plan.folder) | {run.settings.agent_digest: _agent_listing(plan.agent)}
    found |= {key: image_listing(name) for name, key in run.images.items()}
    for task in plan.tasks:
        if (key := run.tasks[task.id]) not in found:
            found |= task_listings(task, key, plan.factory.checkouts)
    return found


def stored_hashes(folder: Path) -> dict[str, Listing]:
    """A run resumes without them too."""
    with contextlib.suppress(FileNotFoundError, InputError):
        return read_record(Hashes, folder / HASHES).listings
    return {}


def released_hashes(plan: RunPlan, stored: Run) -> dict[str, Listing]:
    """Release 0.1.0 stored none, so those of its built-in images and agents ship with this one."""
    if (first := stored.under(1)).versions.get("mlagentbench") != "0.1.0":
        return {}
    table = read_record(Hashes, Path(__file__).with_name("hashes-0.1.0.json")).listings
    names = {key: f"images/{name}" for name, key in first.images.items()}
    if (folder := plan.agent.folder) and folder.parent == content("agents"):
        names[first.settings.agent_digest] = f"agents/{folder.name}"
    return {key: table[name] for key, name in names.items() if name in table}


def _agent_listing(agent: Agent) -> Listing:
    """The source of an outside agent is listed only if it is the user's own checkout."""
    found = _shortened(agent.hashes)
    if agent.venv and agent.venv.source and agent.options.get("checkout"):
        found |= {f"checkout/{k}": v for k, v in _checkout_listing(agent.venv.source).items()}
    return found


def image_listing(name: str) -> Listing:
    """With the files of the images that it is built on. A registry's image has none."""
    found: Listing = {}
    seen = set()
    while name not in seen and (definition := find_spec(name)):
        seen.add(name)
        folder, spec = definition
        place = Path("images", name) if folder.parent == content("images") else Path(name)
        found |= {str(place / file): value for file, value in folder_hashes(folder).items()}
        found[_BUILD_SCRIPT] = file_sha256(Path(build.__file__).with_name("build.sh"))
        name = name if spec.bootstrap else spec.base
    return _shortened(found)


def task_listings(task: Task, key: str, checkouts: Checkouts) -> dict[str, Listing]:
    """The task's own under `key`, with its fields and inputs, and its repository's."""
    fields = task.model_dump(exclude=UNDIGESTED | {"id"}, exclude_defaults=True)
    own = {name: digest(value) for name, value in (fields | {"repo.name": task.repo.name}).items()}
    repository = checkouts.repository(task.repo)
    for place in task.inputs:
        files = _checkout_listing(
            checkouts.of(task), os.path.relpath(task.locate(place), task.root)
        )
        own |= {f"the input {name}": value for name, value in files.items()}
    return {
        key: _shortened(own) | {REPOSITORY: repository.files_digest},
        repository.files_digest: _checkout_listing(repository),
    }


@functools.lru_cache(maxsize=1024)
def _checkout_listing(checkout: Checkout, part: str = ".") -> Listing:
    tree = checkout.tree
    return _shortened({str(file.relative_to(tree)): _hash(file) for file in _files(tree / part)})


def _files(path: Path) -> Iterator[Path]:
    """Links are listed, and not followed."""
    if path.is_symlink() or path.is_file():
        yield path
    elif path.is_dir() and path.name != ".git":
        for inner in sorted(path.iterdir()):
            yield from _files(inner)


def _hash(file: Path) -> str:
    """A data file is known by its size and its start, so that a run doesn't wait to read it all."""
    if file.is_symlink():
        return digest(os.readlink(file))
    with file.open("rb") as stream:
        about, start = os.fstat(stream.fileno()), hashlib.sha256(stream.read(_MOST_READ))
    return digest(start.hexdigest(), about.st_size, about.st_mode & stat.S_IXUSR)


def _shortened(hashes: Listing) -> Listing:
    """A file's name need not be UTF-8, and JSON must be."""
    return {os.fsencode(k).decode(errors="replace"): v[:_LENGTH] for k, v in hashes.items()}
