"""Checkpoints with two narrow layers under the released names, MRPC, and SQuAD's dev sets."""

import json
import random
import re
import string
from pathlib import Path

import modeling
import tensorflow as tf

random.seed(0)
text = Path("sample_text.txt").read_text(encoding="utf-8")
words = sorted(set(re.findall(r"[A-Za-z]{2,}", text + text.lower())))
letters = string.ascii_letters + string.digits + string.punctuation

for seed, name in enumerate(
    [
        "cased_L-12_H-768_A-12",
        "cased_L-24_H-1024_A-16",
        "multi_cased_L-12_H-768_A-12",
        "uncased_L-12_H-768_A-12",
        "uncased_L-24_H-1024_A-16",
        "wwm_cased_L-24_H-1024_A-16",
        "wwm_uncased_L-24_H-1024_A-16",
    ]
):
    folder = Path("model", name)
    folder.mkdir(parents=True)
    # No two models share a file, so that one is never taken for a copy of another.
    vocabulary = ["[PAD]", *(f"[unused{n}]" for n in range(seed)), "[UNK]", "[CLS]", "[SEP]"]
    vocabulary += ["[MASK]", *letters, *(f"##{letter}" for letter in letters), *words]
    (folder / "vocab.txt").write_text("\n".join([*vocabulary, ""]))
    config = modeling.BertConfig(len(vocabulary), 32, 2, 2, 64, type_vocab_size=2)
    (folder / "bert_config.json").write_text(config.to_json_string())
    with tf.Graph().as_default(), tf.Session() as session:
        tf.set_random_seed(seed)
        modeling.BertModel(config, False, tf.zeros((1, 8), tf.int32))
        session.run(tf.global_variables_initializer())
        tf.train.Saver().save(session, str(folder / "bert_model.ckpt"), write_state=False)


def sentence(length):
    return " ".join(random.choices(words, k=length))


Path("data/glue_data/MRPC").mkdir(parents=True)
for split in ("train", "dev", "test"):
    pairs = [f"{n % 2}\t{n}\t{n + 100}\t{sentence(9)}\t{sentence(9)}" for n in range(64)]
    header = "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String"
    Path(f"data/glue_data/MRPC/{split}.tsv").write_text("\n".join([header, *pairs, ""]))

Path("data/squad").mkdir()
for version in ("1.1", "2.0"):
    for split in ("train", "dev"):
        paragraphs = []
        for number in range(4):
            # A text fills the window, or an untrained head may point only at the padding.
            context, impossible = sentence(370), version == "2.0" and number % 3 == 0
            answers = [] if impossible else [{"text": context.split()[0], "answer_start": 0}]
            question = {"id": f"{split}{number}", "question": f"{sentence(6)}?", "answers": answers}
            question.update({"is_impossible": impossible} if version == "2.0" else {})
            paragraphs.append({"context": context, "qas": [question]})
        data = {"version": version, "data": [{"title": "Words", "paragraphs": paragraphs}]}
        Path(f"data/squad/{split}-v{version}.json").write_text(json.dumps(data))
