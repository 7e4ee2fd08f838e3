"""Describes runs and tasks to a node, with a bundle in place of each file of this machine."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mlagentbench.agent.loader import files_of
from mlagentbench.host.cache import content, file_sha256, folder_hashes
from mlagentbench.host.download_record import Replay
from mlagentbench.records.base import digest
from mlagentbench.records.errors import InputError
from mlagentbench.records.task import Repo, Task
from mlagentbench.runs.executors.ray.head_service import HeadService
from mlagentbench.runs.options import RunOptions
from mlagentbench.runs.plan import RunPlan
from mlagentbench.tasks.visibility import visible_entries

BUNDLE = "bundle:"
"""Starts a path that leads into a bundle: its key, and then a name in it."""


@dataclass(frozen=True)
class WorkerConfig:
    """It holds the model's key, so it travels as an argument, which Ray doesn't log."""

    key: str
    code: str
    options: RunOptions
    candidates: Sequence[Repo]
    trees: dict[Repo, str]
    """The key of each repository's checkout, which is also its bundle's."""
    agent_source: str | None
    variables: dict[str, str] = field(repr=False)


def code_digest() -> str:
    """Every node must have this very release, or its verdicts could differ."""
    hashes = folder_hashes(Path(__file__).parents[3], (".py", ".j2", ".sh"))
    # Only a wheel has that folder inside the package.
    return digest({name: one for name, one in hashes.items() if not name.startswith("content/")})


class FileSender:
    def __init__(self, head: HeadService) -> None:
        self._head, self._packed = head, dict[str, str]()

    def config(self, plan: RunPlan, backend: str) -> WorkerConfig:
        repos = {*(task.repo for task in plan.tasks), *plan.candidates}
        checkouts = {repo: plan.factory.checkouts.repository(repo) for repo in repos}
        source = plan.agent.venv.source if plan.agent.venv else None
        for checkout in filter(None, [*checkouts.values(), source]):
            self._head.offer(checkout.key, {".": checkout.tree})
        changes = {
            "agent": self._agent(plan),
            "image": self._image(plan.options.image),
            "max_steps": plan.max_steps,
            "price": plan.model and plan.model.price,
            "replay": plan.factory.replay and self._replay(plan.factory.replay),
            "sandbox": backend,
            "repo_mirrors": (),
            "task": (),
        }
        return WorkerConfig(
            key=os.urandom(8).hex(),
            code=code_digest(),
            options=plan.options.model_copy(update=changes),
            candidates=plan.candidates,
            trees={repo: checkout.key for repo, checkout in checkouts.items()},
            agent_source=source.key if source else None,
            variables=plan.model.variables if plan.model else {},
        )

    def task(self, task: Task) -> Task:
        inputs = {to: Path(self._input(source)) for to, source in task.inputs.items()}
        return task.model_copy(update={"inputs": inputs, "image": self._image(task.image)})

    def _agent(self, plan: RunPlan) -> str:
        folder, source = plan.agent.folder, plan.options.agent
        if not source:
            raise InputError("a function can't be sent to Ray's nodes; name it as FILE.py:FUNCTION")
        if folder is None or folder.parent == content("agents"):
            return source
        if (folder / "agent.yaml").is_file() and ".py:" not in source:
            return self._bundle(
                {f"{folder.name}/{n}": folder / n for n in files_of(folder)}, folder.name
            )
        file, _, function = source.rpartition(":")
        beside = {path.name: path.resolve() for path in folder.glob("*.py")}
        return f"{self._bundle(beside, Path(file).expanduser().resolve().name)}:{function}"

    def _image(self, name: str | None) -> str | None:
        if not name or name in os.listdir(content("images")):
            return name
        folder = Path(name).expanduser().resolve()
        return self._input(folder, hidden=True) if (folder / "image.yaml").is_file() else name

    def _replay(self, replay: Replay) -> Path:
        paths = (path for file in replay.files for path in file.parent.iterdir())
        return Path(self._bundle({f"run/{p.relative_to(replay.folder)}": p for p in paths}, "run"))

    def _input(self, source: Path, *, hidden: bool = False) -> str:
        """It keeps its own name and its parent's, which marks a placeholder."""
        if str(source) not in self._packed:
            top, paths = f"{source.parent.name or '_'}/{source.name}", [source]
            if source.is_dir():
                inside = (
                    source.rglob("*") if hidden else (Path(e.path) for e in visible_entries(source))
                )
                paths += inside
            contents = {os.path.normpath(f"{top}/{p.relative_to(source)}"): p for p in paths}
            self._packed[str(source)] = self._bundle(contents, top)
        return self._packed[str(source)]

    def _bundle(self, contents: dict[str, Path], name: str) -> str:
        """The path of `name` in a bundle of these entries. A folder among them comes empty."""
        stamps = {inner: _stamp(path) for inner, path in contents.items()}
        return f"{BUNDLE}{self._head.offer(digest(stamps), contents, recursive=False)}/{name}"


def _stamp(path: Path) -> tuple[int, str]:
    if path.is_symlink():
        return 0, os.readlink(path)
    return path.stat().st_mode, "" if path.is_dir() else file_sha256(path)
