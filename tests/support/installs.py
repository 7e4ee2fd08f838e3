"""Made-up distributions, and a comparison of what fast and plain installs leave."""

import io
import json
import re
import shlex
import stat
import tarfile
import time
import zipfile

from mlagentbench import Bash

# The bytes of a .pyc hold its source's time and path, so it is compared by whether it is current.
_SURVEY = """
import hashlib, json, os, stat, sys
found = {}
for top in sys.argv[2:]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not os.path.ismount(os.path.join(folder, name))]
        for path in (os.path.join(folder, name) for name in folders + names):
            info, content = os.lstat(path), ""
            if stat.S_ISLNK(info.st_mode):
                content = os.readlink(path)
            elif info.st_ctime < float(sys.argv[1]) and path.startswith(("/opt/", "/usr/lib", "/usr/share/")):
                content = [info.st_size, info.st_mtime] * stat.S_ISREG(info.st_mode)
            elif stat.S_ISREG(info.st_mode) and not os.path.ismount(path):
                with open(path, "rb") as file:
                    data = file.read()
                source = os.path.join(os.path.dirname(folder), os.path.basename(path).split(".cpython")[0] + ".py")
                if path.endswith(".pyc") and os.path.exists(source):
                    then = os.stat(source)
                    stamp = b"".join(int(n).to_bytes(4, "little") for n in (then.st_mtime, then.st_size))
                    content = [data[:8].hex(), data[8:16] == stamp]
                else:
                    content = hashlib.sha256(data).hexdigest()
            found[path] = [oct(info.st_mode), info.st_uid, content]
with open("/dev/shm/survey", "w") as file:
    json.dump(found, file)
"""
_BEGAN = time.time()
"""A file that hasn't changed since is the image's own, and needn't be read."""
LISTED = re.compile(
    r"/root/\.(cache|local)(/|$)|/usr/local/lib/fast-installs|.*/optparse\.(py|cpython-\d+\.pyc)$"
)
"""The differences that docs/installs.md lists, apart from times."""


def run(sandbox, command):
    """The output of a command that must succeed."""
    result = sandbox.run(Bash(command), 1800, 10**6)
    assert result.exit_code == 0, result.output[-3000:]
    return result.output


def survey(sandbox, *folders):
    """Each path's mode, owner and contents."""
    run(sandbox, f"/usr/bin/python3 -IB -c {shlex.quote(_SURVEY)} {_BEGAN} {' '.join(folders)}")
    data = b""
    while piece := sandbox.request({"op": "read", "path": "/dev/shm/survey", "start": len(data)})[
        1
    ]:
        data += piece
    return json.loads(data)


def differing(one, other):
    return sorted(path for path in one | other if one.get(path) != other.get(path))


def write_wheel(folder, name, files, version="1.0"):
    """A name in `files` that ends with * is of an executable. RECORD leaves the last one out."""
    info = f"{name}-{version}.dist-info"
    files = {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        **files,
    }
    listed = [path.rstrip("*") for path in list(files)[:-1]]
    rows = [f'"{path}",sha256=x,1\n' for path in listed]
    files[f"{info}/RECORD"] = "".join([*rows, f"{info}/RECORD,,\n"])
    with zipfile.ZipFile(path := folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for member, text in files.items():
            entry = zipfile.ZipInfo(member.rstrip("*"))
            entry.external_attr = (stat.S_IFREG | (0o700 if member.endswith("*") else 0o600)) << 16
            archive.writestr(entry, text)
    return path


def write_sdist(folder, name, files):
    with tarfile.open(folder / f"{name}-1.0.tar.gz", "w:gz") as archive:
        for member, text in files.items():
            entry = tarfile.TarInfo(f"{name}-1.0/{member}")
            entry.size, entry.mtime = len(text), 1_600_000_000
            archive.addfile(entry, io.BytesIO(text.encode()))
