"""Starts sandboxes for tasks."""

import functools
import os
import shlex
import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mlagentbench.host.cache import lock
from mlagentbench.records.actions import Bash
from mlagentbench.records.base import digest
from mlagentbench.records.errors import TaskSetupError
from mlagentbench.records.task import Repo, Task
from mlagentbench.sandbox.backends.base import PATH, Backend, Image
from mlagentbench.sandbox.backends.registry import check_name, open_backend
from mlagentbench.sandbox.channel import CancelScope
from mlagentbench.sandbox.images.build import Images
from mlagentbench.sandbox.images.spec import DEFAULT, AgentVenv
from mlagentbench.sandbox.network import client_config
from mlagentbench.sandbox.network.policy import Endpoint, Policy
from mlagentbench.sandbox.network.proxy import Proxy
from mlagentbench.sandbox.sandbox import ProcessEnv, Sandbox
from mlagentbench.tasks.git import Mirrors
from mlagentbench.tasks.sources import Checkout, Fetch, check_out_repository, with_inputs

_REGISTRIES = "MLAGENTBENCH_REGISTRIES"
# Nobody is there to answer a question or to page through output.
_UNATTENDED = {
    "DEBIAN_FRONTEND": "noninteractive",
    "EDITOR": "true",
    "GIT_PAGER": "cat",
    "GIT_TERMINAL_PROMPT": "0",
    "HOME": "/root",
    "LANG": "C.UTF-8",
    "MPLBACKEND": "Agg",
    "NO_COLOR": "1",
    "PAGER": "cat",
    "PYTHONUNBUFFERED": "1",
    "SHELL": "/bin/bash",
    "TERM": "dumb",
    "USER": "root",
}


@dataclass(frozen=True)
class Prepared:
    """All that a task's sandboxes start from."""

    image: Image
    setting: ProcessEnv


class SandboxFactory:
    """Does no work until it is first asked, and remembers what it built. Threads can share one."""

    def __init__(
        self,
        backend: str = "auto",
        *,
        image: str | None = None,
        network: str = "public",
        allow_hosts: Sequence[str] = (),
        repo_mirrors: Sequence[str | os.PathLike[str]] = (),
    ) -> None:
        check_name(backend)
        self._backend_name, self._image_name = backend, image
        self.network = network
        self._asked = Policy(network, tuple(map(Endpoint.parse, allow_hosts)))
        self.mirrors = Mirrors.find(repo_mirrors)
        self.fetch: Fetch = lambda repo: check_out_repository(repo, self.mirrors)
        self.venv: AgentVenv | None = None
        """This and `fetch` are to be set before anything is started."""
        self._repositories: dict[Repo, Checkout] = {}
        self._checkouts: dict[str, Checkout] = {}
        self._bases: dict[str, tuple[Image, Image]] = {}
        self._prepared: dict[str, Prepared] = {}
        self._failures: dict[str, str] = {}
        """The output of each set-up that failed. That may pass, so it is not stored."""
        self._lock, self._scope = threading.RLock(), CancelScope()

    @functools.cached_property
    def backend(self) -> Backend:
        return open_backend(self._backend_name)

    def image_name(self, task: Task) -> str:
        return self._image_name or task.image or DEFAULT

    def base(self, name: str) -> Image:
        """The named image, with the tools ready beside it."""
        return self._base(name)[0]

    def repository(self, repo: Repo) -> Checkout:
        """One on the host is read once, so that later edits don't reach a run's tasks."""
        if repo not in self._repositories:
            self._repositories[repo] = self.fetch(repo)
        return self._repositories[repo]

    def checkout(self, task: Task) -> Checkout:
        """The repository with the task's inputs. This needs no sandbox."""
        if (key := repr((task.repo, task.path, task.inputs))) not in self._checkouts:
            self._checkouts[key] = with_inputs(self.repository(task.repo), task)
        return self._checkouts[key]

    def prepare(self, task: Task) -> Prepared:
        name = self.image_name(task)
        key = repr((name, task.repo, task.path, task.inputs))
        if key not in self._prepared:
            checkout, configured = self.checkout(task), self._base(name)[1]

            def place(root: Path) -> None:
                target = root / task.root.lstrip("/")
                shutil.copytree(checkout.tree, target, symlinks=True, copy_function=os.link)

            image = self._images.with_files(configured, digest(checkout.digest, task.root), place)
            variables = {
                "PATH": PATH,
                **_UNATTENDED,
                **image.variables,
                **client_config.variables(),
            }
            self._prepared[key] = Prepared(image, ProcessEnv(task.folder, variables))
        return self._prepared[key]

    def start(self, task: Task) -> Sandbox:
        prepared = self.prepare(task)
        return self._start(prepared.image, prepared.setting, task)

    def start_set_up(self, task: Task) -> Sandbox:
        """A sandbox in which the task's `setup` has run. That is done once, and cached."""
        if not task.setup.strip():
            return self.start(task)
        # The catalogue's set-ups use no folder or input, so all of a repository's rows share one.
        bare = task.model_copy(update={"path": ".", "inputs": {}}) if task.published else task
        key = digest(self.prepare(bare).image.key, bare.folder, bare.setup)
        if not (image := self.backend.find(key)):
            with lock(f"{self.backend.name}-{key}"):
                image = self.backend.find(key) or self._set_up(key, bare)
        if self.checkout(bare) != (checkout := self.checkout(task)):
            place = functools.partial(_place_inputs, task, checkout.tree)
            image = self._images.with_files(image, checkout.digest, place)
        return self._start(image, self.prepare(task).setting, task)

    def abort(self) -> None:
        """From any thread: end every sandbox, now and later. Their users get Cancelled."""
        self._scope.abort()

    def _start(self, image: Image, setting: ProcessEnv, task: Task) -> Sandbox:
        container = self.backend.start(image, self._tools, task.limits)
        return Sandbox(container, Proxy(self._policy), setting, self._scope)

    def _set_up(self, key: str, task: Task) -> Image:
        if key not in self._failures:
            with self.start(task) as sandbox:
                script = Bash(f"bash -ec {shlex.quote(task.setup)}")
                result = sandbox.run(script, task.limits.episode_seconds)
                if result.exit_code == 0:
                    sandbox.save(key, self.prepare(task).image.variables)
            if image := self.backend.find(key):
                return image
            self._failures[key] = result.output[-2000:]
        raise TaskSetupError(f"the setup of {task.id} fails:\n{self._failures[key]}")

    def _base(self, name: str) -> tuple[Image, Image]:
        """The image as built, and with the host's mirrors and authorities added."""
        with self._lock:
            if name not in self._bases:
                self._tools  # noqa: B018
                image, files = self._images.named(name), client_config.files()

                def place(root: Path) -> None:
                    for path, data in files.items():
                        (root / path).parent.mkdir(parents=True, exist_ok=True)
                        (root / path).write_bytes(data)
                        (root / path).chmod(0o644)

                self._bases[name] = image, self._images.with_files(image, digest(files), place)
            return self._bases[name]

    @functools.cached_property
    def _images(self) -> Images:
        return Images(self.backend)

    @functools.cached_property
    def _tools(self) -> Image:
        tools = self._images.tools()
        return self._images.with_venv(tools, self.venv) if self.venv else tools

    @functools.cached_property
    def _policy(self) -> Policy:
        registries = client_config.registries(self._tools.variables.get(_REGISTRIES, "").split())
        return Policy(self._asked.mode, (*registries, *self._asked.exempt))


def _place_inputs(task: Task, tree: Path, root: Path) -> None:
    (root / task.folder.lstrip("/")).mkdir(parents=True)
    for inside in map(task.locate, task.inputs):
        source, target = tree / os.path.relpath(inside, task.root), root / inside.lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir() and not source.is_symlink():
            shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copy2(source, target, follow_symlinks=False)
