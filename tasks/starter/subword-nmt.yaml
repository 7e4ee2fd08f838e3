- id: subword-nmt-learn
  repo: &repo
    name: subword-nmt
    pypi: subword-nmt==0.3.8
    sha256: 3964c66b37712ca1d9fb9a1a6ff7e57c9ab72d838813da3e9a1d4d4997f4fb75
  instruction: >
    Learn 150 BPE merge operations from data/article.txt, stopping early if no pair occurs at
    least 3 times, and save the codes as codes.bpe.
  type: bash
  arguments: {input: data/article.txt, symbols: 150, min frequency: 3, output: codes.bpe}
  inputs: {data/article.txt: inputs/article.txt}
  setup: pip install subword-nmt==0.3.8 tqdm==4.67.1
  reference: >-
    python subword_nmt/learn_bpe.py --input data/article.txt --symbols 150 --min-frequency 3
    --output codes.bpe
  expect:
    calls:
      - function: subword_nmt.learn_bpe.learn_bpe
        with:
          # The file, its text, or a list of its lines.
          infile: &article
            one_of: [data/article.txt, {contains: {contains: River forecasting has changed}}]
          num_symbols: 150
          min_frequency: 3
    files: [codes.bpe]
  tags: [tokenisation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [25, 30]}}

- id: subword-nmt-apply
  repo: *repo
  instruction: >
    Learn 80 BPE merge operations from data/article.txt. Then segment data/sentences.txt with
    them, marking the splits with ## in place of the usual separator, and write the result to
    segmented.txt.
  type: bash
  arguments: {input: data/article.txt, symbols: 80, text: data/sentences.txt, separator: "##", output: segmented.txt}
  inputs: {data/article.txt: inputs/article.txt, data/sentences.txt: inputs/reference.txt}
  setup: pip install subword-nmt==0.3.8 tqdm==4.67.1
  reference: |
    python subword_nmt/learn_bpe.py --input data/article.txt --symbols 80 --output codes.bpe
    python subword_nmt/apply_bpe.py --codes codes.bpe --separator '##' --input data/sentences.txt --output segmented.txt
  expect:
    - calls:
        - function: subword_nmt.learn_bpe.learn_bpe
          with: {infile: *article, num_symbols: 80}
    - calls:
        - {function: subword_nmt.apply_bpe.BPE.__init__, with: {separator: "##"}}
        # A word that only sentences.txt has, so it can be read in any way.
        - {function: subword_nmt.apply_bpe.encode, with: {orig: bicycles}}
      files: [segmented.txt]
  tags: [tokenisation, two-steps]
  metadata: {passage: {file: README.md, lines: [25, 30]}}
