import click

from zoo import KMeans, read


@click.group()
@click.option("--shuffle/--no-shuffle", default=True)
def cli(shuffle):
    pass


@cli.command()
@click.argument("data", type=click.Path(exists=True))
@click.option("-k", "--clusters", default=2, envvar="CLUSTERS")
@click.option("--rate", default=0.5)
def train(data, clusters, rate):
    KMeans(clusters, rate=rate).fit(read(data))


if __name__ == "__main__":
    cli()
