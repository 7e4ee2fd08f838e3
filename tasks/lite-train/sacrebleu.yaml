- id: sacrebleu-chrf-orders
  repo: &repo
    name: sacrebleu
    pypi: sacrebleu==2.6.0
    sha256: 91499b6cd46138d95154fff1e863c2f9be57e82f0c719d8dd718d0006cf6c566
  inputs: &inputs {data: ../lite/inputs/sacrebleu}
  setup: &setup >-
    pip install sacrebleu==2.6.0 colorama==0.4.6 lxml==6.2.1 numpy==2.2.6 portalocker==4.5.0
    regex==2026.12.23 tabulate==0.10.0
  count: 80
  slots:
    # Each file is recognised by a phrase of its own.
    system: &systems
      - {path: data/baseline.txt, phrase: day book}
      - {path: data/tuned.txt, phrase: logbook}
      - {path: data/distilled.txt, phrase: scribbled}
    gold: &golds
      - {path: data/ref-a.txt, phrase: diary every}
      - {path: data/ref-b.txt, phrase: journal}
    characters: [5, 7, 8, 9]
    words: [1, 2]
    beta: [3, 4]
    output: [chrf.json, score.json, report.json]
  instructions:
    - >
      Compute the chrF of {{ system.path }} against {{ gold.path }}, with a character order of
      {{ characters }}, a word order of {{ words }} and a beta of {{ beta }}. Save the report as
      {{ output }}.
    - >
      How does {{ system.path }} score on chrF, taking {{ gold.path }} as the reference? Count
      character n-grams up to {{ characters }} and word n-grams up to {{ words }}, set beta to
      {{ beta }}, and put the result in {{ output }}.
    - >
      Write to {{ output }} the corpus chrF (beta {{ beta }}, character n-grams up to
      {{ characters }}, word n-grams up to {{ words }}) of the translations in {{ system.path }}.
      The human translations are in {{ gold.path }}.
    - >
      Our paper reports chrF with beta = {{ beta }}, word order {{ words }} and character order
      {{ characters }}. Evaluate {{ system.path }} against {{ gold.path }} in that way, into
      {{ output }}.
  arguments:
    input: "{{ system.path }}"
    references: "{{ gold.path }}"
    char order: "{{ characters }}"
    word order: "{{ words }}"
    beta: "{{ beta }}"
    output: "{{ output }}"
  reference: >-
    sacrebleu {{ gold.path }} --input {{ system.path }} --metrics chrf
    --chrf-char-order {{ characters }} --chrf-word-order {{ words }} --chrf-beta {{ beta }}
    > {{ output }}
  expect:
    calls:
      - function: sacrebleu.metrics.CHRF.__init__
        with: {char_order: "{{ characters }}", word_order: "{{ words }}", beta: "{{ beta }}"}
      - function: sacrebleu.metrics.CHRF.corpus_score
        with: {hypotheses: &hypotheses {contains: {contains: "{{ system.phrase }}"}}}
      - &references
        function: sacrebleu.metrics.base.Metric._cache_references
        with: {references: [{contains: {contains: "{{ gold.phrase }}"}}]}
    files: ["{{ output }}"]
    results: {"{{ output }}": {holds: score}}
  tags: [machine-translation, plain-flag]
  metadata: {passage: {file: README.md, lines: [221, 230]}}

- id: sacrebleu-bleu-interval
  repo: *repo
  inputs: *inputs
  setup: *setup
  count: 70
  slots:
    system: *systems
    gold: *golds
    tokeniser: [intl, char, 13a]
    case:
      - {flag: " --lowercase", says: ignoring case, lower: true}
      - {flag: "", says: respecting case, lower: false}
    resamples: [100, 150, 250, 300, 500, 800]
    output: [bleu.json, interval.json]
  instructions:
    - >
      Give me the BLEU of {{ system.path }} against {{ gold.path }}, {{ case.says }} and with the
      {{ tokeniser }} tokeniser. Add a confidence interval from {{ resamples }} bootstrap resamples,
      and save the report as {{ output }}.
    - >
      How certain is the BLEU score of {{ system.path }}? Bootstrap it {{ resamples }} times against
      the reference {{ gold.path }}, with {{ tokeniser }} tokenisation and {{ case.says }}. The
      result goes in {{ output }}.
    - >
      Write {{ output }} with corpus BLEU and its confidence interval ({{ resamples }} resamples)
      for the output in {{ system.path }}. Compare with {{ gold.path }}, {{ case.says }}, and
      tokenise with {{ tokeniser }}.
    - >
      Using the {{ tokeniser }} tokeniser and {{ case.says }}, score {{ system.path }} with BLEU;
      {{ gold.path }} is the reference. I need error bars from {{ resamples }} bootstrap samples.
      Keep the report in {{ output }}.
  arguments:
    input: "{{ system.path }}"
    references: "{{ gold.path }}"
    tokenize: "{{ tokeniser }}"
    lowercase: "{{ case.lower }}"
    confidence n: "{{ resamples }}"
    output: "{{ output }}"
  reference: >-
    sacrebleu {{ gold.path }} --input {{ system.path }} --tokenize {{ tokeniser }}{{ case.flag }}
    --confidence --confidence-n {{ resamples }} > {{ output }}
  expect:
    calls:
      - function: sacrebleu.metrics.BLEU.corpus_score
        with:
          self: {tokenizer_signature: "{{ tokeniser }}", lowercase: "{{ case.lower }}"}
          hypotheses: *hypotheses
          n_bootstrap: "{{ resamples }}"
      - *references
    files: ["{{ output }}"]
    results: {"{{ output }}": {holds: [score, _ci]}}
  tags: [machine-translation, plain-flag]
  metadata: {passage: {file: README.md, lines: [407, 419]}}
