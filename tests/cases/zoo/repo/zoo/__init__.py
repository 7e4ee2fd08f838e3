from .kmeans import KMeans, read  # noqa
