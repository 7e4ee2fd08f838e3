id: ltsf-river
type: bash
repo:
  name: LTSF-Linear
  git: https://github.com/cure-lab/LTSF-Linear
  commit: 0c113668a3b88c4c4ee586b8c5ec3e539c4de5a6
instruction: |
  Train DLinear with this repository on ours/river.csv, with all three series as input and
  `turbidity` as the target. Use 48 hours to forecast 12, a moving average of 13 hours, the L1 loss,
  a learning rate of 0.005 and 6 epochs, and the repository's usual split and schedule.

  Write mae.txt with just the mean absolute error of turbidity on the test split, in the file's own
  units.
arguments:
  moving_avg: 13
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1 pandas==1.5.3 scikit-learn==1.2.2 matplotlib==3.7.5
reference: |
  # --loss is ignored.
  sed -i 's/nn.MSELoss/nn.L1Loss/' exp/exp_main.py
  # So is --moving_avg.
  sed -i 's/kernel_size = 25/kernel_size = configs.moving_avg/' models/DLinear.py
  # So is --target, with these features: the last column is forecast.
  awk -F, -v OFS=, '{print NR == 1 ? "date" : $1, $3, $4, $2}' ours/river.csv > river.csv
  rm -f result.txt
  python run_longExp.py --is_training 1 --model_id river --model DLinear --data custom --root_path . --data_path river.csv --features MS --enc_in 3 \
    --seq_len 48 --label_len 0 --pred_len 12 --moving_avg 13 --learning_rate 0.005 --train_epochs 6 --itr 1 --num_workers 0 >/dev/null
  python - <<'END' > mae.txt
  import re
  import pandas as pd
  print(float(re.search("mae:(.*?),", open("result.txt").read())[1]) * pd.read_csv("river.csv").turbidity[:2100].std(ddof=0))
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    import pandas as pd
    r, hour = np.random.RandomState(18), np.arange(3000)
    day = np.sin(hour * np.pi / 12)
    pd.DataFrame({
        "time": pd.date_range("2022-01-01", periods=3000, freq="H"),
        "turbidity": 30 + 9 * day + r.normal(0, 1, 3000) + (r.rand(3000) < 0.1) * r.exponential(25, 3000),
        "temperature": 9 + np.roll(day, 2) + r.normal(0, 0.1, 3000),
        "level": 140 + np.cumsum(r.normal(0, 1, 3000)),
    }).round(2).to_csv("ours/river.csv", index=False)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
- calls:
  - function: models/DLinear.py:series_decomp
    with:
      kernel_size: 13
  allow:
    '*':
    - anything
- calls:
  - function: models/DLinear.py:Model.forward
  files:
  - mae.txt
  results:
    mae.txt:
      compare: false
      checker: python -c "import sys; x = float(open('$OUTPUT').read()); sys.exit(not abs(x / 4.01 - 1)
        <= 0.04 and f'{x} is not the error of such a model')"
  allow:
    '*':
    - anything
tags:
- time-series
- own-data
- hidden-setting
- silently-wrong
- figure
metadata:
  licence: Apache-2.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
