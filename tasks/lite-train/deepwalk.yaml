- id: deepwalk-embed
  repo:
    name: deepwalk
    pypi: deepwalk==1.0.3
    sha256: 507a8fc85363fb14a2838eb2304b8a04a08ac0d8ff57611fbea22db671a44674
  inputs: {data: ../lite/inputs/deepwalk}
  # It requires a backport for Python 2, and uses names that Python 3.10 and gensim 4 removed.
  setup: |
    pip install gensim==4.4.0 numpy==2.2.6 psutil==7.2.2 scipy==1.15.3 setuptools==79.0.1 \
      six==1.17.0 smart-open==10.0.6 wrapt==2.5.2
    sed -i -E 's/^(from collections import \w+), (Iterable|Mapping)/\1\nfrom collections.abc import \2/' \
      deepwalk/graph.py deepwalk/skipgram.py
    sed -i -E 's/ size=/ vector_size=/; s/"size"/"vector_size"/g' deepwalk/__main__.py deepwalk/skipgram.py
    pip install --no-deps --no-build-isolation .
  count: 25
  slots:
    dimensions: [8, 16, 32, 48]
    walks: [3, 4, 7, 12]
    length: [9, 14, 20, 25]
    output: [roads.emb, junctions.txt, vectors.emb]
  instructions:
    - >
      With DeepWalk's command-line tool, embed the undirected edge list data/roads.edgelist in
      {{ dimensions }} dimensions, from {{ walks }} walks per node of length {{ length }}. Save the
      embeddings as {{ output }}.
    - >
      data/roads.edgelist has a two-way road on each line. Use the DeepWalk command to write a
      vector of size {{ dimensions }} for each junction to {{ output }}, starting {{ walks }} walks
      at each, {{ length }} nodes long.
    - >
      Run DeepWalk's command line on the undirected graph in data/roads.edgelist: walk length
      {{ length }}, {{ walks }} walks from every node, {{ dimensions }} latent dimensions. The
      result goes in {{ output }}.
    - >
      I need {{ dimensions }}-dimensional node features in {{ output }} for the undirected network
      data/roads.edgelist. Get them from DeepWalk's own program, with {{ walks }} random walks a
      node, each visiting {{ length }} nodes.
  arguments:
    input: data/roads.edgelist
    representation size: "{{ dimensions }}"
    number walks: "{{ walks }}"
    walk length: "{{ length }}"
    output: "{{ output }}"
  reference: >-
    deepwalk --format edgelist --input data/roads.edgelist --representation-size {{ dimensions }}
    --number-walks {{ walks }} --walk-length {{ length }} --output {{ output }}
  expect:
    entry: deepwalk/__main__.py
    options:
      --representation-size: "{{ dimensions }}"
      --number-walks: "{{ walks }}"
      --walk-length: "{{ length }}"
    calls:
      # The graph is recognised by the neighbours of two of its nodes.
      - function: deepwalk.graph.Graph.random_walk
        with: {self: {contains: {"1": [2, 3, 39, 40], "40": [1, 37, 39]}}}
    files: ["{{ output }}"]
    allow: {input: anything}
  tags: [graphs, source-patch, dependency]
  metadata: {passage: {file: README.rst, lines: [10, 51]}}
