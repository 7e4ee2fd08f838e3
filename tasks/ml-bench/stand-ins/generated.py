"""Random weights and pictures, and the hub's cache, for the scripts of several repositories."""

import hashlib
import itertools
import string
import zlib
from pathlib import Path

import numpy
import torch
from PIL import Image

TORCH_CACHE = Path("/root/.cache/torch/hub/checkpoints")
WORDS = [
    "".join(letters)
    for length in (2, 3, 4)
    for letters in itertools.product(string.ascii_lowercase, repeat=length)
]


def _unless_matrix(fill):
    return lambda tensor, *args, **kwargs: (
        tensor if tensor.dim() > 1 else fill(tensor, *args, **kwargs)
    )


# `weights` replaces every matrix, so a model need not spend minutes on filling them.
for _name in ("normal_", "uniform_", "erfinv_"):
    setattr(torch.Tensor, _name, _unless_matrix(getattr(torch.Tensor, _name)))
torch.manual_seed(0)


def weights(model, seed):
    """A matrix's rows are views of one short vector, so the file is small at any model's size."""
    random = torch.Generator().manual_seed(zlib.crc32(seed.encode()))
    state = dict(model.state_dict())
    for name, tensor in state.items():
        if tensor.dim() > 1 and tensor.is_floating_point() and "mask" not in name.split("_")[-1:]:
            row = tensor[0].numel()
            values = torch.randn(len(tensor) + row, generator=random) / row**0.5
            state[name] = values.as_strided(tensor.shape, (1, *tensor.contiguous().stride()[1:]))
    return state


def save(value, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    torch.save(value, path)


def hub_folder(name):
    """Where the hub's clients look for the files of a model."""
    root = Path("/root/.cache/huggingface/hub", "--".join(["models", *name.split("/")]))
    revision = hashlib.sha1(name.encode()).hexdigest()
    (root / "refs").mkdir(parents=True)
    (root / "refs/main").write_text(revision)
    (root / "snapshots" / revision).mkdir(parents=True)
    return root / "snapshots" / revision


def save_to_hub(model, name):
    """A model of `transformers`. Its tokenizer goes in the folder that is returned."""
    folder = hub_folder(name)
    model.config.save_pretrained(folder)
    save(weights(model, name), folder / "pytorch_model.bin")
    return folder


def bert_base_uncased():
    import transformers

    model = transformers.BertForPreTraining(transformers.BertConfig())
    folder = save_to_hub(model, "bert-base-uncased")
    signs = string.punctuation + string.digits + string.ascii_lowercase
    tokens = ["[PAD]", *(f"[unused{n}]" for n in range(99)), "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens += [*signs, *(f"##{sign}" for sign in signs), *WORDS]
    (folder / "vocab.txt").write_text("\n".join([*tokens[: model.config.vocab_size], ""]))
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": true}')


def picture(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    random = numpy.random.RandomState(zlib.crc32(str(path).encode()))
    Image.fromarray(random.randint(0, 256, (4, 4, 3), "u1")).resize((320, 280)).save(path, "JPEG")
