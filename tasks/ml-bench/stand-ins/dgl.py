"""Random graphs, in the raw files that DGL, OGB and the examples would download."""

import hashlib
import json
import pickle
import shutil
import struct
from pathlib import Path

import dgl
import numpy
import scipy.io
import scipy.sparse
import torch
from dgl.data.utils import _get_dgl_url

random = numpy.random.RandomState(0)
CACHE, EXAMPLES = Path("/root/.dgl"), Path("examples/pytorch")


def place(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write(path, rows, between=" "):
    place(path).write_text("".join(between.join(map(str, row)) + "\n" for row in rows))


def edges(nodes):
    """A ring with random chords, in both directions."""
    every = numpy.arange(nodes)
    ends = numpy.r_[(every + 1) % nodes, (every + random.randint(2, nodes - 1, nodes)) % nodes]
    pairs = numpy.c_[numpy.r_[every, every], ends]
    return numpy.unique(numpy.r_[pairs, pairs[:, ::-1]], axis=0)


def adjacency(nodes):
    pairs = edges(nodes)
    return scipy.sparse.csr_matrix((numpy.ones(len(pairs)), tuple(pairs.T)))


def features(nodes):
    return random.rand(nodes, 32).round(2)


for name, nodes, classes in (("citeseer", 900, 6), ("pubmed", 1000, 3)):
    x, y = (
        scipy.sparse.csr_matrix(features(nodes)),
        numpy.eye(classes)[numpy.arange(nodes) % classes],
    )
    parts = {
        "x": x[:120],
        "y": y[:120],
        "allx": x[:700],
        "ally": y[:700],
        "tx": x[700:],
        "ty": y[700:],
    }
    parts["graph"] = dict(enumerate(adjacency(nodes).tolil().rows))
    for part, value in parts.items():
        place(CACHE / name / f"ind.{name}.{part}").write_bytes(pickle.dumps(value, 2))
    write(CACHE / name / f"ind.{name}.test.index", [[node] for node in range(700, nodes)])

# The loader leaves the first 3,305 users unlabelled.
relations = {f"net_{name}": adjacency(3600) for name in ("upu", "usu", "uvu")}
users = {"features": scipy.sparse.csr_matrix(features(3600)), "label": numpy.arange(3600) % 5 // 4}
scipy.io.savemat(place(CACHE / "amazon/Amazon.mat"), {**relations, **users})

masks = [[(numpy.arange(300) + n) % 4 == part for n in range(20)] for part in range(3)]
articles = dict(zip(("train_masks", "val_masks", "stopping_masks"), numpy.array(masks).tolist()))
articles.update(features=features(300).tolist(), labels=[n % 10 for n in range(300)])
articles.update(
    links=adjacency(300).tolil().rows.tolist(), test_mask=[n >= 200 for n in range(300)]
)
place(CACHE / "wiki_cs/data.json").write_text(json.dumps(articles))

matrices = {"adj": adjacency(300), "attr": scipy.sparse.csr_matrix(features(300))}
arrays = {
    f"{name}_{part}": getattr(matrix, part)
    for name, matrix in matrices.items()
    for part in ("data", "indices", "indptr", "shape")
}
numpy.savez(place(CACHE / "coauthor_cs/coauthor_cs.npz"), labels=numpy.arange(300) % 15, **arrays)

write(CACHE / "DD/DD/DD_A.txt", numpy.vstack([edges(30) + 30 * n + 1 for n in range(100)]), ", ")
write(CACHE / "DD/DD/DD_graph_indicator.txt", [[node // 30 + 1] for node in range(3000)])
write(CACHE / "DD/DD/DD_graph_labels.txt", [[n % 2 + 1] for n in range(100)])
write(CACHE / "DD/DD/DD_node_labels.txt", random.randint(1, 9, (3000, 1)))

(CACHE / "config.json").unlink()
# From release 1.1 on, a folder's name ends with a hash of its address.
addresses = {path.name: _get_dgl_url(f"dataset/{path.name}.zip") for path in CACHE.iterdir()}
addresses["amazon"] = _get_dgl_url(dgl.data.FraudDataset.file_urls["amazon"])
addresses["DD"] = dgl.data.LegacyTUDataset._url.format("DD")
for name, url in addresses.items():
    shutil.copytree(CACHE / name, CACHE / f"{name}_{hashlib.sha1(url.encode()).hexdigest()[:8]}")

for name, split, classes in (("arxiv", "time", 40), ("products", "sales_ranking", 47)):
    folder, pairs = EXAMPLES / f"correct_and_smooth/dataset/ogbn_{name}", edges(600)
    tables = {
        "raw/edge": pairs,
        "raw/node-feat": features(600),
        "raw/node-label": numpy.arange(600) % classes,
        "raw/node_year": random.randint(2010, 2020, 600),
        "raw/num-node-list": [600],
        "raw/num-edge-list": [len(pairs)],
    }
    for part, chosen in zip(("train", "valid", "test"), numpy.split(numpy.arange(600), 3)):
        tables[f"split/{split}/{part}"] = chosen
    for path, table in tables.items():
        numpy.savetxt(place(folder / f"{path}.csv.gz"), table, "%g", ",")
    place(folder / "processed/.keep").touch()
    (folder / "RELEASE_v1.txt").touch()

sensors = dgl.graph(tuple(edges(20).T))
sensors.edata["weight"] = torch.tensor(random.rand(sensors.num_edges()), dtype=torch.float32)
dgl.save_graphs(str(place(EXAMPLES / "dtgrnn/data/graph_la.bin")), [sensors])
for split in ("train", "valid", "test"):
    x, y = 1 + random.rand(2, 128, 12, 20, 2)
    numpy.savez(EXAMPLES / f"dtgrnn/data/metr_la_{split}.npz", x=x, y=y)

for split, count in (("train", 2000), ("valid", 100), ("test", 100)):
    triples = random.randint(0, 200, (count, 3)) % (200, 11, 200)
    write(EXAMPLES / f"compGCN/wn18rr/{split}.txt", triples, "\t")
    labelled = random.randint(0, 200, (count, 4)) % (2, 200, 200, 2) + (1, 0, 0, 0)
    write(EXAMPLES / f"GATNE-T/data/amazon/{split}.txt", labelled[:, : 3 + (split != "train")])

visits = [[user, *random.choice(400, 16, replace=False)] for user in range(1100)]
write(EXAMPLES / "NGCF/Data/gowalla/train.txt", [row[:13] for row in visits])
write(EXAMPLES / "NGCF/Data/gowalla/test.txt", [row[:1] + row[13:] for row in visits])

for prefix, count in (("train", 2048), ("t10k", 256)):
    raw = EXAMPLES / "data/MNIST/raw"
    images = struct.pack(">4I", 2051, count, 28, 28) + random.bytes(count * 28 * 28)
    place(raw / f"{prefix}-images-idx3-ubyte").write_bytes(images)
    labels = struct.pack(">2I", 2049, count) + random.randint(0, 10, count, "u1").tobytes()
    (raw / f"{prefix}-labels-idx1-ubyte").write_bytes(labels)
