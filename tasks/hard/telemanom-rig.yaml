id: telemanom-rig
type: bash
repo:
  name: telemanom
  git: https://github.com/khundman/telemanom
  commit: 2e6c5b6c3558e7835601519b7bdef37c649bdbdc
instruction: |
  ours/test/ has three channels from our own test rig, and ours/y_hat/ has the predictions that an
  earlier Telemanom run made for them with the default window lengths. Don't train or predict again.
  Redo the thresholding, alike for all channels, with an error buffer of 60 and a pruning threshold
  of 0.1.

  ours/faults.csv lists the true faults, by sample. Write found.txt with a line for each channel, in
  order: its name, the number of faults that some detected range overlaps, the number that none
  does, and the number of detected ranges that overlap no fault.
arguments:
  output: found.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pandas==1.5.3 pyyaml==6.0.2 more-itertools==10.3.0
reference: |
  sed -i 's/np.delete(E_seq, i_to_remove,/np.delete(E_seq, i_to_remove.astype(int),/' telemanom/errors.py
  # It treats one of the paper's channels differently, by its name.
  sed -i "s/if not channel.id == 'C-2':/if True:/" telemanom/errors.py
  mkdir -p data/rig/smoothed_errors
  python - <<'END' > found.txt
  import numpy as np
  import pandas as pd
  from telemanom.channel import Channel
  from telemanom.errors import Errors
  from telemanom.helpers import Config
  config = Config("config.yaml")
  config.error_buffer, config.p = 60, 0.1
  for name, faults in pd.read_csv("ours/faults.csv").groupby("channel"):
      channel = Channel(config, name)
      channel.shape_data(np.load(f"ours/test/{name}.npy"), train=False)
      channel.y_hat = np.load(f"ours/y_hat/{name}.npy")
      errors = Errors(channel, config, "rig")
      errors.process_batches(channel)
      # Its own evaluation credits a range with only the first fault that it overlaps.
      meets = np.array([(faults["first"] <= end) & (faults["last"] >= start) for start, end in errors.E_seq]).reshape(-1, len(faults))
      print(name, meets.any(0).sum(), (~meets.any(0)).sum(), (~meets.any(1)).sum())
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import os
    import numpy as np
    r = np.random.RandomState(16)
    os.mkdir("ours/test"), os.mkdir("ours/y_hat")
    with open("ours/faults.csv", "w") as faults:
        print("channel,first,last", file=faults)
        for channel in ("C-1", "C-2", "C-3"):
            normal = 0.5 * np.sin(np.arange(5000) / r.uniform(20, 40))
            value = normal + r.normal(0, 0.02, 5000)
            for start, size, true in [(1500, 0.4, 1), (1570, 0.4, 1), (2600, 0.01, 1), (3300, 0.45, 0), (4300, 0.45, 1)]:
                start += 40 * int(channel[2])
                value[start : start + 30] += size
                if true:
                    print(channel, start, start + 29, sep=",", file=faults)
            forecast = normal[250:-10].copy()
            forecast[:140] += 0.9 * np.exp(-np.arange(140) / 40)
            np.save(f"ours/test/{channel}.npy", value[:, None])
            np.save(f"ours/y_hat/{channel}.npy", forecast)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: telemanom/errors.py:Errors.process_batches
  files:
  - found.txt
  results:
    found.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- time-series
- old-environment
- own-data
- hidden-setting
- silently-wrong
- figure
metadata:
  licence: BSD-3-Clause
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
