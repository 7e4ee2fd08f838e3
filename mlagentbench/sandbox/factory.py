"""Starts sandboxes for tasks."""

import functools
import json
import os
import shlex
import shutil
import threading
from dataclasses import replace
from pathlib import Path

from mlagentbench.host import store
from mlagentbench.host.atomic import write
from mlagentbench.host.cache import cache, make_once
from mlagentbench.host.download_cache import DownloadCache
from mlagentbench.host.download_record import Replay
from mlagentbench.host.progress import Activity
from mlagentbench.records.actions import Bash
from mlagentbench.records.base import digest
from mlagentbench.records.downloads import Download
from mlagentbench.records.errors import DownloadError, NotRunnable, TaskSetupError
from mlagentbench.records.task import Limits, Task
from mlagentbench.sandbox import stand_ins
from mlagentbench.sandbox.backends.base import Backend, Image
from mlagentbench.sandbox.backends.registry import candidates, open_backend
from mlagentbench.sandbox.cancel import CancelScope
from mlagentbench.sandbox.images.build import Images
from mlagentbench.sandbox.images.spec import DEFAULT, AgentVenv
from mlagentbench.sandbox.installs import config as install_config
from mlagentbench.sandbox.installs.builder import Builder
from mlagentbench.sandbox.installs.service import Installs
from mlagentbench.sandbox.network import client_config
from mlagentbench.sandbox.network.image_registries import registries_of
from mlagentbench.sandbox.network.policy import Endpoint, Policy
from mlagentbench.sandbox.network.proxy import Network, Proxy
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.sandbox.sandbox import ActionResult, ProcessEnv, Sandbox
from mlagentbench.sandbox.variables import variables
from mlagentbench.tasks.sources import Checkouts

_REGISTRIES = "MLAGENTBENCH_REGISTRIES"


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
        store.limit_bytes()
        self.options, self._venv = options, venv
        self.checkouts = checkouts or options.checkouts()
        self.scope = CancelScope()
        self.replay = Replay(options.replay) if options.replay else None
        self._asked = Policy(options.reach, tuple(map(Endpoint.parse, options.allow_hosts)))
        self._downloadable: set[str] = set()
        self._bases: dict[str, tuple[Image, Image]] = {}
        self._image_registries: dict[str, tuple[Endpoint, ...]] = {}
        self._builders: dict[str, Builder] = {}
        self._task_images: dict[tuple[object, ...], Image] = {}
        self._failures: dict[str, str] = {}
        """Why each set-up or script for stand-ins failed. That may pass, so it is not stored."""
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
        """The task's image, with the host's mirrors, its stand-ins and the repository over it."""
        name, checkout = self.image_name(task), self.checkouts.of(task)

        def place(root: Path) -> None:
            target = root / task.root.lstrip("/")
            shutil.copytree(checkout.tree, target, symlinks=True, copy_function=os.link)

        key = (name, checkout.key, task.root, task.stand_ins and (task.stand_ins, task.setup))
        if key not in self._task_images:
            # Stand-ins lie below the repository, so that tasks with different inputs share them.
            below = self._with_stand_ins(self._base(name)[1], task)
            self._task_images[key] = self._images.with_files(below, digest(*key[1:3]), place)
        return self._task_images[key]

    def start(self, task: Task, *, set_up: bool = False) -> Sandbox:
        """With `set_up`, the task's `setup` has run in it. That is done once, and cached."""
        return self._start(task, set_up=set_up, hub=self.options.has_hub(task))

    def _start(self, task: Task, *, set_up: bool, hub: bool) -> Sandbox:
        image, proxy = self.task_image(task), Proxy(self.network)
        env = ProcessEnv(task.folder, variables(image, task.limits))
        if self.options.reach != "none":
            own = self._registries(self.image_name(task))
            known = proxy.policy
            proxy.policy = replace(
                known, exempt=known.exempt + own, registries=known.registries + own
            )
        if not hub:
            proxy.policy = replace(proxy.policy, closed=self._hub)
            env = ProcessEnv(task.folder, env.variables | client_config.WITHOUT_HUB)
        if set_up and task.setup.strip():
            image, proxy.served = self._set_up_image(task)
        installs = Installs(self._builder(self.image_name(task))).serve
        container = self.backend.start(image, self._tools, task.limits)
        served = installs if self.options.fast_installs else None
        sandbox = Sandbox(container, proxy, env, CancelScope(self.scope), installs=served)
        if task.limits.gpus and (problem := sandbox.gpu_problem()):
            sandbox.close()
            if self.backend.name == "docker":
                problem += ". Some engines pass no card in; `--sandbox bwrap` needs only the driver"
            raise NotRunnable(f"the task needs a GPU, and a sandbox can't use one: {problem}")
        return sandbox

    def _registries(self, name: str) -> tuple[Endpoint, ...]:
        def start(image: Image) -> Sandbox:
            closed, env = Proxy(self.network), ProcessEnv("/", variables(image, Limits()))
            closed.policy = Policy("none")
            return Sandbox(
                self.backend.start(image, self._tools, Limits()), closed, env, self.scope
            )

        if name not in self._image_registries:
            found = registries_of(self._base(name)[1], start)
            self._image_registries[name] = tuple(map(Endpoint.parse, found))
        return self._image_registries[name]

    def check_downloads(self, task: Task) -> None:
        """Raise DownloadError if the task's own set-up can't get what it needs."""
        if task.setup.strip() and (key := digest(task.id, task.setup)) not in self._downloadable:
            with self.start(task) as sandbox:
                _set_up(sandbox, task)
            self._downloadable.add(key)

    def _set_up_image(self, task: Task) -> tuple[Image, dict[str, Download]]:
        """The image, and what was downloaded to make it."""
        bare = _for_set_up(task)
        replayed = self.replay and self.replay.digest
        # A set-up may install other packages for a GPU.
        gpu = ["gpu"] * bool(task.limits.gpus)
        key = digest(self.task_image(bare).key, bare.folder, bare.setup, replayed, *gpu)
        image = self._images.once(key, lambda: self._run_setup(key, bare))
        image = self._with_stand_ins(image, task)
        if self.checkouts.of(bare) != (checkout := self.checkouts.of(task)):
            place = functools.partial(_place_inputs, task, checkout.tree)
            image = self._images.with_files(image, checkout.key, place)
        listed = json.loads(file.read_bytes()) if (file := _served_file(key)).exists() else ()
        return image, {item["name"]: Download(**item) for item in listed}

    def _with_stand_ins(self, image: Image, task: Task) -> Image:
        if not (wanted := task.stand_ins):
            return image
        bare = _for_set_up(task).with_limits({"gpus": 0})
        checkout = self.checkouts.of(bare)
        start = functools.partial(self._start, bare, set_up=True, hub=False)
        key = digest(checkout.key, bare.folder, bare.setup, wanted.script, wanted.outputs)

        def make(folder: Path) -> None:
            if key in self._failures:
                raise TaskSetupError(self._failures[key])
            try:
                with Activity(f"Making the stand-ins for {task.repo.name}, once"):
                    stand_ins.build(bare, wanted, checkout, start, folder)
            except TaskSetupError as error:
                self._failures[key] = str(error)
                raise

        def place(root: Path) -> None:
            made = make_once(cache("stand-ins") / key, make)
            shutil.copytree(made, root, symlinks=True, copy_function=os.link, dirs_exist_ok=True)

        return self._images.with_files(image, key, place)

    def _run_setup(self, key: str, task: Task) -> Image:
        if key not in self._failures:
            with self.start(task) as sandbox:
                if (result := _set_up(sandbox, task)).exit_code == 0:
                    served = [dict(item) for item in sandbox.proxy.served.values()]
                    write(_served_file(key), json.dumps(served))
                    sandbox.save(key, self.task_image(task).variables)
            if image := self.backend.find(key):
                return image
            self._failures[key] = (
                result.output[-2000:] or f"It ended with status {result.exit_code}."
            )
        raise TaskSetupError(f"the setup of {task.id} fails:\n{self._failures[key]}")

    def _builder(self, name: str) -> Builder:
        def start(image: Image) -> Sandbox:
            env, installs = (
                ProcessEnv("/", variables(image, Limits())),
                Installs(builder, builds=False),
            )
            container = self.backend.start(image, self._tools, Limits())
            return Sandbox(container, Proxy(self.network), env, self.scope, installs=installs.serve)

        builder = self._builders.setdefault(name, Builder(self._base(name)[1], self._images, start))
        return builder

    def _base(self, name: str) -> tuple[Image, Image]:
        """The image as built, and with the host's mirrors and authorities, and the hook for pip."""
        with self._lock:
            if name not in self._bases:
                self._tools  # noqa: B018
                image, files = self._images.named(name), client_config.files()
                files |= install_config.files() if self.options.fast_installs else {}

                def place(root: Path) -> None:
                    for path, data in files.items():
                        (root / path).parent.mkdir(parents=True, exist_ok=True)
                        (root / path).write_bytes(data)
                        (root / path).chmod(0o644)

                self._bases[name] = image, self._images.with_files(image, digest(files), place)
            return self._bases[name]

    @functools.cached_property
    def _images(self) -> Images:
        return Images(self.backend, offline=self.options.offline)

    @functools.cached_property
    def _tools(self) -> Image:
        tools = self._images.tools()
        return self._images.with_venv(tools, self._venv) if self._venv else tools

    @functools.cached_property
    def _hub(self) -> tuple[Endpoint, ...]:
        """A mirror that serves packages too can't be closed."""
        defaults = self._tools.variables.get(_REGISTRIES, "").split()
        packages = client_config.registries(defaults)
        return tuple(one for one in client_config.hub() if one not in packages)

    @functools.cached_property
    def network(self) -> Network:
        defaults = self._tools.variables.get(_REGISTRIES, "").split()
        registries = (*client_config.registries(defaults), *self._hub)
        policy = Policy(self._asked.mode, (*registries, *self._asked.exempt), registries)
        downloads = DownloadCache(offline=self.options.offline, replay=self.replay)
        return Network(policy, downloads, defaults)


def _for_set_up(task: Task) -> Task:
    """The catalogue's set-ups use no folder or input, so all of a repository's rows share one."""
    shared = {"path": ".", "inputs": {}} if task.published else {}
    return task.model_copy(update={"stand_ins": None, **shared})


def _set_up(sandbox: Sandbox, task: Task) -> ActionResult:
    result = sandbox.run(Bash(f"bash -ec {shlex.quote(task.setup)}"), task.limits.episode_seconds)
    if result.exit_code and (undelivered := sandbox.proxy.check()):
        raise DownloadError(f"the setup of {task.id} can't download: {undelivered[0]}")
    return result


def _served_file(key: str) -> Path:
    return cache("downloads") / f"setup-{key}.json"


def _place_inputs(task: Task, tree: Path, root: Path) -> None:
    (root / task.folder.lstrip("/")).mkdir(parents=True)
    for inside in map(task.locate, task.inputs):
        source, target = tree / os.path.relpath(inside, task.root), root / inside.lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir() and not source.is_symlink():
            shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copy2(source, target, follow_symlinks=False)
