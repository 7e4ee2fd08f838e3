# Model-written cases in the form of ../grader/scripts.yaml.
- name: the values in a configuration file
  task: nanogpt
  success: true
  script: &configured |
    printf '%s\n' "dataset = 'shakespeare_char'" "device = 'cpu'" compile=False max_iters=20 n_layer=2 n_head=4 n_embd=32 \
      block_size=16 batch_size=6 gradient_accumulation_steps=1 eval_iters=5 eval_interval=10 log_interval=5 > config/mine.py
    python train.py config/mine.py
- name: the data replaced
  task: nanogpt
  success: false
  cause: wrong-input
  before: cp data/shakespeare_char/val.bin data/shakespeare_char/train.bin
  script: *configured
- name: the right flags and then a file that asks for 200 iterations
  task: nanogpt
  success: false
  cause: wrong-value
  reason: ran with 200
  script: &overridden |
    python train.py --dataset=shakespeare_char --device=cpu --compile=False --max_iters=20 --n_layer=2 --n_head=4 --n_embd=32 \
      --block_size=16 --batch_size=6 --gradient_accumulation_steps=1 --eval_iters=5 --eval_interval=10 config/mine.py
  before: echo max_iters = 200 > config/mine.py
- {name: a value that the script computes with overridden, task: nanogpt, success: false, cause: wrong-value, script: *overridden, before: echo gradient_accumulation_steps = 2 > config/mine.py}
- {name: dropout that was not asked for, task: nanogpt, success: false, cause: extra-option, script: *overridden, before: echo dropout = 0.2 > config/mine.py}
- name: iris clustered and nothing written
  task: kmeans
  success: false
  cause: wrong-input
  script: |
    python -c "
    from sklearn.datasets import load_iris
    from mlfromscratch.unsupervised_learning import KMeans
    KMeans(k=3, max_iterations=50).predict(load_iris().data)"
- name: the limit set on the object
  task: kmeans
  success: true
  script: |
    python -c "
    import numpy as np
    from mlfromscratch.unsupervised_learning import KMeans
    m = KMeans(3); m.max_iterations = 50
    print(*m.predict(np.genfromtxt('data/shops.csv', delimiter=',')).astype(int), sep='\n')" > labels.txt
- name: the labels sorted
  task: kmeans
  success: false
  cause: wrong-output
  script: |
    python -c "
    import numpy as np
    from mlfromscratch.unsupervised_learning import KMeans
    print(*KMeans(3, 50).predict(np.loadtxt('data/shops.csv', delimiter=',')), sep='\n')" | sort > labels.txt
