"""A suite's YAML files: reading them, and writing ones that a person can edit."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from mlagentbench.host.cache import remove
from mlagentbench.host.yaml_files import read_yaml
from mlagentbench.records.base import Written, validate
from mlagentbench.records.errors import InputError
from mlagentbench.records.steps import DEFAULT_STEPS
from mlagentbench.records.task import Limits, Task

SUFFIXES = (".yaml", ".yml")
STAND_INS = "stand-ins"
"""An input from a folder of this name gives way to the repository's own file."""
_CHARACTERS_IN_A_FILE = 2**20


class SuiteDefaults(Written):
    max_steps: int = Field(default=int(DEFAULT_STEPS), ge=1)
    limits: Limits = Field(default_factory=Limits)

    def applied_to(self, task: Task) -> Task:
        limits = self.limits.model_copy(update=task.limits.model_dump(exclude_unset=True))
        return task.model_copy(update={"limits": limits})


def listed(path: Path) -> list[Path]:
    """Subfolders are left alone: they hold repositories and inputs, with YAML of their own."""
    if not path.is_dir():
        return [path]
    visible = (file for file in path.iterdir() if not file.name.startswith("."))
    return sorted(file for file in visible if file.suffix.lower() in SUFFIXES and file.is_file())


def entries(file: Path) -> list[Any]:
    found: list[Any] = []
    for document in read_yaml(file):
        # As `tasks list --json` prints them.
        if isinstance(document, dict) and set(document) == {"tasks"}:
            document = document["tasks"]
        found += document if isinstance(document, list) else [document]
    return found


def read(path: Path) -> tuple[SuiteDefaults, list[tuple[Path, Task]]]:
    """A suite's defaults, and each task with its file."""
    defaults, tasks = dict[Path, SuiteDefaults](), list[tuple[Path, Task]]()
    for file in listed(path):
        for number, entry in enumerate(entries(file), 1):
            keys = entry if isinstance(entry, dict) else {}
            if set(keys) != {"defaults"}:
                where = f"{file}: task {keys.get('id') or number}"
                tasks.append((file, anchored(validate(Task, entry, where), file.parent, where)))
            elif defaults:
                raise InputError(f"{file}: 'defaults' is also in {min(defaults)}; keep one")
            else:
                defaults[file] = validate(SuiteDefaults, keys["defaults"], f"{file}: defaults")
    return next(iter(defaults.values()), SuiteDefaults()), tasks


def anchored(task: Task, base: Path, where: str) -> Task:
    """The task with its paths on the host made absolute."""

    def existing(field: str, path: Path) -> Path:
        found = (base / path.expanduser()).resolve()
        if not found.exists():
            raise InputError(f"{where}: {field}: {found} doesn't exist (paths start at the file)")
        return found

    repo = task.repo
    if repo.path is not None:
        repo = repo.model_copy(update={"path": existing("repo.path", repo.path)})
    if repo.git and repo.git.startswith(("./", "../")):
        repo = repo.model_copy(update={"git": str(existing("repo.git", Path(repo.git)))})
    inputs = {to: existing(f"inputs.{to}", source) for to, source in task.inputs.items()}
    update: dict[str, Any] = {"repo": repo, "inputs": inputs}
    if task.image and (base / task.image / "image.yaml").is_file():
        update["image"] = str((base / task.image).resolve())
    return task.model_copy(update=update)


def check_free(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"--out: {folder} is not empty; name a new folder")


def write_suite(tasks: Sequence[Task], folder: Path) -> None:
    """A file for each repository, with copies of the inputs. The folder appears whole or not at all."""
    check_free(folder)
    folder = folder.resolve()
    partial = folder.with_name(f".{folder.name}.{os.getpid()}.partial")
    groups: dict[str, list[dict[str, Any]]] = {}
    try:
        partial.mkdir(parents=True)
        copies = _copy_inputs(tasks, partial)
        for task in tasks:
            groups.setdefault(task.repo.name.lower(), []).append(_fields(task, folder, copies))
        for name, group in groups.items():
            texts = _in_parts([as_yaml([fields]) for fields in group])
            for number, text in enumerate(texts, 1):
                file = f"{name}.{number:03}.yaml" if texts[1:] else f"{name}.yaml"
                (partial / file).write_text(text, encoding="utf-8", newline="")
        partial.rename(folder)
    except OSError as error:
        raise InputError(f"--out: can't write to {folder}: {error.strerror}") from None
    finally:
        if partial.exists():
            remove(partial)


def write_task(task: Task, file: Path) -> str:
    """Its repository and inputs stay where they are. Returns the text."""
    folder = file.resolve().parent
    sources = {source: os.path.relpath(source, folder) for source in task.inputs.values()}
    text = as_yaml(_fields(task, folder, sources))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"--out: can't write {file}: {error.strerror}") from None
    return text


def _fields(task: Task, folder: Path, sources: dict[Path, str]) -> dict[str, Any]:
    fields = task.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    if task.repo.path:
        fields["repo"]["path"] = os.path.relpath(task.repo.path, folder)
    if task.inputs:
        fields["inputs"] = {to: sources[source] for to, source in task.inputs.items()}
    return {"id": task.id, "type": task.type} | fields


def as_yaml(data: object) -> str:
    return yaml.dump(data, None, _Dumper, sort_keys=False, allow_unicode=True, width=100)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Only in double quotes do YAML's other line breaks come back as they were.
        unusual = any(mark in data for mark in "\x85\u2028\u2029")
        style = '"' if unusual else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def analyze_scalar(self, scalar: str) -> Any:
        analysis = super().analyze_scalar(scalar)
        # A block keeps spaces at a line's end, though PyYAML would rather quote the whole text.
        analysis.allow_block = super().analyze_scalar(scalar.replace(" ", "_")).allow_block
        return analysis


_Dumper.add_representer(str, _Dumper.represent_str)


def _in_parts(pieces: list[str]) -> list[str]:
    parts = pieces[:1]
    for piece in pieces[1:]:
        if len(parts[-1]) + len(piece) > _CHARACTERS_IN_A_FILE:
            parts.append(piece)
        else:
            parts[-1] += f"\n{piece}"
    return parts


def _copy_inputs(tasks: Sequence[Task], folder: Path) -> dict[Path, str]:
    copies: dict[Path, str] = {}
    for source in dict.fromkeys(source for task in tasks for source in task.inputs.values()):
        kind = STAND_INS if source.parent.name == STAND_INS else "inputs"
        name = f"{kind}/{source.name}"
        copies[source] = f"{kind}/{len(copies)}/{source.name}" if (folder / name).exists() else name
        (target := folder / copies[source]).parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, target, symlinks=True)
        else:
            shutil.copy(source, target)
    return copies
