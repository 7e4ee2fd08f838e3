- id: sacrebleu-chrf
  repo: &repo
    name: sacrebleu
    pypi: sacrebleu==2.6.0
    sha256: 91499b6cd46138d95154fff1e863c2f9be57e82f0c719d8dd718d0006cf6c566
  instruction: >
    Score the translations in data/system.txt against data/reference.txt with chrF, using
    character n-grams up to 5, word n-grams up to 2 and a beta of 3. Save the report as chrf.json.
  type: bash
  arguments:
    references: data/reference.txt
    input: data/system.txt
    metric: chrf
    char order: 5
    word order: 2
    beta: 3
    output: chrf.json
  inputs: &inputs {data/system.txt: inputs/system.txt, data/reference.txt: inputs/reference.txt}
  setup: &setup pip install sacrebleu==2.6.0 numpy==2.2.6
  reference: >-
    sacrebleu data/reference.txt --input data/system.txt --metrics chrf
    --chrf-char-order 5 --chrf-word-order 2 --chrf-beta 3 > chrf.json
  expect:
    calls:
      - function: sacrebleu.metrics.CHRF.__init__
        with: {char_order: 5, word_order: 2, beta: 3}
      - function: sacrebleu.metrics.CHRF.corpus_score
        with: {hypotheses: &system {contains: {contains: fixes bikes}}}
      - function: sacrebleu.metrics.base.Metric._cache_references
        with: {references: &reference {contains: {contains: {contains: repairs bicycles}}}}
    files: [chrf.json]
    results: {chrf.json: {holds: score}}
  tags: [evaluation, flag-change]
  metadata: {passage: {file: README.md, lines: [221, 230]}}

- id: sacrebleu-bleu
  repo: *repo
  instruction: >
    In Python, print the corpus BLEU of data/system.txt against data/reference.txt. Ignore case,
    use the intl tokeniser, and count n-grams up to 3.
  type: python
  arguments:
    input: data/system.txt
    references: data/reference.txt
    lowercase: true
    tokenize: intl
    max ngram order: 3
  inputs: *inputs
  setup: *setup
  reference: |
    from sacrebleu.metrics import BLEU
    system = open("data/system.txt").read().splitlines()
    reference = open("data/reference.txt").read().splitlines()
    bleu = BLEU(lowercase=True, tokenize="intl", max_ngram_order=3)
    print(bleu.corpus_score(system, [reference]))
  expect:
    calls:
      - function: sacrebleu.metrics.BLEU.__init__
        with: {lowercase: true, tokenize: intl, max_ngram_order: 3}
      - function: sacrebleu.metrics.BLEU.corpus_score
        with: {hypotheses: *system}
      - function: sacrebleu.metrics.base.Metric._cache_references
        with: {references: *reference}
    results: {stdout: {holds: score}}
  tags: [evaluation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [560, 600]}}
