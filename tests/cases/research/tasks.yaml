# Model-written tasks with derived checks, on real research code and generated stand-in data.
- id: nanogpt
  repo: {name: nanoGPT, git: "https://github.com/karpathy/nanoGPT", commit: 3adf61e154c3fe3fca428ad6bc3818b27a3b8291}
  instruction: >
    On the CPU and without compiling, train on the shakespeare_char data for 20 iterations: 2 layers, 4
    heads, embeddings of 32, blocks of 16, batches of 6, and no gradient accumulation beyond 1 step.
    Evaluate on 5 batches every 10 iterations, and leave the checkpoint in out/ckpt.pt.
  arguments:
    {dataset: shakespeare_char, max iters: 20, n layer: 2, n head: 4, n embd: 32, block size: 16, batch size: 6,
     gradient accumulation steps: 1, eval iters: 5, eval interval: 10}
  setup: |
    pip install torch==2.13.0 numpy==2.3.5
    python - <<'END'
    import pickle, numpy
    for seed, name in enumerate(("train", "val")):
        numpy.random.default_rng(seed).integers(0, 65, 5000).astype("uint16").tofile(f"data/shakespeare_char/{name}.bin")
    pickle.dump({"vocab_size": 65}, open("data/shakespeare_char/meta.pkl", "wb"))
    END
  reference: >-
    python train.py --dataset=shakespeare_char --device=cpu --compile=False --max_iters=20 --n_layer=2 --n_head=4
    --n_embd=32 --block_size=16 --batch_size=6 --gradient_accumulation_steps=1 --eval_iters=5 --eval_interval=10

- id: kmeans
  repo: {name: ML-From-Scratch, git: "https://github.com/eriklindernoren/ML-From-Scratch", commit: a2806c6732eee8d27762edd6d864e0c179d8e9e8}
  type: python
  instruction: Cluster data/shops.csv into 3 groups with the k-means here, in at most 50 iterations, and write the labels to labels.txt.
  arguments: {data: data/shops.csv, k: 3, max iterations: 50, output: labels.txt}
  inputs: {data/shops.csv: inputs/shops.csv}
  setup: pip install numpy==2.3.5 scikit-learn==1.8.0 matplotlib==3.11.2 progressbar33==2.4 terminaltables==3.1.10
  reference: |
    import numpy as np
    from mlfromscratch.unsupervised_learning import KMeans
    labels = KMeans(k=3, max_iterations=50).predict(np.loadtxt("data/shops.csv", delimiter=","))
    np.savetxt("labels.txt", labels, fmt="%d")
