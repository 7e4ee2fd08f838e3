"""Gymnasium spaces for any text and for actions. Its own Text space can't hold Unicode."""

from typing import Any

from gymnasium import Space

from mlagentbench.records.actions import Action, Bash, Exit, IPython


class AnyText(Space[str]):
    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return f"sample {self.np_random.integers(10**6)}"

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return "AnyText()"


class Actions(Space[Action | str]):
    """An action, or a model's text. Samples do no harm."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Action:
        return Bash(f"echo {self.np_random.integers(10**6)}")

    def contains(self, x: Any) -> bool:
        return isinstance(x, Bash | IPython | Exit | str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Actions)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return "Actions()"
