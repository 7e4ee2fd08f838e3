- task: edmot-cora
  name: default-paths
  script: |
    python src/main.py --cutoff=2
  note: "It leaves the input and output paths to their defaults, which are the requested ones."
  differs: false
- task: edmot-cora
  name: class-with-seed
  script: |
    python - <<'PY'
    import json, sys
    import numpy as np
    sys.path.append("src")
    from edmot import EdMot
    from utils import graph_reader
    np.random.seed(0)
    model = EdMot(graph=graph_reader("input/cora_edges.csv"), component_count=2, cutoff=2)
    clusters = model.fit()
    with open("output/cora_membership.json", "w") as out:
        json.dump(dict(sorted(clusters.items())), out, indent=2)
    PY
  note: "It calls the class with the script's default component count, sets a seed and writes the mapping sorted by node."
  differs: true
- task: edmot-cora
  name: stdin-and-move
  script: |
    set -euo pipefail
    tmp=$(mktemp -d)
    cat input/cora_edges.csv | python src/main.py --edge-path /dev/stdin --cutoff 2 --membership-path "$tmp/m.json"
    python -m json.tool "$tmp/m.json" > /dev/null
    mv "$tmp/m.json" output/cora_membership.json
  note: "It pipes the edges in, writes to a temporary file, validates it and moves it into place."
  differs: true
- task: edmot-cora
  name: subprocess-from-src
  script: |
    python - <<'PY'
    import json, os, subprocess, sys
    edges, out = map(os.path.abspath, ["input/cora_edges.csv", "output/cora_membership.json"])
    subprocess.run([sys.executable, "-m", "main", "--edge-path", edges, "--membership-path", out, "--cutoff", "2"], cwd="src", check=True)
    result = json.load(open(out))
    print(len(result), "nodes in", len(set(result.values())), "clusters")
    PY
  before: |
    python src/main.py --cutoff 5 --components 1
  note: "Python starts the script as a module from src with absolute paths, replacing the output of an earlier trial run."
  differs: true
- task: edmot-coauthors
  name: copy-into-input
  script: |
    set -e
    mkdir -p results
    cp data/coauthors.csv input/coauthors_edges.csv
    python src/main.py --cutoff 3 --components 5 --edge-path input/coauthors_edges.csv --membership-path output/coauthors.json
    cp output/coauthors.json results/communities.json
  note: "It copies the data into the repository's input folder and copies the result out of its output folder."
  differs: true
- task: edmot-coauthors
  name: own-reader-records
  script: |
    mkdir -p results
    PYTHONPATH=src python - <<'PY'
    import csv, json
    import networkx as nx
    from edmot import EdMot
    g = nx.Graph()
    with open("data/coauthors.csv", newline="") as f:
        for row in csv.DictReader(f):
            g.add_edge(int(row["author_a"]), int(row["author_b"]))
    found = EdMot(g, component_count=5, cutoff=3).fit()
    with open("results/communities.json", "w") as f:
        json.dump([{"author": a, "community": found[a]} for a in sorted(found)], f, indent=1)
    PY
  note: "It builds the graph with the csv module, calls the class and saves one record per author."
  differs: true
- task: edmot-coauthors
  name: renamed-header
  script: |
    set -e
    mkdir -p results
    edges=$(mktemp --suffix=.csv)
    { echo "id1,id2"; tail -n +2 data/coauthors.csv; } > "$edges"
    python src/main.py --edge-path "$edges" --components 5 --cutoff 3 --membership-path results/communities.json
    rm "$edges"
  note: "It passes a temporary copy with other column names and the same edges, then deletes the copy."
  differs: true
- task: edmot-coauthors
  name: variables-and-log
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    OUT=results/communities.json
    mkdir -p "$(dirname "$OUT")" logs
    opts=(--components 5 --cutoff 3)
    OMP_NUM_THREADS=1 python -u src/main.py --edge-path ./data/coauthors.csv --membership-path "$OUT" "${opts[@]}" 2>&1 | tee logs/edmot.log
    test -s "$OUT"
  note: "It is the reference command with shell variables, one thread and a log file."
  differs: false
- task: allan-gyro-curve
  name: one-axis-at-a-time
  script: |
    python - <<'PY'
    import pandas as pd
    import allan_variance as av
    log = pd.read_csv("data/gyro.csv")
    dt = float(log["time"].diff().median())
    columns = {}
    for axis in ["gx", "gy", "gz"]:
        columns["tau_s"], columns["avar_" + axis] = av.compute_avar(log[axis], dt, tau_max=16.0)
    pd.DataFrame(columns).to_csv("gyro_avar.csv", index=False)
    PY
  note: "It makes one call per axis and takes the 0.25 s period from the time column."
  differs: true
- task: allan-gyro-curve
  name: cut-and-pipe
  script: |
    set -euo pipefail
    tail -n +2 data/gyro.csv | cut -d, -f2-4 | python -c '
    import sys
    import numpy as np
    from allan_variance.avar import compute_avar
    tau, avar = compute_avar(np.loadtxt(sys.stdin, delimiter=","), 0.25, None, 16)
    np.savetxt(sys.stdout, np.column_stack([tau, avar]), delimiter=",", fmt="%.6e", header="tau,gx,gy,gz", comments="")
    ' > gyro_avar.csv
  note: "Shell tools pipe the three rate columns into Python, whose standard output becomes the file."
  differs: true
- task: allan-gyro-curve
  name: helper-script-npy
  script: |
    set -e
    python -c 'import numpy as np; np.save("rates.npy", np.genfromtxt("data/gyro.csv", delimiter=",", skip_header=1)[:, 1:])'
    python run_avar.py rates.npy gyro_avar.csv --dt 0.25 --tau-max 16
  before: |
    cat > run_avar.py <<'PY'
    import argparse, csv
    import numpy as np
    from allan_variance import compute_avar
    p = argparse.ArgumentParser()
    p.add_argument("source")
    p.add_argument("target")
    p.add_argument("--dt", type=float)
    p.add_argument("--tau-max", type=float)
    a = p.parse_args()
    tau, avar = compute_avar(np.load(a.source), dt=a.dt, tau_max=a.tau_max)
    with open(a.target, "w", newline="") as f:
        out = csv.writer(f)
        out.writerow(["tau", "gx", "gy", "gz"])
        out.writerows([t, *row] for t, row in zip(tau, avar))
    PY
  note: "It converts the rates to a NumPy file and runs a command-line wrapper that it wrote earlier."
  differs: true
- task: allan-gyro-curve
  name: defaults-spelled-out
  script: |
    python - <<'PY'
    import numpy as np
    import pandas as pd
    from allan_variance import compute_avar
    rates = pd.read_csv("data/gyro.csv")[["gx", "gy", "gz"]]
    tau, avar = compute_avar(rates, dt=1 / 4, tau_min=None, tau_max=16, n_clusters=100, input_type="mean")
    pd.DataFrame(avar, index=pd.Index(tau, name="tau"), columns=["gx", "gy", "gz"]).to_csv("gyro_avar.csv")
    print("Allan deviation at 16 s:", np.sqrt(avar[-1]))
    PY
  note: "It passes the data frame itself and spells out options at their default values."
  differs: false
- task: allan-noise-fit
  name: single-column-frame
  script: |
    python - <<'PY'
    import pandas as pd
    import allan_variance as av
    frame = pd.read_csv("data/dv.txt", header=None, names=["dv"])
    tau, avar = av.compute_avar(frame, dt=0.5, input_type="increment", n_clusters=30)
    params, fitted = av.estimate_parameters(tau, avar, effects=("walk", "white"))
    params.iloc[0].to_json("noise_params.json", indent=2)
    pd.DataFrame({"tau": tau, "predicted_avar": fitted[:, 0]}).to_csv("fitted_avar.txt", sep="\t", index=False)
    PY
  note: "It loads a one-column data frame, lists the effects in the other order and saves tau beside the prediction."
  differs: false
- task: allan-noise-fit
  name: two-processes
  script: |
    set -e
    mkdir -p scratch
    python - <<'PY'
    import numpy as np
    from allan_variance import compute_avar
    values = [float(line) for line in open("data/dv.txt") if line.strip()]
    tau, avar = compute_avar(values, 0.5, n_clusters=30, input_type="increment")
    np.savez("scratch/curve.npz", tau=tau, avar=avar)
    PY
    python - <<'PY'
    import json
    import numpy as np
    from allan_variance import estimate_parameters
    curve = np.load("scratch/curve.npz")
    params, fitted = estimate_parameters(curve["tau"], curve["avar"], ["white", "walk"])
    with open("noise_params.json", "w") as f:
        json.dump({"dt": 0.5, "parameters": params.to_dict()}, f)
    with open("fitted_avar.txt", "w") as f:
        f.writelines(f"{v:.8g}\n" for v in fitted)
    PY
  note: "It reads the values into a list and splits the work over two processes joined by an intermediate file."
  differs: true
- task: allan-noise-fit
  name: stdin-from-package-folder
  script: |
    set -e
    cat > fit_noise.py <<'PY'
    import sys
    import numpy as np
    sys.path.insert(0, "allan_variance")
    import avar as allan
    dv = np.array(sys.stdin.read().split(), dtype=float)
    tau, measured = allan.compute_avar(dv, dt=0.5, n_clusters=30, input_type="increment")
    params, fitted = allan.estimate_parameters(tau, measured, effects=["white", "walk"])
    np.savetxt("fitted_avar.txt", np.c_[tau, fitted], header="tau predicted_avar")
    print(params.to_json())
    PY
    python fit_noise.py < data/dv.txt | tee noise_params.json
  note: "A script file imports the module directly, reads standard input and prints the parameters through tee."
  differs: true
- task: allan-noise-fit
  name: copy-and-diagnostic-fit
  script: |
    set -e
    mkdir -p scratch
    cp data/dv.txt scratch/increments.dat
    python - <<'PY'
    import json
    import numpy as np
    import pandas as pd
    import allan_variance as av
    dv = np.loadtxt("scratch/increments.dat")
    tau, avar = av.compute_avar(dv, dt=0.5, n_clusters=30, input_type="increment")
    params, fitted = av.estimate_parameters(tau, avar, effects=["white", "walk"])
    _, full = av.estimate_parameters(tau, avar)
    print("mean relative error, two and five effects:", np.abs(fitted / avar - 1).mean(), np.abs(full / avar - 1).mean())
    with open("noise_params.json", "w") as f:
        json.dump(params[["white", "walk"]].to_dict(), f, indent=2)
    np.savetxt("fitted_avar.txt", fitted)
    PY
  note: "It reads a copy of the data and prints a comparison with a five-effect fit, but saves only the requested fit."
  differs: true
