"""Knows, by their names, the settings that an agent may choose for itself."""

import re
from typing import Literal

from mlagentbench.tasks.instruction.mentions import words

Effect = Literal["none", "digits", "randomness"]
"""What a setting can change in a result."""


def _any_word(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b({pattern})\b")


_REPORTING = _any_word(
    r"verbos\w+|quiet|silent|debug|progress|tqdm|pbar|show|display|print|logger|logging|log ?level"
    r"|wandb|tensorboard|\w*logto\w+|overwrite|force|help|refresh|cache|uuid|eval (episodes|envs)"
    r"|(log|save|eval|checkpoint|ckpt|report) (interval|every|freq\w*|steps|period)"
    r"|colou?rs?|legend|title|dpi|figsize|ax|markers|spines|scatter|contourf"
)
_READING = _any_word(r"sep|delimiter|quotechar|line format|file type")
"""They say how the data is laid out, and the data itself is checked."""
_PLACES = _any_word(
    r"out\w*|dest\w*|dir\w*|folder|\w*path|\w*file\w*|fname|fout|logs?|logdir|save|results?"
    r"|prefix|run name|exp\w* name|comment|tag|desc\w*|encoding"
)
_WRITTEN = _any_word(r"out(put|file|dir)?s?|dest\w*|logs?|logdir|save|results?|write|export")
_HARDWARE = _any_word(
    r"\w*workers?|n?jobs|\w*threads?|processes|procs?|nproc|cpus?|cores|parallel|pre dispatch|local"
    r"|devices?|n?gpus?|cuda|compile|pin memory|backend|dtype|fp 16|bf 16|amp"
)
_SEEDS = _any_word(r"seed|random state|rng")


def effect_of(name: str, *, text: bool, existing: bool, value: object = None) -> Effect | None:
    """None if it may change anything. `text` is true of a text, and `existing` of a file's path."""
    spoken = " ".join(words(name))
    if _REPORTING.search(spoken) or _READING.search(spoken):
        return "none"
    if text and (_WRITTEN if existing else _PLACES).search(spoken):
        return "none"
    # A precision may also be the number of digits that data is rounded to.
    if _HARDWARE.search(spoken) or ("precision" in spoken and (text or value in (16, 32, 64))):
        return "digits"
    return "randomness" if _SEEDS.search(spoken) else None


def skips_lines(name: str) -> bool:
    """Such a setting is harmless only if the right data is seen to arrive."""
    return bool(_any_word("header|skip ?(lines|rows)").search(" ".join(words(name))))
