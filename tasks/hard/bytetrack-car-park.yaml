id: bytetrack-car-park
type: bash
repo:
  name: ByteTrack
  git: https://github.com/ifzhang/ByteTrack
  commit: d1bf0191adff59bc8fcfeaa0b33d3d1642552a99
instruction: |
  ours/detections.json has our own detector's boxes for a car park video at 10 frames a second, in
  COCO's results format, where `image_id` is the frame. Link the cars, which are category 3, with
  this repository's BYTE tracker.

  A score of 0.5 or more is a high one, and such a box may start a track. Boxes from 0.25 up go to
  the second association, and the rest are dropped. A lost track is kept for two seconds. Then use
  the repository's interpolation to fill every gap of up to 14 missing frames.

  Write cars.txt with a line for each track that the tracker reports: its first frame, its last
  frame and its number of boxes. Sort by the first frame.
arguments:
  output: cars.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 opencv-python-headless==4.8.1.78 lap==0.5.12 cython==0.29.37 setuptools==69.5.1 wheel==0.43.0
  pip install --no-build-isolation cython-bbox==0.1.3
  echo > yolox/__init__.py
  sed -i '/^import torch/d' yolox/tracker/byte_tracker.py
  sed -i '/^import motmetrics/d; /^from yolox/d' tools/interpolation.py
reference: |
  # A new track needs 0.1 more than the threshold.
  sed -i 's/args.track_thresh + 0.1/args.track_thresh/' yolox/tracker/byte_tracker.py
  # A score that equals the threshold is neither high nor low.
  sed -i 's/scores > self.args.track_thresh/scores >= self.args.track_thresh/' yolox/tracker/byte_tracker.py
  # The lower threshold is a constant.
  sed -i 's/scores > 0.1/scores >= 0.25/' yolox/tracker/byte_tracker.py
  mkdir -p linked filled
  python - <<'END'
  import json
  from types import SimpleNamespace
  import numpy as np
  from tools.interpolation import dti
  from yolox.tracker.byte_tracker import BYTETracker
  cars = [one for one in json.load(open("ours/detections.json")) if one["category_id"] == 3]
  # The buffer is counted at 30 frames a second, whatever the video's rate.
  tracker = BYTETracker(SimpleNamespace(track_thresh=0.5, track_buffer=60, match_thresh=0.8, mot20=False), frame_rate=10)
  with open("linked/video.txt", "w") as file:
      for frame in range(1, cars[-1]["image_id"] + 1):
          boxes = np.reshape([[*one["bbox"], one["score"]] for one in cars if one["image_id"] == frame], (-1, 5))
          boxes[:, 2:4] += boxes[:, :2]
          for track in tracker.update(boxes, (1, 1), (1, 1)):
              print(frame, track.track_id, *track.tlwh, track.score, -1, -1, -1, sep=",", file=file)
  # It skips short tracks, and fills gaps of up to two frames fewer than it is told.
  dti("linked", "filled", n_min=0, n_dti=16)
  END
  awk -F, '!n[$2]++ {first[$2] = $1} {last[$2] = $1} END {for (t in n) print first[t], last[t], n[t]}' filled/video.txt | sort -n > cars.txt
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import json
    import numpy as np
    r = np.random.RandomState(5)
    found = []
    for n in range(16):
        start, length = 3 + 19 * n + r.randint(8) + 70 * (n > 11), 20 if n == 6 else r.randint(70, 90)
        hidden, best = [0, 14, 17, 4, 29][n % 5] if n != 6 else 3, 0.58 if n % 4 == 2 else 0.95
        for age in (age for age in range(length) if not 12 <= age < 12 + hidden):
            score = round(r.uniform(0.52, best), 2)
            if age > length - 7:
                score = [0.45, 0.4, 0.31, 0.27, 0.2, 0.14][age - length + 6]
            if n % 3 == 1 and age < 2:
                score = 0.5
            box = np.array([40 + 460 * (n % 4) + age, 30 + 250 * (n // 4), 180, 90]) + r.normal(0, 0.7, 4)
            kind = 1 if n == 9 else 3
            found.append({"image_id": int(start + age), "category_id": kind, "bbox": box.round(1).tolist(), "score": score})
    json.dump(sorted(found, key=lambda one: one["image_id"]), open("ours/detections.json", "w"))
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: yolox/tracker/byte_tracker.py:BYTETracker.update
  files:
  - cars.txt
  results:
    cars.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- tracking
- old-environment
- own-data
- hidden-setting
- pipeline
- silently-wrong
- figure
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
