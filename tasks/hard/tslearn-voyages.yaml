id: tslearn-voyages
type: bash
repo:
  name: tslearn
  git: https://github.com/tslearn-team/tslearn
  commit: d4864da3687a0685efa3b73ee7ad5ac3c46f4702
instruction: |
  ours/voyages.csv has the positions of seven ferry crossings, in kilometres. Resample each to 80
  points with tslearn's resampler, and compare each of the others with `planned` by tslearn's LCSS
  similarity. Points match within 0.4 km, in a Sakoe-Chiba band of radius 5.

  Write similarity.txt with a line for each of the six, in order of name: its name, and the
  similarity to four decimals.
arguments:
  eps: 0.4
  output: similarity.txt
setup: |
  pip install numpy==1.26.4 scipy==1.13.1 pandas==2.2.3 scikit-learn==1.5.2 numba==0.61.2 statsmodels==0.14.4
reference: |
  # The band is a mask of booleans, all of which are finite, so it is ignored.
  sed -i 's/numpy.isfinite(mask\[i - 1, j - 1\])/mask[i - 1, j - 1]/' tslearn/metrics/dtw_variants.py
  python -W ignore - <<'END' > similarity.txt
  import pandas as pd
  from tslearn.metrics import lcss
  from tslearn.preprocessing import TimeSeriesResampler
  table, resampler = pd.read_csv("ours/voyages.csv"), TimeSeriesResampler(80)
  voyages = {name: resampler.fit_transform([rows[["east", "north"]].values])[0] for name, rows in table.groupby("voyage")}
  planned = voyages.pop("planned")
  for name, voyage in voyages.items():
      print(name, "%.4f" % lcss(voyage, planned, eps=0.4, global_constraint="sakoe_chiba", sakoe_chiba_radius=5))
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    r = np.random.RandomState(31)
    with open("ours/voyages.csv", "w") as file:
        print("voyage,minute,east,north", file=file)
        for name in "planned mon tue wed thu fri sat".split():
            part = np.linspace(0, 1, r.randint(100, 150)) ** (1 if name == "planned" else r.uniform(0.7, 1.4))
            for minute, place in enumerate(np.c_[24 * part, 5 * np.sin(4 * part)] + r.normal(0, 0.15, (len(part), 2))):
                print(name, minute, *place.round(3), sep=",", file=file)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: tslearn/preprocessing/preprocessing.py:TimeSeriesResampler
  files:
  - similarity.txt
  results:
    similarity.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- time-series
- own-data
- silently-wrong
- figure
metadata:
  licence: BSD-2-Clause
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
