"""The data and checkpoints of the projects that the rows name, made with their own tools."""

import itertools
import logging
import os
import pickle
import random
import sqlite3
import subprocess
import sys
from pathlib import Path

import generated
import nltk
import torch
import transformers
from fairseq import options, tasks

random.seed(0)
TOP = Path.cwd()


def enter(project):
    os.chdir(TOP / project)
    sys.path.insert(0, str(TOP / project))


def write(path, lines):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(f"{line}\n" for line in lines))


def run(script, *arguments):
    """With one worker, since the scripts ask for dozens."""
    text = Path(script).read_text().replace("--workers 2", "--workers 1 --seed ")
    subprocess.run(["bash", "-c", text, script, *arguments], check=True)


def checkpoint(path, flags, weights=None):
    parser = options.get_training_parser()
    settings = options.parse_args_and_arch(parser, [*flags.split(), "--optimizer", "adam"])
    task = tasks.setup_task(settings)
    model = task.build_model(settings)
    history = {
        "criterion_name": type(task.build_criterion(settings)).__name__,
        "optimizer_name": "FairseqAdam",
        "lr_scheduler_state": {"best": None},
        "num_updates": 0,
    }
    state = {
        "args": settings,
        "model": weights(model) if weights else generated.weights(model, path),
    }
    state["extra_state"] = {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}}
    generated.save({**state, "optimizer_history": [history]}, path)


def notes():
    octuples = (f"<{part}-{random.randrange(16)}>" for _ in range(14) for part in range(8))
    return " ".join([*["<s>"] * 8, *octuples, *["</s>"] * 7])


enter("musicbert")
preprocess = __import__("preprocess")
for split in ("train", "valid", "test"):
    write(f"lmd_full_data_raw/midi_{split}.txt", (notes() for _ in range(4)))
preprocess.gen_dictionary("lmd_full_data_raw/dict.txt")
run("binarize_pretrain.sh", "lmd_full")

for name in ("next", "acc"):
    for split in ("train", "test"):
        write(f"{name}_data_raw/{split}.txt", (notes() for _ in range(50)))
        write(f"{name}_data_raw/{split}.label", (int(n % 50 == 0) for n in range(50)))
    preprocess.gen_dictionary(f"{name}_data_raw/dict.txt")
    run("binarize_nsp.sh", name)

for name, classes in (("topmagd", 13), ("masd", 25)):
    for fold in range(5):
        for split, count in (("train", 4 * classes), ("test", classes)):
            raw = f"{name}_data_raw/{fold}"
            write(f"{raw}/{split}.txt", (notes() for _ in range(count)))
            write(f"{raw}/{split}.label", (f"genre{n % classes}" for n in range(count)))
        preprocess.gen_dictionary(f"{raw}/dict.txt")
    run("binarize_genre.sh", name)

common = "--user-dir musicbert --arch musicbert_"
for size in ("small", "base"):
    flags = "--task masked_lm --criterion masked_lm --tokens-per-sample 8192"
    path = f"checkpoints/checkpoint_last_musicbert_{size}.pt"
    checkpoint(path, f"lmd_full_data_bin {common}{size} {flags}")
for name, data, size, kind, classes in (
    ("nsp_next", "next_data_bin", "base", "sentence_prediction", 2),
    ("genre_topmagd_0", "topmagd_data_bin/0", "small", "sentence_prediction_multilabel", 13),
):
    flags = f"--task {kind} --criterion {kind} --num-classes {classes} --max-positions 8192"
    flags += f" --init-token 0 --classification-head-name {data.partition('_')[0]}_head"
    path = f"checkpoints/checkpoint_last_{name}_checkpoint_last_musicbert_{size}.pt"
    checkpoint(path, f"{data} {common}{size} {flags}")

enter("songmass")
words = Path("data/dict.lyric.txt").read_text().split()[4:400:2]
for split, count in (("train", 200), ("valid", 2)):
    for kind, token in (
        ("lyric", lambda: random.choice(words)),
        ("melody", lambda: f"{random.randrange(50, 80)} {random.randrange(129, 140)}"),
    ):
        lines = (f"{token()} [align] " * 6 + "[sep]" for _ in range(3 * count))
        write(f"data_org/para/{split}.{kind}", map(" ".join, zip(lines, lines, lines)))
run("generate_data.sh", "data_org")
run("preprocess.sh", "data_org")
flags = "data_org/processed --user-dir mass --task xmasked_seq2seq --arch xtransformer"
for option in ("--source-langs", "--target-langs", "--langs"):
    flags += f" {option} lyric,melody"
for side in ("--encoder", "--decoder"):
    flags += f" {side}-layers 2 {side}-embed-dim 32 {side}-ffn-embed-dim 64"
checkpoint("checkpoint_best.pt", f"{flags} --mt_steps lyric-melody,melody-lyric")

enter("roc")
sizes = "--decoder-layers 2 --decoder-embed-dim 32 --decoder-ffn-embed-dim 64"
flags = f"music-ckps --task language_modeling --arch transformer_lm {sizes}"
checkpoint("music-ckps/checkpoint_best.pt", flags)
Path("database").mkdir()
with sqlite3.connect("database/ROC.db") as pieces:
    columns = "LENGTH INT, CHORDS TEXT, MAJOR INT, CHORUS INT, NOTES TEXT"
    pieces.execute(f"CREATE TABLE MELOLIB ({columns})")
    for length, major, chorus, _ in itertools.product(range(1, 9), (0, 1), (0, 1), range(4)):
        pitches = enumerate(random.sample(range(57, 67), length))
        bar = "".join(f"NOT bar_X Pos_{2 * n} Pitch_{pitch} Dur_2 " for n, pitch in pitches)
        row = length, "C: C:" if major else "A:m A:m", major, chorus, bar
        pieces.execute("INSERT INTO MELOLIB VALUES (?, ?, ?, ?, ?)", row)
# NLTK splits sentences with one of these, by its version. Both are untrained.
splitters = Path("/root/nltk_data/tokenizers")
for name in ("abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt"):
    write(splitters / "punkt_tab/english" / name, [])
(splitters / "punkt/PY3").mkdir(parents=True)
(splitters / "punkt/PY3/english.pickle").write_bytes(pickle.dumps(nltk.PunktSentenceTokenizer()))


def whole_notes(model):
    """Each token's kind gives the next one's, since the program fails on a phrase with no note."""
    kinds = ["Bar", "Pos", "Pitch", "Dur", "</s>"]
    follows = {"Bar": {"Pos": 9}, "Pos": {"Pitch": 9}, "Pitch": {"Dur": 9}, "</s>": {"Bar": 9}}
    follows["Dur"] = {"Bar": 9, "</s>": 9.1}
    state = model.state_dict()
    for matrix in (value for value in state.values() if value.dim() > 1):
        matrix.zero_()
    for number, token in enumerate(model.decoder.dictionary.symbols):
        kind, _, value = token.partition("_")
        if kind in kinds and int(value or 0) - 60 * (kind == "Pitch") in range(kind == "Dur", 8):
            state["decoder.embed_tokens.weight"][number, kinds.index(kind)] = 100
            odds = [follows[before].get(kind, 0) for before in kinds]
            state["decoder.output_projection.weight"][number, :5] = torch.tensor(odds)
    return state


enter("meloform")
sys.modules["logger"] = logging  # It imports a module that nobody has.
flags = "data/train/processed/para --user-dir meloform --task meloform_task -s template -t melody"
flags += f" --arch transformer_meloform {sizes} {sizes.replace('decoder', 'encoder')}"
flags += " --max-source-positions 4096 --max-target-positions 4096"
checkpoint("checkpoints/checkpoint_best.pt", flags, whole_notes)

enter("deeprapper")
config = transformers.GPT2Config.from_json_file("config/model_config_small.json")
config.update({"n_embd": 32, "n_head": 2, "n_layer": 2})
config.vocab_size = len(Path("tokenizations/chinese_dicts.txt").read_bytes().splitlines())
model = __import__("module").GPT2LMHeadModel(config)
state = generated.weights(model, "rap")
state.update((key, mask) for key, mask in model.state_dict().items() if key.endswith(".attn.bias"))
generated.save(state, "model/deeprapper-model/pytorch_model.bin")
config.save_pretrained("model/deeprapper-model")
