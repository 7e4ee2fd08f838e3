- id: hmmlearn-gaussian
  repo:
    name: hmmlearn
    pypi: hmmlearn==0.3.3
    sha256: 1d3c5dc4c5257e0c238dc1fe5387700b8cb987eab808edb3e0c73829f1cc44ec
  inputs: {data: ../lite/inputs/hmmlearn}
  # The benchmark was written when MultinomialHMM meant what CategoricalHMM means now.
  setup: |
    pip install hmmlearn==0.3.3 numpy==2.3.5 scipy==1.16.3 scikit-learn==1.8.0 joblib==1.6.0
    sed -i 's/MultinomialHMM/CategoricalHMM/' scripts/benchmark.py
  type: python
  count: 25
  slots:
    states: [2, 3, 5]
    covariance:
      - {name: full, says: a full covariance matrix for each state}
      - {name: diag, says: a diagonal covariance matrix for each state}
      - {name: tied, says: one full covariance matrix that all states share}
      - {name: spherical, says: just one variance for each state}
    iterations: [15, 20, 30, 50]
    seed: [7, 11, 42]
    output: [path.txt, regimes.txt]
  instructions:
    - >
      In Python, fit a Gaussian HMM with {{ states }} states to all the columns of data/pump.csv, which
      is one recording. Use {{ covariance.says }}, at most {{ iterations }} EM iterations, and
      {{ seed }} as the model's seed. Write the Viterbi path to {{ output }}.
    - >
      data/pump.csv is one run of our pump. Using Python, segment it into {{ states }} regimes with a
      Gaussian HMM over all its sensors that has {{ covariance.says }}. Seed the model with
      {{ seed }}, cap EM at {{ iterations }} iterations, and save the Viterbi path as {{ output }}.
    - >
      I need {{ output }} to list the most likely sequence of states for the one recording in
      data/pump.csv. In Python, train a Gaussian HMM on every column: {{ states }} states,
      {{ covariance.says }}, no more than {{ iterations }} iterations, model seed {{ seed }}.
    - >
      Could you decode data/pump.csv with Viterbi, in Python, into {{ output }}? First learn a Gaussian
      HMM from the whole table as one sequence, with {{ states }} hidden states and
      {{ covariance.says }}. Allow {{ iterations }} EM iterations, and give the model seed {{ seed }}.
  reference: |
    import numpy as np
    from hmmlearn.hmm import GaussianHMM
    readings = np.loadtxt("data/pump.csv", delimiter=",", skiprows=1)
    model = GaussianHMM({{ states }}, covariance_type="{{ covariance.name }}", n_iter={{ iterations }}, random_state={{ seed }})
    np.savetxt("{{ output }}", model.fit(readings).predict(readings), fmt="%d")
  expect:
    calls:
      - function: hmmlearn.hmm.GaussianHMM.__init__
        with:
          n_components: "{{ states }}"
          covariance_type: "{{ covariance.name }}"
          n_iter: "{{ iterations }}"
          random_state: "{{ seed }}"
      - function: hmmlearn.hmm.GaussianHMM._do_estep
        with: {X: {shape: [400, 3]}}
      - function: hmmlearn.hmm.GaussianHMM._decode_viterbi
        with: {X: {shape: [400, 3]}}
    files: ["{{ output }}"]
  tags: [sequence-models, plain-flag, two-steps]
  metadata: {passage: {file: doc/source/tutorial.rst, lines: [131, 159]}}
