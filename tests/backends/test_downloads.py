"""The real clients in a sandbox, with a mirror on loopback. tests/unit has the table of outages."""

import pytest

from mlagentbench import Bash, InfrastructureError
from tests.support import bash, own_suite, status, submit
from tests.support.mirrors import FAULTS, Mirror, unique, wheel
from tests.support.servers import Response

slow = pytest.mark.slow
REGISTRIES = ["pip", "apt", "conda", "hub"]


@pytest.mark.parametrize(
    "client", ["uv", "hub", *(pytest.param(name, marks=slow) for name in ("pip", "apt", "conda"))]
)
def test_a_file_is_fetched_once_for_all_episodes(start_one, mirror, client):
    name = mirror.add(unique())
    for _ in range(2):
        assert bash(start_one(), mirror.install(client, name)).strip().endswith("1.0")
    assert [count for path, count in mirror.fetched.items() if name in path] == [1]


@pytest.fixture
def hub_mirror(monkeypatch):
    """The client itself comes from the real index."""
    with Mirror() as mirror:
        monkeypatch.setenv("HF_ENDPOINT", mirror.variables["HF_ENDPOINT"])
        yield mirror


@slow
def test_the_hubs_own_client_is_served_from_the_cache(start_one, hub_mirror):
    mirror, env = hub_mirror, start_one()
    repo = f"someone/{mirror.add(unique())}"
    bash(env, "uv pip install -q --system huggingface_hub")
    for home in "ab":
        assert repo in bash(env, f"cat $(HF_HOME=/tmp/{home} hf download -q {repo} config.json)")
    assert [count for path, count in mirror.fetched.items() if repo in path] == [1]
    assert status(env, "hf download someone/nothing config.json")


@slow
@pytest.mark.parametrize(
    ("client", "fault"),
    [
        pytest.param(client, fault, marks=[pytest.mark.full] * (row != column))
        for row, client in enumerate(REGISTRIES)
        for column, fault in enumerate(
            [
                "404 for everything",
                "503 for the files",
                "a maintenance page",
                "files cut short",
                "403 for everything",
            ]
        )
    ],
)
def test_an_outage_is_waited_out_and_then_is_not_the_agents_failure(
    start_one, mirror, client, fault
):
    install = mirror.install(client, mirror.add(unique()))
    env = start_one()
    mirror.fail(FAULTS[fault])
    with pytest.raises(InfrastructureError, match="is down"):
        status(env, install)
    env.reset(options={"task": "train"})
    mirror.fail(FAULTS[fault], times=2)
    assert bash(env, install).strip().endswith("1.0")


@slow
def test_an_outage_during_grading_is_not_the_agents_failure(start_one, mirror):
    env = start_one()
    mirror.fail(FAULTS["503 for the files"])
    with pytest.raises(InfrastructureError, match="is down"):
        submit(env, mirror.install("uv", mirror.add(unique())))


@slow
def test_asking_for_what_does_not_exist_is_the_agents_failure(start_one, mirror):
    env, url = start_one(), mirror.url
    for client in REGISTRIES:
        assert status(env, mirror.install(client, "nothing"))
    for path in ("debian/pool/no_1_all.deb", "conda/no/noarch/no-1-0.conda", "files/no-1.tar.gz"):
        assert "404" in bash(env, f"! curl -sSf {url}/{path}")
    assert submit(env, "pip install nothing")["success"] is False


@slow
@pytest.mark.parametrize("needed", [False, True])
def test_one_broken_file_is_ours_only_if_the_tasks_setup_needs_it(
    start_one, mirror, tmp_path, needed
):
    broken, sound = mirror.add(unique()), mirror.add(unique())
    mirror.fail(lambda reply, _: Response(status=503) if reply.body == wheel(broken) else reply)
    suite, setup = own_suite(tmp_path / "suite"), mirror.install("uv", broken if needed else sound)
    suite.write_text(suite.read_text().replace("- id: train", f"- setup: {setup}\n  id: train"))
    env = start_one(tasks=suite)
    assert "A download failed: " in env.step(Bash(mirror.install("uv", broken)))[0]
    if needed:
        with pytest.raises(InfrastructureError, match="the setup of train can't download"):
            submit(env, "true")
    else:
        assert submit(env, "true")["success"] is False
