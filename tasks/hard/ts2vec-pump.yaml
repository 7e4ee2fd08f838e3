id: ts2vec-pump
type: bash
repo:
  name: ts2vec
  git: https://github.com/zhihanyue/ts2vec
  commit: b0088e14a99706c05451316dc6db8d3da9351163
instruction: |
  ours/encoder.pkl is a TS2Vec model of a pump's flow and pressure, in that order, which were
  standardised by the mean and population standard deviation of the first 300 minutes of
  ours/pump.csv. The logger skipped some minutes.

  Score each logged minute as the paper's anomaly detector does, before any adjustment: the L1
  distance between its representations with that minute masked and not masked. The model may see
  only the 6 minutes before it, with missing ones masked. Write alarms.txt with the five highest
  scores, highest first, each as the minute and the score to three decimals.
arguments:
  padding: 6
  output: alarms.txt
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1 pandas==1.5.3
reference: |
  python - <<'END' > alarms.txt
  import pandas as pd
  from ts2vec import TS2Vec
  table = pd.read_csv("ours/pump.csv", index_col=0)[["flow", "pressure"]]
  start = table.loc[:299]
  series = ((table - start.mean()) / start.std(ddof=0)).reindex(range(table.index[-1] + 1)).values[None]
  model = TS2Vec(2, output_dims=24, hidden_dims=16, depth=4, device="cpu")
  model.load("ours/encoder.pkl")
  masked, plain = (model.encode(series, mask, causal=True, sliding_length=1, sliding_padding=6, batch_size=256)[0] for mask in ("mask_last", None))
  for minute, score in pd.Series(abs(masked - plain).sum(1)).nlargest(5).items():
      print(minute, "%.3f" % score)
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    import pandas as pd
    import torch
    from ts2vec import TS2Vec
    torch.manual_seed(29), np.random.seed(29)
    beat = np.sin(np.arange(700) / 6)
    table = pd.DataFrame({"pressure": 3 + 0.4 * np.roll(beat, 4), "flow": 80 + 9 * beat}) * np.random.normal(1, 0.01, (700, 2))
    table.iloc[np.random.randint(320, 700, 7)] *= np.random.uniform(1.15, 1.3, (7, 2))
    table = table[np.random.rand(700) > 0.08].round(3)
    table.to_csv("ours/pump.csv", index_label="minute")
    start = table.loc[:299, ["flow", "pressure"]]
    model = TS2Vec(2, output_dims=24, hidden_dims=16, depth=4, device="cpu")
    model.fit(((start - start.mean()) / start.std(ddof=0)).reindex(range(300)).values.reshape(6, 50, 2), n_iters=20)
    for weight in model.net.module.feature_extractor.parameters():
        weight.data *= 2
    model.save("ours/encoder.pkl")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: models/encoder.py:TSEncoder.forward
  files:
  - alarms.txt
  results:
    alarms.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- time-series
- assumes-gpu
- own-data
- figure
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
