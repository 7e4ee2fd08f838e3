"""Loads an agent from its folder. Built-in agents load the same way as anyone's."""

import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from typing import Any

from mlagentbench.agent.episode import Episode
from mlagentbench.agent.manifest import Manifest, Privilege
from mlagentbench.host.cache import content, file_sha256, folder_hashes
from mlagentbench.host.text_files import read_text
from mlagentbench.host.yaml_files import read_yaml
from mlagentbench.records.base import digest, validate
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.task import Repo
from mlagentbench.sandbox.images.spec import AgentVenv
from mlagentbench.tasks.sources import Checkouts
from mlagentbench.tasks.visibility import visible_entries

AgentFunction = Callable[[Episode], object]

_MAX_FILES_BYTES = 16 * 2**20
_ALIASES = {"opendevin": "openhands"}


@dataclass(frozen=True)
class Agent:
    name: str
    manifest: Manifest
    digest: str
    options: dict[str, Any]
    run: AgentFunction | None
    """None for an agent that runs in the sandbox."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Such an agent's folder."""
    venv: AgentVenv | None = None
    folder: Path | None = None
    """Where its code is, unless that is an installed module."""
    recorded: Mapping[tuple[str, int], str] | None = None
    """Answers that were made elsewhere, by task and attempt, in place of `run`."""
    hashes: dict[str, str] = field(default_factory=dict)
    """Of each of the files that `digest` covers."""

    @property
    def privileges(self) -> tuple[Privilege, ...]:
        granted = self.manifest.privileged_when.items() <= self.options.items()
        return self.manifest.privileges if granted else ()

    @property
    def version(self) -> str:
        if self.venv and self.venv.npm:
            return self.venv.npm.rpartition("@")[2]
        source = self.venv and self.venv.source
        changed = f"+checkout.{source.digest}" if source and self.options.get("checkout") else ""
        return self.manifest.version + changed

    @property
    def in_sandbox(self) -> bool:
        """Its own process runs there, as a command or as an adapter."""
        return bool(self.manifest.command or self.manifest.environment)

    @property
    def has_adapter(self) -> bool:
        return self.in_sandbox and not self.manifest.command


def load_agent(
    source: str | AgentFunction, options: Mapping[str, Any], checkouts: Checkouts
) -> Agent:
    """A built-in agent by name, a folder, `module:function` or a function, with `options` over its own."""
    if callable(source):
        return _function_agent(source, dict(options))
    built_in = {file.parent.name: file.parent for file in content("agents").glob("*/agent.yaml")}
    folder = built_in.get(_ALIASES.get(source, source)) or Path(source).expanduser().resolve()
    folder = folder.parent if folder.name == "agent.yaml" else folder
    file = folder / "agent.yaml"
    if not file.is_file() and re.fullmatch(r".+:\w+", source):
        return _named_function_agent(source, dict(options))
    if not file.is_file():
        here = [str(found.parent) for found in Path().glob("*/agent.yaml")]
        hint = suggestion(source, [*built_in, *here])
        hint = f"Name its function too: {source}:run" if source.endswith(".py") else hint
        raise InputError(f"'{source}' is not an agent, nor a folder with agent.yaml. {hint}")
    manifest = validate(Manifest, next(iter(read_yaml(file)), {}), str(file))
    name, chosen = manifest.name or folder.name, _options(manifest, options, file)
    if (
        not manifest.command
        and not (folder / f"{manifest.entry_point[0].replace('.', '/')}.py").is_file()
    ):
        problem = f"{folder} has no file {manifest.entry.partition(':')[0]}"
        raise InputError(f"{file}: entry: {problem}. Write the entry as FILE.py:FUNCTION.")
    hashes = folder_hashes(folder, suffixes=(".py", ".yaml", ".md", ".j2", ".txt", ".sh"))
    own = digest(hashes)
    if not (manifest.command or manifest.environment):
        run = _import(folder, own, *manifest.entry_point, str(file))
        return Agent(name, manifest, own, chosen, run, folder=folder, hashes=hashes)
    venv = None
    if (wanted := manifest.environment) and wanted.npm:
        venv = AgentVenv(name, npm=wanted.npm)
    elif wanted:
        repo = wanted.source
        if repo and (path := chosen.get("checkout") or (repo.path and folder / repo.path)):
            repo = Repo(name=repo.name, path=Path(path).expanduser().resolve())
        try:
            checkout = checkouts.repository(repo) if repo else None
        except InputError as error:
            raise InputError(f"the checkout of {name}: {error}") from None
        venv = AgentVenv(name, wanted.python, read_text(folder / wanted.requirements), checkout)
    own = digest(own, venv and venv.digest)
    return Agent(name, manifest, own, chosen, None, files_of(folder), venv, folder, hashes=hashes)


def _options(manifest: Manifest, given: Mapping[str, Any], file: Path) -> dict[str, Any]:
    for key in given.keys() - manifest.options.keys():
        hint = suggestion(key, manifest.options) if manifest.options else "It declares none."
        raise InputError(f"{file} has no option '{key}'. {hint}")
    for key, value in given.items():
        default = manifest.options[key]
        kinds = (int, float) if isinstance(default, float) else (type(default),)
        if default is not None and not isinstance(default, str) and type(value) not in kinds:
            raise InputError(f"the option {key} takes a value like {default!r}, not {value!r}")
        if value not in (allowed := manifest.choices.get(key, [value])):
            raise InputError(
                f"the option {key} can't be '{value}'. {suggestion(str(value), allowed)}"
            )
    return {**manifest.options, **given}


def files_of(folder: Path) -> dict[str, bytes]:
    """Not hidden files, which hold keys, nor runs and tasks, which hold answers."""
    files: dict[str, bytes] = {}
    size = 0
    for entry in visible_entries(folder):
        name = os.path.relpath(entry.path, folder)
        if entry.is_file(follow_symlinks=False) and "/." not in f"/{name}":
            if (size := size + entry.stat().st_size) > _MAX_FILES_BYTES:
                limit = f"the limit of {_MAX_FILES_BYTES >> 20} MB"
                raise InputError(
                    f"{folder} is larger than {limit}; give the agent a folder of its own"
                )
            files[name] = Path(entry.path).read_bytes()
    return files


def _named_function_agent(source: str, options: dict[str, Any]) -> Agent:
    where, _, name = source.rpartition(":")
    folder = None
    if where.endswith(".py"):
        file = Path(where).expanduser().resolve()
        folder = file.parent
        version = file_sha256(file) if file.is_file() else ""
        function = _import(file.parent, version, file.stem, name, "--agent")
    else:
        # As `python -m` would, and the installed command doesn't.
        sys.path.append(os.getcwd())
        function = _function(where, where, name, "--agent")
    code = getattr(inspect.getmodule(function), "__file__", None)
    own = file_sha256(Path(code))[:20] if code and os.path.isfile(code) else ""
    title = f"{Path(where).name.removesuffix('.py')}:{name}"
    hashes = {Path(code).name: own} if code else {}
    return Agent(title, Manifest(), own, options, function, folder=folder, hashes=hashes)


def _function_agent(function: AgentFunction, options: dict[str, Any]) -> Agent:
    """Known by its own code alone, since its file or notebook also holds the call that resumes it."""

    def plain(value: object) -> object:
        if isinstance(value, CodeType):
            return value.co_code.hex(), value.co_names, value.co_consts
        if isinstance(value, frozenset):
            return sorted(map(repr, value))
        # Most objects print with their address, which differs in each process.
        return repr(value) if isinstance(value, bytes | Path) else type(value).__name__

    inner, fixed = function, {}
    if isinstance(function, functools.partial):
        inner, fixed = function.func, {"": function.args, **function.keywords}
    if (
        inspect.isclass(inner)
        or inspect.isgeneratorfunction(inner)
        or inspect.isasyncgenfunction(inner)
    ):
        raise InputError(
            f"calling {inner.__name__} would run nothing; an agent is a function of an episode"
        )
    named = inner if inspect.isroutine(inner) else type(inner)
    body = inspect.unwrap(inner if named is inner else named.__call__)
    known_by = [
        getattr(body, name, None) for name in ("__code__", "__defaults__", "__kwdefaults__")
    ]
    own = digest(json.dumps([known_by, fixed], default=plain, skipkeys=True))
    return Agent(named.__name__.strip("<>"), Manifest(), own, options, function)


def _import(folder: Path, version: str, module: str, name: str, where: str) -> AgentFunction:
    """The folder becomes a package of its own, so that two agents' modules can't collide.

    So does each `version` of it, so that a notebook which runs it again after an edit gets the edit.
    """
    package = f"_mlagentbench_agent_{digest(str(folder), version)}"
    spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[package] = importlib.util.module_from_spec(spec)
    # Last on the path, so that `import prompts` works and no installed module is hidden.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    return _function(f"{package}.{module}", f"{module}.py", name, where)


def _function(module: str, title: str, name: str, where: str) -> AgentFunction:
    try:
        function = getattr(importlib.import_module(module), name, None)
    except (Exception, SystemExit) as error:
        said = f"{type(error).__name__}: {error}".replace(module, title)
        raise InputError(f"{where}: importing {title} raised {said}") from None
    # `from mlagentbench import *` brings our own `run`, which is no agent.
    if not callable(function) or getattr(function, "__module__", "") == "mlagentbench.api":
        raise InputError(f"{where}: {title} has no function '{name}'")
    return function  # type: ignore[no-any-return]
