id: rpg-drone-drift
type: bash
repo:
  name: rpg_trajectory_evaluation
  git: https://github.com/uzh-rpg/rpg_trajectory_evaluation
  commit: 8c8ceec55c5c5094a6494208cfc5f54afe0bbc4d
instruction: |
  Please evaluate our visual-inertial odometry with this toolbox, under Python 3. ours/mocap.csv is
  the ground truth, and ours/vio.txt is the estimate; each has a header. The estimator's timestamps
  are 0.06 s later than the true ones. It lost track for a few seconds in the middle, and wrote
  nothing then.

  Write drift.txt with these two lines, in metres and to at least four decimals:

  `ate X`, the RMSE of the position after aligning by position and yaw on the first 150 poses.

  `rte X`, the mean relative translation error over sub-trajectories of 8 m. Each pose starts one,
  which ends at the pose whose distance along the matched ground truth is nearest to 8 m. Skip a
  start if that misses by the toolbox's usual 20% or more.
arguments:
  length: 8
  output: drift.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pyyaml==6.0.2 colorama==0.4.6
reference: |
  # A start with no end is dropped from a list that is then read by position, so all later pairs are wrong.
  sed -i 's/if best_idx != -1:/if True:/' src/rpg_trajectory_evaluation/trajectory_utils.py
  rm -rf flight; mkdir flight
  printf 'align_type: posyaw\nalign_num_frames: 150\n' > flight/eval_cfg.yaml
  PYTHONPATH=src/rpg_trajectory_evaluation python - <<'END'
  import numpy as np
  from trajectory import Trajectory
  truth, estimate = np.loadtxt("ours/mocap.csv", delimiter=","), np.loadtxt("ours/vio.txt")
  truth[:, 0] /= 1e9
  estimate[:, 0] -= 0.06
  np.savetxt("flight/stamped_groundtruth.txt", truth[:, [0, 1, 2, 3, 5, 6, 7, 4]])
  np.savetxt("flight/stamped_traj_estimate.txt", estimate)
  flight = Trajectory("flight")
  flight.compute_absolute_error()
  flight.compute_relative_error_at_subtraj_len(8)
  [relative] = flight.rel_errors.values()
  with open("drift.txt", "w") as file:
      print("ate %.6f" % flight.abs_errors["abs_e_trans_stats"]["rmse"], file=file)
      print("rte %.6f" % relative["rel_trans_stats"]["mean"], file=file)
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    from scipy.spatial.transform import Rotation
    r = np.random.RandomState(1)
    t = np.arange(3000) / 50
    place = np.c_[9 * np.sin(t / 8) + t / 3, 7 * np.sin(t / 5 + 1), 1.5 + 0.6 * np.sin(t / 3)]
    turn = Rotation.from_euler("zyx", np.c_[t / 6, 0.1 * np.sin(t), 0.1 * np.cos(t / 2)])
    with open("ours/mocap.csv", "w") as file:
        print("#timestamp [ns],x [m],y [m],z [m],qw,qx,qy,qz", file=file)
        for n, (p, q) in enumerate(zip(place, turn.as_quat())):
            print(1600000000 * 10**9 + n * 20000000, *p.round(6), *q[[3, 0, 1, 2]].round(8), sep=",", file=file)
    frame = Rotation.from_euler("z", 0.7 + np.cumsum(r.normal(0, 0.0012, len(t))))
    steps = frame.apply(np.diff(place, axis=0, prepend=place[:1])) + r.normal(0, 0.002, place.shape)
    rows = np.c_[1600000000.06 + t, np.cumsum(steps, 0), (frame * turn).as_quat()]
    np.savetxt("ours/vio.txt", rows[(t < 24) | (t > 29.5)][::5], "%.6f", header="seconds x y z qx qy qz qw")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: src/rpg_trajectory_evaluation/align_trajectory.py:align_umeyama
  files:
  - drift.txt
  results:
    drift.txt:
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
