# A graph is recognised by the neighbours of two of its nodes, so it may be given in any format.
- id: deepwalk-friends-csv
  repo: &repo
    name: deepwalk
    pypi: deepwalk==1.0.3
    sha256: 507a8fc85363fb14a2838eb2304b8a04a08ac0d8ff57611fbea22db671a44674
  instruction: >
    data/friends.csv lists mutual friendships between users. With DeepWalk's command-line tool,
    embed the users in 24 dimensions under their own ids, from 6 walks per user of 15 nodes each.
    Save the embeddings as friends.emb.
  type: bash
  arguments:
    graph: data/friends.csv
    representation size: 24
    number walks: 6
    walk length: 15
    output: friends.emb
  inputs: &inputs {data: inputs/deepwalk}
  # It requires a backport for Python 2, and uses names that Python 3.10 and gensim 4 removed.
  setup: &setup |
    pip install gensim==4.4.0 numpy==2.2.6 psutil==7.2.2 scipy==1.15.3 setuptools==79.0.1 \
      six==1.17.0 smart-open==10.0.6 wrapt==2.5.2
    sed -i -E 's/^(from collections import \w+), (Iterable|Mapping)/\1\nfrom collections.abc import \2/' \
      deepwalk/graph.py deepwalk/skipgram.py
    sed -i -E 's/ size=/ vector_size=/; s/"size"/"vector_size"/g' deepwalk/__main__.py deepwalk/skipgram.py
    pip install --no-deps --no-build-isolation .
  reference: |
    awk -F, 'NR > 1 {print $2, $3}' data/friends.csv > friends.edges
    deepwalk --format edgelist --input friends.edges --representation-size 24 --number-walks 6 --walk-length 15 --output friends.emb
  expect:
    entry: deepwalk/__main__.py
    options: {--representation-size: 24, --number-walks: 6, --walk-length: 15}
    calls:
      - function: deepwalk.graph.Graph.random_walk
        with: {self: {contains: {"1": [3, 5, 47], "48": [2, 16, 47]}}, path_length: 15}
    files: [friends.emb]
  tags: [graphs, data-preparation, source-patch, dependency]
  metadata: {passage: {file: README.rst, lines: [10, 42]}}

- id: deepwalk-directed
  repo: *repo
  instruction: >
    data/links.adjlist says which pages each page of our wiki links to. Run DeepWalk's command-line
    tool on it so that the walks follow links only in their own direction. Use a context window of 3
    and a seed of 21 for the walks, and write the embeddings to links.emb.
  type: bash
  arguments: {input: data/links.adjlist, window size: 3, seed: 21, output: links.emb}
  inputs: *inputs
  setup: *setup
  # The option's type is bool, so any word, "False" too, turns it on.
  reference: >-
    deepwalk --input data/links.adjlist --undirected '' --window-size 3 --seed 21 --output links.emb
  expect:
    entry: deepwalk/__main__.py
    options: {--window-size: 3, --seed: 21}
    calls:
      - function: deepwalk.graph.Graph.random_walk
        with: {self: {contains: {"1": [2, 11, 32], "36": [12, 21, 28]}}}
    files: [links.emb]
    allow: {input: anything}
  tags: [graphs, flag-in-source, source-patch, dependency]
  metadata: {passage: {file: README.rst, lines: [10, 42]}}

- id: deepwalk-matlab-on-disk
  repo: *repo
  instruction: >
    Embed the coauthors matrix of data/authors.mat in 20 dimensions with DeepWalk's command-line
    tool, and save the result as authors.emb. This is a rehearsal for a much larger graph, so make
    it write its walks to disk and train from there, and not keep them in memory.
  type: bash
  arguments:
    input: data/authors.mat
    matfile variable name: coauthors
    representation size: 20
    output: authors.emb
  inputs: *inputs
  setup: *setup
  reference: >-
    deepwalk --format mat --input data/authors.mat --matfile-variable-name coauthors
    --representation-size 20 --max-memory-data-size 0 --output authors.emb
  expect:
    entry: deepwalk/__main__.py
    options: {--representation-size: 20}
    calls:
      - function: deepwalk.walks.write_walks_to_disk
        with: {G: {contains: {"0": [2, 17, 29], "29": [0, 4, 14, 27, 28]}}}
      - {function: deepwalk.walks.WalksCorpus.__init__}
    files: [authors.emb]
    allow: {input: anything}
  tags: [graphs, source-patch, dependency]
  metadata: {passage: {file: README.rst, lines: [29, 51]}}
