- id: mlxtend-vote-regions
  repo: &repo
    name: mlxtend
    pypi: mlxtend==0.25.0
    sha256: 7fd52f1c55ea80036945490ea54c497aa2251ac03cf8e728cde12275d2169bcc
  instruction: >
    In Python, build mlxtend's majority-vote ensemble of Gaussian naive Bayes, a decision tree and
    linear discriminant analysis, in that order, with weights 2, 3 and 4. They should vote with
    their labels, not their probabilities. Fit it to the first two features of the wine data that
    mlxtend ships, and save a plot of its decision regions as regions.png.
  type: python
  arguments: {weights: [2, 3, 4], voting: hard, output: regions.png}
  inputs: &inputs {data: inputs/mlxtend}
  setup: &setup >-
    pip install mlxtend==0.25.0 numpy==2.3.5 scipy==1.16.3 scikit-learn==1.8.0 joblib==1.6.0
    pandas==2.3.3 matplotlib==3.11.2
  reference: |
    from mlxtend.classifier import EnsembleVoteClassifier
    from mlxtend.data import wine_data
    from mlxtend.plotting import plot_decision_regions
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.naive_bayes import GaussianNB
    from sklearn.tree import DecisionTreeClassifier
    features, kinds = wine_data()
    voters = [GaussianNB(), DecisionTreeClassifier(), LinearDiscriminantAnalysis()]
    ensemble = EnsembleVoteClassifier(voters, voting="hard", weights=[2, 3, 4])
    ensemble.fit(features[:, :2], kinds)
    plot_decision_regions(features[:, :2], kinds, ensemble).figure.savefig("regions.png", dpi=60)
  expect:
    calls:
      - function: mlxtend.classifier.EnsembleVoteClassifier.__init__
        with:
          clfs: [GaussianNB, DecisionTreeClassifier, LinearDiscriminantAnalysis]
          voting: hard
          weights: [2, 3, 4]
      - function: mlxtend.classifier.EnsembleVoteClassifier.fit
        with: {X: {shape: [178, 2]}}
      - function: mlxtend.plotting.plot_decision_regions
        with: {clf: EnsembleVoteClassifier}
    files: [regions.png]
    results: {regions.png: {compare: true}}
  tags: [tabular, plain-flag]
  metadata: {passage: {file: README.md, lines: [74, 110]}}

- id: mlxtend-floating-selection
  repo: *repo
  instruction: >
    Which 10 features of the wine data that mlxtend ships should we keep? In Python, start from all
    of them and remove one at a time, letting a removed feature come back if that helps. Judge each
    subset by the balanced accuracy of a plain 7-nearest-neighbour classifier over 3 folds, and
    print the indices that remain.
  type: python
  arguments: {k features: 10, forward: false, floating: true, neighbours: 7, scoring: balanced_accuracy, cv: 3}
  inputs: *inputs
  setup: *setup
  reference: |
    from mlxtend.data import wine_data
    from mlxtend.feature_selection import SequentialFeatureSelector
    from sklearn.neighbors import KNeighborsClassifier
    selector = SequentialFeatureSelector(
        KNeighborsClassifier(7), k_features=10, forward=False, floating=True, scoring="balanced_accuracy", cv=3
    )
    print(selector.fit(*wine_data()).k_feature_idx_)
  expect:
    calls:
      - function: mlxtend.feature_selection.SequentialFeatureSelector.__init__
        with:
          estimator: {contains: [KNeighborsClassifier, {n_neighbors: 7}]}
          k_features: {one_of: [10, [10, 10]]}
          forward: false
          floating: true
          scoring: balanced_accuracy
          cv: {one_of: [3, {contains: {n_splits: 3}}]}
      - function: mlxtend.feature_selection.SequentialFeatureSelector.fit
        with: {X: {shape: [178, 13]}}
    results: {stdout: {holds: k_feature_idx_}}
  tags: [tabular, flag-in-source]
  metadata: {passage: {file: README.md, lines: [11, 17]}}

- id: mlxtend-basket-rules
  repo: *repo
  instruction: >
    data/orders.csv has a line for each product of each order. In Python, use FP-Growth to find the
    sets of at most 3 products whose support among the orders is at least 0.08. Then have mlxtend
    derive just the association rules with a lift of at least 1.5, and save them as rules.csv.
  type: python
  arguments:
    data: data/orders.csv
    max len: 3
    min support: 0.08
    metric: lift
    min threshold: 1.5
    output: rules.csv
  inputs: *inputs
  setup: *setup
  reference: |
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    lines = pd.read_csv("data/orders.csv")
    baskets = pd.crosstab(lines["order"], lines["product"]) > 0
    sets = fpgrowth(baskets, min_support=0.08, max_len=3, use_colnames=True)
    association_rules(sets, metric="lift", min_threshold=1.5).to_csv("rules.csv")
  expect:
    calls:
      - function: mlxtend/frequent_patterns/fpgrowth.py:fpgrowth
        with: {df: {shape: [150, 14]}, min_support: 0.08, max_len: 3}
      - function: mlxtend/frequent_patterns/association_rules.py:association_rules
        with: {metric: lift, min_threshold: 1.5}
    files: [rules.csv]
    results: {rules.csv: {holds: [lift, return.text]}}
  tags: [tabular, data-preparation, two-steps, flag-in-source]
  metadata: {passage: {file: README.md, lines: [11, 17]}}
