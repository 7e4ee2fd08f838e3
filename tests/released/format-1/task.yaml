format: 1
id: train
repo: {name: fit, path: repo}
path: .
instruction: Fit at a learning rate of 0.5, and save the model as half.txt.
prefix_code: import fit
type: bash
arguments: {lr: 0.5, output: half.txt}
setup: "true"
reference: python fit.py --lr 0.5 --out half.txt
oracle: Run fit.py.
inputs: {notes.txt: notes.txt}
image: default
limits: {grade_seconds: 20, step_seconds: 30, episode_seconds: 300, memory_mb: 1024, disk_mb: 512,
  processes: 64, cpus: 1, gpus: 0}
expect:
  any_of:
    - - entry: fit.py
        options: {--lr: {one_of: [0.5]}, --out: {basename: half.txt}}
        calls: [{function: "fit.py:step", with: {rate: 0.5}}]
        progress: {function: "fit.py:step", times: 1}
        files: [half.txt]
tags: [fixture]
flags: [an-example]
metadata: {anything: [1, 2]}
