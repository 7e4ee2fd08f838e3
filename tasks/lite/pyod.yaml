- id: pyod-fleet-knn
  repo: &repo
    name: pyod
    pypi: pyod==3.6.7
    sha256: 26e189ee93b85e6f11a4155674e77818fed3a25d96b6ae613a885b143d624e12
  instruction: >
    data/fleet.csv has a name and sensor readings for each of our machines, with a question mark
    where a reading was lost. Write a shell script that leaves those machines out and scores the
    rest with PyOD, by the median distance to their 8 nearest neighbours. Expect a share of 0.05 to
    be outliers, and write each machine's 0/1 label to outliers.txt.
  type: bash
  arguments: {data: data/fleet.csv, method: median, n neighbors: 8, contamination: 0.05, output: outliers.txt}
  inputs: &inputs {data: inputs/pyod}
  # Feature bagging imports combo, which installing PyOD doesn't bring.
  setup: &setup >-
    pip install pyod==3.6.7 combo==0.1.3 numpy==2.3.5 scipy==1.16.3 scikit-learn==1.8.0
    joblib==1.6.0 numba==0.68.1 llvmlite==0.50.0 matplotlib==3.11.2
  reference: |
    tail -n +2 data/fleet.csv | grep -vF '?' | cut -d, -f2- > complete.csv
    python - > outliers.txt <<'END'
    import numpy as np
    from pyod.models.knn import KNN
    detector = KNN(method="median", n_neighbors=8, contamination=0.05)
    detector.fit(np.loadtxt("complete.csv", delimiter=","))
    print(*detector.labels_, sep="\n")
    END
  expect:
    calls:
      - function: pyod.models.knn.KNN.__init__
        with: {method: median, n_neighbors: 8, contamination: 0.05}
      - function: pyod.models.knn.KNN.fit
        with: {X: {shape: [167, 5]}}
    files: [outliers.txt]
    results:
      outliers.txt:
        checker: |
          grep -F '?' data/fleet.csv | cut -d, -f1 > /tmp/incomplete
          if grep -wFf /tmp/incomplete outliers.txt | grep -E '[[:space:],;:][01]\s*$'; then
            echo "it labels a machine that should have been left out"; exit 1
          fi
  tags: [anomaly-detection, data-preparation, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [721, 765]}}

- id: pyod-feature-bagging
  repo: *repo
  instruction: >
    In Python, fit PyOD's feature bagging to the readings in data/normal.csv, with 6 detectors that
    each see at most 4 features, and the ensemble seeded with 21. Then write the outlier score of
    each row of data/today.csv to scores.txt.
  type: python
  arguments:
    train: data/normal.csv
    n estimators: 6
    max features: 4
    random state: 21
    test: data/today.csv
    output: scores.txt
  inputs: *inputs
  setup: *setup
  reference: |
    import numpy as np
    from pyod.models.feature_bagging import FeatureBagging
    detector = FeatureBagging(n_estimators=6, max_features=4, random_state=21)
    detector.fit(np.loadtxt("data/normal.csv", delimiter=",", skiprows=1))
    today = np.loadtxt("data/today.csv", delimiter=",", skiprows=1)
    np.savetxt("scores.txt", detector.decision_function(today))
  expect:
    calls:
      - function: pyod.models.feature_bagging.FeatureBagging.__init__
        # A fraction is a share of the five features.
        with: {n_estimators: 6, max_features: {one_of: [4, 0.8]}, random_state: 21}
      - function: pyod.models.feature_bagging.FeatureBagging.fit
        with: {X: {shape: [200, 5]}}
      - function: pyod.models.feature_bagging.FeatureBagging.decision_function
        with: {X: {shape: [40, 5]}}
    files: [scores.txt]
  tags: [anomaly-detection, dependency, two-steps, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [721, 765]}}
