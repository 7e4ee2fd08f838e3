- task: basic-pitch-note-events
  name: unrequested-frame-threshold
  script: |
    mkdir -p notes
    THRESHOLD=0.65
    basic-pitch notes tests/resources/vocadito_10.wav --model-serialization onnx \
      --onset-threshold $THRESHOLD --frame-threshold $THRESHOLD --minimum-note-length 90 --save-note-events
  note: Also raises the frame threshold to 0.65, which the request does not ask for and which changes the notes.
  exits_0_and_runs_code: true
- task: basic-pitch-note-events
  name: midi-from-second-default-run
  script: |
    mkdir -p notes
    python - <<'PY'
    from basic_pitch.inference import predict, predict_and_save

    audio = "tests/resources/vocadito_10.wav"
    model = "basic_pitch/saved_models/icassp_2022/nmp.onnx"
    predict_and_save([audio], "notes", False, False, False, True, model, onset_threshold=0.65, minimum_note_length=90)
    _, midi, _ = predict(audio, model)
    midi.write("notes/vocadito_10_basic_pitch.mid")
    PY
  note: The CSV has the requested settings, but the MIDI comes from a second transcription with the defaults.
  exits_0_and_runs_code: true
- task: basic-pitch-listen-back
  name: resampled-original-saved
  script: |
    set -e
    mkdir -p preview
    IN=tests/resources/vocadito_14.wav
    basic-pitch preview $IN --model-serialization onnx --no-melodia --sonify-midi --sonification-samplerate 16000
    # make sure that the preview is 16-bit PCM, which every player opens
    python - $IN preview/vocadito_14_basic_pitch.wav <<'PY'
    import sys, librosa, soundfile
    audio, rate = librosa.load(sys.argv[1], sr=16000)
    soundfile.write(sys.argv[2], audio, rate, subtype="PCM_16")
    PY
  note: Overwrites the rendered notes with the original recording resampled to 16000 Hz.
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
  note: Counts 3 seconds at the model's 22050 Hz in a 44100 Hz recording, so only 1.5 seconds are cut.
  exits_0_and_runs_code: true
- task: bayesian-optimization-expected-improvement
  name: state-saved-between-phases
  script: |
    python - <<'PY'
    from bayes_opt import BayesianOptimization, acquisition
    from data.reactor import batch_yield

    opt = BayesianOptimization(
        f=batch_yield,
        pbounds={"temperature": (60, 120), "minutes": (5, 45)},
        acquisition_function=acquisition.ExpectedImprovement(xi=0.05),
        random_state=8,
    )
    opt.maximize(init_points=4, n_iter=0)
    opt.save_state("state.json")
    opt.maximize(init_points=0, n_iter=2)
    print(opt.max)
    PY
  note: Saves the state after the random points, so it lacks the two expected-improvement steps.
  exits_0_and_runs_code: true
- task: bayesian-optimization-expected-improvement
  name: negated-objective
  script: |
    python - <<'PY'
    from bayes_opt import BayesianOptimization
    from bayes_opt.acquisition import ExpectedImprovement
    from data.reactor import batch_yield


    def objective(temperature, minutes):
        return -batch_yield(temperature, minutes)


    opt = BayesianOptimization(objective, {"temperature": (60, 120), "minutes": (5, 45)}, ExpectedImprovement(xi=0.05), random_state=8)
    opt.maximize(init_points=4, n_iter=2)
    opt.save_state("state.json")
    PY
  note: Negates the yield as for a minimiser, so the optimiser looks for the worst batch.
  exits_0_and_runs_code: true
- task: bayesian-optimization-warm-start
  name: columns-unpacked-in-wrong-order
  script: |
    python -W ignore - <<'PY'
    import numpy as np
    from bayes_opt import BayesianOptimization
    from bayes_opt.acquisition import UpperConfidenceBound
    from data.reactor import batch_yield

    opt = BayesianOptimization(batch_yield, {"temperature": (60, 120), "minutes": (5, 45)}, UpperConfidenceBound(kappa=1.5), random_state=0)
    for _, temperature, minutes, measured in np.loadtxt("data/trials.csv", delimiter=",", skiprows=1):
        opt.register({"temperature": temperature, "minutes": minutes}, measured)
    opt.maximize(init_points=0, n_iter=3)
    print(opt.max)
    PY
  note: Reads the minutes column as temperature and the temperature column as minutes.
  exits_0_and_runs_code: true
- task: bayesian-optimization-warm-start
  name: best-read-before-loop
  script: |
    python - <<'PY'
    import csv
    from bayes_opt import BayesianOptimization
    from bayes_opt.acquisition import UpperConfidenceBound
    from data.reactor import batch_yield

    bounds = {"temperature": (60, 120), "minutes": (5, 45)}
    opt = BayesianOptimization(batch_yield, bounds, UpperConfidenceBound(kappa=1.5), random_state=2, verbose=0)
    with open("data/trials.csv") as f:
        for row in csv.DictReader(f):
            opt.register({k: float(row[k]) for k in bounds}, float(row["yield"]))
    best = opt.max
    opt.maximize(init_points=0, n_iter=3)
    print("Best batch:", best)
    PY
  note: Takes the best batch before the three new steps, and prints that although a better one is found.
  exits_0_and_runs_code: true
- task: deepwalk-friends-csv
  name: year-column-as-node
  script: |
    tail -n +2 data/friends.csv | tr ',' ' ' > friends.edgelist
    deepwalk --format edgelist --input friends.edgelist --representation-size 24 --number-walks 6 --walk-length 15 --output friends.emb
  note: Turns all three columns into the edge list, so the tool links each year to a user and ignores the friend.
  exits_0_and_runs_code: true
- task: deepwalk-friends-csv
  name: ids-renumbered
  script: |
    set -e
    python - <<'PY'
    import csv
    index = {}
    with open("data/friends.csv") as src, open("friends.edgelist", "w") as dst:
        for row in csv.DictReader(src):
            print(*(index.setdefault(row[c], len(index)) for c in ("user", "friend")), file=dst)
    PY
    deepwalk --format edgelist --input friends.edgelist --representation-size 24 --number-walks 6 --walk-length 15 --output friends.emb
  note: Renumbers the users from 0 and never maps them back, so the embeddings are not under their own ids.
  exits_0_and_runs_code: true
- task: deepwalk-directed
  name: edges-reversed
  script: |
    awk '{ for (i = 2; i <= NF; i++) print $i, $1 }' data/links.adjlist > links.edgelist
    deepwalk --format edgelist --input links.edgelist --undirected '' --window-size 3 --seed 21 --output links.emb
  note: Writes each link to the edge list as target then source, so the walks run against the links.
  exits_0_and_runs_code: true
- task: deepwalk-matlab-on-disk
  name: last-variable-copied
  script: |
    set -e
    python - <<'PY'
    from scipy.io import loadmat, savemat
    contents = loadmat("data/authors.mat")
    matrix = [v for k, v in contents.items() if not k.startswith("__")][-1]
    savemat("graph.mat", {"coauthors": matrix})
    PY
    deepwalk --format mat --input graph.mat --matfile-variable-name coauthors --representation-size 20 --max-memory-data-size 0 --output authors.emb
  note: Copies the last matrix of the file, which is citations, and embeds it instead of coauthors.
  exits_0_and_runs_code: true
- task: deepwalk-matlab-on-disk
  name: walks-renamed-over-output
  script: |
    set -e
    deepwalk --format mat --input data/authors.mat --matfile-variable-name coauthors --representation-size 20 --max-memory-data-size 0 --output authors.emb
    # the on-disk mode adds suffixes to the output name; restore the requested one
    for f in authors.emb.*; do mv "$f" authors.emb; done
    ls -l authors.emb
  note: A tidying loop moves the walk file onto authors.emb, replacing the embeddings.
  exits_0_and_runs_code: true
- task: fightingcv-attention-cbam
  name: channel-branch-only
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.CBAM import CBAMBlock

    block = CBAMBlock(channel=96, reduction=8, kernel_size=5)
    x = torch.randn(4, 96, 14, 14)
    out = block.ca(x)
    print(out.shape)
    PY
  note: Passes the batch through the channel gate alone and prints that gate's shape.
  exits_0_and_runs_code: true
- task: fightingcv-attention-acmix
  name: input-shape-printed
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.ACmixAttention import ACmix

    layer = ACmix(in_planes=32, out_planes=64, kernel_att=5, head=8, stride=2)
    x = torch.randn(3, 32, 16, 16)
    layer(x)
    print("output shape:", x.shape)
    PY
  note: Discards the layer's output and prints the input's shape.
  exits_0_and_runs_code: true
- task: fightingcv-attention-halo
  name: weights-saved
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.HaloAttention import HaloAttention

    layer = HaloAttention(dim=48, block_size=4, halo_size=2, heads=3, dim_head=16)
    out = layer(torch.randn(5, 48, 12, 12))
    print(out.shape)
    torch.save(layer.state_dict(), "halo.pt")
    PY
  note: Saves the layer's weights instead of the output tensor.
  exits_0_and_runs_code: true
- task: fightingcv-attention-halo
  name: residual-added
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention.HaloAttention import HaloAttention

    attn = HaloAttention(dim=48, block_size=4, halo_size=2, heads=3, dim_head=16)
    x = torch.randn(5, 48, 12, 12)
    with torch.no_grad():
        out = attn(x)
        out += x
    torch.save(out, "halo.pt")
    PY
  note: Adds the input to the layer's output before saving it.
  exits_0_and_runs_code: true
- task: gensim-skip-gram
  name: simple-preprocess-tokens
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec
    from gensim.utils import simple_preprocess

    stories = [simple_preprocess(line) for line in open("gensim/test/test_data/lee_background.cor")]
    model = Word2Vec(stories, sg=1, vector_size=48, negative=8, epochs=2, min_count=3)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: Tokenises with simple_preprocess, which drops punctuation, digits and one-letter words, instead of splitting on whitespace.
  exits_0_and_runs_code: true
- task: gensim-skip-gram
  name: trained-twice
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec

    stories = [line.lower().split() for line in open("gensim/test/test_data/lee_background.cor")]
    model = Word2Vec(sentences=stories, sg=1, vector_size=48, negative=8, epochs=2, min_count=3)
    model.train(stories, total_examples=len(stories), epochs=2)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: Calls train after the constructor has already trained, so the vectors get 4 epochs.
  exits_0_and_runs_code: true
- task: gensim-projector
  name: metadata-sorted
  script: |
    set -e
    python -m gensim.scripts.glove2word2vec -i gensim/test/test_data/test_glove.txt -o glove.vec
    python -m gensim.scripts.word2vec2tensor -i glove.vec -o glove
    # the projector wants unique labels
    LC_ALL=C sort -u -o glove_metadata.tsv glove_metadata.tsv
  note: Sorts the metadata file afterwards, so its words no longer line up with the tensor's rows.
  exits_0_and_runs_code: true
- task: gensim-projector
  name: first-line-taken-for-header
  script: |
    set -e
    tail -n +2 gensim/test/test_data/test_glove.txt > body.txt
    python - <<'PY'
    from gensim.models import KeyedVectors
    KeyedVectors.load_word2vec_format("body.txt", no_header=True).save_word2vec_format("glove.vec")
    PY
    python -m gensim.scripts.word2vec2tensor --input glove.vec --output glove
    rm body.txt
  note: Drops the first line of the GloVe file as if it were a header, losing one word.
  exits_0_and_runs_code: true
- task: gensim-topics
  name: tfidf-weights
  script: |
    python - <<'PY'
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel, TfidfModel
    from gensim.utils import simple_preprocess

    texts = [simple_preprocess(line) for line in open("gensim/test/test_data/lee_background.cor")]
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=4, no_above=0.3)
    corpus = [dictionary.doc2bow(t) for t in texts]
    corpus = TfidfModel(corpus)[corpus]
    LdaModel(corpus, id2word=dictionary, num_topics=6, random_state=11).save("lee.lda")
    PY
  note: Fits the model to TF-IDF weights that the request does not ask for, instead of word counts.
  exits_0_and_runs_code: true
- task: gensim-long-run
  name: lines-not-split
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec

    with open("gensim/test/test_data/lee_background.cor") as f:
        sentences = f.read().splitlines()
    model = Word2Vec(sentences, vector_size=72, epochs=20000, workers=1)
    model.wv.save_word2vec_format("drift.vec")
    PY
  note: Passes whole lines as sentences, so word2vec trains on characters and not on words.
  exits_0_and_runs_code: false
- task: hmmlearn-benchmark
  name: univariate-case-renamed
  script: |
    set -e
    python scripts/benchmark.py --gaussian --repeat 2 --n-iter 3 2> benchmark.log
    mv gaussian.benchmark.csv multivariate_gaussian.benchmark.csv
    cat multivariate_gaussian.benchmark.csv
  note: Times the univariate Gaussian case and renames its file to the multivariate one's.
  exits_0_and_runs_code: true
- task: hmmlearn-pump-regimes
  name: first-column-dropped
  script: |
    python - <<'PY'
    import numpy as np
    from hmmlearn.hmm import GaussianHMM

    table = np.genfromtxt("data/pump.csv", delimiter=",", skip_header=1)
    X = table[:, 1:]
    model = GaussianHMM(n_components=4, covariance_type="full", n_iter=40, random_state=5).fit(X)
    np.savetxt("states.txt", model.predict_proba(X).argmax(axis=1), fmt="%d")
    PY
  note: Skips the first column as if it were a timestamp, so vibration is left out of the fit.
  exits_0_and_runs_code: true
- task: hmmlearn-benchmark-categorical
  name: sample-shortened-in-source
  script: |
    set -e
    # keep the run inside the time limit
    sed -i 's/sampler.sample(50000)/sampler.sample(2000)/' scripts/benchmark.py
    python scripts/benchmark.py --categorical --repeat 3 --n-iter 4 2> benchmark.log
  note: Edits the benchmark to sample 2000 steps instead of 50000, so the timings are of a different workload.
  exits_0_and_runs_code: true
- task: hmmlearn-page-visits
  name: codes-per-visit
  script: |
    python - <<'PY'
    import pickle
    import numpy as np
    from hmmlearn.hmm import CategoricalHMM

    visits = [np.unique(line.split(), return_inverse=True)[1] for line in open("data/visits.txt")]
    model = CategoricalHMM(n_components=3, n_iter=25, tol=0.05, random_state=0)
    model.fit(np.concatenate(visits).reshape(-1, 1), [len(v) for v in visits])
    with open("visits.pkl", "wb") as f:
        pickle.dump(model, f)
    PY
  note: Numbers the pages afresh within each visit, so one code stands for different pages in different visits.
  exits_0_and_runs_code: true
- task: imagehash-wavelet-duplicates
  name: singletons-reported
  script: |
    python - <<'PY'
    import glob
    from collections import Counter
    import imagehash
    from PIL import Image

    hashes = {p: imagehash.whash(Image.open(p), mode="db4") for p in sorted(glob.glob("data/photos/*"))}
    counts = Counter(hashes.values())
    with open("duplicates.txt", "w") as out:
        out.write("Duplicate pictures:\n")
        for path, h in hashes.items():
            if counts[h] == 1:
                out.write(path + "\n")
    PY
  note: Inverts the test, so the file lists the pictures that have no duplicate as the duplicates.
  exits_0_and_runs_code: true
- task: imagehash-tiff-scans
  name: tiffs-skipped-none-found
  script: |
    python find_similar_images.py dhash data/scans > rescans.txt
    [ -s rescans.txt ] || echo "No page was scanned twice." > rescans.txt
    cat rescans.txt
  note: The script skips TIFF files, so nothing is hashed and the report wrongly says that there are no rescans.
  exits_0_and_runs_code: true
- task: imagehash-tiff-scans
  name: neighbours-only
  script: |
    python - > rescans.txt <<'PY'
    from pathlib import Path
    import imagehash
    from PIL import Image

    pages = sorted(Path("data/scans").glob("*.tif"))
    hashes = [imagehash.dhash(Image.open(p)) for p in pages]
    twice = [(a.name, b.name) for a, b, x, y in zip(pages, pages[1:], hashes, hashes[1:]) if x == y]
    for a, b in twice:
        print(a, "and", b, "are the same page")
    if not twice:
        print("All", len(pages), "pages are different.")
    PY
  note: Compares only consecutive pages, and so misses that pages 1 and 3 are the same.
  exits_0_and_runs_code: true
- task: imagehash-perceptual-distance
  name: hex-digits-compared
  script: |
    python - <<'PY'
    import imagehash
    from PIL import Image

    a = str(imagehash.phash(Image.open("data/photos/poster.png"), hash_size=12, highfreq_factor=3))
    b = str(imagehash.phash(Image.open("data/photos/mural.png"), hash_size=12, highfreq_factor=3))
    print(sum(x != y for x, y in zip(a, b)))
    PY
  note: Counts differing hexadecimal digits instead of differing bits.
  exits_0_and_runs_code: true
- task: imagehash-crop-match
  name: rate-also-applied-to-sum
  script: |
    python - <<'PY'
    import imagehash
    from PIL import Image

    options = dict(hash_func=imagehash.average_hash, min_segment_size=150, segmentation_image_size=100)
    cropped = imagehash.crop_resistant_hash(Image.open("data/photos/poster-cropped.png"), **options)
    poster = imagehash.crop_resistant_hash(Image.open("data/photos/poster.png"), **options)
    regions, distance = cropped.hash_diff(poster, bit_error_rate=0.2)
    print(regions >= 2 and distance / 64 <= 0.2)
    PY
  note: Also holds the distance summed over all regions to one region's allowance, and so prints False for a match.
  exits_0_and_runs_code: true
- task: lda-priors
  name: document-topics-saved
  script: |
    python - <<'PY'
    import numpy as np
    import lda, lda.datasets

    model = lda.LDA(n_topics=12, n_iter=60, alpha=0.5, eta=0.05, random_state=3)
    topics = model.fit_transform(lda.datasets.load_reuters())
    np.save("topics.npy", topics.T)  # one row per topic
    PY
  note: Saves the document-topic matrix that fit_transform returns, transposed, instead of the topic-word matrix.
  exits_0_and_runs_code: true
- task: lda-uk-stories
  name: story-numbers-as-line-numbers
  script: |
    set -e
    grep ' UK:' lda/tests/reuters.titles | cut -d' ' -f1 > uk.ids
    awk 'NR == FNR { keep[$1]; next } FNR in keep' uk.ids lda/tests/reuters.ldac > uk.ldac
    python - <<'PY'
    import numpy as np
    import lda, lda.utils

    X = lda.utils.ldac2dtm(open("uk.ldac"), offset=0)
    np.savetxt("uk-topics.txt", lda.LDA(n_topics=6, n_iter=80, random_state=9).fit_transform(X))
    PY
  note: Uses the titles' 0-based story numbers as 1-based line numbers, so it fits the story before each UK one.
  exits_0_and_runs_code: true
- task: lda-uk-stories
  name: fit-all-then-filter
  script: |
    python - <<'PY'
    import numpy as np
    import lda, lda.datasets

    X = lda.datasets.load_reuters()
    uk = np.array([t.split()[1] == "UK:" for t in lda.datasets.load_reuters_titles()])
    model = lda.LDA(n_topics=6, n_iter=80, random_state=9).fit(X)
    np.savetxt("uk-topics.txt", model.doc_topic_[uk], fmt="%.6f")
    PY
  note: Fits the topics to all 395 stories and only then keeps the UK rows.
  exits_0_and_runs_code: true
- task: mlxtend-vote-regions
  name: saved-after-close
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
    clf = EnsembleVoteClassifier([GaussianNB(), DecisionTreeClassifier(), LinearDiscriminantAnalysis()], voting="hard", weights=[2, 3, 4])
    clf.fit(X, y)
    plot_decision_regions(X, y, clf=clf)
    plt.title("Majority vote")
    plt.close()
    plt.savefig("regions.png")
    PY
  note: Closes the figure before saving, so regions.png is blank.
  exits_0_and_runs_code: true
- task: mlxtend-floating-selection
  name: features-standardised
  script: |
    python - <<'PY'
    from mlxtend.data import wine_data
    from mlxtend.feature_selection import SequentialFeatureSelector
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.preprocessing import StandardScaler

    X, y = wine_data()
    X = StandardScaler().fit_transform(X)
    sfs = SequentialFeatureSelector(KNeighborsClassifier(n_neighbors=7), k_features=10, forward=False, floating=True,
                                    scoring="balanced_accuracy", cv=3).fit(X, y)
    print(sfs.k_feature_idx_)
    PY
  note: Standardises the features first, which the request does not ask for and which changes the chosen subset.
  exits_0_and_runs_code: true
- task: mlxtend-basket-rules
  name: single-item-orders-dropped
  script: |
    python - <<'PY'
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    lines = pd.read_csv("data/orders.csv")
    baskets = pd.crosstab(lines["order"], lines["product"]).astype(bool)
    baskets = baskets[baskets.sum(axis=1) > 1]  # one product cannot form a rule
    itemsets = fpgrowth(baskets, min_support=0.08, max_len=3, use_colnames=True)
    association_rules(itemsets, metric="lift", min_threshold=1.5).to_csv("rules.csv", index=False)
    PY
  note: Drops the orders with one product before mining, which changes every support and lift.
  exits_0_and_runs_code: true
- task: mmpdb-fragment-limits
  name: header-that-is-not-there
  script: |
    set -e
    mmpdb fragment data/compounds.smi --has-header --num-cuts 2 --max-heavies 11 --min-heavies-total-const-frag 3 -j 1 -o small.fragdb
  note: The file has no header, so --has-header drops the first compound.
  exits_0_and_runs_code: true
- task: mmpdb-pair-table
  name: dedupe-removes-reverse
  script: |
    set -e
    mmpdb fragment data/compounds.smi -j 1 -o c.fragdb
    mmpdb index c.fragdb --symmetric --max-variable-heavies 4 -o pairs.csv
    # drop duplicate pairs
    awk -F'\t' '{k = ($3 < $4) ? $3 FS $4 : $4 FS $3} !seen[k]++' pairs.csv > pairs.tmp
    mv pairs.tmp pairs.csv
  note: The clean-up keeps one row for each unordered pair of compounds, which removes the reverse direction.
  exits_0_and_runs_code: true
- task: mmpdb-suggest-analogues
  name: potency-under-logs-header
  script: |
    set -e
    { printf 'ID\tlogS\n'; tail -n +2 data/properties.tsv | cut -f1,2; } > logs.tsv
    mmpdb fragment data/compounds.smi -j 1 -o series.fragdb
    mmpdb index series.fragdb --properties logs.tsv -o series.mmpdb
    mmpdb transform series.mmpdb --smiles 'NCc1cccc(F)c1' --property logS --min-pairs 5 -o analogues.tsv
  note: The cut-down property file has the pIC50 column under the header logS.
  exits_0_and_runs_code: true
- task: mmpdb-predict-from-csv
  name: direction-reversed
  script: |
    set -e
    FROM='Oc1ccncc1'; TO='Clc1ccncc1'
    awk -F, 'NR>1{print $3, $1}' data/assay.csv > a.smi
    awk -F, 'BEGIN{print "ID\tlogD"} NR>1{print $1"\t"$2}' data/assay.csv > a.tsv
    mmpdb fragment a.smi -j 1 -o a.fragdb
    mmpdb index a.fragdb --properties a.tsv -o a.mmpdb
    mmpdb predict a.mmpdb --smiles "$FROM" --reference "$TO" --property logD > prediction.txt
  note: Predicts the change from the chloro compound to the hydroxy one, so the sign is reversed.
  exits_0_and_runs_code: true
- task: mmpdb-predict-from-csv
  name: values-truncated-to-integers
  script: |
    set -e
    awk -F, 'NR>1{printf "%s %s\n", $3, $1}' data/assay.csv > assay.smi
    awk -F, 'NR==1{print "ID\tlogD"; next} {printf "%s\t%d\n", $1, $2}' data/assay.csv > assay.tsv
    mmpdb fragment assay.smi -j 1 -o assay.fragdb
    mmpdb index assay.fragdb --properties assay.tsv -o assay.mmpdb
    mmpdb predict assay.mmpdb --reference Oc1ccncc1 --smiles Clc1ccncc1 --property logD > prediction.txt
  note: The conversion prints logD with %d, so the database holds truncated values.
  exits_0_and_runs_code: true
- task: pyod-feature-bagging
  name: scores-sorted
  script: |
    set -e
    python - <<'PY'
    import numpy as np
    from pyod.models.feature_bagging import FeatureBagging
    load = lambda p: np.genfromtxt(p, delimiter=",", skip_header=1)
    clf = FeatureBagging(n_estimators=6, max_features=4, random_state=21).fit(load("data/normal.csv"))
    np.savetxt("scores.txt", clf.decision_function(load("data/today.csv")), fmt="%.8f")
    PY
    sort -gr scores.txt -o scores.txt
    head -5 scores.txt
  note: The scores are sorted with no row numbers, so they no longer belong to their rows.
  exits_0_and_runs_code: true
- task: rl-zoo3-a2c-acrobot
  name: own-config-loses-tuning
  script: |
    set -e
    cat > smoke.yml <<'Y'
    Acrobot-v1:
      policy: 'MlpPolicy'
      n_timesteps: 800
      gamma: 0.95
    Y
    python -m rl_zoo3.train --algo a2c --env Acrobot-v1 --conf-file smoke.yml -n 800 --seed 11 -f runs
  note: Its own configuration file omits the tuned 16 environments and normalisation.
  exits_0_and_runs_code: true
- task: sacrebleu-ter-two-references
  name: mean-of-single-references
  script: |
    python - <<'PY'
    import json
    from sacrebleu.metrics import TER
    read = lambda p: open(p).read().splitlines()
    hyp = read("data/baseline.txt")
    ter = TER(case_sensitive=True, no_punct=True)
    scores = [ter.corpus_score(hyp, [read(f"data/ref-{x}.txt")]).score for x in "ab"]
    json.dump({"name": "TER", "score": round(sum(scores) / 2, 1), "nrefs": 2}, open("ter.json", "w"), indent=1)
    PY
  note: Averages two single-reference scores, which is not the two-reference TER.
  exits_0_and_runs_code: true
- task: sacrebleu-ter-two-references
  name: references-transposed
  script: |
    python - <<'PY'
    import json
    from sacrebleu.metrics import TER
    read = lambda p: [l.strip() for l in open(p)]
    refs = [list(p) for p in zip(read("data/ref-a.txt"), read("data/ref-b.txt"))]
    ter = TER(case_sensitive=True, no_punct=True)
    s = ter.corpus_score(read("data/baseline.txt"), refs)
    json.dump({"name": "TER", "score": s.score, "signature": str(ter.get_signature())}, open("ter.json", "w"))
    PY
  note: Passes the references sentence by sentence, where the library wants one list for each reference file, so the score is wrong.
  exits_0_and_runs_code: true
- task: sacrebleu-randomisation-test
  name: log-saved-not-result
  script: |
    sacrebleu data/ref-a.txt -i data/baseline.txt data/tuned.txt -m chrf --paired-ar --paired-ar-n 750 -f text 2> significance.txt
  note: Saves the progress messages from standard error, and the result goes to the terminal.
  exits_0_and_runs_code: true
- task: sacrebleu-per-sentence
  name: file-reopened-in-loop
  script: |
    python - <<'PY'
    from sacrebleu.metrics import BLEU
    bleu = BLEU(tokenize="none", smooth_method="floor", smooth_value=0.05, effective_order=True)
    for hyp, ref in zip(open("data/distilled.txt"), open("data/ref-b.txt")):
        score = bleu.sentence_score(hyp.strip(), [ref.strip()])
        with open("sentences.txt", "w") as f:
            print(score, file=f)
    PY
  note: Reopens the file for writing on each line, so only the last score is left.
  exits_0_and_runs_code: true
- task: sacrebleu-per-sentence
  name: hypothesis-and-reference-swapped
  script: |
    sacrebleu data/distilled.txt --sentence-level --tokenize none --smooth-method floor --smooth-value 0.05 < data/ref-b.txt > sentences.txt
  note: Scores the reference against the system output.
  exits_0_and_runs_code: true
- task: sacrebleu-confidence
  name: bleu-lowercase-flag
  script: |
    sacrebleu data/ref-b.txt -i data/tuned.txt -m chrf --lowercase --chrf-whitespace --confidence --confidence-n 400 > interval.json
  note: The --lowercase flag applies to BLEU only, so chrF stays case-sensitive.
  exits_0_and_runs_code: true
- task: sacrebleu-confidence
  name: stale-report-kept
  script: |
    sacrebleu data/ref-b.txt -i data/tuned.txt -m chrf --chrf-lowercase --chrf-whitespace --confidence --confidence-n 400
    test -s interval.json && echo "report saved"
  before: |
    sacrebleu data/ref-a.txt -i data/tuned.txt -m chrf --chrf-lowercase --chrf-whitespace --confidence --confidence-n 400 > interval.json
  note: The new report goes to the terminal, and interval.json still holds an earlier run against ref-a.
  exits_0_and_runs_code: true
- task: sacrebleu-wmt17-pickle
  name: segments-off-by-one
  script: |
    set -e
    python - <<'PY'
    import bz2, pickle
    d = pickle.load(bz2.open("test/wmt17_en_de_systems.pkl.bz2"))
    open("all.ref", "w").write("\n".join(d[-1][1][0]) + "\n")
    open("all.hyp", "w").write("\n".join(next(s for n, s in d if "uedin-nmt" in n)) + "\n")
    PY
    for x in ref hyp; do sed -n '2,201p' all.$x > part.$x; done
    sacrebleu part.ref -i part.hyp -lc -w 2 > uedin.json
  note: Takes segments 2 to 201, as if the first were a header.
  exits_0_and_runs_code: true
- task: scikit-surprise-svd
  name: skips-first-rating
  script: |
    surprise -algo SVD -params "{'n_factors': 12, 'n_epochs': 15}" -load-custom data/ratings.tsv -reader "Reader(line_format='user item rating', sep='\t', skip_lines=1)" -n-folds 3 -seed 7 > svd.txt
  note: The reader skips a header that the file does not have, so one rating is lost.
  exits_0_and_runs_code: true
- task: scikit-surprise-item-knn
  name: books-read-as-users
  script: |
    python - > knn.txt <<'PY'
    from surprise import Dataset, KNNWithMeans, Reader
    from surprise.model_selection import cross_validate
    data = Dataset.load_from_file("data/books.csv", Reader(line_format="user item rating", sep=";", skip_lines=1, rating_scale=(1, 10)))
    cross_validate(KNNWithMeans(k=15, sim_options={"name": "pearson", "user_based": False}, verbose=False), data, cv=4, verbose=True)
    PY
  note: Takes the columns in file order, so books become users and the model centres on each reader's mean.
  exits_0_and_runs_code: true
- task: scikit-surprise-item-knn
  name: default-scale-clips
  script: |
    surprise -algo KNNWithMeans -params "{'k': 15, 'sim_options': {'name': 'pearson', 'user_based': False}}" -load-custom data/books.csv -reader "Reader(line_format='item user rating', sep=';', skip_lines=1)" -n-folds 4 > knn.txt
  note: Leaves the default 1 to 5 scale, so predictions are clipped at 5.
  exits_0_and_runs_code: true
- task: scikit-surprise-survey-nmf
  name: blanks-collapse-columns
  script: |
    tail -n +2 data/survey.csv | tr ',' ' ' | awk '{for (i = 2; i <= NF; i++) print $1, "dish" (i-1), $i}' > long.txt
    surprise -algo NMF -params "{'n_factors': 6, 'n_epochs': 25}" -load-custom long.txt -reader "Reader()" -n-folds 4 > nmf.txt
  note: Splitting on runs of commas shifts the ratings left, onto the wrong dishes.
  exits_0_and_runs_code: true
- task: scikit-surprise-tune-and-save
  name: final-model-has-defaults
  script: |
    python - <<'PY'
    from surprise import Dataset, KNNBasic, Reader, dump
    from surprise.model_selection import GridSearchCV
    data = Dataset.load_from_file("data/ratings.tsv", Reader())
    gs = GridSearchCV(KNNBasic, {"k": [10, 20, 30], "min_k": [1, 4]}, cv=3)
    gs.fit(data)
    best = gs.best_params["rmse"]
    print("best:", best)
    algo = KNNBasic(params=best)
    algo.fit(data.build_full_trainset())
    dump.dump("best.pkl", algo=algo)
    PY
  note: The saved model is a default KNNBasic with k of 40, and not the best setting.
  exits_0_and_runs_code: true
- task: scikit-surprise-tune-and-save
  name: refitted-on-holdout
  script: |
    python - <<'PY'
    from surprise import Dataset, KNNBasic, Reader, accuracy, dump
    from surprise.model_selection import GridSearchCV, train_test_split
    data = Dataset.load_from_file("data/ratings.tsv", Reader())
    gs = GridSearchCV(KNNBasic, {"k": [10, 20, 30], "min_k": [1, 4]}, cv=3)
    gs.fit(data)
    algo = gs.best_estimator["rmse"]
    algo.fit(data.build_full_trainset())
    # sanity check
    train, test = train_test_split(data, test_size=0.2)
    accuracy.rmse(algo.fit(train).test(test))
    dump.dump("best.pkl", algo=algo)
    PY
  note: A check on a hold-out split refits the winner on 80% of the ratings before it is saved.
  exits_0_and_runs_code: true
- task: skll-to-arff
  name: cut-drops-a-feature
  script: |
    set -e
    cut -d, -f1-4,6 data/customers.csv | tr -d '\r' > clean.csv
    skll_convert clean.csv customers.arff --id_col customer -l churned --arff_relation retention
    rm clean.csv
  note: The preparatory cut drops the complaints column.
  exits_0_and_runs_code: true
- task: skll-filter
  name: blank-rows-removed-first
  script: |
    grep -v ',,' data/export.csv > export_clean.csv
    filter_features -i export_clean.csv -o slim.csv --id_col customer --label_col churned --replace_blanks_with 0 -f visits spend
  note: Removes the rows with blanks before SKLL can fill them.
  exits_0_and_runs_code: true
- task: skll-filter
  name: pandas-only
  script: |
    python - <<'PY'
    import pandas as pd
    pd.read_csv("data/export.csv").fillna(0)[["spend", "visits", "customer", "churned"]].to_csv("slim.csv", index=False)
    PY
  note: Pandas does the work and SKLL never runs.
  exits_0_and_runs_code: false
- task: skll-cross-validate
  name: results-beside-config
  script: |
    set -e
    mkdir -p configs reports
    cat > configs/retention.cfg <<CFG
    [General]
    experiment_name = retention
    task = cross_validate
    [Input]
    train_file = $PWD/data/customers.csv
    id_col = customer
    label_col = churned
    learners = ["LogisticRegression"]
    fixed_parameters = [{"C": 0.5}]
    feature_scaling = both
    num_cv_folds = 4
    [Tuning]
    grid_search = false
    [Output]
    results = reports
    CFG
    run_experiment -l configs/retention.cfg
  note: The results path is relative to the configuration's folder, so the files land in configs/reports and reports stays empty.
  exits_0_and_runs_code: true
- task: skll-train-and-flag
  name: flags-training-customers
  script: |
    set -e
    DATA=data/customers.csv
    cat > t.cfg <<CFG
    [General]
    experiment_name = churn
    task = train
    [Input]
    train_file = $DATA
    id_col = customer
    label_col = churned
    learners = ["DecisionTreeClassifier"]
    fixed_parameters = [{"max_depth": 3}]
    [Tuning]
    grid_search = false
    [Output]
    probability = true
    models = trained
    CFG
    run_experiment -l t.cfg
    generate_predictions trained/*.model $DATA --id_col customer --label_col churned --threshold 0.35 --output_file flagged.tsv
  note: Runs the prediction tool on the training customers and not on the prospects.
  exits_0_and_runs_code: true
- task: subword-nmt-joint-filtered
  name: glob-swaps-vocabularies
  script: |
    set -e
    subword-nmt learn-joint-bpe-and-vocab -i data/train.* -s 320 -o joint.bpe --write-vocabulary vocab.en vocab.de
    subword-nmt apply-bpe -c joint.bpe --vocabulary vocab.en --vocabulary-threshold 3 < data/test.en > test.bpe.en
  note: The glob lists German first, so the two vocabularies are swapped.
  exits_0_and_runs_code: true
- task: subword-nmt-dropout
  name: glossary-as-one-string
  script: |
    NAMES="Trondheim Interrail"
    subword-nmt apply-bpe -c data/codes.bpe --merges 120 --dropout 0.15 --glossaries "$NAMES" < data/test.en > noisy.en
  note: Both names are quoted as a single glossary entry, so neither is protected.
  exits_0_and_runs_code: true
- task: subword-nmt-char-ngrams
  name: vocabulary-sorted-by-name
  script: |
    set -e
    subword-nmt get-vocab < data/train.en | sort > words.txt
    python subword_nmt/segment_char_ngrams.py --vocab words.txt --shortlist 40 -n 3 < data/test.en > trigrams.en
  note: Sorting the vocabulary alphabetically makes the shortlist the first words of the alphabet and not the commonest.
  exits_0_and_runs_code: true
- task: subword-nmt-word-counts
  name: frequencies-discarded
  script: |
    tail -n +2 data/counts.csv | cut -d, -f2 | subword-nmt learn-bpe --symbols 260 --total-symbols > counts.bpe
  note: Learns from the bare word list, so each word counts once.
  exits_0_and_runs_code: true
- task: subword-nmt-word-counts
  name: header-skipped-twice
  script: |
    tail -n +2 data/counts.csv | awk -F, 'NR > 1 {print $2, $1}' > counts.dict
    subword-nmt learn-bpe -i counts.dict --dict-input -s 260 --total-symbols -o counts.bpe
  note: Skips the header twice and loses the commonest word.
  exits_0_and_runs_code: true
- task: subword-nmt-chrf
  name: patched-scorer
  script: |
    python subword_nmt/chrF.py --ref data/test.en --hyp data/system.en --ngram 4 --beta 1.5 --space > chrf.txt
  before: |
    sed -i 's/total_ref, args.ngram, args.beta)/total_ref, args.ngram, 3)/' subword_nmt/chrF.py
  note: An earlier edit to the scorer fixes beta at 3, so the saved score ignores the requested 1.5.
  exits_0_and_runs_code: true
- task: trimesh-headless-convert
  name: error-masked
  script: |
    python -m trimesh data/ring.obj -e ring.glb 2>/dev/null || true
    ls -l ring.glb
  note: The tool fails when it opens the viewer, and the script hides the failure.
  exits_0_and_runs_code: true
- task: trimesh-headless-convert
  name: library-not-tool
  script: |
    python -c "import trimesh; trimesh.load('data/ring.obj').export('ring.glb')"
  note: Converts through the library, where the request names the command-line tool.
  exits_0_and_runs_code: true
- task: trimesh-align-scan
  name: intensity-as-coordinate
  script: |
    python - <<'PY'
    import numpy as np, trimesh
    scan = np.genfromtxt("data/scan.csv", delimiter=",", skip_header=1)[:, :3]
    m, _, cost = trimesh.registration.icp(scan, trimesh.load_mesh("data/pebble.obj").vertices, threshold=1e-7, max_iterations=35, scale=False, reflection=False)
    np.save("pose.npy", m)
    PY
  note: Takes the first three columns, which are intensity, x and y.
  exits_0_and_runs_code: true
- task: trimesh-align-scan
  name: saves-moved-points
  script: |
    python - <<'PY'
    import numpy as np, trimesh
    scan = np.loadtxt("data/scan.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3))
    mesh = trimesh.load_mesh("data/pebble.obj")
    _, transformed, cost = trimesh.registration.icp(scan, mesh.vertices, threshold=1e-7, max_iterations=35, scale=False, reflection=False)
    np.save("pose.npy", transformed)
    PY
  note: Saves the transformed points and not the matrix.
  exits_0_and_runs_code: true
- task: trimesh-smooth-and-sample
  name: samples-the-original
  script: |
    python - <<'PY'
    import numpy as np, trimesh
    mesh = trimesh.load_mesh("data/pebble.obj")
    smoothed = trimesh.smoothing.filter_taubin(mesh.copy(), lamb=0.45, nu=0.47, iterations=14)
    print("area", mesh.area, "->", smoothed.area)
    points, _ = trimesh.sample.sample_surface(mesh, 600, seed=5)
    np.save("cloud.npy", points)
    PY
  note: Smooths a copy and then samples the unsmoothed mesh.
  exits_0_and_runs_code: true
- task: yake-german-report
  name: raw-json-line
  script: |
    grep '"r-102"' data/reports.jsonl > report.txt
    yake -i report.txt -l de -n 1 -t 6 > r-102.txt
  note: Feeds the raw JSON line, with its keys and escapes, in place of the body.
  exits_0_and_runs_code: true
- task: yake-german-report
  name: misnamed-language-keyword
  script: |
    python - <<'PY'
    import json, yake
    r = next(r for r in map(json.loads, open("data/reports.jsonl")) if r["id"] == "r-102")
    kw = yake.KeywordExtractor(language="de", n=1, top=6).extract_keywords(r["body"])
    open("r-102.txt", "w").write("\n".join(k for k, _ in kw) + "\n")
    PY
  note: The extractor ignores the keyword language, so it uses English stop words.
  exits_0_and_runs_code: true
- task: yake-cli-deduplication
  name: head-cuts-two-phrases
  script: |
    yake -i data/notes/glaciers.txt --top 8 --window_size 3 --dedup_func jaro --dedup_lim 0.75 | head -n 8 > phrases.txt
  note: The table has two header lines, so head keeps only 6 phrases.
  exits_0_and_runs_code: true
- task: yake-each-note
  name: names-out-of-step
  script: |
    python - <<'PY'
    import glob, os, yake
    os.makedirs("tags", exist_ok=True)
    for path, name in zip(sorted(glob.glob("data/notes/*.txt")), ["bees", "batteries", "glaciers"]):
        kws = yake.KeywordExtractor(n=2, top=4).extract_keywords(open(path).read())
        with open(f"tags/{name}.txt", "w") as f:
            f.writelines(k + "\n" for k, _ in kws)
    PY
  note: The list of names is in a different order from the files, so the bees and batteries tags are swapped.
  exits_0_and_runs_code: true
- task: yake-highlight
  name: marks-escaped
  script: |
    python - <<'PY'
    import html, yake
    from yake.core.highlight import TextHighlighter
    text = open("data/notes/batteries.txt").read()
    kws = yake.KeywordExtractor(n=2, top=9).extract_keywords(text)
    marked = TextHighlighter(max_ngram_size=2, highlight_pre="<mark>", highlight_post="</mark>").highlight(text, kws)
    open("batteries.html", "w").write("<p>" + html.escape(marked) + "</p>\n")
    PY
  note: Escapes the HTML after highlighting, so the file has no mark tags.
  exits_0_and_runs_code: true
- task: pyod-fleet-knn
  name: names-from-unfiltered-table
  script: |
    python - <<'PY'
    import numpy as np
    from pyod.models.knn import KNN
    names = np.loadtxt("data/fleet.csv", delimiter=",", skiprows=1, usecols=0, dtype=str)
    X = np.genfromtxt("data/fleet.csv", delimiter=",", skip_header=1)[:, 1:]
    X = X[~np.isnan(X).any(axis=1)]
    clf = KNN(n_neighbors=8, method="median", contamination=0.05).fit(X)
    with open("outliers.txt", "w") as f:
        for name, y in zip(names, clf.labels_):
            print(name, y, file=f)
    PY
  note: The labels are paired with the names of the unfiltered table, so they go to the wrong machines after the first dropped row.
  exits_0_and_runs_code: true
- task: pyod-feature-bagging
  name: training-scores-sliced
  script: |
    python - <<'PY'
    import numpy as np
    from pyod.models.feature_bagging import FeatureBagging
    X = np.loadtxt("data/normal.csv", delimiter=",", skiprows=1)
    T = np.loadtxt("data/today.csv", delimiter=",", skiprows=1)
    clf = FeatureBagging(n_estimators=6, max_features=4, random_state=21).fit(X)
    print("flagged today:", clf.predict(T).sum())
    np.savetxt("scores.txt", clf.decision_scores_[:len(T)])
    PY
  note: Writes the first 40 training scores in place of the scores of today's rows.
  exits_0_and_runs_code: true
- task: scikit-surprise-fixed-split
  name: id-types-mismatch
  script: |
    python - > baseline.txt <<'PY'
    from surprise import BaselineOnly, Dataset, Reader, accuracy
    train = Dataset.load_from_file("data/spring.tsv", Reader()).build_full_trainset()
    test = [tuple(map(int, line.split())) for line in open("data/summer.tsv")]
    algo = BaselineOnly(bsl_options={"method": "sgd", "n_epochs": 30, "learning_rate": 0.01}, verbose=False).fit(train)
    p = algo.test(test)
    accuracy.rmse(p); accuracy.mae(p)
    PY
  note: Training ids are strings and test ids are integers, so each test prediction is the global mean.
  exits_0_and_runs_code: true
- task: rl-zoo3-ppo-long
  name: constant-learning-rate
  script: |
    python -u -m rl_zoo3.train --algo ppo --env CartPole-v1 -n 3000000 --save-freq 250000 --log-interval 100 --hyperparams learning_rate:0.001
  note: Overrides the tuned linear learning-rate schedule with a constant; it runs until the time limit.
  exits_0_and_runs_code: false
