- id: skll-to-arff
  repo: &repo
    name: skll
    pypi: skll==5.1.0
    sha256: cfd690177a9ca2e7a8aa2c060ea86b14aded6ca045dc381609d0f9ed3c1b216d
  instruction: >
    A colleague wants data/customers.csv in Weka. Convert it with SKLL to customers.arff, under the
    relation name retention. The IDs are in the customer column, and the class is churned.
  type: bash
  arguments:
    infile: data/customers.csv
    outfile: customers.arff
    relation: retention
    id col: customer
    label col: churned
  inputs: &inputs {data: inputs/skll}
  # SKLL sets no upper bounds, yet can't read text IDs under pandas 3, nor filter rows under NumPy 2.4.
  setup: &setup >-
    pip install skll==5.1.0 pandas==2.3.3 numpy==2.3.5 scipy==1.16.3 scikit-learn==1.5.2
    joblib==1.6.0 matplotlib==3.11.2 seaborn==0.13.2 ruamel.yaml==0.19.1 beautifulsoup4==4.15.0
    tabulate==0.10.0 typing-extensions==4.16.0 wandb==0.32.0
  reference: >-
    skll_convert data/customers.csv customers.arff --id_col customer --label_col churned
    --arff_relation retention
  expect:
    calls:
      - &customers
        function: skll.data.readers.Reader.__init__
        with: {path_or_list: data/customers.csv, id_col: customer, label_col: churned}
      - function: skll.data.writers.ARFFWriter.__init__
        with: {relation: retention}
      - function: skll.data.writers.ARFFWriter.write
    files: [customers.arff]
    results:
      customers.arff:
        compare: false
        # SKLL declares the IDs numeric although they are text, so an answer may correct that for Weka.
        checker: |
          skll_convert data/customers.csv /tmp/right.arff --id_col customer --label_col churned --arff_relation retention
          sed "/^@attribute 'customer' /s/string/numeric/I" "$OUTPUT" | diff -qwB - /tmp/right.arff ||
            { echo "it is not the customers as SKLL writes them"; exit 1; }
  tags: [tabular, dependency, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [113, 119]}}

- id: skll-filter
  repo: *repo
  instruction: >
    data/export.csv has its IDs in the customer column, its labels in churned, and some blank cells.
    Have SKLL fill the blanks with 0 and keep only the features visits and spend, along with the IDs
    and labels, and write the result to slim.csv.
  type: bash
  arguments:
    input: data/export.csv
    id col: customer
    label col: churned
    replace blanks with: 0
    feature: [visits, spend]
    output: slim.csv
  inputs: *inputs
  setup: *setup
  reference: >-
    filter_features --input data/export.csv --output slim.csv --id_col customer --label_col churned
    --replace_blanks_with 0 --feature visits spend
  expect:
    any_of:
      - calls:
          - &export
            function: skll.data.readers.Reader.__init__
            with: {path_or_list: data/export.csv, id_col: customer, label_col: churned}
          - &filled {function: skll.data.readers.CSVReader.__init__, with: {replace_blanks_with: 0}}
          - function: skll.data.featureset.FeatureSet.filter
            with: {features: {contains: [visits, spend]}, inverse: false}
          - &slim
            function: skll.data.writers.CSVWriter.__init__
            with: {feature_set: {contains: {features: {shape: [90, 2]}}}}
        files: [slim.csv]
        results: {slim.csv: {compare: true, any_order: true}}
      # Or the other features are removed.
      - calls:
          - *export
          - *filled
          - function: skll.data.featureset.FeatureSet.filter
            with: {features: {contains: [age, complaints]}, inverse: true}
          - *slim
        files: [slim.csv]
        results: {slim.csv: {compare: true, any_order: true}}
  tags: [tabular, dependency, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [113, 119]}}

- id: skll-cross-validate
  repo: *repo
  instruction: >
    Run a SKLL experiment that cross-validates logistic regression on data/customers.csv over 4
    folds. The IDs are in the customer column and the labels in churned. Fix C at 0.5, with no grid
    search, and have SKLL both centre the features and scale them to unit variance. Name the
    experiment retention, and put its result files in the folder reports.
  type: bash
  arguments:
    data: data/customers.csv
    id col: customer
    label col: churned
    folds: 4
    C: 0.5
    scaling: both
    experiment: retention
    results: reports
  inputs: *inputs
  setup: *setup
  reference: |
    cat > experiment.cfg <<'END'
    [General]
    task = cross_validate
    experiment_name = retention
    [Input]
    train_file = data/customers.csv
    id_col = customer
    label_col = churned
    learners = ["LogisticRegression"]
    fixed_parameters = [{"C": 0.5}]
    feature_scaling = both
    num_cv_folds = 4
    [Tuning]
    grid_search = false
    [Output]
    results = reports
    END
    run_experiment --local experiment.cfg
  expect:
    calls:
      - *customers
      - function: skll.learner.Learner.__init__
        with: {model_type: LogisticRegression, feature_scaling: both, model_kwargs: {contains: {C: 0.5}}}
      - function: skll.learner.Learner.cross_validate
        with: {cv_folds: 4, grid_search: false}
    files: [reports/retention_summary.tsv]
  tags: [tabular, dependency, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [63, 109]}}

- id: skll-train-and-flag
  repo: *repo
  instruction: >
    With SKLL, train a decision tree of depth at most 3 on data/customers.csv, with no grid search,
    and save it as a .model file in the folder trained. The IDs are in the customer column and the
    labels in churned. Then use SKLL's prediction tool on data/prospects.csv, which has the same ID
    column, to flag everyone whose probability of churning is at least 0.35, in flagged.tsv.
  type: bash
  arguments:
    train: data/customers.csv
    label col: churned
    max depth: 3
    models: trained
    input files: data/prospects.csv
    threshold: 0.35
    output file: flagged.tsv
  inputs: *inputs
  setup: *setup
  reference: |
    cat > tree.cfg <<'END'
    [General]
    task = train
    experiment_name = tree
    [Input]
    train_file = data/customers.csv
    id_col = customer
    label_col = churned
    learners = ["DecisionTreeClassifier"]
    fixed_parameters = [{"max_depth": 3}]
    [Tuning]
    grid_search = false
    [Output]
    probability = true
    models = trained
    END
    run_experiment --local tree.cfg
    generate_predictions */tree_*.model data/prospects.csv --id_col customer --threshold 0.35 --output_file flagged.tsv
  expect:
    - calls:
        - *customers
        - function: skll.learner.Learner.__init__
          with: {model_type: DecisionTreeClassifier, model_kwargs: {contains: {max_depth: 3}}}
        - function: skll.learner.Learner.train
          with: {grid_search: false}
      files: [trained/*.model]
      watch: skll.learner.Learner.save
    - entry: skll/utils/commandline/generate_predictions.py
      options: {--threshold: 0.35, --id_col: customer, input_files: data/prospects.csv}
      calls: [{function: skll.learner.Learner.predict}]
      files: [flagged.tsv]
      results: {flagged.tsv: {compare: true}}
  tags: [tabular, dependency, two-steps, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [63, 119]}}
