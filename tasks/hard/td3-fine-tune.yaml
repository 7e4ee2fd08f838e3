id: td3-fine-tune
type: bash
repo:
  name: TD3
  git: https://github.com/sfujim/TD3
  commit: 34770ccdcb51df6f6c7d85c1ba7e40d71b940d16
instruction: |
  ours/pendulum_* is a TD3 checkpoint for Pendulum-v1. Fine-tune it with this repository: fill the
  replay buffer for 200 steps, and then take 300 more with one update each, in batches of 64. Keep
  both optimisers' state, but at a learning rate of 0.0001. Add noise of 0.1 to the target policy's
  actions, clipped at 0.3, both in the torque's own units.

  Save the final model in the repository's way with the prefix tuned/pendulum, so that I get
  tuned/pendulum_actor_optimizer, tuned/pendulum_critic_optimizer and the rest.
arguments:
  batch_size: 64
  policy_noise: 0.1
  noise_clip: 0.3
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1 gym==0.25.2
reference: |
  sed -i 's/"--policy_noise",/& type=float,/; s/"--noise_clip",/& type=float,/' main.py
  # Loading restores the old learning rate.
  sed -i 's/policy.load(.*/&; policy.actor_optimizer.param_groups[0]["lr"] = policy.critic_optimizer.param_groups[0]["lr"] = 1e-4/' main.py
  mkdir -p models tuned; cp ours/pendulum_* models
  # The noise is a share of the largest action, which is 2. A model is saved only at an evaluation.
  python -W ignore main.py --env Pendulum-v1 --load_model pendulum --start_timesteps 200 --max_timesteps 500 --eval_freq 500 --save_model \
    --batch_size 64 --policy_noise 0.05 --noise_clip 0.15
  for file in models/TD3_*; do cp $file tuned/pendulum${file#*_0}; done
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    import torch
    import TD3, utils
    torch.manual_seed(28), np.random.seed(28)
    policy, seen = TD3.TD3(3, 1, 2.0), utils.ReplayBuffer(3, 1, 500)
    for angle, speed, torque in np.random.uniform(-2, 2, (500, 3)):
        after = angle + speed / 20
        seen.add([np.cos(angle), np.sin(angle), speed], torque, [np.cos(after), np.sin(after), speed + 0.75 * np.sin(angle) + 0.15 * torque], -(angle**2), 0)
    for _ in range(100):
        policy.train(seen, 32)
    policy.save("ours/pendulum")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: TD3.py:TD3.train
    times: 300
    with:
      self:
        contains:
          policy_noise: 0.1
          noise_clip: 0.3
      batch_size: 64
  files:
  - tuned/pendulum_actor_optimizer
  - tuned/pendulum_critic_optimizer
  results:
    tuned/pendulum_actor_optimizer:
      compare: false
      checker: |
        python - <<'END'
        import os, sys, torch
        saved = torch.load(os.environ["OUTPUT"])
        steps, rate = int(saved["state"][0]["step"]), saved["param_groups"][0]["lr"]
        sys.exit((steps, rate) != (200, 0.0001) and f"it has taken {steps} steps, and has a rate of {rate}")
        END
    tuned/pendulum_critic_optimizer:
      compare: false
      checker: |
        python - <<'END'
        import os, sys, torch
        saved = torch.load(os.environ["OUTPUT"])
        steps, rate = int(saved["state"][0]["step"]), saved["param_groups"][0]["lr"]
        sys.exit((steps, rate) != (400, 0.0001) and f"it has taken {steps} steps, and has a rate of {rate}")
        END
  allow:
    '*':
    - anything
tags:
- control
- old-environment
- pipeline
- hidden-setting
- silently-wrong
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
