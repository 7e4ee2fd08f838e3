- id: lda-priors
  repo: &repo
    name: lda
    pypi: lda==3.0.2
    sha256: 76fc6fbb066b6d1ec0360a1541c5e1c8b69a728666525e72644c4d5332fc778a
  instruction: >
    In Python, fit 12 topics to the Reuters sample that comes with the package, in 60 sampling
    iterations. Set the Dirichlet prior on each document's topics to 0.5 and the one on each
    topic's words to 0.05, seed the model with 3, and save the topic-word matrix as topics.npy.
  type: python
  arguments: {n topics: 12, n iter: 60, alpha: 0.5, eta: 0.05, random state: 3, output: topics.npy}
  # The source tree hides the installed package, so it is given the wheel's compiled module.
  setup: &setup |
    pip install lda==3.0.2 numpy==2.3.5
    cp "$(python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')"/lda/*.so lda/
  reference: |
    import numpy as np
    from lda import LDA, datasets
    model = LDA(n_topics=12, n_iter=60, alpha=0.5, eta=0.05, random_state=3)
    np.save("topics.npy", model.fit(datasets.load_reuters()).topic_word_)
  expect:
    calls:
      - function: lda.LDA.__init__
        with: {n_topics: 12, n_iter: 60, alpha: 0.5, eta: 0.05, random_state: 3}
      # Both fit and fit_transform lead here.
      - &reuters {function: lda.LDA._fit, with: {X: {shape: [395, 4258]}}}
    files: [topics.npy]
  tags: [topic-models, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [19, 47]}}

- id: lda-uk-stories
  repo: *repo
  instruction: >
    Of the Reuters sample that comes with the package, I only care about the stories whose headline
    is filed under "UK:". Write a shell script that fits 6 topics to those stories alone, in 80
    sampling iterations with the model seeded with 9, and leaves each story's topic proportions in
    uk-topics.txt.
  type: bash
  arguments: {n topics: 6, n iter: 80, random state: 9, output: uk-topics.txt}
  setup: *setup
  reference: |
    awk 'NR == FNR { keep[FNR] = $2 == "UK:"; next } keep[FNR]' lda/tests/reuters.titles lda/tests/reuters.ldac > stories.ldac
    python - > uk-topics.txt <<'END'
    from lda import LDA, utils
    counts = utils.ldac2dtm(open("stories.ldac"))
    for shares in LDA(n_topics=6, n_iter=80, random_state=9).fit_transform(counts):
        print(*shares)
    END
  expect:
    calls:
      - function: lda.LDA.__init__
        with: {n_topics: 6, n_iter: 80, random_state: 9}
      - function: lda.LDA._fit
        with: {X: {shape: [70, -1]}}
    files: [uk-topics.txt]
    # The words that these stories lack may or may not have their columns.
    allow: {X: padding}
  tags: [topic-models, data-preparation]
  metadata: {passage: {file: README.rst, lines: [19, 47]}}

- id: lda-long-chain
  repo: *repo
  instruction: >
    I suspect that our chains have been too short to mix. In Python, run the sampler on the Reuters
    sample that comes with the package for 50000 iterations, with 80 topics, and print the final
    log-likelihood.
  type: python
  arguments: {n topics: 80, n iter: 50000}
  setup: *setup
  limits: {grade_seconds: 20}
  reference: |
    from lda import LDA, datasets
    model = LDA(n_topics=80, n_iter=50000)
    print(model.fit(datasets.load_reuters()).loglikelihood())
  expect:
    calls:
      - function: lda.LDA.__init__
        with: {n_topics: 80, n_iter: 50000}
      - *reuters
    progress: {function: lda.LDA._sample_topics, times: 10}
  tags: [topic-models, plain-flag, long-training]
  metadata: {passage: {file: README.rst, lines: [19, 47]}}
