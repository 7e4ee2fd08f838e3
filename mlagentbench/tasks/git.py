"""Makes a work tree of one commit, with its tags and submodules and no other commit to read."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import urljoin

from mlagentbench.host.downloads import without_credentials
from mlagentbench.records.base import digest
from mlagentbench.records.errors import DownloadError, HostError, InputError

_MIRROR_DEPTH = 3
_PROTOCOLS = "https:http:git:ssh:file"
# The files must be the same on every host, whatever its own settings.
_SETTINGS = (
    *("core.autocrlf=false", "core.eol=lf", "core.hooksPath=/dev/null", "core.fsmonitor=false"),
    *("core.logAllRefUpdates=false", "core.attributesFile=/dev/null", "gc.auto=0"),
)


Mirrors = dict[Path, str]
"""The git folders of local clones, each with a digest of what it holds.

One serves whichever commits it has, whatever its name.
"""
_Tags = dict[str, str]
"""Each tag's full name, with its object."""


def find_mirrors(paths: Iterable[Path]) -> Mirrors:
    """Each path is a clone, bare or not, or a folder with clones in it."""
    found: Mirrors = {}
    for path in paths:
        if not (clones := tuple(_clones(path.expanduser().absolute(), _MIRROR_DEPTH))):
            raise InputError(f"--repo-mirror: {path} is not a git clone, or a folder of them")
        found |= {home: _holdings(home) for home in clones}
    return found


def clone(url: str, commit: str, tree: Path, mirrors: Mirrors) -> list[str]:
    """Returns the paths that the mirrors lack. With mirrors, the network is not used."""
    if not shutil.which("git"):
        raise HostError(f"git is not installed, and is needed to fetch {without_credentials(url)}")
    tree.mkdir(exist_ok=True)
    home = tree / ".git"
    hashing = ["--object-format=sha256"] * (len(commit) == 64)
    _git(home, "init", "--quiet", "--template=", *hashing)
    if mirror := _mirror_with(commit, mirrors):
        tags = _copy_objects(mirror, commit, home)
    elif mirrors and not _is_local(url):
        problem = f"no clone has the commit {commit} of {without_credentials(url)}"
        raise InputError(f"--repo-mirror: {problem}. Add one, or fetch into it")
    else:
        tags = _fetch_objects(url, commit, home)
    for name, tag in tags.items():
        _git(home, "update-ref", name, tag)
    lacking, submodules = _check_out(home, commit)
    for path, pinned in submodules.items():
        source = _submodule_url(tree, path, url)
        offline = mirrors and not (source and _is_local(source))
        if source is None or (offline and not _mirror_with(pinned, mirrors)):
            lacking += [path] if source else []
            continue
        # A remote repository must not have us read the host's own.
        if _is_local(source) and not _is_local(url):
            raise DownloadError(
                f"the submodule {path} of {without_credentials(url)} is a local path"
            )
        lacking += [f"{path}/{name}" for name in clone(source, pinned, tree / path, mirrors)]
    return lacking


def _mirror_with(commit: str, mirrors: Mirrors) -> Path | None:
    asking = ("cat-file", "-e", f"{commit}^{{commit}}")
    return next((at for at in mirrors if not _run(at, asking).returncode), None)


def _clones(folder: Path, depth: int) -> Iterator[Path]:
    marks = (folder / ".git", folder / "objects", folder / "HEAD")
    if os.path.exists(marks[0]) or all(map(os.path.exists, marks[1:])):
        home = marks[0] if os.path.exists(marks[0]) else folder
        yield home
        yield from (
            head.parent
            for head in home.glob("modules/**/HEAD")
            if (head.parent / "objects").is_dir()
        )
    elif depth and os.path.isdir(folder) and os.access(folder, os.R_OK):
        for inner in sorted(folder.iterdir()):
            yield from _clones(inner, depth - 1)


def _holdings(mirror: Path) -> str:
    questions = (("count-objects", "--verbose"), ("show-ref", "--tags"))
    return digest([_run(mirror, question).stdout for question in questions])


def _tags_of(commit: str, listing: bytes) -> _Tags:
    """In a listing, an annotated tag has a second line, which says where it leads."""
    lines = re.findall(r"(?m)^(\w+)[ \t](refs/tags/.+)$", os.fsdecode(listing))
    objects = {name: found for found, name in lines}
    return {
        name: tag
        for name, tag in objects.items()
        if not name.endswith("^{}") and objects.get(name + "^{}", tag) == commit
    }


def _fetch_objects(url: str, commit: str, home: Path) -> _Tags:
    def ask(*arguments: str) -> bytes:
        if (done := _run(home, arguments)).returncode:
            said = done.stderr.decode(errors="replace").strip()
            remedy = "Where there is no network, name a local clone with --repo-mirror."
            problem = f"can't fetch {commit} from {url}: {said}\n{remedy}"
            raise DownloadError(without_credentials(problem))
        return done.stdout

    tags = _tags_of(commit, ask("ls-remote", "--tags", "--", url))
    fetching = ("fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules")
    # Not by their names, since a tag that has just moved would bring a later commit.
    ask(*fetching, "--", url, *{commit, *tags.values()})
    (home / "FETCH_HEAD").unlink(missing_ok=True)
    return tags


def _copy_objects(mirror: Path, commit: str, home: Path) -> _Tags:
    """Not a fetch, which fails on a clone that was made without its large files."""
    tags = _tags_of(commit, _run(mirror, ("show-ref", "--tags", "--dereference")).stdout)
    listing = ("rev-list", "--objects", "--missing=allow-any", "--no-walk")
    names = _git(mirror, *listing, commit, *tags.values())
    _git(
        mirror, "pack-objects", "--quiet", "--window=0", str(home / "objects/pack/pack"), feed=names
    )
    (home / "shallow").write_text(f"{commit}\n")
    return tags


def _check_out(home: Path, commit: str) -> tuple[list[str], dict[str, str]]:
    """The files whose contents aren't there, and each submodule's commit."""
    objects = _git(home, "rev-list", "--objects", "--missing=print", "--no-walk", commit)
    absent = set(re.findall(rb"(?m)^\?(\w+)", objects))
    entries = re.findall(rb"(?s)\d+ (\w+) (\w+)\t(.*?)\0", _git(home, "ls-tree", "-rz", commit))
    lacking = [path for _, name, path in entries if name in absent]
    _git(home, "update-ref", "--no-deref", "HEAD", commit)
    _git(home, "read-tree", commit)
    _git(
        home,
        "update-index",
        "--skip-worktree",
        "-z",
        "--stdin",
        feed=b"".join(path + b"\0" for path in lacking),
    )
    _git(home, "checkout-index", "--all", "--index")
    submodules = {
        os.fsdecode(path): name.decode() for kind, name, path in entries if kind == b"commit"
    }
    return list(map(os.fsdecode, lacking)), submodules


def _submodule_url(tree: Path, path: str, parent: str) -> str | None:
    """None for one that .gitmodules doesn't list, which git leaves empty too."""
    listing = _run(tree / ".git", ("config", "--blob=HEAD:.gitmodules", "--null", "--list")).stdout
    settings = dict(entry.partition("\n")[::2] for entry in os.fsdecode(listing).split("\0"))
    keys = (key for key, value in settings.items() if key.endswith(".path") and value == path)
    url = next((settings.get(f"{key.removesuffix('.path')}.url") for key in keys), None)
    if url and url.startswith(("./", "../")):
        if parent.startswith(("http://", "https://", "file://")):
            return urljoin(f"{parent.rstrip('/')}/", url)
        scheme, mark, rest = parent.rpartition("://")
        return scheme + mark + os.path.normpath(f"{rest}/{url}")
    # Whoever wrote an SSH address had a key, and a user who clones over HTTPS may have none.
    ssh = re.fullmatch(r"git@([\w.-]+):(.*)", url or "")
    return f"https://{ssh[1]}/{ssh[2]}" if ssh and parent.startswith("https://") else url


def _is_local(url: str) -> bool:
    return url.startswith("file://") or ":" not in url.partition("/")[0]


def _git(home: Path, *arguments: str, feed: bytes = b"") -> bytes:
    if (done := _run(home, arguments, feed)).returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise DownloadError(f"git {arguments[0]} failed in {home}: {said}")
    return done.stdout


def _run(
    home: Path, arguments: Sequence[str], feed: bytes = b""
) -> "subprocess.CompletedProcess[bytes]":
    # A hook that runs us has set these for its own repository.
    inherited = ("GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY")
    variables = {name: value for name, value in os.environ.items() if name not in inherited}
    variables |= {"GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LFS_SKIP_SMUDGE": "1"}
    # An older git would go to the network for what a partial clone lacks.
    variables["GIT_ALLOW_PROTOCOL"] = _PROTOCOLS if arguments[0] in ("fetch", "ls-remote") else ""
    settings = [part for setting in _SETTINGS for part in ("-c", setting)]
    return subprocess.run(
        ["git", "--git-dir", home, *settings, *arguments],
        input=feed,
        capture_output=True,
        cwd=home.parent,
        env=variables,
    )
