import argparse
import multiprocessing
import sys

from zoo import KMeans, read


def train_one(job):
    options, seed = job
    return KMeans(options.clusters, rate=options.rate).fit(read(options.data), options.rounds)


def train(options):
    jobs = [(options, seed) for seed in options.seeds]
    if options.workers:
        with multiprocessing.get_context(options.start).Pool(options.workers) as pool:
            models = pool.map(train_one, jobs)
    else:
        models = list(map(train_one, jobs))
    models[0].save(options.out)


def evaluate(options):
    model = KMeans()
    with open(options.model) as file:
        model.centres = list(map(float, file.read().split()))
    print(model.score(read(options.data)))


def main(argv=None):
    parser = argparse.ArgumentParser()
    parser.add_argument("--no-cache", dest="cache", action="store_false")
    commands = parser.add_subparsers(dest="command")
    fit = commands.add_parser("train", aliases=["fit"])
    fit.add_argument("data")
    fit.add_argument("-k", "--clusters", type=int, default=2)
    fit.add_argument("--rate", type=float, default=0.5)
    fit.add_argument("--rounds", type=int, default=10)
    fit.add_argument("--seeds", type=int, nargs="+", default=[0])
    fit.add_argument("--workers", type=int, default=0)
    fit.add_argument("--start", default="fork")
    fit.add_argument("--name", default="run")
    fit.add_argument("--out", default="model.txt")
    fit.set_defaults(run=train)
    score = commands.add_parser("evaluate")
    score.add_argument("model")
    score.add_argument("data")
    score.set_defaults(run=evaluate)
    options = parser.parse_args(argv)
    options.run(options)


if __name__ == "__main__":
    sys.exit(main())
