"""Brings a task's repository into the cache, as a tree that never changes."""

import contextlib
import functools
import glob
import itertools
import os
import re
import shutil
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlagentbench.host.archives import extract
from mlagentbench.host.cache import cache, file_sha256, make_once, remove
from mlagentbench.host.download_cache import DownloadCache, not_cached
from mlagentbench.host.mirrors.pypi import package_index
from mlagentbench.host.progress import Activity, console
from mlagentbench.records.base import digest
from mlagentbench.records.errors import InputError
from mlagentbench.records.task import Repo, Task
from mlagentbench.tasks import git
from mlagentbench.tasks.files import STAND_INS
from mlagentbench.tasks.visibility import visible_entries

UNTOUCHED = 1_577_836_800
"""The modification time of every file in a checkout, so that changed ones stand out."""
STOOD_IN = UNTOUCHED - 1
"""The same for stand-ins, which are neither the repository's nor the agent's."""
_LAYOUT = 2
"""Raise this when the same source gives another tree, so that older entries are passed over."""
_PACKING = re.compile(r"(^|/)\.git/(index$|objects/)")
"""What differs between two clones of the same commit and tags."""


@dataclass(frozen=True)
class Checkout:
    """Paths are relative to its top. Links are not listed, so none can lead to the host's files."""

    tree: Path
    digest: str = ""
    """Of the work tree, without `.git`. Stored runs hold it."""
    files_digest: str = ""
    """Without its folders, which a run that is stored among them adds to."""
    key: str = ""
    """Of all that is there, with git's commits and tags. It names every copy of the tree."""

    @functools.cached_property
    def folders(self) -> dict[str, list[str]]:
        """Each folder, with the paths of the files in it."""
        found = {}
        for folder, subfolders, names in os.walk(self.tree):
            subfolders[:] = sorted(set(subfolders) - {".git"})
            inner = Path(folder).relative_to(self.tree)
            files = (name for name in sorted(names) if not os.path.islink(f"{folder}/{name}"))
            found[str(inner)] = [str(inner / name) for name in files]
        return found

    @functools.cached_property
    def sizes(self) -> dict[str, int]:
        """Each file, with its size in bytes."""
        files = itertools.chain(*self.folders.values())
        return {file: os.path.getsize(f"{self.tree}/{file}") for file in files}

    def read(self, file: str, limit: int = 2 * 2**20) -> bytes:
        """A file's first `limit` bytes. A path that isn't listed has none."""
        if file not in self.sizes:
            return b""
        with (self.tree / file).open("rb") as source:
            return source.read(limit)


Fetch = Callable[[Repo], Checkout]


class Checkouts:
    """Fetches each repository once, so that later edits on the host don't reach a run's tasks."""

    def __init__(
        self, mirrors: Sequence[Path] = (), fetch: Fetch | None = None, *, offline: bool = False
    ) -> None:
        """`fetch` takes the place of the repositories' own sources."""
        fetch = fetch or functools.partial(
            fetch_repository, mirrors=git.find_mirrors(mirrors), offline=offline
        )
        self.repository = functools.cache(fetch)
        self._with_inputs: dict[str, Checkout] = {}

    def of(self, task: Task) -> Checkout:
        """The repository as the agent first sees it, with the task's inputs."""
        if (key := repr((task.repo, task.path, task.inputs))) not in self._with_inputs:
            self._with_inputs[key] = _with_inputs(self.repository(task.repo), task)
        return self._with_inputs[key]


def _with_inputs(checkout: Checkout, task: Task) -> Checkout:
    has_folder = (checkout.tree / task.path).is_dir()
    if not (has_folder or task.published):
        raise InputError(f"task {task.id}: path: {task.repo.name} has no folder '{task.path}'")
    if has_folder and not task.inputs:
        return checkout
    inputs = {task.locate(to).removeprefix(f"{task.root}/"): at for to, at in task.inputs.items()}

    def add_inputs(tree: Path) -> None:
        shutil.copytree(checkout.tree, tree, symlinks=True, copy_function=os.link)
        _make_folder(tree, task.path, f"task {task.id}: path")
        for destination, source in inputs.items():
            target = tree / destination
            _make_folder(tree, os.path.dirname(destination), f"task {task.id}: inputs")
            if source.parent.name == STAND_INS:
                if os.path.lexists(target):
                    continue
                source = _namesake(checkout.tree, target.name) or source
            remove(target)
            _copy(source, target)

    # In their order, since a later input can replace part of an earlier one.
    key = digest(checkout.key, [(to, _fingerprint(at)) for to, at in inputs.items()])
    return cached(key if has_folder else digest(key, task.path), add_inputs)


def _make_folder(tree: Path, name: str, where: str) -> None:
    if not (tree / name).resolve().is_relative_to(tree.resolve()):
        raise InputError(f"{where}: '{name}' is behind a link")
    try:
        (tree / name).mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{where}: '{name}' is a file in the repository, not a folder") from None


def _namesake(tree: Path, name: str) -> Path | None:
    """A real file is a better placeholder than a generated one, and an agent may use either."""
    found = (path for path in sorted(tree.rglob(glob.escape(name))) if ".git" not in path.parts)
    return next((path for path in found if path.is_file() and not path.is_symlink()), None)


def fetch_repository(repo: Repo, mirrors: git.Mirrors, offline: bool = False) -> Checkout:
    if (path := repo.path) is not None:
        if not path.is_dir():
            raise InputError(f"repo.path: {path} is not a folder")
        return cached(_fingerprint(path), lambda tree: _copy(path, tree))
    if repo.git:
        return _from_git(repo, mirrors, offline)
    if offline and not _entry(digest(repo.sha256)).exists():
        raise not_cached(f"the repository {repo.name}")
    return cached(digest(repo.sha256), lambda tree: _unpack(_download(repo), tree))


def cached(key: str, fill: Callable[[Path], None]) -> Checkout:
    def make(folder: Path) -> None:
        folder.mkdir()
        tree = folder / "tree"
        fill(tree)
        contents: list[tuple[str, str, bool]] = []
        history: dict[str, str] = {}
        for path in sorted(tree.rglob("*")):
            name = str(path.relative_to(tree))
            if path.is_symlink():
                contents.append((name, os.readlink(path), False))
                continue
            runs = path.is_dir() or bool(path.stat().st_mode & stat.S_IXUSR)
            path.chmod(0o755 if runs else 0o644)
            os.utime(path, (UNTOUCHED, UNTOUCHED))
            if ".git" not in name.split("/"):
                contents.append((name, "" if path.is_dir() else file_sha256(path), runs))
            elif path.is_file() and not _PACKING.search(name):
                history[name] = file_sha256(path)
        files = [entry for entry in contents if entry[1]]
        digests = (digest(contents), digest(files), digest(contents, history))
        (folder / "digest").write_text(" ".join(digests))

    folder = make_once(_entry(key), make)
    return Checkout(folder / "tree", *(folder / "digest").read_text().split())


def _entry(key: str) -> Path:
    return cache("sources") / f"{key}-{_LAYOUT}"


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (PermissionError, FileNotFoundError) as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def _fingerprint(path: Path) -> str:
    with _reading():
        found = [(str(path), path.stat())]
        if path.is_dir():
            found = [
                (entry.path, entry.stat(follow_symlinks=False)) for entry in visible_entries(path)
            ]
    files = [(name, info) for name, info in found if not stat.S_ISDIR(info.st_mode)]
    changes = [(info.st_size, info.st_mtime_ns, info.st_ctime_ns) for _, info in files]
    return digest(str(path), [name for name, _ in found], changes)


def _copy(source: Path, target: Path) -> None:
    with _reading():
        if not source.is_dir():
            shutil.copy(source, target)
            return
        target.mkdir()
        for entry in visible_entries(source):
            copy = target / Path(entry.path).relative_to(source)
            if entry.is_dir(follow_symlinks=False):
                copy.mkdir()
            else:
                shutil.copy(entry.path, copy, follow_symlinks=False)


def _from_git(repo: Repo, mirrors: git.Mirrors, offline: bool) -> Checkout:
    """A tree with gaps is cached apart, so that it is never taken for the whole one."""
    # A fork has the same commits, and tags of its own.
    key = digest(repo.git, repo.commit)
    if mirrors and not _entry(key).exists():
        key = digest(key, list(mirrors.items()))

    def fill(tree: Path) -> None:
        if offline and not mirrors and not os.path.exists(str(repo.git).removeprefix("file://")):
            raise not_cached(f"the repository {repo.name}")
        with Activity(f"Cloning {repo.name}, once"):
            lacking = git.clone(str(repo.git), str(repo.commit), tree, mirrors)
        if lacking:
            names = ", ".join(lacking[:3]) + ", ..." * (len(lacking) > 3)
            console.print(f"The mirrors lack {len(lacking)} of its files and submodules: {names!a}")

    return cached(key, fill)


def _download(repo: Repo) -> Path:
    project, version = str(repo.pypi).split("==")
    index, pinned = package_index(), str(repo.sha256).lower()
    found = []
    for file in index.files(project).values():
        release = None if file.name.endswith(".whl") else file.release
        if file.sha256 == pinned or (release and str(release[1]) == version):
            archive = DownloadCache().get(index.file(project, file)).path
            found.append(file_sha256(archive))
            if found[-1] == pinned:
                return archive
    if found:
        raise InputError(f"repo.sha256: {repo.pypi} has sha256 {found[0]}, not {pinned}")
    raise InputError(f"repo.pypi: the package index has no source distribution of {repo.pypi}")


def _unpack(archive: Path, tree: Path) -> None:
    outer = tree.with_name("archive")
    try:
        if tarfile.is_tarfile(archive):
            extract(archive, outer)
        else:
            with zipfile.ZipFile(archive) as zipped:
                zipped.extractall(outer)
    except (tarfile.TarError, zipfile.BadZipFile) as error:
        raise InputError(f"repo.pypi: the source distribution is broken: {error}") from None
    top = list(outer.iterdir())
    wrapped = len(top) == 1 and top[0].is_dir() and not top[0].is_symlink()
    (top[0] if wrapped else outer).rename(tree)
    remove(outer)
