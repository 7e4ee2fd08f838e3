import dataclasses

from zoo.kmeans import KMeans


@dataclasses.dataclass
class Settings:
    k: int = 2
    rate: float = 0.5


class Plain(KMeans):
    def __call__(self, points):
        return self.fit(points)


class Eager(Plain):
    pass


class Lazy(Plain):
    pass


def summary(points):
    return [point / 7 for point in points], [point**2 / 7 for point in points]
