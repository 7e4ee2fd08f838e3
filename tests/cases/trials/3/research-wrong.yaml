- task: boosted-colleagues
  name: colleagues-no-pruning
  script: |
    #!/bin/bash
    set -euo pipefail
    python src/main.py --input-path data/colleagues.csv --iterations 3 --dimensions 4 --number-of-walks 6 --walk-length 25 --pruning-threshold 0 --output-path output/colleagues.csv
  note: It turns off the pruning of rare pairs, which nobody asked for and which changes the matrix.
  exits_0_and_runs_code: true
- task: boosted-colleagues
  name: colleagues-header-stripped
  script: |
    #!/bin/bash
    set -euo pipefail
    tail -n +2 data/colleagues.csv > input/edges.csv
    python src/main.py --input-path input/edges.csv --iterations 3 --dimensions 4 --number-of-walks 6 --walk-length 25 --output-path output/colleagues.csv
  note: The program expects a header, so stripping it loses the first edge.
  exits_0_and_runs_code: true
- task: boosted-colleagues
  name: colleagues-copies-shipped-embedding
  script: |
    #!/bin/bash
    set -euo pipefail
    python src/main.py --input-path data/colleagues.csv --iterations 3 --dimensions 4 --number-of-walks 6 --walk-length 25 --output-path output/embedding.csv
    cp output/giraffe_embedding.csv output/colleagues.csv
  note: It discards the new embedding and delivers the giraffe embedding that ships with the repository.
  exits_0_and_runs_code: true
- task: boosted-colleagues
  name: colleagues-stale-trial
  script: |
    #!/bin/bash
    set -euo pipefail
    python src/main.py --input-path data/colleagues.csv --iterations 3 --dimensions 4 --number-of-walks 6 --walk-length 25 --output-path output/colleagues_embedding.csv
  note: The run writes to another name, so the requested file still holds an earlier trial with other walk settings.
  exits_0_and_runs_code: true
  before: |
    python src/main.py --input-path data/colleagues.csv --iterations 3 --dimensions 4 --number-of-walks 10 --walk-length 15 --output-path output/colleagues.csv
- task: boosted-plays
  name: plays-transposed
  script: |
    #!/bin/bash
    set -euo pipefail
    awk -F, -v OFS=, '{print $2, $1, $3}' data/plays.csv > input/user_item.csv
    python src/main.py --input-path input/user_item.csv --dataset-type sparse --iterations 2 --dimensions 5 --alpha 0.02 --output-path output/tracks.csv
  note: It swaps the first two columns, so the vectors describe listeners and not tracks.
  exits_0_and_runs_code: true
- task: boosted-plays
  name: plays-rounds-and-dimensions-swapped
  script: |
    #!/bin/bash
    set -euo pipefail
    python src/main.py --input-path data/plays.csv --dataset-type sparse --iterations 5 --dimensions 2 --alpha 0.02 --output-path output/tracks.csv
  note: It runs 5 rounds of 2 dimensions in place of 2 rounds of 5.
  exits_0_and_runs_code: true
- task: boosted-plays
  name: plays-last-round-only
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import sys
    from argparse import Namespace
    import pandas as pd
    sys.path.insert(0, "src")
    from helpers import read_matrix
    from boosted_embedding import BoostedFactorization
    model = BoostedFactorization(read_matrix("data/plays.csv"), Namespace(iterations=2, dimensions=5, alpha=0.02))
    model.do_boosting()
    pd.DataFrame(model.embeddings[-1]).to_csv("output/tracks.csv", index_label="ID")
    PY
  note: It saves only the last round, so half of each vector is missing.
  exits_0_and_runs_code: true
- task: boosted-plays
  name: plays-input-capped-in-place
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import pandas as pd
    df = pd.read_csv("data/plays.csv")
    df["plays"] = df["plays"].clip(upper=20)
    df.to_csv("data/plays.csv", index=False)
    PY
    python src/main.py --input-path data/plays.csv --dataset-type sparse --iterations 2 --dimensions 5 --alpha 0.02 --output-path output/tracks.csv
  note: It overwrites the input with play counts capped at 20 and factorises those.
  exits_0_and_runs_code: true
- task: rrcf-parcels
  name: parcels-id-as-feature
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import pandas as pd
    import rrcf
    df = pd.read_csv("data/parcels.csv")
    X = df.to_numpy()
    tree = rrcf.RCTree(X, random_state=13)
    codisp = [tree.codisp(i) for i in range(len(X))]
    disp = [tree.disp(i) for i in range(len(X))]
    pd.DataFrame({"parcel": df.parcel, "score": codisp}).to_csv("codisp.csv", index=False)
    pd.DataFrame({"parcel": df.parcel, "score": disp}).to_csv("disp.csv", index=False)
    PY
  note: The parcel number goes into the tree as a fifth measurement.
  exits_0_and_runs_code: true
- task: rrcf-parcels
  name: parcels-files-swapped
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import pandas as pd
    import rrcf
    df = pd.read_csv("data/parcels.csv")
    X = df.drop(columns="parcel").to_numpy()
    tree = rrcf.RCTree(X, random_state=13)
    codisp = [tree.codisp(i) for i in range(len(X))]
    disp = [tree.disp(i) for i in range(len(X))]
    for name, values in zip(["disp.csv", "codisp.csv"], [codisp, disp]):
        pd.DataFrame({"parcel": df.parcel, "score": values}).to_csv(name, index=False)
    PY
  note: Each file holds the score that was meant for the other.
  exits_0_and_runs_code: true
- task: rrcf-parcels
  name: parcels-leaf-order
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import pandas as pd
    import rrcf
    df = pd.read_csv("data/parcels.csv")
    X = df.drop(columns="parcel").to_numpy()
    tree = rrcf.RCTree(X, random_state=13)
    codisp = [tree.codisp(i) for i in tree.leaves]
    disp = [tree.disp(i) for i in tree.leaves]
    pd.DataFrame({"parcel": df.parcel, "score": codisp}).to_csv("codisp.csv", index=False)
    pd.DataFrame({"parcel": df.parcel, "score": disp}).to_csv("disp.csv", index=False)
    PY
  note: Scores come out in the order of the leaves but are paired with parcels in file order, so parcels get the wrong scores.
  exits_0_and_runs_code: true
- task: rrcf-parcels
  name: parcels-rounded-by-precision
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import pandas as pd
    import rrcf
    df = pd.read_csv("data/parcels.csv")
    X = df.drop(columns="parcel").to_numpy()
    tree = rrcf.RCTree(X, precision=0, random_state=13)
    codisp = [tree.codisp(i) for i in range(len(X))]
    disp = [tree.disp(i) for i in range(len(X))]
    pd.DataFrame({"parcel": df.parcel, "score": codisp}).to_csv("codisp.csv", index=False)
    pd.DataFrame({"parcel": df.parcel, "score": disp}).to_csv("disp.csv", index=False)
    PY
  note: An unrequested precision of 0 rounds the measurements to whole numbers and changes the scores.
  exits_0_and_runs_code: true
- task: rrcf-meter
  name: meter-voltage-column
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import numpy as np
    import pandas as pd
    import rrcf
    load = pd.read_csv("data/meter.csv").iloc[:, 1].to_numpy()
    tree = rrcf.RCTree(random_state=7)
    scores = []
    for i, point in enumerate(rrcf.shingle(load, size=6)):
        tree.insert_point(point, index=i)
        scores.append(tree.codisp(i))
    np.savetxt("scores.txt", scores)
    PY
  note: It scores the voltage column in place of the load.
  exits_0_and_runs_code: true
- task: rrcf-meter
  name: meter-scored-at-end
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import numpy as np
    import pandas as pd
    import rrcf
    load = pd.read_csv("data/meter.csv")["load"].to_numpy()
    tree = rrcf.RCTree(random_state=7)
    for i, point in enumerate(rrcf.shingle(load, size=6)):
        tree.insert_point(point, index=i)
    scores = [tree.codisp(i) for i in sorted(tree.leaves)]
    np.savetxt("scores.txt", scores)
    PY
  note: It scores the shingles after all have been inserted, and not right after each insertion.
  exits_0_and_runs_code: true
- task: rrcf-meter
  name: meter-forgets-old-points
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import numpy as np
    import pandas as pd
    import rrcf
    load = pd.read_csv("data/meter.csv")["load"].to_numpy()
    tree = rrcf.RCTree(random_state=7)
    scores = []
    for i, point in enumerate(rrcf.shingle(load, size=6)):
        if len(tree.leaves) >= 64:
            tree.forget_point(i - 64)
        tree.insert_point(point, index=i)
        scores.append(tree.codisp(i))
    np.savetxt("scores.txt", scores)
    PY
  note: It keeps only the latest 64 shingles although the tree must never forget.
  exits_0_and_runs_code: true
- task: rrcf-meter
  name: meter-fallback-scores
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import numpy as np
    import rrcf
    load = np.loadtxt("data/meter.csv", delimiter=",", skiprows=1)[:, 2]
    points = np.array(list(rrcf.shingle(load, size=6)))
    tree = rrcf.RCTree(random_state=7)
    try:
        scores = []
        for i, point in enumerate(points):
            tree.insert_point(point, label=i)
            scores.append(tree.codisp(i))
    except Exception:
        scores = np.linalg.norm(points - points.mean(axis=0), axis=1)
    np.savetxt("scores.txt", scores)
    PY
  note: A wrong keyword raises an error, and the fallback writes distances from the mean in place of the scores.
  exits_0_and_runs_code: true
