- id: edmot-cora
  repo: {name: EdMot, git: "https://github.com/benedekrozemberczki/EdMot", commit: 48bf1771ca6d121116ea3adda0b59eb65a48b315}
  instruction: Cluster the Cora graph in input/cora_edges.csv with EdMot, using an overlap cutoff of 2. Write the cluster of every node to output/cora_membership.json.
  type: bash
  arguments: {input: input/cora_edges.csv, cutoff: 2, output: output/cora_membership.json}
  setup: pip install numpy==1.26.4 pandas==2.1.4 networkx==3.2.1 python-louvain==0.16 texttable==1.7.0 tqdm==4.66.4
  reference: python src/main.py --edge-path input/cora_edges.csv --cutoff 2 --membership-path output/cora_membership.json
- id: edmot-coauthors
  repo: {name: EdMot, git: "https://github.com/benedekrozemberczki/EdMot", commit: 48bf1771ca6d121116ea3adda0b59eb65a48b315}
  instruction: My co-author network is the edge list data/coauthors.csv (the first line is a header). Find its communities with EdMot, with 5 motif components and an overlap cutoff of 3, and save each author's community to results/communities.json.
  type: bash
  arguments: {input: data/coauthors.csv, components: 5, cutoff: 3, output: results/communities.json}
  inputs: {data/coauthors.csv: inputs/coauthors.csv}
  setup: pip install numpy==1.26.4 pandas==2.1.4 networkx==3.2.1 python-louvain==0.16 texttable==1.7.0 tqdm==4.66.4
  reference: |
    mkdir -p results
    python src/main.py --edge-path data/coauthors.csv --components 5 --cutoff 3 --membership-path results/communities.json
- id: allan-gyro-curve
  repo: {name: allan-variance, git: "https://github.com/nmayorov/allan-variance", commit: fed5c00e9ef677fa6e5561b6ce50a9e9539eea88}
  instruction: data/gyro.csv holds a time column and three gyroscope rates (gx, gy, gz), sampled every 0.25 s. Use this package to compute the Allan variance of the three rates, for averaging times up to 16 s. Save the averaging times and the three variance curves to gyro_avar.csv.
  type: python
  arguments: {input: data/gyro.csv, dt: 0.25, tau_max: 16, output: gyro_avar.csv}
  inputs: {data/gyro.csv: inputs/gyro.csv}
  setup: pip install numpy==1.26.4 scipy==1.11.4 pandas==2.1.4
  reference: |
    import pandas as pd
    from allan_variance import compute_avar
    rates = pd.read_csv("data/gyro.csv")[["gx", "gy", "gz"]]
    tau, avar = compute_avar(rates.values, dt=0.25, tau_max=16)
    table = pd.DataFrame(avar, columns=rates.columns)
    table.insert(0, "tau", tau)
    table.to_csv("gyro_avar.csv", index=False)
- id: allan-noise-fit
  repo: {name: allan-variance, git: "https://github.com/nmayorov/allan-variance", commit: fed5c00e9ef677fa6e5561b6ce50a9e9539eea88}
  instruction: data/dv.txt has one accelerometer velocity increment per line, one every 0.5 s. With this package, compute its Allan variance (input type "increment", 30 clusters), then estimate the noise parameters for only the "white" and "walk" effects. Save the estimated parameters to noise_params.json and the Allan variance that the fitted model predicts to fitted_avar.txt.
  type: python
  arguments: {input: data/dv.txt, dt: 0.5, input_type: increment, n_clusters: 30, effects: [white, walk], parameters output: noise_params.json, prediction output: fitted_avar.txt}
  inputs: {data/dv.txt: inputs/dv.txt}
  setup: pip install numpy==1.26.4 scipy==1.11.4 pandas==2.1.4
  reference: |
    import numpy as np
    from allan_variance import compute_avar, estimate_parameters
    dv = np.loadtxt("data/dv.txt")
    tau, avar = compute_avar(dv, dt=0.5, n_clusters=30, input_type="increment")
    params, fitted = estimate_parameters(tau, avar, effects=["white", "walk"])
    params.to_json("noise_params.json")
    np.savetxt("fitted_avar.txt", fitted)
