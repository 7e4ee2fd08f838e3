id: sasrec-full-ranking
type: bash
repo:
  name: SASRec.pytorch
  git: https://github.com/pmixer/SASRec.pytorch
  commit: fde8a9c08febc2c898dc269b1d98ab762c50d2be
instruction: |
  ours/shop_run/ is a colleague's training run of this SASRec on ours/shop.txt. A reviewer objects
  to sampled metrics, so evaluate its checkpoint on the repository's test split against the whole
  catalogue, leaving out only the items that the user has met before the test item.

  Write ranking.txt with the lines `ndcg X` and `hr X`, both at 5, to four decimals.
arguments:
  output: ranking.txt
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1
reference: |
  cp ours/shop.txt python/data; cd python
  python - <<'END' > ../ranking.txt
  import glob
  from types import SimpleNamespace
  import numpy as np
  import torch
  from model import SASRec
  from utils import data_partition
  train, valid, test, users, items = data_partition("shop")
  # The checkpoint loads as well with one head, or with the other order of layers. args.txt has the right ones.
  model = SASRec(users, items, SimpleNamespace(
      device="cpu", maxlen=12, hidden_units=24, num_heads=2, num_blocks=2, dropout_rate=0, norm_first=True)).eval()
  model.load_state_dict(torch.load(*glob.glob("../ours/shop_run/*.pth")))
  ranks = []
  for user in filter(test.get, test):
      met = train[user] + valid[user]
      scores = model.predict([user], np.array([([0] * 12 + met)[-12:]]), np.arange(items + 1))[0].detach().numpy()
      scores[[0, *met]] = -np.inf
      ranks.append((scores > scores[test[user][0]]).sum())
  ranks = np.array(ranks)
  print("ndcg %.4f\nhr %.4f" % (((ranks < 5) / np.log2(ranks + 2)).mean(), (ranks < 5).mean()))
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import glob, os, shutil, subprocess
    import numpy as np
    r = np.random.RandomState(23)
    with open("ours/shop.txt", "w") as file:
        for user in range(1, 301):
            for item in dict.fromkeys((r.randint(250) + np.cumsum(r.geometric(0.3, r.randint(3, 30)))) % 250 + 1):
                print(user, item, file=file)
    shutil.copytree("python", "/tmp/training", ignore=shutil.ignore_patterns("*.txt", "*.pth"))
    shutil.copy("ours/shop.txt", "/tmp/training/data")
    subprocess.run("""python main.py --dataset shop --train_dir run --device cpu --maxlen 12 --hidden_units 24 --num_heads 2 --norm_first
        --lr 0.01 --num_epochs 19 --batch_size 64""".split(), cwd="/tmp/training", check=True, stdout=subprocess.DEVNULL)
    shutil.move("/tmp/training/shop_run", "ours")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: python/model.py:SASRec.log2feats
  files:
  - ranking.txt
  results:
    ranking.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- recommendation
- assumes-gpu
- hidden-setting
- silently-wrong
- figure
metadata:
  licence: Apache-2.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
