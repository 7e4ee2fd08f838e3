"""Runs the command line in a fork of a process that has imported the slow libraries already."""

import atexit
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.slow_libraries"])


def launch(arguments, before=None, variables=None):
    """`before` is called in the new process, which has a process group of its own."""
    arguments, variables = list(map(str, arguments)), dict(variables or os.environ)
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = _FORKS.Process(target=_main, args=(arguments, variables, outputs, before))
        process.start()
        try:
            process.join()
        finally:
            process.kill()
        texts = (output.read_text() for output in outputs)
        return subprocess.CompletedProcess(arguments, process.exitcode, *texts)


def _main(arguments, variables, outputs, before):
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.clear()
    os.environ.update(variables)
    for number, output in enumerate(outputs, 1):
        os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT), number)
    sys.argv[1:] = arguments
    from mlagentbench.cli.main import main

    if before:
        before()
    try:
        main()
    finally:
        # A process of multiprocessing's would end without these.
        atexit._run_exitfuncs()
