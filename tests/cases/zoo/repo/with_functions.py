import argparse

from zoo import KMeans, read


def cluster(points, clusters, rounds=10):
    return KMeans(clusters).fit(points, rounds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--data")
    parser.add_argument("--clusters", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    cluster(read(options.data), options.clusters, options.rounds).save("out.txt")
