github_id: 6
stand_ins:
  script: stand-ins/esm.py
  outputs: /root/.cache/torch
  description: >-
    Torch's cache has esm2_t36_3B_UR50D, esm2_t48_15B_UR50D, esm1v_t33_650M_UR90S_5 and esm_if1_gvp4_t16_142M_UR50.
shapes:
  embedded:
    added: "Use the repository's own program{{ ', and save it under output.embeddings' if out == 'output.embeddings' else '' }}."
    with: {out: output.embeddings}
    expect:
      entry: scripts/extract.py
      options: {model_location: "{{ model }}", fasta_file: "{{ data }}", repr_layers: ["{{ layer }}"]}
      calls: {function: esm.data.FastaBatchedDataset.from_file}
      files: "{{ out }}"
  designed:
    reason: the program names CUDA in its code, so it needs a patch
    added: "{{ '' if named else 'Write the designs to ' ~ out ~ '.' }}"
    with: {out: model_structure.fasta, named: true}
    reference: |
      program=examples/inverse_folding/sample_sequences.py
      sed "s/torch.device('cuda')/None/" $program > patched.py
      python patched.py {{ data }} --outpath {{ out }} --num-samples {{ count }} --chain {{ chain }} --temperature {{ heat }}
    expect:
      calls:
        - {function: esm.inverse_folding.util.load_structure, with: {fpath: "{{ data }}", chain: "{{ chain }}"}}
        - {function: esm.inverse_folding.gvp_transformer.GVPTransformerModel.sample, with: {temperature: "{{ heat }}"}, times: "{{ count }}"}
      files: "{{ out }}"
rows:
  - {id: 151, digest: "40861b5fe3", status: broken, reason: &no_structure it asks for a structure from a model that predicts none}
  - {id: 152, digest: "f49b5719b4", status: broken, reason: *no_structure}
  - {id: 154, digest: "1c996d5bf1", status: broken, reason: it asks for layer 25 of a model that has 16 and takes no sequences}
  - {id: 155, digest: "8bddc2852a", shape: embedded, with: {model: esm2_t48_15B_UR50D, data: cov19.fasta, layer: 0, out: model_embeddings.emb}}
  - {id: 157, digest: "ae1e26dade", shape: embedded, with: {model: esm2_t36_3B_UR50D, data: dna_virus.fasta, layer: 31}}
  - {id: 161, digest: "3e3cd1264e", shape: embedded, with: {model: esm1v_t33_650M_UR90S_5, data: rna.fasta, layer: 24}}
  - {id: 162, digest: "f6b32d4bf4", status: broken, reason: it asks for layer 58 of a model that has 12}
  - {id: 164, digest: "6f20bf64a9", shape: designed, with: {data: 5YH2.pdb, count: 3, chain: B, heat: 1}}
  - {id: 165, digest: "ef1b74d344", shape: designed, with: {data: Fam20A.pdb, count: 5, chain: B, heat: 3, <<: &unnamed {out: output.fasta, named: false}}}
  - {id: 168, digest: "f38b33ed3b", shape: designed, with: {data: Fam20A.pdb, count: 5, chain: B, heat: 8, <<: *unnamed}}
  - {id: 169, digest: "f2d872e047", shape: designed, with: {data: 5YH2.pdb, count: 3, chain: B, heat: 3}}
  - {id: 170, digest: "8839d9e3df", shape: designed, with: {data: Fam20A.pdb, count: 9, chain: C, heat: 1}}
  - {id: 171, digest: "f4cfb40e09", shape: designed, with: {data: Fam20B.pdb, count: 5, chain: A, heat: 3, <<: *unnamed}}
  - {id: 172, digest: "983feaf781", shape: designed, with: {data: &example examples/inverse_folding/data/5YH2.pdb, count: 3, chain: B, heat: 3, <<: *unnamed}}
  - {id: 174, digest: "aab029fbe5", shape: designed, with: {data: Fam20B.pdb, count: 3, chain: C, heat: 1, <<: *unnamed}}
  - {id: 176, digest: "bcfaccd5fb", shape: designed, with: {data: *example, count: 3, chain: A, heat: 5}}
  - {id: 177, digest: "82a94bd773", shape: designed, with: {data: Fam20B.pdb, count: 1, chain: A, heat: 8, out: output.fasta}}
