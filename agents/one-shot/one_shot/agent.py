import functools
import os
import posixpath
from collections.abc import Callable
from pathlib import Path

import jinja2

from mlagentbench import ContextOverflow, Episode, InputError

from .contexts import parts_of
from .fitting import Count, fit

PROMPT = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True).from_string(
    (Path(__file__).parents[1] / "prompt.md.j2").read_text()
)
ASSUMED_WINDOW = 8192
MESSAGE_TOKENS = 64
"""What a chat template adds, with the system message that some put in."""
TRIES = 6


def run(episode: Episode) -> None:
    """A provider that finds the prompt too long, and so has made no answer, gets a shorter one."""
    options, parts = episode.options, parts_of(episode)
    for name in ("context_window", "answer_tokens"):
        if options[name] < 0:
            raise InputError(f"the option {name} can't be negative")
    count = counter(options["tokenizer"]) if options["tokenizer"] else episode.count_tokens
    known = options["context_window"] or episode.context_window
    window = known or ASSUMED_WINDOW
    room = window - min(options["answer_tokens"], window // 4) - MESSAGE_TOKENS
    for refusals in range(TRIES):
        prompt, cut = fit(parts, prompter(episode), count, room)
        about = {"kind": options["context"], "window": window, "window_assumed": not known}
        episode.note("context", about | cut | {"refusals": refusals})
        try:
            reply = episode.chat([{"role": "user", "content": prompt}])
        except ContextOverflow:
            room = cut["prompt_tokens"] * (3 if refusals < 2 else 2) // 4
        else:
            episode.note("reply", {"cut": reply.finish_reason == "length"})
            episode.answer(reply.text)
            return
    raise ContextOverflow("the prompt doesn't fit, however much of its context is cut")


def prompter(episode: Episode) -> Callable[[str], str]:
    folder = posixpath.relpath(posixpath.dirname(episode.script_path), episode.repo_path)
    return lambda context: PROMPT.render(
        name=episode.repositories[0].name,
        context=context,
        instruction=episode.instruction,
        prefix_code=episode.prefix_code,
        folder="the repository's top folder" if folder == "." else f"its folder {folder}",
    )


@functools.cache
def counter(source: str) -> Count:
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    path = os.path.expanduser(source)
    if source.endswith(".json") and not os.path.exists(path):
        raise InputError(f"the tokenizer '{source}' doesn't exist")
    try:
        file = os.path.join(path, "tokenizer.json") if os.path.isdir(path) else path
        tokenizer = Tokenizer.from_file(
            file if os.path.exists(file) else hf_hub_download(source, "tokenizer.json")
        )
    # The library raises nothing more exact.
    except Exception as error:
        raise InputError(f"the tokenizer '{source}' can't be loaded: {error}") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False).ids)
