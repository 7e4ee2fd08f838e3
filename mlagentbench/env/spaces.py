"""Gymnasium spaces for any text and for actions. Its own Text space can't hold Unicode."""

from typing import Any, TypeVar

from gymnasium import Space

from mlagentbench.records.actions import Action, Bash, Exit, IPython

T = TypeVar("T")


class _Unbounded(Space[T]):
    """A space with no parameters, and no form as an array."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self))

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class AnyText(_Unbounded[str]):
    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return f"sample {self.np_random.integers(10**6)}"

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class Actions(_Unbounded[Action | str]):
    """An action, or a model's text. Samples do no harm."""

    def sample(self, mask: Any = None, probability: Any = None) -> Action:
        return Bash(f"echo {self.np_random.integers(10**6)}")

    def contains(self, x: Any) -> bool:
        return isinstance(x, Bash | IPython | Exit | str)
