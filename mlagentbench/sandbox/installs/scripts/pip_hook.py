"""Loaded into pip, whose unpacking, compiling and building it leaves to the host.

Whatever goes wrong here, pip then does the same work itself, and fails or not as it would have.
"""

from __future__ import annotations

import contextlib
import gc
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

_PYTHON = "{}.{}".format(*sys.version_info)
_OTHER_BYTECODE = ("PYTHONOPTIMIZE", "PYTHONPYCACHEPREFIX", "SOURCE_DATE_EPOCH")
_NO_EFFECT_ON_BUILDS = (
    r"(OLD)?PWD|SHLVL|PS\d|PATH|_.*|VIRTUAL_ENV.*|CONDA_.*|XML_CATALOG_FILES|PEP517_.*"
    r"|PLAT|PYTHON(PATH|NOUSERSITE)|PIP_(BUILD|REQ)_TRACKER|.*_(NUM_THREADS|CPU_COUNT)"
    r"|(HF_HUB|TRANSFORMERS)_OFFLINE"
)
_LIST_PACKAGES = r"""
import os, re, sys
names = (name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder))
found = (re.fullmatch(r"([^-]+)-([^-]+)(-.*)?\.(dist|egg)-info", name) for name in names)
print(*dict((m[1].lower(), m[1].lower() + "==" + m[2]) for m in list(found)[::-1] if m).values())
"""


def start(port: int, index: str, loader: str) -> None:
    """`loader` is the line of code that loads this file."""
    sys.meta_path.insert(0, _Patcher(port, index))
    # Pip makes many objects and little garbage.
    gc.set_threshold(100_000)
    if sys.prefix == sys.base_prefix and not any("pip" in word for word in _command()[1:3]):
        with contextlib.suppress(OSError):
            _reach_venvs(loader)


def surroundings() -> str:
    """A digest of what a build depends on, apart from Python's packages."""
    import glob
    import hashlib
    import re

    variables = [
        item for item in os.environ.items() if not re.fullmatch(_NO_EFFECT_ON_BUILDS, item[0])
    ]
    conda = glob.glob(os.path.join(sys.base_prefix, "conda-meta", "*.json"))
    names = [os.path.basename(path).rsplit("-", 2)[0] for path in conda]
    local = glob.glob("/usr/local/include/*") + glob.glob("/usr/local/lib/lib*")
    found = hashlib.sha256(ascii([sorted(variables), sorted(names), sorted(local)]).encode())
    with contextlib.suppress(OSError), open("/var/lib/dpkg/status", "rb") as debian:
        found.update(debian.read())
    return found.hexdigest()


def _command() -> list[str]:
    with open("/proc/self/cmdline", "rb") as file:
        return [os.path.basename(word) for word in os.fsdecode(file.read()).split("\0")]


def _reach_venvs(loader: str) -> None:
    """A venv reads no .pth file of ours. Its pip imports optparse, which is this Python's."""
    from importlib.util import cache_from_source

    path = os.path.join(os.path.dirname(os.__file__), "optparse.py")
    with open(path, "rb") as file:
        source = file.read()
    if loader.encode() not in source:
        # Replaced and not written to, since conda's environments share the file.
        with open(f"{path}.{os.getpid()}", "wb") as new:
            new.write(source + loader.encode())
        os.replace(new.name, path)
        os.remove(cache_from_source(path))


class _Patcher:
    """Wraps some of pip's functions as their modules are imported."""

    def __init__(self, port: int, index: str) -> None:
        self._port, self._index = port, index
        self._building = self._finder = None
        self._hashes: dict[str, str] = {}
        """Of the files that came from our index, by their paths."""
        self._distributions: dict[str, Any] = {}
        self._wrappers: dict[str, dict[str, Callable[..., Any]]] = {
            "pip._internal.index.package_finder": {
                "PackageFinder.process_project_url": self._note_finder,
                "parse_links": self._parse_links,
            },
            "pip._internal.metadata": {"get_wheel_distribution": self._read_once},
            "pip._internal.utils.hashes": {"Hashes.check_against_path": self._check_hash},
            "pip._internal.operations.install.wheel": {"install_wheel": self._install},
            "pip._internal.wheel_builder": {
                "_build_one_inside_env": self._note_requirement,
                "build_wheel_pep517": self._build,
                "build_wheel_legacy": self._build,
            },
        }

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._wrappers else None
        if not (spec and isinstance(spec.loader, SourceFileLoader)):
            return None
        execute = spec.loader.exec_module

        def execute_and_wrap(module: Any) -> None:
            execute(module)
            for dotted, wrapper in self._wrappers[name].items():
                owner, _, function = dotted.rpartition(".")
                with contextlib.suppress(AttributeError):
                    _wrap(getattr(module, owner) if owner else module, function, wrapper)

        vars(spec.loader)["exec_module"] = execute_and_wrap
        return spec

    def _note_finder(self, plain: Any, finder: Any, *more: Any, **keywords: Any) -> Any:
        self._finder = finder
        return plain(finder, *more, **keywords)

    def _parse_links(self, plain: Any, page: Any, *more: Any, **keywords: Any) -> Any:
        """Most of pip's resolving goes on parsing links to wheels that it then can't use."""
        import logging

        with contextlib.suppress(Exception):
            finder: Any = self._finder
            if page.url.startswith(self._index) and not logging.root.isEnabledFor(logging.DEBUG):
                target = finder.target_python
                tags = (getattr(target, "get_sorted_tags", None) or target.get_tags)()
                vars(page)["content"] = _without_other_wheels(page.content, set(map(str, tags)))
        return plain(page, *more, **keywords)

    def _check_hash(self, plain: Any, hashes: Any, path: str) -> Any:
        """The host has checked what its index has just delivered, and hashing is slow."""
        with contextlib.suppress(Exception):
            [sha256] = set(vars(hashes)["_allowed"]["sha256"])
            if "/pip-unpack-" in path and self._serves(sha256, path):
                self._hashes[path] = sha256
                return None
        return plain(hashes, path)

    def _read_once(self, plain: Any, wheel: Any, *more: Any, **keywords: Any) -> Any:
        """Pip would read each wheel's list of files and its metadata three times."""
        path = getattr(wheel, "location", "")
        if path not in self._hashes:
            return plain(wheel, *more, **keywords)
        if path not in self._distributions:
            self._distributions[path] = plain(wheel, *more, **keywords)
        return self._distributions[path]

    def _serves(self, sha256: str, path: str) -> bool:
        with self._host() as ask:
            served = ask(op="describe", sha256=sha256)
        return bool(served == [os.path.basename(path), os.path.getsize(path)])

    def _install(self, plain: Any, name: str, wheel: str, *more: Any, **keywords: Any) -> Any:
        from importlib.util import MAGIC_NUMBER

        with contextlib.suppress(Exception), self._host() as ask:
            scheme = keywords["scheme"]
            if scheme.purelib == scheme.platlib and _makes_usual_files():
                magic = MAGIC_NUMBER.hex() if keywords["pycompile"] else ""
                sha256 = self._hashes.get(wheel) or _sha256(wheel)
                folder = ask(op="unpack", sha256=sha256, python=_PYTHON, magic=magic)
                _place(ask, f"{folder}/files", os.path.realpath(scheme.purelib))
                return plain(name, f"{folder}/rest.whl", *more, **keywords)
        return plain(name, wheel, *more, **keywords)

    def _note_requirement(self, plain: Any, requirement: Any, *more: Any, **keywords: Any) -> Any:
        self._building = requirement
        return plain(requirement, *more, **keywords)

    def _build(self, plain: Any, *more: Any, **keywords: Any) -> Any:
        with contextlib.suppress(Exception):
            requirement: Any = self._building
            options = [keywords.get("global_options"), keywords.get("build_options")]
            if not any([*options, getattr(requirement, "config_settings", None)]):
                target = keywords.get("wheel_directory") or keywords["tempd"]
                kind = "setup.py" if "setup_py_path" in keywords else "pyproject.toml"
                return self._take_built(requirement, target, kind)
        return plain(*more, **keywords)

    def _take_built(self, requirement: Any, target: str, kind: str) -> str:
        import shutil
        import subprocess

        sha256 = _sha256(requirement.local_file_path)
        # The build's own environment is in force here, if it has one.
        listing = [sys.executable, "-c", _LIST_PACKAGES]
        packages = sorted(subprocess.check_output(listing, cwd=target, text=True).split())
        with self._host() as ask:
            wheel = ask(
                op="build",
                sha256=sha256,
                python=_PYTHON,
                packages=packages,
                surroundings=surroundings(),
            )
            spinners = sys.modules["pip._internal.cli.spinners"]
            with spinners.open_spinner(f"Building wheel for {requirement.name} ({kind})"):
                return shutil.copyfile(wheel, os.path.join(target, os.path.basename(wheel)))

    @contextlib.contextmanager
    def _host(self) -> Iterator[Callable[..., Any]]:
        """What the host shows us stays in view until the connection ends."""
        import json
        import socket

        def ask(**request: Any) -> Any:
            connection.sendall(json.dumps(request).encode() + b"\n")
            return json.loads(replies.readline())

        connection = socket.create_connection(("127.0.0.1", self._port), None)
        with connection, connection.makefile("rb") as replies:
            yield ask


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    plain = getattr(owner, name)
    setattr(owner, name, lambda *given, **keywords: wrapper(plain, *given, **keywords))


def _without_other_wheels(page: bytes, tags: set[str]) -> bytes:
    """Our index writes JSON, or else a link on each line."""
    import functools
    import itertools
    import json

    @functools.lru_cache(None)
    def supported(*parts: str) -> bool:
        choices = itertools.product(*(part.lower().split(".") for part in parts))
        return any("-".join(choice) in tags for choice in choices)

    def usable(name: str) -> bool:
        return not name.endswith(".whl") or supported(*name[:-4].split("-")[-3:])

    if not page.startswith(b"{"):
        lines = page.decode().split("\n")
        return "\n".join(line for line in lines if usable(line[: -len("</a>")])).encode()
    listing = json.loads(page)
    listing["files"] = [file for file in listing["files"] if usable(file["filename"])]
    return json.dumps(listing).encode()


def _makes_usual_files() -> bool:
    mask = os.umask(0o022)
    os.umask(mask)
    return mask == 0o022 and not (sys.flags.optimize or any(map(os.environ.get, _OTHER_BYTECODE)))


def _sha256(path: str) -> str:
    import hashlib

    found = hashlib.sha256()
    with open(path, "rb") as file:
        for piece in iter(lambda: file.read(1 << 20), b""):
            found.update(piece)
    return found.hexdigest()


def _place(ask: Callable[..., Any], files: str, target: str) -> None:
    """Have the host put what is new beneath our file system, and copy what doesn't then show."""
    os.makedirs(target, exist_ok=True)
    shared = ask(op="share", target=target, names=list(_new_names(files, target)))
    hidden = [name for name in shared if not os.path.lexists(f"{target}/{name}")]
    if hidden:
        ask(op="unshare", names=hidden)
    _copy(files, target)


def _copy(files: str, target: str) -> None:
    """Several parts at once, since the time goes on making files and not on their bytes."""
    import subprocess

    parts = []
    for entry in os.scandir(files):
        inner = os.listdir(entry.path) if entry.is_dir() else []
        if inner:
            os.makedirs(f"{target}/{entry.name}", exist_ok=True)
        parts += [f"{entry.name}/{name}" for name in inner] or [entry.name]
    copy = "xargs -0 -P4 -n8 cp -R --parents --preserve=mode,timestamps --remove-destination"
    command = [*copy.split(), "--reflink=auto", "-t", os.path.abspath(target), "--"]
    if parts:
        names = os.fsencode("\0".join(parts))
        subprocess.run(command, input=names, cwd=files, check=True, capture_output=True)


def _new_names(files: str, target: str, inside: str = "") -> Iterator[str]:
    # Listed and not looked up, because an overlay remembers that a name was missing.
    present = set(os.listdir(f"{target}/{inside}"))
    for entry in os.scandir(f"{files}/{inside}"):
        if entry.name not in present:
            yield inside + entry.name
        elif entry.is_dir():
            yield from _new_names(files, target, f"{inside}{entry.name}/")
