"""What was observed while run.sh ran. It comes from the sandbox, so it is checked on the way in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from pydantic import ValidationError

from mlagentbench.grading.observe.samples import Content, Draft, Value
from mlagentbench.records.base import Record, nests_deeper

_MAX_DEPTH = 16

Option = tuple[str, Any, dict[str, Any]]
"""A name, its value, and the value under each spelling."""


class Event(Record):
    process: int
    at: int = 0
    """Its place among all events."""
    cwd: str = "/"
    argv: tuple[str, ...] = ()
    paths: dict[str, tuple[str, str]] = {}
    """Each text in the event that named a file, with its real path and its hash."""


class Start(Event):
    ancestors: tuple[int, ...]
    python: bool
    piped: bool = False
    """Its standard output goes to another program."""


class Exited(Event):
    code: int
    interrupted: bool = False


class Hello(Event):
    """The probe is in place."""


class Finished(Event):
    """What a Python ended with."""

    versions: dict[str, str] = {}
    random: tuple[int, ...] = ()
    """A word from the state of each global random generator that it used."""


class Module(Event):
    file: str
    main: bool
    sha256: str
    source: str | None = None
    released: bool = False


class ModuleRaised(Event):
    file: str
    error: str


class Parsed(Event):
    options: tuple[Option, ...]
    files: tuple[str, ...]
    given: dict[str, Value] = {}

    @property
    def by_package(self) -> bool:
        return any("-packages/" in file for file in self.files)


class Revised(Event):
    """The program has changed these options since it parsed them."""

    values: dict[str, Any]
    given: dict[str, Value] = {}


class Globals(Event):
    """The plain values at the top level of a main script."""

    file: str
    values: dict[str, Any]
    given: dict[str, Value]


class Refusal(Event):
    """A parser ended the program: for --help, or because it `rejected` the options."""

    files: tuple[str, ...]
    rejected: bool


class Crash(Event):
    error: str
    message: str
    line: str = ""


class Called(Event):
    call: str
    function: str
    file: str
    caller: str
    arguments: dict[str, Any]
    classes: tuple[str, ...] = ()
    """For a method, its object's class and that class's bases."""
    uses: tuple[str, ...]
    """Earlier calls whose products are among its arguments."""
    options: tuple[Option, ...] | None = None
    """For a function of an entry file, the contents of any namespace that it was given."""


class Sampled(Event):
    """The contents of what one of a function's first calls was given."""

    use: str
    function: str
    file: str
    caller: str
    given: dict[str, Value]
    of: str = ""
    """The call that built its `self`."""
    subject: str = ""
    """A name for that object."""
    last: bool = False
    """Later calls from that file are not sampled."""


class Made(Event):
    use: str
    made: dict[str, Value]


class Returned(Event):
    call: str
    function: str
    file: str
    line: int


class Raised(Event):
    call: str
    error: str


class Counted(Event):
    function: str
    file: str
    count: int


class Direct(Event):
    """In a profile: a call into the repository from outside it."""

    function: str
    file: str
    arguments: dict[str, Any]
    owner: tuple[str, str] | None = None
    """For a method, the file and name of its object's class."""


class CallCounts(Event):
    """In a profile: chains of functions, each with the calls made in its last and its returns."""

    chains: tuple[tuple[tuple[tuple[str, str], ...], int, int], ...]


EVENTS: dict[str, type[Event]] = {
    "start": Start,
    "exit": Exited,
    "hello": Hello,
    "module": Module,
    "module_raise": ModuleRaised,
    "options": Parsed,
    "revised": Revised,
    "refusal": Refusal,
    "crash": Crash,
    "globals": Globals,
    "finished": Finished,
    "call": Called,
    "use": Sampled,
    "made": Made,
    "return": Returned,
    "raise": Raised,
    "count": Counted,
    "direct": Direct,
    "work": CallCounts,
}

E = TypeVar("E", bound=Event)


def only(kind: type[E], events: "list[Event] | tuple[Event, ...]") -> list[E]:
    return [event for event in events if isinstance(event, kind)]


class OutputFile(Record):
    size: int
    fates: dict[int, Literal["written", "overwritten", "earlier", "later"]]
    """For each process: it wrote this, or wrote it in vain, or it dates from before or after."""
    contents: dict[str, Content] = {}
    """By path, for the first files of a folder or a glob."""


class InputFile(Record):
    digests: tuple[str, ...]
    opened: bool | None = None


class Sample(Record):
    process: int
    cpu: float
    stacks: tuple[tuple[tuple[str, int, str], ...], ...]


class ScriptResult(Record):
    """How run.sh ended, and what it left."""

    exit_code: int | None
    """None if run.sh was still running."""
    seconds: float
    flooded: bool = False
    limits: tuple[Literal["out_of_memory", "over_disk"], ...] = ()
    left_running: bool = False
    """It ended before some process that it had started."""
    inputs: dict[str, InputFile] = {}
    outputs: dict[str, OutputFile] = {}
    drafts: tuple[Draft, ...] = ()
    samples: tuple[Sample, ...] = ()


@dataclass
class Process:
    start: Start
    events: list[Event] = field(default_factory=list)
    exited: Exited | None = None

    @property
    def number(self) -> int:
        return self.start.process

    @property
    def unobserved(self) -> bool:
        """A Python in which the probe never started. Forked workers have no argv of their own."""
        return self.start.python and bool(self.start.argv) and not only(Hello, self.events)


@dataclass
class Evidence:
    processes: dict[int, Process] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    sources: dict[tuple[str, str], Module] = field(default_factory=dict)
    """By file and hash, the first load of each module, which carries its source."""
    script: ScriptResult = field(default_factory=lambda: ScriptResult(exit_code=None, seconds=0))
    log: str = ""
    printed: set[str] = field(default_factory=set)
    """The watched texts that have appeared in the log."""
    objections: dict[str, str | None] = field(default_factory=dict)
    """By output, what its checker script said against it, if one ran."""

    def add(self, message: dict[str, Any]) -> Event | None:
        """Take in an event, unless it is malformed."""
        if nests_deeper(message, _MAX_DEPTH):
            return None
        try:
            event = EVENTS[message["kind"]].model_validate({**message, "at": len(self.events)})
        except (KeyError, TypeError, ValidationError):
            return None
        if isinstance(event, Start):
            self.processes.setdefault(event.process, Process(event))
        if (process := self.processes.get(event.process)) is None:
            return None
        if isinstance(event, Exited):
            process.exited = event
        if isinstance(event, Module) and event.source is not None:
            self.sources[event.file, event.sha256] = event
        process.events.append(event)
        self.events.append(event)
        return event

    def family(self, number: int) -> Iterator[Process]:
        """A process and its descendants."""
        for process in self.processes.values():
            if process.number == number or number in process.start.ancestors:
                yield process
