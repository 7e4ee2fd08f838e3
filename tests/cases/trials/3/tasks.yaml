- id: boosted-colleagues
  repo: &b {name: BoostedFactorization, git: "https://github.com/benedekrozemberczki/BoostedFactorization", commit: 9f847178afe07d5cd2361ee6f41157dea6432a1d}
  instruction: Embed the graph in data/colleagues.csv with 3 boosting rounds of 4 dimensions each. Use 6 random walks per node, each 25 nodes long, and save the embedding as output/colleagues.csv.
  type: bash
  arguments: {input: data/colleagues.csv, iterations: 3, dimensions: 4, number_of_walks: 6, walk_length: 25, output: output/colleagues.csv}
  inputs: {data/colleagues.csv: inputs/colleagues.csv}
  setup: &s pip install numpy==1.26.4 scipy==1.11.4 scikit-learn==1.1.3 pandas==2.1.4 networkx==3.2.1 tqdm texttable
  reference: |
    python src/main.py --input-path data/colleagues.csv --iterations 3 --dimensions 4 --number-of-walks 6 --walk-length 25 --output-path output/colleagues.csv
- id: boosted-plays
  repo: *b
  instruction: data/plays.csv says how often each listener played each track. Factorise it as a sparse matrix, not as a graph, to get one vector per track. Use 2 boosting rounds of 5 dimensions each and a regularisation coefficient of 0.02, and save the vectors as output/tracks.csv.
  type: bash
  arguments: {input: data/plays.csv, iterations: 2, dimensions: 5, alpha: 0.02, output: output/tracks.csv}
  inputs: {data/plays.csv: inputs/plays.csv}
  setup: *s
  reference: |
    python src/main.py --input-path data/plays.csv --dataset-type sparse --iterations 2 --dimensions 5 --alpha 0.02 --output-path output/tracks.csv
- id: rrcf-parcels
  repo: &r {name: rrcf, git: "https://github.com/kLabUM/rrcf", commit: 1795a1b4dd39a3ffb196be7e251b177b3d1ab489}
  instruction: Build one robust random cut tree, seeded with 13, on the four measurements of all the parcels in data/parcels.csv, as they are. Write each parcel's collusive displacement to codisp.csv and its plain displacement to disp.csv.
  type: python
  arguments: {input: data/parcels.csv, random_state: 13, codisp_output: codisp.csv, disp_output: disp.csv}
  inputs: {data/parcels.csv: inputs/parcels.csv}
  setup: &t pip install numpy==1.26.4 pandas==2.1.4 setuptools==69.5.1 wheel && pip install --no-build-isolation -e .
  reference: |
    import numpy as np
    import rrcf
    X = np.loadtxt("data/parcels.csv", delimiter=",", skiprows=1)[:, 1:]
    tree = rrcf.RCTree(X, random_state=13)
    np.savetxt("codisp.csv", [tree.codisp(i) for i in range(len(X))])
    np.savetxt("disp.csv", [tree.disp(i) for i in range(len(X))])
- id: rrcf-meter
  repo: *r
  instruction: Cut the load column of data/meter.csv into shingles of 6 readings with rrcf. Stream them in order into one empty tree, seeded with 7, that never forgets a point. Write each shingle's collusive displacement, as it is right after its insertion, to scores.txt.
  type: python
  arguments: {input: data/meter.csv, column: load, size: 6, random_state: 7, output: scores.txt}
  inputs: {data/meter.csv: inputs/meter.csv}
  setup: *t
  reference: |
    import numpy as np
    import rrcf
    load = np.loadtxt("data/meter.csv", delimiter=",", skiprows=1)[:, 2]
    tree = rrcf.RCTree(random_state=7)
    scores = []
    for i, point in enumerate(rrcf.shingle(load, size=6)):
        tree.insert_point(point, index=i)
        scores.append(tree.codisp(i))
    np.savetxt("scores.txt", scores)
