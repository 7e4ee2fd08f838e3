"""A mirror of all four registries, which can be made to fail."""

import base64
import contextlib
import hashlib
import io
import json
import lzma
import math
import os
import tarfile
import uuid
import zipfile
from collections import Counter

from tests.support.servers import Response, serve

COMMIT = "c0ffee00" * 5
_NOTICE = "<!DOCTYPE html><html><h1>Back soon</h1><a href='/status'>Status</a></html>"
# Well formed, and by a key that nobody has.
_SIGNATURE = bytes.fromhex("c21d04010108000605025f000000000a09100123456789abcdef0000000101")

FAULTS = {
    "503 for the files": lambda reply, file: Response(status=503) if file else reply,
    "403 for the files": lambda reply, file: Response(status=403) if file else reply,
    "files cut short": lambda reply, file: _cut(reply, len(reply.body)) if file else reply,
    "files stored short": lambda reply, file: _cut(reply, len(reply.body) // 2) if file else reply,
    "403 for everything": lambda *_: Response(status=403),
    "404 for everything": lambda *_: Response(status=404),
    "a maintenance page": lambda *_: Response(_NOTICE, headers={"Content-Type": "text/html"}),
}
"""Each takes the right reply, and whether it is a file's body, and gives what is sent instead."""


def unique():
    """A package's name that no cache has seen."""
    return f"p{uuid.uuid4().hex[:12]}"


def wheel(name, version="1.0"):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}.py": f"VERSION = '{version}'",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return data.getvalue()


class Mirror:
    def __init__(self):
        self.url, self.fetched = "", Counter()
        """How often each file was sent, by its path."""
        self._prefix, self._files, self._pages = f"/{unique()}", {}, {}
        self._debs, self._conda = [], {}
        self._fault, self._faults_left = None, 0
        self._running = contextlib.ExitStack()

    def __enter__(self):
        self.url = self._running.enter_context(serve(self._answer)) + self._prefix
        # What the host asks for to learn whether a registry is down.
        self.add("pip")
        self.add_model("openai-community/gpt2")
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._running.close()

    @property
    def variables(self):
        """What makes it the host's mirror."""
        return {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{self.url}/simple",
            **dict.fromkeys(("PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS", "PIP_CONSTRAINT"), ""),
            "MLAGENTBENCH_DEBIAN_MIRROR": f"{self.url}/debian",
            "CONDA_CHANNEL_ALIAS": f"{self.url}/conda",
            "HF_ENDPOINT": f"{self.url}/hub",
        }

    def install(self, client, name):
        """A command with which the client gets the package, and then prints its version."""
        imported = f"python -c 'import {name}; print({name}.VERSION)'"
        source = f"deb [trusted=yes] {self.url}/debian bookworm main"
        return {
            "pip": f"pip install -q {name} && {imported}",
            "uv": f"uv pip install -q --system {name} && {imported}",
            "apt": f"rm -f /etc/apt/sources.list.d/* && echo '{source}' >/etc/apt/sources.list && "
            f"apt-get update -qq && apt-get install -qq {name} && cat /usr/share/{name}",
            "conda": f"conda create -qp /tmp/env {name} && cat /tmp/env/share/{name}",
            "hub": f"curl -sSf $HF_ENDPOINT/someone/{name}/resolve/main/config.json >/tmp/got && "
            "grep -o '[0-9]\\.[0-9]' /tmp/got",
        }[client]

    def fail(self, fault, times=math.inf):
        """`fault` is a function as in FAULTS. With None, the mirror is well again."""
        self._fault, self._faults_left = fault, times

    def add(self, name, version="1.0"):
        """A package in each registry. Apt's and conda's put their version in share/NAME."""
        self.add_file(name, f"{name}-{version}-py3-none-any.whl", wheel(name, version))
        self._add_deb(name, version)
        self._add_conda(name, version)
        self.add_model(f"someone/{name}", version)
        return name

    def add_file(self, project, name, data, *, hashed=True):
        self._files[f"/files/{name}"] = data
        fragment = f"#sha256={_sha256(data)}" if hashed else ""
        link = f'<a href="{self.url}/files/{name}{fragment}">{name}</a>'
        page = f"/simple/{project}/"
        self._pages[page] = self._pages.get(page, "") + link

    def add_model(self, repo, version="1.0"):
        commit = COMMIT[: -len(digits := version.replace(".", ""))] + digits
        data = json.dumps({"repo": repo, "version": version}).encode()
        for revision in ("main", commit):
            self._files[f"/hub/{repo}/resolve/{revision}/config.json"] = data
            self._pages[f"/hub/{repo}/resolve/{revision}/config.json"] = commit

    def _add_deb(self, name, version):
        control = (
            f"Package: {name}\nVersion: {version}\nArchitecture: all\n"
            "Maintainer: test <test@localhost>\nDescription: A test\n"
        )
        members = {
            "debian-binary": b"2.0\n",
            "control.tar.gz": _tar({"./control": control}, "gz"),
            "data.tar.gz": _tar({f"./usr/share/{name}": version}, "gz"),
        }
        deb = b"!<arch>\n" + b"".join(
            f"{member:16}{0:<12}{0:<6}{0:<6}{100644:<8}{len(data):<10}`\n".encode()
            + data
            + b"\n" * (len(data) % 2)
            for member, data in members.items()
        )
        self._files[f"/debian/{(path := f'pool/{name}_{version}_all.deb')}"] = deb
        self._debs.append(f"{control}Filename: {path}\nSize: {len(deb)}\nSHA256: {_sha256(deb)}\n")
        listing, lines = "\n".join(self._debs).encode(), ""
        for machine in ("amd64", "arm64"):
            for suffix, data in (("", listing), (".xz", lzma.compress(listing, preset=0))):
                path = f"main/binary-{machine}/Packages{suffix}"
                lines += f" {_sha256(data)} {len(data)} {path}\n"
                self._pages[f"/debian/dists/bookworm/{path}"] = data
        self._pages["/debian/dists/bookworm/InRelease"] = (
            "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n"
            "Codename: bookworm\nDate: Sat, 01 Jan 2022 00:00:00 UTC\n"
            f"Architectures: amd64 arm64\nComponents: main\nSHA256:\n{lines}"
            f"-----BEGIN PGP SIGNATURE-----\n\n{base64.b64encode(_SIGNATURE).decode()}\n"
            f"={base64.b64encode(_crc24(_SIGNATURE)).decode()}\n-----END PGP SIGNATURE-----\n"
        )

    def _add_conda(self, name, version):
        index = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": []}
        index |= {"noarch": "generic", "subdir": "noarch"}
        path = f"share/{name}"
        files = {"info/index.json": json.dumps(index), "info/files": path, path: version}
        data, file = _tar(files, "bz2"), f"{name}-{version}-0.tar.bz2"
        self._files[f"/conda/conda-forge/noarch/{file}"] = data
        self._conda[file] = index | {"size": len(data), "sha256": _sha256(data)}
        for folder in ("noarch", "linux-64", "linux-aarch64"):
            packages = self._conda if folder == "noarch" else {}
            page = {"info": {"subdir": folder}, "packages": packages, "packages.conda": {}}
            self._pages[f"/conda/conda-forge/{folder}/repodata.json"] = json.dumps(page)

    def _answer(self, request):
        path = request.path.removeprefix(self._prefix)
        reply, file = self._right(path), request.method == "GET" and path in self._files
        if self._fault and self._faults_left and (wrong := self._fault(reply, file)) is not reply:
            self._faults_left -= 1
            return wrong
        if file:
            self.fetched[path] += 1
        return reply

    def _right(self, path):
        if not path.startswith("/hub/"):
            body = self._files.get(path) or self._pages.get(path)
            return Response(body, headers={"Content-Type": "text/html"}) if body else _MISSING
        if not (data := self._files.get(path)):
            return Response(status=404, headers={"X-Error-Code": "RepoNotFound"})
        etag = f'"{_sha256(data)[:40]}"'
        return Response(data, headers={"X-Repo-Commit": self._pages[path], "ETag": etag})


_MISSING = Response(status=404)


def _cut(reply, length):
    half = reply.body[: len(reply.body) // 2]
    return Response(half, headers={**reply.headers, "Content-Length": length})


def _sha256(data):
    return hashlib.sha256(data).hexdigest()


def _crc24(data):
    crc = 0xB704CE
    for byte in data:
        crc ^= byte << 16
        for _ in range(8):
            crc = crc << 1 ^ (0x1864CFB if crc & 0x800000 else 0)
    return crc.to_bytes(3)


def _tar(files, packing):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{packing}", format=tarfile.GNU_FORMAT) as archive:
        for name, text in files.items():
            (member := tarfile.TarInfo(name)).size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()
