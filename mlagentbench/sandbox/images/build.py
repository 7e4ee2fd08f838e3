"""Builds images on first use, and finds them again by the digest of their definitions."""

import contextlib
import json
import logging
import os
import shlex
import shutil
import urllib.request
from collections.abc import Callable
from pathlib import Path

from mlagentbench.host.cache import Scratch, cache, content, folder_digest, lock
from mlagentbench.host.download_cache import not_cached
from mlagentbench.host.downloads import without_credentials
from mlagentbench.host.mirrors import system
from mlagentbench.host.mirrors.pip import pip_settings
from mlagentbench.host.progress import Activity
from mlagentbench.records.base import digest
from mlagentbench.records.errors import DownloadError, HostError, InputError, SandboxError
from mlagentbench.sandbox.backends.base import BUILD_FOLDER, Backend, Image
from mlagentbench.sandbox.guest.wire import HOME
from mlagentbench.sandbox.images.debian import bootstrap
from mlagentbench.sandbox.images.spec import DEFAULT, AgentVenv, ImageSpec, find_spec
from mlagentbench.sandbox.network.client_config import CA_VARIABLES

_HERE = Path(__file__).parent
_IGNORED = shutil.ignore_patterns("__pycache__")
_log = logging.getLogger(__name__)


class Images:
    def __init__(self, backend: Backend, *, offline: bool = False) -> None:
        self._backend, self._offline = backend, offline

    def named(self, name: str) -> Image:
        """A built-in image, an image folder, or a registry reference."""
        if not (found := find_spec(name)):
            try:
                return self._backend.pull(name)
            except DownloadError as error:
                raise InputError(
                    f"the image '{name}' is not built in, is not a folder with image.yaml, "
                    f"and can't be pulled: {error}"
                ) from None
        folder, spec = found
        if spec.base == name:
            raise InputError(f"{folder / 'image.yaml'}: base: an image can't be its own")
        parent = None if spec.bootstrap else self.named(spec.base)
        return self._built(f"the image '{name}'", folder, spec, parent)

    def tools(self) -> Image:
        """Our own Python with the guest. Two builds, since the guest changes far more often."""
        spec = ImageSpec(base=DEFAULT, script="setup.sh")
        python = self._built("the tools", content("images") / "tools", spec, self.named(DEFAULT))
        spec = ImageSpec(base=DEFAULT, script="install.sh")
        return self._built("the guest", _HERE.parent / "guest", spec, python)

    def with_venv(self, tools: Image, venv: AgentVenv) -> Image:
        """The tools, with an agent's own environment among them."""
        folder = content("images") / ("npm-agent" if venv.npm else "agent")

        def add(files: Path) -> None:
            (files / "package").write_text(venv.npm)
            (files / "npmrc").write_text(system.npm_settings())
            (files / "python").write_text(venv.python)
            (files / "requirements.txt").write_text(venv.requirements)
            if venv.source:
                skipped = shutil.ignore_patterns(".git")
                shutil.copytree(venv.source.tree, files / "source", True, skipped)

        title, spec = (
            f"the environment of {venv.name}",
            ImageSpec(base=DEFAULT, script="setup.sh"),
        )
        return self._built(title, folder, spec, tools, (venv.digest, add))

    def with_files(self, parent: Image, name: str, fill: Callable[[Path], object]) -> Image:
        """`parent`, overlaid with what `fill` puts in a folder. `name` stands for those files."""
        key = digest(parent.key, name)

        def make() -> Image:
            with Scratch() as scratch:
                (root := scratch / "root").mkdir()
                fill(root)
                for folder, _, _ in os.walk(root):
                    os.chmod(folder, 0o755)
                # A layer's folder gives its mode to the image's, and root's home is private.
                with contextlib.suppress(FileNotFoundError):
                    (root / "root").chmod(0o700)
                return self._backend.add_files(key, parent, root)

        return self.once(key, make)

    def default_is_built(self) -> bool:
        return self._backend.find(self._key(content("images") / DEFAULT, None)) is not None

    def _key(self, folder: Path, parent: Image | None) -> str:
        script = (_HERE / "build.sh").read_text()
        return digest(
            parent and parent.key, folder_digest(folder), script, self._backend.architecture
        )

    def _built(
        self,
        title: str,
        folder: Path,
        spec: ImageSpec,
        parent: Image | None,
        more: tuple[str, Callable[[Path], None]] | None = None,
    ) -> Image:
        """`more` is the digest of further files for the script, and what puts them in its folder."""
        key = digest(self._key(folder, parent), more[0]) if more else self._key(folder, parent)

        def make() -> Image:
            if self._offline:
                raise not_cached(f"{title} for {self._backend.name}")
            self._backend.try_out()
            lines: list[str] = []

            def watch(line: str) -> dict[str, str]:
                if line.startswith("::set "):
                    name, _, value = line.removeprefix("::set ").strip().partition("=")
                    return {**spec.variables, name: without_credentials(value)}
                lines.append(without_credentials(line.rstrip()))
                activity.update(lines[-1])
                return {}

            doing = f"Building {title} for {self._backend.name}, once"
            with Activity(doing) as activity, Scratch() as scratch:
                _write_context(scratch / "context", folder, spec)
                if more:
                    more[1](scratch / "context" / "files")
                try:
                    base = parent or self._base(spec, watch)
                    return self._backend.build(key, base, scratch / "context", watch)
                except SandboxError as error:
                    raise _failure(f"can't build {title}: {error}", lines) from None

        return self.once(key, make)

    def _base(self, spec: ImageSpec, watch: Callable[[str], object]) -> Image:
        suite, architecture = str(spec.bootstrap), self._backend.architecture
        if not os.environ.get("MLAGENTBENCH_BOOTSTRAP"):
            watch(f"Pulling {spec.base}")
            try:
                return self._backend.pull(spec.base)
            except DownloadError as error:
                _log.warning("Bootstrapping Debian, since %s can't be pulled: %s", spec.base, error)
        key = digest("bootstrap", suite, architecture, system.debian_mirror())

        def make() -> Image:
            with Scratch() as scratch:
                bootstrap(suite, architecture, scratch / "root", watch)
                return self._backend.add_files(key, None, scratch / "root")

        return self.once(key, make)

    def stored(self, key: str) -> Image:
        if image := self._backend.find(key):
            return image
        raise SandboxError("an image was not stored; is the disk full?")

    def once(self, key: str, make: Callable[[], Image]) -> Image:
        """The image `key`, which only the first of all threads and processes makes."""
        if image := self._backend.find(key):
            return image
        with lock(f"{self._backend.name}-{key}"):
            return self._backend.find(key) or make()


def _failure(problem: str, lines: list[str]) -> HostError:
    log = cache("logs") / "build.log"
    log.write_text("\n".join(lines))
    ending = "".join(f"\n  {line}" for line in lines[-12:])
    return HostError(
        f"{problem}.{ending}\nThe whole output is in {log}. The build downloads from the host's "
        "apt, pip and conda-forge mirrors; check that they can be reached."
    )


def _write_context(context: Path, folder: Path, spec: ImageSpec) -> None:
    """Lay out what build.sh expects beside it."""
    shutil.copytree(folder, context / "files", ignore=_IGNORED, copy_function=shutil.copyfile)
    shutil.copy(_HERE / "build.sh", context)
    (context / "ca.pem").write_bytes(system.certificates())
    bundle = f"{BUILD_FOLDER}/ca.pem"
    (context / "apt.conf").write_text(
        f'{system.apt_settings()}Acquire::https::CaInfo "{bundle}";\nAPT::Sandbox::User "root";\n'
    )
    (context / ".condarc").write_text(json.dumps(system.conda_settings()))
    pip = pip_settings()
    indexes = [url for url in pip.indexes if url.startswith("http")]
    proxies = {f"{scheme}_proxy": url for scheme, url in urllib.request.getproxies().items()}
    settings = {
        "PACKAGES": " ".join(spec.packages),
        "SCRIPT": spec.script or "",
        "TOOLS": HOME,
        "DEBIAN_MIRROR": system.debian_mirror() or "",
        "CONDA_FORGE_MIRROR": system.conda_forge_mirror() or "",
        "PIP_INDEX_URL": indexes[0] if indexes else pip.default_index,
        "PIP_EXTRA_INDEX_URL": " ".join(indexes[1:]),
        "PIP_TRUSTED_HOST": " ".join(pip.trusted_hosts),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_ROOT_USER_ACTION": "ignore",
        **dict.fromkeys(CA_VARIABLES, bundle),
        **{name: url for name, url in proxies.items() if name.isidentifier()},
    }
    lines = (f"export {name}={shlex.quote(value)}\n" for name, value in settings.items())
    (context / "settings").write_text("".join(lines))
