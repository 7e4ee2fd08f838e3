"""The Docker back end. Files reach the engine as archives, so it needn't share the host's disk."""

import contextlib
import json
import os
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import docker
from docker.errors import APIError, DockerException, NotFound
from docker.types import Mount
from docker.utils import kwargs_from_env

from mlagentbench.host.cache import Scratch, cache, lock
from mlagentbench.records.base import digest
from mlagentbench.records.errors import DownloadError, HostError, SandboxError
from mlagentbench.records.task import Limits
from mlagentbench.sandbox.backends.base import BUILD_COMMAND, BUILD_FOLDER, Container, Image
from mlagentbench.sandbox.backends.docker.cleanup import clean_engine
from mlagentbench.sandbox.backends.docker.container import (
    LABEL,
    REPOSITORY,
    VARIABLES,
    DockerContainer,
    commit,
    engine_errors,
    flatten,
    owner_labels,
)
from mlagentbench.sandbox.guest.wire import HOME

_PING_SECONDS = 5
_CALL_SECONDS = 1800


def connect() -> docker.APIClient:
    """The engine that the docker command would use, or a HostError."""
    try:
        settings: dict[str, Any] = dict(kwargs_from_env())
        if "base_url" not in settings:
            name = os.environ.get("DOCKER_CONTEXT") or None
            if not (context := docker.ContextAPI.get_context(name)):
                raise HostError("the current Docker context doesn't exist; see `docker context ls`")
            settings = {"base_url": context.Host, "tls": context.TLSConfig or False}
        api = docker.APIClient(version="auto", timeout=_PING_SECONDS, **settings)
    except (DockerException, OSError, ValueError) as error:
        denied = "Permission denied" in str(error)
        remedy = "`sudo usermod -aG docker $USER`" if denied else "start one, or set DOCKER_HOST"
        cause = "permission denied" if denied else "none is running"
        where = f" at {host}" if (host := os.environ.get("DOCKER_HOST")) else ""
        raise HostError(f"no Docker engine answers{where} ({cause}): {remedy}") from None
    api.timeout = _CALL_SECONDS
    return api


class Docker:
    name = "docker"

    def __init__(self) -> None:
        self.api = connect()
        with engine_errors():
            about, features = self.api.version(), self.api.info()
        if about["Os"] != "linux":
            raise HostError("the Docker engine runs Windows containers; switch it to Linux ones")
        self.version, self.architecture = about["Version"], about["Arch"]
        self.version += " of Podman" * ("Podman" in str(about.get("Components")))
        self.storage_driver = features.get("Driver")
        switches = {"memory_mb": "MemoryLimit", "processes": "PidsLimit", "cpus": "CpuCfsQuota"}
        lacking = (limit for limit, switch in switches.items() if not features.get(switch))
        self.unenforced = dict.fromkeys(
            lacking, "the engine lacks that control group; see `docker info`"
        )
        if features.get("Rootless") and features.get("CgroupVersion") == "1":
            # Podman claims them all the same, and ignores them.
            remedy = "rootless Podman needs a host with version 2 control groups"
            self.unenforced = dict.fromkeys(switches, remedy)
        local = self.api.base_url == "http+docker://localhost"
        self._disk = _where_containers_write(features) if local else None
        self._volumes: set[str] = set()
        # An engine that remaps users won't share the host's network.
        self._network = None if "name=userns" in str(features.get("SecurityOptions")) else "host"
        clean_engine(self.api, everything=False)

    def try_out(self) -> None:
        """With nothing to run, success is to get as far as looking for the program."""
        try:
            with lock("docker-empty"), Scratch() as nothing:
                image = self.find("empty") or self.add_files("empty", None, nothing)
            with engine_errors(), self._workbench(image) as container:
                self.api.start(container)
        except SandboxError as error:
            if BUILD_COMMAND[0] not in str(error):
                raise HostError(
                    f"the engine answers, and can't start a container: {error}"
                ) from None

    def find(self, key: str) -> Image | None:
        return self._inspect(f"{REPOSITORY}:{key}", key)

    def pull(self, reference: str) -> Image:
        image = self._inspect(reference) or self._download(reference)
        with engine_errors():
            details = self.api.inspect_image(image.parts[0])  # type: ignore[no-untyped-call]
        return self._without_volumes(image) if details["Config"].get("Volumes") else image

    def add_files(self, key: str, parent: Image | None, folder: Path) -> Image:
        with engine_errors(), _archive(folder, ".") as archive:
            if parent is None:
                changes = [f"LABEL {LABEL}=image"]
                self.api.import_image_from_data(archive, f"{REPOSITORY}:{key}", changes=changes)
            else:
                with self._workbench(parent) as container:
                    self.api.put_archive(container, "/", archive)
                    commit(self.api, container, key, parent.variables)
        return self._made(key)

    def build(
        self, key: str, parent: Image, context: Path, watch: Callable[[str], dict[str, str]]
    ) -> Image:
        variables = dict(parent.variables)
        with engine_errors(), self._workbench(parent, network=self._network) as container:
            with _archive(context, BUILD_FOLDER.lstrip("/")) as archive:
                self.api.put_archive(container, "/", archive)
            output = self.api.attach(container, stream=True)
            self.api.start(container)
            partial = b""
            for piece in output:
                *lines, partial = (partial + piece).split(b"\n")
                for line in lines:
                    variables |= watch(line.decode(errors="replace"))
            if status := self.api.wait(container)["StatusCode"]:
                raise SandboxError(f"the build script ended with status {status}")
            commit(self.api, container, key, variables)
        return self._made(key)

    def start(self, image: Image, tools: Image, limits: Limits) -> Container:
        return DockerContainer(self.api, image.parts[0], self._volume(tools), limits, self._disk)

    def _download(self, reference: str) -> Image:
        try:
            steps = self.api.pull(reference, stream=True, decode=True)
            problem = next((step["error"] for step in steps if "error" in step), "")
        except (DockerException, OSError) as error:
            problem = getattr(error, "explanation", None) or str(error)
        if image := self._inspect(reference):
            return image
        raise DownloadError(f"can't pull {reference}: {problem}")

    def _without_volumes(self, image: Image) -> Image:
        """What is written to a volume would be missing from forks, and from grading."""
        with lock(f"docker-{image.key}"), engine_errors():
            if not self.find(image.key):
                with self._workbench(image) as container:
                    flatten(self.api, container, REPOSITORY, image.key, {LABEL: "image"})
        return replace(self._made(image.key), variables=image.variables)

    def _volume(self, tools: Image) -> str:
        """An empty volume takes on an image's files. On Podman, it does so only at a start."""
        name, filled = f"{REPOSITORY}-{tools.key}", f"filled-{tools.key}"
        if name not in self._volumes:
            with lock(name), engine_errors():
                listed = self.api.volumes({"name": name})["Volumes"]
                if not (listed and self.find(filled)):
                    # It may be half filled. The engine refuses if a sandbox is using it.
                    with contextlib.suppress(APIError):
                        self.api.remove_volume(name)
                    with contextlib.suppress(APIError):
                        self.api.create_volume(name, labels={LABEL: "tools"})
                    with self._workbench(tools, Mount(HOME, name), command=["true"]) as container:
                        self.api.start(container)
                        self.api.wait(container)
                    self.api.tag(tools.parts[0], REPOSITORY, filled)
            self._volumes.add(name)
        return name

    @contextlib.contextmanager
    def _workbench(
        self,
        image: Image,
        *mounts: Mount,
        command: Sequence[str] = BUILD_COMMAND,
        network: str | None = "none",
    ) -> Iterator[str]:
        container = self.api.create_container(
            image.parts[0],
            entrypoint=list(command),
            user="0:0",
            environment=image.variables,
            labels=owner_labels(),
            use_config_proxy=False,
            host_config=self.api.create_host_config(network_mode=network, mounts=list(mounts)),
        )["Id"]
        try:
            yield container
        finally:
            self.api.remove_container(container, force=True, v=True)

    def _made(self, key: str) -> Image:
        if image := self.find(key):
            return image
        raise SandboxError("Docker did not store the image; is its disk full?")

    def _inspect(self, name: str, key: str = "") -> Image | None:
        with engine_errors():
            try:
                details = self.api.inspect_image(name)  # type: ignore[no-untyped-call]
            except NotFound:
                return None
        config = details.get("Config") or {}
        variables = dict(entry.split("=", 1) for entry in config.get("Env") or [] if "=" in entry)
        if stored := (config.get("Labels") or {}).get(VARIABLES):
            variables = json.loads(bytes.fromhex(stored))
        return Image(key or digest(details["Id"]), (details["Id"],), variables)


def _where_containers_write(features: dict[str, Any]) -> str | None:
    """The containerd image store, the default from Docker 29, is not under the engine's own root."""
    apart = "io.containerd.snapshotter" in str(features.get("DriverStatus"))
    rootless = "rootless" in str(features.get("SecurityOptions"))
    return "/var/lib/containerd" if apart and not rootless else features.get("DockerRootDir")


@contextlib.contextmanager
def _archive(folder: Path, name: str) -> Iterator[IO[bytes]]:
    def as_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with tempfile.TemporaryFile(dir=cache()) as file:
        with tarfile.open(fileobj=file, mode="w") as tar:
            tar.add(folder, name, filter=as_root)
        file.seek(0)
        yield file
