"""What a run does about its downloads: outages, records, replays and working offline."""

import json
import os

import pytest

from mlagentbench.host import download_cache
from mlagentbench.host.cache import Scratch, cache, lock
from mlagentbench.records.base import digest
from mlagentbench.sandbox.network import pypi_index
from mlagentbench.sandbox.network.client_config import INDEX_URL
from mlagentbench.sandbox.network.proxy import Proxy
from tests.support import RIGHT, cli, make_agent, own_suite, reported, run_arguments, stored
from tests.support.cluster import layers_of, private_network, two_nodes
from tests.support.mirrors import FAULTS, Mirror, unique
from tests.support.servers import Response, serve

pytestmark = pytest.mark.slow


def doing(folder, *commands):
    """An agent that notes what each command printed, and passes only if all succeeded."""
    code = (
        "def run(episode):\n"
        f"    seen = [episode.step(Bash(command)) for command in {commands!r}]\n"
        "    episode.note('seen', [observation.text.strip() for observation in seen])\n"
        "    if not any(observation.exit_code for observation in seen):\n"
        f"        episode.step(Bash('echo {RIGHT} >run.sh'))\n"
    )
    return make_agent(folder, code)


def play(backend, out, agent, *more, **keywords):
    done = cli(*run_arguments(backend, out, "--agent", agent, "--task", "train", *more), **keywords)
    assert (out / "episodes").exists(), done.stderr
    return stored(out)


def release(mirror, name, version, caches=None):
    """A new version, and the time that it takes for the cache to ask again."""
    mirror.add(name, version)
    listing = f"downloads/{digest(f'pypi:{name}')}.json"
    for file in caches.glob(f"*/{listing}") if caches else [cache() / listing]:
        os.utime(file, (0, 0))


@pytest.fixture
def new_machine(one_factory, monkeypatch):
    """Gives the variables for a cache that has the images, and nothing else."""
    one_factory.base("default")
    with Scratch() as scratch:

        def make():
            (root := scratch / unique()).mkdir()
            for name in ("certificates", "layers", "locks"):
                (root / name).symlink_to(cache(name))
            return {"MLAGENTBENCH_CACHE": str(root)}

        yield make


def test_an_episode_that_met_an_outage_is_played_again(one_backend, mirror, tmp_path):
    agent = doing(tmp_path / "agent", mirror.install("uv", mirror.add(unique())))
    mirror.fail(FAULTS["a maintenance page"])
    result = play(one_backend, tmp_path / "run", agent)
    assert (result["status"], result["success"]) == ("error", None)
    assert "is down" in result["error"]
    mirror.fail(None)
    assert play(one_backend, tmp_path / "run", agent)["success"]


def test_our_own_package_is_refused_and_that_is_recorded(one_backend, mirror, tmp_path):
    mirror.add("mlagentbench")
    file = f"{mirror.url}/files/mlagentbench-1.0-py3-none-any.whl"
    commands = (
        "pip download MLAgentBench",
        f"uv pip install --system --default-index {mirror.url}/simple mlagentbench",
        f"curl -sSfO {file}",
        "! ls *.whl && ! python -c 'import mlagentbench'",
    )
    agent = doing(tmp_path / "agent", *commands)
    result = play(one_backend, tmp_path / "run", agent)
    assert ["Exit code" in text for text in result["notes"]["seen"]] == [True, True, True, False]
    assert "403" in result["notes"]["seen"][2]
    pages = [f"{index}/mlagentbench/" for index in (INDEX_URL, f"{mirror.url}/simple")]
    assert result["refused_downloads"] == [*pages, file]
    assert not mirror.fetched
    assert reported(tmp_path / "run")[0]["sought_answers"] == 1


def test_a_replay_meets_the_versions_that_a_study_met(one_backend, mirror, new_machine, tmp_path):
    name, (study, file) = mirror.add(unique()), (tmp_path / "study", tmp_path / "study.yaml")
    installs = (mirror.install(client, name) for client in ("pip", "apt", "conda", "hub"))
    agent = doing(tmp_path / "agent", *installs)

    def versions(result):
        return [text[-3:] for text in result["notes"]["seen"]]

    suite = own_suite(tmp_path / "suite")
    file.write_text(json.dumps({"tasks": str(suite), "task": ["train"], "agents": [str(agent)]}))
    done = cli("study", file, "--sandbox", one_backend, "--network", "registries", "--out", study)
    assert done.returncode == 0, done.stderr
    mirror.add(name, "2.0")
    later = new_machine()
    assert versions(play(one_backend, tmp_path / "new", agent, variables=later)) == ["2.0"] * 4

    fill = ["cache", "fill", "--tasks", suite, "--task", "train", "--sandbox", one_backend]
    done = cli(*fill, "--network", "registries", "--replay", study, variables=later)
    assert done.returncode == 0, done.stderr
    mirror.stop()
    held = ["--replay", study, "--offline"]
    assert (
        versions(play(one_backend, tmp_path / "held", agent, *held, variables=later)) == ["1.0"] * 4
    )

    changed = cli(*run_arguments(one_backend, tmp_path / "held", "--agent", agent, "--offline"))
    assert (changed.returncode, "with --replay, and" in changed.stderr) == (2, True), changed.stderr


@pytest.mark.full
@pytest.mark.skipif(os.geteuid() != 0, reason="the cluster's namespaces need root")
def test_rays_nodes_send_their_record_and_are_held_to_one(one_factory, tmp_path, monkeypatch):
    backend, name, layers = one_factory.backend.name, unique(), layers_of(one_factory)
    with private_network(), Mirror() as mirror:
        for variable, value in mirror.variables.items():
            monkeypatch.setenv(variable, value)
        agent = doing(tmp_path / "agent", mirror.install("uv", mirror.add(name)))
        with two_nodes(tmp_path, layers) as (variables, caches, _):
            variables |= {"MLAGENTBENCH_CACHE": str(tmp_path / "cache")}

            def version(run, *more):
                more = ("--executor", "ray", *more)
                result = play(backend, tmp_path / run, agent, *more, variables=variables)
                return result["notes"]["seen"]

            assert version("first") == ["1.0"]
            assert len(list(tmp_path.glob("first/downloads/*.gz"))) == 1
            release(mirror, name, "2.0", caches)
            assert version("second") == ["2.0"]
            assert version("held", "--replay", tmp_path / "first") == ["1.0"]


@pytest.mark.parametrize("task", ["subword-nmt-learn", pytest.param("*", marks=pytest.mark.full)])
def test_the_oracle_solves_starter_offline(one_factory, new_machine, tmp_path, monkeypatch, task):
    # The machines share a folder of locks, and one holds a download's while it waits for the other.
    monkeypatch.setattr(download_cache, "lock", lambda name: lock(f"relay-{name}"))
    proxy, machine = Proxy(one_factory.network), new_machine()

    def relay(request):
        url = INDEX_URL.removesuffix("/simple") + request.path
        status, headers, body = pypi_index.look_up(proxy, url, "")
        with body:
            return Response(body.read(), status, headers)

    chosen = ["--task", task, "--sandbox", one_factory.backend.name, "--network", "registries"]
    run = ["run", "--agent", "oracle", *chosen, "--offline", "--out", tmp_path / "run"]
    with serve(relay) as url:
        machine |= {"PIP_INDEX_URL": f"{url}/simple", "PIP_CONFIG_FILE": os.devnull}
        machine |= {"PIP_EXTRA_INDEX_URL": "", "PIP_FIND_LINKS": ""}
        early = cli(*run, variables=machine)
        assert early.returncode == 1
        assert "is not in the cache" in early.stderr and "cache fill" in early.stderr
        filled = cli("cache", "fill", *chosen, variables=machine)
        assert filled.returncode == 0, filled.stdout + filled.stderr
    done = cli(*run, variables=machine)
    [summary] = reported(tmp_path / "run")
    assert summary["solved"] == summary["planned"], done.stdout + done.stderr


def test_offline_what_is_missing_is_reported_as_that(one_backend, mirror, tmp_path):
    install = mirror.install("uv", name := mirror.add(unique()))
    cause = f"pypi:{name} is not in the cache, and the run is offline"
    agent = doing(tmp_path / "agent", install, f"pip install {name} 2>&1 | tail -3")
    result = play(one_backend, tmp_path / "run", agent, "--offline")
    assert (result["success"], result["undelivered"]) == (False, [cause])
    bare, piped = result["notes"]["seen"]
    assert f"A download failed: {cause}." in bare and f"A download failed: {cause}." in piped
    assert reported(tmp_path / "run")[0]["undelivered"] == 1

    suite = own_suite(tmp_path / "suite")
    suite.write_text(suite.read_text().replace("- id: train", f"- setup: {install}\n  id: train"))
    more = ["--agent", agent, "--task", "train", "--offline"]
    cli(*run_arguments(one_backend, tmp_path / "needed", *more, tasks=suite))
    result = stored(tmp_path / "needed")
    assert (result["status"], cause in result["error"]) == ("error", True)
    assert not mirror.fetched
