"""What a back end must do. Everything else about a sandbox is the same on all of them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from mlagentbench.records.task import Limits
from mlagentbench.sandbox.guest.wire import HOME

GUEST_COMMAND = (
    f"{HOME}/python/bin/init",
    *("-I", "-X", "utf8", "-c"),
    "from mlagentbench.sandbox.guest.server import main; main()",
)
BUILD_FOLDER = "/.build"
BUILD_COMMAND = ("/bin/bash", f"{BUILD_FOLDER}/build.sh")
HOSTNAME = "sandbox"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


@dataclass(frozen=True)
class Image:
    """A file system that never changes. `key` is the digest of how it was made."""

    key: str
    parts: tuple[str, ...]
    """The back end's own names for it."""
    variables: dict[str, str] = field(default_factory=dict)


class Stream(Protocol):
    """The standard input and output of a container's first process."""

    def send(self, data: bytes) -> None: ...

    def receive(self) -> bytes:
        """The next bytes, or none at the end."""

    def hang_up(self) -> None:
        """End both directions, waking any thread that waits on them."""

    def close(self) -> None: ...


class Container(Protocol):
    """An isolated file system and its processes, with the guest as process 1."""

    stream: Stream
    limits: Limits
    counts_processes: bool
    """Whether RLIMIT_NPROC counts this container's processes alone."""
    host_disk: str | None
    """A folder on the disk that it writes to, if that is this machine's."""
    view: Path | None
    """A folder of this machine that it sees at VIEW, read-only."""
    lower: Path | None
    """A layer of its file system that it can't write to, and that we may add files to."""

    def disk_used(self) -> int:
        """The bytes that it has written."""

    def snapshot(self) -> "Snapshot":
        """Its files as they are now. Its processes must be stopped meanwhile."""

    def restart(self) -> "Container":
        """Start a container with the same files. This one is done with, and is yet to be closed."""

    def save(self, key: str, variables: dict[str, str]) -> None:
        """Store its files as the image `key`. It is done with, and is yet to be closed."""

    def diagnose(self) -> str:
        """What the first process or its launcher said, if it failed."""

    def close(self) -> None:
        """End every process and delete the files."""


class Snapshot:
    """Files that never change, shared by the containers that start on them."""

    def __init__(
        self, start: Callable[["Snapshot"], Container], delete: Callable[[], None]
    ) -> None:
        self._start, self._delete = start, delete
        self._holders, self._lock = 1, threading.Lock()

    def start(self) -> Container:
        return self._start(self)

    def hold(self) -> "Snapshot":
        with self._lock:
            self._holders += 1
        return self

    def release(self) -> None:
        """Its maker and each holder call this once. The last call deletes the files."""
        with self._lock:
            self._holders -= 1
            unused = not self._holders
        if unused:
            self._delete()


class Backend(Protocol):
    name: str
    version: str
    architecture: str
    """As Debian names it: amd64 or arm64."""
    unenforced: dict[str, str]
    """The limits that this host can't enforce, each with the remedy."""

    def try_out(self) -> None:
        """Raise HostError if no container can start."""

    def find(self, key: str) -> Image | None: ...

    def pull(self, reference: str) -> Image:
        """The image with this registry reference. Raises DownloadError if it can't be had."""

    def add_files(self, key: str, parent: Image | None, folder: Path) -> Image:
        """Lay the contents of `folder` over `parent`. The folder may be used up."""

    def build(
        self, key: str, parent: Image, context: Path, watch: Callable[[str], dict[str, str]]
    ) -> Image:
        """Run `context`/build.sh on `parent`, with the host's network.

        `watch` sees each line of output, and returns variables to set in the image.
        """

    def start(self, image: Image, tools: Image, limits: Limits) -> Container:
        """Start the guest on `image`, with the HOME folder of `tools` mounted read-only."""
