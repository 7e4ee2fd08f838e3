- id: yake-cli
  repo: &repo
    name: yake
    pypi: yake==0.7.3
    sha256: 8778fb2832e58d26d838d6d7ac967b4947521f1fe8cdf23dd872636161fc53ed
  instruction: >
    With YAKE's command line, extract the 7 best keywords, of at most 2 words each, from
    data/article.txt, and save what it prints as keywords.txt.
  type: bash
  arguments: {input file: data/article.txt, ngram size: 2, top: 7, output: keywords.txt}
  inputs: {data/article.txt: inputs/article.txt}
  setup: &setup pip install yake==0.7.3 click==8.1.8 networkx==3.4.2 numpy==2.2.6
  reference: yake --input_file data/article.txt --ngram_size 2 --top 7 > keywords.txt
  expect:
    entry: yake/cli.py
    options: {--ngram_size: 2, --top: 7}
    calls:
      - function: yake.KeywordExtractor.extract_keywords
        with: {text: {contains: River forecasting has changed}}
    files: [keywords.txt]
    results: {keywords.txt: {holds: return.0}}
  tags: [keywords, stale-readme]
  metadata: {passage: {file: README.md, lines: [32, 51]}}

- id: yake-library
  repo: *repo
  instruction: >
    In Python, print the 5 best single-word keywords of data/article.txt, using a co-occurrence
    window of 2 and a deduplication threshold of 0.7.
  type: python
  arguments: {input: data/article.txt, n: 1, top: 5, window size: 2, dedup lim: 0.7}
  inputs: {data/article.txt: inputs/article.txt}
  setup: *setup
  reference: |
    import yake
    extractor = yake.KeywordExtractor(n=1, top=5, window_size=2, dedup_lim=0.7)
    print(extractor.extract_keywords(open("data/article.txt").read()))
  expect:
    calls:
      - function: yake.KeywordExtractor.__init__
        with: {n: 1, top: 5, window_size: 2, dedup_lim: 0.7}
      - function: yake.KeywordExtractor.extract_keywords
        with: {text: {contains: River forecasting has changed}}
    results: {stdout: {holds: return.0}}
  tags: [keywords, stale-readme]
  metadata: {passage: {file: README.md, lines: [69, 80]}}
