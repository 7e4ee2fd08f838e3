# The compounds' property values are made up. A set of compounds is recognised by its last record.
- id: mmpdb-fragment-limits
  repo: &repo
    name: mmpdb
    pypi: mmpdb==3.1.4
    sha256: 474d26ee64441011faee561fa5bfbcd2f1281f81526b15848f790e5cc6bc0a1e
  instruction: >
    Fragment the compounds in data/compounds.smi into small.fragdb. Cut at most 2 bonds at a time,
    skip molecules with more than 11 heavy atoms, and require at least 3 heavy atoms in the constant
    part as a whole.
  type: bash
  arguments:
    input: data/compounds.smi
    num cuts: 2
    max heavies: 11
    min heavies total const frag: 3
    output: small.fragdb
  inputs: &inputs {data: inputs/mmpdb}
  setup: &setup >-
    pip install mmpdb==3.1.4 click==8.5.1 numpy==2.2.6 peewee==4.5.3 pillow==13.0.0 rdkit==2026.9.3
    scipy==1.15.3
  reference: >-
    mmpdb fragment data/compounds.smi --num-cuts 2 --max-heavies 11
    --min-heavies-total-const-frag 3 --output small.fragdb
  expect:
    calls:
      - function: mmpdblib.fragment_records.parse_record
        with:
          id: ethoxy-benzylamine
          fragment_filter: {num_cuts: 2, max_heavies: 11, min_heavies_total_const_frag: 3}
      - &written {function: mmpdblib.fragment_db.FragDBWriter.write_records}
    files: [small.fragdb]
  tags: [molecules, flag-in-source]
  metadata: {passage: {file: README.md, lines: [253, 294]}}

- id: mmpdb-pair-table
  repo: *repo
  instruction: >
    List the matched molecular pairs among the compounds in data/compounds.smi. I want mmpdb's flat
    table of pairs in pairs.csv, and not a database. Include each pair in both directions, and only
    changes whose variable part has at most 4 heavy atoms.
  type: bash
  arguments: {input: data/compounds.smi, max variable heavies: 4, symmetric: true, output: pairs.csv}
  inputs: *inputs
  setup: *setup
  reference: |
    mmpdb fragment data/compounds.smi --num-jobs 1 --output compounds.fragdb
    mmpdb index compounds.fragdb --max-variable-heavies 4 --symmetric --output pairs.csv
  expect:
    - calls: &fragmented
        - {function: mmpdblib.fragment_records.parse_record, with: {id: ethoxy-benzylamine}}
        - *written
    - calls:
        - function: mmpdblib.index_types.IndexOptions.__init__
          with: {max_variable_heavies: 4, symmetric: true}
        - {function: mmpdblib.index_writers.CSVPairWriter.write_matched_molecule_pairs}
      files: [pairs.csv]
      results: {pairs.csv: {any_order: true}}
  tags: [molecules, two-steps, flag-in-source]
  metadata: {passage: {file: README.md, lines: [296, 319]}}

- id: mmpdb-suggest-analogues
  repo: *repo
  instruction: >
    Build a matched-pair database, series.mmpdb, from data/compounds.smi and the measurements in
    data/properties.tsv. Use it to suggest analogues of NCc1cccc(F)c1 with their expected change
    in logS alone, trusting only rules that rest on at least 5 pairs. Save them as analogues.tsv.
  type: bash
  arguments:
    input: data/compounds.smi
    properties: data/properties.tsv
    smiles: NCc1cccc(F)c1
    property: logS
    min pairs: 5
    output: analogues.tsv
  inputs: *inputs
  setup: *setup
  reference: |
    mmpdb fragment data/compounds.smi --num-jobs 1 --output series.fragdb
    mmpdb index series.fragdb --properties data/properties.tsv --output series.mmpdb
    mmpdb transform series.mmpdb --smiles 'NCc1cccc(F)c1' --property logS --min-pairs 5 --output analogues.tsv
  expect:
    - {calls: *fragmented, files: [series.mmpdb], results: {series.mmpdb: {compare: false}}}
    # The measurements may be loaded while indexing or afterwards.
    - calls:
        - function: mmpdblib.properties_io.Properties.__init__
          with: {property_table: {contains: {ethoxy-benzylamine: {contains: -3.2}}}}
    - calls:
        - function: mmpdblib.analysis_algorithms.TransformTool.fragment_transform_smiles
          with: {smiles: "NCc1cccc(F)c1"}
        - function: mmpdblib.analysis_algorithms.TransformTool.transform
          with: {property_names: [logS], min_pairs: 5}
      files: [analogues.tsv]
  tags: [molecules, two-steps, flag-in-source]
  metadata: {passage: {file: README.md, lines: [296, 435]}}

- id: mmpdb-predict-from-csv
  repo: *repo
  instruction: >
    Our lab exported its compounds and their logD to data/assay.csv. Keeping those compound and
    property names, use matched pairs from that file to predict how logD changes in going from
    Oc1ccncc1 to Clc1ccncc1. Save the prediction as prediction.txt.
  type: bash
  arguments:
    input: data/assay.csv
    reference: Oc1ccncc1
    smiles: Clc1ccncc1
    property: logD
    output: prediction.txt
  inputs: *inputs
  setup: *setup
  reference: |
    awk -F, 'NR > 1 {print $3, $1 > "assay.smi"} {print $1 "\t" $2 > "assay.tsv"}' data/assay.csv
    mmpdb fragment assay.smi --num-jobs 1 --output assay.fragdb
    mmpdb index assay.fragdb --properties assay.tsv --output assay.mmpdb
    mmpdb predict assay.mmpdb --reference Oc1ccncc1 --smiles Clc1ccncc1 --property logD > prediction.txt
  expect:
    - calls:
        - function: mmpdblib.fragment_records.parse_record
          with: {id: LAB-15, smiles: "CCOc1ccc(C#N)cc1"}
        - *written
    - calls:
        - function: mmpdblib.properties_io.Properties.__init__
          with: {property_table: {contains: {LAB-15: [2.24]}}}
    - calls:
        - function: mmpdblib.analysis_algorithms.PredictTool.fragment_reference_smiles
          with: {smiles: Oc1ccncc1}
        - function: mmpdblib.analysis_algorithms.PredictTool.fragment_predict_smiles
          with: {smiles: Clc1ccncc1}
        - {function: mmpdblib.analysis_algorithms.PredictTool.predict, with: {property_name: logD}}
      files: [prediction.txt]
  tags: [molecules, data-preparation, two-steps]
  metadata: {passage: {file: README.md, lines: [437, 475]}}
