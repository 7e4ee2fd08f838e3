"""Named conditions for a run."""

from dataclasses import dataclass, field

from mlagentbench.records.errors import check_choice


@dataclass(frozen=True)
class Preset:
    max_steps: int | None = None
    limits: dict[str, float] = field(default_factory=dict)
    """These replace each task's own."""
    protocol: str = "strict"
    """The one that reports lead with."""


_PRESETS = {"paper": Preset(10, {"grade_seconds": 120, "stop_on_progress": False}, "paper_agent")}


def preset_named(name: str | None) -> Preset:
    if name is None:
        return Preset()
    check_choice("preset", name, _PRESETS)
    return _PRESETS[name]
