id: gcn-patents
type: bash
repo:
  name: gcn
  git: https://github.com/tkipf/gcn
  commit: 39a4089fe72ad9f055ed6fdb9746abdcfebc4d81
instruction: |
  Train this repository's GCN on our patents. ours/citations.csv has the links, which are to count
  in both directions, ours/words.json has each patent's word counts, and ours/labels.csv has the
  class of a few. Train on all of those, with 32 hidden units, for exactly 150 epochs, and otherwise
  with the defaults.

  Write classes.csv, with no header and a line `patent,class` for every patent in ours/words.json.
arguments:
  hidden: 32
setup: |
  conda create --quiet --prefix /opt/python python=3.7 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install tensorflow==1.15.5 numpy==1.18.5 protobuf==3.20.3 scipy==1.5.4 networkx==2.5.1
reference: |
  python - --hidden1 32 --epochs 150 --early_stopping 150 <<'END' 2>&1 | tail -n 3
  import json, runpy
  import networkx as nx
  import numpy as np
  from scipy import sparse
  import gcn.utils
  words = json.load(open("ours/words.json"))
  links, known = (np.loadtxt(f"ours/{name}.csv", str, delimiter=",", skiprows=1) for name in ("citations", "labels"))
  graph = nx.Graph(links.tolist())
  graph.remove_edges_from(list(nx.selfloop_edges(graph)))
  counts = sparse.lil_matrix([[float(own.get(f"w{n}", 0)) for n in range(80)] for own in words.values()])
  labels = np.array([[dict(known).get(name) == kind for kind in "ABCH"] for name in words], float)
  # Its loader reads only the paper's pickles, and takes the 500 nodes after the labelled ones for validation.
  gcn.utils.load_data = lambda _: (nx.adjacency_matrix(graph, list(words)), counts, *[labels] * 3, *[labels.any(1)] * 3)
  run = runpy.run_path("gcn/train.py")
  scores = run["sess"].run(run["model"].outputs, {**run["feed_dict"], run["placeholders"]["dropout"]: 0})
  open("classes.csv", "w").writelines(f"{name},{'ABCH'[best]}\n" for name, best in zip(words, scores.argmax(1)))
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import json
    import numpy as np
    r = np.random.RandomState(22)
    numbers = r.permutation(np.arange(5000, 5600))
    kind = numbers**2 % 1009 % 4
    with open("ours/citations.csv", "w") as file:
        print("citing,cited", file=file)
        for number, own in zip(numbers, kind):
            for _ in range(4):
                print(f"EP{number},EP{r.choice(numbers[kind == own] if r.rand() < 0.88 else numbers)}", file=file)
    words = {f"EP{n}": {f"w{r.randint(20) * 4 + (own if r.rand() < 0.25 else r.randint(4))}": int(r.randint(1, 4)) for _ in range(10)} for n, own in zip(numbers, kind)}
    json.dump(dict(sorted(words.items())), open("ours/words.json", "w"))
    open("ours/labels.csv", "w").writelines(["patent,class\n", *(f"EP{n},{'ABCH'[own]}\n" for n, own in zip(numbers[:80], kind))])
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
- calls:
  - function: gcn/layers.py:GraphConvolution
    with:
      output_dim: 32
  allow:
    '*':
    - anything
- calls:
  - function: gcn/models.py:GCN._loss
  files:
  - classes.csv
  results:
    classes.csv:
      lines: 600
      compare: false
      checker: |
        tr -d '\r' < "$OUTPUT" | sort -u | awk -F, '{right += $2 == substr("ABCH", substr($1, 3) ^ 2 % 1009 % 4 + 1, 1)}
          END {print right + 0, "of the 600 classes are right"; exit right < 510}'
  allow:
    '*':
    - anything
tags:
- graphs
- old-environment
- own-data
- hidden-setting
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
