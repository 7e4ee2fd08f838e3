import shlex

from mlagentbench import Bash, Episode


def run(episode: Episode) -> None:
    assert episode.reference is not None
    setup, script = episode.reference.setup, episode.reference.script
    write = f"printf %s {shlex.quote(script)} > {shlex.quote(episode.script_path)}"
    if setup.strip():
        episode.step(Bash(f"bash -ec {shlex.quote(setup)}"))
    episode.step(Bash(write))
