import argparse
from pathlib import Path


def step(rate):
    return rate * 2


parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float, default=0.1)
parser.add_argument("--out", default="model.txt")
options = parser.parse_args()
Path(options.out).write_text(str(step(options.lr)))
