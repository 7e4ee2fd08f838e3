"""The results that ML-Bench (Tang et al., arXiv 2311.09835) gives for its quarter split."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mlagentbench.records.result import Run


class Published(NamedTuple):
    agent: str
    model: str
    rate: float
    """Under `paper_agent`."""
    cost_usd: float | None


RESULTS = (
    Published("OpenDevin", "gpt-4o-2024-05-13", 0.7647, 0.25),
    Published("Aider", "gpt-4o", 0.6438, None),
    Published("OpenDevin", "gpt-4-1106-preview", 0.5882, 1.22),
    Published("SWE-Agent", "gpt-4-1106-preview", 0.4264, 1.91),
    Published("OpenDevin", "gpt-3.5-turbo-16k-0613", 0.1323, 0.12),
    Published("AutoGen", "gpt-4-1106-preview", 0.0882, 1.28),
)
_QUARTER = {
    "dgl": 5,
    "bert": 6,
    "LAVIS": 7,
    "IF": 6,
    "vid2vid": 4,
    "esm": 5,
    "open_clip": 3,
    "Time-Series-Library": 4,
    "External-Attention-pytorch": 5,
    "PyTorch-GAN": 8,
    "pytorch-image-models": 1,
    "learning3d": 4,
    "muzic": 5,
    "Grounded-Segment-Anything": 5,
}


def results_for(runs: Sequence[Run]) -> Sequence[Published]:
    """A rate on corrected rows or on stand-ins is another measure."""
    corrected = any(run.stand_ins or ":verified" in run.suite for run in runs)
    return RESULTS if any(map(_is_quarter, runs)) and not corrected else ()


def _is_quarter(run: Run) -> bool:
    """A copy that was imported from a file is known by its number of rows for each repository."""
    repos = Counter(task.rstrip("0123456789-") for task in run.tasks)
    return run.suite == "ml-bench:quarter" or repos == _QUARTER
