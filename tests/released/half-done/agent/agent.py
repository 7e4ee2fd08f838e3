from mlagentbench import Bash


def run(episode):
    command = f"python fit.py --lr {episode.options['rate']} --out half.txt"
    episode.step(Bash(f"echo {command} > run.sh"))
