- id: mlxtend-itemsets
  repo:
    name: mlxtend
    pypi: mlxtend==0.25.0
    sha256: 7fd52f1c55ea80036945490ea54c497aa2251ac03cf8e728cde12275d2169bcc
  inputs: {data: ../lite/inputs/mlxtend}
  setup: >-
    pip install mlxtend==0.25.0 numpy==2.3.5 scipy==1.16.3 scikit-learn==1.8.0 joblib==1.6.0
    pandas==2.3.3 matplotlib==3.11.2
  type: python
  count: 25
  slots:
    miner:
      - {function: apriori, says: Apriori}
      - {function: fpgrowth, says: FP-Growth}
    support: [0.04, 0.05, 0.06, 0.12, 0.15]
    length: [2, 3, 4]
    output: [itemsets.csv, frequent.csv]
  instructions:
    - >
      data/orders.csv has a line for each product of each order. In Python, have {{ miner.says }} find
      the sets of at most {{ length }} products with a support of at least {{ support }}, and save
      them as {{ output }}.
    - >
      Which products are bought together in data/orders.csv? Mine the orders with {{ miner.says }} in
      Python, telling it to stop at sets of {{ length }} and at a support of {{ support }}. The table
      goes in {{ output }}.
    - >
      Using Python, turn data/orders.csv into one basket for each order, and run {{ miner.says }} with
      a minimum support of {{ support }} and a maximum length of {{ length }}. Write what it finds to
      {{ output }}.
    - >
      I need {{ output }} to list the itemsets that {{ miner.says }} returns, in Python, for the orders
      in data/orders.csv. It should look only for those with {{ length }} products or fewer that are
      in a share of at least {{ support }} of the orders.
  reference: |
    import pandas as pd
    from mlxtend.frequent_patterns import {{ miner.function }}
    lines = pd.read_csv("data/orders.csv")
    baskets = pd.crosstab(lines["order"], lines["product"]) > 0
    {{ miner.function }}(baskets, min_support={{ support }}, max_len={{ length }}, use_colnames=True).to_csv("{{ output }}")
  expect:
    calls:
      - function: mlxtend/frequent_patterns/{{ miner.function }}.py:{{ miner.function }}
        with: {df: {shape: [150, 14]}, min_support: "{{ support }}", max_len: "{{ length }}"}
    files: ["{{ output }}"]
    results: {"{{ output }}": {holds: support}}
  tags: [tabular, data-preparation, flag-in-source]
  metadata: {passage: {file: README.md, lines: [11, 17]}}
