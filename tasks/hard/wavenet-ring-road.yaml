id: wavenet-ring-road
type: bash
repo:
  name: Graph-WaveNet
  git: https://github.com/nnzhan/Graph-WaveNet
  commit: 6b162e80c59a1d494809252eca055cff93dc66b1
instruction: |
  ours/best.pth is a Graph WaveNet that a colleague trained on the speeds in ours/speeds.csv,
  prepared with the repository's script and its defaults. The options were `--adjdata ours/adj.pkl
  --adjtype symnadj --gcn_bool --addaptadj --num_nodes 12 --nhid 4`. She had the sensors in that
  graph's order, and filled the missing readings, which are empty cells, with 0.

  She has left, and we need its errors on the test split. Write horizons.txt with a line for each of
  15, 30 and 60 minutes ahead: the minutes, and the masked MAE and RMSE to three decimals.
arguments:
  output: horizons.txt
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1 pandas==1.5.3 matplotlib==3.7.5
  sed -i 's/nn.Conv1d/nn.Conv2d/' model.py
reference: |
  mkdir -p windows
  python - <<'END' | tail -n 3 > horizons.txt
  import pandas as pd
  import torch
  import generate_training_data as prepare, util
  from model import gwnet
  names, _, roads = util.load_adj("ours/adj.pkl", "symnadj")
  # The columns must be in the graph's order.
  pd.read_hdf = lambda path: pd.read_csv(path, index_col=0, parse_dates=True)[names].fillna(0)
  prepare.generate_train_val_test(prepare.argparse.Namespace(
      output_dir="windows", traffic_df_filename="ours/speeds.csv", seq_length_x=12, seq_length_y=12, y_start=1, dow=False))
  data = util.load_dataset("windows", 64, 64, 64)
  # test.py ignores --nhid, and needs a hundred sensors.
  model = gwnet("cpu", 12, supports=[torch.tensor(roads[0])], residual_channels=4, dilation_channels=4, skip_channels=32, end_channels=64).eval()
  model.load_state_dict(torch.load("ours/best.pth"))
  guess = data["scaler"].inverse_transform(model(torch.Tensor(data["x_test"]).transpose(1, 3))[..., 0])
  for step in (3, 6, 12):
      mae, _, rmse = util.metric(guess[:, step - 1], torch.Tensor(data["y_test"])[:, step - 1, :, 0])
      print(5 * step, "%.3f %.3f" % (mae, rmse))
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import glob, os, pickle, shutil, subprocess
    import numpy as np
    import pandas as pd
    import generate_training_data as prepare
    r, step = np.random.RandomState(24), np.arange(700)
    names = [str(n) for n in r.randint(400000, 410000, 12)]
    speeds = 58 - 25 * np.sin(step[:, None] * np.pi / 144 + np.arange(12) / 5) ** 8 + r.normal(0, 2, (700, 12))
    table = pd.DataFrame(speeds.round(1), pd.date_range("2021-06-01", periods=700, freq="5min", name="time"), names).mask(r.rand(700, 12) < 0.03)
    table.sort_index(axis=1).to_csv("ours/speeds.csv")
    roads = (np.eye(12) + np.eye(12, k=1) * r.uniform(0.3, 1, 12) + 0.2 * np.eye(12, k=-2)).astype("float32")
    pickle.dump((names, {name: n for n, name in enumerate(names)}, roads), open("ours/adj.pkl", "wb"))
    os.mkdir("/tmp/data")
    pd.read_hdf = lambda _: table.fillna(0)
    prepare.generate_train_val_test(prepare.argparse.Namespace(
        output_dir="/tmp/data", traffic_df_filename="", seq_length_x=12, seq_length_y=12, y_start=1, dow=False))
    subprocess.run("""python train.py --device cpu --data /tmp/data --adjdata ours/adj.pkl --adjtype symnadj --gcn_bool --addaptadj
        --num_nodes 12 --nhid 4 --epochs 4 --learning_rate 0.01 --save /tmp/model""".split(), check=True)
    shutil.copy(*glob.glob("/tmp/model_exp*"), "ours/best.pth")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: model.py:gwnet.forward
  files:
  - horizons.txt
  results:
    horizons.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- time-series
- old-environment
- assumes-gpu
- own-data
- pipeline
- figure
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
