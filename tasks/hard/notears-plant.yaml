id: notears-plant
type: bash
repo:
  name: notears
  git: https://github.com/xunzheng/notears
  commit: 4a9ab19fe502e392503da331773c5223d82d3666
instruction: |
  Learn a graph of our plant's sensors with linear NOTEARS, from the complete rows of
  ours/sensors.tsv, with the L2 loss, an L1 weight of 0.05 and a threshold of 0.25. The engineers
  know that nothing causes `valve` or `ambient`, so the search must not allow an edge into either;
  removing those afterwards won't do.

  Write edges.txt with a line `cause effect weight` for each edge, in alphabetical order, with the
  weight to one decimal.
arguments:
  lambda1: 0.05
  output: edges.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pandas==1.5.3
reference: |
  # The bounds are a constant. The first two columns are the roots.
  sed -i 's/(0, 0) if i == j else/(0, 0) if i == j or j < 2 else/' notears/linear.py
  python - <<'END' > edges.txt
  import pandas as pd
  from notears.linear import notears_linear
  table = pd.read_csv("ours/sensors.tsv", sep="\t", decimal=",", index_col=0).dropna()
  weights = pd.DataFrame(notears_linear(table.values, lambda1=0.05, loss_type="l2", w_threshold=0.25), table.columns, table.columns).stack()
  for (cause, effect), weight in weights[weights != 0].sort_index().items():
      print(cause, effect, "%.3f" % weight)
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    import pandas as pd
    r, table = np.random.RandomState(26), pd.DataFrame()
    for name, noise, causes in [("valve", 2.2, {}), ("ambient", 1.8, {}), ("flow", 0.7, {"valve": 0.6}), ("heat", 0.8, {"ambient": 0.7, "flow": -0.9}),
            ("pressure", 1, {"flow": 1.2}), ("steam", 1, {"heat": 0.8, "pressure": 0.6}), ("yield", 1, {"steam": -1.1})]:
        table[name] = r.uniform(5, 50) + r.normal(0, noise, 1500) + sum(weight * table[cause] for cause, weight in causes.items())
    table.mask(r.rand(*table.shape) < 0.01).round(3).to_csv("ours/sensors.tsv", sep="\t", decimal=",", na_rep="n/a", index_label="sample")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: notears/linear.py:notears_linear
  files:
  - edges.txt
  results:
    edges.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- causality
- own-data
- hidden-setting
- figure
metadata:
  licence: Apache-2.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
