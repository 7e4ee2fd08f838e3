import argparse
import random

from zoo import KMeans, read

parser = argparse.ArgumentParser()
parser.add_argument("data")
parser.add_argument("--noise", type=float, default=0.1)
parser.add_argument("--num-workers", type=int, default=1)
parser.add_argument("--out", default="model.txt")
options = parser.parse_args()
model = KMeans(3).fit(read(options.data))
model.centres = [random.gauss(centre, options.noise) for centre in model.centres]
model.save(options.out)
