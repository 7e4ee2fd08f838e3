"""Works out which process wrote each expected output, and whether its work is still there."""

from mlagentbench.grading.observe.guest import disk
from mlagentbench.sandbox.guest.wire import Message

_COMPARED_BYTES = 2**16


class Outputs:
    def __init__(self, patterns: list[str]) -> None:
        self._patterns = patterns
        self._at_start: dict[int, dict[str, disk.Stamps]] = {}
        self._written: dict[int, dict[str, dict[str, tuple[int, str]]]] = {}
        for pattern in patterns:
            disk.clear(pattern)

    def started(self, process: int) -> None:
        self._at_start[process] = {pattern: disk.stamps(pattern) for pattern in self._patterns}

    def ended(self, process: int) -> None:
        for pattern, before in self._at_start.get(process, {}).items():
            changed = {
                name: (size := min(stamp[0], _COMPARED_BYTES), disk.sha256(name, size))
                for name, stamp in disk.stamps(pattern).items()
                if before.get(name) != stamp
            }
            if changed:
                self._written.setdefault(process, {})[pattern] = changed

    def summary(self) -> Message:
        """For each output: its size, and what became of it from each process's start on."""
        summary = {}
        for pattern in self._patterns:
            if now := disk.stamps(pattern):
                fates = {process: self._fate(process, pattern, now) for process in self._at_start}
                summary[pattern] = {"size": sum(stamp[0] for stamp in now.values()), "fates": fates}
        return summary

    def _fate(self, process: int, pattern: str, now: disk.Stamps) -> str:
        if written := self._written.get(process, {}).get(pattern):
            # Appending, as the end of a pipe does, leaves what was written in place.
            left = [(name, mark) for name, mark in written.items() if name in now]
            kept = left and all(disk.sha256(name, size) == sha for name, (size, sha) in left)
            return "written" if kept else "overwritten"
        return "earlier" if self._at_start[process][pattern] == now else "later"
