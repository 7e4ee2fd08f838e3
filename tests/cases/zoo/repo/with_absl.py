from absl import app, flags

from zoo import KMeans, read

flags.DEFINE_string("data", None, "The points.")
flags.DEFINE_integer("clusters", 2, "How many.", short_name="k")
flags.DEFINE_float("rate", 0.5, "The step size.")
flags.DEFINE_bool("shuffle", True, "Whether to shuffle.")


def main(_):
    KMeans(flags.FLAGS.clusters, rate=flags.FLAGS.rate).fit(read(flags.FLAGS.data))


if __name__ == "__main__":
    app.run(main)
