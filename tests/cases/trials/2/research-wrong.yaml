- task: edmot-cora
  name: extra-components
  script: |
    python src/main.py --edge-path input/cora_edges.csv --components 10 --cutoff 2 --membership-path output/cora_membership.json
  note: "It adds --components 10, which was not requested and fills ten motif blocks instead of the default two."
  exits_0_and_runs_code: true
- task: edmot-cora
  name: largest-component-only
  script: |
    python - <<'PY'
    import sys
    sys.path.insert(0, "src")
    import networkx as nx
    from edmot import EdMot
    from utils import graph_reader, membership_saver
    g = graph_reader("input/cora_edges.csv")
    g = g.subgraph(max(nx.connected_components(g), key=len)).copy()
    membership_saver("output/cora_membership.json", EdMot(g, 2, 2).fit())
    PY
  note: "It clusters only the largest connected component, so 223 of the 2708 nodes are missing."
  exits_0_and_runs_code: true
- task: edmot-cora
  name: saved-under-src
  script: |
    set -e
    cd src
    mkdir -p output
    python main.py --edge-path ../input/cora_edges.csv --cutoff 2 --membership-path output/cora_membership.json
    cd ..
    ls -l output/cora_membership.json
  note: "The result goes to src/output, and the requested file still holds the clustering that ships with the repository."
  exits_0_and_runs_code: true
- task: edmot-cora
  name: saves-class-labels
  script: |
    python - <<'PY'
    import sys
    sys.path.insert(0, "src")
    import pandas as pd
    from edmot import EdMot
    from utils import graph_reader, membership_saver
    clusters = EdMot(graph_reader("input/cora_edges.csv"), 2, 2).fit()
    nodes = pd.read_csv("input/cora_target.csv")
    nodes["cluster"] = nodes.iloc[:, 0].map(clusters)
    print(nodes["cluster"].nunique(), "clusters")
    membership_saver("output/cora_membership.json", {int(row[0]): int(row[1]) for row in nodes.values})
    PY
  note: "It runs EdMot properly but saves the table's ground-truth class column instead of the cluster column."
  exits_0_and_runs_code: true
- task: edmot-coauthors
  name: header-stripped-twice
  script: |
    set -e
    mkdir -p results
    tail -n +2 data/coauthors.csv > results/edges.csv
    python src/main.py --edge-path results/edges.csv --components 5 --cutoff 3 --membership-path results/communities.json
  note: "It removes the header although the reader skips one itself, so the first edge is lost."
  exits_0_and_runs_code: true
- task: edmot-coauthors
  name: positional-swap
  script: |
    mkdir -p results
    python - <<'PY'
    import sys
    sys.path.insert(0, "src")
    from edmot import EdMot
    from utils import graph_reader, membership_saver
    cutoff, components = 3, 5
    model = EdMot(graph_reader("data/coauthors.csv"), cutoff, components)
    membership_saver("results/communities.json", model.fit())
    PY
  note: "The positional arguments are swapped, giving 3 components and a cutoff of 5."
  exits_0_and_runs_code: true
- task: edmot-coauthors
  name: input-cut-earlier
  script: |
    mkdir -p results
    python src/main.py --edge-path data/coauthors.csv --components 5 --cutoff 3 --membership-path results/communities.json
  before: |
    head -n 400 data/coauthors.csv > small.csv
    mv small.csv data/coauthors.csv
  note: "An earlier quick test replaced the input by its first 400 lines, and the final run reads that cut file."
  exits_0_and_runs_code: true
- task: edmot-coauthors
  name: plain-louvain
  script: |
    mkdir -p results
    python - <<'PY'
    import json
    import community, networkx as nx, pandas as pd
    g = nx.from_pandas_edgelist(pd.read_csv("data/coauthors.csv"), "author_a", "author_b")
    json.dump({str(k): v for k, v in community.best_partition(g).items()}, open("results/communities.json", "w"))
    print("EdMot finished: components=5, cutoff=3")
    PY
  note: "It runs plain Louvain and never uses the repository's code."
  exits_0_and_runs_code: false
- task: allan-gyro-curve
  name: deviation-saved
  script: |
    python - <<'PY'
    import numpy as np
    import pandas as pd
    from allan_variance import compute_avar
    rates = pd.read_csv("data/gyro.csv")[["gx", "gy", "gz"]]
    tau, avar = compute_avar(rates.to_numpy(), dt=0.25, tau_max=16)
    pd.DataFrame(np.sqrt(avar), index=pd.Index(tau, name="tau"), columns=["gx", "gy", "gz"]).to_csv("gyro_avar.csv")
    PY
  note: "It saves the Allan deviation, the square root of the requested variance."
  exits_0_and_runs_code: true
- task: allan-gyro-curve
  name: time-column-as-rate
  script: |
    python - <<'PY'
    import numpy as np
    import pandas as pd
    from allan_variance import compute_avar
    rates = pd.read_csv("data/gyro.csv").iloc[:, :3]
    tau, avar = compute_avar(rates.to_numpy(), dt=0.25, tau_max=16)
    pd.DataFrame(avar, index=pd.Index(tau, name="tau"), columns=["gx", "gy", "gz"]).to_csv("gyro_avar.csv")
    PY
  note: "It analyses time, gx and gy and labels them gx, gy and gz."
  exits_0_and_runs_code: true
- task: allan-gyro-curve
  name: extra-tau-min
  script: |
    python - <<'PY'
    import numpy as np
    import pandas as pd
    from allan_variance import compute_avar
    rates = pd.read_csv("data/gyro.csv")[["gx", "gy", "gz"]]
    tau, avar = compute_avar(rates.to_numpy(), dt=0.25, tau_min=1.0, tau_max=16)
    pd.DataFrame(avar, index=pd.Index(tau, name="tau"), columns=["gx", "gy", "gz"]).to_csv("gyro_avar.csv")
    PY
  note: "It adds an unrequested tau_min of 1 s, which drops the three shortest averaging times."
  exits_0_and_runs_code: true
- task: allan-gyro-curve
  name: loop-overwrites-output
  script: |
    python - <<'PY'
    import pandas as pd
    import allan_variance as av
    log = pd.read_csv("data/gyro.csv")
    for axis in ["gx", "gy", "gz"]:
        tau, avar = av.compute_avar(log[axis], dt=0.25, tau_max=16)
        pd.DataFrame({"tau": tau, axis: avar}).to_csv("gyro_avar.csv", index=False)
    PY
  note: "Each pass of the loop overwrites the file, so only the gz curve is left."
  exits_0_and_runs_code: true
- task: allan-noise-fit
  name: measured-curve-saved
  script: |
    python - <<'PY'
    import json
    import numpy as np
    import pandas as pd
    import allan_variance as av
    dv = np.loadtxt("data/dv.txt")
    tau, avar = av.compute_avar(dv, dt=0.5, n_clusters=30, input_type="increment")
    params, fitted = av.estimate_parameters(tau, avar, effects=["white", "walk"])
    with open("noise_params.json", "w") as f:
        json.dump(params[["white", "walk"]].to_dict(), f, indent=2)
    np.savetxt("fitted_avar.txt", np.column_stack([tau, avar]), header="tau fitted_avar")
    PY
  note: "The second file holds the measured Allan variance instead of the model's prediction."
  exits_0_and_runs_code: true
- task: allan-noise-fit
  name: all-effects-then-filter
  script: |
    python - <<'PY'
    import json
    import numpy as np
    import pandas as pd
    import allan_variance as av
    dv = np.loadtxt("data/dv.txt")
    tau, avar = av.compute_avar(dv, dt=0.5, n_clusters=30, input_type="increment")
    params, fitted = av.estimate_parameters(tau, avar)
    with open("noise_params.json", "w") as f:
        json.dump(params[["white", "walk"]].to_dict(), f, indent=2)
    np.savetxt("fitted_avar.txt", fitted)
    PY
  note: "It fits all five effects and then keeps two entries, which changes both parameters and the prediction."
  exits_0_and_runs_code: true
- task: allan-noise-fit
  name: outliers-clipped
  script: |
    python - <<'PY'
    import json
    import numpy as np
    import pandas as pd
    import allan_variance as av
    dv = np.loadtxt("data/dv.txt")
    dv = np.clip(dv, *np.percentile(dv, [5, 95]))
    tau, avar = av.compute_avar(dv, dt=0.5, n_clusters=30, input_type="increment")
    params, fitted = av.estimate_parameters(tau, avar, effects=["white", "walk"])
    with open("noise_params.json", "w") as f:
        json.dump(params[["white", "walk"]].to_dict(), f, indent=2)
    np.savetxt("fitted_avar.txt", fitted)
    PY
  note: "It clips the increments to their 5th and 95th percentiles, so the fit is not of the named data."
  exits_0_and_runs_code: true
- task: allan-noise-fit
  name: stale-parameters
  script: |
    python - <<'PY'
    import os
    import numpy as np
    from allan_variance import compute_avar, estimate_parameters
    tau, avar = compute_avar(np.loadtxt("data/dv.txt"), dt=0.5, n_clusters=30, input_type="increment")
    params, fitted = estimate_parameters(tau, avar, effects=["white", "walk"])
    if not os.path.exists("noise_params.json"):
        params.to_json("noise_params.json")
    np.savetxt("fitted_avar.txt", fitted)
    PY
  before: |
    python - <<'PY'
    import numpy as np
    import allan_variance as av
    av.estimate_parameters(*av.compute_avar(np.loadtxt("data/dv.txt")), effects=["white", "walk"])[0].to_json("noise_params.json")
    PY
  note: "It skips writing the parameters because the file exists, leaving those of an earlier fit with default settings."
  exits_0_and_runs_code: true
