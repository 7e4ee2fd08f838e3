id: rpg-monocular-scale
type: bash
repo:
  name: rpg_trajectory_evaluation
  git: https://github.com/uzh-rpg/rpg_trajectory_evaluation
  commit: 8c8ceec55c5c5094a6494208cfc5f54afe0bbc4d
instruction: |
  I need the absolute errors of our monocular SLAM run from this toolbox, under Python 3.
  ours/poses.txt has the estimate in KITTI's format, a 3 x 4 camera-to-world matrix per line, and
  ours/times.txt has its times. ours/truth.txt is in TUM's format.

  Use only the poses from 5 s to 40 s after the ground truth begins, and align with a similarity
  transform on all of them. Write errors.txt with the lines `translation X` (metres), `rotation X`
  (degrees) and `scale X`, to at least four decimals. Each is an RMSE. The scale error is the
  percentage by which the length of an aligned step, from one pose to the next, differs from the
  true step's.
arguments:
  output: errors.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pyyaml==6.0.2 colorama==0.4.6
reference: |
  # It takes differences of order 0, so it compares distances from the origin, and not steps.
  sed -i -E 's/np.diff\((\w+), 0\)/np.diff(\1, axis=0)/' src/rpg_trajectory_evaluation/compute_trajectory_errors.py
  rm -rf slam; mkdir slam
  cp ours/truth.txt slam/stamped_groundtruth.txt
  PYTHONPATH=src/rpg_trajectory_evaluation python - <<'END'
  import numpy as np
  from scipy.spatial.transform import Rotation
  from trajectory import Trajectory
  poses, start = np.loadtxt("ours/poses.txt").reshape(-1, 3, 4), np.loadtxt("ours/truth.txt")[0, 0]
  rows = np.c_[np.loadtxt("ours/times.txt"), poses[:, :, 3], Rotation.from_matrix(poses[:, :, :3]).as_quat()]
  np.savetxt("slam/stamped_traj_estimate.txt", rows)
  with open("slam/start_end_time.yaml", "w") as file:
      print(f"start_time_sec: {start + 5}\nend_time_sec: {start + 40}", file=file)
  run = Trajectory("slam", align_type="sim3")
  run.compute_absolute_error()
  with open("errors.txt", "w") as file:
      for name, key in {"translation": "trans", "rotation": "rot", "scale": "scale"}.items():
          print(name, "%.6f" % run.abs_errors[f"abs_e_{key}_stats"]["rmse"], file=file)
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    from scipy.spatial.transform import Rotation
    r = np.random.RandomState(2)
    t = np.arange(2500) / 50
    place = np.c_[9 * np.sin(t / 8) + t / 3, 7 * np.sin(t / 5 + 1), 1.5 + 0.6 * np.sin(t / 3)]
    turn = Rotation.from_euler("zyx", np.c_[t / 6, 0.1 * np.sin(t), 0.1 * np.cos(t / 2)])
    np.savetxt("ours/truth.txt", np.c_[1305031100 + t, place, turn.as_quat()], "%.6f")
    frame = Rotation.from_rotvec([0.3, -0.5, 0.2] + np.cumsum(r.normal(0, 0.0006, place.shape), 0))
    scale = 0.31 * np.exp(np.cumsum(r.normal(0, 0.003, (len(t), 1)), 0))
    seen = np.cumsum(scale * frame.apply(np.diff(place, axis=0, prepend=place[:1])), 0)
    np.savetxt("ours/poses.txt", np.dstack([(frame * turn).as_matrix(), seen]).reshape(-1, 12)[2::5], "%.9e")
    np.savetxt("ours/times.txt", 1305031100 + t[2::5], "%.6f")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: src/rpg_trajectory_evaluation/align_trajectory.py:align_umeyama
  files:
  - errors.txt
  results:
    errors.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- robotics
- old-environment
- own-data
- hidden-setting
- silently-wrong
- figure
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
