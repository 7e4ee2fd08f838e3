- id: yake-german-report
  repo: &repo
    name: yake
    pypi: yake==0.7.3
    sha256: 8778fb2832e58d26d838d6d7ac967b4947521f1fe8cdf23dd872636161fc53ed
  instruction: >
    data/reports.jsonl has our council reports. Get the 6 best single-word keywords from the body
    of report r-102, which is in German, and save them as r-102.txt.
  type: bash
  arguments: {input: data/reports.jsonl, language: de, ngram size: 1, top: 6, output: r-102.txt}
  inputs: &inputs {data: inputs/yake}
  # The command line passes three of its options under names that the extractor ignores.
  setup: &setup |
    pip install yake==0.7.3 click==8.5.1 jellyfish==1.3.0 networkx==3.4.2 numpy==2.2.6 \
      regex==2026.12.23 segtok==1.5.11 tabulate==0.10.0
    sed -i 's/dedupLim=/dedup_lim=/; s/dedupFunc=/dedup_func=/; s/windowsSize=/window_size=/' \
      yake/cli.py "$(python -c 'import site; print(site.getsitepackages()[0])')/yake/cli.py"
  reference: |
    python - > body.txt <<'END'
    import json
    reports = map(json.loads, open("data/reports.jsonl"))
    print(next(report["body"] for report in reports if report["id"] == "r-102"))
    END
    yake --input_file body.txt --language de --ngram_size 1 --top 6 > r-102.txt
  expect:
    calls:
      - function: yake.KeywordExtractor.extract_keywords
        with:
          self: {config: {contains: {lan: {one_of: [de, DE, deu, de-DE, de_DE]}, n: 1, top: 6}}}
          # The file has these letters as escapes, so they show that it was decoded.
          text: {contains: [Fernwärmenetz in der Altstadt, zweite Wärmepumpe]}
    files: [r-102.txt]
    results: {r-102.txt: &phrases {holds: return.0}}
  tags: [keywords, data-preparation, stale-readme]
  metadata: {passage: {file: README.md, lines: [32, 51]}}

- id: yake-cli-deduplication
  repo: *repo
  instruction: >
    Using YAKE's command-line tool, list the 8 best key phrases of data/notes/glaciers.txt in
    phrases.txt. I want a co-occurrence window of 3, and near-duplicates removed by Jaro similarity
    at a threshold of 0.75. A colleague says that such settings made no difference for her, so see
    to it that they take effect.
  type: bash
  arguments:
    input file: data/notes/glaciers.txt
    top: 8
    window size: 3
    dedup func: jaro
    dedup lim: 0.75
    output: phrases.txt
  inputs: *inputs
  setup: *setup
  reference: >-
    yake --input_file data/notes/glaciers.txt --top 8 --window_size 3 --dedup_func jaro
    --dedup_lim 0.75 > phrases.txt
  expect:
    entry: yake/cli.py
    calls:
      # The extractor's own settings, since either side of the call may be mended.
      - function: yake.KeywordExtractor.extract_keywords
        with:
          self: {config: {contains: {top: 8, window_size: 3, dedup_func: jaro, dedup_lim: 0.75}}}
          text: &glaciers {contains: [Alpine glaciers lost, mountain villages]}
    files: [phrases.txt]
    results: {phrases.txt: *phrases}
  tags: [keywords, source-patch, stale-readme]
  metadata: {passage: {file: README.md, lines: [32, 51]}}

- id: yake-each-note
  repo: *repo
  instruction: >
    Tag each of the three notes in data/notes by itself, with its 4 best key phrases of at most 2
    words. Put the lists in a folder called tags, under the notes' own names: tags/batteries.txt,
    tags/bees.txt and tags/glaciers.txt.
  type: bash
  arguments: {input: data/notes, top: 4, ngram size: 2}
  inputs: *inputs
  setup: *setup
  reference: |
    mkdir -p tags
    for note in data/notes/*.txt; do
      yake --input_file "$note" --ngram_size 2 --top 4 > "tags/${note##*/}"
    done
  expect:
    - calls:
        - function: yake.KeywordExtractor.extract_keywords
          with:
            self: &tagger {config: {contains: {n: 2, top: 4}}}
            text: &batteries {contains: [Sodium batteries are moving, less profitable]}
      files: [tags/batteries.txt]
      results: {tags/batteries.txt: *phrases}
    - calls:
        - function: yake.KeywordExtractor.extract_keywords
          with: {self: *tagger, text: {contains: [Urban beekeeping has, young beekeepers]}}
      files: [tags/bees.txt]
      results: {tags/bees.txt: *phrases}
    - calls:
        - {function: yake.KeywordExtractor.extract_keywords, with: {self: *tagger, text: *glaciers}}
      files: [tags/glaciers.txt]
      results: {tags/glaciers.txt: *phrases}
  tags: [keywords, plain-flag, stale-readme]
  metadata: {passage: {file: README.md, lines: [32, 51]}}

- id: yake-highlight
  repo: *repo
  instruction: >
    In Python, find the 9 best key phrases of data/notes/batteries.txt, each of at most 2 words.
    Then have YAKE's highlighter wrap them in <mark> and </mark> where they occur in the text, and
    save that as batteries.html.
  type: python
  arguments:
    input: data/notes/batteries.txt
    top: 9
    n: 2
    highlight pre: <mark>
    highlight post: </mark>
    output: batteries.html
  inputs: *inputs
  setup: *setup
  reference: |
    import yake
    from yake.core.highlight import TextHighlighter
    text = open("data/notes/batteries.txt").read()
    phrases = yake.KeywordExtractor(n=2, top=9).extract_keywords(text)
    marker = TextHighlighter(2, highlight_pre="<mark>", highlight_post="</mark>")
    with open("batteries.html", "w") as file:
        file.write(marker.highlight(text, phrases))
  expect:
    calls:
      - function: yake.KeywordExtractor.extract_keywords
        with: {self: {config: {contains: {n: 2, top: 9}}}, text: *batteries}
      - function: yake.core.highlight.TextHighlighter.format_n_gram_text
        with:
          self: {highlight_pre: <mark>, highlight_post: </mark>}
          text: *batteries
          relevant_words_array: {shape: [9]}
    files: [batteries.html]
  tags: [keywords, stale-readme, two-steps]
  metadata: {passage: {file: README.md, lines: [115, 131]}}
