# Each row asks for one example to be trained, with a few options.
github_id: 1
stand_ins:
  script: stand-ins/dgl.py
  outputs: [/root/.dgl, examples/pytorch]
  description: >-
    ~/.dgl has Citeseer, Pubmed, the Amazon fraud graph, Wiki-CS, Coauthor CS and DD. The examples that read
    ogbn-arxiv, ogbn-products, METR-LA, WN18RR, Gowalla, MNIST and GATNE's Amazon data have them where they look.
shapes:
  trained:
    # `free` has the options that the README's command for the same case adds.
    with: {entry: main.py, times: 3, free: []}
    expect:
      entry: "{{ entry }}"
      options: "{{ asked }}"
      progress: {function: "{{ step }}.forward", times: "{{ times }}"}
      allow: "{{ dict.fromkeys(free, 'anything') }}"
rows:
  - {id: 1, digest: "77fa2b2ab3", shape: trained,
    with: {entry: citation.py, step: "model.py:ARMA4NC", asked: {dataset: Citeseer, lr: 0, num-stacks: 5}}}
  - {id: 2, digest: "7d37433d94", shape: trained, with: {entry: train.py, step: "train.py:GCN", asked: {dataset: citeseer}}}
  - id: 3
    digest: "46d3affcb5"
    shape: trained
    with: {entry: train.py, step: "model.py:GraphRNN", times: 2, asked: {dataset: LA, model: gaan}}
    added: &cpu This machine has no GPU after all, so use the CPU.
    unchecked: &no_gpu {gpu: the program fails without that GPU}
    reference: python train.py --model gaan --dataset LA
  - {id: 5, digest: "4ef45011c1", shape: trained,
    with: {step: "main.py:DAGNN", asked: {dataset: Citeseer, runs: 300, k: 12}, free: [lamb]}}
  - id: 7
    digest: "9fb4f58f8d"
    shape: trained
    with: {step: "model.py:Net", times: 1, asked: {batch-size: 256, log-interval: 8}}
    limits: {memory_mb: 16384}
  - {id: 8, digest: "59835e5723", shape: trained,
    with: {step: "model.py:MLP", asked: {dataset: ogbn-arxiv, model: mlp, dropout: 0.7, epochs: 700}}}
  - {id: 9, digest: "aeccba110c", shape: trained,
    with: {step: "model.py:MLPLinear", asked: {dataset: ogbn-products, model: linear, dropout: 0.7, epochs: 1000}, free: [lr]}}
  - id: 10
    digest: "921f1948e6"
    shape: trained
    with: {entry: train.py, step: "model/encoder.py:DiffPool", asked: {dataset: DD, pool_ratio: 0.2, num_pool: 1},
      free: [epochs, batch_size]}
    reason: the published reference needs a GPU, though none is asked for
    reference: python train.py --cuda 0 --num_pool 1 --pool_ratio 0.2 --dataset DD
  - {id: 11, digest: "b6a9f59f90", shape: trained, with: {entry: train.py, step: "dgi.py:DGI", asked: {dataset: citeseer}, free: [self_loop]}}
  - {id: 14, digest: "336ac0191f", shape: trained,
    with: {step: "model.py:NGCF", asked: {dataset: gowalla, embed_size: 64, batch_size: 512}, free: &ngcf [regs, lr, epoch, save_flag]}}
  - id: 15
    digest: "220df28d35"
    shape: trained
    with: {step: "model.py:NGCF", asked: {dataset: gowalla, gpu: 3, embed_size: 32}, free: *ngcf}
    reason: &other_gpu the published reference names another GPU than the request
    reference: python main.py --embed_size 32 --gpu 3 --dataset gowalla
  - {id: 16, digest: "f9800b9705", shape: trained,
    with: {entry: src/main_sparse.py, step: "src/main_sparse.py:DGLGATNE", asked: {input: data/amazon}}}
  - {id: 17, digest: "cfe77789e6", shape: trained,
    with: {entry: src/main_sparse.py, step: "src/main_sparse.py:DGLGATNE", asked: {input: data/amazon, gpu: 6}}}
  - id: 21
    digest: "11802dc893"
    shape: trained
    with: {entry: train.py, step: "appnp.py:APPNP", asked: {dataset: citeseer}}
    reason: the published reference runs a file that only defines the model
    added: *cpu
    unchecked: *no_gpu
    reference: python train.py --dataset citeseer
  - {id: 24, digest: "923a3ec877", shape: trained,
    with: {step: "models.py:CompGCN", asked: {data: wn18rr, gpu: 1, epoch: 700}}}
  - {id: 25, digest: "447966ddcc", shape: trained,
    with: {step: "models.py:CompGCN", asked: {data: wn18rr, gpu: 1, seed: 0, gcn_drop: 0.5}}}
  - {id: 26, digest: "f8c2ed6150", shape: trained, reason: "the program has no option for the GPU, so that is unchecked",
    with: {step: "model.py:BGRL", asked: {dataset: wiki_cs, data_seed: 94050}, free: [graph_encoder_layer, drop_edge_p, feat_mask_p, lr]}}
  - id: 27
    digest: "fbd6f95c9b"
    shape: trained
    with:
      step: model.py:BGRL
      asked: {dataset: coauthor_cs, graph_encoder_layer: [3], drop_edge_p: [0, 0.5], feat_mask_p: [0.5, 0.8],
        data_seed: 94050, weights_dir: ../weights}
  - {id: 28, digest: "9f8ebcad4b", shape: trained, with: {entry: train.py, step: "train.py:GAT", asked: {dataset: pubmed}}}
  - {id: 29, digest: "610b6ed2de", shape: trained,
    with: {step: "model.py:CAREGNN", times: 2, asked: {dataset: amazon, lr: 0.005, weight_decay: 0.001}, free: [early_stop]}}
  - id: 30
    digest: "a460ddd83d"
    shape: trained
    with: {step: "model.py:CAREGNN", times: 2, asked: {dataset: amazon, gpu: 7, step_size: 0.01}, free: [early_stop]}
    reason: *other_gpu
    arguments: {gpu: 7}
    reference: python main.py --step_size 0.01 --gpu 7 --dataset amazon
