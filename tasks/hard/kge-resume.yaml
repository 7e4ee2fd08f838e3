id: kge-resume
type: bash
repo:
  name: KnowledgeGraphEmbedding
  git: https://github.com/DeepGraphLearning/KnowledgeGraphEmbedding
  commit: 2e440e0f9c687314d5ff67ead68ce985dc446e3a
instruction: |
  ours/rotate/ is a finished RotatE run on the graph in ours/graph/. Continue it from its checkpoint
  for exactly 200 more updates, at a constant learning rate of 0.002. Keep the optimiser's state,
  and every other setting of the original training. Save the result in the repository's format in
  the folder continued/, so that I get continued/checkpoint, and leave the original as it is.
arguments:
  learning_rate: 0.002
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1 scikit-learn==1.2.2
reference: |
  # The checkpoint's rate replaces the option's.
  sed -i "s/^ *optimizer.load_state_dict(checkpoint\['optimizer_state_dict'\])$/&; optimizer.param_groups[0]['lr'] = current_learning_rate = args.learning_rate/" codes/run.py
  # Its schedule would cut the rate and reset the optimiser at step 450.
  sed -i "s/= checkpoint\['warm_up_steps'\]/= args.max_steps/" codes/run.py
  # The last step is taken again, and few of the settings are restored.
  python codes/run.py --do_train -init ours/rotate -save continued --max_steps 499 --learning_rate 0.002 \
    -g 6 -n 12 -b 16 -adv -a 0.5 --uni_weight -cpu 2
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import os, random, subprocess
    random.seed(11)
    os.mkdir("ours/graph")
    facts = sorted({(h, n, (h * (n + 2) + random.randrange(3)) % 90) for h in range(90) for n in range(4) for _ in range(2)})
    random.shuffle(facts)
    for name, part in {"train": facts[80:], "valid": facts[:40], "test": facts[40:80]}.items():
        open(f"ours/graph/{name}.txt", "w").writelines(f"e{h}\tr{n}\te{t}\n" for h, n, t in part)
    open("ours/graph/entities.dict", "w").writelines(f"{n}\te{n}\n" for n in range(90))
    open("ours/graph/relations.dict", "w").writelines(f"{n}\tr{n}\n" for n in range(4))
    subprocess.run("""python codes/run.py --do_train --data_path ours/graph --model RotatE -de -d 16 -g 6 -n 12 -b 16
        -adv -a 0.5 --uni_weight -lr 0.01 --max_steps 300 -cpu 2 -save ours/rotate""".split(), check=True)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
- calls:
  - function: codes/dataloader.py:TrainDataset
    with:
      negative_sample_size: 12
  allow:
    '*':
    - anything
- calls:
  - function: codes/model.py:KGEModel.train_step
    times: 200
    with:
      args:
        contains:
          batch_size: 16
          negative_adversarial_sampling: true
          adversarial_temperature: 0.5
          uni_weight: true
  files:
  - continued/checkpoint
  results:
    continued/checkpoint:
      compare: false
      checker: |
        python - <<'END'
        import os, sys, torch
        old, new = (torch.load(path)["optimizer_state_dict"] for path in ("ours/rotate/checkpoint", os.environ["OUTPUT"]))
        steps, rate = int(new["state"][0]["step"] - old["state"][0]["step"]), new["param_groups"][0]["lr"]
        sys.exit((steps, rate) != (200, 0.002) and f"its optimiser is {steps} steps on, at a rate of {rate}")
        END
  allow:
    '*':
    - anything
tags:
- graphs
- pipeline
- hidden-setting
- silently-wrong
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
