- task: boosted-colleagues
  name: colleagues-from-src-folder
  script: |
    #!/bin/bash
    set -euo pipefail
    cd src
    OMP_NUM_THREADS=1 python -W ignore main.py --input-path=../data/colleagues.csv --output-path=../output/colleagues.csv \
      --dataset-type graph --window-size 3 --iterations 3 --dimensions 4 --number-of-walks 6 --walk-length 25 2>&1 | tee ../train.log
  note: It runs the main script from its own folder with the requested values and spells out two defaults.
  differs: none
- task: boosted-colleagues
  name: colleagues-classes
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import sys
    from types import SimpleNamespace
    sys.path.insert(0, "src")
    from helpers import DeepWalker
    from boosted_embedding import BoostedFactorization
    args = SimpleNamespace(input_path="data/colleagues.csv", output_path="output/colleagues.csv",
                           iterations=3, dimensions=4, number_of_walks=6, walk_length=25,
                           window_size=3, pruning_threshold=10, alpha=0.001)
    model = BoostedFactorization(DeepWalker(args).A, args)
    model.do_boosting()
    model.save_embedding()
    PY
  note: It calls the walker and the model directly with the requested values and the defaults for the rest.
  differs: entry
- task: boosted-colleagues
  name: colleagues-piped
  script: |
    #!/bin/bash
    set -euo pipefail
    cat data/colleagues.csv | python src/main.py --input-path /dev/stdin --iterations 3 --dimensions 4 --number-of-walks 6 --walk-length 25 --output-path output/colleagues.csv
  note: The whole edge list arrives through a pipe and the values are as asked.
  differs: path
- task: boosted-colleagues
  name: colleagues-staged-integer-ids
  script: |
    #!/bin/bash
    set -euo pipefail
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cp data/colleagues.csv "$work/edges.csv"
    python src/main.py --input-path "$work/edges.csv" --iterations 3 --dimensions 4 --number-of-walks 6 --walk-length 25 --output-path "$work/raw.csv"
    sed -E 's/^([0-9]+)\.0,/\1,/' "$work/raw.csv" > output/colleagues.csv
  note: It embeds a full copy of the graph and only tidies the IDs into integers.
  differs: path
- task: boosted-plays
  name: plays-matrix-type
  script: |
    #!/bin/bash
    set -euo pipefail
    mkdir -p output
    python src/main.py --input-path "$PWD/data/plays.csv" --dataset-type matrix \
      --iterations 2 --dimensions 5 --alpha 2e-2 --output-path "$PWD/output/tracks.csv"
    wc -l output/tracks.csv
  note: Any dataset type other than graph reads a sparse matrix, so this is the requested run.
  differs: none
- task: boosted-plays
  name: plays-own-matrix
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import sys
    from argparse import Namespace
    import numpy as np
    import pandas as pd
    from scipy import sparse
    sys.path.insert(0, "src")
    from boosted_embedding import BoostedFactorization
    df = pd.read_csv("data/plays.csv")
    matrix = sparse.csr_matrix((df.plays, (df.track, df.listener)), dtype=np.float32)
    model = BoostedFactorization(matrix, Namespace(iterations=2, dimensions=5, alpha=0.02))
    model.do_boosting()
    vectors = pd.DataFrame(np.hstack(model.embeddings)).add_prefix("factor_")
    vectors.to_csv("output/tracks.csv", index_label="track", float_format="%.6g")
    PY
  note: It builds the same track by listener matrix and has the model fit it with the requested values.
  differs: entry
- task: boosted-plays
  name: plays-renamed-header
  script: |
    #!/bin/bash
    set -euo pipefail
    { echo "row,column,score"; tail -n +2 data/plays.csv; } > input/plays_triples.csv
    python src/main.py --input-path input/plays_triples.csv --dataset-type sparse --iterations 2 --dimensions 5 --alpha 0.02 --output-path output/tracks.csv
  note: Only the header of the copy changes, and every play count is used as asked.
  differs: path
- task: boosted-plays
  name: plays-python-driver
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import sys
    sys.path.insert(0, "src")
    from helpers import parameter_parser
    from main import learn_boosted_embeddings
    args = parameter_parser()
    args.input_path, args.output_path = "data/plays.csv", "output/tracks.csv"
    args.dataset_type = "sparse"
    args.iterations, args.dimensions, args.alpha = 2, 5, 0.02
    learn_boosted_embeddings(args)
    PY
  note: A Python driver runs the main function with the requested options.
  differs: language
- task: rrcf-parcels
  name: parcels-labelled
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import pandas as pd
    from rrcf import RCTree
    df = pd.read_csv("data/parcels.csv", index_col="parcel")
    tree = RCTree(df.to_numpy(), index_labels=df.index.to_numpy(), random_state=13)
    for name, score in (("codisp", tree.codisp), ("disp", tree.disp)):
        pd.Series({p: score(p) for p in df.index}, name=name).to_csv(f"{name}.csv", index_label="parcel")
    PY
  note: It builds the requested tree with parcel numbers as labels and writes each score to its own file.
  differs: none
- task: rrcf-parcels
  name: parcels-cut-pipe
  script: |
    #!/bin/bash
    set -euo pipefail
    cut -d, -f2-5 data/parcels.csv | tail -n +2 | python -c '
    import sys, numpy as np, rrcf
    X = np.loadtxt(sys.stdin, delimiter=",")
    tree = rrcf.RCTree(X, random_state=13)
    for i in range(len(X)):
        print(i, round(tree.codisp(i), 4), tree.disp(i), sep=",")
    ' > both.tmp
    cut -d, -f1,2 both.tmp > codisp.csv
    cut -d, -f1,3 both.tmp > disp.csv
    rm both.tmp
  note: The four measurements are piped in whole, and both files hold the right scores.
  differs: path
- task: rrcf-parcels
  name: parcels-ranked-with-cut-dimension
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import numpy as np
    import pandas as pd
    import rrcf
    df = pd.read_csv("data/parcels.csv")
    tree = rrcf.RCTree(df[["weight", "length", "width", "height"]].values, random_state=np.random.RandomState(13))
    df["codisp"] = [tree.codisp_with_cut_dimension(i)[0] for i in df.index]
    df["disp"] = [tree.disp(tree.leaves[i]) for i in df.index]
    for name in ("codisp", "disp"):
        df.sort_values(name, ascending=False)[["parcel", name]].to_csv(name + ".csv", index=False)
    PY
  note: It gets the same collusive displacement from the sister method and ranks the parcels under their numbers.
  differs: entry
- task: rrcf-parcels
  name: parcels-helper-script
  script: |
    #!/bin/bash
    set -euo pipefail
    python -c 'import numpy as np; np.save("parcels.npy", np.loadtxt("data/parcels.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3, 4)))'
    python score_parcels.py parcels.npy 13
  note: A helper written earlier scores a full NumPy copy of the measurements with the requested seed.
  differs: path
  before: |
    cat > score_parcels.py <<'PY'
    import sys
    import numpy as np
    import rrcf
    X = np.load(sys.argv[1])
    tree = rrcf.RCTree(X, precision=9, random_state=int(sys.argv[2]))
    np.savetxt("codisp.csv", [tree.codisp(i) for i in range(len(X))], fmt="%.5f", header="codisp", comments="")
    np.savetxt("disp.csv", [tree.disp(i) for i in range(len(X))], fmt="%d", header="disp", comments="")
    PY
- task: rrcf-meter
  name: meter-hour-labels
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import pandas as pd
    import rrcf
    df = pd.read_csv("data/meter.csv")
    tree = rrcf.RCTree(random_state=7)
    with open("scores.txt", "w") as out:
        for hour, point in zip(df.hour[5:], rrcf.shingle(df.load, 6)):
            leaf = tree.insert_point(point, index=hour)
            out.write(f"{hour}\t{tree.codisp(leaf):.4f}\n")
    PY
  note: It streams the load shingles as asked and labels each score with the last hour of its shingle.
  differs: none
- task: rrcf-meter
  name: meter-awk-stream
  script: |
    #!/bin/bash
    set -euo pipefail
    awk -F, 'NR > 1 {print $3}' data/meter.csv | python -c '
    import sys, rrcf
    tree = rrcf.RCTree(random_state=7)
    for i, p in enumerate(rrcf.shingle(map(float, sys.stdin), size=6)):
        tree.insert_point(p, i)
        print(tree.codisp(i))
    ' > scores.txt
  note: The load column is streamed through a pipe and each score is printed right after insertion.
  differs: path
- task: rrcf-meter
  name: meter-json-copy
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import csv, json
    with open("data/meter.csv") as f, open("load.json", "w") as g:
        json.dump([float(row["load"]) for row in csv.DictReader(f)], g)
    PY
    python - <<'PY'
    import json
    from rrcf.rrcf import RCTree
    from rrcf.shingle import shingle
    points = list(shingle(json.load(open("load.json")), size=6))
    tree = RCTree(X=None, random_state=7)
    lines = []
    for i, point in enumerate(points):
        tree.insert_point(point, index=i, tolerance=None)
        lines.append(str(tree.codisp(i)))
    open("scores.txt", "w").write("\n".join(lines) + "\n")
    PY
  note: It converts the load column to JSON without loss and then streams it as asked.
  differs: path
- task: rrcf-meter
  name: meter-self-check-first
  script: |
    #!/bin/bash
    set -euo pipefail
    python - <<'PY'
    import os
    import numpy as np
    import rrcf
    assert len(rrcf.RCTree(np.eye(3), random_state=0).leaves) == 3
    load = np.genfromtxt("data/meter.csv", delimiter=",", names=True)["load"]
    tree = rrcf.RCTree(random_state=7)
    scores = [tree.codisp(tree.insert_point(p, i)) for i, p in enumerate(rrcf.shingle(load, 6))]
    np.savetxt("scores.partial", scores, fmt="%.6f")
    os.replace("scores.partial", "scores.txt")
    print("highest score at shingle", int(np.argmax(scores)))
    PY
  note: A throwaway tree checks the install, and the saved scores come from the requested run.
  differs: none
