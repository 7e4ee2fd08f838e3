"""One running Docker container."""

import contextlib
import copy
import functools
import json
import os
import re
import socket
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docker
import requests
from docker.errors import APIError, DockerException, NotFound
from docker.types import DeviceRequest, LogConfig, Mount
from docker.utils.socket import STDOUT, frames_iter_no_tty

from mlagentbench.host.cache import Scratch
from mlagentbench.records.errors import TRIES, NotRunnable, SandboxError, SandboxStartError
from mlagentbench.records.task import Limits
from mlagentbench.sandbox.backends import gpus
from mlagentbench.sandbox.backends.base import GUEST_COMMAND, HOSTNAME, Container, Snapshot, Stream
from mlagentbench.sandbox.backends.streams import SocketStream
from mlagentbench.sandbox.guest.wire import HOME, VIEW

LABEL = "mlagentbench"
OWNER = "mlagentbench.owner"
VARIABLES = "mlagentbench.variables"
REPOSITORY = "mlagentbench"
SNAPSHOTS = "mlagentbench-snapshot"
_MOST_LAYERS = 100
"""The engine refuses an image with more than about 125."""
_REMOVED = "Docker: the sandbox's container was removed from outside, with its files"
_NO_GPU = r"(?i)could not select device driver|nvidia|GPU vendor"
_CAPABILITIES = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "NET_BIND_SERVICE"]
_CAPABILITIES += ["SETGID", "SETUID"]


@contextlib.contextmanager
def engine_errors(kind: type[SandboxError] = SandboxError) -> Iterator[None]:
    try:
        yield
    except requests.ConnectionError:
        raise kind("the Docker engine has stopped answering; see `docker info`") from None
    except (DockerException, OSError) as error:
        raise kind(f"Docker: {getattr(error, 'explanation', None) or error}") from None


def owner_labels() -> dict[str, str]:
    """Tell `clean` that a thing is ours, and which process to look for."""
    return {LABEL: "sandbox", OWNER: f"{socket.gethostname()}:{os.getpid()}"}


def commit(api: docker.APIClient, container: str, key: str, variables: dict[str, str]) -> None:
    """The variables go in a label, since Podman takes no `conf`, and quotes an ENV in its own way."""
    labels = {LABEL: "image", VARIABLES: json.dumps(variables).encode().hex()}
    api.commit(container, REPOSITORY, key, pause=False, changes=_labelling(labels))


def _labelling(labels: dict[str, str]) -> Any:
    return [f"LABEL {name}={value}" for name, value in labels.items()]


def flatten(
    api: docker.APIClient, container: str, repository: str, tag: str, labels: dict[str, str]
) -> None:
    """Store a container's files as an image of one layer, with none of its settings."""
    changes = _labelling(labels)
    # Podman ignores a tag that is given apart.
    api.import_image_from_stream(api.export(container), f"{repository}:{tag}", changes=changes)


class DockerContainer:
    """Its processes end when its stream closes. Its files stay until it is closed, to be graded."""

    counts_processes = False
    lower: Path | None = None

    def __init__(
        self,
        api: docker.APIClient,
        image: str,
        volume: str,
        limits: Limits,
        host_disk: str | None,
        below: Snapshot | None = None,
    ) -> None:
        """`below` keeps the image, if that is a snapshot."""
        self._api, self._volume, self.limits = api, volume, limits
        self.host_disk = host_disk
        self._image, self._below = image, below and below.hold()
        self._id: str | None = None
        self._scratch: Scratch | None = (scratch := Scratch())
        self.view: Path | None = scratch.path if host_disk else None
        try:
            with engine_errors():
                try:
                    self._id = self._create(image)
                except APIError:
                    # An engine in a virtual machine or another container may not have our files.
                    self.view = None
                    self._id = self._create(image)
            self._start()
        except BaseException as error:
            self.close()
            if limits.gpus and isinstance(error, SandboxError) and re.search(_NO_GPU, str(error)):
                raise NotRunnable(
                    f"the task needs a GPU, and the engine has too few: {error}"
                ) from None
            raise

    def _start(self) -> None:
        with engine_errors():
            wanted = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
            self._attached = AttachStream(self._api.attach_socket(str(self._id), wanted))
        self.stream: Stream = self._attached
        with engine_errors(SandboxStartError):
            self._api.start(str(self._id))

    def snapshot(self) -> Snapshot:
        api, tag = self._api, uuid.uuid4().hex
        with engine_errors():
            try:
                details = api.inspect_image(self._image)  # type: ignore[no-untyped-call]
                if len(details["RootFS"]["Layers"]) < _MOST_LAYERS:
                    # The guest has stopped the processes. An engine with no control groups can't.
                    api.commit(str(self._id), SNAPSHOTS, tag, pause=False)
                else:
                    flatten(api, str(self._id), SNAPSHOTS, tag, owner_labels())
            except APIError as error:
                if error.status_code in (404, 409):
                    raise SandboxError(_REMOVED) from None
                raise
        image, below = f"{SNAPSHOTS}:{tag}", self._below and self._below.hold()

        def delete() -> None:
            with contextlib.suppress(DockerException, OSError):
                api.remove_image(image)
            if below:
                below.release()

        start = functools.partial(
            DockerContainer, api, image, self._volume, self.limits, self.host_disk
        )
        return Snapshot(start, delete)

    def restart(self) -> Container:
        """The same container, after the end of its process 1 has ended every other."""
        self.stream.hang_up()
        with engine_errors():
            try:
                # The engine refuses if it has stopped already.
                with contextlib.suppress(APIError):
                    self._api.kill(str(self._id))
                self._api.wait(str(self._id))
            except NotFound:
                raise SandboxError(_REMOVED) from None
        again = copy.copy(self)
        self._id = self._below = self._scratch = None
        try:
            again._start()
        except BaseException:
            again.close()
            raise
        return again

    def save(self, key: str, variables: dict[str, str]) -> None:
        with engine_errors():
            commit(self._api, str(self._id), key, variables)

    def disk_used(self) -> int:
        with engine_errors():
            listed = self._api.containers(size=True, filters={"id": str(self._id)})
        return sum(container.get("SizeRw", 0) for container in listed)

    def diagnose(self) -> str:
        with engine_errors():
            self._api.ping()
        return self._attached.errors.decode(errors="replace").strip()

    def close(self) -> None:
        container, below, self._id, self._below = self._id, self._below, None, None
        # Podman fails to remove a container that is just ending by itself.
        for _ in range(TRIES if container else 0):
            with contextlib.suppress(DockerException, OSError):
                self._api.remove_container(str(container), force=True, v=True)
                break
        if self._scratch:
            self._scratch.close()
        if below:
            below.release()

    def _create(self, image: str) -> str:
        limits = self.limits
        # An engine on another machine, or in Docker Desktop, picks among cards that we can't see.
        ours = limits.gpus and self.host_disk and gpus.tool()
        cards = [card.name for card in gpus.allotted(limits.gpus)] if ours else []
        asked = DeviceRequest(
            count=0 if cards else limits.gpus, device_ids=cards, capabilities=[["gpu"]]
        )
        view = [Mount(VIEW, str(self.view), "bind", read_only=True)] if self.view else []
        host = self._api.create_host_config(
            init=False,
            network_mode="none",
            # Otherwise the host's name servers are copied in.
            dns=["127.0.0.1"],
            dns_search=["."],
            mounts=[Mount(HOME, self._volume, read_only=True, no_copy=True), *view],
            cap_drop=["ALL"],
            cap_add=_CAPABILITIES,
            security_opt=["no-new-privileges"],
            shm_size=limits.memory_mb << 19,
            mem_limit=limits.memory_mb << 20,
            memswap_limit=limits.memory_mb << 20,
            pids_limit=limits.processes,
            # Unlike --cpus, a quota may be more than the engine's machine has.
            cpu_quota=int(limits.cpus * 100_000) if limits.cpus else None,
            device_requests=[asked] if limits.gpus else None,
            log_config=LogConfig(type="none"),
        )
        created = self._api.create_container(
            image,
            entrypoint=list(GUEST_COMMAND),
            user="0:0",
            working_dir="/",
            hostname=HOSTNAME,
            stdin_open=True,
            healthcheck={"test": ["NONE"]},
            labels=owner_labels(),
            use_config_proxy=False,
            host_config=host,
        )
        return str(created["Id"])


class AttachStream(SocketStream):
    """Docker's attach connection, on which standard output and error come in labelled pieces."""

    def __init__(self, attached: Any) -> None:
        super().__init__(getattr(attached, "_sock", attached))
        self.errors = b""
        self._attached = attached
        self._frames: Iterator[tuple[Any, Any]] = frames_iter_no_tty(self._socket)

    def receive(self) -> bytes:
        for source, data in self._frames:
            if source == STDOUT:
                return bytes(data)
            self.errors = (self.errors + data)[-2000:]
        return b""

    def close(self) -> None:
        if response := getattr(self._attached, "_response", None):
            response.close()
        self._attached.close()
        super().close()
