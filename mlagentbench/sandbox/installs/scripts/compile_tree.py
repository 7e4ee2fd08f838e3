"""Usage: MAGIC FOLDER ARCHIVE. Zips the bytecode of each source file that compiles."""

from __future__ import annotations

import importlib.util
import multiprocessing
import os
import py_compile
import sys
import zipfile
from concurrent.futures import ProcessPoolExecutor

_OUTPUT = "/tmp/bytecode"
_FILES_FOR_A_WORKER = 50


def compile_one(source: str) -> str | None:
    name = os.path.normpath(importlib.util.cache_from_source(source))
    try:
        py_compile.compile(source, f"{_OUTPUT}/{name}", doraise=True)
    except py_compile.PyCompileError:
        return None
    return name


def main(magic: str, folder: str, archive: str) -> None:
    if importlib.util.MAGIC_NUMBER.hex() != magic:
        sys.exit("this Python has other bytecode")
    os.chdir(folder)
    paths = (os.path.join(at, name)[2:] for at, _, names in os.walk(".") for name in names)
    sources = [path for path in paths if path.endswith(".py")]
    workers = min(len(os.sched_getaffinity(0)), 8, 1 + len(sources) // _FILES_FOR_A_WORKER)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"))
    with pool, zipfile.ZipFile(archive, "w") as zipped:
        for name in filter(None, pool.map(compile_one, sources, chunksize=16)):
            zipped.write(f"{_OUTPUT}/{name}", name)


if __name__ == "__main__":
    main(*sys.argv[1:])
