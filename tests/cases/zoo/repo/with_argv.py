import sys

from zoo import KMeans, read

settings = dict(word.split("=") for word in sys.argv[2:])
model = KMeans(int(settings.get("clusters", 2)), rate=float(settings.get("rate", 0.5)))
model.fit(read(sys.argv[1]))
