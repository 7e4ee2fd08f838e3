"""MNIST, MNIST-M, CelebA, the pix2pix and CycleGAN sets, and VGG-19's weights."""

import os
import struct
from pathlib import Path

import numpy
import torch
import torchvision
from PIL import Image

random = numpy.random.RandomState(0)
torch.manual_seed(0)


def picture(width, height):
    return Image.fromarray(random.randint(0, 256, (4, 4, 3), "u1")).resize((width, height))


def pictures(folder, count, width, height):
    Path(folder).mkdir(parents=True)
    names = [f"{number + 1:06}.jpg" for number in range(count)]
    for number, name in enumerate(names):
        if number < 64:
            picture(width, height).save(f"{folder}/{name}")
        else:
            os.link(f"{folder}/{names[number % 64]}", f"{folder}/{name}")
    return names


Path("data/mnist/MNIST/raw").mkdir(parents=True)
Path("data/mnistm/processed").mkdir(parents=True)
for prefix, split, count in (("train", "train", 1024), ("t10k", "test", 256)):
    digits = numpy.stack([picture(28, 28) for _ in range(count)])
    labels = random.randint(0, 10, count, "u1")
    raw = f"data/mnist/MNIST/raw/{prefix}"
    images = struct.pack(">4I", 2051, count, 28, 28) + digits[..., 0].tobytes()
    Path(f"{raw}-images-idx3-ubyte").write_bytes(images)
    Path(f"{raw}-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 2049, count) + labels.tobytes())
    coloured = torch.from_numpy(digits), torch.from_numpy(labels).long()
    torch.save(coloured, f"data/mnistm/processed/mnist_m_{split}.pt")

# One program holds out the last 4,000 faces.
faces = pictures("data/img_align_celeba", 4128, 178, 218)
attributes = ["Black_Hair", "Blond_Hair", "Brown_Hair", "Male", "Young", "Smiling", "Eyeglasses"]
rows = [" ".join([name, *random.choice(["1", "-1"], len(attributes))]) for name in faces]
lines = [str(len(faces)), " ".join(attributes), *rows, ""]
Path("data/list_attr_celeba.txt").write_text("\n".join(lines))

for split in ("train", "val", "test"):
    for name in ("facades", "edges2shoes"):
        pictures(f"data/{name}/{split}", 64, 512, 256)
for folder in ("train/A", "train/B", "test/A", "test/B"):
    for name in ("apple2orange", "monet2photo"):
        pictures(f"data/{name}/{folder}", 64, 256, 256)

weights = torchvision.models.vgg19().state_dict()
for name, tensor in weights.items():
    # Rows that are views of one short vector take almost no room in the file.
    if tensor.dim() == 2:
        weights[name] = (0.01 * torch.randn(sum(tensor.shape))).as_strided(tensor.shape, (1, 1))
Path("/root/.cache/torch/hub/checkpoints").mkdir(parents=True)
torch.save(weights, "/root/.cache/torch/hub/checkpoints/vgg19-dcbb9e9d.pth")
