defaults:
  max_steps: 100
  limits: {episode_seconds: 3600, grade_seconds: 120}
