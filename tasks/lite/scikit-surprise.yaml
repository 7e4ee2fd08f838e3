- id: scikit-surprise-svd
  repo: &repo
    name: scikit-surprise
    pypi: scikit-surprise==1.1.5
    sha256: 371ac455b06fa6c996960863bfedfe8ec3cd03e670c066f862d20c9de70a413d
  instruction: >
    data/ratings.tsv has a user, an item and a rating on each line. With Surprise's command-line
    tool, cross-validate SVD on it with 12 latent factors and 15 epochs. Use 3 folds and seed 7,
    and save the table of errors as svd.txt.
  type: bash
  arguments: {data: data/ratings.tsv, algo: SVD, factors: 12, epochs: 15, folds: 3, seed: 7, output: svd.txt}
  inputs: &inputs {data: inputs/scikit-surprise}
  # The source tree hides the installed package, so it is given the wheel's compiled modules.
  setup: &setup |
    pip install scikit-surprise==1.1.5 numpy==2.3.5 scipy==1.16.3 joblib==1.6.0
    cd "$(python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')"
    find surprise -name '*.so' -exec cp --parents {} "$OLDPWD" ';'
  reference: >-
    surprise -algo SVD -params "{'n_factors': 12, 'n_epochs': 15}" -load-custom data/ratings.tsv
    -reader "Reader()" -n-folds 3 -seed 7 > svd.txt
  expect:
    calls:
      - function: surprise.model_selection.KFold.__init__
        with: {n_splits: 3, random_state: 7}
      - function: surprise.model_selection.KFold.split
        with: {data: &ratings {contains: {raw_ratings: {shape: [1000]}}}}
      # SVD is compiled, so its settings are read from the object that is tested.
      - function: surprise.AlgoBase.test
        with: {self: {contains: [SVD, {n_factors: 12, n_epochs: 15}]}}
    files: [svd.txt]
    watch: surprise.accuracy.rmse
    results: {svd.txt: &errors {holds: rmse.return}}
  tags: [recommenders, plain-flag]
  metadata: {passage: {file: doc/source/getting_started.rst, lines: [377, 390]}}

- id: scikit-surprise-item-knn
  repo: *repo
  instruction: >
    Our book club's scores, which run from 1 to 10, are in data/books.csv. How well does an
    item-based k-NN that centres on each book's mean predict them? Use Pearson similarity and at
    most 15 neighbours, cross-validate over 4 folds, and save the errors as knn.txt.
  type: bash
  arguments: {data: data/books.csv, highest score: 10, similarity: pearson, neighbours: 15, folds: 4, output: knn.txt}
  inputs: *inputs
  setup: *setup
  reference: >-
    surprise -algo KNNWithMeans
    -params "{'k': 15, 'sim_options': {'name': 'pearson', 'user_based': False}}"
    -load-custom data/books.csv
    -reader "Reader(line_format='item user rating', sep=';', skip_lines=1, rating_scale=(1, 10))"
    -n-folds 4 > knn.txt
  expect:
    calls:
      - function: surprise.KNNWithMeans.__init__
        with:
          k: 15
          sim_options: {contains: {name: {one_of: [pearson, Pearson]}, user_based: false}}
      # The counts show that readers and books were not swapped.
      - function: surprise.KNNWithMeans.fit
        with: {trainset: {contains: {n_users: 45, n_items: 30, n_ratings: 525, rating_scale: [1, 10]}}}
      - function: surprise.model_selection.KFold.__init__
        with: {n_splits: 4}
      - function: surprise.KNNWithMeans.test
    files: [knn.txt]
    watch: [surprise.accuracy.rmse, surprise.model_selection.KFold.split]
    results: {knn.txt: *errors}
    allow: {ratings_file: anything, load_custom: anything}
  tags: [recommenders, flag-in-source]
  metadata: {passage: {file: doc/source/getting_started.rst, lines: [377, 390]}}

- id: scikit-surprise-fixed-split
  repo: *repo
  instruction: >
    I want a bias-only baseline on our fixed split: train on data/spring.tsv and test on
    data/summer.tsv, with no reshuffling between them. Estimate the biases by SGD, for 30 epochs
    at a learning rate of 0.01, and save the errors as baseline.txt.
  type: bash
  arguments:
    train: data/spring.tsv
    test: data/summer.tsv
    method: sgd
    epochs: 30
    learning rate: 0.01
    output: baseline.txt
  inputs: *inputs
  setup: *setup
  reference: >-
    surprise -algo BaselineOnly
    -params "{'bsl_options': {'method': 'sgd', 'n_epochs': 30, 'learning_rate': 0.01}}"
    -folds-files "data/spring.tsv data/summer.tsv" -reader "Reader()" > baseline.txt
  expect:
    calls:
      - function: surprise.BaselineOnly.__init__
        with: {bsl_options: {contains: {method: sgd, n_epochs: 30, learning_rate: 0.01}}}
      - function: surprise.BaselineOnly.fit
        with: {trainset: {contains: {n_ratings: 600}}}
      - function: surprise.BaselineOnly.test
        with: {testset: {shape: [300]}}
    files: [baseline.txt]
    watch: surprise.accuracy.rmse
    results: {baseline.txt: *errors}
  tags: [recommenders, flag-in-source]
  metadata: {passage: {file: doc/source/getting_started.rst, lines: [377, 390]}}

- id: scikit-surprise-survey-nmf
  repo: *repo
  instruction: >
    data/survey.csv has a row for each guest and a column for each dish, with a blank where the
    guest didn't rate the dish. Cross-validate Surprise's NMF on the ratings that were given, with
    6 factors, 25 epochs and 4 folds, and save the errors as nmf.txt.
  type: bash
  arguments: {data: data/survey.csv, algo: NMF, factors: 6, epochs: 25, folds: 4, output: nmf.txt}
  inputs: *inputs
  setup: *setup
  reference: |
    awk -F, 'NR > 1 { for (i = 2; i <= NF; i++) if ($i != "") print $1, i, $i }' data/survey.csv > long.txt
    surprise -algo NMF -params "{'n_factors': 6, 'n_epochs': 25}" -load-custom long.txt -reader "Reader()" -n-folds 4 > nmf.txt
  expect:
    calls:
      - function: surprise.model_selection.KFold.__init__
        with: {n_splits: 4}
      - function: surprise.model_selection.KFold.split
        with: {data: {contains: {raw_ratings: {shape: [430]}}}}
      - function: surprise.AlgoBase.fit
        with: {trainset: {contains: {n_users: 40, n_items: 18}}}
      - function: surprise.AlgoBase.test
        with: {self: {contains: [NMF, {n_factors: 6, n_epochs: 25}]}}
    files: [nmf.txt]
    watch: surprise.accuracy.rmse
    results: {nmf.txt: *errors}
    allow: {raw_ratings: [renaming, reordering]}
  tags: [recommenders, data-preparation]
  metadata: {passage: {file: doc/source/getting_started.rst, lines: [136, 192]}}

- id: scikit-surprise-tune-and-save
  repo: *repo
  instruction: >
    In Python, tune the basic k-NN on data/ratings.tsv with Surprise's grid search and 3 folds. Try
    10, 20 and 30 as the largest number of neighbours, and 1 and 4 as the smallest. Then train the
    best setting on all the ratings, and save it as best.pkl with Surprise's own serialiser.
  type: python
  arguments: {data: data/ratings.tsv, k: [10, 20, 30], min k: [1, 4], cv: 3, output: best.pkl}
  inputs: *inputs
  setup: *setup
  reference: |
    from surprise import Dataset, KNNBasic, Reader, dump
    from surprise.model_selection import GridSearchCV
    ratings = Dataset.load_from_file("data/ratings.tsv", Reader())
    search = GridSearchCV(KNNBasic, {"k": [10, 20, 30], "min_k": [1, 4]}, cv=3)
    search.fit(ratings)
    winner = search.best_estimator["rmse"].fit(ratings.build_full_trainset())
    dump.dump("best.pkl", algo=winner)
  expect:
    calls:
      - function: surprise.model_selection.GridSearchCV.__init__
        with: {algo_class: KNNBasic, param_grid: {contains: {k: [10, 20, 30], min_k: [1, 4]}}}
      - function: surprise.model_selection.GridSearchCV.fit
        with: {data: *ratings}
      - function: surprise.model_selection.KFold.__init__
        with: {n_splits: 3}
      - function: surprise.KNNBasic.fit
        with: {trainset: {contains: {n_ratings: 1000}}}
      - function: surprise.dump.dump
        with: {algo: {contains: [KNNBasic, {trainset: Trainset, k: {one_of: [10, 20, 30]}}]}}
    files: [best.pkl]
    # Which setting wins depends on the folds.
    allow: {k: anything, min_k: anything, sim: anything, measures: anything, refit: anything}
  tags: [recommenders, two-steps]
  metadata: {passage: {file: doc/source/getting_started.rst, lines: [244, 290]}}
