id: vecmap-reduced
type: bash
repo:
  name: vecmap
  git: https://github.com/artetxem/vecmap
  commit: b82246f6c249633039f67fa6156e51d852bd73a3
instruction: |
  ours/source.vec and ours/target.vec are word vectors in GloVe's format, with the most frequent
  word first. Keep the first 1500 words of each, and map them with VecMap from the pairs in
  ours/train.json. I want the orthogonal mapping of the EMNLP 2016 paper, with its preprocessing,
  followed by VecMap's reduction to 16 dimensions.

  Then translate the words of ours/test.json, retrieving by CSLS with 5 neighbours. Write
  accuracy.txt with the line `accuracy X`: the percentage of all its source words that get one of
  their listed translations, to two decimals.
arguments:
  dim_reduction: 16
  neighbours: 5
  output: accuracy.txt
setup: |
  pip install numpy==1.23.5
reference: |
  for side in source target; do { echo 1500 40; head -n 1500 ours/$side.vec; } > $side.emb; done
  for part in train test; do
    python -c "import json, sys; [print(a, b) for a, all in json.load(sys.stdin).items() for b in all]" < ours/$part.json > $part.dict
  done
  # With --emnlp2016 or --orthogonal, --dim_reduction is ignored. With neither, and no whitening, the mapping is orthogonal.
  python map_embeddings.py -d train.dict --dim_reduction 16 source.emb target.emb source.map target.map --normalize unit center 2>/dev/null
  # Its accuracy leaves out the words that are not covered.
  sed -i "s/^    accuracy = np.mean.*for i in src\])$/& * coverage/" eval_translation.py
  python eval_translation.py source.map target.map -d test.dict --retrieval csls -k 5 | sed 's/.*Accuracy: */accuracy /; s/%//' > accuracy.txt
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import json
    import numpy as np
    r = np.random.RandomState(4)
    meaning, shared = r.normal(size=(2000, 40)), np.linspace(1.3, 0, 40)
    ranks = {}
    for side in ("source", "target"):
        vectors = (meaning * shared + r.normal(0.3, 0.62, meaning.shape)) @ np.linalg.qr(r.normal(size=(40, 40)))[0]
        order = np.argsort(np.arange(2000) + r.normal(0, 150, 2000))
        ranks[side] = [f"{side[0]}{rank}" for rank in np.argsort(order)]
        with open(f"ours/{side}.vec", "w") as file:
            for n in order:
                print(ranks[side][n], *vectors[n].round(4), file=file)
    words = r.permutation(1750)
    for name, part in {"train": words[:900], "test": words[900:1400]}.items():
        pairs = {ranks["source"][n]: [ranks["target"][m] for m in [n, r.randint(2000)][: 1 + (n % 7 == 0)]] for n in part}
        json.dump(pairs, open(f"ours/{name}.json", "w"))
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: embeddings.length_normalize
  files:
  - accuracy.txt
  results:
    accuracy.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- language
- own-data
- pipeline
- silently-wrong
- figure
metadata:
  licence: GPL-3.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
