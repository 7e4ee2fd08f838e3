- id: bayesian-optimization-expected-improvement
  repo: &repo
    name: bayesian-optimization
    pypi: bayesian-optimization==3.4.0
    sha256: fb35e001de8bf2fa02ec1533b38a71be626f080fdb734efff20a47527836dd35
  instruction: >
    In Python, maximise batch_yield from data/reactor.py, with temperature from 60 to 120 and
    minutes from 5 to 45, both continuous. Let the optimiser try 4 random points and then 2 chosen
    by expected improvement, with an exploration margin of 0.05. Seed the optimiser with 8, and save
    its state as state.json so that we can resume.
  type: python
  arguments:
    temperature: [60, 120]
    minutes: [5, 45]
    init points: 4
    n iter: 2
    xi: 0.05
    random state: 8
    output: state.json
  inputs: &inputs {data: inputs/bayesian-optimization}
  setup: &setup >-
    pip install bayesian-optimization==3.4.0 numpy==2.3.5 scipy==1.16.3 scikit-learn==1.8.0
    joblib==1.6.0 colorama==0.4.6 packaging==26.4
  reference: |
    from bayes_opt import BayesianOptimization
    from bayes_opt.acquisition import ExpectedImprovement
    from data.reactor import batch_yield
    ranges = {"temperature": (60, 120), "minutes": (5, 45)}
    search = BayesianOptimization(batch_yield, ranges, ExpectedImprovement(xi=0.05), random_state=8)
    search.maximize(init_points=4, n_iter=2)
    search.save_state("state.json")
  expect:
    calls:
      - function: bayes_opt.acquisition.ExpectedImprovement.__init__
        with: {xi: 0.05}
      - function: bayes_opt.BayesianOptimization.__init__
        with:
          pbounds: &ranges
            temperature: {one_of: [[60, 120], [60, 120, float]]}
            minutes: {one_of: [[5, 45], [5, 45, float]]}
          acquisition_function: ExpectedImprovement
          random_state: 8
      - function: bayes_opt.BayesianOptimization.maximize
        with: {init_points: 4, n_iter: 2}
      - &objective {function: "data/reactor.py:batch_yield"}
      - function: bayes_opt.BayesianOptimization.save_state
    files: [state.json]
  tags: [optimisation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [76, 106]}}

- id: bayesian-optimization-warm-start
  repo: *repo
  instruction: >
    We have already run the batches in data/trials.csv. In Python, give the optimiser their recorded
    yields, without running them again. Then let its own loop go on maximising batch_yield from
    data/reactor.py for 3 more steps, with no random ones, using the upper confidence bound at 1.5
    standard deviations. Keep temperature from 60 to 120 and minutes from 5 to 45, both continuous,
    and print the best batch.
  type: python
  arguments: {trials: data/trials.csv, n iter: 3, kappa: 1.5, temperature: [60, 120], minutes: [5, 45]}
  inputs: *inputs
  setup: *setup
  reference: |
    import csv
    from bayes_opt import BayesianOptimization
    from bayes_opt.acquisition import UpperConfidenceBound
    from data.reactor import batch_yield
    ranges = {"temperature": (60, 120), "minutes": (5, 45)}
    search = BayesianOptimization(batch_yield, ranges, UpperConfidenceBound(kappa=1.5))
    for row in csv.DictReader(open("data/trials.csv")):
        search.register({name: float(row[name]) for name in ranges}, float(row["yield"]))
    search.maximize(init_points=0, n_iter=3)
    print(search.max)
  expect:
    calls:
      - function: bayes_opt.acquisition.UpperConfidenceBound.__init__
        with: {kappa: 1.5}
      - function: bayes_opt.BayesianOptimization.__init__
        with: {pbounds: *ranges, acquisition_function: UpperConfidenceBound}
      # The recorded yields are rounded, so running a batch again gives none of them.
      - {function: bayes_opt.TargetSpace.register, with: {target: 29.58}}
      - {function: bayes_opt.TargetSpace.register, with: {target: 76.17}}
      - {function: bayes_opt.TargetSpace.register, with: {target: 66.03}}
      - {function: bayes_opt.TargetSpace.register, with: {target: 75.29}}
      - {function: bayes_opt.TargetSpace.register, with: {target: 63.38}}
      - {function: bayes_opt.TargetSpace.register, with: {target: 41.63}}
      - function: bayes_opt.BayesianOptimization.maximize
        with: {init_points: 0, n_iter: 3}
      - *objective
    watch: [bayes_opt.TargetSpace.__contains__, bayes_opt.BayesianOptimization.max]
    allow: {x: reordering}
    results: {stdout: {holds: return.params.temperature}}
  tags: [optimisation, data-preparation, two-steps, flag-in-source]
  metadata: {passage: {file: README.md, lines: [76, 124]}}
