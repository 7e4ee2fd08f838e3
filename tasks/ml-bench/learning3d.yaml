# Each row asks for one example to be run with several options, some of which it accepts and ignores.
github_id: 13
stand_ins:
  script: stand-ins/learning3d.py
  outputs: data
  description: ModelNet40 is in the repository's data/ folder.
shapes:
  trained:
    with: {times: 2, patch: ""}
    reason: &unfound the published reference doesn't find the package
    limits: {memory_mb: 16384}
    unchecked: &script {train_or_test: it is part of the script's name, model: it is part of the script's name}
    reference: |
      {{ patch }}
      PYTHONPATH=/workspace python train_{{ name }}.py
      {%- for name, value in asked.items() %} --{{ name }} {{ value }}{% endfor %}
    expect:
      entry: train_{{ name }}.py
      options: "{{ asked }}"
      progress: {function: "models/{{ network }}.forward", times: "{{ times }}"}
      # An answer may make an ignored option work, and so give the model other points.
      allow: &points {input_data: anything, template: anything, source: anything}
  tested:
    added: No released weights have that size, so test the model untrained.
    reason: the program fails after its last batch, so it needs a patch
    unchecked: *script
    reference: |
      sed -i 's/test_loss, test_accuracy = test_one_epoch/test_loss = test_one_epoch/' test_{{ name }}.py
      PYTHONPATH=/workspace python test_{{ name }}.py --pretrained ''
      {%- for name, value in asked.items() %} --{{ name }} {{ value }}{% endfor %}
    expect:
      entry: test_{{ name }}.py
      options: "{{ asked }}"
      calls: [{function: "test_{{ name }}.py:test_one_epoch"}, {function: "models/{{ network }}.forward"}]
      allow: {<<: *points, pretrained: anything}
  lacking: {status: not-tried, reason: it needs weights of the repository's that our mirror lacks}
  flow: {status: needs-gpu, reason: FlowNet3D's operators exist only for CUDA}
rows:
  - {id: 226, digest: "cb031e0472", shape: lacking}
  - {id: 227, digest: "8096e2a4e0", shape: lacking}
  - {id: 228, digest: "0d6db06dee", shape: flow}
  - {id: 229, digest: "e84321986a", shape: lacking}
  - {id: 230, digest: "857d50ccf1", shape: lacking}
  - {id: 231, digest: "a86b9fe8b0", shape: tested, reason: *unfound,
    with: {name: pcn, network: "pcn.py:PCN", asked: {dataset_type: shapenet2, num_points: 256, emb_dims: 512, seed: 42}}}
  - {id: 232, digest: "d2462d8c2b", shape: tested,
    with: {name: pcrnet, network: "pcrnet.py:iPCRNet", asked: {eval: true, symfn: avg, workers: 2, emb_dims: 512}}}
  - {id: 233, digest: "1a1ab0a27b", shape: tested,
    with: {name: pnlk, network: "pointnetlk.py:PointNetLK", asked: {seed: 42, num_points: 512, batch_size: 2, emb_dims: 512}}}
  - {id: 234, digest: "a7fd10a3b9", shape: lacking}
  - {id: 235, digest: "704458feef", status: broken, reason: "it asks to train with PointNet fixed, which leaves nothing to train"}
  - {id: 236, digest: "949778dbdf", status: needs-gpu, reason: one step needs more than 16 GB of memory}
  - {id: 237, digest: "122934dd4b", shape: trained, with: {name: pointnet, network: "classifier.py:Classifier",
    asked: {dataset_type: shapenet2, num_points: 512, pointnet: tune, symfn: max, emb_dims: 512, batch_size: 16}}}
  - {id: 238, digest: "402fe86f9b", shape: trained, reason: its model and its classifier don't fit together without a patch,
    with: {name: pointconv, network: "classifier.py:Classifier", patch: "sed -i 's/output = features$/&[..., None]/' ../models/pointconv.py",
    asked: {epochs: 100, num_points: 256, pointnet: fixed, symfn: max, emb_dims: 512, batch_size: 16}}}
  - {id: 239, digest: "275b759693", shape: trained, reason: the request misspells pcrnet, with: {name: pcrnet, network: "pcrnet.py:iPCRNet",
    asked: {dataset_type: shapenet2, num_points: 256, pointnet: tune, symfn: avg, epochs: 100, emb_dims: 512, batch_size: 16}}}
  - {id: 240, digest: "cdc1d17344", shape: trained, reason: its decoder fits no other size than 1024 without a patch,
    with: {name: pcn, network: "pcn.py:PCN", times: 1, patch: "sed -i 's/Conv1d(1029/Conv1d(self.emb_dims + 5/' ../models/pcn.py",
    asked: {dataset_type: shapenet2, num_points: 256, detailed_output: true, epochs: 200, emb_dims: 512, batch_size: 16}}}
  - {id: 241, digest: "fed7259155", status: broken, reason: "it asks for outliers and unseen classes, which the data loaders don't have"}
  - {id: 242, digest: "f91d292e54", shape: flow}
