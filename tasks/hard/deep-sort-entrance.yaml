id: deep-sort-entrance
type: bash
repo:
  name: deep_sort
  git: https://github.com/nwojke/deep_sort
  commit: f08cf1dc470eeb1cd2add1cbf077d95ac6c48aab
instruction: |
  ours/entrance.jsonl has our detector's output for the camera over the shop's entrance, with an
  appearance embedding for each box. Boxes are [left, top, right, bottom], and frames with no
  detection are left out.

  Track the people with Deep SORT. Drop detections with a score under 0.4, and then apply
  non-maximum suppression at an IoU of 0.6. Use a cosine distance of at most 0.3 and a gallery of 20
  embeddings, and keep a lost track for 45 frames.

  Write visits.txt with a line for each confirmed track: its first frame, its last frame, and its
  number of frames. Count only the frames in which the track is confirmed and has a detection of its
  own. Sort by the first frame.
arguments:
  min_confidence: 0.4
  output: visits.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 opencv-python-headless==4.8.1.78
reference: |
  # Its overlap is a share of the weaker box, and not the IoU, so it suppresses a child in front of an adult.
  sed -i 's|(w \* h) / area\[idxs\[:last\]\]$|(w * h) / (area[idxs[:last]] + area[i] - w * h)|' application_util/preprocessing.py
  # It also lists a track in the frame after its last detection.
  sed -i 's/time_since_update > 1/time_since_update > 0/' deep_sort_app.py
  # There is no option for the age.
  sed -i 's/Tracker(metric)/Tracker(metric, max_age=45)/' deep_sort_app.py
  mkdir -p entrance/img1
  python - <<'END'
  import json
  import numpy as np
  frames = map(json.loads, open("ours/entrance.jsonl"))
  np.save("entrance.npy", [
      [frame["frame"], -1, x, y, right - x, bottom - y, one["score"], -1, -1, -1, *one["embedding"]]
      for frame in frames for one in frame["detections"] for x, y, right, bottom in [one["box"]]])
  END
  python deep_sort_app.py --sequence_dir entrance --detection_file entrance.npy --output_file tracks --display False \
    --min_confidence 0.4 --nms_max_overlap 0.6 --max_cosine_distance 0.3 --nn_budget 20 >/dev/null
  awk -F, '!n[$2]++ {first[$2] = $1} {last[$2] = $1} END {for (t in n) print first[t], last[t], n[t]}' tracks | sort -n > visits.txt
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import json
    import numpy as np
    r = np.random.RandomState(0)
    frames = {}
    def see(frame, box, score, look):
        box = [round(float(x + r.normal(0, 0.6)), 1) for x in box]
        look = (look + r.normal(0, 0.08, 16)).round(3).tolist()
        frames.setdefault(int(frame), []).append({"box": box, "score": round(score, 3), "embedding": look})
    for person in range(14):
        start, length = 27 * person + r.randint(9), r.randint(80, 120)
        looks, hidden = r.normal(size=(2, 16)), [0, 5, 38, 0, 60][person % 5]
        for age in range(length):
            x, y = 30 + 270 * (person % 7) + 0.5 * age, 100 + 400 * (person // 7)
            if 15 <= age < 15 + hidden:
                continue
            weak = age > 6 and r.rand() < 0.06
            see(start + age, [x, y, x + 90, y + 240], r.uniform(0.1, 0.38) if weak else r.uniform(0.7, 0.99), looks[0])
            if r.rand() < 0.1 and not weak:
                see(start + age, [x + 3, y + 4, x + 93, y + 242], r.uniform(0.42, 0.6), looks[0])
            if person % 4 == 3 and age > 3:
                see(start + age, [x + 25, y + 120, x + 75, y + 245], r.uniform(0.45, 0.68), looks[1])
    with open("ours/entrance.jsonl", "w") as file:
        for frame in sorted(frames):
            print(json.dumps({"frame": frame, "detections": frames[frame]}), file=file)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: deep_sort.tracker.Tracker.update
  files:
  - visits.txt
  results:
    visits.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- tracking
- own-data
- hidden-setting
- silently-wrong
- figure
metadata:
  licence: GPL-3.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
