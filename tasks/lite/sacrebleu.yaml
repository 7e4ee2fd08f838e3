# Each file is recognised by a phrase of its own, so it may be read in any way.
- id: sacrebleu-ter-two-references
  repo: &repo
    name: sacrebleu
    pypi: sacrebleu==2.6.0
    sha256: 91499b6cd46138d95154fff1e863c2f9be57e82f0c719d8dd718d0006cf6c566
  instruction: >
    What is the translation edit rate of data/baseline.txt when both data/ref-a.txt and
    data/ref-b.txt count as references? A difference in case should be an error, and punctuation
    should be left out. Save the report as ter.json.
  type: bash
  arguments:
    input: data/baseline.txt
    first reference: data/ref-a.txt
    second reference: data/ref-b.txt
    metric: ter
    case sensitive: true
    no punct: true
    output: ter.json
  inputs: &inputs {data: inputs/sacrebleu}
  setup: &setup >-
    pip install sacrebleu==2.6.0 colorama==0.4.6 lxml==6.2.1 numpy==2.2.6 portalocker==4.5.0
    regex==2026.12.23 tabulate==0.10.0
  reference: >-
    sacrebleu data/ref-a.txt data/ref-b.txt --input data/baseline.txt --metrics ter
    --ter-case-sensitive --ter-no-punct > ter.json
  expect:
    calls:
      - {function: sacrebleu.metrics.TER.__init__, with: {case_sensitive: true, no_punct: true}}
      - function: sacrebleu.metrics.TER.corpus_score
        with: {hypotheses: &baseline {contains: {contains: day book}}}
      - function: sacrebleu.metrics.base.Metric._cache_references
        with:
          references:
            contains: [&a {contains: {contains: diary every}}, &b {contains: {contains: journal}}]
    files: [ter.json]
    results: {ter.json: {holds: score}}
  tags: [machine-translation, plain-flag]
  metadata: {passage: {file: README.md, lines: [329, 350]}}

- id: sacrebleu-randomisation-test
  repo: *repo
  instruction: >
    Is data/tuned.txt significantly better than our baseline, data/baseline.txt? Run a paired
    approximate randomisation test on chrF, with 750 trials and data/ref-a.txt as the reference,
    and save the result as significance.txt.
  type: bash
  arguments:
    baseline: data/baseline.txt
    system: data/tuned.txt
    references: data/ref-a.txt
    metric: chrf
    paired ar: true
    trials: 750
    output: significance.txt
  inputs: *inputs
  setup: *setup
  reference: >-
    sacrebleu data/ref-a.txt --input data/baseline.txt data/tuned.txt --metrics chrf --paired-ar
    --paired-ar-n 750 --format text > significance.txt
  expect:
    calls:
      - function: sacrebleu.significance.PairedTest.__init__
        with:
          named_systems: [{contains: *baseline}, {contains: &tuned {contains: {contains: logbook}}}]
          test_type: ar
          n_samples: 750
      - {function: sacrebleu.significance.PairedTest.__call__}
      - {function: sacrebleu.metrics.CHRF._compute_segment_statistics}
      - {function: sacrebleu.metrics.base.Metric._cache_references, with: {references: [*a]}}
    files: [significance.txt]
    results: {significance.txt: {holds: p_value}}
  tags: [machine-translation, plain-flag]
  metadata: {passage: {file: README.md, lines: [444, 455]}}

- id: sacrebleu-per-sentence
  repo: *repo
  instruction: >
    I'm looking for the worst lines of data/distilled.txt. Give me a BLEU score for each sentence
    against data/ref-b.txt, on the text as it is, with no tokeniser, and with floor smoothing at
    0.05. Write the scores to sentences.txt.
  type: bash
  arguments:
    input: data/distilled.txt
    references: data/ref-b.txt
    sentence level: true
    tokenize: none
    smooth method: floor
    smooth value: 0.05
    output: sentences.txt
  inputs: *inputs
  setup: *setup
  reference: >-
    sacrebleu data/ref-b.txt --input data/distilled.txt --sentence-level --tokenize none
    --smooth-method floor --smooth-value 0.05 > sentences.txt
  expect:
    calls:
      - function: sacrebleu.metrics.BLEU.__init__
        with: {smooth_method: floor, smooth_value: 0.05}
      - {function: sacrebleu.metrics.BLEU.sentence_score, with: {self: {tokenizer_signature: none}}}
      - function: sacrebleu.metrics.base.Metric._extract_corpus_statistics
        with: {hypotheses: [{contains: scribbled}], references: [*b]}
    files: [sentences.txt]
    results: {sentences.txt: {holds: score}}
  tags: [machine-translation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [207, 219]}}

- id: sacrebleu-confidence
  repo: *repo
  instruction: >
    Report the chrF of data/tuned.txt against data/ref-b.txt with a confidence interval from 400
    bootstrap resamples. Ignore case, and keep whitespace in the character n-grams. Save the report
    as interval.json.
  type: bash
  arguments:
    input: data/tuned.txt
    references: data/ref-b.txt
    metric: chrf
    confidence n: 400
    chrf lowercase: true
    chrf whitespace: true
    output: interval.json
  inputs: *inputs
  setup: *setup
  reference: >-
    sacrebleu data/ref-b.txt --input data/tuned.txt --metrics chrf --chrf-lowercase
    --chrf-whitespace --confidence --confidence-n 400 > interval.json
  expect:
    calls:
      - {function: sacrebleu.metrics.CHRF.__init__, with: {lowercase: true, whitespace: true}}
      - function: sacrebleu.metrics.CHRF.corpus_score
        with: {hypotheses: *tuned, n_bootstrap: 400}
      - {function: sacrebleu.metrics.base.Metric._cache_references, with: {references: [*b]}}
    files: [interval.json]
    results: {interval.json: {holds: [score, _ci]}}
  tags: [machine-translation, plain-flag]
  metadata: {passage: {file: README.md, lines: [407, 419]}}

- id: sacrebleu-wmt17-pickle
  repo: *repo
  instruction: >
    The file test/wmt17_en_de_systems.pkl.bz2 holds the WMT17 English-German submissions and their
    reference. Compute the case-insensitive corpus BLEU of the uedin-nmt submission on the first 200
    segments only, and save the report as uedin.json.
  type: bash
  arguments:
    input: test/wmt17_en_de_systems.pkl.bz2
    system: uedin-nmt
    segments: 200
    lowercase: true
    output: uedin.json
  inputs: *inputs
  setup: *setup
  reference: |
    python - <<'END'
    import bz2, pickle
    *systems, (_, [reference]) = pickle.load(bz2.open("test/wmt17_en_de_systems.pkl.bz2"))
    [system] = [lines for name, lines in systems if "uedin-nmt" in name]
    for name, lines in ("system.de", system), ("reference.de", reference):
        with open(name, "w", encoding="utf-8") as file:
            file.writelines(line + "\n" for line in lines[:200])
    END
    sacrebleu reference.de --input system.de --lowercase > uedin.json
  expect:
    calls:
      - {function: sacrebleu.metrics.BLEU.__init__, with: {lowercase: true}}
      - {function: sacrebleu.metrics.BLEU.corpus_score, with: {hypotheses: {shape: [200]}}}
      - function: sacrebleu.metrics.BLEU._compute_segment_statistics
        with: {hypothesis: {contains: mall gestorben}}
      - function: sacrebleu.metrics.BLEU._extract_reference_info
        with: {refs: [{contains: mall tot aufgefunden}]}
    files: [uedin.json]
    results: {uedin.json: {holds: score}}
  tags: [machine-translation, data-preparation]
  metadata: {passage: {file: README.md, lines: [170, 185]}}
