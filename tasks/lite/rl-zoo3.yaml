- id: rl-zoo3-a2c-acrobot
  repo: &repo
    name: rl-zoo3
    pypi: rl-zoo3==2.9.2
    sha256: a8d3ebddf832b818f094021aafdbcb1e694d45220a7d4141f6212c9e961d71de
  instruction: >
    I need a quick smoke test of the zoo. Train A2C on Acrobot-v1 for 800 steps with seed 11. Keep
    the tuned settings, except for a discount factor of 0.95, and have the zoo store the run and
    the trained agent under runs.
  type: bash
  arguments: {algo: a2c, env: Acrobot-v1, n timesteps: 800, seed: 11, gamma: 0.95, log folder: runs}
  setup: &setup |
    pip install torch==2.13.0
    pip install rl-zoo3==2.9.2 stable-baselines3==2.9.2 sb3-contrib==2.9.2 gymnasium==1.4.0 \
      sb3-team-hf-integration==3.2 huggingface-hub==2.8.0 optuna==5.1.0 shimmy==2.1.0 numpy==2.3.5 \
      pyyaml==6.0.5 pytablewriter==1.2.1 rich==15.0.0 tqdm==4.70.2 cloudpickle==3.1.3
  reference: >-
    python -m rl_zoo3.train --algo a2c --env Acrobot-v1 --n-timesteps 800 --seed 11
    --log-folder runs --hyperparams gamma:0.95
  expect:
    any_of:
      - calls:
          - function: rl_zoo3.exp_manager.ExperimentManager.__init__
            with: {algo: a2c, env_id: Acrobot-v1, seed: 11, n_timesteps: 800}
          - function: rl_zoo3.exp_manager.ExperimentManager._preprocess_hyperparams
            with: {hyperparams: {contains: {gamma: 0.95}}}
          - &learn {function: rl_zoo3.exp_manager.ExperimentManager.learn}
        files: &agent [runs/a2c/Acrobot-v1_*/Acrobot-v1.zip]
        # The settings are compared once they have been read, from whichever file.
        allow: &files {conf_file: anything, config: anything, args.hyperparams: anything}
      # The number of steps may also be given among the hyperparameters.
      - calls:
          - function: rl_zoo3.exp_manager.ExperimentManager.__init__
            with: {algo: a2c, env_id: Acrobot-v1, seed: 11, n_timesteps: &unset {one_of: [-1, 0]}}
          - function: rl_zoo3.exp_manager.ExperimentManager._preprocess_hyperparams
            with: {hyperparams: {contains: {gamma: 0.95, n_timesteps: 800}}}
          - *learn
        files: *agent
        allow: *files
  tags: [reinforcement-learning, stale-readme, flag-in-source]
  metadata: {passage: {file: README.md, lines: [64, 76]}}

- id: rl-zoo3-ppo-long
  repo: *repo
  instruction: >
    Start a full-length PPO run on CartPole-v1 with the zoo's tuned settings, learning-rate
    schedule included, but for 3000000 steps. Have it save a checkpoint every 250000 steps.
  type: bash
  arguments: {algo: ppo, env: CartPole-v1, n timesteps: 3000000, save freq: 250000}
  setup: *setup
  limits: {grade_seconds: 40}
  reference: >-
    python -m rl_zoo3.train --algo ppo --env CartPole-v1 --n-timesteps 3000000 --save-freq 250000
    --num-threads 1
  expect:
    any_of:
      - calls:
          - function: rl_zoo3.exp_manager.ExperimentManager.__init__
            with: {algo: ppo, env_id: CartPole-v1, save_freq: 250000, n_timesteps: 3000000}
          - *learn
        # Each update reads the schedules of the learning rate and of the clip range.
        progress: &updates {function: rl_zoo3.utils.SimpleLinearSchedule.__call__, times: 8}
      - calls:
          - function: rl_zoo3.exp_manager.ExperimentManager.__init__
            with: {algo: ppo, env_id: CartPole-v1, save_freq: 250000, n_timesteps: *unset}
          - function: rl_zoo3.exp_manager.ExperimentManager._preprocess_hyperparams
            with: {hyperparams: {contains: {n_timesteps: 3000000}}}
          - *learn
        progress: *updates
  tags: [reinforcement-learning, stale-readme, flag-in-source, long-training]
  metadata: {passage: {file: README.md, lines: [64, 76]}}
