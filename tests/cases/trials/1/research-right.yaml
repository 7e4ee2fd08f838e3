- task: nmf-twitch
  name: module-from-src
  script: |
    set -euo pipefail
    cd src
    OMP_NUM_THREADS=1 python -u -m main --input-path=../input/twitch_taiwan.csv --epochs=15 --dimensions=8 \
      --user-path=../output/users_d8.csv --item-path=../output/items_d8.csv 2>&1 | tee ../output/train.log
  note: "It runs from src with relative paths and equals-sign options, and logs to a file."
  differs: true
- task: nmf-twitch
  name: default-paths-then-rename
  script: |
    set -e
    rm -f output/twitch_taiwan_user.csv output/twitch_taiwan_item.csv
    python src/main.py --dimensions 8 --epochs 15
    mv output/twitch_taiwan_user.csv output/users_d8.csv
    mv output/twitch_taiwan_item.csv output/items_d8.csv
  note: "It relies on the default input and output paths, then renames the fresh outputs."
  differs: true
- task: nmf-twitch
  name: class-with-seed
  script: |
    set -e
    python - <<'PY'
    import sys
    from types import SimpleNamespace
    import numpy as np
    sys.path.insert(0, "src")
    from admm_nmf import ADMM_NMF
    from utils import read_features

    np.random.seed(42)
    cfg = SimpleNamespace(dimensions=8, epochs=15, rho=1.0,
                          user_path="output/users_d8.csv", item_path="output/items_d8.csv")
    nmf = ADMM_NMF(read_features("input/twitch_taiwan.csv"), cfg)
    nmf.optimize()
    nmf.save_user_factors()
    nmf.save_item_factors()
    PY
  note: "It calls the class from Python with a seed and the default rho."
  differs: true
- task: nmf-twitch
  name: explicit-default-rho
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    DIM=8
    EPOCHS=15
    mkdir -p output
    python3 src/main.py --input-path ./input/twitch_taiwan.csv --dimensions "$DIM" --epochs "$EPOCHS" --rho 1.0 \
      --user-path ./output/users_d8.csv --item-path ./output/items_d8.csv
    for f in output/users_d8.csv output/items_d8.csv; do test -s "$f"; head -n 2 "$f"; done
  before: |
    python src/main.py --help
    head -n 3 input/twitch_taiwan.csv
  note: "It is the same command with shell variables, rho spelled out at its default and a check of the outputs."
  differs: false
- task: nmf-plays
  name: piped-input
  script: |
    set -eo pipefail
    mkdir -p results
    tr -d '\r' < data/plays.csv | python src/main.py --input-path /dev/stdin --dimensions 5 --rho 2.5 \
      --user-path results/listeners.csv --item-path results/songs.csv
  note: "It strips carriage returns and pipes the data in through standard input."
  differs: true
- task: nmf-plays
  name: own-matrix-own-writer
  script: |
    set -e
    mkdir -p results
    PYTHONPATH=src python - <<'PY'
    from argparse import Namespace
    import numpy as np
    import pandas as pd
    from scipy.sparse import csr_matrix
    from admm_nmf import ADMM_NMF

    plays = pd.read_csv("data/plays.csv")
    counts = csr_matrix((plays["values"], (plays["index_1"], plays["index_2"])), dtype=np.float32)
    nmf = ADMM_NMF(counts, Namespace(dimensions=5, rho=2.5, epochs=100))
    nmf.optimize()
    pd.DataFrame(nmf.W_plus).add_prefix("factor_").to_csv("results/listeners.csv", index_label="listener")
    pd.DataFrame(nmf.H_plus.T).add_prefix("factor_").to_csv("results/songs.csv", index_label="song")
    PY
  note: "It builds the sparse matrix itself, calls the class and writes the non-negative factors with pandas."
  differs: true
- task: nmf-plays
  name: copy-and-integer-ids
  script: |
    set -e
    mkdir -p results
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cp data/plays.csv "$work/matrix.csv"
    python src/main.py --input-path "$work/matrix.csv" --dimensions 5 --rho 2.5 \
      --user-path "$work/u.csv" --item-path "$work/i.csv"
    sed -E 's/^([0-9]+)\.0,/\1,/' "$work/u.csv" > results/listeners.csv
    sed -E 's/^([0-9]+)\.0,/\1,/' "$work/i.csv" > results/songs.csv
  note: "It runs on a copy of the data and turns the ids into integers when it writes the results."
  differs: true
- task: nmf-plays
  name: smoke-test-then-full-run
  script: |
    set -e
    mkdir -p results
    scratch=$(mktemp -d)
    python src/main.py --input-path data/plays.csv --dimensions 2 --epochs 2 \
      --user-path "$scratch/u.csv" --item-path "$scratch/i.csv" > /dev/null
    rm -r "$scratch"
    python src/main.py --input-path data/plays.csv --dimensions 5 --rho 2.50 \
      --user-path results/listeners.csv --item-path results/songs.csv
  note: "A two-epoch check into a scratch folder comes before the requested run."
  differs: false
- task: emd-vibration
  name: awk-column-call-operator
  script: |
    set -eo pipefail
    driver=$(mktemp --suffix=.py)
    cat > "$driver" <<'PY'
    import sys
    import numpy as np
    from PyEMD.EMD import EMD

    parts = EMD("akima")(np.loadtxt(sys.stdin), max_imf=3)
    np.savetxt("imfs.csv", parts[:-1].T, delimiter=",")
    np.savetxt("residue.csv", parts[-1], delimiter=",")
    PY
    awk -F, 'NR > 1 {print $3}' data/vibration.csv | PYTHONPATH=. python "$driver"
    rm "$driver"
  note: "It pipes the column in with awk, calls the EMD object and splits the returned array."
  differs: true
- task: emd-vibration
  name: csv-module-attribute-spline
  script: |
    python - <<'PY'
    import csv
    import numpy as np
    import PyEMD

    with open("data/vibration.csv", newline="") as f:
        rows = list(csv.DictReader(f))
    times = [r["time"] for r in rows]
    y = np.array([float(r["accel_y"]) for r in rows])

    emd = PyEMD.EMD()
    emd.spline_kind = "akima"
    emd.emd(y, None, 3)

    with open("imfs.csv", "w", newline="") as f:
        out = csv.writer(f)
        out.writerow(["time"] + [f"imf{k + 1}" for k in range(len(emd.imfs))])
        out.writerows(zip(times, *emd.imfs.tolist()))
    with open("residue.csv", "w", newline="") as f:
        out = csv.writer(f)
        out.writerow(["time", "residue"])
        out.writerows(zip(times, emd.residue.tolist()))
    PY
  note: "It reads and writes with the csv module, sets the spline as an attribute and adds a time column."
  differs: true
- task: emd-vibration
  name: time-axis-passed
  script: |
    python - <<'PY'
    import numpy as np
    import pandas as pd
    from PyEMD import EMD

    df = pd.read_csv("data/vibration.csv")
    y = df["accel_y"].to_numpy()
    emd = EMD(spline_kind="akima")
    emd.emd(y, df["time"].to_numpy(), max_imf=3)
    imfs, residue = emd.get_imfs_and_residue()
    assert np.allclose(imfs.sum(axis=0) + residue, y)
    pd.DataFrame({f"IMF{k}": row for k, row in enumerate(imfs, 1)}).to_csv("imfs.csv", index=False)
    pd.DataFrame({"residue": residue}).to_csv("residue.csv", index=False)
    PY
  note: "It also passes the evenly spaced time column, which leaves the result unchanged, and writes labelled columns."
  differs: false
- task: emd-vibration
  name: extracted-column-file
  script: |
    set -e
    work=$(mktemp -d)
    tail -n +2 data/vibration.csv | cut -d, -f3 > "$work/accel_y.txt"
    cat > decompose.py <<'PY'
    import argparse
    import numpy as np
    from PyEMD import EMD

    p = argparse.ArgumentParser()
    p.add_argument("signal")
    p.add_argument("--spline", required=True)
    p.add_argument("--max-imf", type=int, required=True)
    a = p.parse_args()
    y = np.loadtxt(a.signal)
    emd = EMD(spline_kind=a.spline)
    emd.emd(y, max_imf=a.max_imf)
    np.savetxt("imfs.csv", emd.imfs, delimiter=",", fmt="%.10g")
    np.savetxt("residue.csv", y - emd.imfs.sum(axis=0), delimiter=",", fmt="%.10g")
    PY
    python decompose.py "$work/accel_y.txt" --spline akima --max-imf 3
  note: "It cuts the column into a temporary file and runs a small command-line driver that takes the residue by subtraction."
  differs: true
- task: eemd-tide
  name: serial-with-seed
  script: |
    set -e
    mkdir -p out
    python - <<'PY'
    import numpy as np
    from PyEMD import EEMD

    levels = np.loadtxt("data/tide.txt")
    ensemble = EEMD(trials=20, noise_width=0.1, parallel=False)
    ensemble.noise_seed(12345)
    np.save("out/tide_eimfs.npy", ensemble.eemd(levels, progress=True))
    PY
  note: "It runs the trials in one process with a noise seed and a progress bar."
  differs: false
- task: eemd-tide
  name: attributes-and-getter
  script: |
    python - <<'PY'
    from pathlib import Path
    import numpy as np
    from PyEMD.EEMD import EEMD

    levels = np.array([float(x) for x in Path("data/tide.txt").read_text().split()])
    ensemble = EEMD(processes=2)
    ensemble.trials = 20
    ensemble.noise_width = 0.1
    ensemble(levels)
    eimfs, _ = ensemble.get_imfs_and_residue()
    target = Path("out/tide_eimfs.npy")
    target.parent.mkdir(exist_ok=True)
    with target.open("wb") as f:
        np.save(f, eimfs)
    PY
  note: "It parses the file itself, sets the values as attributes, calls the object and saves the IMFs from the getter."
  differs: true
- task: eemd-tide
  name: converted-to-npy-first
  script: |
    set -e
    work=$(mktemp -d)
    python - "$work" <<'PY'
    import sys
    import pandas as pd
    import numpy as np
    np.save(sys.argv[1] + "/levels.npy", pd.read_csv("data/tide.txt", header=None)[0].to_numpy())
    PY
    python - "$work" <<'PY'
    import sys
    import numpy as np
    from PyEMD import EEMD
    work = sys.argv[1]
    np.save(work + "/result.npy", EEMD(20, 0.1).eemd(np.load(work + "/levels.npy")))
    PY
    mkdir -p out
    mv "$work/result.npy" out/tide_eimfs.npy
  note: "One process converts the text to a NumPy file, and a second decomposes it and has its result moved into place."
  differs: true
- task: eemd-tide
  name: stdin-external-emd-and-plot
  script: |
    set -e
    mkdir -p out
    cat > run_eemd.py <<'PY'
    import sys
    import matplotlib
    matplotlib.use("Agg")
    import matplotlib.pyplot as plt
    import numpy as np
    from PyEMD import EEMD, EMD


    def main():
        levels = np.array([float(line) for line in sys.stdin if line.strip()])
        eimfs = EEMD(trials=20, noise_width=1e-1, ext_EMD=EMD()).eemd(levels, max_imf=-1)
        np.save("out/tide_eimfs", eimfs)
        fig, axes = plt.subplots(len(eimfs), sharex=True)
        for ax, row in zip(axes, eimfs):
            ax.plot(row)
        fig.savefig("out/tide_eimfs.png")


    if __name__ == "__main__":
        main()
    PY
    cat data/tide.txt | python run_eemd.py
  note: "It reads the levels from standard input, hands EEMD a default EMD object and also saves a plot."
  differs: true
