id: trackeval-cyclists
type: bash
repo:
  name: TrackEval
  git: https://github.com/JonathonLuiten/TrackEval
  commit: 12c8791b303e0a0b50f753af204249e622d0281a
instruction: |
  Score our cyclist tracker with TrackEval, over both videos together. ours/labels.csv is the ground
  truth, and ours/tracker.csv is the tracker's output, which has nothing at all for the frames that
  the camera dropped.

  Only the label `cyclist` is to be tracked. Treat `parked_bike` as MOTChallenge treats its
  distractors. Our boxes are loose, so wherever a fixed overlap decides a match, it should be an IoU
  of 0.3.

  Write scores.txt with the lines `HOTA X`, `MOTA X` and `IDF1 X`, as percentages with three
  decimals, then `MT N`, the cyclists who are tracked for at least 80% of their frames, and `Frag
  N`, the times that a cyclist is picked up again after a frame or more without a match.
arguments:
  output: scores.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pandas==1.5.3
reference: |
  # The threshold for distractors is a constant, which --THRESHOLD doesn't reach.
  sed -i 's/matching_scores < 0.5 -/matching_scores < 0.3 -/' trackeval/datasets/mot_challenge_2d_box.py
  # It counts those tracked for more than 80%.
  sed -i 's/np.greater(tracked_ratio/np.greater_equal(tracked_ratio/' trackeval/metrics/clear.py
  # A frame with no output at all interrupts no track.
  sed -i "s/\['CLR_FN'\] += len(gt_ids_t)$/&; prev_timestep_tracker_id[:] = np.nan/" trackeval/metrics/clear.py
  python - <<'END'
  import os
  import pandas as pd
  import trackeval
  from trackeval.metrics import CLEAR, HOTA, Identity
  labels, found = pd.read_csv("ours/labels.csv"), pd.read_csv("ours/tracker.csv")
  labels = labels.assign(frame=labels.frame + 1, id=pd.factorize(labels.object)[0], w=labels.xmax - labels.xmin,
      h=labels.ymax - labels.ymin, one=1, kind=labels.label.map({"cyclist": 1, "parked_bike": 8, "pedestrian": 3}))
  found = found.assign(frame=found.frame + 1, x=found.centre_x - found.width / 2, y=found.centre_y - found.height / 2)
  os.makedirs("mot/trackers/ours/data", exist_ok=True)
  for video, rows in labels.groupby("video"):
      rows[["frame", "id", "xmin", "ymin", "w", "h", "one", "kind"]].to_csv(f"mot/{video}", header=False, index=False)
      rows = found[found.video == video][["frame", "track", "x", "y", "width", "height", "score"]]
      rows.to_csv(f"mot/trackers/ours/data/{video}.txt", header=False, index=False)
  data = trackeval.datasets.MotChallenge2DBox({
      "GT_FOLDER": "mot", "TRACKERS_FOLDER": "mot/trackers", "SKIP_SPLIT_FOL": True,
      "GT_LOC_FORMAT": "{gt_folder}/{seq}", "SEQ_INFO": labels.groupby("video").frame.max().to_dict()})
  metrics = [HOTA(), CLEAR({"THRESHOLD": 0.3}), Identity({"THRESHOLD": 0.3})]
  done = trackeval.Evaluator({"PLOT_CURVES": False}).evaluate([data], metrics)[0]
  hota, clear, identity = map(done["MotChallenge2DBox"]["ours"]["COMBINED_SEQ"]["pedestrian"].get, ["HOTA", "CLEAR", "Identity"])
  with open("scores.txt", "w") as file:
      print(f"HOTA {100 * hota['HOTA'].mean():.3f}\nMOTA {100 * clear['MOTA']:.3f}\nIDF1 {100 * identity['IDF1']:.3f}", file=file)
      print(f"MT {clear['MT']}\nFrag {clear['Frag']:.0f}", file=file)
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    r = np.random.RandomState(3)
    with open("ours/labels.csv", "w") as labels, open("ours/tracker.csv", "w") as tracker:
        print("video,frame,object,label,xmin,ymin,xmax,ymax", file=labels)
        print("video,frame,track,centre_x,centre_y,width,height,score", file=tracker)
        for video in ("bridge", "square"):
            for n in range(12):
                label = ["cyclist", "cyclist", "parked_bike", "cyclist", "pedestrian", "cyclist"][n % 6]
                start, name = 0 if n < 2 else r.randint(100), 10 * n
                frames = range(start, start + 50)
                seen = [frame for frame in frames if frame % 23 != 11]
                seen = set(r.permutation(seen)[: [40, 47, 30, 44, 6, 21][n % 6]])
                for frame in frames:
                    x, y = 50 + (label != "parked_bike") * 4 * (frame - start), 20 + 150 * n
                    print(video, frame, f"obj{n}", label, x, y, x + 60, y + 90, sep=",", file=labels)
                    name += r.rand() < 0.02
                    if frame in seen:
                        box = x + 30 + r.uniform(-24, 24), y + 45 + r.uniform(-8, 8), 60, 90, r.uniform(0.4, 1)
                        print(video, frame, name, *np.round(box, 2), sep=",", file=tracker)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: trackeval.metrics.HOTA.eval_sequence
  files:
  - scores.txt
  results:
    scores.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- tracking
- old-environment
- own-data
- hidden-setting
- silently-wrong
- figure
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
