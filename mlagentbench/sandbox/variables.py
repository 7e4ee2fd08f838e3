"""The environment variables that a sandbox starts with."""

import functools
import math
import os
from pathlib import Path

from mlagentbench.records.task import Limits
from mlagentbench.sandbox.backends.base import PATH, Image
from mlagentbench.sandbox.network import client_config

# Nobody is there to answer a question or to page through output.
_UNATTENDED = {
    "DEBIAN_FRONTEND": "noninteractive",
    "EDITOR": "true",
    # Git commits as this when it has no identity, and any that is configured comes first.
    "EMAIL": "root@localhost",
    "GIT_PAGER": "cat",
    "GIT_TERMINAL_PROMPT": "0",
    "HOME": "/root",
    "LANG": "C.UTF-8",
    "MPLBACKEND": "Agg",
    "NO_COLOR": "1",
    "PAGER": "cat",
    "PYTHONUNBUFFERED": "1",
    "SHELL": "/bin/bash",
    "TERM": "dumb",
    "USER": "root",
}
# Sandboxes share cores, and a thread that spins while it waits takes the time of one that has work.
_SHARED_CORES = {"OMP_WAIT_POLICY": "PASSIVE"}
# These libraries count the host's cores, and a limit on CPU time doesn't hide those.
_THREAD_VARIABLES = (
    "LOKY_MAX_CPU_COUNT",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "PYTHON_CPU_COUNT",
    "RAYON_NUM_THREADS",
)


def variables(image: Image, limits: Limits) -> dict[str, str]:
    cores = str(min(math.ceil(limits.cpus or 1), os.cpu_count() or 1))
    threads = dict.fromkeys(_THREAD_VARIABLES, cores) if limits.cpus else {}
    ours = {"PATH": PATH, **_UNATTENDED, **_SHARED_CORES, **_for_this_cpu(), **threads}
    return ours | image.variables | client_config.variables()


@functools.cache
def _for_this_cpu() -> dict[str, str]:
    """The MKL in older releases of torch uses AVX2 on AMD's processors only if it is told to."""
    about = Path("/proc/cpuinfo")
    words = set(about.read_text().split()) if about.exists() else set()
    return {"MKL_DEBUG_CPU_TYPE": "5"} if {"AuthenticAMD", "avx2"} <= words else {}
