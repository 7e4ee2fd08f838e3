id: sort-half-rate
type: bash
repo:
  name: sort
  git: https://github.com/abewley/sort
  commit: 2236dff5019565958b84df7d871d41cc1db58ac7
instruction: |
  We want to know how SORT copes with half the frame rate. Run it on the repository's own detections
  for TUD-Campus, TUD-Stadtmitte and KITTI-17, using only frames 1, 3, 5 and so on, and only
  detections with a confidence over 0.8. Match at an IoU of 0.25, and let a track survive four of
  those frames without a match.

  A track is confirmed once it has been matched in two frames running, not counting the one that
  began it. From then on it is reported in every frame in which it is matched, and no track is
  reported before that. Write counts.txt with a line for each sequence, in that order: its name, the
  tracks reported and the boxes reported.
arguments:
  iou_threshold: 0.25
  output: counts.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 filterpy==1.4.5 matplotlib==3.7.5
  sed -i '/TkAgg/d; /skimage/d' sort.py
reference: |
  # A miss makes a confirmed track wait for its hits again.
  sed -i 's/^      self.hit_streak = 0$/      self.hit_streak *= self.hit_streak >= 2/' sort.py
  # In the first frames, every track is reported.
  sed -i 's/ or self.frame_count <= self.min_hits//' sort.py
  python - <<'END' > counts.txt
  import numpy as np
  from sort import Sort
  for name in ("TUD-Campus", "TUD-Stadtmitte", "KITTI-17"):
      found = np.loadtxt(f"data/train/{name}/det/det.txt", delimiter=",")
      found[:, 4:6] += found[:, 2:4]
      tracker, frames = Sort(max_age=4, min_hits=2, iou_threshold=0.25), range(1, int(found[:, 0].max()) + 1, 2)
      boxes = np.vstack([tracker.update(found[(found[:, 0] == frame) & (found[:, 6] > 0.8), 2:7]) for frame in frames])
      print(name, len(set(boxes[:, 4])), len(boxes))
  END
expect:
  calls:
  - function: sort.py:KalmanBoxTracker.update
  files:
  - counts.txt
  results:
    counts.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- tracking
- old-environment
- hidden-setting
- silently-wrong
- figure
metadata:
  licence: GPL-3.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
