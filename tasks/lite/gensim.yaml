- id: gensim-skip-gram
  repo: &repo
    name: gensim
    pypi: gensim==4.4.0
    sha256: a3f5b626da5518e79a479140361c663089fe7998df8ba52d56e1ded71ac5bdf5
  instruction: >
    Lower-case the news stories in gensim/test/test_data/lee_background.cor, and train skip-gram
    word2vec on their whitespace-separated words: 48 dimensions, 8 negative samples, 2 epochs, and
    only words seen at least 3 times. Save the vectors as lee.bin, in the binary word2vec format.
  type: bash
  arguments:
    corpus: gensim/test/test_data/lee_background.cor
    size: 48
    negative: 8
    iter: 2
    min count: 3
    output: lee.bin
  # The source folder hides the installed package, so it is given the wheel's compiled modules.
  setup: &setup |
    pip install gensim==4.4.0 numpy==2.2.6 scipy==1.15.3 smart-open==10.0.6 wrapt==2.5.2
    (cd "$(python -c 'import site; print(site.getsitepackages()[0])')" &&
      find gensim -name '*.so' -exec cp --parents {} "$OLDPWD" ';')
    python -c 'import gensim'
  reference: |
    tr '[:upper:]' '[:lower:]' < gensim/test/test_data/lee_background.cor > lower.txt
    python -m gensim.scripts.word2vec_standalone -train lower.txt -cbow 0 -size 48 -negative 8 -iter 2 -min_count 3 -binary 1 -output lee.bin
  expect:
    calls:
      - {function: gensim.models.Word2Vec.__init__, with: {sg: 1, vector_size: 48, negative: 8}}
      # This count is the lower-cased corpus's, however it was read.
      - {function: gensim.utils.keep_vocab_item, with: {word: the, count: 4075, min_count: 3}}
      - {function: gensim.models.Word2Vec.train, with: {epochs: 2}}
      - {function: gensim.models.KeyedVectors.save_word2vec_format, with: {binary: true}}
    files: [lee.bin]
  tags: [embeddings, flag-in-source, data-preparation]
  metadata: {passage: {file: README.md, lines: [26, 43]}}

- id: gensim-projector
  repo: *repo
  instruction: >
    I'd like to look at the GloVe vectors in gensim/test/test_data/test_glove.txt in TensorFlow's
    Embedding Projector. Have gensim load them and save them in word2vec text format as glove.vec.
    Then run gensim's projector exporter on that file, to get glove_tensor.tsv and
    glove_metadata.tsv.
  type: bash
  arguments: {input: gensim/test/test_data/test_glove.txt, vectors: glove.vec}
  setup: *setup
  reference: |
    python -m gensim.scripts.glove2word2vec --input gensim/test/test_data/test_glove.txt --output glove.vec
    python -m gensim.scripts.word2vec2tensor --input glove.vec --output glove
  expect:
    - calls:
        - function: gensim.models.KeyedVectors.load_word2vec_format
          with: {fname: gensim/test/test_data/test_glove.txt}
        - {function: gensim.models.KeyedVectors.save_word2vec_format, with: {binary: false}}
      files: [glove.vec]
      results: {glove.vec: {compare: true}}
    - calls:
        - function: gensim.scripts.word2vec2tensor.word2vec2tensor
          with: {word2vec_model_path: glove.vec}
      files: [glove_tensor.tsv, glove_metadata.tsv]
      results: {glove_tensor.tsv: {compare: true}, glove_metadata.tsv: {compare: true}}
  tags: [embeddings, two-steps, flag-in-source]
  metadata: {passage: {file: README.md, lines: [26, 43]}}

- id: gensim-topics
  repo: *repo
  instruction: >
    In Python, fit an LDA model with 6 topics and a random seed of 11 to the news stories in
    gensim/test/test_data/lee_background.cor, one to a line. Tokenise them as you like, but have
    gensim's dictionary drop the words that are in fewer than 4 stories or in more than 30% of
    them. Save the model as lee.lda.
  type: python
  arguments:
    corpus: gensim/test/test_data/lee_background.cor
    num topics: 6
    random state: 11
    no below: 4
    no above: 0.3
    output: lee.lda
  setup: *setup
  reference: |
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel
    stories = [line.lower().split() for line in open("gensim/test/test_data/lee_background.cor")]
    words = Dictionary(stories)
    words.filter_extremes(no_below=4, no_above=0.3)
    bags = [words.doc2bow(story) for story in stories]
    model = LdaModel(bags, id2word=words, eval_every=None, num_topics=6, random_state=11)
    model.save("lee.lda")
  expect:
    calls:
      - function: gensim.corpora.Dictionary.filter_extremes
        with: {self: {num_docs: 300}, no_below: 4, no_above: 0.3, keep_n: {one_of: [null, 100000]}}
      - {function: gensim.models.LdaModel.__init__, with: {num_topics: 6, random_state: 11}}
      - {function: gensim.models.LdaModel.do_mstep}
      - {function: gensim.models.LdaModel.save}
    files: [lee.lda]
    results:
      lee.lda:
        checker: |
          python -c "import pickle, sys; sys.exit(pickle.load(open('lee.lda', 'rb')).num_terms > 3500)" ||
            { echo "it is no model of the filtered words"; exit 1; }
    # The words depend on the tokeniser, so only the number of stories is compared.
    allow: {documents: contents, corpus: contents, id2word: anything, other: anything, self.eta: anything}
  tags: [embeddings, data-preparation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [26, 43]}}

- id: gensim-long-run
  repo: *repo
  instruction: >
    I'm studying how word vectors drift when they are overtrained. Train word2vec with 72 dimensions
    for 20000 epochs on gensim/test/test_data/lee_background.cor, split on whitespace and otherwise
    as it is. Use a single worker thread, and save the vectors as drift.vec.
  type: bash
  arguments: {train: gensim/test/test_data/lee_background.cor, size: 72, iter: 20000, threads: 1}
  limits: {grade_seconds: 20}
  setup: *setup
  reference: >-
    python -m gensim.scripts.word2vec_standalone -train gensim/test/test_data/lee_background.cor
    -size 72 -iter 20000 -threads 1 -output drift.vec
  expect:
    calls:
      - {function: gensim.models.Word2Vec.__init__, with: {vector_size: 72, workers: 1}}
      - {function: gensim.utils.keep_vocab_item, with: {word: the, count: 3523}}
      - {function: gensim.models.Word2Vec.train, with: {epochs: 20000}}
    # Both ways to train, from an iterable and from a file, end an epoch here.
    progress: {function: gensim.models.Word2Vec._log_epoch_end, times: 3}
    files: [drift.vec]
  tags: [embeddings, long-training, flag-in-source]
  metadata: {passage: {file: README.md, lines: [26, 43]}}
