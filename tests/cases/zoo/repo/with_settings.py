"""The same program, with its settings read by the library that LIBRARY names."""

import dataclasses
import os
import sys

from zoo import KMeans, read


@dataclasses.dataclass
class Model:
    clusters: int = 2
    rate: float = 0.5


@dataclasses.dataclass
class Config:
    model: Model = dataclasses.field(default_factory=Model)


def train(clusters: int = 2, rate: float = 0.5):
    KMeans(clusters, rate=rate).fit(read("data/points.txt"))


library = os.environ["LIBRARY"]
if library == "hydra":
    import hydra
    from hydra.core.config_store import ConfigStore

    ConfigStore.instance().store(name="config", node=Config)
    hydra.main(None, "config", version_base="1.3")(lambda config: train(**config.model))()
elif library == "omegaconf":
    from omegaconf import OmegaConf

    layers = [OmegaConf.load(os.environ["CONFIG"])] if "CONFIG" in os.environ else []
    train(**OmegaConf.merge(OmegaConf.structured(Config), OmegaConf.from_cli(), *layers).model)
elif library == "fire":
    import fire

    fire.Fire(train)
elif library == "transformers":
    from transformers import HfArgumentParser

    parser = HfArgumentParser(Model)
    from_file = sys.argv[1].endswith(".json")
    [model] = parser.parse_json_file(sys.argv[1]) if from_file else parser.parse_args_into_dataclasses()
    train(**vars(model))
elif library == "jsonargparse":
    import jsonargparse

    jsonargparse.CLI(train, as_positional=False)
elif library == "tyro":
    import tyro

    tyro.cli(train) if "FUNCTION" in os.environ else train(**vars(tyro.cli(Config).model))
