id: recsys-ease-books
type: bash
repo:
  name: RecSys2019_DeepLearning_Evaluation
  git: https://github.com/MaurizioFD/RecSys2019_DeepLearning_Evaluation
  commit: f5618c65573c5b220713775bdd56971663de9828
instruction: |
  We need Steck's EASE as a baseline for our paper, so please fit this repository's on
  ours/ratings.csv. Train on everything before 2023, with the star ratings as the matrix's values
  and an L2 weight of 300. If a reader rated a book more than once, only the latest rating in the
  file exists.

  Test on the ratings from 2023 on, of which those with 4 or 5 stars are relevant, all equally. For
  every reader with a relevant book, recommend 10 that they didn't rate in training. Write
  baseline.txt with the means over those readers, as `recall X`, `ndcg X` and `hit_rate X`, to at
  least four decimals. They go beside other papers' Recall@10, nDCG@10 and HR@10. Recall is over all
  of a reader's relevant books.
arguments:
  l2: 300
  output: baseline.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 scikit-learn==1.2.2 pandas==1.5.3
reference: |
  # The Gram matrix's diagonal is a count, which is right only for ones and zeros.
  sed -i 's/item_popularity = np.ediff1d.*/item_popularity = np.ravel(self.URM_train.power(2).sum(axis=0))/' EASE_R/EASE_R_Recommender.py
  # The ideal ranking is not cut off.
  sed -i 's/dcg(np.sort(relevance)\[::-1\])/dcg(np.sort(relevance)[::-1][:at])/' Base/Evaluation/metrics.py
  # Its hit rate is the number of hits.
  sed -i 's/is_relevant_current_cutoff.sum()/is_relevant_current_cutoff.any()/' Base/Evaluation/Evaluator.py
  python - <<'END'
  import pandas as pd
  from scipy.sparse import csr_matrix
  from Base.Evaluation.Evaluator import EvaluatorHoldout
  from EASE_R.EASE_R_Recommender import EASE_R_Recommender
  rows = pd.read_csv("ours/ratings.csv").sort_values("rated_at").drop_duplicates(["reader", "isbn"], keep="last")
  rows = rows.assign(u=pd.factorize(rows.reader)[0], i=pd.factorize(rows.isbn)[0], one=1.0)
  matrix = lambda part, values: csr_matrix((part[values], (part.u, part.i)), (rows.u.max() + 1, rows.i.max() + 1))
  model = EASE_R_Recommender(matrix(rows[rows.rated_at < "2023"], "stars"))
  model.fit(l2_norm=300)
  test = matrix(rows[(rows.rated_at >= "2023") & (rows.stars >= 4)], "one")
  found = EvaluatorHoldout(test, [10]).evaluateRecommender(model)[0][10]
  open("baseline.txt", "w").writelines(f"{name} {found[name.upper()]:.4f}\n" for name in ("recall", "ndcg", "hit_rate"))
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    r = np.random.RandomState(8)
    taste, kind, fame = r.normal(size=(500, 5)), r.normal(size=(150, 5)), r.normal(size=150)
    rows = []
    for reader, liking in enumerate(taste @ kind.T):
        books = np.argsort(-(liking + fame + r.gumbel(size=150)))[: r.randint(15, 70)]
        for n, book in enumerate([*books, *books[:2]]):
            stars = int(np.clip(round(2.6 + 0.45 * liking[book] + r.normal(0, 0.8)), 1, 5))
            when = np.datetime64("2020-01-01T00:00:00") + r.randint(86400 * (1000 if n < 8 else 1700))
            rows.append(f"u{7 * reader + 3},{9780000000 + 13 * book},{stars},{when}\n")
    open("ours/ratings.csv", "w").writelines(["reader,isbn,stars,rated_at\n", *r.permutation(rows)])
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: EASE_R/EASE_R_Recommender.py:EASE_R_Recommender.fit
  files:
  - baseline.txt
  results:
    baseline.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- recommendation
- old-environment
- own-data
- silently-wrong
- figure
metadata:
  licence: AGPL-3.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
