id: recsys-rp3-radio
type: bash
repo:
  name: RecSys2019_DeepLearning_Evaluation
  git: https://github.com/MaurizioFD/RecSys2019_DeepLearning_Evaluation
  commit: f5618c65573c5b220713775bdd56971663de9828
instruction: |
  Fit this repository's RP3beta on ours/january.tsv, with alpha 0.7 and beta 0.4, as implicit
  feedback: having played a song is all that counts. Keep every neighbour, and don't normalise the
  similarities.

  Test it on ours/february.tsv, for the listeners of January, with lists of 10 songs that are new to
  them. The songs in ours/withdrawn.txt stay in the training data, but have since left the
  catalogue, so they play no part in the test. A relevant song is one that the listener first played
  in February; skip listeners with none. Write radio.txt with the lines `precision X`, `recall X`
  and `coverage X`, to four decimals. The last is the share of the remaining songs that are in some
  tested listener's list.
arguments:
  alpha: 0.7
  output: radio.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pandas==1.5.3 scikit-learn==1.2.2
reference: |
  python - <<'END'
  import pandas as pd
  from scipy.sparse import csr_matrix
  from Base.Evaluation.Evaluator import EvaluatorHoldout
  from GraphBased.RP3betaRecommender import RP3betaRecommender
  old, new = pd.read_csv("ours/january.tsv", sep="\t"), pd.read_csv("ours/february.tsv", sep="\t")
  gone, listeners, songs = open("ours/withdrawn.txt").read().split(), pd.Index(old.listener.unique()), pd.Index(old.song.unique())
  # implicit=True does nothing without a min_rating, and ignore_items leaves its songs among the relevant ones.
  def matrix(rows):
      places = listeners.get_indexer(rows.listener), songs.get_indexer(rows.song)
      return csr_matrix(([1.0] * len(rows), places), (len(listeners), len(songs)))
  train, test = matrix(old), matrix(new[new.listener.isin(listeners) & ~new.song.isin(gone)])
  model = RP3betaRecommender(train)
  model.fit(alpha=0.7, beta=0.4, topK=len(songs), normalize_similarity=False)
  found = EvaluatorHoldout(1.0 * (test > train), [10], ignore_items=songs.get_indexer(gone)).evaluateRecommender(model)[0][10]
  with open("radio.txt", "w") as file:
      print("precision {PRECISION:.4f}\nrecall {RECALL:.4f}\ncoverage {COVERAGE_ITEM:.4f}".format(**found), file=file)
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    r = np.random.RandomState(19)
    taste, kind, fame = r.normal(size=(300, 5)), r.normal(size=(260, 5)), r.normal(size=260)
    for month, listeners, most in (("january", range(280), 60), ("february", range(20, 300), 12)):
        with open(f"ours/{month}.tsv", "w") as file:
            print("listener\tsong\tplays", file=file)
            for n in listeners:
                songs = np.argsort(-(kind @ taste[n] + fame + 1.5 * r.gumbel(size=260)))[: r.randint(most // 3, most)]
                for song in {*songs, *[n % 260] * (month == "january")}:
                    print(f"L{n}", f"S{song}", r.geometric(0.2), sep="\t", file=file)
    open("ours/withdrawn.txt", "w").writelines(f"S{song}\n" for song in range(3, 260, 8))
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: GraphBased/RP3betaRecommender.py:RP3betaRecommender.fit
  files:
  - radio.txt
  results:
    radio.txt:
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
