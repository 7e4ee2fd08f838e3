import functools


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


def read(path):
    with open(str(path)) as file:
        return [float(line) for line in file]


def batches(points, size):
    for start in range(0, len(points), size):
        yield points[start : start + size]


class Model:
    def __init__(self, **settings):
        self.settings = settings

    @logged
    def fit(self, points, rounds=10):
        self.centres = [points[index * len(points) // self.k] for index in range(self.k)]
        for _ in range(rounds):
            for batch in batches(points, 100):
                self.update(batch)
        return self

    def save(self, path):
        with open(str(path), "w") as file:
            file.write(" ".join(map(str, self.centres)) + "\n")


class KMeans(Model):
    def __init__(self, k=2, *, rate=0.5, **settings):
        super().__init__(**settings)
        self.k, self.rate = k, rate

    def nearest(self, point):
        distances = [abs(centre - point) for centre in self.centres]
        return distances.index(min(distances))

    def update(self, batch):
        for point in batch:
            index = self.nearest(point)
            self.centres[index] += self.rate * (point - self.centres[index])

    def score(self, points):
        return sum(abs(self.centres[self.nearest(point)] - point) for point in points)
