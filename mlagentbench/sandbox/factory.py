"""Starts sandboxes for tasks."""

import functools
import os
import shlex
import shutil
import threading
from pathlib import Path

from mlagentbench.records.actions import Bash
from mlagentbench.records.base import digest
from mlagentbench.records.errors import TaskSetupError
from mlagentbench.records.task import Task
from mlagentbench.sandbox.backends.base import PATH, Backend, Image
from mlagentbench.sandbox.backends.registry import candidates, open_backend
from mlagentbench.sandbox.cancel import CancelScope
from mlagentbench.sandbox.images.build import Images
from mlagentbench.sandbox.images.spec import DEFAULT, AgentVenv
from mlagentbench.sandbox.network import client_config
from mlagentbench.sandbox.network.policy import Endpoint, Policy
from mlagentbench.sandbox.network.proxy import Proxy
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.sandbox.sandbox import ProcessEnv, Sandbox
from mlagentbench.tasks.sources import Checkouts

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


class SandboxFactory:
    """Does no work until it is first asked, and remembers what it built. Threads can share one."""

    def __init__(
        self,
        options: SandboxOptions,
        checkouts: Checkouts | None = None,
        venv: AgentVenv | None = None,
    ) -> None:
        """`venv` is mounted in every sandbox, for an agent that runs there."""
        candidates(options.sandbox)
        self.options, self._venv = options, venv
        self.checkouts = checkouts or Checkouts(options.repo_mirrors)
        self.scope = CancelScope()
        self._asked = Policy(options.network, tuple(map(Endpoint.parse, options.allow_hosts)))
        self._bases: dict[str, tuple[Image, Image]] = {}
        self._task_images: dict[tuple[str, str, str], Image] = {}
        self._failures: dict[str, str] = {}
        """The output of each set-up that failed. That may pass, so it is not stored."""
        self._lock = threading.RLock()

    @functools.cached_property
    def backend(self) -> Backend:
        return open_backend(self.options.sandbox)

    def image_name(self, task: Task) -> str:
        return self.options.image or task.image or DEFAULT

    def base(self, name: str) -> Image:
        """The named image, with the tools ready beside it."""
        return self._base(name)[0]

    def task_image(self, task: Task) -> Image:
        """The task's image, with the host's mirrors and the repository laid over it."""
        name, checkout = self.image_name(task), self.checkouts.of(task)

        def place(root: Path) -> None:
            target = root / task.root.lstrip("/")
            shutil.copytree(checkout.tree, target, symlinks=True, copy_function=os.link)

        if (key := (name, checkout.digest, task.root)) not in self._task_images:
            self._task_images[key] = self._images.with_files(
                self._base(name)[1], digest(*key[1:]), place
            )
        return self._task_images[key]

    def process_env(self, task: Task) -> ProcessEnv:
        own = self.task_image(task).variables
        return ProcessEnv(
            task.folder, {"PATH": PATH, **_UNATTENDED, **own, **client_config.variables()}
        )

    def start(self, task: Task, *, set_up: bool = False) -> Sandbox:
        """With `set_up`, the task's `setup` has run in it. That is done once, and cached."""
        image = self._set_up_image(task) if set_up and task.setup.strip() else self.task_image(task)
        container = self.backend.start(image, self._tools, task.limits)
        return Sandbox(container, Proxy(self._policy), self.process_env(task), self.scope)

    def _set_up_image(self, task: Task) -> Image:
        # The catalogue's set-ups use no folder or input, so all of a repository's rows share one.
        bare = task.model_copy(update={"path": ".", "inputs": {}}) if task.published else task
        key = digest(self.task_image(bare).key, bare.folder, bare.setup)
        image = self._images.once(key, lambda: self._run_setup(key, bare))
        if self.checkouts.of(bare) == (checkout := self.checkouts.of(task)):
            return image
        place = functools.partial(_place_inputs, task, checkout.tree)
        return self._images.with_files(image, checkout.digest, place)

    def _run_setup(self, key: str, task: Task) -> Image:
        if key not in self._failures:
            with self.start(task) as sandbox:
                script = Bash(f"bash -ec {shlex.quote(task.setup)}")
                result = sandbox.run(script, task.limits.episode_seconds)
                if result.exit_code == 0:
                    sandbox.save(key, self.task_image(task).variables)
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
        return self._images.with_venv(tools, self._venv) if self._venv else tools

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
