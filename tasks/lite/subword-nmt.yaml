# A corpus is recognised by its number of distinct words, so it may be given as a file, through a
# pipe or as a list.
- id: subword-nmt-joint-filtered
  repo: &repo
    name: subword-nmt
    pypi: subword-nmt==0.3.8
    sha256: 3964c66b37712ca1d9fb9a1a6ff7e57c9ab72d838813da3e9a1d4d4997f4fb75
  instruction: >
    I'm preparing an English-German system. Learn one shared set of 320 BPE merges from
    data/train.en and data/train.de, save it as joint.bpe, and write each language's subword
    vocabulary to vocab.en and vocab.de. Then segment data/test.en into test.bpe.en, allowing only
    subwords that occur at least 3 times in the English vocabulary.
  type: bash
  arguments:
    input: [data/train.en, data/train.de]
    symbols: 320
    text: data/test.en
    vocabulary threshold: 3
    output: test.bpe.en
  inputs: &inputs {data: inputs/subword-nmt}
  setup: &setup pip install subword-nmt==0.3.8 mock==5.2.0 tqdm==4.67.1
  reference: |
    subword-nmt learn-joint-bpe-and-vocab --input data/train.en data/train.de --symbols 320 --output joint.bpe --write-vocabulary vocab.en vocab.de
    subword-nmt apply-bpe --codes joint.bpe --vocabulary vocab.en --vocabulary-threshold 3 --input data/test.en --output test.bpe.en
  expect:
    - calls:
        - {function: subword_nmt.learn_bpe.learn_bpe, with: {num_symbols: 320}}
        - {function: subword_nmt.learn_bpe.get_pair_statistics, with: {vocab: {shape: [608]}}}
      files: [joint.bpe, vocab.en, vocab.de]
      results: {vocab.en: {any_order: true}, vocab.de: {any_order: true}}
    - calls:
        - function: subword_nmt.apply_bpe.read_vocabulary
          with: {vocab_file: vocab.en, threshold: 3}
        - {function: subword_nmt.apply_bpe.BPE.__init__, with: {codes: joint.bpe}}
        # Only test.en has this word, and only a segmenter with a vocabulary checks its pieces.
        - {function: subword_nmt.apply_bpe.encode, with: {orig: stationmaster}}
        - {function: subword_nmt.apply_bpe.check_vocab_and_split}
      files: [test.bpe.en]
  tags: [tokenisation, two-steps]
  metadata: {passage: {file: README.md, lines: [59, 85]}}

- id: subword-nmt-dropout
  repo: *repo
  instruction: >
    Segment data/test.en with the codes in data/codes.bpe, but use only the first 120 merges in
    that file. Apply BPE dropout with a probability of 0.15, and protect the names Trondheim and
    Interrail from being split. Write the result to noisy.en.
  type: bash
  arguments:
    input: data/test.en
    codes: data/codes.bpe
    merges: 120
    dropout: 0.15
    glossaries: [Trondheim, Interrail]
    output: noisy.en
  inputs: *inputs
  setup: *setup
  reference: >-
    subword-nmt apply-bpe --codes data/codes.bpe --merges 120 --dropout 0.15 --input data/test.en
    --output noisy.en --glossaries Trondheim Interrail
  expect:
    calls:
      - function: subword_nmt.apply_bpe.BPE.__init__
        with:
          codes: data/codes.bpe
          # The file may be cut instead, and the merges that are used are compared either way.
          merges: {one_of: [120, -1]}
          glossaries: {contains: [{contains: Trondheim}, {contains: Interrail}]}
      - {function: subword_nmt.apply_bpe.encode, with: {orig: stationmaster, dropout: 0.15}}
    files: [noisy.en]
    results:
      noisy.en:
        checker: |
          grep -q '@@ ' noisy.en || { echo "no word is split"; exit 1; }
          for name in Trondheim Interrail; do grep -q $name noisy.en || { echo "$name is split"; exit 1; }; done
          sed 's/@@ //g' noisy.en | diff -qbB - data/test.en || { echo "its text is not test.en's"; exit 1; }
  tags: [tokenisation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [87, 101]}}

- id: subword-nmt-char-ngrams
  repo: *repo
  instruction: >
    I need a character n-gram baseline to compare with BPE. Have subword-nmt count the words of
    data/train.en into words.txt. Then, with a shortlist of 40 words from that vocabulary left
    whole, split the other words of data/test.en into pieces of 3 characters, and save the text as
    trigrams.en.
  type: bash
  arguments: {corpus: data/train.en, text: data/test.en, shortlist: 40, n: 3, output: trigrams.en}
  inputs: *inputs
  setup: *setup
  reference: |
    subword-nmt get-vocab --input data/train.en --output words.txt
    python subword_nmt/segment_char_ngrams.py --vocab words.txt -n 3 --shortlist 40 --input data/test.en --output trigrams.en
  expect:
    # These functions hand their lines to no other, so what comes through a pipe can't be told.
    - calls:
        - function: subword_nmt.get_vocab.get_vocab
          with:
            train_file:
              one_of: [data/train.en, {contains: "pipe:"}, {contains: {contains: the night train}}]
      files: [words.txt]
    - calls:
        - function: subword_nmt.segment_char_ngrams.segment_char_ngrams
          with:
            args:
              vocab: words.txt
              n: 3
              shortlist: 40
              input:
                one_of: [data/test.en, {contains: "pipe:"}, {contains: {contains: stationmaster}}]
      files: [trigrams.en]
  tags: [tokenisation, stale-readme, two-steps]
  metadata: {passage: {file: README.md, lines: [32, 35]}}

- id: subword-nmt-word-counts
  repo: *repo
  instruction: >
    We may not keep the corpus, so all I have is its word frequencies, in data/counts.csv. Learn
    BPE codes from them and save them as counts.bpe. My budget is 260 symbols in total, single
    characters included: let subword-nmt work out how many merges that leaves.
  type: bash
  arguments: {input: data/counts.csv, symbols: 260, total symbols: true, output: counts.bpe}
  inputs: *inputs
  setup: *setup
  reference: |
    awk -F, 'NR > 1 {print $2, $1}' data/counts.csv > counts.txt
    subword-nmt learn-bpe --input counts.txt --dict-input --symbols 260 --total-symbols --output counts.bpe
  expect:
    calls:
      - {function: subword_nmt.learn_bpe.learn_bpe, with: {num_symbols: 260, total_symbols: true}}
      - {function: subword_nmt.learn_bpe.get_pair_statistics, with: {vocab: {shape: [312]}}}
      # A tenth of the commonest pair's count, which shows that the frequencies were read.
      - {function: subword_nmt.learn_bpe.prune_stats, with: {threshold: 267.9}}
    files: [counts.bpe]
  tags: [tokenisation, data-preparation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [25, 30]}}

- id: subword-nmt-chrf
  repo: *repo
  instruction: >
    To match an old experiment, score data/system.en against the reference data/test.en with the
    chrF scorer that comes with subword-nmt. Use n-grams of up to 4 characters and a beta of 1.5,
    count spaces as characters, and save what it prints as chrf.txt.
  type: bash
  arguments:
    hyp: data/system.en
    ref: data/test.en
    ngram: 4
    beta: 1.5
    space: true
    output: chrf.txt
  inputs: *inputs
  setup: *setup
  reference: >-
    python subword_nmt/chrF.py --ref data/test.en --hyp data/system.en --ngram 4 --beta 1.5 --space
    > chrf.txt
  expect:
    calls:
      - function: subword_nmt.chrF.main
        with: {args: {ref: {one_of: [data/test.en, {contains: {contains: stationmaster}}]}}}
      - function: subword_nmt.chrF.extract_ngrams
        with: {words: {contains: station chief}, max_length: 4, spaces: true}
      - {function: subword_nmt.chrF.f1, with: {beta: 1.5}}
    files: [chrf.txt]
  tags: [machine-translation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [22, 25]}}
