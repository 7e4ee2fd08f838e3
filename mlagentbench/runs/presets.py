"""Named conditions for a run."""

from dataclasses import dataclass, field

from mlagentbench.records.errors import InputError, suggestion


@dataclass(frozen=True)
class Preset:
    max_steps: int = 30
    limits: dict[str, float] = field(default_factory=dict)
    """These replace each task's own."""
    protocol: str = "strict"
    """The one that reports lead with."""


_PRESETS = {"paper": Preset(10, {"grade_seconds": 120}, "paper_agent")}


def preset_named(name: str | None) -> Preset:
    if name is not None and name not in _PRESETS:
        raise InputError(f"unknown preset '{name}'. {suggestion(name, _PRESETS)}")
    return Preset() if name is None else _PRESETS[name]
