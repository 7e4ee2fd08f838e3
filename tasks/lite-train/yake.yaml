- id: yake-phrases
  repo: &repo
    name: yake
    pypi: yake==0.7.3
    sha256: 8778fb2832e58d26d838d6d7ac967b4947521f1fe8cdf23dd872636161fc53ed
  inputs: &inputs {data: ../lite/inputs/yake}
  # The command line passes three of its options under names that the extractor ignores.
  setup: &setup |
    pip install yake==0.7.3 click==8.5.1 jellyfish==1.3.0 networkx==3.4.2 numpy==2.2.6 \
      regex==2026.12.23 segtok==1.5.11 tabulate==0.10.0
    sed -i 's/dedupLim=/dedup_lim=/; s/dedupFunc=/dedup_func=/; s/windowsSize=/window_size=/' \
      yake/cli.py "$(python -c 'import site; print(site.getsitepackages()[0])')/yake/cli.py"
  count: 50
  slots:
    # Each note is recognised by its last words.
    note: &notes
      - {path: data/notes/bees.txt, phrase: young beekeepers}
      - {path: data/notes/glaciers.txt, phrase: mountain villages}
      - {path: data/notes/batteries.txt, phrase: less profitable}
    top: [5, 6, 7, 9, 12, 15]
    length: [2, 4]
    output: [keywords.txt, phrases.txt, terms.txt]
  instructions:
    - >
      Extract the {{ top }} best key phrases of {{ note.path }}, each of at most {{ length }} words,
      and save them as {{ output }}.
    - >
      What is {{ note.path }} about? Put its top {{ top }} keywords in {{ output }}, allowing
      n-grams of up to {{ length }} words.
    - >
      I need {{ top }} index terms for {{ note.path }}, with a limit of {{ length }} words to a
      term. Write YAKE's choice to {{ output }}.
    - >
      Run YAKE on {{ note.path }} with a maximum phrase length of {{ length }}, keep the {{ top }}
      highest-ranked phrases, and store the list in {{ output }}.
  arguments:
    input file: "{{ note.path }}"
    top: "{{ top }}"
    ngram size: "{{ length }}"
    output: "{{ output }}"
  reference: yake --input_file {{ note.path }} --ngram_size {{ length }} --top {{ top }} > {{ output }}
  expect:
    calls:
      - function: yake.KeywordExtractor.extract_keywords
        with:
          self: {config: {contains: {n: "{{ length }}", top: "{{ top }}"}}}
          text: {contains: "{{ note.phrase }}"}
    files: ["{{ output }}"]
    results: {"{{ output }}": {holds: return.0}}
  tags: [keywords, stale-readme]
  metadata: {passage: {file: README.md, lines: [32, 51]}}

- id: yake-similarity
  repo: *repo
  inputs: *inputs
  setup: *setup
  type: python
  count: 50
  slots:
    note: *notes
    top: [8, 11, 14, 16]
    window: [2, 3, 4]
    measure: [{name: jaro, says: Jaro}, {name: levs, says: Levenshtein}]
    threshold: [0.5, 0.6, 0.65, 0.7]
  instructions:
    - >
      In Python, print the {{ top }} best key phrases of {{ note.path }}. Use a co-occurrence window
      of {{ window }}, and drop near-duplicates by {{ measure.says }} similarity at a threshold of
      {{ threshold }}.
    - >
      The keywords that I get for {{ note.path }} repeat each other. Write Python that prints the
      top {{ top }}, deduplicated with the {{ measure.says }} measure at a limit of {{ threshold }},
      with a context window of {{ window }}.
    - >
      From Python, run YAKE over {{ note.path }} with window size {{ window }}, and show {{ top }}
      phrases. Treat a phrase as a duplicate if its {{ measure.says }} similarity to a better one is
      above {{ threshold }}.
    - >
      Write a Python snippet that lists {{ top }} keywords for {{ note.path }}. Settings:
      {{ measure.says }} deduplication, threshold {{ threshold }}, window of {{ window }} words.
  arguments:
    input: "{{ note.path }}"
    top: "{{ top }}"
    window size: "{{ window }}"
    dedup lim: "{{ threshold }}"
  reference: |
    import yake
    extractor = yake.KeywordExtractor(
        top={{ top }}, window_size={{ window }}, dedup_func="{{ measure.name }}", dedup_lim={{ threshold }}
    )
    print(extractor.extract_keywords(open("{{ note.path }}").read()))
  expect:
    calls:
      - function: yake.KeywordExtractor.extract_keywords
        with:
          self:
            config:
              contains: {top: "{{ top }}", window_size: "{{ window }}", dedup_lim: "{{ threshold }}"}
          text: {contains: "{{ note.phrase }}"}
      # A measure goes by several names.
      - function: "yake.KeywordExtractor.{{ measure.name }}"
    results: {stdout: {holds: return.0}}
  tags: [keywords, stale-readme]
  metadata: {passage: {file: README.md, lines: [69, 80]}}
