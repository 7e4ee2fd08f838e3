id: tide-shelves
type: bash
repo:
  name: tide
  git: https://github.com/dbolya/tide
  commit: 49a5d2a4aeb56795e93a3ed7cc7e6d25757bb4c1
instruction: |
  Break down our shelf detector's errors with TIDE. ours/labels/ and ours/predictions/ have a file
  in YOLO's format for each of the 640 x 480 pictures in ours/pictures.txt, unless it would be
  empty; a prediction ends with its score. In the labels, class 9 is not a product, but marks a
  blurred region in which unmatched detections of any class are ignored.

  Use an IoU of 0.6 for a match and 0.2 for the background, and keep each picture's best 300
  detections. The mAP is the mean over the classes that occur in the labels. Write errors.txt with
  the line `mAP X` and then the six main errors' dAP, as `Cls X`, `Loc X`, `Both X`, `Dupe X`, `Bkg
  X` and `Miss X`, in points and to three decimals.
arguments:
  output: errors.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 opencv-python-headless==4.8.1.78 pandas==1.5.3 matplotlib==3.7.5 seaborn==0.12.2 pycocotools==2.0.7 appdirs==1.4.4
reference: |
  # A class that is only ever predicted counts, with an AP of 0.
  sed -i 's/for x in self.objs.values() if not x.is_empty()/for x in self.objs.values() if x.num_gt_positives/' tidecv/ap.py
  python - <<'END'
  import os
  from tidecv import TIDE, Data
  # Only the ground truth's limit is read.
  truth, found = Data("truth", max_dets=300), Data("found")
  def read(path):
      for line in open(path) if os.path.exists(path) else ():
          kind, x, y, w, h, *score = map(float, line.split())
          yield int(kind), [(x - w / 2) * 640, (y - h / 2) * 480, w * 640, h * 480], score
  for n, picture in enumerate(open("ours/pictures.txt").read().split()):
      # A picture with no objects is skipped unless it is added.
      truth.add_image(n, picture)
      for kind, box, _ in read(f"ours/labels/{picture[:-4]}.txt"):
          truth.add_ignore_region(n, -1, box) if kind == 9 else truth.add_ground_truth(n, kind, box)
      for kind, box, [score] in read(f"ours/predictions/{picture[:-4]}.txt"):
          found.add_detection(n, kind, score, box)
  tide = TIDE(pos_threshold=0.6, background_threshold=0.2)
  figures = {"mAP": tide.evaluate(truth, found).ap, **tide.get_main_errors()["found"]}
  open("errors.txt", "w").writelines(f"{name} {value:.3f}\n" for name, value in figures.items())
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import os
    import numpy as np
    r = np.random.RandomState(6)
    names = [f"shelf_{n:02}" for n in range(30)]
    open("ours/pictures.txt", "w").write("".join(f"{name}.jpg\n" for name in names))
    for n, name in enumerate(names):
        cells = r.permutation(192)[: 150 if n % 10 == 4 else 0 if n % 6 == 0 else 15]
        labels = [[r.randint(4), (c % 16 + 0.5) / 16, (c // 16 + 0.5) / 16, 0.05, 0.055] for c in cells]
        found = []
        for kind, *box in labels * 2:
            if r.rand() < (0.85 if len(found) < 0.8 * len(labels) else 0.15):
                shift = r.normal(0, r.choice([0.002, 0.002, 0.009]), 4) * [1, 1, 0.3, 0.3]
                found.append([kind if r.rand() < 0.88 else r.randint(5), *(box + shift), r.uniform(0.2, 1)])
        found += [[r.randint(5), r.uniform(0.1, 0.9), r.uniform(0.8, 0.95), 0.05, 0.055, r.uniform(0.05, 0.9)] for _ in range(4)]
        labels += [[9, 0.5, 0.88, 0.98, 0.23]] * (n % 3 == 1)
        for folder, rows in {"labels": labels, "predictions": found * (n != 7)}.items():
            os.makedirs(f"ours/{folder}", exist_ok=True)
            if rows:
                np.savetxt(f"ours/{folder}/{name}.txt", rows, ["%d"] + ["%.6f"] * (len(rows[0]) - 1))
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: tidecv.quantify.TIDERun.fix_errors
  files:
  - errors.txt
  results:
    errors.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- vision
- own-data
- hidden-setting
- silently-wrong
- figure
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
