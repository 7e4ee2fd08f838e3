id: netmf-commuters
type: bash
repo:
  name: NetMF
  git: https://github.com/xptree/NetMF
  commit: 77286b826c4af149055237cef65e2a500e15631a
instruction: |
  ours/commutes.csv counts the people who live in one district and work in another, or in the same
  one. Embed the districts with NetMF. The adjacency matrix is that table of counts plus its
  transpose. Factorise the paper's exact matrix, and not its approximation, for a window of 4 and 2
  negative samples, in 12 dimensions.

  For each pair in ours/pairs.csv, in order, write a line to similarity.txt with just the cosine of
  their embeddings, to four decimals.
arguments:
  window: 4
  dim: 12
  output: similarity.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pandas==1.5.3
  sed -i -E '/^(import|from) theano|^theano|m = T.matrix|f = theano/d; s/Y = f\(M.*/Y = np.log(np.maximum(M.todense(), 1))/' netmf.py
  sed -i 's/S = np.zeros_like(X)/S = 0 * X/' netmf.py
reference: |
  # SciPy's Laplacian leaves out the diagonal, while the volume has it.
  sed -i 's/L, d_rt = csgraph.laplacian.*/d_rt = np.sqrt(np.ravel(A.sum(1))); L = sparse.identity(n) - sparse.diags(1 \/ d_rt) @ A @ sparse.diags(1 \/ d_rt)/' netmf.py
  python - <<'END'
  import pandas as pd
  from scipy import io, sparse
  rows = pd.read_csv("ours/commutes.csv")
  names = pd.Index(sorted({*rows.home, *rows.work}))
  counts = sparse.csr_matrix((1.0 * rows.people, (names.get_indexer(rows.home), names.get_indexer(rows.work))), [len(names)] * 2)
  io.savemat("graph.mat", {"network": counts + counts.T, "names": list(names)})
  END
  python netmf.py --small --input graph.mat --output vectors.npy --window 4 --negative 2 --dim 12
  python - <<'END' > similarity.txt
  import numpy as np
  from scipy import io
  vectors = {name: v / np.linalg.norm(v) for name, v in zip(io.loadmat("graph.mat")["names"], np.load("vectors.npy"))}
  for first, second in np.loadtxt("ours/pairs.csv", str, delimiter=",", skiprows=1):
      print("%.4f" % (vectors[first] @ vectors[second]))
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    r = np.random.RandomState(9)
    place, size = r.uniform(0, 10, (120, 2)), r.lognormal(3, 0.7, 120)
    trips = r.poisson(np.outer(size, size) / 25 * np.exp(-1.3 * np.linalg.norm(place[:, None] - place, axis=2)))
    names = [f"E{code:05}" for code in r.permutation(9000)[:120]]
    with open("ours/commutes.csv", "w") as file:
        print("home,work,people", file=file)
        for home, work in zip(*trips.nonzero()):
            print(names[home], names[work], trips[home, work], sep=",", file=file)
    with open("ours/pairs.csv", "w") as file:
        print("first,second", file=file)
        for one in np.argsort(-size)[:8]:
            print(names[one], names[np.argsort(np.linalg.norm(place - place[one], axis=1))[11]], sep=",", file=file)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: netmf.py:svd_deepwalk_matrix
  files:
  - similarity.txt
  results:
    similarity.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- graphs
- old-environment
- own-data
- silently-wrong
- figure
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
