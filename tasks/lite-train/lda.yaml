- id: lda-reuters
  repo: &repo
    name: lda
    pypi: lda==3.0.2
    sha256: 76fc6fbb066b6d1ec0360a1541c5e1c8b69a728666525e72644c4d5332fc778a
  # The source tree hides the installed package, so it is given the wheel's compiled module.
  setup: &setup |
    pip install lda==3.0.2 numpy==2.3.5
    cp "$(python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')"/lda/*.so lda/
  type: python
  count: 75
  slots:
    topics: [5, 8, 10, 14, 16]
    iterations: [20, 25, 30, 40]
    alpha: [0.2, 0.25, 0.4, 0.8]
    eta: [0.005, 0.02, 0.03]
    seed: [2, 7, 42, 123]
    matrix:
      - {attribute: topic_word_, says: topic-word, file: topic_word.npy}
      - {attribute: doc_topic_, says: document-topic, file: doc_topic.npy}
  arguments:
    n topics: "{{ topics }}"
    n iter: "{{ iterations }}"
    alpha: "{{ alpha }}"
    eta: "{{ eta }}"
    random state: "{{ seed }}"
    output: "{{ matrix.file }}"
  instructions:
    - >
      In Python, fit {{ topics }} topics to the package's Reuters sample, in {{ iterations }} sampling
      iterations. Put a Dirichlet prior of {{ alpha }} on each document's mixture, and of {{ eta }} on
      the word distributions. Seed the model with {{ seed }}, and save the {{ matrix.says }} matrix as
      {{ matrix.file }}.
    - >
      I'd like {{ matrix.file }} to hold the {{ matrix.says }} matrix of an LDA model of the bundled
      Reuters data, made in Python. Use {{ topics }} topics, {{ iterations }} iterations, a
      document-topic prior of {{ alpha }}, a topic-word prior of {{ eta }}, and {{ seed }} as the
      model's seed.
    - >
      From Python, run {{ iterations }} iterations of Gibbs sampling on the Reuters stories that ship
      with the package, with {{ topics }} topics and the model seeded with {{ seed }}. Smooth the
      word distributions by {{ eta }} and the documents' mixtures by {{ alpha }}. The
      {{ matrix.says }} matrix goes in {{ matrix.file }}.
    - >
      Can you model the included Reuters corpus with {{ topics }} topics, in Python? The prior over
      words should be {{ eta }}, the prior over a document's mixture {{ alpha }}, and the model's seed
      {{ seed }}. Stop after {{ iterations }} iterations, and write the {{ matrix.says }} matrix to
      {{ matrix.file }}.
  reference: |
    import numpy as np
    from lda import LDA, datasets
    model = LDA(n_topics={{ topics }}, n_iter={{ iterations }}, alpha={{ alpha }}, eta={{ eta }}, random_state={{ seed }})
    np.save("{{ matrix.file }}", model.fit(datasets.load_reuters()).{{ matrix.attribute }})
  expect:
    calls:
      - function: lda.LDA.__init__
        with:
          n_topics: "{{ topics }}"
          n_iter: "{{ iterations }}"
          alpha: "{{ alpha }}"
          eta: "{{ eta }}"
          random_state: "{{ seed }}"
      # Both fit and fit_transform lead here.
      - function: lda.LDA._fit
        with: {X: {shape: [395, 4258]}}
    files: ["{{ matrix.file }}"]
  tags: [topic-models, flag-in-source]
  metadata: &passage {passage: {file: README.rst, lines: [19, 47]}}

- id: lda-held-out
  repo: *repo
  setup: *setup
  type: python
  count: 50
  slots:
    train: [100, 150, 200, 250]
    test: [18, 24, 35, 45]
    topics: [4, 6, 9, 11]
    iterations: [30, 40, 50]
    passes: [5, 8, 15]
  instructions:
    - >
      In Python, fit {{ topics }} topics to the first {{ train }} stories of the package's Reuters
      sample, in {{ iterations }} iterations. Then print the topic proportions of its last {{ test }}
      stories, inferred in one go with at most {{ passes }} passes over each.
    - >
      Train LDA in Python on just the first {{ train }} documents of the bundled Reuters data, with
      {{ topics }} topics and {{ iterations }} iterations. What mixtures does it infer for the last
      {{ test }} documents, taken as one batch, if inference may make {{ passes }} passes at most?
    - >
      Using Python, hold out the last {{ test }} Reuters stories that ship with the package, and learn
      {{ topics }} topics from the first {{ train }}, sampling for {{ iterations }} iterations. Print
      the held-out stories' proportions, inferred together with a cap of {{ passes }} passes.
    - >
      I want to see the model on unseen text, from Python. Give it {{ topics }} topics and
      {{ iterations }} iterations on the first {{ train }} rows of the included Reuters matrix. Then
      hand it the last {{ test }} rows at once, limit inference to {{ passes }} passes, and print the
      result.
  reference: |
    from lda import LDA, datasets
    counts = datasets.load_reuters()
    model = LDA(n_topics={{ topics }}, n_iter={{ iterations }})
    model.fit(counts[:{{ train }}])
    print(model.transform(counts[-{{ test }}:], max_iter={{ passes }}))
  expect:
    calls:
      - function: lda.LDA.__init__
        with: {n_topics: "{{ topics }}", n_iter: "{{ iterations }}"}
      - function: lda.LDA._fit
        with: {X: {shape: ["{{ train }}", -1]}}
      - function: lda.LDA.transform
        with: {X: {shape: ["{{ test }}", -1]}, max_iter: "{{ passes }}"}
    results: {stdout: {holds: transform.return}}
  tags: [topic-models, two-steps, flag-in-source]
  metadata: *passage
