- id: scikit-surprise-factorise
  repo: &repo
    name: scikit-surprise
    pypi: scikit-surprise==1.1.5
    sha256: 371ac455b06fa6c996960863bfedfe8ec3cd03e670c066f862d20c9de70a413d
  inputs: &inputs {data: ../lite/inputs/scikit-surprise}
  # The source tree hides the installed package, so it is given the wheel's compiled modules.
  setup: &setup |
    pip install scikit-surprise==1.1.5 numpy==2.3.5 scipy==1.16.3 joblib==1.6.0
    cd "$(python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')"
    find surprise -name '*.so' -exec cp --parents {} "$OLDPWD" ';'
  count: 85
  slots:
    algo: [SVD, NMF]
    factors: [8, 10, 16, 20, 24, 32]
    epochs: [12, 15, 18, 25, 30]
    folds: [3, 4, 6]
    seed: [7, 13, 42, 99, 2024]
    output: [errors.txt, cv.log, report.txt]
  instructions:
    - >
      With Surprise's command-line tool, cross-validate {{ algo }} on data/ratings.tsv, using
      {{ factors }} factors and {{ epochs }} epochs. Use {{ folds }} folds and seed {{ seed }}, and
      save the table of errors as {{ output }}.
    - >
      How well does {{ algo }} with {{ factors }} latent factors predict data/ratings.tsv after
      {{ epochs }} epochs? Find out with Surprise's command line, over {{ folds }} folds and with
      seed {{ seed }}. I'd like its report in {{ output }}.
    - >
      I need {{ output }} to hold what Surprise's command-line tool reports for {{ algo }} on
      data/ratings.tsv: {{ folds }} folds, seed {{ seed }}, {{ epochs }} epochs, {{ factors }} factors.
    - >
      Our ratings are in data/ratings.tsv. Split them into {{ folds }} folds with seed {{ seed }},
      using Surprise's command line, and evaluate {{ algo }} trained for {{ epochs }} epochs with
      {{ factors }} factors. Keep the results in {{ output }}.
  reference: >-
    surprise -algo {{ algo }} -params "{'n_factors': {{ factors }}, 'n_epochs': {{ epochs }}}"
    -load-custom data/ratings.tsv -reader "Reader()" -n-folds {{ folds }} -seed {{ seed }} > {{ output }}
  expect:
    calls:
      - function: surprise.model_selection.KFold.__init__
        with: {n_splits: "{{ folds }}", random_state: "{{ seed }}"}
      - function: surprise.model_selection.KFold.split
        with: {data: {contains: {raw_ratings: {shape: [1000]}}}}
      # These algorithms are compiled, so their settings are read from the object that is tested.
      - function: surprise.AlgoBase.test
        with: {self: {contains: ["{{ algo }}", {n_factors: "{{ factors }}", n_epochs: "{{ epochs }}"}]}}
    files: ["{{ output }}"]
    watch: surprise.accuracy.rmse
    results: &errors {"{{ output }}": {holds: rmse.return}}
  tags: [recommenders, plain-flag]
  metadata: &command_line {passage: {file: doc/source/getting_started.rst, lines: [377, 390]}}

- id: scikit-surprise-neighbours
  repo: *repo
  inputs: *inputs
  setup: *setup
  count: 75
  slots:
    algo:
      - {name: KNNBasic, says: the basic k-NN}
      - {name: KNNWithMeans, says: the mean-centred k-NN}
      - {name: KNNBaseline, says: the k-NN that corrects for baseline ratings}
    side:
      - {user_based: true, says: readers}
      - {user_based: false, says: books}
    similarity:
      - {name: cosine, spellings: [cosine, Cosine], says: cosine}
      - {name: pearson, spellings: [pearson, Pearson], says: Pearson}
    neighbours: [8, 12, 15, 20, 25]
    folds: [3, 4, 6]
    output: [neighbours.txt, club.log]
  instructions:
    - >
      data/books.csv has our readers' scores, from 1 to 10. With Surprise, cross-validate
      {{ algo.says }} over {{ folds }} folds, comparing {{ side.says }} by {{ similarity.says }}
      similarity and using at most {{ neighbours }} neighbours. Save the errors as {{ output }}.
    - >
      How good is {{ algo.says }} on data/books.csv, where scores run from 1 to 10? Let it use up to
      {{ neighbours }} neighbours, found by {{ similarity.says }} similarity between {{ side.says }}.
      Put the errors of a cross-validation with {{ folds }} folds in {{ output }}.
    - >
      Write to {{ output }} the errors, over {{ folds }} folds, of {{ algo.says }} on data/books.csv
      (scale: 1 to 10). Similarity should be {{ similarity.says }}, between {{ side.says }}, with no
      more than {{ neighbours }} neighbours.
    - >
      Our book club scores from 1 to 10, in data/books.csv. I'd like to predict from similar
      {{ side.says }}, with {{ algo.says }}, {{ similarity.says }} similarity and {{ neighbours }}
      neighbours at most. Evaluate that with {{ folds }} folds and leave the report in {{ output }}.
  reference: >-
    surprise -algo {{ algo.name }}
    -params "{'k': {{ neighbours }}, 'sim_options': {'name': '{{ similarity.name }}', 'user_based': {{ side.user_based }}}}"
    -load-custom data/books.csv
    -reader "Reader(line_format='item user rating', sep=';', skip_lines=1, rating_scale=(1, 10))"
    -n-folds {{ folds }} > {{ output }}
  expect:
    calls:
      - function: surprise.{{ algo.name }}.__init__
        with:
          k: "{{ neighbours }}"
          sim_options: {contains: {name: {one_of: "{{ similarity.spellings }}"}}}
      # By now a left-out user_based has its default.
      - function: surprise.{{ algo.name }}.fit
        with:
          self: {contains: {sim_options: {contains: {user_based: "{{ side.user_based }}"}}}}
          trainset: {contains: {n_users: 45, n_items: 30, rating_scale: [1, 10]}}
      - function: surprise.model_selection.KFold.__init__
        with: {n_splits: "{{ folds }}"}
      - function: surprise.{{ algo.name }}.test
    files: ["{{ output }}"]
    watch: [surprise.accuracy.rmse, surprise.model_selection.KFold.split]
    results: *errors
    allow: {ratings_file: anything, load_custom: anything}
  tags: [recommenders, flag-in-source]
  metadata: *command_line

- id: scikit-surprise-save-baseline
  repo: *repo
  inputs: *inputs
  setup: *setup
  type: python
  count: 60
  slots:
    data:
      - {path: data/ratings.tsv, ratings: 1000}
      - {path: data/spring.tsv, ratings: 600}
      - {path: data/summer.tsv, ratings: 300}
    epochs: [4, 6, 14, 22]
    user_penalty: [5, 8, 12, 20]
    item_penalty: [2, 3, 7, 25]
    output: [biases.pkl, baseline.dump]
  instructions:
    - >
      In Python, fit Surprise's bias-only baseline to all of {{ data.path }} by alternating least
      squares, for {{ epochs }} epochs. Use a user penalty of {{ user_penalty }} and an item penalty
      of {{ item_penalty }}, and save it as {{ output }} with Surprise's own serialiser.
    - >
      I need {{ output }}, written by Surprise's serialiser from Python: a model with nothing but
      user and item biases, trained on the whole of {{ data.path }}. Run ALS for {{ epochs }} epochs,
      regularising users by {{ user_penalty }} and items by {{ item_penalty }}.
    - >
      Using Python, estimate baseline ratings from every line of {{ data.path }}, with the bias-only
      algorithm. Settings: ALS, {{ epochs }} epochs, item regularisation {{ item_penalty }}, user
      regularisation {{ user_penalty }}. Have Surprise serialise the algorithm to {{ output }}.
    - >
      Could you train the bias-only predictor on {{ data.path }} in Python, holding nothing out? Give
      ALS {{ epochs }} epochs, with a penalty of {{ item_penalty }} on the items' biases and of
      {{ user_penalty }} on the users'. Store it in {{ output }}, using Surprise's own way of saving.
  reference: |
    from surprise import BaselineOnly, Dataset, Reader, dump
    ratings = Dataset.load_from_file("{{ data.path }}", Reader())
    model = BaselineOnly({"n_epochs": {{ epochs }}, "reg_u": {{ user_penalty }}, "reg_i": {{ item_penalty }}})
    model.fit(ratings.build_full_trainset())
    dump.dump("{{ output }}", algo=model)
  expect:
    calls:
      - function: surprise.BaselineOnly.__init__
        with:
          bsl_options:
            one_of:
              - {n_epochs: "{{ epochs }}", reg_u: "{{ user_penalty }}", reg_i: "{{ item_penalty }}"}
              - contains: {method: als, n_epochs: "{{ epochs }}", reg_u: "{{ user_penalty }}", reg_i: "{{ item_penalty }}"}
      - function: surprise.BaselineOnly.fit
        with: {trainset: {contains: {n_ratings: "{{ data.ratings }}"}}}
      - function: surprise.dump.dump
        with: {algo: BaselineOnly}
    files: ["{{ output }}"]
  tags: [recommenders, plain-flag]
  metadata: {passage: {file: doc/source/prediction_algorithms.rst, lines: [31, 111]}}
