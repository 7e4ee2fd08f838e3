"""What an agent can do, and what it sees afterwards."""

import math
from dataclasses import dataclass

from mlagentbench.records.errors import InputError


def _check(text: object, timeout: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"an action's code must be a str, not {type(text).__name__}")
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")


@dataclass(frozen=True)
class Bash:
    """Run `command` in the persistent shell. `timeout` can shorten the task's step limit."""

    command: str
    timeout: float | None = None

    def __post_init__(self) -> None:
        _check(self.command, self.timeout)


@dataclass(frozen=True)
class IPython:
    """Run `code` as a cell in the persistent kernel. `timeout` can shorten the task's step limit."""

    code: str
    timeout: float | None = None

    def __post_init__(self) -> None:
        _check(self.code, self.timeout)


@dataclass(frozen=True)
class Exit:
    """End the episode, and have run.sh graded."""


Action = Bash | IPython | Exit


@dataclass(frozen=True)
class Tool:
    """What an agent in the sandbox did by itself, as with its own editor."""

    name: str
    arguments: dict[str, object]


@dataclass(frozen=True)
class Observation:
    """The result of a step. `exit_code` is None where no command ran to its end."""

    text: str
    exit_code: int | None = None
    timed_out: bool = False
    done: bool = False


@dataclass(frozen=True)
class Step:
    """An action with its result. `action` is None for text that held no action."""

    action: Action | Tool | None
    observation: Observation

    @property
    def code(self) -> str:
        match self.action:
            case Bash(code) | IPython(code):
                return code
            case Tool(_, arguments):
                return "\n".join(map(str, arguments.values()))
        return ""
