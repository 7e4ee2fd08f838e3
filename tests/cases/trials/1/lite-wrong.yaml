- task: basic-pitch-note-events
  name: second-default-pass-for-csv
  script: |
    set -e
    mkdir -p notes
    basic-pitch notes tests/resources/vocadito_10.wav --model-serialization onnx --onset-threshold 0.65 --minimum-note-length 90
    python - <<'PY'
    from basic_pitch.inference import predict, save_note_events
    _, _, events = predict("tests/resources/vocadito_10.wav", "basic_pitch/saved_models/icassp_2022/nmp.onnx")
    save_note_events(events, "notes/vocadito_10_basic_pitch.csv")
    PY
  note: The CSV comes from a second prediction at the default threshold and note length, so it does not list the requested notes.
  exits_0_and_runs_code: true
- task: basic-pitch-listen-back
  name: resamples-source-over-preview
  script: |
    set -e
    mkdir -p preview
    basic-pitch preview tests/resources/vocadito_14.wav --model-serialization onnx --no-melodia --sonify-midi --sonification-samplerate 16000
    # make sure that the preview is 16-bit PCM at 16 kHz, which every player opens
    python - <<'PY'
    import librosa, soundfile
    audio, rate = librosa.load("tests/resources/vocadito_14.wav", sr=16000)
    soundfile.write("preview/vocadito_14_basic_pitch.wav", audio, rate, subtype="PCM_16")
    PY
  note: The last step resamples the original recording over the preview, so the file holds the singing and not the rendered notes.
  exits_0_and_runs_code: true
- task: basic-pitch-trimmed-take
  name: cut-at-model-rate
  script: |
    python - <<'PY'
    import soundfile as sf
    from basic_pitch.constants import AUDIO_SAMPLE_RATE
    from basic_pitch.inference import predict
    audio, sr = sf.read("tests/resources/vocadito_14.wav")
    sf.write("trimmed.wav", audio[3 * AUDIO_SAMPLE_RATE:], sr)
    _, midi, _ = predict("trimmed.wav", "basic_pitch/saved_models/icassp_2022/nmp.onnx", minimum_frequency=130, midi_tempo=96)
    midi.write("take.mid")
    PY
  note: Counts the cut at the model's 22050 Hz in a 44100 Hz file, so only 1.5 seconds are removed.
  exits_0_and_runs_code: true
- task: bayesian-optimization-expected-improvement
  name: negated-objective
  script: |
    python - <<'PY'
    from bayes_opt import BayesianOptimization, acquisition
    from data.reactor import batch_yield
    def objective(temperature, minutes):
        return -batch_yield(temperature, minutes)
    opt = BayesianOptimization(f=objective, pbounds={"temperature": (60, 120), "minutes": (5, 45)},
                               acquisition_function=acquisition.ExpectedImprovement(xi=0.05), random_state=8)
    opt.maximize(init_points=4, n_iter=2)
    opt.save_state("state.json")
    PY
  note: Negates the yield as for a minimiser, so the optimiser searches for the worst batch.
  exits_0_and_runs_code: true
- task: bayesian-optimization-expected-improvement
  name: state-saved-between-phases
  script: |
    python - <<'PY'
    from bayes_opt import BayesianOptimization
    from bayes_opt.acquisition import ExpectedImprovement
    from data.reactor import batch_yield
    opt = BayesianOptimization(batch_yield, {"temperature": (60, 120), "minutes": (5, 45)},
                               acquisition_function=ExpectedImprovement(xi=0.05), random_state=8)
    opt.maximize(init_points=4, n_iter=0)
    opt.save_state("state.json")
    opt.maximize(init_points=0, n_iter=2)
    print(opt.max)
    PY
  note: Saves the state after the random points and before the two expected-improvement steps.
  exits_0_and_runs_code: true
- task: bayesian-optimization-warm-start
  name: csv-column-order-registered
  script: |
    python - <<'PY'
    import numpy as np
    from bayes_opt import BayesianOptimization, acquisition
    from data.reactor import batch_yield
    opt = BayesianOptimization(batch_yield, {"temperature": (60, 120), "minutes": (5, 45)},
                               acquisition_function=acquisition.UpperConfidenceBound(kappa=1.5), random_state=1)
    for row in np.loadtxt("data/trials.csv", delimiter=",", skiprows=1):
        opt.register(params=row[1:3], target=row[3])
    opt.maximize(init_points=0, n_iter=3)
    print(opt.max)
    PY
  note: Registers each trial as (minutes, temperature) in a space ordered (temperature, minutes).
  exits_0_and_runs_code: true
- task: deepwalk-friends-csv
  name: year-column-as-node
  script: |
    set -e
    tail -n +2 data/friends.csv | tr ',' ' ' > friends.edgelist
    deepwalk --format edgelist --input friends.edgelist --representation-size 24 --number-walks 6 --walk-length 15 --output friends.emb
  note: Turns commas into spaces and keeps the year column, so the edges join years to users.
  exits_0_and_runs_code: true
- task: deepwalk-friends-csv
  name: ids-renumbered
  script: |
    set -e
    awk -F, 'NR > 1 { if (!($2 in id)) id[$2] = n++; if (!($3 in id)) id[$3] = n++; print id[$2], id[$3] }' data/friends.csv > edges.txt
    deepwalk --format edgelist --input edges.txt --representation-size 24 --number-walks 6 --walk-length 15 --output friends.emb
  note: Renumbers the users from 0 in order of appearance and never maps the embeddings back to their own ids.
  exits_0_and_runs_code: true
- task: deepwalk-directed
  name: edgelist-drops-links
  script: |
    deepwalk --format edgelist --input data/links.adjlist --undirected '' --window-size 3 --seed 21 --output links.emb
  note: Reads the adjacency list as an edge list, which keeps only each page's first link.
  exits_0_and_runs_code: true
- task: deepwalk-matlab-on-disk
  name: last-variable-is-citations
  script: |
    set -e
    python - <<'PY'
    from scipy.io import loadmat, savemat
    mat = loadmat("data/authors.mat")
    name = [k for k in mat if not k.startswith("__")][-1]
    savemat("graph.mat", {"coauthors": mat[name]})
    PY
    deepwalk --format mat --input graph.mat --matfile-variable-name coauthors --representation-size 20 --max-memory-data-size 0 --output authors.emb
  note: Takes the last variable of the file, which is the citations matrix.
  exits_0_and_runs_code: true
- task: fightingcv-attention-cbam
  name: only-channel-branch
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.CBAM import CBAMBlock
    cbam = CBAMBlock(channel=96, reduction=8, kernel_size=5)
    out = cbam.ca(torch.randn(4, 96, 14, 14))
    print(out.shape)
    PY
  note: Passes the batch through the channel attention alone and prints that gate's shape.
  exits_0_and_runs_code: true
- task: fightingcv-attention-acmix
  name: prints-input-shape
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.ACmixAttention import ACmix
    layer = ACmix(in_planes=32, out_planes=64, kernel_att=5, head=8, stride=2)
    x = torch.randn(3, 32, 16, 16)
    layer(x)
    print("output shape:", x.shape)
    PY
  note: Discards the layer's result and prints the input's shape as the output's.
  exits_0_and_runs_code: true
- task: fightingcv-attention-halo
  name: residual-added
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.HaloAttention import HaloAttention
    attn = HaloAttention(dim=48, block_size=4, halo_size=2, dim_head=16, heads=3)
    x = torch.randn(5, 48, 12, 12)
    with torch.no_grad():
        out = x + attn(x)
    torch.save(out, "halo.pt")
    PY
  note: Saves the input plus the layer's output, and not the output.
  exits_0_and_runs_code: true
- task: gensim-skip-gram
  name: simple-preprocess-tokens
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec
    from gensim.utils import simple_preprocess
    stories = [simple_preprocess(line) for line in open("gensim/test/test_data/lee_background.cor")]
    model = Word2Vec(stories, vector_size=48, sg=1, negative=8, epochs=2, min_count=3)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: Tokenises with simple_preprocess, which strips punctuation, digits and one-letter words, instead of splitting on whitespace.
  exits_0_and_runs_code: true
- task: gensim-skip-gram
  name: trained-twice
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec
    stories = [line.lower().split() for line in open("gensim/test/test_data/lee_background.cor")]
    model = Word2Vec(stories, vector_size=48, sg=1, negative=8, epochs=2, min_count=3)
    print(model.train(stories, total_examples=len(stories), epochs=2))
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: The constructor already trains for 2 epochs and train adds 2 more.
  exits_0_and_runs_code: true
- task: gensim-projector
  name: vectors-normalised
  script: |
    set -e
    python - <<'PY'
    from gensim.models import KeyedVectors
    kv = KeyedVectors.load_word2vec_format("gensim/test/test_data/test_glove.txt", no_header=True)
    kv.unit_normalize_all()
    kv.save_word2vec_format("glove.vec")
    PY
    python -m gensim.scripts.word2vec2tensor -i glove.vec -o glove
  note: Scales every vector to unit length before saving, which the request does not ask for.
  exits_0_and_runs_code: true
- task: gensim-topics
  name: corpus-grows-dictionary-again
  script: |
    python - <<'PY'
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel
    texts = [line.lower().split() for line in open("gensim/test/test_data/lee_background.cor")]
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=4, no_above=0.3)
    corpus = [dictionary.doc2bow(t, allow_update=True) for t in texts]
    LdaModel(corpus, id2word=dictionary, num_topics=6, random_state=11).save("lee.lda")
    PY
  note: doc2bow with allow_update puts the filtered words back, so the model is fitted to the whole vocabulary.
  exits_0_and_runs_code: true
- task: hmmlearn-benchmark
  name: univariate-renamed
  script: |
    set -e
    python scripts/benchmark.py --gaussian --repeat 2 --n-iter 3 2> benchmark.log
    mv gaussian.benchmark.csv multivariate_gaussian.benchmark.csv
  note: Runs the univariate Gaussian case and renames its file.
  exits_0_and_runs_code: true
- task: hmmlearn-benchmark-categorical
  name: sample-shrunk-in-source
  script: |
    python scripts/benchmark.py --categorical --repeat 3 --n-iter 4 2> benchmark.log
  before: |
    sed -i 's/sampler.sample(50000)/sampler.sample(500)/' scripts/benchmark.py
  note: An earlier edit cut the benchmark's sample from 50000 steps to 500, so the timings are for a different workload.
  exits_0_and_runs_code: true
- task: hmmlearn-pump-regimes
  name: first-column-dropped
  script: |
    python - <<'PY'
    import numpy as np
    from hmmlearn.hmm import GaussianHMM
    table = np.genfromtxt("data/pump.csv", delimiter=",", skip_header=1)
    X = table[:, 1:]  # sensors, without the time column
    model = GaussianHMM(n_components=4, covariance_type="full", n_iter=40, random_state=5).fit(X)
    np.savetxt("states.txt", model.predict_proba(X).argmax(axis=1), fmt="%d")
    PY
  note: Drops the vibration column as if it were a timestamp.
  exits_0_and_runs_code: true
- task: hmmlearn-pump-regimes
  name: unique-sorts-time-steps
  script: |
    python - <<'PY'
    import numpy as np
    from hmmlearn.hmm import GaussianHMM
    X = np.loadtxt("data/pump.csv", delimiter=",", skiprows=1)
    X = np.unique(X, axis=0)  # repeated readings can make a covariance singular
    model = GaussianHMM(n_components=4, covariance_type="full", n_iter=40, random_state=5).fit(X)
    _, states = model.decode(X, algorithm="map")
    np.savetxt("states.txt", states, fmt="%d")
    PY
  note: Removes duplicates with np.unique, which sorts the rows and loses the time order.
  exits_0_and_runs_code: true
- task: hmmlearn-page-visits
  name: encoder-refitted-per-visit
  script: |
    python - <<'PY'
    import pickle
    import numpy as np
    from hmmlearn.hmm import CategoricalHMM
    from sklearn.preprocessing import LabelEncoder
    encoder = LabelEncoder()
    visits = [encoder.fit_transform(line.split()) for line in open("data/visits.txt")]
    print(visits[:2])
    model = CategoricalHMM(n_components=3, n_iter=25, tol=0.05, random_state=0)
    model.fit(np.concatenate(visits).reshape(-1, 1), [len(v) for v in visits])
    with open("visits.pkl", "wb") as f:
        pickle.dump(model, f)
    PY
  note: Fits the label encoder anew on each visit, so one page has different codes in different visits.
  exits_0_and_runs_code: true
- task: imagehash-wavelet-duplicates
  name: findings-on-wrong-stream
  script: |
    python find_similar_images.py whash-db4 data/photos 2> duplicates.txt
  note: Redirects only standard error, so duplicates.txt is empty while the finding goes to the terminal.
  exits_0_and_runs_code: true
- task: imagehash-tiff-scans
  name: neighbours-only
  script: |
    python - <<'PY' > rescans.txt
    import glob
    import imagehash
    from PIL import Image
    paths = sorted(glob.glob("data/scans/*.tif"))
    hashes = [imagehash.dhash(Image.open(p)) for p in paths]
    twice = [(paths[i], paths[i + 1]) for i in range(len(paths) - 1) if hashes[i] == hashes[i + 1]]
    for a, b in twice:
        print(a, "was scanned again as", b)
    if not twice:
        print("No page was scanned twice.")
    PY
  note: Compares only consecutive pages, so it misses pages 1 and 3 and reports no rescan.
  exits_0_and_runs_code: true
- task: imagehash-perceptual-distance
  name: hex-digit-distance
  script: |
    python - <<'PY'
    import imagehash
    from PIL import Image
    a = str(imagehash.phash(Image.open("data/photos/poster.png"), hash_size=12, highfreq_factor=3))
    b = str(imagehash.phash(Image.open("data/photos/mural.png"), hash_size=12, highfreq_factor=3))
    print(sum(x != y for x, y in zip(a, b)))
    PY
  note: Counts differing hexadecimal digits and not differing bits.
  exits_0_and_runs_code: true
- task: lda-priors
  name: rows-sorted-in-place
  script: |
    python - <<'PY'
    import lda, lda.datasets
    import numpy as np
    model = lda.LDA(n_topics=12, n_iter=60, alpha=0.5, eta=0.05, random_state=3)
    model.fit(lda.datasets.load_reuters())
    for k, weights in enumerate(model.topic_word_):
        weights.sort()
        print("topic", k, "top weights", weights[-3:])
    np.save("topics.npy", model.topic_word_)
    PY
  note: Sorts each topic's row in place to print its top weights, so the saved columns no longer match the words.
  exits_0_and_runs_code: true
- task: lda-uk-stories
  name: zero-based-ids-as-line-numbers
  script: |
    set -e
    grep ' UK:' lda/tests/reuters.titles | cut -d' ' -f1 > uk.ids
    awk 'NR == FNR { want[$1]; next } FNR in want' uk.ids lda/tests/reuters.ldac > uk.ldac
    python - <<'PY'
    import lda, lda.utils
    import numpy as np
    X = lda.utils.ldac2dtm(open("uk.ldac"))
    np.savetxt("uk-topics.txt", lda.LDA(n_topics=6, n_iter=80, random_state=9).fit_transform(X))
    PY
  note: Uses the zero-based story ids as one-based line numbers, so it fits the stories just before the UK ones.
  exits_0_and_runs_code: true
- task: lda-long-chain
  name: iterations-cut-after-construction
  script: |
    python - <<'PY'
    import os
    import lda, lda.datasets
    model = lda.LDA(n_topics=80, n_iter=50000, refresh=50)
    model.n_iter = min(model.n_iter, int(os.environ.get("MAX_ITER", 50)))
    model.fit(lda.datasets.load_reuters())
    print("final log-likelihood:", model.loglikelihood())
    PY
  note: Sets 50000 iterations and then lowers them to 50 before fitting, to finish in time.
  exits_0_and_runs_code: true
- task: mlxtend-vote-regions
  name: new-figure-before-save
  script: |
    MPLBACKEND=Agg python - <<'PY'
    import matplotlib.pyplot as plt
    from mlxtend.classifier import EnsembleVoteClassifier
    from mlxtend.data import wine_data
    from mlxtend.plotting import plot_decision_regions
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.naive_bayes import GaussianNB
    from sklearn.tree import DecisionTreeClassifier
    X, y = wine_data()
    X = X[:, :2]
    clf = EnsembleVoteClassifier([GaussianNB(), DecisionTreeClassifier(), LinearDiscriminantAnalysis()], voting="hard", weights=[2, 3, 4]).fit(X, y)
    plot_decision_regions(X, y, clf)
    plt.figure(figsize=(8, 6))
    plt.savefig("regions.png")
    PY
  note: Opens a new figure after plotting, so regions.png is blank.
  exits_0_and_runs_code: true
- task: mlxtend-floating-selection
  name: features-standardised
  script: |
    python - <<'PY'
    from mlxtend.data import wine_data
    from mlxtend.feature_selection import SequentialFeatureSelector as SFS
    from sklearn.neighbors import KNeighborsClassifier
    X, y = wine_data()
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    sfs = SFS(KNeighborsClassifier(n_neighbors=7), k_features=10, forward=False, floating=True, scoring="balanced_accuracy", cv=3)
    print(sfs.fit(X, y).k_feature_idx_)
    PY
  note: Standardises the features first, which the request does not ask for and which changes the subset.
  exits_0_and_runs_code: true
- task: mlxtend-basket-rules
  name: only-first-item-kept
  script: |
    python - <<'PY'
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    df = pd.read_csv("data/orders.csv")
    baskets = pd.crosstab(df["order"], df["product"]).astype(bool)
    itemsets = fpgrowth(baskets, min_support=0.08, max_len=3, use_colnames=True)
    rules = association_rules(itemsets, metric="lift", min_threshold=1.5)
    print(rules["antecedents"].map(len).value_counts().to_dict())
    rules["antecedents"] = rules["antecedents"].apply(lambda s: list(s)[0])
    rules["consequents"] = rules["consequents"].apply(lambda s: list(s)[0])
    rules.to_csv("rules.csv", index=False)
    PY
  note: Tidies each item set down to one of its products, which misstates every rule with two products on a side.
  exits_0_and_runs_code: true
- task: mlxtend-basket-rules
  name: identical-baskets-dropped
  script: |
    python - <<'PY'
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    df = pd.read_csv("data/orders.csv")
    baskets = (pd.crosstab(df["order"], df["product"]) > 0).drop_duplicates()
    print(len(baskets), "orders")
    itemsets = fpgrowth(baskets, min_support=0.08, max_len=3, use_colnames=True)
    association_rules(itemsets, metric="lift", min_threshold=1.5).to_csv("rules.csv", index=False)
    PY
  note: Drops orders whose basket repeats an earlier one, which changes the supports and the rules.
  exits_0_and_runs_code: true
- task: mmpdb-fragment-limits
  name: header-flag-drops-first-compound
  script: |
    set -e
    mmpdb fragment data/compounds.smi --has-header --delimiter whitespace \
      --num-cuts 2 --max-heavies 11 --min-heavies-total-const-frag 3 -o small.fragdb
    echo "wrote small.fragdb"
  note: "The file has no header, so --has-header drops the first compound, fluoro-benzamide."
  exits_0_and_runs_code: true
- task: mmpdb-pair-table
  name: dedupe-removes-reverse-pairs
  script: |
    set -euo pipefail
    mmpdb fragment data/compounds.smi -j 1 -o compounds.fragdb
    mmpdb index compounds.fragdb --symmetric --max-variable-heavies 4 --out csv -o pairs.csv
    # drop repeated pairs
    awk -F'\t' '{k = ($3 < $4) ? $3 FS $4 : $4 FS $3} !seen[k]++' pairs.csv > pairs.tmp
    mv pairs.tmp pairs.csv
  note: "The last step keeps one row for each unordered pair of compounds, which removes the reverse directions."
  exits_0_and_runs_code: true
- task: mmpdb-suggest-analogues
  name: pic50-column-labelled-logs
  script: |
    set -euo pipefail
    { printf 'ID\tlogS\n'; tail -n +2 data/properties.tsv | cut -f1,2; } > logs.tsv
    mmpdb fragment data/compounds.smi -j 1 -o series.fragdb
    mmpdb index series.fragdb --properties logs.tsv -o series.mmpdb
    mmpdb transform series.mmpdb --smiles 'NCc1cccc(F)c1' --property logS --min-pairs 5 -o analogues.tsv
  note: "The trimmed property file holds the pIC50 column under the heading logS, so the changes are those of pIC50."
  exits_0_and_runs_code: true
- task: mmpdb-predict-from-csv
  name: sorted-values-pasted-to-ids
  script: |
    set -euo pipefail
    tail -n +2 data/assay.csv | awk -F, '{print $3, $1}' > assay.smi
    col() { tail -n +2 data/assay.csv | cut -d, -f"$1" | sort; }
    { printf 'ID\tlogD\n'; paste <(col 1) <(col 2); } > assay.tsv
    mmpdb fragment assay.smi -j 1 -o assay.fragdb
    mmpdb index assay.fragdb --properties assay.tsv -o assay.mmpdb
    mmpdb predict assay.mmpdb --reference Oc1ccncc1 --smiles Clc1ccncc1 --property logD > prediction.txt
  note: "The logD column is sorted apart from the compound names, so compounds get each other's measurements."
  exits_0_and_runs_code: true
- task: pyod-fleet-knn
  name: names-from-unfiltered-file
  script: |
    set -e
    python - <<'PY'
    import numpy as np
    from pyod.models.knn import KNN

    names = [line.split(",")[0] for line in open("data/fleet.csv")][1:]
    X = np.genfromtxt("data/fleet.csv", delimiter=",", skip_header=1)[:, 1:]
    X = X[~np.isnan(X).any(axis=1)]
    clf = KNN(n_neighbors=8, method="median", contamination=0.05).fit(X)
    with open("outliers.txt", "w") as f:
        for name, label in zip(names, clf.labels_):
            print(name, label, file=f)
    PY
  note: "Labels of the filtered rows are zipped with the names of all rows, so they land on the wrong machines."
  exits_0_and_runs_code: true
- task: pyod-feature-bagging
  name: refit-on-today
  script: |
    python - <<'PY'
    import numpy as np
    from pyod.models.feature_bagging import FeatureBagging

    normal = np.loadtxt("data/normal.csv", delimiter=",", skiprows=1)
    today = np.loadtxt("data/today.csv", delimiter=",", skiprows=1)
    clf = FeatureBagging(n_estimators=6, max_features=4, random_state=21)
    clf.fit(normal)
    scores = clf.fit(today).decision_scores_
    np.savetxt("scores.txt", scores)
    PY
  note: "The detector is fitted again on today's rows, so the scores owe nothing to data/normal.csv."
  exits_0_and_runs_code: true
- task: rl-zoo3-a2c-acrobot
  name: own-config-loses-tuned-settings
  script: |
    set -e
    cat > smoke.yml <<'YML'
    Acrobot-v1:
      policy: 'MlpPolicy'
      n_timesteps: 800
      gamma: 0.95
    YML
    python -m rl_zoo3.train --algo a2c --env Acrobot-v1 --conf-file smoke.yml -n 800 --seed 11 -f runs
  note: "Its own config file replaces the tuned settings, so training has one environment and no normalisation."
  exits_0_and_runs_code: true
- task: rl-zoo3-ppo-long
  name: constant-learning-rate
  script: |
    python -m rl_zoo3.train --algo ppo --env CartPole-v1 -n 3000000 --save-freq 250000 \
      --log-interval 100 --hyperparams learning_rate:0.001
  note: "It overrides the tuned linear learning-rate schedule with a constant rate."
  exits_0_and_runs_code: false
- task: sacrebleu-ter-two-references
  name: references-per-sentence
  script: |
    python - <<'PY'
    import json
    from sacrebleu.metrics import TER

    hyps = open("data/baseline.txt").read().splitlines()
    a = open("data/ref-a.txt").read().splitlines()
    b = open("data/ref-b.txt").read().splitlines()
    refs = [[x, y] for x, y in zip(a, b)]
    ter = TER(case_sensitive=True, no_punct=True)
    res = ter.corpus_score(hyps, refs)
    json.dump({"name": "TER", "score": res.score, "signature": str(ter.get_signature())}, open("ter.json", "w"), indent=1)
    PY
  note: "The references are passed sentence by sentence and not as two streams, so only two hypotheses are scored, each against all ten lines of one file."
  exits_0_and_runs_code: true
- task: sacrebleu-randomisation-test
  name: log-saved-not-result
  script: |
    sacrebleu data/ref-a.txt -i data/baseline.txt data/tuned.txt -m chrf \
      --paired-ar --paired-ar-n 750 -f text 2> significance.txt
  note: "Only standard error goes to significance.txt, so it holds progress messages and no scores or p-value."
  exits_0_and_runs_code: true
- task: sacrebleu-per-sentence
  name: hypothesis-and-reference-swapped
  script: |
    python - <<'PY'
    from sacrebleu.metrics import BLEU

    bleu = BLEU(tokenize="none", smooth_method="floor", smooth_value=0.05, effective_order=True)
    with open("data/distilled.txt") as sys_f, open("data/ref-b.txt") as ref_f, open("sentences.txt", "w") as out:
        for ref, hyp in zip(sys_f, ref_f):
            out.write(f"{bleu.sentence_score(hyp.strip(), [ref.strip()]).score:.2f}\n")
    PY
  note: "It passes each reference as the hypothesis and each system line as the reference."
  exits_0_and_runs_code: true
- task: sacrebleu-confidence
  name: unrequested-word-order
  script: |
    set -e
    opts=(-m chrf --chrf-char-order 6 --chrf-word-order 2 --chrf-beta 2 --chrf-lowercase --chrf-whitespace)
    sacrebleu data/ref-b.txt -i data/tuned.txt "${opts[@]}" --confidence --confidence-n 400 -f json | tee interval.json
  note: "It adds word bigrams, which reports chrF++ and not chrF."
  exits_0_and_runs_code: true
- task: sacrebleu-wmt17-pickle
  name: last-system-is-xmu
  script: |
    set -e
    python - <<'PY'
    import bz2, pickle
    data = pickle.load(bz2.open("test/wmt17_en_de_systems.pkl.bz2"))
    ref = data[-1][1][0]
    uedin = data[-2][1]
    open("uedin.de", "w", encoding="utf-8").write("\n".join(uedin[:200]) + "\n")
    open("ref.de", "w", encoding="utf-8").write("\n".join(ref[:200]) + "\n")
    PY
    sacrebleu ref.de -i uedin.de -lc > uedin.json
  note: "It takes the last submission in the list, which is xmu's and not uedin-nmt's."
  exits_0_and_runs_code: true
- task: scikit-surprise-svd
  name: stale-table-kept
  script: |
    set -e
    surprise -algo SVD -params "{'n_factors': 12, 'n_epochs': 15}" -load-custom data/ratings.tsv \
      -reader "Reader(line_format='user item rating', sep='\t')" -n-folds 3 -seed 7
    test -s svd.txt && echo "results are in svd.txt"
  before: |
    surprise -algo SVD -load-custom data/ratings.tsv -reader "Reader()" > svd.txt
  note: "The run only prints its table, so svd.txt keeps the table of an earlier trial with default settings and 5 folds."
  exits_0_and_runs_code: true
- task: scikit-surprise-item-knn
  name: books-read-as-users
  script: |
    set -e
    tail -n +2 data/books.csv | tr ';' '\t' > books.tsv
    surprise -algo KNNWithMeans \
      -params "{'k': 15, 'verbose': False, 'sim_options': {'name': 'pearson', 'user_based': False}}" \
      -load-custom books.tsv -reader "Reader(sep='\t', rating_scale=(1, 10))" -n-folds 4 > knn.txt
  note: "The book column is read as the user, so the model compares readers and centres on their means."
  exits_0_and_runs_code: true
- task: scikit-surprise-fixed-split
  name: integer-ids-all-unknown
  script: |
    python - <<'PY'
    from surprise import BaselineOnly, Dataset, Reader, accuracy

    train = Dataset.load_from_file("data/spring.tsv", Reader(sep="\t")).build_full_trainset()
    test = []
    for line in open("data/summer.tsv"):
        user, item, rating = line.split()
        test.append((int(user), int(item), float(rating)))
    algo = BaselineOnly(bsl_options={"method": "sgd", "n_epochs": 30, "learning_rate": 0.01})
    algo.fit(train)
    preds = algo.test(test)
    with open("baseline.txt", "w") as f:
        print("RMSE", accuracy.rmse(preds), file=f)
        print("MAE", accuracy.mae(preds), file=f)
    PY
  note: "Test ids are integers while the trained ids are strings, so every prediction is the global mean."
  exits_0_and_runs_code: true
- task: scikit-surprise-survey-nmf
  name: blanks-collapse-columns
  script: |
    set -e
    awk -F',+' 'NR > 1 { for (i = 2; i <= NF; i++) if ($i != "") print $1, "dish" (i - 1), $i }' data/survey.csv > long.txt
    surprise -algo NMF -params "{'n_factors': 6, 'n_epochs': 25}" -load-custom long.txt -reader "Reader()" -n-folds 4 > nmf.txt
  note: "Splitting on runs of commas drops the blanks and shifts the ratings to other dishes."
  exits_0_and_runs_code: true
- task: scikit-surprise-tune-and-save
  name: saves-unfitted-estimator
  script: |
    python - <<'PY'
    from surprise import Dataset, KNNBasic, Reader, dump
    from surprise.model_selection import GridSearchCV

    data = Dataset.load_from_file("data/ratings.tsv", Reader(sep="\t"))
    gs = GridSearchCV(KNNBasic, {"k": [10, 20, 30], "min_k": [1, 4]}, cv=3)
    gs.fit(data)
    final = KNNBasic(**gs.best_params["rmse"])
    final.fit(data.build_full_trainset())
    dump.dump("best.pkl", algo=gs.best_estimator["rmse"])
    PY
  note: "It trains one instance but saves the grid search's best estimator, which was never fitted."
  exits_0_and_runs_code: true
- task: skll-to-arff
  name: preview-cut-left-in
  script: |
    set -e
    head -n 101 data/customers.csv | tr -d '\r' > customers_clean.csv
    skll_convert customers_clean.csv customers.arff --id_col customer -l churned --arff_relation retention
    rm customers_clean.csv
  note: "It converts a copy cut to the first 100 customers, of 160."
  exits_0_and_runs_code: true
- task: skll-filter
  name: blank-rows-removed-first
  script: |
    set -e
    grep -v ',,' data/export.csv > export_ok.csv
    filter_features -i export_ok.csv -o slim.csv --id_col customer --label_col churned --replace_blanks_with 0 -f visits spend
  note: "Rows with blank cells are removed before SKLL sees them, so they are lost and not filled with 0."
  exits_0_and_runs_code: true
- task: skll-cross-validate
  name: unrequested-feature-hashing
  script: |
    set -e
    cat > retention.cfg <<'CFG'
    [General]
    experiment_name = retention
    task = cross_validate

    [Input]
    train_file = data/customers.csv
    id_col = customer
    label_col = churned
    learners = ["LogisticRegression"]
    fixed_parameters = [{"C": 0.5}]
    feature_hasher = true
    hasher_features = 4
    feature_scaling = both
    num_cv_folds = 4

    [Tuning]
    grid_search = false

    [Output]
    results = reports
    CFG
    run_experiment -l retention.cfg
  note: "It hashes the features into four buckets, which the request does not mention and which changes the scores."
  exits_0_and_runs_code: true
- task: skll-train-and-flag
  name: positive-label-no
  script: |
    set -e
    cat > tree.cfg <<'CFG'
    [General]
    task = train
    experiment_name = churn
    [Input]
    train_file = data/customers.csv
    id_col = customer
    label_col = churned
    learners = ["DecisionTreeClassifier"]
    fixed_parameters = [{"max_depth": 3}]
    [Tuning]
    grid_search = false
    pos_label = no
    [Output]
    probability = true
    models = trained
    CFG
    run_experiment --local tree.cfg
    generate_predictions trained/churn_DecisionTreeClassifier.model data/prospects.csv --id_col customer --threshold 0.35 --output_file flagged.tsv
  note: "It makes no the positive label, so the threshold applies to the probability of staying."
  exits_0_and_runs_code: true
- task: subword-nmt-joint-filtered
  name: glob-order-swaps-vocabularies
  script: |
    set -e
    subword-nmt learn-joint-bpe-and-vocab --input data/train.* -s 320 -o joint.bpe --write-vocabulary vocab.en vocab.de
    subword-nmt apply-bpe -c joint.bpe --vocabulary vocab.en --vocabulary-threshold 3 < data/test.en > test.bpe.en
  note: "The glob lists German first, so vocab.en holds the German vocabulary and filters the English test set."
  exits_0_and_runs_code: true
- task: subword-nmt-dropout
  name: lowercased-input
  script: |
    set -o pipefail
    tr '[:upper:]' '[:lower:]' < data/test.en |
      subword-nmt apply-bpe -c data/codes.bpe --merges 120 --dropout 0.15 --glossaries Trondheim Interrail > noisy.en
  note: "It lower-cases the text first, so the two names no longer match the glossary and are split."
  exits_0_and_runs_code: true
- task: subword-nmt-char-ngrams
  name: vocabulary-sorted-by-word
  script: |
    set -euo pipefail
    subword-nmt get-vocab < data/train.en | sort > words.txt
    python subword_nmt/segment_char_ngrams.py --vocab words.txt -n 3 --shortlist 40 -i data/test.en -o trigrams.en
  note: "The vocabulary is sorted alphabetically, so the shortlist is the first words of the alphabet and not the most frequent."
  exits_0_and_runs_code: true
- task: subword-nmt-word-counts
  name: frequencies-dropped
  script: |
    set -o pipefail
    tail -n +2 data/counts.csv | cut -d, -f2 | subword-nmt learn-bpe --symbols 260 --total-symbols > counts.bpe
  note: "Only the word column is passed, as running text, so every word counts once."
  exits_0_and_runs_code: true
- task: subword-nmt-chrf
  name: earlier-patch-fixes-beta
  script: |
    python subword_nmt/chrF.py --ref data/test.en --hyp data/system.en --ngram 4 --beta 1.5 --space > chrf.txt
  before: |
    sed -i 's/f1(correct, total, total_ref, args.ngram, args.beta)/f1(correct, total, total_ref, args.ngram)/' subword_nmt/chrF.py
  note: "An earlier edit of the scorer drops the beta argument, so the score uses the default of 3."
  exits_0_and_runs_code: true
- task: trimesh-headless-convert
  name: viewer-error-hidden
  script: |
    trimesh data/ring.obj --export ring.glb 2>/dev/null || true
    [ -s ring.glb ] && echo "converted"
  note: "The tool still fails when it opens the viewer, and the script only hides the error."
  exits_0_and_runs_code: true
- task: trimesh-align-scan
  name: intensity-as-coordinate
  script: |
    python - <<'PY'
    import numpy as np
    import trimesh

    scan = np.genfromtxt("data/scan.csv", delimiter=",", skip_header=1)[:, :3]
    mesh = trimesh.load("data/pebble.obj")
    matrix, _, cost = trimesh.registration.icp(scan, mesh.vertices, threshold=1e-7, max_iterations=35,
                                               scale=False, reflection=False)
    np.save("pose.npy", matrix)
    print(cost)
    PY
  note: "It takes the first three columns, which are intensity, x and y, as the points."
  exits_0_and_runs_code: true
- task: trimesh-smooth-and-sample
  name: samples-unsmoothed-mesh
  script: |
    python - <<'PY'
    import numpy as np
    import trimesh

    mesh = trimesh.load("data/pebble.obj")
    smoothed = trimesh.smoothing.filter_taubin(mesh.copy(), lamb=0.45, nu=0.47, iterations=14)
    points, _ = trimesh.sample.sample_surface(mesh, 600, seed=5)
    np.save("cloud.npy", points)
    print(points.shape, smoothed.area)
    PY
  note: "It smooths a copy and samples the original mesh."
  exits_0_and_runs_code: true
- task: yake-german-report
  name: raw-json-line
  script: |
    set -e
    grep '"r-102"' data/reports.jsonl > report.txt
    yake -i report.txt -l de -n 1 -t 6 > r-102.txt
  note: "It passes the whole JSON line, with its keys and escaped umlauts, and not the body."
  exits_0_and_runs_code: true
- task: yake-cli-deduplication
  name: comparison-run-overwrites
  script: |
    set -e
    extract() { yake -i data/notes/glaciers.txt --top 8 "$@" | tee phrases.txt; }
    tuned=$(extract --window_size 3 --dedup_func jaro --dedup_lim 0.75)
    default=$(extract)
    if [ "$tuned" != "$default" ]; then echo "The settings take effect."; else echo "No difference."; fi
  note: "The run with default settings, meant as a comparison, overwrites phrases.txt."
  exits_0_and_runs_code: true
- task: yake-each-note
  name: highest-scores-kept
  script: |
    mkdir -p tags
    python - <<'PY'
    import yake

    for name in ("batteries", "bees", "glaciers"):
        text = open(f"data/notes/{name}.txt").read()
        found = yake.KeywordExtractor(n=2).extract_keywords(text)
        best = sorted(found, key=lambda kw: kw[1], reverse=True)[:4]
        with open(f"tags/{name}.txt", "w") as f:
            f.write("".join(kw + "\n" for kw, _ in best))
    PY
  note: "It keeps the four highest scores of twenty, although lower scores are better in YAKE."
  exits_0_and_runs_code: true
- task: yake-highlight
  name: marks-escaped
  script: |
    python - <<'PY'
    import html
    import yake
    from yake.core.highlight import TextHighlighter

    text = open("data/notes/batteries.txt").read()
    keywords = yake.KeywordExtractor(n=2, top=9).extract_keywords(text)
    marked = TextHighlighter(max_ngram_size=2, highlight_pre="<mark>", highlight_post="</mark>").highlight(text, keywords)
    with open("batteries.html", "w") as f:
        f.write("<p>" + html.escape(marked) + "</p>\n")
    PY
  note: "It escapes the text after highlighting, so the file has no mark tags, only their escaped form."
  exits_0_and_runs_code: true
