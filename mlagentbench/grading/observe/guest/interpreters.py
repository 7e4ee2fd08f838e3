"""Puts the probe into each Python's standard library, at the moment that the Python starts.

So an interpreter that run.sh has only just installed is covered, and a probe that run.sh removed
is back before it is missed.
"""

import base64
import contextlib
import glob
import hashlib
import os
import re
from collections.abc import Iterable

from mlagentbench.grading.observe.guest import disk
from mlagentbench.sandbox.guest import wire

_PYTHON = re.compile(r"(python|pypy)[\d.]*[dmt]*")
_OTHERS = re.compile(r"(\w{0,2}sh|perl|ruby|node|R|Rscript|julia|lua|luajit|java|octave)[\d.]*")
_PACKAGE = "_mlagentbench_probe"
_MAX_BYTES = 2**22

Bytecode = dict[str, dict[str, bytes]]
"""By the name of a standard library's folder, the probe's .pyc files for that Python."""


def is_python(executable: str) -> bool:
    return bool(_PYTHON.fullmatch(os.path.basename(executable)))


def runs_scripts(executable: str) -> bool:
    """True for another interpreter, as against a program such as cat that only reads its argument."""
    return bool(_OTHERS.fullmatch(os.path.basename(executable)))


def skips_site(argv: list[str]) -> bool:
    """With -S the probe never starts, so whatever speaks for it is something else."""
    words = iter(argv[1:])
    for word in words:
        if not (flags := re.fullmatch(r"-([^cmWX-]*)([cmWX]?)(.*)", word, re.DOTALL)):
            break
        if "S" in flags[1] or flags[2] in ("c", "m"):
            return "S" in flags[1]
        if (flags[2] and not flags[3]) or word == "--check-hash-based-pycs":
            next(words, None)
    return False


def changed_at(paths: Iterable[str]) -> dict[str, int]:
    """Unlike a modification time, no process can set this one."""
    found = dict.fromkeys(paths, 0)
    for path in found:
        with contextlib.suppress(OSError):
            found[path] = os.stat(path).st_ctime_ns
    return found


def install_probe(executable: str, probe: dict[str, str], bytecode: Bytecode) -> list[str]:
    """Returns the files that must stay as they are until the probe is loaded, or none if it failed."""
    installed = []
    for library in _standard_libraries(executable):
        cached = f"{library}/{_PACKAGE}/__pycache__"
        own = bytecode.get(os.path.basename(library), {})
        with contextlib.suppress(OSError):
            os.makedirs(f"{library}/{_PACKAGE}", exist_ok=True)
            # Python would take a package, a library or bytecode of the same name in a file's place.
            for name in os.listdir(f"{library}/{_PACKAGE}"):
                if name not in probe and not (name == "__pycache__" and own):
                    disk.clear(f"{library}/{_PACKAGE}/{name}")
            for name, source in probe.items():
                _ensure(f"{library}/{_PACKAGE}/{name}", source.encode())
            host, trigger = f"{library}/encodings/aliases.py", probe["trigger.py"].encode()
            _ensure(host, (disk.read(host, _MAX_BYTES) or b"").removesuffix(trigger) + trigger)
            installed += [host, cached, *(f"{library}/{_PACKAGE}/{name}" for name in ("", *probe))]
            # Last, because the probe works without it.
            for name, content in own.items():
                os.makedirs(cached, exist_ok=True)
                _ensure(f"{cached}/{name}", content)
                installed.append(f"{cached}/{name}")
    return installed


def is_released(path: str, source: bytes) -> bool:
    """Whether an installer put this very file here, from an index and not from a local folder."""
    site, mark, name = path.rpartition("-packages/")
    if not mark:
        return False
    sha = base64.urlsafe_b64encode(hashlib.sha256(source).digest()).rstrip(b"=")
    line = b"%s,sha256=%s," % (os.fsencode(name), sha)
    return any(
        line in (disk.read(f"{folder}/RECORD", _MAX_BYTES) or b"")
        and not os.path.exists(f"{folder}/direct_url.json")
        for folder in glob.iglob(f"{glob.escape(site)}-packages/*.dist-info")
    )


def _standard_libraries(executable: str) -> list[str]:
    if executable.startswith(wire.HOME):
        return []
    prefix = os.path.dirname(os.path.dirname(executable))
    # `venv --copies` leaves a copy of the executable, far from its library.
    settings = (disk.read(f"{prefix}/pyvenv.cfg", 2**16) or b"").decode(errors="replace")
    prefixes = [prefix, *map(os.path.dirname, re.findall(r"(?m)^home *= *(.+)$", settings))]
    for candidates in (prefixes, ["/usr", "/usr/local"]):
        patterns = (f"{glob.escape(at)}/lib*/py*3.*/encodings/aliases.py" for at in candidates)
        if found := [path for pattern in patterns for path in glob.glob(pattern)]:
            # conda's python3.1 is a link to python3.11.
            return list({os.path.realpath(path.rsplit("/", 2)[0]) for path in found})
    return []


def _ensure(path: str, content: bytes) -> None:
    if disk.read(path, _MAX_BYTES) == content:
        return
    # A new file, because conda's are hard links into its package cache.
    disk.clear(f"{path}.new")
    with open(f"{path}.new", "xb") as file:
        file.write(content)
    os.replace(f"{path}.new", path)
    folder, name = os.path.split(path)
    if os.path.isdir(f"{folder}/__pycache__"):
        disk.clear(f"{glob.escape(folder)}/__pycache__/{name.removesuffix('.py')}.*")
