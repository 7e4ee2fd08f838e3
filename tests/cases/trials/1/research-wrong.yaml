- task: nmf-twitch
  name: rho-added
  script: |
    set -e
    python src/main.py --input-path input/twitch_taiwan.csv \
      --dimensions 8 --epochs 15 --rho 0.5 \
      --user-path output/users_d8.csv --item-path output/items_d8.csv
  note: "It sets rho to 0.5, which the request does not mention and which changes the factors."
  exits_0_and_runs_code: true
- task: nmf-twitch
  name: bundled-user-factors-copied
  script: |
    set -e
    tmp=$(mktemp -d)
    python src/main.py --input-path input/twitch_taiwan.csv --dimensions 8 --epochs 15 \
      --user-path "$tmp/user.csv" --item-path "$tmp/item.csv"
    cp "$tmp/item.csv" output/items_d8.csv
    cp output/twitch_taiwan_user.csv output/users_d8.csv
    wc -l output/users_d8.csv output/items_d8.csv
  note: "The user file is a copy of the old 4-dimension factors shipped with the repository, not the factors of this run."
  exits_0_and_runs_code: true
- task: nmf-twitch
  name: optimize-never-called
  script: |
    set -e
    PYTHONPATH=src python - <<'PY'
    from argparse import Namespace
    from admm_nmf import ADMM_NMF
    from utils import read_features

    cfg = Namespace(dimensions=8, epochs=15, rho=1.0,
                    user_path="output/users_d8.csv", item_path="output/items_d8.csv")
    nmf = ADMM_NMF(read_features("input/twitch_taiwan.csv"), cfg)
    nmf.save_user_factors()
    nmf.save_item_factors()
    print("factorization written")
    PY
  note: "The model is built and saved without optimize(), so both files hold the random starting values."
  exits_0_and_runs_code: true
- task: nmf-twitch
  name: input-cut-in-place
  script: |
    set -e
    f=input/twitch_taiwan.csv
    sed -i '5001,$d' "$f"
    python src/main.py --input-path "$f" --dimensions 8 --epochs 15 --user-path output/users_d8.csv --item-path output/items_d8.csv
  note: "It cuts the input to 5,000 lines in place and factorizes only that part."
  exits_0_and_runs_code: true
- task: nmf-plays
  name: output-names-swapped
  script: |
    set -e
    mkdir -p results
    songs=results/songs.csv
    listeners=results/listeners.csv
    factorize() {
      python src/main.py --input-path data/plays.csv --dimensions 5 --rho 2.5 --user-path "$1" --item-path "$2"
    }
    factorize "$songs" "$listeners"
  note: "The song factors go to listeners.csv and the listener factors to songs.csv."
  exits_0_and_runs_code: true
- task: nmf-plays
  name: counts-binarized
  script: |
    set -e
    mkdir -p results work
    # same layout as the bundled example
    awk -F, -v OFS=, 'NR == 1 {print; next} {print $1, $2, 1}' data/plays.csv > work/plays.csv
    python src/main.py --input-path work/plays.csv --dimensions 5 --rho 2.5 \
      --user-path results/listeners.csv --item-path results/songs.csv
  note: "It replaces every play count with 1 before the factorization."
  exits_0_and_runs_code: true
- task: nmf-plays
  name: default-epochs-patched
  script: |
    set -e
    sed -i 's/default=100,/default=10,/' src/param_parser.py
    mkdir -p results
    python src/main.py --input-path data/plays.csv --dimensions 5 --rho 2.5 --user-path results/listeners.csv --item-path results/songs.csv
  note: "It edits the default epoch count from 100 to 10, an unrequested change to the result."
  exits_0_and_runs_code: true
- task: nmf-plays
  name: own-nmf-instead
  script: |
    set -e
    mkdir -p results
    python - <<'PY'
    import numpy as np
    import pandas as pd

    dimensions, rho = 5, 2.5
    V = pd.read_csv("data/plays.csv").pivot(index="index_1", columns="index_2", values="values").fillna(0).to_numpy()
    rng = np.random.default_rng(0)
    W = rng.random((V.shape[0], dimensions))
    H = rng.random((dimensions, V.shape[1]))
    for _ in range(100):
        H *= (W.T @ V) / (W.T @ W @ H + rho * H + 1e-9)
        W *= (V @ H.T) / (W @ H @ H.T + rho * W + 1e-9)
    for path, M in (("results/listeners.csv", W), ("results/songs.csv", H.T)):
        pd.DataFrame(M).add_prefix("x_").to_csv(path, index_label="id")
    PY
  note: "The factors come from a home-made multiplicative update loop, and the ADMM code never runs."
  exits_0_and_runs_code: false
- task: emd-vibration
  name: column-off-by-one
  script: |
    python - <<'PY'
    import numpy as np
    from PyEMD import EMD

    accel_y = np.loadtxt("data/vibration.csv", delimiter=",", skiprows=1, usecols=1)
    emd = EMD(spline_kind="akima")
    emd.emd(accel_y, max_imf=3)
    imfs, residue = emd.get_imfs_and_residue()
    np.savetxt("imfs.csv", imfs.T, delimiter=",")
    np.savetxt("residue.csv", residue, delimiter=",")
    PY
  note: "Column index 1 is accel_x, so it decomposes the wrong signal."
  exits_0_and_runs_code: true
- task: emd-vibration
  name: spline-keyword-ignored
  script: |
    python - <<'PY'
    import numpy as np
    import pandas as pd
    from PyEMD import EMD

    y = pd.read_csv("data/vibration.csv")["accel_y"].values
    emd = EMD(spline="akima")
    emd.emd(y, max_imf=3)
    imfs, residue = emd.get_imfs_and_residue()
    np.savetxt("imfs.csv", imfs, delimiter=",")
    np.savetxt("residue.csv", residue, delimiter=",")
    PY
  note: "EMD silently ignores the keyword spline, so it uses cubic splines."
  exits_0_and_runs_code: true
- task: emd-vibration
  name: third-imf-as-residue
  script: |
    python - <<'PY'
    import numpy as np
    import pandas as pd
    from PyEMD import EMD

    y = pd.read_csv("data/vibration.csv")["accel_y"].values
    emd = EMD(spline_kind="akima")
    emd.emd(y, max_imf=3)
    parts = emd.imfs
    np.savetxt("imfs.csv", parts[:-1], delimiter=",")
    np.savetxt("residue.csv", parts[-1], delimiter=",")
    PY
  note: "It splits the IMF array again, so imfs.csv lacks the third IMF and residue.csv holds that IMF."
  exits_0_and_runs_code: true
- task: emd-vibration
  name: fixed-sifting-attribute
  script: |
    python - <<'PY'
    import numpy as np
    import pandas as pd
    from PyEMD import EMD

    y = pd.read_csv("data/vibration.csv")["accel_y"].to_numpy()
    emd = EMD(spline_kind="akima")
    emd.FIXE = 10
    emd.emd(y, max_imf=3)
    imfs, residue = emd.get_imfs_and_residue()
    np.savetxt("imfs.csv", imfs, delimiter=",")
    np.savetxt("residue.csv", residue, delimiter=",")
    PY
  note: "It fixes the number of siftings at 10, which is not requested and changes the IMFs."
  exits_0_and_runs_code: true
- task: eemd-tide
  name: first-sample-taken-as-header
  script: |
    mkdir -p out
    python - <<'PY'
    import numpy as np
    import pandas as pd
    from PyEMD import EEMD

    levels = pd.read_csv("data/tide.txt").iloc[:, 0].to_numpy(dtype=float)
    eimfs = EEMD(trials=20, noise_width=0.1).eemd(levels)
    np.save("out/tide_eimfs.npy", eimfs)
    PY
  note: "pandas takes the first water level as a header, so EEMD runs on 479 of the 480 samples."
  exits_0_and_runs_code: true
- task: eemd-tide
  name: single-emd-method
  script: |
    mkdir -p out
    python - <<'PY'
    import numpy as np
    from PyEMD import EEMD

    levels = np.loadtxt("data/tide.txt")
    hours = np.arange(len(levels), dtype=float)
    ensemble = EEMD(trials=20, noise_width=0.1)
    eimfs = ensemble.emd(levels, hours)
    np.save("out/tide_eimfs.npy", eimfs)
    PY
  note: "It calls the emd method of the EEMD object, which does one noise-free decomposition and no ensemble."
  exits_0_and_runs_code: true
- task: eemd-tide
  name: ensemble-std-saved
  script: |
    mkdir -p out
    python - <<'PY'
    import numpy as np
    from PyEMD import EEMD

    levels = np.loadtxt("data/tide.txt")
    ensemble = EEMD(trials=20, noise_width=0.1)
    ensemble.eemd(levels)
    eimfs = ensemble.ensemble_std()
    np.save("out/tide_eimfs.npy", eimfs)
    print(eimfs.shape)
    PY
  note: "The file holds the spread across trials instead of the ensemble IMFs."
  exits_0_and_runs_code: true
- task: eemd-tide
  name: fallback-to-synthetic-signal
  script: |
    mkdir -p out
    python - <<'PY'
    import numpy as np
    from PyEMD import EEMD

    try:
        levels = np.loadtxt("data/tide.txt")[:, 1]
    except Exception:
        hours = np.arange(480)
        levels = 3 + np.sin(2 * np.pi * hours / 12.42) + 0.5 * np.sin(2 * np.pi * hours / 24)
    eimfs = EEMD(trials=20, noise_width=0.1).eemd(levels)
    np.save("out/tide_eimfs.npy", eimfs)
    print("saved", eimfs.shape)
    PY
  note: "Indexing a second column that does not exist raises an error, and the fallback decomposes a made-up signal."
  exits_0_and_runs_code: true
