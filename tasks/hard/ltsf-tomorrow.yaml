id: ltsf-tomorrow
type: bash
repo:
  name: LTSF-Linear
  git: https://github.com/cure-lab/LTSF-Linear
  commit: 0c113668a3b88c4c4ee586b8c5ec3e539c4de5a6
instruction: |
  A colleague trained ours/checkpoint.pth in this repository, on ours/spring.csv, with this command:

  `python run_longExp.py --is_training 1 --model_id grid --model DLinear --individual --data custom
  --root_path ours --data_path spring.csv --features M --enc_in 3 --seq_len 72 --pred_len 24
  --moving_avg 13 --learning_rate 0.005 --train_epochs 3 --itr 1`

  ours/readings.csv is today's export from the same meters. Use that model, as it was trained, to
  forecast the 24 hours after the last reading. Write forecast.txt with just the 24 values of
  `load`, one to a line, in the readings' units and to two decimals.
arguments:
  output: forecast.txt
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1 pandas==1.5.3 scikit-learn==1.2.2 matplotlib==3.7.5
reference: |
  python - <<'END' > forecast.txt
  from types import SimpleNamespace
  import pandas as pd
  import torch
  from data_provider.data_loader import Dataset_Custom
  from models.DLinear import Model
  # --do_predict would fit a new scaler to all of the file that it is given. --moving_avg had no effect on the training.
  scaler = Dataset_Custom("ours", size=[72, 48, 24], features="M", data_path="spring.csv", timeenc=1).scaler
  model = Model(SimpleNamespace(seq_len=72, pred_len=24, individual=True, enc_in=3))
  model.load_state_dict(torch.load("ours/checkpoint.pth"))
  table = pd.read_csv("ours/readings.csv").pivot(index="date", columns="meter", values="value")
  recent = torch.Tensor(scaler.transform(table[["temperature", "load", "price"]].values[-72:]))
  for row in scaler.inverse_transform(model(recent[None])[0].detach().numpy()):
      print("%.2f" % row[1])
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import glob, shutil, subprocess
    import numpy as np
    import pandas as pd
    r = np.random.RandomState(10)
    hour = np.arange(1900)
    day = np.sin(hour * np.pi / 12)
    table = pd.DataFrame({
        "date": pd.date_range("2023-03-01", periods=len(hour), freq="H"),
        "temperature": 8 + hour / 130 + 4 * day + r.normal(0, 1, len(hour)),
        "load": 400 + hour / 9 + (50 + hour / 40) * np.roll(day, 3) + r.normal(0, 15, len(hour)),
        "price": 60 + 12 * day + r.normal(0, 5, len(hour)),
    }).round(2)
    table[:1200].to_csv("ours/spring.csv", index=False)
    table[1000:].melt("date", var_name="meter").sort_values(["date", "meter"], ascending=False).to_csv("ours/readings.csv", index=False)
    subprocess.run("""python run_longExp.py --is_training 1 --model_id grid --model DLinear --individual --data custom
        --root_path ours --data_path spring.csv --features M --enc_in 3 --seq_len 72 --pred_len 24 --moving_avg 13
        --learning_rate 0.005 --train_epochs 3 --itr 1 --num_workers 0""".split(), check=True)
    shutil.copy(*glob.glob("checkpoints/*/checkpoint.pth"), "ours")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: models/DLinear.py:Model.forward
  files:
  - forecast.txt
  results:
    forecast.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- time-series
- own-data
- silently-wrong
- figure
metadata:
  licence: Apache-2.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
