"""A Ray cluster of two nodes, in a network that has only loopback."""

import contextlib
import ctypes
import fcntl
import os
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from mlagentbench.host.cache import cache
from tests.support.servers import Response, serve

# Ray takes 127.0.0.1 to mean the address that faces outward.
HEAD = "127.0.0.2:6379"
_NEW_NETWORK, _SET_FLAGS, _UP = 0x40000000, 0x8914, 1


@contextlib.contextmanager
def private_network():
    """For this thread, and for the threads and processes that it starts."""
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as usual:
        assert libc.unshare(_NEW_NETWORK) == 0
        try:
            with socket.socket() as any_socket:
                fcntl.ioctl(any_socket, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
            yield
        finally:
            assert libc.setns(usual.fileno(), _NEW_NETWORK) == 0


@contextlib.contextmanager
def two_nodes(hidden):
    """Gives the variables that lead to it, and what kills the worker. Neither node sees `hidden`."""
    with (
        tempfile.TemporaryDirectory(prefix="ray") as home,
        serve(lambda _: Response()) as sink,
        contextlib.ExitStack() as nodes,
    ):
        # Without this file, Ray asks the clouds' metadata services where it is.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        variables = {
            "RAY_ADDRESS": HEAD,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": os.urandom(16).hex(),
            # Keeps the driver on loopback. The nodes are given their addresses.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            # Even so, it reports that it isn't reporting.
            "RAY_USAGE_STATS_REPORT_URL": sink,
        }
        own = {**os.environ, **variables, "HOME": home, "MLAGENTBENCH_CACHE": str(cache())}
        del own["RAY_ADDRESS"], own["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"]
        head = ["--head", "--include-dashboard=false", "--node-ip-address=127.0.0.2"]
        nodes.enter_context(_node(head, hidden, own | {"NODE": "head"}))
        worker = [f"--address={HEAD}", "--node-ip-address=127.0.0.3"]
        yield variables, nodes.enter_context(_node(worker, hidden, own | {"NODE": "worker"}))


@contextlib.contextmanager
def _node(options, hidden, variables):
    """It has processes of its own, so that all of them end with the first."""
    ray = Path(sys.executable).with_name("ray")
    start = [ray, "start", "--block", "--num-cpus=1", "--object-store-memory=100000000", *options]
    hiding = ["sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', hidden]
    with subprocess.Popen(
        ["unshare", "--mount-proc", "--pid", "--fork", "--kill-child", *hiding, *start],
        env=variables | {"PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            said = ""
            while "Ray runtime started" not in said:
                line = process.stdout.readline()
                assert line, said
                said += line
            yield lambda: _kill(process)
        finally:
            process.kill()


def _kill(unshare):
    """Returns when the node's last process has gone, which its first one waits for."""
    (first,) = psutil.Process(unshare.pid).children()
    first.kill()
    unshare.wait()
