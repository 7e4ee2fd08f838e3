"""Downloads from real sandboxes, from servers that these tests start on loopback."""

import base64
import hashlib
import random
import ssl
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import trustme

from tests.support import bash, cli, make_agent, run_arguments, status, stored
from tests.support.mirrors import wheel
from tests.support.servers import Response, serve

CURL = "curl --silent --show-error --fail --noproxy ''"


@pytest.fixture
def site():
    """Answers with the request's body, or else with a word."""
    asked = []
    with serve(lambda request: asked.append(request) or Response(request.body or "served")) as url:
        yield url, asked


@pytest.fixture
def authority(tmp_path):
    """A company's own authority: its file, and a server's context."""
    ca, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    ca.issue_cert("127.0.0.1").configure_cert(context)
    (tmp_path / "ca.pem").write_bytes(ca.cert_pem.bytes() + ca.private_key_pem.bytes())
    return str(tmp_path / "ca.pem"), context


@pytest.mark.parametrize("network", ["public", "registries", "none"])
def test_the_hosts_loopback_is_refused(start, site, network):
    url, asked = site
    env, port = start(network=network), url.rpartition(":")[2]
    for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"):
        for how in ("", "--proxytunnel"):
            assert "403" in bash(env, f"! {CURL} {how} http://{host}:{port}/")
    assert status(env, f"curl --silent {url}") == 7
    assert asked == []


def test_the_sandbox_has_no_interface_but_loopback(env):
    assert bash(env, "tail -n +2 /proc/net/route | wc -l") == "0\n"


def test_an_allowed_host_is_reached_and_only_on_its_port(start, site):
    with serve(lambda _: Response("other")) as other:
        env = start(allow_hosts=[site[0].removeprefix("http://")])
        for command in (CURL, f"{CURL} --proxytunnel", "curl --silent", "wget -qO-"):
            assert bash(env, f"{command} {site[0]}") == "served"
        assert "403" in bash(env, f"! {CURL} {other}")


def test_none_allows_nothing_at_all(start, site):
    env = start(network="none", allow_hosts=["127.0.0.1"])
    assert "403" in bash(env, f"! {CURL} {site[0]}")
    assert status(env, "pip install --retries 0 iniconfig") == 1
    assert site[1] == []


def test_large_bodies_cross_intact_while_a_connection_is_stalled(start, site):
    big = random.Random(0).randbytes(12_000_000)
    with serve(lambda _: Response(big)) as url:
        env = start(allow_hosts=["127.0.0.1"])
        bash(env, f"{CURL} {url} | sleep 600 &")
        echoed = bash(
            env, f"{CURL} {url} | {CURL} -H Expect: --data-binary @- {site[0]} | sha256sum"
        )
    assert echoed.split()[0] == hashlib.sha256(big).hexdigest()


def test_hosts_are_recorded_with_the_result(one_backend, site, tmp_path):
    command = f"{CURL} {site[0]}; {CURL} {site[0].replace('127.0.0.1', 'localhost')}"
    agent = make_agent(tmp_path / "agent", f"def run(episode): episode.step(Bash({command!r}))")
    more = ["--agent", agent, "--task", "train", "--allow-host", "127.0.0.1"]
    cli(*run_arguments(one_backend, tmp_path / "run", *more))
    result = stored(tmp_path / "run")
    assert (result["hosts"], result["refused_hosts"]) == ({"127.0.0.1": 1}, {"localhost": 1})


def test_the_hosts_authority_is_trusted_and_its_key_stays_out(start, authority, monkeypatch):
    monkeypatch.setenv("PIP_CERT", authority[0])
    with serve(lambda _: Response("served"), authority[1]) as url:
        env = start(allow_hosts=[url])
        fetch = (
            f"python -c 'import urllib.request as u; print(u.urlopen(\"{url}\").read().decode())'"
        )
        assert bash(env, f"{CURL} {url}; wget -qO- {url}; {fetch}") == "served" * 3 + "\n"
    assert status(env, "grep -q PRIVATE $SSL_CERT_FILE") == 1


def test_pip_uses_the_companys_mirror_and_each_file_is_fetched_once(start, authority, monkeypatch):
    name, downloads = f"p{uuid.uuid4().hex}", []
    file = f"{name}-1.0-py3-none-any.whl"

    def mirror(request):
        if (
            request.headers.get("Authorization")
            != "Basic " + base64.b64encode(b"me:hunter22").decode()
        ):
            return Response(status=401)
        if request.path == f"/simple/{name}/":
            return Response(f'<a href="{url}/files/{file}">{file}</a>')
        downloads.append(request.path)
        return Response(wheel(name))

    with serve(mirror, authority[1]) as url:
        monkeypatch.setenv("PIP_CERT", authority[0])
        monkeypatch.setenv("PIP_INDEX_URL", url.replace("://", "://me:hunter22@") + "/simple")
        envs = [start(), start()]
        with ThreadPoolExecutor() as pool:
            list(
                pool.map(
                    lambda env: bash(env, f"pip install {name} && python -c 'import {name}'"), envs
                )
            )
    assert downloads == [f"/files/{file}"]
    assert status(envs[0], "env | grep -rq hunter22 - /etc") == 1


def test_the_hosts_find_links_and_constraints_are_honoured(start_one, tmp_path, monkeypatch):
    for version in ("1.0", "2.0"):
        (tmp_path / f"mine-{version}-py3-none-any.whl").write_bytes(wheel("mine", version))
    (tmp_path / "constraints.txt").write_text("Mine<2  # too new\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("PIP_CONSTRAINT", str(tmp_path / "constraints.txt"))
    env = start_one()
    assert (
        bash(env, "pip install -q mine && python -c 'import mine; print(mine.VERSION)'") == "1.0\n"
    )
    index = "http://127.0.0.1:3128/simple"
    for path in (
        "/",
        "/mine/constraints.txt",
        "/mine/..%2Fconstraints.txt",
        "/other/mine-1.0-py3-none-any.whl",
    ):
        assert "404" in bash(env, f"! curl -sSf {index}{path}")
    assert "405" in bash(env, f"! curl -sSf -X PUT -d x {index}/mine/mine-1.0-py3-none-any.whl")


def test_the_hosts_own_proxy_is_used(start_one, site, monkeypatch):
    env = start_one(allow_hosts=["127.0.0.2"])
    monkeypatch.setenv("http_proxy", site[0].replace("://", "://me:pw@"))
    assert bash(env, f"{CURL} http://127.0.0.2:9/file") == "served"
    [request] = site[1]
    assert (request.path, request.headers["Proxy-Authorization"]) == (
        "http://127.0.0.2:9/file",
        "Basic bWU6cHc=",
    )
