from pathlib import Path

import typer

from zoo import KMeans, read


def main(data: Path, clusters: int = 2, rate: float = 0.5, shuffle: bool = True):
    KMeans(clusters, rate=rate).fit(read(data))


if __name__ == "__main__":
    typer.run(main)
