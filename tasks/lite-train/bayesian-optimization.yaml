- id: bayesian-optimization-reactor
  repo:
    name: bayesian-optimization
    pypi: bayesian-optimization==3.4.0
    sha256: fb35e001de8bf2fa02ec1533b38a71be626f080fdb734efff20a47527836dd35
  inputs: {data: ../lite/inputs/bayesian-optimization}
  setup: >-
    pip install bayesian-optimization==3.4.0 numpy==2.3.5 scipy==1.16.3 scikit-learn==1.8.0
    joblib==1.6.0 colorama==0.4.6 packaging==26.4
  type: python
  count: 15
  slots:
    hottest: [100, 110, 130]
    longest: [30, 50, 55]
    random_points: [3, 4, 6]
    guided_steps: [1, 2]
    seed: [7, 13, 42]
  instructions:
    - >
      In Python, maximise batch_yield from data/reactor.py, with temperature from 70 to {{ hottest }}
      and minutes from 10 to {{ longest }}, both continuous. Have the optimiser try
      {{ random_points }} random points and then {{ guided_steps }} of its own choosing, seed it with
      {{ seed }}, and print the best.
    - >
      What settings give the highest batch_yield in data/reactor.py? Search the real-valued ranges 70
      to {{ hottest }} for temperature and 10 to {{ longest }} for minutes, in Python. Seed the
      optimiser with {{ seed }}; its budget is {{ random_points }} at random, then {{ guided_steps }}
      guided.
    - >
      Using Python, let the Bayesian optimiser, seeded with {{ seed }}, run on batch_yield in
      data/reactor.py. Random starts: {{ random_points }}. Further steps: {{ guided_steps }}. It may
      pick any temperature between 70 and {{ hottest }}, and any real number of minutes between 10
      and {{ longest }}. Print the maximum.
    - >
      Our reactor runs from 70 up to {{ hottest }} degrees, for 10 to {{ longest }} minutes, both
      continuously adjustable. Tune batch_yield from data/reactor.py in Python, letting the optimiser
      draw {{ random_points }} random trials and follow them with {{ guided_steps }} from its model.
      Give it seed {{ seed }}, and print the winner.
  reference: |
    from bayes_opt import BayesianOptimization
    from data.reactor import batch_yield
    ranges = {"temperature": (70, {{ hottest }}), "minutes": (10, {{ longest }})}
    search = BayesianOptimization(batch_yield, ranges, random_state={{ seed }})
    search.maximize(init_points={{ random_points }}, n_iter={{ guided_steps }})
    print(search.max)
  expect:
    calls:
      - function: bayes_opt.BayesianOptimization.__init__
        with:
          pbounds:
            temperature: {one_of: [[70, "{{ hottest }}"], [70, "{{ hottest }}", float]]}
            minutes: {one_of: [[10, "{{ longest }}"], [10, "{{ longest }}", float]]}
          random_state: "{{ seed }}"
      - function: bayes_opt.BayesianOptimization.maximize
        with: {init_points: "{{ random_points }}", n_iter: "{{ guided_steps }}"}
      - function: data/reactor.py:batch_yield
    watch: bayes_opt.BayesianOptimization.max
    results: {stdout: {holds: return.target}}
  tags: [optimisation, plain-flag]
  metadata: {passage: {file: README.md, lines: [76, 124]}}
