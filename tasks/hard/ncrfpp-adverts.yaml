id: ncrfpp-adverts
type: bash
repo:
  name: NCRFpp
  git: https://github.com/jiesutd/NCRFpp
  commit: 105a53a321eca9c1280037c473967858e01aaa43
instruction: |
  ours/tagger.model and ours/tagger.dset are an NCRF++ tagger that we trained on job adverts, with
  BIO tags. Evaluate it on ours/adverts.jsonl, in which each advert is one sequence, and each entity
  is given by its first token, the token after its last, and its type.

  Write entities.txt with the lines `precision X`, `recall X` and `F1 X`, over whole entities, as
  fractions with four decimals. An entity starts only at a B tag.
arguments:
  output: entities.txt
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1
reference: |
  sed -i "s/\.encode('utf-8')//" utils/data.py
  # It looks for B- and S- anywhere in a tag, so JOB-TITLE and SKILLS-HARD mislead it. And it drops long sequences.
  printf '%s\n' status=decode raw_dir=adverts decode_dir=tagged dset_dir=ours/tagger.dset load_model_dir=ours/tagger.model MAX_SENTENCE_LENGTH=9999 > decode
  python -c "import json, sys; [print(*(f'{t} O' for t in json.loads(line)['tokens']), '', sep='\n') for line in sys.stdin]" < ours/adverts.jsonl > adverts
  python -W ignore main.py --config decode >/dev/null
  python - <<'END' > entities.txt
  import json
  found, true = set(), set()
  for n, (block, line) in enumerate(zip(open("tagged").read().split("\n\n"), open("ours/adverts.jsonl"))):
      true |= {(n, *one) for one in json.loads(line)["entities"]}
      tags = block.split()[1::2] + ["O"]
      found |= {(n, at, next(end for end in range(at + 1, len(tags)) if tags[end] != "I" + tag[1:]), tag[2:]) for at, tag in enumerate(tags) if tag[0] == "B"}
  right = len(found & true)
  print("precision %.4f\nrecall %.4f\nF1 %.4f" % (right / len(found), right / len(true), 2 * right / (len(found) + len(true))))
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import glob, json, random, shutil, subprocess
    random.seed(25)
    kinds = {"JOB-TITLE": "senior data nurse chef lead engineer", "CITY": "new york san jose lead port", "SKILLS-HARD": "python data excel welding sql"}
    plain = "we need a in with and for our team new good pay".split()
    def advert(parts):
        tokens, entities = [], []
        for _ in range(parts):
            tokens += random.choices(plain, k=random.randint(1, 4))
            kind, size = random.choice(list(kinds)), random.randint(1, 3)
            entities.append([len(tokens), len(tokens) + size, kind])
            tokens += random.choices(kinds[kind].split(), k=size)
        return {"tokens": tokens + ["."], "entities": entities}
    with open("/tmp/train", "w") as file:
        for one in map(advert, [3] * 200):
            tags = {at: f"{'BI'[at > start]}-{kind}" for start, end, kind in one["entities"] for at in range(start, end)}
            print(*(f"{token} {tags.get(at, 'O')}" for at, token in enumerate(one["tokens"])), "", sep="\n", file=file)
    open("/tmp/config", "w").write("\n".join("""train_dir=/tmp/train dev_dir=/tmp/train test_dir=/tmp/train model_dir=/tmp/tagger status=train seg=True
        use_crf=True use_char=False word_emb_dim=16 hidden_dim=24 optimizer=Adam learning_rate=0.02 iteration=1 batch_size=10""".split()))
    subprocess.run("python main.py --config /tmp/config".split(), check=True, stdout=subprocess.DEVNULL)
    shutil.copy("/tmp/tagger.0.model", "ours/tagger.model"), shutil.copy("/tmp/tagger.dset", "ours")
    open("ours/adverts.jsonl", "w").writelines(json.dumps(advert(70 if n % 15 == 7 else random.randint(2, 12))) + "\n" for n in range(60))
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: model/seqlabel.py:SeqLabel
  files:
  - entities.txt
  results:
    entities.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- language
- old-environment
- own-data
- hidden-setting
- silently-wrong
- figure
metadata:
  licence: Apache-2.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
