import optparse

from zoo import KMeans, read

parser = optparse.OptionParser()
parser.add_option("-k", "--clusters", type="int", default=2)
parser.add_option("--rate", type="float", default=0.5)
parser.add_option("-q", "--quiet", dest="verbose", action="store_false", default=True)
options, (data,) = parser.parse_args()
KMeans(options.clusters, rate=options.rate).fit(read(data))
