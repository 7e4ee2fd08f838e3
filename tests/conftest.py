import functools
import os
import shutil

import gymnasium
import pytest
from hypothesis import settings

from mlagentbench.records.errors import HostError
from mlagentbench.sandbox.backends.registry import BACKENDS, open_backend
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from tests.support import CASES
from tests.support.mirrors import Mirror
from tests.support.servers import ScriptedModel, serve

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Tests reach package registries and their own servers, and no container registry.
if shutil.which("mmdebstrap"):
    os.environ.setdefault("MLAGENTBENCH_BOOTSTRAP", "1")
for name in [name for name in os.environ if name.endswith("_API_KEY")]:
    del os.environ[name]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for name, marks in ("slow", ["slow"]), ("full", ["slow", "full"]):
            marked = item.get_closest_marker(f"{name}_in_containers")
            for mark in marks if marked and item.callspec.params["backend"] == "docker" else ():
                item.add_marker(mark)
        if item.get_closest_marker("full"):
            item.add_marker("slow")


@functools.cache
def _problem(name):
    try:
        open_backend(name)
    except HostError as error:
        return str(error)
    return None


def require(name):
    if problem := _problem(name):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name}: {problem}")
    return name


@functools.cache
def _factory(name):
    return SandboxFactory(SandboxOptions(sandbox=name, network="registries"))


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request):
    """Each back end in turn. In CI, a missing one is a failure."""
    return require(request.param)


@pytest.fixture(scope="session")
def one_backend():
    """The quickest back end that works, for tests of what doesn't depend on it."""
    return require("docker" if _problem("bwrap") and not os.environ.get("CI") else "bwrap")


@pytest.fixture
def factory(backend):
    return _factory(backend)


@pytest.fixture
def one_factory(one_backend):
    return _factory(one_backend)


def _environments(name):
    made = []

    def make(task="train", tasks=CASES / "grader/tasks.yaml", **keywords):
        keywords = {"sandbox": name, "network": "registries", **keywords}
        made.append(gymnasium.make("mlagentbench:MLAgentBench-v0", tasks=tasks, **keywords))
        made[-1].reset(options={"task": task})
        return made[-1]

    yield make
    for env in made:
        env.close()


@pytest.fixture
def start(backend):
    """Makes environments that have been reset, on each back end."""
    yield from _environments(backend)


@pytest.fixture
def start_one(one_backend):
    yield from _environments(one_backend)


@pytest.fixture
def env(start):
    return start()


@pytest.fixture
def mirror(one_factory, monkeypatch):
    """The host's mirror of every registry. The image is built first, from the real ones."""
    one_factory.base("default")
    with Mirror() as mirror:
        for name, value in mirror.variables.items():
            monkeypatch.setenv(name, value)
        yield mirror


@pytest.fixture
def model():
    scripted = ScriptedModel()
    with serve(scripted) as url:
        scripted.url = f"{url}/v1"
        yield scripted
