- id: mmpdb-cuts
  repo:
    name: mmpdb
    pypi: mmpdb==3.1.4
    sha256: 474d26ee64441011faee561fa5bfbcd2f1281f81526b15848f790e5cc6bc0a1e
  inputs: {data: ../lite/inputs/mmpdb}
  setup: >-
    pip install mmpdb==3.1.4 click==8.5.1 numpy==2.2.6 peewee==4.5.3 pillow==13.0.0 rdkit==2026.9.3
    scipy==1.15.3
  count: 40
  slots:
    cuts: [1, 2]
    heavies: [8, 9, 10, 11]
    constant: [3, 4, 5]
    output: [compounds.fragdb, library.fragdb, pieces.fragdb]
  instructions:
    - >
      Fragment data/compounds.smi into {{ output }}, with the number of cuts limited to {{ cuts }}.
      Skip molecules of more than {{ heavies }} heavy atoms, and require at least {{ constant }}
      heavy atoms in each fragment of the constant part.
    - >
      I need a fragment database, {{ output }}, for the structures in data/compounds.smi that have
      up to {{ heavies }} heavy atoms. Every constant fragment should have {{ constant }} heavy
      atoms or more, and the maximum number of cuts is {{ cuts }}.
    - >
      Prepare data/compounds.smi for a matched-pair analysis by fragmenting it (cuts: at most
      {{ cuts }}; heavy atoms in a molecule: at most {{ heavies }}; heavy atoms in each constant
      fragment: at least {{ constant }}). Save it as {{ output }}.
    - >
      Write the fragmentations of data/compounds.smi to {{ output }}. No piece of the constant part
      may have fewer than {{ constant }} heavy atoms. Leave out compounds with over {{ heavies }}
      heavy atoms, and go no further than {{ cuts }}-cut fragmentations.
  arguments:
    input: data/compounds.smi
    num cuts: "{{ cuts }}"
    max heavies: "{{ heavies }}"
    min heavies per const frag: "{{ constant }}"
    output: "{{ output }}"
  reference: >-
    mmpdb fragment data/compounds.smi --num-jobs 1 --num-cuts {{ cuts }} --max-heavies {{ heavies }}
    --min-heavies-per-const-frag {{ constant }} --output {{ output }}
  expect:
    calls:
      - function: mmpdblib.fragment_records.parse_record
        with:
          id: ethoxy-benzylamine
          fragment_filter:
            num_cuts: "{{ cuts }}"
            max_heavies: "{{ heavies }}"
            min_heavies_per_const_frag: "{{ constant }}"
      - {function: mmpdblib.fragment_db.FragDBWriter.write_records}
    files: ["{{ output }}"]
  tags: [molecules, flag-in-source]
  metadata: {passage: {file: README.md, lines: [253, 294]}}
