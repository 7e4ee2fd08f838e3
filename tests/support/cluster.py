"""A Ray cluster of two nodes, each with a network namespace and a cache of its own."""

import contextlib
import ctypes
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mlagentbench.host.cache import Scratch

# From a range that is kept for tests. Nothing leads out of these namespaces.
HERE, ADDRESSES = "198.18.0.1", {"head": "198.18.0.1", "worker": "198.18.0.2"}
HEAD = f"{HERE}:6379"
_NEW_NETWORK = 0x40000000


def _ip(*commands, inside=()):
    subprocess.run([*inside, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


@contextlib.contextmanager
def private_network():
    """For this thread, and for the threads and processes that it starts."""
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as usual:
        assert libc.unshare(_NEW_NETWORK) == 0
        try:
            _ip("link set lo up", "link add near type veth peer name far", "link set near up")
            _ip(f"address add {HERE}/24 dev near", "route add default dev near")
            yield
        finally:
            assert libc.setns(usual.fileno(), _NEW_NETWORK) == 0


def layers_of(factory):
    """Bubblewrap's default image and tools. Building them needs the host's network."""
    images = (factory.base("default"), factory._tools)
    return {os.path.dirname(part) for image in images for part in image.parts}


@contextlib.contextmanager
def two_nodes(hidden, layers):
    """Gives the variables that lead to it, the folder of its caches, and what cuts the worker off.

    Neither node sees `hidden`. No registry is in reach, so each cache starts with links to `layers`.
    """
    with (
        tempfile.TemporaryDirectory(prefix="ray") as home,
        Scratch() as caches,
        contextlib.ExitStack() as nodes,
    ):
        # Without this file, Ray asks the clouds' metadata services where it is.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        variables = {
            "RAY_ADDRESS": HEAD,
            "RAY_AUTH_TOKEN": os.urandom(16).hex(),
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            # Even so, it reports that it isn't reporting.
            "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9",
            "RAY_health_check_timeout_ms": "3000",
        }
        for name, address in ADDRESSES.items():
            (own := caches / name / "layers").mkdir(parents=True)
            subprocess.run(["cp", "--archive", "--link", *layers, own], check=True)
            given = os.environ | variables | {"HOME": home, "NODE": name}
            given["MLAGENTBENCH_CACHE"] = str(own.parent)
            del given["RAY_ADDRESS"]
            role = (
                ["--head", "--include-dashboard=false"] if name == "head" else [f"--address={HEAD}"]
            )
            nodes.enter_context(_node([*role, f"--node-ip-address={address}"], hidden, given))
        yield (
            variables,
            caches,
            lambda: _ip("link set near arp off", "neighbour flush dev near nud all"),
        )


@contextlib.contextmanager
def _node(options, hidden, variables):
    """It has processes of its own, so that all of them end with the first."""
    ray, apart = Path(sys.executable).with_name("ray"), "--head" not in options
    start = [ray, "start", "--block", "--num-cpus=1", "--object-store-memory=100000000", *options]
    hiding = ["sh", "-c", 'mount -t tmpfs none "$0" && echo && read go && exec "$@"', hidden]
    with subprocess.Popen(
        [
            "unshare",
            *["--net"] * apart,
            "--mount-proc",
            "--pid",
            "--fork",
            "--kill-child",
            *hiding,
            *start,
        ],
        env=variables | {"PYTHONUNBUFFERED": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            said = process.stdout.readline()
            if apart:
                _ip(f"link set far netns {process.pid}")
                address = f"address add {ADDRESSES['worker']}/24 dev far"
                inside = ["nsenter", "--net", f"--target={process.pid}"]
                _ip(
                    "link set lo up",
                    address,
                    "link set far up",
                    "route add default dev far",
                    inside=inside,
                )
            print(file=process.stdin, flush=True)
            while "Ray runtime started" not in said:
                line = process.stdout.readline()
                assert line, said
                said += line
            yield
        finally:
            process.kill()
