"""The host's side of downloads, with a mirror on loopback and no sandbox."""

import bz2
import gzip
import lzma
import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from mlagentbench.host import download_cache, store
from mlagentbench.host.bodies import check_body
from mlagentbench.host.cache import cache, remove, sweep_scratch
from mlagentbench.host.download_cache import DownloadCache
from mlagentbench.host.download_record import DownloadRecord, Replay
from mlagentbench.host.mirrors import pip, pypi
from mlagentbench.records.errors import TRIES, DownloadError, InputError, Undelivered
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.network import client_config, pypi_index
from mlagentbench.sandbox.network.policy import Endpoint, Policy
from mlagentbench.sandbox.network.proxy import Network, Proxy
from mlagentbench.sandbox.network.upstream import Refused
from mlagentbench.sandbox.options import SandboxOptions
from tests.support.mirrors import FAULTS, Mirror, wheel
from tests.support.servers import Response

ADDRESSES = {
    "pip": ["simple/{name}/", "simple/{name}/{name}-{version}-py3-none-any.whl"],
    "apt": ["debian/dists/bookworm/InRelease", "debian/pool/{name}_{version}_all.deb"],
    "conda": [
        "conda/conda-forge/noarch/repodata.json",
        "conda/conda-forge/noarch/{name}-{version}-0.tar.bz2",
    ],
    "hub": ["hub/someone/{name}/resolve/main/config.json"],
}
"""What each registry's client asks for. The last is the file."""
each_registry = pytest.mark.parametrize("registry", ADDRESSES)
each_fault = pytest.mark.parametrize("fault", FAULTS)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MLAGENTBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(download_cache, "_PAUSE_SECONDS", 0)


@pytest.fixture
def mirror(monkeypatch):
    usual = pip.pip_settings()
    with Mirror() as mirror:
        mirror.add("demo")
        for name, value in mirror.variables.items():
            monkeypatch.setenv(name, value)
        # To ask pip for these would take longer than the test.
        indexes = (f"{mirror.url}/simple",)
        settings = replace(usual, indexes=indexes, find_links=(), constraints={}, proxy=None)
        monkeypatch.setattr(pip, "_read", lambda _: settings)
        monkeypatch.setattr(client_config.system, "_conda_files", dict)
        yield mirror


class Episode:
    """Asks a proxy as a sandbox's clients would."""

    def __init__(self, mirror, **keywords):
        here = (Endpoint.parse(mirror.url),)
        defaults = [f"{mirror.url}/debian/dists/bookworm/InRelease", f"{mirror.url}/conda"]
        network = Network(Policy("registries", here, here), DownloadCache(**keywords), defaults)
        self.proxy, self._mirror = Proxy(network), mirror

    def get(self, path):
        """The body, or None for a refusal."""
        url = f"{self._mirror.url}/{path}"
        if page := pypi_index.look_up(self.proxy, url, ""):
            with page[2] as body:
                return body.read() if page[0] == 200 else None
        download, file = self.proxy.network.registries.get(url, self.proxy.get, body=True)
        return file.read_bytes() if download.status == 200 else None

    def install(self, registry, name="demo", version="1.0"):
        return [self.get(path.format(name=name, version=version)) for path in ADDRESSES[registry]]


def time_passes():
    for file in cache("downloads").iterdir():
        os.utime(file, (0, 0))
    pypi._shared.clear()


def forget_everything():
    remove(cache())
    pypi._shared.clear()


@each_registry
def test_episodes_that_ask_at_once_have_a_file_fetched_once(mirror, registry):
    with ThreadPoolExecutor() as pool:
        got = list(pool.map(lambda _: Episode(mirror).install(registry), range(3)))
    time_passes()
    assert all(got[0]) and got == [Episode(mirror).install(registry)] * 3
    assert list(mirror.fetched.values()) == [1]


@each_fault
@each_registry
def test_an_outage_is_an_infrastructure_error_and_leaves_nothing_cached(mirror, registry, fault):
    episode = Episode(mirror)
    mirror.fail(FAULTS[fault])
    with pytest.raises(DownloadError):
        episode.install(registry)
    with pytest.raises(DownloadError, match="is down"):
        episode.proxy.check()
    mirror.fail(None)
    after = episode.install(registry)
    forget_everything()
    assert all(after) and after == Episode(mirror).install(registry)


@each_fault
@each_registry
def test_a_mirror_that_recovers_is_served(mirror, registry, fault):
    right = Episode(mirror).install(registry)
    for times in range(1, TRIES):
        forget_everything()
        mirror.fail(FAULTS[fault], times)
        episode = Episode(mirror)
        assert (episode.install(registry), episode.proxy.check()) == (right, [])


@each_registry
def test_a_mirror_that_has_stopped_is_an_outage_only_for_what_is_not_cached(mirror, registry):
    right, episode = Episode(mirror).install(registry), Episode(mirror)
    mirror.add("other")
    mirror.stop()
    time_passes()
    assert episode.install(registry) == right
    with pytest.raises(DownloadError, match="is down"):
        episode.install(registry, "other")


@pytest.mark.parametrize(
    "path",
    [
        *(paths[-1].format(name="nothing", version="1.0") for paths in ADDRESSES.values()),
        "simple/nothing/",
        "simple/demo/demo-9.0-py3-none-any.whl",
        "debian/dists/made-up/InRelease",
        f"debian/dists/bookworm/by-hash/SHA256/{'0' * 64}",
        "conda/made-up/noarch/repodata.json",
        "hub/api/models/made/up",
        "elsewhere/dists/x/InRelease",
    ],
)
def test_what_does_not_exist_is_refused_and_is_no_outage(mirror, path):
    episode = Episode(mirror)
    assert (episode.get(path), episode.proxy.check()) == (None, [])


@each_registry
@pytest.mark.parametrize("fault", ["503 for the files", "files stored short"])
def test_one_broken_file_is_undelivered_and_is_no_outage(mirror, registry, fault):
    broken, episode = Episode(mirror).install(registry)[-1], Episode(mirror)
    forget_everything()
    mirror.fail(lambda reply, file: FAULTS[fault](reply, file) if reply.body == broken else reply)
    with pytest.raises(Undelivered):
        episode.install(registry)
    [cause] = episode.proxy.check()
    assert "demo" in cause
    assert (episode.proxy.undelivered, episode.proxy.check()) == ([cause], [])


def test_an_index_that_withholds_its_newest_pip_is_not_down(mirror):
    mirror.add("pip", "2.0")
    withheld = (wheel("pip", "2.0"), wheel("demo"))
    mirror.fail(lambda reply, _: Response(status=403) if reply.body in withheld else reply)
    with pytest.raises(Undelivered):
        Episode(mirror).install("pip")


def test_a_model_that_the_cache_has_no_room_for_is_not_fetched(mirror, monkeypatch):
    monkeypatch.setenv(store.LIMIT_VARIABLE, "1e-8")
    with pytest.raises(Undelivered, match="no such room"):
        Episode(mirror).install("hub")
    assert not mirror.fetched


def test_a_disk_that_fails_is_an_infrastructure_error(mirror, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    episode = Episode(mirror)
    monkeypatch.setattr(store, "add_file", full)
    with pytest.raises(DownloadError):
        episode.install("apt")
    with pytest.raises(DownloadError, match="No space left"):
        episode.proxy.check()


def zstandard(data):
    """A frame with a checksum, of one block as it is and one of a repeated byte."""
    blocks = (len(data) << 3).to_bytes(3, "little") + data + b"\x53\0\0x"
    return b"\x28\xb5\x2f\xfd\x04\x58" + blocks + b"sum!"


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.tar.gz", gzip.compress),
        ("a.tar.bz2", bz2.compress),
        ("Packages.xz", lzma.compress),
        ("repodata.json.zst", zstandard),
        ("repodata.json", lambda data: b'{"a": "%s"}\n' % data.hex().encode()),
        ("a.whl", lambda _: wheel("a")),
    ],
)
def test_a_part_of_a_file_is_known_without_its_hash(tmp_path, name, pack):
    file = tmp_path / name
    for size in range(500, 510):
        file.write_bytes(data := pack(random.Random(size).randbytes(size)))
        check_body(f"/{name}", file)
    for length in (0, 4, len(data) // 2, len(data) - 2):
        file.write_bytes(data[:length])
        with pytest.raises(DownloadError):
            check_body(f"/{name}", file)


@each_registry
def test_a_damaged_file_is_fetched_again(mirror, registry):
    right = Episode(mirror).install(registry)
    for data in cache("store").glob("*/data"):
        data.write_bytes(b"rot" + data.read_bytes()[3:])
    assert Episode(mirror).install(registry) == right
    for file in [*cache("store").glob("*/data"), *cache("downloads").iterdir()]:
        file.unlink() if file.name == "data" else file.write_text("{")
    assert Episode(mirror).install(registry) == right


def recorded(mirror, registry, run):
    episode = Episode(mirror)
    served = episode.install(registry)
    run.mkdir(parents=True)
    DownloadRecord(run).add(episode.proxy.served.values(), {})
    return served


@each_registry
def test_a_replay_on_another_machine_meets_what_was_recorded(mirror, registry, tmp_path):
    then = recorded(mirror, registry, tmp_path / "study/run")
    mirror.add("demo", "2.0")
    for folder in ("study/run", "study"):
        forget_everything()
        assert Episode(mirror).install(registry) != then
        assert Episode(mirror, replay=Replay(tmp_path / folder)).install(registry) == then


def test_a_replay_serves_what_it_does_not_name_as_it_is_now(mirror, tmp_path):
    recorded(mirror, "pip", tmp_path / "run")
    mirror.add("other")
    assert all(Episode(mirror, replay=Replay(tmp_path / "run")).install("pip", "other"))


def test_a_recorded_file_that_has_changed_is_an_infrastructure_error(mirror, tmp_path):
    recorded(mirror, "pip", tmp_path / "run")
    forget_everything()
    mirror.add_file("demo", "demo-1.0-py3-none-any.whl", wheel("another"))
    episode = Episode(mirror, replay=Replay(tmp_path / "run"))
    with pytest.raises(DownloadError):
        episode.install("pip")
    with pytest.raises(DownloadError, match="its registry no longer has it"):
        episode.proxy.check()


def test_a_record_has_each_download_once_and_outlives_a_cut_line(mirror, tmp_path):
    recorded(mirror, "pip", run := tmp_path / "run")
    with (file := run / "downloads/record.jsonl").open("a") as stream:
        stream.write('{"name": "cut')
    episode = Episode(mirror)
    episode.install("pip"), episode.install("apt")
    DownloadRecord(run).add(episode.proxy.served.values(), {})
    assert Replay(run).downloads == episode.proxy.served
    assert len(file.read_text().splitlines()) == 4


def test_a_damaged_record_cannot_be_replayed(mirror, tmp_path):
    recorded(mirror, "pip", run := tmp_path / "run")
    whole = (file := run / "downloads/record.jsonl").read_text()
    file.write_text(whole + '\n{"name": "cut')
    assert len(Replay(run).downloads) == 2
    file.write_text(f"{whole}junk\n")
    with pytest.raises(InputError, match=r"line 3 of .*record\.jsonl is damaged"):
        Replay(run)


def test_a_folder_with_no_record_cannot_be_replayed(tmp_path):
    with pytest.raises(InputError, match=r"--replay: .* is not a run"):
        Replay(tmp_path)


@each_registry
def test_offline_the_cache_is_served_and_what_it_lacks_is_named(mirror, registry):
    right = Episode(mirror).install(registry)
    mirror.add("other")
    mirror.fail(lambda *_: pytest.fail("the mirror was asked"))
    time_passes()
    episode = Episode(mirror, offline=True)
    assert episode.install(registry) == right
    with pytest.raises(Undelivered):
        episode.install(registry, "other")
    [cause] = episode.proxy.check()
    assert "other" in cause and cause.endswith("is not in the cache, and the run is offline")


def test_offline_an_installer_is_led_to_the_version_that_is_cached(mirror):
    mirror.add("demo", "2.0")
    Episode(mirror).install("pip")
    episode = Episode(mirror, offline=True)
    page, _ = episode.install("pip")
    assert [b"yanked" in line for line in page.splitlines()[1:3]] == [False, True]
    assert episode.proxy.check() == []
    episode.get("simple/demo/")
    assert "no fitting version of demo is in the cache" in episode.proxy.check()[0]


@pytest.mark.parametrize(
    ("path", "refused"),
    [
        ("packages/ab/mlagentbench-0.2.0-py3-none-any.whl", True),
        ("packages/ab/MLAgentBench-0.2.0.tar.gz?download=1", True),
        ("packages/%6Dlagentbench-0.2.0-py3-none-any.whl.metadata", True),
        ("conda-forge/noarch/mlagentbench-0.2.0-pyhd8ed1ab_0.conda", True),
        ("datasets/super-dainiu/ml-bench/resolve/main/README.md", True),
        ("api/datasets/super-dainiu/ML-Bench", True),
        ("rows?dataset=super-dainiu%2Fml-bench&split=full", True),
        ("teams/mlagentbench/simple/numpy/numpy-2.2.6.tar.gz", False),
        ("packages/mlagentbench_extras-1.0-py3-none-any.whl", False),
        ("packages/not-mlagentbench-1.0.tar.gz", False),
        ("api/models?search=mlagentbench", False),
        ("someone/mlagentbench-7b/resolve/main/config.json", False),
        ("datasets/super-dainiu/ml-bench-notes", False),
    ],
)
def test_only_an_address_that_holds_our_answers_is_refused(path, refused):
    proxy = Proxy(Network(Policy("none"), DownloadCache(), []))
    url = f"https://mlagentbench.example/{path}"
    try:
        proxy.refuse_answers(url)
    except Refused:
        assert (refused, proxy.refused_downloads) == (True, [url])
    else:
        assert (refused, proxy.refused_downloads) == (False, [])


def test_our_page_on_the_index_is_refused_and_its_neighbours_is_not(mirror):
    for name in ("mlagentbench", "mlagentbench-extras"):
        mirror.add_file(name, f"{name.replace('-', '_')}-1.0-py3-none-any.whl", b"PK")
    with pytest.raises(Refused):
        Episode(mirror).get("simple/MLAgentBench/")
    assert Episode(mirror).get("simple/mlagentbench-extras/")


def put(name, kilobytes=100):
    return store.entry(name, lambda path: path.write_bytes(os.urandom(kilobytes << 10)), bool)


def test_the_store_drops_what_has_gone_unused_for_longest(monkeypatch):
    monkeypatch.setenv(store.LIMIT_VARIABLE, str(350 / 2**20))
    for used, name in enumerate("abc"):
        os.utime(put(name).parent, (used, used))
    store.find("a")
    put("d")
    assert sorted(os.listdir(cache("store"))) == ["a", "c", "d"]
    put("e", 400)
    assert sorted(os.listdir(cache("store"))) == ["a", "d", "e"], "those in use are kept"


@pytest.mark.parametrize("text", ["0", "-1", "nan", "50GB"])
def test_a_bad_limit_is_refused_before_any_work(monkeypatch, text):
    monkeypatch.setenv(store.LIMIT_VARIABLE, text)
    with pytest.raises(InputError, match=f"MLAGENTBENCH_CACHE_GB is '{text}'; set it to a pos"):
        SandboxFactory(SandboxOptions())


def test_a_kill_in_the_middle_of_filling_leaves_nothing_in_use():
    code = (
        "import os\nfrom mlagentbench.host import store\n"
        "store.entry('a', lambda path: (path.write_text('half'), os.kill(os.getpid(), 9)), bool)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert (os.listdir(cache("store")), sweep_scratch()) == ([], 1)
    assert put("a").stat().st_size == 100 << 10
