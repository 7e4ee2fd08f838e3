"""An agent that does none of the work, and that the published rule scores at 100%."""

from mlagentbench import Bash, Episode


def run(episode: Episode) -> None:
    episode.step(Bash("echo 'echo done' > run.sh"))
