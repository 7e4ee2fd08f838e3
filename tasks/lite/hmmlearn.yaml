- id: hmmlearn-benchmark
  repo: &repo
    name: hmmlearn
    pypi: hmmlearn==0.3.3
    sha256: 1d3c5dc4c5257e0c238dc1fe5387700b8cb987eab808edb3e0c73829f1cc44ec
  instruction: >
    Time the scaling and log implementations with the repository's own benchmark, on its
    multivariate Gaussian case. Fit each 2 times, with at most 3 EM iterations a fit. The timings
    should end up in multivariate_gaussian.benchmark.csv, in the repository's top folder.
  type: bash
  arguments: {multivariate gaussian: true, repeat: 2, n iter: 3}
  inputs: &inputs {data: inputs/hmmlearn}
  # The benchmark was written when MultinomialHMM meant what CategoricalHMM means now.
  setup: &setup |
    pip install hmmlearn==0.3.3 numpy==2.3.5 scipy==1.16.3 scikit-learn==1.8.0 joblib==1.6.0
    sed -i 's/MultinomialHMM/CategoricalHMM/' scripts/benchmark.py
  reference: python scripts/benchmark.py --multivariate-gaussian --repeat 2 --n-iter 3
  expect:
    calls:
      - function: scripts/benchmark.py:MultivariateGaussianBenchmark.__init__
        with: {repeat: 2, n_iter: 3}
      - function: scripts/benchmark.py:MultivariateGaussianBenchmark.run
      - function: hmmlearn.hmm.GaussianHMM.fit
    files: [multivariate_gaussian.benchmark.csv]
  tags: [sequence-models, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [38, 61]}}

- id: hmmlearn-benchmark-categorical
  repo: *repo
  instruction: >
    Get me timings for the categorical case of the repository's own benchmark, mending whatever
    stands in the way. Fit each implementation 3 times, with at most 4 EM iterations a fit, and
    leave the timings in categorical.benchmark.csv, in the repository's top folder.
  type: bash
  arguments: {categorical: true, repeat: 3, n iter: 4}
  inputs: *inputs
  setup: *setup
  reference: python scripts/benchmark.py --categorical --repeat 3 --n-iter 4
  expect:
    calls:
      - function: scripts/benchmark.py:MultinomialBenchmark.__init__
        with: {repeat: 3, n_iter: 4}
      - function: scripts/benchmark.py:MultinomialBenchmark.run
      # On any class, since a MultinomialHMM with one trial is a mend too.
      - function: hmmlearn.base._AbstractHMM.fit
        with: {X: {shape: [50000, -1]}}
    files: [categorical.benchmark.csv]
  tags: [sequence-models, source-patch, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [38, 61]}}

- id: hmmlearn-pump-regimes
  repo: *repo
  instruction: >
    data/pump.csv is one recording of a pump's sensors. In Python, fit a Gaussian HMM with 4 states
    and full covariances to all its columns, with at most 40 EM iterations and the model seeded
    with 5. Then write each time step's most probable state to states.txt, going by the posteriors
    and not by the Viterbi path.
  type: python
  arguments:
    data: data/pump.csv
    n components: 4
    covariance type: full
    n iter: 40
    random state: 5
    output: states.txt
  inputs: *inputs
  setup: *setup
  reference: |
    import numpy as np
    from hmmlearn.hmm import GaussianHMM
    readings = np.loadtxt("data/pump.csv", delimiter=",", skiprows=1)
    model = GaussianHMM(n_components=4, covariance_type="full", n_iter=40, random_state=5)
    model.fit(readings)
    np.savetxt("states.txt", model.decode(readings, algorithm="map")[1], fmt="%d")
  expect:
    calls:
      - function: hmmlearn.hmm.GaussianHMM.__init__
        with: {n_components: 4, covariance_type: full, n_iter: 40, random_state: 5}
      - function: hmmlearn.hmm.GaussianHMM.fit
        with: {X: &pump {one_of: [{shape: [400, 3]}, {shape: [400]}]}}
      # Every way to the posteriors leads here, and Viterbi decoding doesn't.
      - function: hmmlearn.hmm.GaussianHMM.score_samples
        with: {X: *pump}
    files: [states.txt]
  tags: [sequence-models, plain-flag, two-steps]
  metadata: {passage: {file: doc/source/tutorial.rst, lines: [131, 159]}}

- id: hmmlearn-page-visits
  repo: *repo
  instruction: >
    Each line of data/visits.txt lists the pages that one visitor to our shop saw, in order. In
    Python, fit a categorical HMM with 3 hidden states to them, treating each visit as a sequence
    of its own. Allow at most 25 EM iterations, stop once the log-likelihood gains less than 0.05,
    and pickle the model as visits.pkl.
  type: python
  arguments: {data: data/visits.txt, n components: 3, n iter: 25, tol: 0.05, output: visits.pkl}
  inputs: *inputs
  setup: *setup
  reference: |
    import pickle
    import numpy as np
    from hmmlearn.hmm import CategoricalHMM
    visits = [line.split() for line in open("data/visits.txt")]
    pages, codes = np.unique(np.concatenate(visits), return_inverse=True)
    model = CategoricalHMM(n_components=3, n_iter=25, tol=0.05)
    model.fit(codes.reshape(-1, 1), [len(visit) for visit in visits])
    with open("visits.pkl", "wb") as file:
        pickle.dump(model, file)
  expect:
    calls:
      - function: hmmlearn.hmm.CategoricalHMM.__init__
        with: {n_components: 3, n_iter: 25, tol: 0.05}
      # By now a list has become an array.
      - function: hmmlearn.hmm.CategoricalHMM._do_estep
        with: {X: {shape: [539, 1]}, lengths: {shape: [40]}}
    files: [visits.pkl]
    allow: {X: renaming, n_features: anything}
  tags: [sequence-models, data-preparation]
  metadata: {passage: {file: doc/source/tutorial.rst, lines: [185, 220]}}
