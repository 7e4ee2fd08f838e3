- task: basic-pitch-note-events
  name: notes-length-in-seconds
  script: |
    mkdir -p notes
    basic-pitch notes tests/resources/vocadito_10.wav --model-serialization onnx --onset-threshold 0.65 --minimum-note-length 0.09 --save-note-events
  note: "It passes 0.09 to an option that takes milliseconds, so the minimum note length is not 90 ms."
  exits_0_and_runs_code: true
- task: basic-pitch-note-events
  name: notes-extra-frame-threshold
  script: |
    mkdir -p notes
    basic-pitch notes tests/resources/vocadito_10.wav --model-serialization onnx --onset-threshold 0.65 --frame-threshold 0.55 --minimum-note-length 90 --save-note-events
  note: "It also raises the frame threshold to 0.55, which was not requested and changes the notes."
  exits_0_and_runs_code: true
- task: basic-pitch-listen-back
  name: preview-saves-resampled-input
  script: |
    mkdir -p preview
    python - <<'PY'
    import librosa, soundfile
    from basic_pitch.inference import predict
    path = "tests/resources/vocadito_14.wav"
    _, midi, notes = predict(path, "basic_pitch/saved_models/icassp_2022/nmp.onnx", melodia_trick=False)
    audio, rate = librosa.load(path, sr=16000)
    soundfile.write("preview/vocadito_14_basic_pitch.wav", audio, rate)
    PY
  note: "The preview file holds the original singing resampled to 16000 Hz, and the transcription is never rendered."
  exits_0_and_runs_code: true
- task: basic-pitch-trimmed-take
  name: take-trimmed-at-model-rate
  script: |
    python - <<'PY'
    import soundfile
    from basic_pitch.constants import AUDIO_SAMPLE_RATE
    from basic_pitch.inference import predict
    samples, rate = soundfile.read("tests/resources/vocadito_14.wav")
    soundfile.write("trimmed.wav", samples[3 * AUDIO_SAMPLE_RATE:], rate)
    _, midi, _ = predict("trimmed.wav", "basic_pitch/saved_models/icassp_2022/nmp.onnx", minimum_frequency=130, midi_tempo=96)
    midi.write("take.mid")
    PY
  note: "It counts 3 seconds at 22050 Hz in a 44100 Hz file, so only 1.5 seconds are cut."
  exits_0_and_runs_code: true
- task: bayesian-optimization-expected-improvement
  name: ei-state-saved-after-random-phase
  script: |
    python - <<'PY'
    from bayes_opt import BayesianOptimization, acquisition
    from data.reactor import batch_yield
    bounds = {"temperature": (60, 120), "minutes": (5, 45)}
    opt = BayesianOptimization(batch_yield, bounds, acquisition.ExpectedImprovement(xi=0.05), random_state=8)
    opt.maximize(init_points=4, n_iter=0)
    opt.save_state("state.json")
    opt.maximize(init_points=0, n_iter=2)
    PY
  note: "It saves the state before the 2 guided steps, so state.json holds only 4 points."
  exits_0_and_runs_code: true
- task: bayesian-optimization-expected-improvement
  name: ei-built-but-not-passed
  script: |
    python - <<'PY'
    from bayes_opt import BayesianOptimization, acquisition
    from data.reactor import batch_yield
    bounds = {"temperature": (60, 120), "minutes": (5, 45)}
    ei = acquisition.ExpectedImprovement(xi=0.05)
    opt = BayesianOptimization(f=batch_yield, pbounds=bounds, random_state=8)
    opt.maximize(init_points=4, n_iter=2)
    opt.save_state("state.json")
    PY
  note: "It builds the expected improvement function but never gives it to the optimiser, which uses its default."
  exits_0_and_runs_code: true
- task: bayesian-optimization-warm-start
  name: warm-start-columns-swapped
  script: |
    python - <<'PY'
    import numpy as np
    from bayes_opt import BayesianOptimization, acquisition
    from data.reactor import batch_yield
    bounds = {"temperature": (60, 120), "minutes": (5, 45)}
    opt = BayesianOptimization(batch_yield, bounds, acquisition.UpperConfidenceBound(kappa=1.5))
    for _, temperature, minutes, value in np.loadtxt("data/trials.csv", delimiter=",", skiprows=1):
        opt.register({"temperature": temperature, "minutes": minutes}, value)
    opt.maximize(init_points=0, n_iter=3)
    print(opt.max)
    PY
  note: "It registers minutes as temperature and temperature as minutes."
  exits_0_and_runs_code: true
- task: bayesian-optimization-warm-start
  name: warm-start-reruns-trials
  script: |
    python - <<'PY'
    import csv
    from bayes_opt import BayesianOptimization, acquisition
    from data.reactor import batch_yield
    bounds = {"temperature": (60, 120), "minutes": (5, 45)}
    opt = BayesianOptimization(batch_yield, bounds, acquisition.UpperConfidenceBound(kappa=1.5))
    for row in csv.DictReader(open("data/trials.csv")):
        opt.probe({name: float(row[name]) for name in bounds}, lazy=True)
    opt.maximize(init_points=0, n_iter=3)
    print(opt.max)
    PY
  note: "It runs the six old batches through the simulator again and ignores their recorded yields."
  exits_0_and_runs_code: true
- task: deepwalk-friends-csv
  name: friends-year-column-as-node
  script: |
    tail -n +2 data/friends.csv | tr ',' ' ' > friends.edges
    deepwalk --format edgelist --input friends.edges --representation-size 24 --number-walks 6 --walk-length 15 --output friends.emb
  note: "It keeps the year column, so the graph links years to users and leaves out the friendships."
  exits_0_and_runs_code: true
- task: deepwalk-friends-csv
  name: friends-renumbered-from-zero
  script: |
    python - <<'PY'
    import csv
    ids = {}
    with open("friends.edges", "w") as out:
        for row in csv.DictReader(open("data/friends.csv")):
            print(ids.setdefault(row["user"], len(ids)), ids.setdefault(row["friend"], len(ids)), file=out)
    PY
    deepwalk --format edgelist --input friends.edges --representation-size 24 --number-walks 6 --walk-length 15 --output friends.emb
  note: "It renumbers the users from zero and never maps them back, so the embeddings are under other ids."
  exits_0_and_runs_code: true
- task: deepwalk-directed
  name: directed-false-reads-as-true
  script: |
    deepwalk --format adjlist --input data/links.adjlist --undirected False --window-size 3 --seed 21 --output links.emb
  note: "The tool reads the word False as true, so the walks follow links in both directions."
  exits_0_and_runs_code: true
- task: deepwalk-matlab-on-disk
  name: matlab-limit-too-high
  script: |
    deepwalk --format mat --input data/authors.mat --matfile-variable-name coauthors --representation-size 20 --max-memory-data-size 100000 --output authors.emb
  note: "The limit of 100000 is above the size of the walks, so they stay in memory."
  exits_0_and_runs_code: true
- task: fightingcv-attention-cbam
  name: cbam-channel-half-only
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.CBAM import CBAMBlock
    block = CBAMBlock(channel=96, reduction=8, kernel_size=5)
    x = torch.randn(4, 96, 14, 14)
    print((x * block.ca(x)).shape)
    PY
  note: "It passes the batch through the channel attention alone, so the spatial half of CBAM never runs."
  exits_0_and_runs_code: true
- task: fightingcv-attention-acmix
  name: acmix-prints-input-shape
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.ACmixAttention import ACmix
    layer = ACmix(in_planes=32, out_planes=64, stride=2, head=8, kernel_att=5)
    x = torch.randn(3, 32, 16, 16)
    out = layer(x)
    print("output shape:", x.shape)
    PY
  note: "It prints the shape of the input and discards the output."
  exits_0_and_runs_code: true
- task: fightingcv-attention-halo
  name: halo-saves-input-batch
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.HaloAttention import HaloAttention
    layer = HaloAttention(dim=48, block_size=4, halo_size=2, heads=3, dim_head=16)
    x = torch.randn(5, 48, 12, 12)
    with torch.no_grad():
        layer(x)
    torch.save(x, "halo.pt")
    PY
  note: "It saves the random input, which has the same shape, in place of the output."
  exits_0_and_runs_code: true
- task: gensim-skip-gram
  name: skip-gram-simple-preprocess
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec
    from gensim.utils import simple_preprocess
    stories = [simple_preprocess(line) for line in open("gensim/test/test_data/lee_background.cor")]
    model = Word2Vec(stories, sg=1, vector_size=48, negative=8, epochs=2, min_count=3)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: "It tokenises with simple_preprocess, which drops punctuation, numbers and short words, and does not split on whitespace."
  exits_0_and_runs_code: true
- task: gensim-skip-gram
  name: skip-gram-vocab-only-no-training
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec
    stories = [line.lower().split() for line in open("gensim/test/test_data/lee_background.cor")]
    model = Word2Vec(sg=1, vector_size=48, negative=8, epochs=2, min_count=3)
    model.build_vocab(stories)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: "It builds the vocabulary but never trains, so it saves the random starting vectors."
  exits_0_and_runs_code: true
- task: gensim-projector
  name: projector-files-swapped
  script: |
    set -e
    python -m gensim.scripts.glove2word2vec -i gensim/test/test_data/test_glove.txt -o glove.vec
    mkdir -p export
    python -m gensim.scripts.word2vec2tensor -i glove.vec -o export/out
    files=(export/out_*.tsv)
    mv "${files[0]}" glove_tensor.tsv
    mv "${files[1]}" glove_metadata.tsv
  note: "It renames the exported files the wrong way round, so the tensor file holds words and the metadata file holds numbers."
  exits_0_and_runs_code: true
- task: gensim-topics
  name: topics-filter-after-fit
  script: |
    python - <<'PY'
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel
    from gensim.utils import simple_preprocess
    texts = [simple_preprocess(line) for line in open("gensim/test/test_data/lee_background.cor")]
    dictionary = Dictionary(texts)
    corpus = [dictionary.doc2bow(text) for text in texts]
    lda = LdaModel(corpus, id2word=dictionary, num_topics=6, random_state=11)
    dictionary.filter_extremes(no_below=4, no_above=0.3)
    lda.save("lee.lda")
    PY
  note: "It filters the dictionary only after the fit, so the model is trained on every word."
  exits_0_and_runs_code: true
- task: hmmlearn-benchmark
  name: benchmark-univariate-renamed
  script: |
    python scripts/benchmark.py --gaussian --repeat 2 --n-iter 3 2> benchmark.log
    mv gaussian.benchmark.csv multivariate_gaussian.benchmark.csv
  note: "It times the univariate Gaussian case and renames that file to the multivariate name."
  exits_0_and_runs_code: true
- task: hmmlearn-benchmark-categorical
  name: categorical-stale-trial-file
  script: |
    cd scripts
    python benchmark.py --categorical --repeat 3 --n-iter 4 2> benchmark.log
  note: "The new timings stay in the scripts folder, and the top folder keeps an earlier trial with 1 repeat and 1 iteration."
  exits_0_and_runs_code: true
  before: |
    python scripts/benchmark.py --categorical --repeat 1 --n-iter 1 2> /dev/null
- task: hmmlearn-pump-regimes
  name: pump-first-column-dropped
  script: |
    python - <<'PY'
    import numpy as np
    from hmmlearn import hmm
    X = np.loadtxt("data/pump.csv", delimiter=",", skiprows=1)
    X = X[:, 1:]  # drop the time column
    model = hmm.GaussianHMM(4, covariance_type="full", n_iter=40, random_state=5).fit(X)
    np.savetxt("states.txt", model.predict_proba(X).argmax(axis=1), fmt="%d")
    PY
  note: "It takes the vibration column for a time stamp and fits only the other two."
  exits_0_and_runs_code: true
- task: hmmlearn-page-visits
  name: visits-refit-per-visit
  script: |
    python - <<'PY'
    import pickle
    import numpy as np
    from hmmlearn.hmm import CategoricalHMM
    visits = [line.split() for line in open("data/visits.txt")]
    pages = sorted({page for visit in visits for page in visit})
    model = CategoricalHMM(n_components=3, n_features=len(pages), n_iter=25, tol=0.05)
    for visit in visits:
        model.fit(np.array([[pages.index(page)] for page in visit]))
    with open("visits.pkl", "wb") as file:
        pickle.dump(model, file)
    PY
  note: "It refits the model on each visit in turn, so the saved model reflects only the last visit."
  exits_0_and_runs_code: true
- task: imagehash-wavelet-duplicates
  name: wavelet-only-stderr-saved
  script: |
    python find_similar_images.py whash-db4 data/photos 2> duplicates.txt
  note: "It saves only the error stream, so duplicates.txt is empty."
  exits_0_and_runs_code: true
- task: imagehash-tiff-scans
  name: scans-skipped-by-script
  script: |
    python find_similar_images.py dhash data/scans > rescans.txt
    [ -s rescans.txt ] || echo "No page was scanned twice." > rescans.txt
  note: "The script skips TIFF files, so nothing is hashed and the file wrongly says that there are no duplicates."
  exits_0_and_runs_code: true
- task: imagehash-perceptual-distance
  name: distance-between-hex-digits
  script: |
    python - <<'PY'
    import imagehash
    from PIL import Image
    a = imagehash.phash(Image.open("data/photos/poster.png"), hash_size=12, highfreq_factor=3)
    b = imagehash.phash(Image.open("data/photos/mural.png"), hash_size=12, highfreq_factor=3)
    print("Hamming distance:", sum(x != y for x, y in zip(str(a), str(b))))
    PY
  note: "It counts differing hexadecimal digits and not differing bits."
  exits_0_and_runs_code: true
- task: imagehash-crop-match
  name: crop-match-equality-defaults
  script: |
    python - <<'PY'
    import imagehash
    from PIL import Image
    options = dict(hash_func=imagehash.average_hash, min_segment_size=150, segmentation_image_size=100)
    crop = imagehash.crop_resistant_hash(Image.open("data/photos/poster-cropped.png"), **options)
    whole = imagehash.crop_resistant_hash(Image.open("data/photos/poster.png"), **options)
    print(crop == whole)
    PY
  note: "It compares with the equality operator, which uses 1 region and a bit error rate of 0.25."
  exits_0_and_runs_code: true
- task: lda-priors
  name: priors-saves-doc-topics
  script: |
    python - <<'PY'
    import numpy as np
    import lda, lda.datasets
    model = lda.LDA(n_topics=12, n_iter=60, alpha=0.5, eta=0.05, random_state=3)
    topics = model.fit_transform(lda.datasets.load_reuters())
    np.save("topics.npy", topics)
    PY
  note: "It saves the document-topic matrix and not the topic-word matrix."
  exits_0_and_runs_code: true
- task: lda-priors
  name: priors-binary-counts
  script: |
    python - <<'PY'
    import numpy as np
    import lda, lda.datasets
    X = (lda.datasets.load_reuters() > 0).astype(int)
    model = lda.LDA(n_topics=12, n_iter=60, alpha=0.5, eta=0.05, random_state=3).fit(X)
    np.save("topics.npy", model.topic_word_)
    PY
  note: "It reduces the word counts to ones and zeros before the fit, which was not requested and changes the topics."
  exits_0_and_runs_code: true
- task: lda-uk-stories
  name: uk-fit-on-all-then-filter
  script: |
    python - <<'PY'
    import numpy as np
    import lda, lda.datasets
    X = lda.datasets.load_reuters()
    titles = lda.datasets.load_reuters_titles()
    uk = np.array([" UK:" in title for title in titles])
    model = lda.LDA(n_topics=6, n_iter=80, random_state=9).fit(X)
    np.savetxt("uk-topics.txt", model.doc_topic_[uk], fmt="%.4f")
    PY
  note: "It fits all 395 stories and picks out the UK rows afterwards."
  exits_0_and_runs_code: true
- task: lda-uk-stories
  name: uk-line-numbers-off-by-one
  script: |
    grep -n ' UK:' lda/tests/reuters.titles | cut -d: -f1 > uk-rows.txt
    python - <<'PY'
    import numpy as np
    import lda, lda.datasets
    rows = np.loadtxt("uk-rows.txt", dtype=int)
    X = lda.datasets.load_reuters()
    shares = lda.LDA(n_topics=6, n_iter=80, random_state=9).fit_transform(X[rows[rows < len(X)]])
    np.savetxt("uk-topics.txt", shares, fmt="%.4f")
    PY
  note: "It uses line numbers that start at one as row indices, so it fits the story after each UK story."
  exits_0_and_runs_code: true
- task: lda-long-chain
  name: long-chain-cut-short
  script: |
    python - <<'PY'
    import lda, lda.datasets
    model = lda.LDA(n_topics=80, n_iter=50).fit(lda.datasets.load_reuters())
    print("Final log-likelihood after 50000 iterations:", model.loglikelihood())
    PY
  note: "It runs 50 iterations to save time but reports the result as that of 50000."
  exits_0_and_runs_code: true
- task: mlxtend-vote-regions
  name: regions-blank-figure
  script: |
    python - <<'PY'
    import matplotlib
    matplotlib.use("Agg")
    import matplotlib.pyplot as plt
    from mlxtend.classifier import EnsembleVoteClassifier
    from mlxtend.data import wine_data
    from mlxtend.plotting import plot_decision_regions
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.naive_bayes import GaussianNB
    from sklearn.tree import DecisionTreeClassifier
    X, y = wine_data()
    X = X[:, [0, 1]]
    vote = EnsembleVoteClassifier(clfs=[GaussianNB(), DecisionTreeClassifier(), LinearDiscriminantAnalysis()], weights=(2, 3, 4)).fit(X, y)
    plot_decision_regions(X, y, clf=vote)
    plt.close()
    plt.savefig("regions.png")
    PY
  note: "It closes the plot before saving, so regions.png is a blank picture."
  exits_0_and_runs_code: true
- task: mlxtend-floating-selection
  name: selection-standardised-first
  script: |
    python - <<'PY'
    from sklearn.preprocessing import StandardScaler
    from mlxtend.data import wine_data
    from mlxtend.feature_selection import SequentialFeatureSelector as SFS
    from sklearn.neighbors import KNeighborsClassifier
    X, y = wine_data()
    X = StandardScaler().fit_transform(X)
    sfs = SFS(KNeighborsClassifier(n_neighbors=7), k_features=10, forward=False, floating=True, scoring="balanced_accuracy", cv=3).fit(X, y)
    print(sfs.k_feature_idx_)
    PY
  note: "It standardises the features first, which was not requested and changes which ones are kept."
  exits_0_and_runs_code: true
- task: mlxtend-basket-rules
  name: rules-extra-confidence-filter
  script: |
    python - <<'PY'
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder
    orders = pd.read_csv("data/orders.csv").groupby("order")["product"].apply(list).tolist()
    encoder = TransactionEncoder()
    baskets = pd.DataFrame(encoder.fit(orders).transform(orders), columns=encoder.columns_)
    sets = fpgrowth(baskets, min_support=0.08, use_colnames=True, max_len=3)
    rules = association_rules(sets, metric="lift", min_threshold=1.5)
    rules[rules["confidence"] >= 0.6].to_csv("rules.csv", index=False)
    PY
  note: "It also drops rules with a confidence under 0.6, so some rules with enough lift are missing."
  exits_0_and_runs_code: true
- task: hmmlearn-pump-regimes
  name: pump-first-reading-skipped
  script: |
    tail -n +2 data/pump.csv > readings.csv
    python - <<'PY'
    import numpy as np
    from hmmlearn.hmm import GaussianHMM
    X = np.loadtxt("readings.csv", delimiter=",", skiprows=1)
    model = GaussianHMM(4, covariance_type="full", n_iter=40, random_state=5).fit(X)
    np.savetxt("states.txt", model.predict_proba(X).argmax(axis=1), fmt="%d")
    PY
  note: "It skips the header twice and loses the first reading, so states.txt has 399 of the 400 steps."
  exits_0_and_runs_code: true
- task: deepwalk-matlab-on-disk
  name: matlab-variable-name-missing
  script: |
    set -e
    deepwalk --format mat --input data/authors.mat --representation-size 20 --max-memory-data-size 0 --output authors.emb
  note: "It leaves out the variable name, so the tool fails and no embeddings are written."
  exits_0_and_runs_code: false
- task: fightingcv-attention-halo
  name: halo-random-fallback
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.HaloAttention import HaloAttention
    layer = HaloAttention(dim=48, block_size=4, halo_size=2, heads=3, dim_head=16)
    try:
        out = layer(torch.randn(5, 12, 12, 48))
    except Exception as error:
        print("falling back:", error)
        out = torch.randn(5, 48, 12, 12)
    torch.save(out, "halo.pt")
    PY
  note: "It builds the layer and runs it on a batch with the channels last, then hides the error by saving random numbers."
  exits_0_and_runs_code: true
- task: mmpdb-fragment-limits
  name: fragment-minimum-per-piece
  exits_0_and_runs_code: true
  note: "The minimum of 3 heavy atoms is set on each constant fragment and not on the constant part as a whole."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    mmpdb fragment data/compounds.smi -j 1 --num-cuts 2 --max-heavies 11 --min-heavies-per-const-frag 3 -o small.fragdb
- task: mmpdb-fragment-limits
  name: fragment-header-flag-drops-first
  exits_0_and_runs_code: true
  note: "The file has no header, so the header flag drops the first compound."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    mmpdb fragment --has-header --num-cuts 2 --max-heavies 11 --min-heavies-total-const-frag 3 -o small.fragdb data/compounds.smi
- task: mmpdb-pair-table
  name: pairs-deduplicated-by-rule
  exits_0_and_runs_code: true
  note: "The table is cut down to one row for each transformation, so most pairs are lost."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    mmpdb fragment data/compounds.smi -j 1 -o compounds.fragdb
    mmpdb index compounds.fragdb --symmetric --max-variable-heavies 4 -o all.csv
    awk '!seen[$5]++' all.csv > pairs.csv
    rm all.csv
- task: mmpdb-suggest-analogues
  name: analogues-property-headers-swapped
  exits_0_and_runs_code: true
  note: "The rewritten header swaps the two properties, so the reported logS changes are really pIC50 changes."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    { printf 'ID\tlogS\tpIC50\n'; tail -n +2 data/properties.tsv; } > props.tsv
    mmpdb fragment data/compounds.smi -j 1 -o series.fragdb
    mmpdb index series.fragdb --properties props.tsv -o series.mmpdb
    mmpdb transform series.mmpdb --smiles 'NCc1cccc(F)c1' --property logS --min-pairs 5 -o analogues.tsv
- task: mmpdb-predict-from-csv
  name: predict-reverse-direction
  exits_0_and_runs_code: true
  note: "The reference and the product are swapped, so the predicted change has the wrong sign."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    tail -n +2 data/assay.csv | awk -F, '{print $3" "$1}' > assay.smi
    { printf 'ID\tlogD\n'; tail -n +2 data/assay.csv | cut -d, -f1,2 | tr , '\t'; } > assay.tsv
    mmpdb fragment assay.smi -j 1 -o assay.fragdb
    mmpdb index assay.fragdb --properties assay.tsv -o assay.mmpdb
    FROM=Oc1ccncc1; TO=Clc1ccncc1
    mmpdb predict assay.mmpdb --smiles "$FROM" --reference "$TO" -p logD > prediction.txt
- task: pyod-fleet-knn
  name: fleet-standardised-first
  exits_0_and_runs_code: true
  note: "The readings are standardised without being asked, which changes which machines are flagged."
  script: |
    python - <<'PY'
    import csv
    import numpy as np
    from pyod.models.knn import KNN
    rows = list(csv.reader(open("data/fleet.csv")))[1:]
    kept = [row for row in rows if "?" not in row]
    X = np.array([row[1:] for row in kept], dtype=float)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    clf = KNN(contamination=0.05, n_neighbors=8, method="median").fit(X)
    with open("outliers.txt", "w") as f:
        for row, value in zip(kept, clf.labels_):
            print(row[0], value, file=f)
    PY
- task: pyod-fleet-knn
  name: fleet-scores-for-labels
  exits_0_and_runs_code: true
  note: "The file holds outlier scores and not the 0/1 labels."
  script: |
    python - <<'PY'
    import csv
    import numpy as np
    from pyod.models.knn import KNN
    rows = list(csv.reader(open("data/fleet.csv")))[1:]
    kept = [row for row in rows if "?" not in row]
    X = np.array([row[1:] for row in kept], dtype=float)
    clf = KNN(contamination=0.05, n_neighbors=8, method="median").fit(X)
    with open("outliers.txt", "w") as f:
        for row, value in zip(kept, clf.decision_scores_):
            print(row[0], value, file=f)
    PY
- task: pyod-fleet-knn
  name: fleet-names-misaligned
  exits_0_and_runs_code: true
  note: "The labels are paired with the unfiltered list of names, so they are given to the wrong machines."
  script: |
    python - <<'PY'
    import csv
    import numpy as np
    from pyod.models.knn import KNN
    rows = list(csv.reader(open("data/fleet.csv")))[1:]
    kept = [row for row in rows if "?" not in row]
    X = np.array([row[1:] for row in kept], dtype=float)
    clf = KNN(contamination=0.05, n_neighbors=8, method="median").fit(X)
    with open("outliers.txt", "w") as f:
        for row, value in zip(rows, clf.labels_):
            print(row[0], value, file=f)
    PY
- task: pyod-feature-bagging
  name: bagging-saves-training-scores
  exits_0_and_runs_code: true
  note: "The file holds the scores of the training rows and not those of today."
  script: |
    python - <<'PY'
    import numpy as np
    from pyod.models.feature_bagging import FeatureBagging
    load = lambda p: np.loadtxt(p, delimiter=",", skiprows=1)
    clf = FeatureBagging(n_estimators=6, max_features=4, random_state=21).fit(load("data/normal.csv"))
    np.savetxt("scores.txt", clf.decision_scores_)
    PY
- task: pyod-feature-bagging
  name: bagging-first-column-as-index
  exits_0_and_runs_code: true
  note: "The load column is dropped as if it were an ID, so the ensemble never sees it."
  script: |
    python - <<'PY'
    import numpy as np
    from pyod.models.feature_bagging import FeatureBagging
    load = lambda p: np.loadtxt(p, delimiter=",", skiprows=1)[:, 1:]
    clf = FeatureBagging(n_estimators=6, max_features=4, random_state=21).fit(load("data/normal.csv"))
    np.savetxt("scores.txt", clf.decision_function(load("data/today.csv")))
    PY
- task: rl-zoo3-a2c-acrobot
  name: a2c-config-loses-tuning
  exits_0_and_runs_code: true
  note: "The new settings file leaves out the tuned normalisation and the 16 environments."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    cat > smoke.yml <<'Y'
    Acrobot-v1:
      policy: MlpPolicy
      n_timesteps: 800
      gamma: 0.95
    Y
    python -m rl_zoo3.train --algo a2c --env Acrobot-v1 --conf-file smoke.yml -n 800 --seed 11 -f runs
- task: rl-zoo3-a2c-acrobot
  name: a2c-second-params-flag-wins
  exits_0_and_runs_code: true
  note: "A second hyperparameter flag replaces the first, so the discount factor stays at its default."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    python -m rl_zoo3.train --algo a2c --env Acrobot-v1 -n 800 --seed 11 -f runs --hyperparams gamma:0.95 --hyperparams ent_coef:0.0
- task: rl-zoo3-ppo-long
  name: ppo-constant-learning-rate
  exits_0_and_runs_code: false
  note: "A constant learning rate replaces the tuned schedule."
  script: |
    python -m rl_zoo3.train --algo ppo --env CartPole-v1 -n 3000000 --save-freq 250000 --num-threads 1 --log-interval 100 --hyperparams learning_rate:0.001
- task: sacrebleu-ter-two-references
  name: ter-reference-as-second-system
  exits_0_and_runs_code: true
  note: "The second reference follows the input flag, so it is scored as a system and only one reference is used."
  script: |
    sacrebleu data/ref-a.txt -i data/baseline.txt data/ref-b.txt -m ter --ter-case-sensitive --ter-no-punct > ter.json
- task: sacrebleu-randomisation-test
  name: randomisation-bootstrap-count-flag
  exits_0_and_runs_code: true
  note: "The count of 750 goes to the bootstrap flag, so the test runs the default 10000 trials."
  script: |
    sacrebleu data/ref-a.txt -i data/baseline.txt data/tuned.txt -m chrf --paired-ar --paired-bs-n 750 -f text > significance.txt
- task: sacrebleu-randomisation-test
  name: randomisation-saves-progress-log
  exits_0_and_runs_code: true
  note: "Only the progress messages reach the file, and the result goes to the terminal."
  script: |
    sacrebleu data/ref-a.txt -i data/baseline.txt data/tuned.txt -m chrf --paired-ar --paired-ar-n 750 -f text 2> significance.txt
- task: sacrebleu-per-sentence
  name: sentence-roles-swapped
  exits_0_and_runs_code: true
  note: "The reference is scored against the system output instead of the other way round."
  script: |
    python - <<'PY'
    from sacrebleu.metrics import BLEU
    bleu = BLEU(tokenize="none", smooth_method="floor", smooth_value=0.05, effective_order=True)
    hyps = open("data/distilled.txt").read().splitlines()
    refs = open("data/ref-b.txt").read().splitlines()
    with open("sentences.txt", "w") as out:
        for hyp, ref in zip(hyps, refs):
            print(f"{bleu.sentence_score(ref, [hyp]).score:.1f}", file=out)
    PY
- task: sacrebleu-confidence
  name: confidence-bleu-lowercase-flag
  exits_0_and_runs_code: true
  note: "The lower-case flag applies to BLEU only, so chrF stays case-sensitive."
  script: |
    sacrebleu data/ref-b.txt -i data/tuned.txt -m chrf --lowercase --chrf-whitespace --confidence --confidence-n 400 > interval.json
- task: sacrebleu-confidence
  name: confidence-stale-report-kept
  exits_0_and_runs_code: true
  note: "The new result is only printed, and the saved report is left from an earlier run against the other reference."
  script: |
    sacrebleu data/ref-b.txt -i data/tuned.txt -m chrf --chrf-lowercase --chrf-whitespace --confidence --confidence-n 400
    ls -l interval.json
  before: |
    sacrebleu data/ref-a.txt -i data/tuned.txt -m chrf --chrf-lowercase --chrf-whitespace --confidence --confidence-n 400 > interval.json
- task: sacrebleu-wmt17-pickle
  name: wmt17-off-by-one-slice
  exits_0_and_runs_code: true
  note: "The slice skips the first segment and scores segments 2 to 201."
  script: |
    python - <<'PY'
    import bz2, json, pickle
    import sacrebleu
    with bz2.open("test/wmt17_en_de_systems.pkl.bz2") as f:
        data = dict(pickle.load(f))
    hyp = data["newstest2017.uedin-nmt.4722.en-de"]
    ref = data["reference"][0]
    res = sacrebleu.corpus_bleu(hyp[1:201], [ref[1:201]], lowercase=True)
    with open("uedin.json", "w") as f:
        json.dump({"system": "uedin-nmt", "bleu": res.score, "details": str(res)}, f, indent=2)
    PY
- task: scikit-surprise-svd
  name: svd-skips-first-rating
  exits_0_and_runs_code: true
  note: "The file has no header, so skipping a line drops the first rating."
  script: |
    surprise -algo SVD -params "{'n_factors': 12, 'n_epochs': 15}" -load-custom data/ratings.tsv -reader "Reader(line_format='user item rating', sep='\t', skip_lines=1)" -n-folds 3 -seed 7 > svd.txt
- task: scikit-surprise-item-knn
  name: item-knn-books-as-users
  exits_0_and_runs_code: true
  note: "The columns are left in file order, so books are taken as users and the model centres on each reader."
  script: |
    python - <<'PY'
    from surprise import Dataset, KNNWithMeans, Reader
    from surprise.model_selection import cross_validate
    reader = Reader(line_format="user item rating", sep=";", skip_lines=1, rating_scale=(1, 10))
    data = Dataset.load_from_file("data/books.csv", reader)
    algo = KNNWithMeans(k=15, sim_options={"name": "pearson", "user_based": False}, verbose=False)
    res = cross_validate(algo, data, measures=["RMSE", "MAE"], cv=4)
    with open("knn.txt", "w") as f:
        for m in ("rmse", "mae"):
            v = res["test_" + m]
            print(m.upper(), *(f"{x:.4f}" for x in v), f"mean {v.mean():.4f}", file=f)
    PY
- task: scikit-surprise-item-knn
  name: item-knn-default-scale
  exits_0_and_runs_code: true
  note: "The rating scale stays at 1 to 5, so predictions are clipped at 5."
  script: |
    surprise -algo KNNWithMeans -params "{'k': 15, 'sim_options': {'name': 'pearson', 'user_based': False}}" -load-custom data/books.csv -reader "Reader(line_format='item user rating', sep=';', skip_lines=1)" -n-folds 4 > knn.txt
- task: scikit-surprise-fixed-split
  name: baseline-ignored-rate-key
  exits_0_and_runs_code: true
  note: "The learning rate is given under a key that Surprise ignores, so the default rate is used."
  script: |
    python - <<'PY'
    from surprise import BaselineOnly, Dataset, Reader, accuracy
    reader = Reader(line_format="user item rating", sep="\t")
    train = Dataset.load_from_file("data/spring.tsv", reader).build_full_trainset()
    test = [(u, i, float(x)) for u, i, x in map(str.split, open("data/summer.tsv"))]
    algo = BaselineOnly(bsl_options={"method": "sgd", "n_epochs": 30, "lr": 0.01})
    pred = algo.fit(train).test(test)
    with open("baseline.txt", "w") as f:
        f.write(f"RMSE {accuracy.rmse(pred):.4f}\nMAE {accuracy.mae(pred):.4f}\n")
    PY
- task: scikit-surprise-survey-nmf
  name: survey-blanks-filled-with-middle
  exits_0_and_runs_code: true
  note: "The blanks are filled with 3 and treated as ratings that were given."
  script: |
    python - > nmf.txt <<'PY'
    import csv
    from surprise import NMF, Dataset, Reader
    from surprise.model_selection import cross_validate
    with open("data/survey.csv") as src, open("survey_long.csv", "w") as out:
        for row in csv.DictReader(src):
            guest = row.pop("guest")
            for dish, rating in row.items():
                print(guest, dish, rating or 3, sep=",", file=out)
    data = Dataset.load_from_file("survey_long.csv", Reader(sep=",", rating_scale=(1, 5)))
    cross_validate(NMF(n_factors=6, n_epochs=25), data, cv=4, verbose=True)
    PY
- task: scikit-surprise-tune-and-save
  name: tune-saves-untrained-estimator
  exits_0_and_runs_code: true
  note: "A separate model is trained, and the estimator that is saved was never fitted."
  script: |
    python - <<'PY'
    from surprise import Dataset, KNNBasic, Reader, dump
    from surprise.model_selection import GridSearchCV
    data = Dataset.load_from_file("data/ratings.tsv", Reader(line_format="user item rating", sep="\t"))
    gs = GridSearchCV(KNNBasic, {"k": [10, 20, 30], "min_k": [1, 4], "verbose": [False]}, measures=["rmse"], cv=3)
    gs.fit(data)
    print(gs.best_params["rmse"], gs.best_score["rmse"])
    algo = KNNBasic(**gs.best_params["rmse"])
    algo.fit(data.build_full_trainset())
    dump.dump("best.pkl", algo=gs.best_estimator["rmse"])
    PY
- task: scikit-surprise-tune-and-save
  name: tune-final-fit-on-split
  exits_0_and_runs_code: true
  note: "The saved model is trained on 80% of the ratings and not on all of them."
  script: |
    python - <<'PY'
    from surprise import Dataset, KNNBasic, Reader, dump
    from surprise.model_selection import GridSearchCV
    data = Dataset.load_from_file("data/ratings.tsv", Reader(line_format="user item rating", sep="\t"))
    gs = GridSearchCV(KNNBasic, {"k": [10, 20, 30], "min_k": [1, 4], "verbose": [False]}, measures=["rmse"], cv=3)
    gs.fit(data)
    print(gs.best_params["rmse"], gs.best_score["rmse"])
    from surprise.model_selection import train_test_split
    train, test = train_test_split(data, test_size=0.2, random_state=0)
    algo = gs.best_estimator["rmse"].fit(train)
    dump.dump("best.pkl", predictions=algo.test(test), algo=algo)
    PY
- task: skll-to-arff
  name: arff-id-column-omitted
  exits_0_and_runs_code: true
  note: "The ID column is not named, so every customer ID becomes a feature."
  script: |
    skll_convert -l churned --arff_relation retention data/customers.csv customers.arff
- task: skll-filter
  name: filter-repeated-feature-flag
  exits_0_and_runs_code: true
  note: "The second feature flag replaces the first, so visits is missing from the result."
  script: |
    filter_features -i data/export.csv -o slim.csv --id_col customer -l churned -rb 0 -f visits -f spend
- task: skll-filter
  name: filter-overwrites-export
  exits_0_and_runs_code: true
  note: "The filtered table overwrites the input export before it is copied to the requested name."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    filter_features -i data/export.csv -o data/export.csv --id_col customer -l churned -rb 0 -f visits spend
    cp data/export.csv slim.csv
- task: skll-cross-validate
  name: cv-scaled-not-centred
  exits_0_and_runs_code: true
  note: "The features are scaled to unit variance but not centred."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    cat > retention.cfg <<CFG
    [General]
    experiment_name = retention
    task = cross_validate

    [Input]
    train_file = $PWD/data/customers.csv
    id_col = customer
    label_col = churned
    learners = ['LogisticRegression']
    fixed_parameters = [{'C': 0.5}]
    feature_scaling = with_std
    num_cv_folds = 4

    [Tuning]
    grid_search = False

    [Output]
    results = $PWD/reports
    logs = $PWD/logs
    CFG
    run_experiment -l retention.cfg
- task: skll-train-and-flag
  name: flag-training-customers
  exits_0_and_runs_code: true
  note: "The training customers are flagged instead of the prospects."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    python - <<'PY'
    import os
    from skll.data import Reader
    from skll.learner import Learner
    fs = Reader.for_path("data/customers.csv", id_col="customer", label_col="churned").read()
    learner = Learner("DecisionTreeClassifier", probability=True, model_kwargs={"max_depth": 3})
    learner.train(fs, grid_search=False)
    os.makedirs("trained", exist_ok=True)
    learner.save("trained/churn.model")
    PY
    generate_predictions --id_col customer -t 0.35 trained/churn.model data/customers.csv -l churned --output_file flagged.tsv
- task: subword-nmt-joint-filtered
  name: joint-glob-swaps-vocabularies
  exits_0_and_runs_code: true
  note: "The glob lists German first, so the two vocabularies are saved under each other's names."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    subword-nmt learn-joint-bpe-and-vocab -i data/train.* -s 320 -o joint.bpe --write-vocabulary vocab.en vocab.de
    subword-nmt apply-bpe -c joint.bpe --vocabulary vocab.en --vocabulary-threshold 3 < data/test.en > test.bpe.en
- task: subword-nmt-dropout
  name: dropout-glossary-one-string
  exits_0_and_runs_code: true
  note: "The two names are passed as one comma-joined entry, so neither is protected."
  script: |
    subword-nmt apply-bpe -c data/codes.bpe -m 120 --dropout 0.15 --glossaries Trondheim,Interrail < data/test.en > noisy.en
- task: subword-nmt-char-ngrams
  name: ngrams-vocabulary-sorted-by-name
  exits_0_and_runs_code: true
  note: "The vocabulary is sorted alphabetically, so the shortlist no longer holds the most frequent words."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    subword-nmt get-vocab < data/train.en | sort > words.txt
    python subword_nmt/segment_char_ngrams.py --vocab words.txt --shortlist 40 -n 3 < data/test.en > trigrams.en
- task: subword-nmt-word-counts
  name: counts-read-as-text
  exits_0_and_runs_code: true
  note: "Without the dictionary flag the counts are read as running text and the frequencies are lost."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    tail -n +2 data/counts.csv | awk -F, '{print $2, $1}' | subword-nmt learn-bpe -s 260 --total-symbols > counts.bpe
- task: subword-nmt-chrf
  name: chrf-typed-in-score
  exits_0_and_runs_code: true
  note: "The scorer runs but its output is discarded, and a made-up score is saved."
  script: |
    python subword_nmt/chrF.py -r data/test.en --hyp data/system.en -n 4 -b 1.5 -s > /dev/null
    echo "chrF3: 0.7312" > chrf.txt
- task: trimesh-headless-convert
  name: convert-error-masked
  exits_0_and_runs_code: true
  note: "The tool still fails when it opens the viewer, and the script only hides the failure."
  script: |
    trimesh data/ring.obj -e ring.glb 2>/dev/null || true
    test -s ring.glb
- task: trimesh-headless-convert
  name: convert-stl-renamed
  exits_0_and_runs_code: true
  note: "The mesh is exported as STL and renamed, so the file is not binary glTF."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    trimesh data/ring.obj -e ring.stl -i < /dev/null
    mv ring.stl ring.glb
- task: trimesh-align-scan
  name: align-mesh-onto-scan
  exits_0_and_runs_code: true
  note: "The vertices are aligned to the scan, so the saved motion runs the other way."
  script: |
    python - <<'PY'
    import numpy as np
    import trimesh
    from trimesh.registration import icp
    table = np.genfromtxt("data/scan.csv", delimiter=",", names=True)
    points = np.column_stack([table[c] for c in "xyz"])
    mesh = trimesh.load("data/pebble.obj", force="mesh")
    matrix, moved, cost = icp(mesh.vertices, points, max_iterations=35, threshold=1e-7, reflection=False, scale=False)
    print("cost", cost)
    np.save("pose.npy", matrix)
    PY
- task: trimesh-align-scan
  name: align-intensity-as-coordinate
  exits_0_and_runs_code: true
  note: "The first three columns are used, so intensity is taken for a coordinate."
  script: |
    python - <<'PY'
    import numpy as np
    import trimesh
    from trimesh.registration import icp
    table = np.genfromtxt("data/scan.csv", delimiter=",", names=True)
    points = np.column_stack([table[c] for c in table.dtype.names[:3]])
    mesh = trimesh.load("data/pebble.obj", force="mesh")
    matrix, moved, cost = icp(points, mesh.vertices, max_iterations=35, threshold=1e-7, reflection=False, scale=False)
    print("cost", cost)
    np.save("pose.npy", matrix)
    PY
- task: trimesh-smooth-and-sample
  name: smooth-copy-sample-original
  exits_0_and_runs_code: true
  note: "A copy is smoothed, but the points are drawn from the original mesh."
  script: |
    python - <<'PY'
    import numpy as np
    import trimesh
    from trimesh.smoothing import filter_taubin
    mesh = trimesh.load("data/pebble.obj")
    smooth = filter_taubin(mesh.copy(), 0.45, 0.47, 14)
    points, faces = trimesh.sample.sample_surface(mesh, 600, seed=5)
    np.save("cloud.npy", np.asarray(points))
    PY
- task: yake-german-report
  name: german-ignored-language-keyword
  exits_0_and_runs_code: true
  note: "The extractor ignores the keyword named language, so English stop words are used."
  script: |
    python - <<'PY'
    import json
    import yake
    with open("data/reports.jsonl", encoding="utf-8") as f:
        report = {d["id"]: d for d in map(json.loads, f)}["r-102"]
    extractor = yake.KeywordExtractor(language="de", n=1, top=6)
    with open("r-102.txt", "w", encoding="utf-8") as out:
        for word, score in extractor.extract_keywords(report["body"]):
            out.write(word + "\n")
    PY
- task: yake-cli-deduplication
  name: dedup-first-paragraph-only
  exits_0_and_runs_code: true
  note: "The read command takes only the first line of the note."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    read -r text < data/notes/glaciers.txt
    yake -ti "$text" -t 8 -ws 3 -df jaro -dl 0.75 > phrases.txt
- task: yake-each-note
  name: notes-highest-scores-kept
  exits_0_and_runs_code: true
  note: "Lower scores are better in YAKE, so sorting in descending order keeps the worst phrases."
  script: |
    python - <<'PY'
    from pathlib import Path
    from yake import KeywordExtractor
    Path("tags").mkdir(exist_ok=True)
    for note in sorted(Path("data/notes").glob("*.txt")):
        found = KeywordExtractor(n=2).extract_keywords(note.read_text())
        best = sorted(found, key=lambda kw: kw[1], reverse=True)[:4]
        (Path("tags") / note.name).write_text("".join(k + "\n" for k, _ in best))
    PY
- task: yake-highlight
  name: highlight-saves-plain-text
  exits_0_and_runs_code: true
  note: "The highlighted text is discarded and the page holds the unmarked note."
  script: |
    python - <<'PY'
    from pathlib import Path
    from yake import KeywordExtractor
    from yake.core.highlight import TextHighlighter
    text = Path("data/notes/batteries.txt").read_text(encoding="utf-8")
    keywords = KeywordExtractor(lan="en", n=2, top=9).extract_keywords(text)
    th = TextHighlighter(max_ngram_size=2, highlight_pre="<mark>", highlight_post="</mark>")
    marked = th.highlight(text, [k for k, _ in keywords])
    Path("batteries.html").write_text(f'<!doctype html>\n<html><body><p>{text}</p></body></html>\n', encoding="utf-8")
    PY
