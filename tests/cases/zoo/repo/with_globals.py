import sys

from zoo import KMeans, read

clusters = 2
rate = 0.5
rounds = 10
log_interval = 1
for word in sys.argv[1:]:
    exec(word[2:] if word.startswith("--") else open(word).read())

model = KMeans(clusters, rate=rate).fit(read("data/points.txt"), rounds)
model.save("out.txt")
