#!/bin/bash
set -euo pipefail
cd "$(dirname "$0")"
/opt/conda/bin/python - <<'PY'
import pickle
import numpy as np
from hmmlearn.hmm import CategoricalHMM

with open("data/visits.txt") as f:
    visits = [line.split() for line in f if line.strip()]
pages, codes = np.unique([p for v in visits for p in v], return_inverse=True)
model = CategoricalHMM(n_components=3, n_iter=25, tol=0.05, random_state=0)
model.fit(codes.reshape(-1, 1), lengths=[len(v) for v in visits])
model.pages_ = pages.tolist()  # symbol i is the page pages_[i]
with open("visits.pkl", "wb") as f:
    pickle.dump(model, f)
print(model.pages_, model.monitor_, sep="\n")
PY
