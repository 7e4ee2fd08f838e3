id: soft-dtw-gestures
type: bash
repo:
  name: soft-dtw
  git: https://github.com/mblondel/soft-dtw
  commit: 1774bcd007acf22dfdb2a596944186d56ac434a6
instruction: |
  ours/gestures.csv has accelerometer recordings of different lengths. With this repository's
  soft-DTW, at a gamma of 0.1, compare each one whose name starts with `query` to each template.
  Standardise each axis of each recording first, by its population standard deviation. Use the
  soft-DTW divergence of Blondel et al., which is zero between a recording and itself.

  Write nearest.txt with a line for each query, in order of name: its name, its nearest template,
  and their divergence to three decimals.
arguments:
  gamma: 0.1
  output: nearest.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pandas==1.5.3 scikit-learn==1.2.2 cython==0.29.37 setuptools==59.8.0
  make cython inplace >/dev/null 2>&1
reference: |
  python - <<'END' > nearest.txt
  import pandas as pd
  from sdtw import SoftDTW
  from sdtw.distance import SquaredEuclidean
  table = pd.read_csv("ours/gestures.csv").pivot(index=["recording", "ms"], columns="axis", values="value")
  series = {name: ((rows - rows.mean()) / rows.std(ddof=0)).values for name, rows in table.groupby("recording")}
  cost = lambda a, b: SoftDTW(SquaredEuclidean(series[a], series[b]), gamma=0.1).compute()
  queries = [name for name in series if name.startswith("query")]
  for query in queries:
      least, name = min((cost(query, t) - (cost(query, query) + cost(t, t)) / 2, t) for t in series.keys() - queries)
      print(query, name, "%.3f" % least)
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    r = np.random.RandomState(20)
    rates, rows = dict(zip(["circle", "flick", "shake", "wave"], r.uniform(3, 14, (4, 3)))), []
    for name in [*rates, *(f"query_{letter}" for letter in "abcdef")]:
        rate, length = rates.get(name, rates[r.choice(list(rates))]), r.randint(40, 130)
        moves = np.sin(np.outer(np.linspace(0, 1, length) ** r.uniform(0.7, 1.4), rate)) * r.uniform(1, 6, 3) + r.normal(0, 0.3, (length, 3))
        rows += [f"{name},{20 * at},{axis},{value:.3f}\n" for at, move in enumerate(moves + [0, 0, 9.8]) for axis, value in zip("xyz", move)]
    open("ours/gestures.csv", "w").writelines(["recording,ms,axis,value\n", *r.permutation(rows)])
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: sdtw/soft_dtw.py:SoftDTW.compute
  files:
  - nearest.txt
  results:
    nearest.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- time-series
- old-environment
- own-data
- figure
metadata:
  licence: BSD-2-Clause
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
