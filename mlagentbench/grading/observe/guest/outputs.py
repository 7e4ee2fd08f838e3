"""Works out what each expected output holds, which process wrote it, and what else that one wrote."""

import binascii
import contextlib
import os
import time
from collections.abc import Iterable

from mlagentbench.grading.observe.guest import contents, disk
from mlagentbench.sandbox.guest.wire import Message

_COMPARED_BYTES = 2**16
_MAX_FILES = 16
_MAX_NAMES = 512
_MAX_DRAFT = 2**20
_MAX_DRAFTS = 32
_MAX_SENT = 2**25
_MAX_COPY = 2**23


class Outputs:
    def __init__(self, patterns: list[str]) -> None:
        self._patterns = patterns
        self._at_start: dict[int, dict[str, disk.Stamps]] = {}
        self._written: dict[int, dict[str, dict[str, tuple[int, str]]]] = {}
        self._named: dict[int, tuple[int, set[str]]] = {}
        """For each process: when it started, and the paths that it was given."""
        self._drafts: list[tuple[Message, bytes]] = []
        """The files that a process had written when it ended."""
        self._sent = 0
        for pattern in patterns:
            disk.clear(pattern)

    def started(self, process: int) -> None:
        self._at_start[process] = {pattern: disk.stamps(pattern) for pattern in self._patterns}
        if self._patterns:
            self._named[process] = time.time_ns(), set()

    def named(self, process: int, paths: Iterable[str]) -> None:
        if process in self._named and len(known := self._named[process][1]) < _MAX_NAMES:
            known.update(paths)

    def ended(self, process: int) -> None:
        started, named = self._named.pop(process, (0, set()))
        named = {os.path.normpath(path) for path in named}
        made = set[str]()
        for pattern, before in self._at_start.get(process, {}).items():
            changed = {
                name: (size := min(stamp[0], _COMPARED_BYTES), disk.sha256(name, size))
                for name, stamp in disk.stamps(pattern).items()
                if before.get(name) != stamp
            }
            if changed:
                self._written.setdefault(process, {})[pattern] = changed
                made.update(list(changed)[:_MAX_FILES])
        for path in sorted(named | made):
            with contextlib.suppress(OSError, ValueError):
                if os.path.isfile(path) and (path in made or os.stat(path).st_mtime_ns > started):
                    about = {
                        "process": process,
                        "digest": disk.digest(path),
                        "named": path in named,
                    }
                    kept = len(self._drafts) < _MAX_DRAFTS and os.path.getsize(path) <= _MAX_DRAFT
                    self._drafts.append((about, (kept and disk.read(path, _MAX_DRAFT)) or b""))

    def summary(self, copied: list[str]) -> Message:
        """For each output: what it holds, and what became of it from each process's start on."""
        outputs, final = {}, set[str]()
        for pattern in self._patterns:
            if now := disk.stamps(pattern):
                fates = {process: self._fate(process, pattern, now) for process in self._at_start}
                held = {
                    name: self._read(name, pattern in copied) for name in sorted(now)[:_MAX_FILES]
                }
                final.update(one["digest"] for one in held.values())
                size = sum(stamp[0] for stamp in now.values())
                outputs[pattern] = {"size": size, "fates": fates, "contents": held}
        # What a draft held matters only if an output was made from it afterwards.
        first = [
            about for about, _ in self._drafts if about["process"] == self._drafts[0][0]["process"]
        ]
        edited = final - {about["digest"] for about in first}
        drafts = [
            about
            | (
                self._within_limit(contents.describe(data))
                if edited and data and about["digest"] not in final
                else {}
            )
            for about, data in self._drafts
        ]
        return {"outputs": outputs, "drafts": drafts}

    def _read(self, path: str, copied: bool) -> Message:
        found = contents.read(path)
        if copied and found["size"] <= _MAX_COPY:
            found["whole"] = binascii.b2a_base64(disk.read(path, _MAX_COPY) or b"").decode()
        return {"digest": found["digest"], "size": found["size"], **self._within_limit(found)}

    def _within_limit(self, content: Message) -> Message:
        # JSON can take six bytes for a character.
        self._sent += 6 * len(content.get("text", ""))
        self._sent += len(content.get("data", "")) + len(content.get("whole", ""))
        return content if self._sent <= _MAX_SENT else {}

    def _fate(self, process: int, pattern: str, now: disk.Stamps) -> str:
        if written := self._written.get(process, {}).get(pattern):
            # Appending, as the end of a pipe does, leaves what was written in place.
            left = [(name, mark) for name, mark in written.items() if name in now]
            kept = left and all(disk.sha256(name, size) == sha for name, (size, sha) in left)
            return "written" if kept else "overwritten"
        return "earlier" if self._at_start[process][pattern] == now else "later"
