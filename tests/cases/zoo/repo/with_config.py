import argparse
import json

from zoo import KMeans, read


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--config")
    parser.add_argument("--do_train", action="store_true")
    parser.add_argument("--rate", type=float, default=0.5)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--out", default="model.txt")
    parser.add_argument("overrides", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    for name, value in (json.load(open(options.config)) if options.config else {}).items():
        setattr(options, name, value)
    options.rounds *= 2
    overrides = dict(zip(options.overrides[::2], options.overrides[1::2]))
    if options.do_train:
        model = KMeans(int(overrides.get("MODEL.CLUSTERS", 2)), rate=options.rate)
        try:
            model.fit(read("data/points.txt"), options.rounds)
        except KeyboardInterrupt:
            pass
        model.save(options.out)


if __name__ == "__main__":
    main()
