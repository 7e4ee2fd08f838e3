- id: subword-nmt-merges
  repo: &repo
    name: subword-nmt
    pypi: subword-nmt==0.3.8
    sha256: 3964c66b37712ca1d9fb9a1a6ff7e57c9ab72d838813da3e9a1d4d4997f4fb75
  inputs: &inputs {data: ../lite/inputs/subword-nmt}
  setup: &setup pip install subword-nmt==0.3.8 mock==5.2.0 tqdm==4.67.1
  count: 80
  slots:
    # A corpus is recognised by its number of distinct words.
    corpus: [{path: data/train.en, words: 314}, {path: data/train.de, words: 303}]
    symbols: [40, 60, 75, 90, 110, 125, 140, 175, 200, 240]
    frequency: [3, 4, 5]
    output: [codes.txt, merges.bpe, model.codes, subwords.bpe]
  instructions:
    - >
      Learn up to {{ symbols }} BPE merges from {{ corpus.path }}, never merging a pair that occurs
      fewer than {{ frequency }} times. Save them as {{ output }}.
    - >
      I need BPE codes for {{ corpus.path }} in {{ output }}. Stop after {{ symbols }} operations,
      or as soon as no pair has a frequency of {{ frequency }} or more.
    - >
      Train a byte pair encoding on {{ corpus.path }} with {{ symbols }} merge operations and a
      minimum pair frequency of {{ frequency }}, and write it to {{ output }}.
    - >
      Could you put a BPE model of {{ corpus.path }} in {{ output }}? A pair has to be seen at
      least {{ frequency }} times to be merged, and {{ symbols }} merges is the limit.
  arguments:
    input: "{{ corpus.path }}"
    symbols: "{{ symbols }}"
    min frequency: "{{ frequency }}"
    output: "{{ output }}"
  reference: >-
    subword-nmt learn-bpe --input {{ corpus.path }} --symbols {{ symbols }}
    --min-frequency {{ frequency }} --output {{ output }}
  expect:
    calls:
      - function: subword_nmt.learn_bpe.learn_bpe
        with: {num_symbols: "{{ symbols }}", min_frequency: "{{ frequency }}"}
      - function: subword_nmt.learn_bpe.get_pair_statistics
        with: {vocab: {shape: ["{{ corpus.words }}"]}}
    files: ["{{ output }}"]
  tags: [tokenisation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [25, 30]}}

- id: subword-nmt-segment
  repo: *repo
  inputs: *inputs
  setup: *setup
  count: 90
  slots:
    # Each text has a word that the others lack.
    text:
      - {path: data/test.en, word: stationmaster}
      - {path: data/system.en, word: booking}
      - {path: data/train.en, word: midnight}
    merges: [30, 50, 70, 100, 130, 160, 190]
    dropout: [0.05, 0.1, 0.2, 0.25, 0.3]
    output: [segmented.en, pieces.txt, augmented.en]
  instructions:
    - >
      Segment {{ text.path }} with only the first {{ merges }} merges of data/codes.bpe and a BPE
      dropout of {{ dropout }}. Write the result to {{ output }}.
    - >
      For data augmentation, apply data/codes.bpe to {{ text.path }}, skipping each merge with
      probability {{ dropout }}. Use the top {{ merges }} operations of the file, and save the text
      as {{ output }}.
    - >
      I want {{ output }} to hold {{ text.path }} in subwords. The codes are in data/codes.bpe; have
      the segmenter stop at {{ merges }} merges, and set dropout to {{ dropout }}.
    - >
      With a dropout rate of {{ dropout }}, split {{ text.path }} into BPE units and put them in
      {{ output }}. Load data/codes.bpe, but ignore everything after its first {{ merges }} merges.
  arguments:
    input: "{{ text.path }}"
    codes: data/codes.bpe
    merges: "{{ merges }}"
    dropout: "{{ dropout }}"
    output: "{{ output }}"
  reference: >-
    subword-nmt apply-bpe --codes data/codes.bpe --merges {{ merges }} --dropout {{ dropout }}
    --input {{ text.path }} --output {{ output }}
  expect:
    calls:
      - function: subword_nmt.apply_bpe.BPE.__init__
        with: {codes: data/codes.bpe, merges: "{{ merges }}"}
      - function: subword_nmt.apply_bpe.encode
        with: {orig: "{{ text.word }}", dropout: "{{ dropout }}"}
    files: ["{{ output }}"]
    results:
      "{{ output }}":
        checker: |
          grep -q '@@ ' "$OUTPUT" || { echo "no word is split"; exit 1; }
          sed 's/@@ //g' "$OUTPUT" | diff -qbB - {{ text.path }} || { echo "its text is another"; exit 1; }
  tags: [tokenisation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [87, 97]}}
