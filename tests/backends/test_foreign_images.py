"""Images and engines that aren't ours."""

import gzip
import hashlib
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import tarfile

import pytest

from mlagentbench import IPython
from mlagentbench.sandbox.backends.bwrap.command import ARCHITECTURE
from tests.conftest import require
from tests.support import ROOT, bash, command_line, run_arguments, stored, submit, tiny_task
from tests.support.servers import Response, serve

MANIFEST = "application/vnd.docker.distribution.manifest.v2+json"


def bare_files():
    """The host's bash and glibc, and nothing else: no Python, no /tmp, no /etc and no coreutils."""
    program = shutil.which("bash")
    needed = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    libraries = re.findall(r"(/\S+) \(", needed)
    home = os.path.dirname(next(path for path in libraries if "/libc.so" in path))
    libraries += [
        f"{home}/lib{name}"
        for name in ("m.so.6", "dl.so.2", "pthread.so.0", "rt.so.1", "util.so.1")
    ]
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w", dereference=True) as tar:
        for source, name in {program: "bin/bash", **{path: path[1:] for path in libraries}}.items():
            tar.add(source, name)
    return data.getvalue()


@pytest.fixture
def bare_image():
    """Served by a registry, with the settings that would trip up a careless runner."""
    blobs = {}

    def store(kind, data):
        blobs[digest := f"sha256:{hashlib.sha256(data).hexdigest()}"] = data
        return {"mediaType": f"application/vnd.docker.{kind}", "size": len(data), "digest": digest}

    files = bare_files()
    settings = {
        "Env": ["PATH=/bin", "PYTHONHOME=/nowhere", "LD_LIBRARY_PATH=/usr/local/cuda/lib64"],
        "User": "1234",
        "WorkingDir": "/missing",
        "Entrypoint": ["/banner.sh"],
        "Cmd": ["serve"],
        "Volumes": {"/workspace": {}},
    }
    layers = {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(files).hexdigest()}"]}
    config = {"architecture": ARCHITECTURE, "os": "linux", "config": settings, "rootfs": layers}
    manifest = {
        "schemaVersion": 2,
        "mediaType": MANIFEST,
        "config": store("container.image.v1+json", json.dumps(config).encode()),
        "layers": [store("image.rootfs.diff.tar.gzip", gzip.compress(files, 1, mtime=0))],
    }

    def answer(request):
        if "/manifests/" in request.path:
            return Response(json.dumps(manifest), headers={"Content-Type": MANIFEST})
        return Response(blobs.get(request.path.rpartition("/")[2], b"{}"))

    with serve(answer) as url:
        yield f"{url.removeprefix('http://')}/bare:1"


def test_any_image_with_glibc_and_bash_serves(start, bare_image, tmp_path):
    (tmp_path / "count.sh").write_text("for ((n = 0; n < $2; n++)); do echo $n; done > counted\n")
    expect = {"entry": "count.sh", "options": {"--to": 3}, "files": ["counted"]}
    task = tiny_task(repo={"name": "counter", "path": tmp_path}, expect=expect, image=bare_image)
    env = start(task)
    assert bash(env, "echo $EUID $LD_LIBRARY_PATH *") == "0 /usr/local/cuda/lib64 count.sh\n"
    text = env.step(IPython("6 * 7"))[0]
    assert text.startswith("42\n") and "spare" in text, text
    bash(env, "echo kept > note")
    with env.unwrapped.fork() as twin:
        assert bash(twin, "echo $(<note)").startswith("kept\n")
        assert not submit(twin, "bash count.sh --to 4")["success"]
    assert submit(env, "bash count.sh --to 3")["success"]


def test_an_engine_that_cannot_see_the_runners_files(tmp_path):
    """The runner gets a mount namespace of its own, with all that it uses on a private disk."""
    require("docker")
    private = tmp_path / "private"
    private.mkdir()
    tasks = private / "grader/tasks.yaml"
    more = ["--agent", "oracle", "--task", "train"]
    run = command_line(*run_arguments("docker", tmp_path / "run", *more, tasks=tasks))
    script = f"""
        mount -t tmpfs none {private} && cp -r {ROOT}/tests/cases/grader {private}
        echo {tmp_path} > {private}/grader/repo/new-to-the-engine
        MLAGENTBENCH_CACHE={private}/cache TMPDIR={private} {shlex.join(run)}
    """
    done = subprocess.run(
        ["unshare", "--map-root-user", "--mount", "bash", "-ec", script],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert stored(tmp_path / "run")["success"]
    assert list(private.iterdir()) == []
