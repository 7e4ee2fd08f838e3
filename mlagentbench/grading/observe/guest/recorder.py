"""Joins what the kernel and the probe report into one stream of events for the host."""

import contextlib
import hashlib
import itertools
import os
import time
from collections.abc import Callable

from mlagentbench.grading.observe.guest import disk, interpreters
from mlagentbench.grading.observe.guest.inputs import Inputs
from mlagentbench.grading.observe.guest.outputs import Outputs
from mlagentbench.grading.observe.guest.paths import Paths, words_in
from mlagentbench.sandbox.guest.wire import Message

_MAX_SCRIPT = 2**21
_SETTLED_NANOSECONDS = 5 * 10**9
_PROBE_EVENTS = {"hello", "module", "module_raise", "options", "revised", "refusal", "crash"}
_PROBE_EVENTS |= {"call", "return", "raise", "count", "direct", "work"}
_PROBE_EVENTS |= {"use", "made", "globals", "finished"}


class Probe:
    """The one in a Python that the kernel was seen to start. Forks of that Python share it."""

    def __init__(self, files: list[str]) -> None:
        self._files = interpreters.changed_at(files)
        self.key: object = None

    def sent(self, event: Message) -> bool:
        """Its first event comes before any of the script's code runs, and brings the key."""
        key = event.pop("key", None)
        if files := self._files:
            self._files = {}
            if event["kind"] == "hello" and interpreters.changed_at(files) == files:
                self.key = key
        return key is not None and key == self.key


class TracedProcess:
    def __init__(self, lineage: list[int], probe: Probe | None = None) -> None:
        self.lineage = lineage
        """The numbers of the reported programs that it runs or descends from, oldest first."""
        self.own: list[int] = []
        """Those that end when it does."""
        self.probe, self.interrupted = probe, False

    @property
    def probed(self) -> bool:
        return bool(self.probe and self.probe.key)


class Recorder:
    """Reports a program if it is Python or one of the entries. Others only pass on their lineage."""

    def __init__(
        self, request: Message, bytecode: interpreters.Bytecode, send: Callable[[Message], None]
    ) -> None:
        self.running: dict[int, TracedProcess] = {}
        self.outputs = Outputs(request["outputs"])
        self.inputs = Inputs(request["inputs"], watch=request["opening"])
        self._log = ""
        """What the standard output of run.sh is."""
        self._probe, self._entries, self._send = request["probe"], request["entries"], send
        self._bytecode, self._began = bytecode, time.time_ns()
        self._numbers = itertools.count(1)
        self._paths = Paths()
        self._sources: set[str] = set()

    def forked(self, parent: int, child: int) -> None:
        above = self.running.get(parent, TracedProcess([]))
        self.running[child] = TracedProcess(list(above.lineage), above.probe)

    def executed(self, pid: int) -> None:
        process = self.running.setdefault(pid, TracedProcess([]))
        process.probe = None
        with contextlib.suppress(OSError), open(f"/proc/{pid}/cmdline", "rb") as file:
            argv = file.read(2**18).decode(errors="replace").split("\0")[:-1]
            executable, cwd = os.readlink(f"/proc/{pid}/exe"), os.readlink(f"/proc/{pid}/cwd")
            self._paths.notice_pipe(pid, argv, cwd)
            python = interpreters.is_python(executable)
            if python and not interpreters.skips_site(argv):
                arguments = executable, self._probe, self._bytecode
                process.probe = Probe(interpreters.install_probe(*arguments))
                # This undoes an edit made before their times were taken, and so changes those.
                interpreters.install_probe(*arguments)
            script = None if python else self._find_entry(executable, argv, cwd)
            stdout = os.path.realpath(f"/proc/{pid}/fd/1").removeprefix(f"/proc/{pid}/fd/")
            self._log = self._log or stdout
            if python or script:
                piped = stdout.startswith("pipe:") and stdout != self._log
                number = self._begin(process, python=python, argv=argv, cwd=cwd, piped=piped)
                self.inputs.look()
                self.outputs.started(number)
                self.outputs.named(number, [stdout])
            if script:
                path, position = script
                event = {"kind": "module", "file": path, "main": True, "argv": argv[position:]}
                self._pass_on(number, {**event, "cwd": cwd}, disk.read(path, _MAX_SCRIPT) or b"")

    def interrupted(self, pid: int) -> None:
        self.running.get(pid, TracedProcess([])).interrupted = True

    def exited(self, pid: int, code: int) -> None:
        process = self.running.pop(pid, TracedProcess([]))
        for number in process.own:
            self.inputs.look()
            self.outputs.ended(number)
            self._send(
                {
                    "kind": "exit",
                    "process": number,
                    "code": code,
                    "interrupted": process.interrupted,
                }
            )

    def reported(self, pid: int, event: Message, blob: bytes) -> None:
        """Take an event from the probe."""
        process = self.running.get(pid)
        if not (process and process.probe and process.probe.sent(event)):
            return
        if event["kind"] not in _PROBE_EVENTS:
            return
        if not process.own:
            self._begin(process, python=True, argv=[], cwd=event["cwd"])
        if event["kind"] == "module":
            blob = self._source_of(event["file"], blob)
        self._pass_on(process.own[-1], event, blob)

    def _source_of(self, path: str, claimed: bytes) -> bytes:
        """The disk has the last word, unless the file has only just changed."""
        changed = interpreters.changed_at([path])[path]
        settled = 0 < changed < max(self._began, time.time_ns() - _SETTLED_NANOSECONDS)
        return (claimed and settled and disk.read(path, _MAX_SCRIPT)) or claimed

    def _begin(self, process: TracedProcess, **about: object) -> int:
        number = next(self._numbers)
        self._send({"kind": "start", "process": number, "ancestors": process.lineage, **about})
        process.lineage = [*process.lineage[-64:], number]
        process.own.append(number)
        return number

    def _pass_on(self, number: int, event: Message, source: bytes) -> None:
        event["process"] = number
        if event["kind"] == "module":
            event["sha256"] = sha = hashlib.sha256(source).hexdigest()
            if (key := sha + event["file"]) not in self._sources:
                self._sources.add(key)
                event["source"] = source.decode("latin-1")
                event["released"] = interpreters.is_released(event["file"], source)
        values = [event.get(key) for key in ("options", "values", "arguments", "argv")]
        event["paths"] = self._paths.named_in(values, event["cwd"])
        self.outputs.named(number, (os.path.join(event["cwd"], w) for w in words_in(values)))
        self._send(event)

    def _find_entry(self, executable: str, argv: list[str], cwd: str) -> tuple[str, int] | None:
        """The entry that this program is, or that it interprets, with its place in argv."""
        if os.path.basename(executable) in self._entries:
            return executable, 0
        if not interpreters.runs_scripts(executable):
            return None
        for position, word in enumerate(argv[1:4], 1):
            if os.path.basename(word) in self._entries:
                return os.path.normpath(os.path.join(cwd, word)), position
            if word in ("-c", "-n") or not word.startswith(("-", "pipefail")):
                break
        return None
