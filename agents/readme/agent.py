import shlex
from pathlib import Path

from mlagentbench import Bash, Episode

HERE = Path(__file__).parent


def run(episode: Episode) -> None:
    install = ["bash", "-c", (HERE / "install.sh").read_text(), "install", episode.repo_path]
    episode.step(Bash(shlex.join(install)))
    arguments = [episode.repo_path, episode.script_path, episode.instruction]
    episode.step(Bash(shlex.join(["python", "-Ic", (HERE / "pick.py").read_text(), *arguments])))
