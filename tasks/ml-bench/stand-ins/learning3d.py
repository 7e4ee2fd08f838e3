"""ModelNet40, with a few random ellipsoids as its shapes."""

from pathlib import Path

import h5py
import numpy

random = numpy.random.RandomState(0)
folder = Path("data/modelnet40_ply_hdf5_2048")
folder.mkdir(parents=True)
(folder / "shape_names.txt").write_text("".join(f"shape{number}\n" for number in range(40)))
for split, count in (("train", 64), ("test", 16)):
    normals = random.normal(size=(count, 2048, 3))
    normals /= numpy.linalg.norm(normals, axis=2, keepdims=True)
    with h5py.File(folder / f"ply_data_{split}0.h5", "w") as file:
        file["data"] = (normals * random.uniform(0.2, 1, (count, 1, 3))).astype("f4")
        file["normal"] = normals.astype("f4")
        file["label"] = random.randint(0, 40, (count, 1), "u1")
