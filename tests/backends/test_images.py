import hashlib
import json
import re
import uuid

import pytest

from mlagentbench import Bash, InputError, IPython
from mlagentbench.records.errors import DownloadError, HostError
from mlagentbench.sandbox.backends.bwrap import oci
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.tasks.ml_bench.catalogue import catalogue
from tests.support import RIGHT, bash, status, submit, tiny_task
from tests.support.servers import Response, serve
from tests.unit.test_sources import archive


def test_the_default_image_has_the_tools_and_no_ml_package(env):
    bash(
        env,
        "for tool in python pip git curl wget ps apt-get conda; do command -v $tool || exit; done",
    )
    bash(env, "python -m venv /tmp/v && /tmp/v/bin/pip install iniconfig==2.0.0")
    assert status(env, "python -c 'import numpy'") == 1


@pytest.mark.slow
def test_apt_installs_packages_that_change_owners(env):
    bash(
        env, "sudo apt-get update && sudo apt-get install fontconfig-config openssh-client jq", 600
    )
    assert submit(env, f"jq -n 1 && {RIGHT}")["success"]


@pytest.mark.slow
@pytest.mark.full_in_containers
def test_conda_gives_an_old_python_that_the_kernel_does_not_follow(env):
    bash(env, "conda create -q -n old python=3.7", 600)
    assert "3.7" in bash(env, "conda activate old && python -V")
    assert env.step(IPython("import sys; sys.version_info[:2]"))[0] == "(3, 11)\n"
    assert submit(env, f"source activate old && python -V | grep 3.7 && {RIGHT}")["success"]


def test_an_image_folder_is_built_again_only_when_it_changes(factory, tmp_path):
    def build(text):
        (tmp_path / "image.yaml").write_text(
            "{base: default, script: setup.sh, variables: {MINE: set}}"
        )
        (tmp_path / "setup.sh").write_text(f"echo {text} > /made")
        return SandboxFactory(SandboxOptions(sandbox=factory.backend.name)).base(str(tmp_path))

    first = build("one")
    assert first.variables["MINE"] == "set"
    assert build("one") == first != build("two")


def test_a_set_up_runs_once_and_each_sandbox_gets_its_own_copy(factory):
    task = tiny_task(setup=f"echo $RANDOM$RANDOM > made # {uuid.uuid4()}")
    seen = set()
    for each in (
        factory,
        SandboxFactory(SandboxOptions(sandbox=factory.backend.name, network="none")),
    ):
        with each.start(task, set_up=True) as sandbox:
            seen.add(sandbox.run(Bash("cat made && rm made && echo $BASH_ENV"), 60))
    [outcome] = seen
    assert outcome.exit_code == 0 and "shell.sh" in outcome.output


def test_a_failed_build_shows_its_output(factory, tmp_path):
    (tmp_path / "image.yaml").write_text("{base: default, script: setup.sh}")
    (tmp_path / "setup.sh").write_text("echo it-went-wrong; exit 3")
    with pytest.raises(HostError, match=r"(?s)status 3.*it-went-wrong"):
        factory.base(str(tmp_path))


def test_an_unknown_image_is_bad_input(factory):
    with (
        serve(lambda _: Response(status=404)) as url,
        pytest.raises(InputError, match="can't be pulled"),
    ):
        factory.base(f"{url.removeprefix('http://')}/missing:1")


@pytest.fixture
def container_registry():
    """Serves demo:1, a two-layer image, to those who have fetched a token."""
    blobs = {}

    def store(data):
        blobs[digest := f"sha256:{hashlib.sha256(data).hexdigest()}"] = data
        return {"digest": digest}

    lower = archive(("etc/kept", b"1"), ("etc/gone", b"2"), ("dir/old", b"3"), ("lib", "/usr/lib"))
    upper = archive(
        ("etc/.wh.gone", b""), ("dir/new", b"4"), ("dir/.wh..wh..opq", b""), ("lib/so", b"5")
    )
    config = store(
        json.dumps({"os": "linux", "architecture": "amd64", "config": {"Env": ["A=b=c"]}}).encode()
    )
    manifest = store(
        json.dumps({"config": config, "layers": [store(lower), store(upper)]}).encode()
    )
    variants = [("arm64", {"digest": "sha256:0"}), ("amd64", manifest)]
    listed = [
        {**entry, "platform": {"os": "linux", "architecture": name}} for name, entry in variants
    ]
    blobs["1"] = json.dumps({"manifests": listed}).encode()

    def answer(request):
        if request.path.startswith("/token?"):
            return Response({"token": "ok"})
        if request.headers.get("Authorization") != "Bearer ok":
            return Response(
                status=401, headers={"WWW-Authenticate": f'Bearer realm="{url}/token",scope="s"'}
            )
        return Response(blobs[request.path.rpartition("/")[2]])

    with serve(answer) as url:
        yield f"{url.removeprefix('http://')}/demo:1", blobs


def test_an_image_is_pulled_with_no_engine(container_registry, tmp_path):
    root = tmp_path / "root"
    assert oci.pull(container_registry[0], "amd64", root) == {"A": "b=c"}
    files = {str(path.relative_to(root)) for path in root.rglob("*") if path.is_file()}
    assert files == {"etc/kept", "dir/new", "usr/lib/so"}


def test_a_layer_that_differs_from_its_digest_is_refused(container_registry, tmp_path):
    reference, blobs = container_registry
    blobs.update({key: archive() for key, data in blobs.items() if data.startswith(b"\x1f\x8b")})
    with pytest.raises(DownloadError, match="sha256"):
        oci.pull(reference, "amd64", tmp_path / "root")


@pytest.mark.slow
def test_a_set_up_of_the_catalogue_makes_its_own_python_the_default(one_factory):
    entry = catalogue().repositories[0].model_copy(update={"packages": ("six==1.16.0",)})
    with one_factory.start(tiny_task(setup=entry.setup("/workspace")), set_up=True) as sandbox:
        shown = sandbox.run(Bash("python -V; python3 -c 'import six'; pip -V"), 60).output
    assert re.fullmatch(r"Python 3\.9\.\d+\npip .*\(python 3\.9\)\n", shown)
