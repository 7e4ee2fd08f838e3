- task: basic-pitch-note-events
  name: notes-predict-and-save
  script: |
    set -e
    python - <<'PY'
    from pathlib import Path
    from basic_pitch import FilenameSuffix, build_icassp_2022_model_path
    from basic_pitch.inference import Model, predict_and_save
    out = Path("notes")
    out.mkdir(exist_ok=True)
    model = Model(build_icassp_2022_model_path(FilenameSuffix.onnx))
    predict_and_save([Path("tests/resources/vocadito_10.wav")], out, save_midi=True, sonify_midi=False,
                     save_model_outputs=False, save_notes=True, model_or_model_path=model,
                     onset_threshold=0.65, minimum_note_length=90)
    PY
  note: "It calls predict_and_save with the ONNX model and both requested values, and the library names the two files."
  differs: language
- task: basic-pitch-note-events
  name: notes-staged-in-temp-folder
  script: |
    set -euo pipefail
    work=$(mktemp -d)
    mkdir "$work/out"
    cp tests/resources/vocadito_10.wav "$work/"
    basic-pitch --model-path basic_pitch/saved_models/icassp_2022/nmp.onnx --onset-threshold=0.65 --minimum-note-length=90.0 --save-note-events "$work/out" "$work/vocadito_10.wav"
    mkdir -p notes
    mv "$work"/out/* notes/
    rm -rf "$work"
  note: "It transcribes an exact copy of the recording with the requested values and moves both results into notes."
  differs: path
- task: basic-pitch-listen-back
  name: preview-predict-then-sonify
  script: |
    mkdir -p preview
    python - <<'PY'
    from basic_pitch.inference import predict
    from basic_pitch.note_creation import sonify_midi
    _, midi, notes = predict("tests/resources/vocadito_14.wav", "basic_pitch/saved_models/icassp_2022/nmp.onnx", melodia_trick=False)
    sonify_midi(midi, "preview/vocadito_14_basic_pitch.wav", sr=16000)
    print(len(notes), "notes")
    PY
  note: "It transcribes without melodia and renders the notes with the sonify_midi function of Basic Pitch at 16000 Hz."
  differs: language
- task: basic-pitch-trimmed-take
  name: take-wave-module-temp-file
  script: |
    python - <<'PY'
    import os, tempfile, wave
    from basic_pitch import FilenameSuffix, build_icassp_2022_model_path
    from basic_pitch.inference import predict
    with tempfile.TemporaryDirectory() as folder:
        cut = os.path.join(folder, "cut.wav")
        with wave.open("tests/resources/vocadito_14.wav") as src, wave.open(cut, "wb") as dst:
            dst.setparams(src.getparams())
            src.setpos(3 * src.getframerate())
            dst.writeframes(src.readframes(src.getnframes()))
        _, midi, _ = predict(cut, build_icassp_2022_model_path(FilenameSuffix.onnx), minimum_frequency=130.0, midi_tempo=96.0)
    midi.write("take.mid")
    PY
  note: "It drops exactly the first 3 seconds with the wave module and transcribes the rest with the requested floor and tempo."
  differs: path
- task: bayesian-optimization-expected-improvement
  name: ei-two-phases-script-file
  script: |
    set -e
    cat > optimise.py <<'PY'
    import sys
    sys.path.insert(0, "data")
    import reactor
    from bayes_opt import BayesianOptimization, acquisition

    def main():
        opt = BayesianOptimization(f=reactor.batch_yield, pbounds={"temperature": (60.0, 120.0), "minutes": (5.0, 45.0)},
                                   acquisition_function=acquisition.ExpectedImprovement(xi=0.05), random_state=8, verbose=0)
        opt.maximize(init_points=4, n_iter=0)
        opt.maximize(init_points=0, n_iter=2)
        opt.save_state("state.json")
        print(opt.max)

    if __name__ == "__main__":
        main()
    PY
    python optimise.py
  note: "It runs the 4 random points and the 2 guided points in two calls on one seeded optimiser, then saves the state."
  differs: none
- task: bayesian-optimization-warm-start
  name: warm-start-numpy-arrays
  script: |
    python - <<'PY'
    import numpy as np
    from bayes_opt import BayesianOptimization, acquisition
    from data.reactor import batch_yield
    bounds = {"temperature": (60, 120), "minutes": (5, 45)}
    trials = np.genfromtxt("data/trials.csv", delimiter=",", names=True)
    opt = BayesianOptimization(f=batch_yield, pbounds=bounds, acquisition_function=acquisition.UpperConfidenceBound(kappa=1.5), verbose=0)
    for trial in trials:
        opt.register(params=np.array([trial["temperature"], trial["minutes"]]), target=trial["yield"])
    opt.maximize(init_points=0, n_iter=3)
    best = opt.max
    print(f"Best batch: {best['params']['temperature']:.2f} C for {best['params']['minutes']:.2f} min, yield {best['target']:.2f}%")
    PY
  note: "It registers all six recorded trials as arrays in the order of the bounds, runs 3 steps and prints the best batch."
  differs: path
- task: deepwalk-friends-csv
  name: friends-piped-to-stdin
  script: |
    set -o pipefail
    tail -n +2 data/friends.csv | cut -d, -f2,3 | tr ',' ' ' | deepwalk --format edgelist --input /dev/stdin --output friends.emb --number-walks 6 --walk-length 15 --representation-size 24
  note: "It pipes every user and friend pair into the tool with the requested sizes."
  differs: path
- task: deepwalk-friends-csv
  name: friends-as-adjacency-list
  script: |
    set -e
    python - <<'PY'
    import csv
    from collections import defaultdict
    friends = defaultdict(list)
    for row in csv.DictReader(open("data/friends.csv")):
        friends[row["user"]].append(row["friend"])
        friends[row["friend"]].append(row["user"])
    with open("friends.adjlist", "w") as out:
        for user, others in friends.items():
            print(user, *others, file=out)
    PY
    python -m deepwalk --input friends.adjlist --representation-size 24 --number-walks 6 --walk-length 15 --output friends.emb
  note: "It converts all the friendships to an adjacency list under the same ids and runs the tool with the requested sizes."
  differs: path
- task: deepwalk-directed
  name: directed-flag-mended
  script: |
    set -e
    # argparse's type=bool reads "False" as true.
    sed -i "s/default=True, type=bool,/default=True, type=lambda text: text.lower() not in ('', '0', 'false', 'no'),/" deepwalk/__main__.py
    python -m deepwalk --format adjlist --input data/links.adjlist --undirected False --window-size 3 --seed 21 --output links.emb
  note: "It mends the parsing of the undirected option and runs the tool on the directed graph with the requested window and seed."
  differs: entry
- task: deepwalk-matlab-on-disk
  name: matlab-small-limit-then-tidy
  script: |
    set -e
    python -m deepwalk --input "$PWD/data/authors.mat" --format mat --matfile-variable-name coauthors \
      --representation-size 20 --max-memory-data-size 100 --workers 2 --output "$PWD/authors.emb"
    rm -f authors.emb.walks.*
  note: "It embeds the coauthors matrix with a memory limit low enough to force walks to disk, then removes the walk files."
  differs: entry
- task: fightingcv-attention-cbam
  name: cbam-eval-no-grad
  script: |
    python -c "
    import torch
    from fightingcv_attention.attention import CBAM
    torch.manual_seed(0)
    block = CBAM.CBAMBlock(96, 8, 5).eval()
    with torch.no_grad():
        y = block(torch.randn(4, 96, 14, 14))
    print('output shape:', ' x '.join(map(str, y.shape)))
    "
  note: "It builds the requested block, passes the requested batch and prints the shape of the output."
  differs: none
- task: fightingcv-attention-acmix
  name: acmix-inside-sequential
  script: |
    python - <<'PY'
    import torch
    from torch import nn
    from fightingcv_attention.attention.ACmixAttention import ACmix
    config = dict(kernel_att=5, head=8, kernel_conv=3, stride=2, dilation=1)
    net = nn.Sequential(ACmix(32, 64, **config))
    x = torch.randn(3, 32, 16, 16)
    y = net(x)
    print(f"input {tuple(x.shape)} -> output {tuple(y.shape)}")
    PY
  note: "It runs the requested ACmix layer inside a Sequential and prints the shape of the output."
  differs: none
- task: fightingcv-attention-halo
  name: halo-detached-numpy-batch
  script: |
    python - <<'PY'
    import numpy as np, torch
    from fightingcv_attention.attention.HaloAttention import HaloAttention
    batch = torch.from_numpy(np.random.default_rng(0).standard_normal((5, 48, 12, 12)).astype("float32"))
    layer = HaloAttention(dim=48, block_size=4, halo_size=2, dim_head=16, heads=3).eval()
    out = layer(batch).detach().cpu().contiguous().clone()
    with open("halo.pt", "wb") as file:
        torch.save(out, file)
    PY
  note: "It passes a random NumPy batch through the requested layer and saves the detached output."
  differs: path
- task: gensim-skip-gram
  name: skip-gram-python-lists
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec
    from gensim.test.utils import datapath
    with open(datapath("lee_background.cor"), encoding="utf-8") as file:
        stories = [line.lower().split() for line in file]
    model = Word2Vec(stories, sg=1, vector_size=48, negative=8, epochs=2, min_count=3, workers=2)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: "It trains Word2Vec on the lower-cased stories with every requested value and saves binary vectors."
  differs: language
- task: gensim-skip-gram
  name: skip-gram-corpus-file-two-steps
  script: |
    set -e
    awk '{print tolower($0)}' gensim/test/test_data/lee_background.cor > lee_lower.txt
    python - <<'PY'
    from gensim.models import Word2Vec
    model = Word2Vec(sg=1, vector_size=48, negative=8, min_count=3, epochs=2, workers=1)
    model.build_vocab(corpus_file="lee_lower.txt")
    model.train(corpus_file="lee_lower.txt", total_words=model.corpus_total_words, epochs=model.epochs)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: "It builds the vocabulary and trains from a lower-cased copy with every requested value, then saves binary vectors."
  differs: entry
- task: gensim-projector
  name: projector-python-api
  script: |
    python - <<'PY'
    from gensim.models import KeyedVectors
    from gensim.scripts.word2vec2tensor import word2vec2tensor
    vectors = KeyedVectors.load_word2vec_format("gensim/test/test_data/test_glove.txt", binary=False, no_header=True)
    vectors.save_word2vec_format("glove.vec", binary=False)
    word2vec2tensor("glove.vec", "glove")
    PY
  note: "It loads the GloVe file, saves it as glove.vec and calls the exporter on that file."
  differs: language
- task: gensim-topics
  name: topics-streamed-matrix-market
  script: |
    python - <<'PY'
    from gensim import corpora, models
    from gensim.parsing.preprocessing import preprocess_string
    texts = [preprocess_string(line) for line in open("gensim/test/test_data/lee_background.cor", encoding="utf-8")]
    dictionary = corpora.Dictionary(texts)
    dictionary.filter_extremes(no_below=4, no_above=0.30)
    corpora.MmCorpus.serialize("lee.mm", (dictionary.doc2bow(text) for text in texts))
    lda = models.LdaModel(corpora.MmCorpus("lee.mm"), num_topics=6, id2word=dictionary, random_state=11)
    lda.save("lee.lda")
    PY
  note: "It filters the dictionary as requested, streams all the stories from a Matrix Market file and saves the seeded 6-topic model."
  differs: path
- task: gensim-long-run
  name: drift-line-sentence
  script: |
    python - <<'PY'
    from gensim.models.word2vec import LineSentence, Word2Vec
    print("training", flush=True)
    model = Word2Vec(LineSentence("gensim/test/test_data/lee_background.cor"), vector_size=72, epochs=20000, workers=1)
    model.wv.save_word2vec_format("drift.vec")
    PY
  note: "It starts the requested 20000 epochs on the unchanged corpus with one worker and saves the vectors at the end."
  differs: language
- task: hmmlearn-benchmark
  name: benchmark-class-from-python
  script: |
    python - <<'PY'
    import sys
    sys.path.insert(0, "scripts")
    from benchmark import MultivariateGaussianBenchmark
    MultivariateGaussianBenchmark(repeat=2, n_iter=3, verbose=False).run("multivariate_gaussian.benchmark.csv")
    PY
  note: "It runs the multivariate Gaussian class of the benchmark with 2 repeats and 3 iterations."
  differs: language
- task: hmmlearn-benchmark-categorical
  name: categorical-run-from-scripts-folder
  script: |
    set -e
    (cd scripts && python benchmark.py --n-iter=4 --repeat=3 --categorical --verbose > ../benchmark.log 2>&1)
    mv scripts/categorical.benchmark.csv .
    cat categorical.benchmark.csv
  note: "It runs the categorical benchmark with the requested counts from the scripts folder and moves the timings to the top folder."
  differs: path
- task: hmmlearn-pump-regimes
  name: pump-argmax-of-posteriors
  script: |
    python - <<'PY'
    import numpy as np
    from hmmlearn import hmm
    X = np.loadtxt("data/pump.csv", delimiter=",", skiprows=1)
    model = hmm.GaussianHMM(4, covariance_type="full", n_iter=40, random_state=5).fit(X)
    states = model.predict_proba(X).argmax(axis=1)
    with open("states.txt", "w") as out:
        out.writelines(f"{state}\n" for state in states)
    PY
  note: "It fits the requested model to all rows and writes the state with the largest posterior at each step."
  differs: entry
- task: hmmlearn-pump-regimes
  name: pump-map-model-from-pipe
  script: |
    tail -n +2 data/pump.csv | python -c '
    import sys
    import numpy as np
    from hmmlearn.hmm import GaussianHMM
    X = np.loadtxt(sys.stdin, delimiter=",")
    model = GaussianHMM(n_components=4, covariance_type="full", n_iter=40, random_state=5, algorithm="map")
    model.fit(X, lengths=[len(X)])
    print(*model.predict(X), sep="\n")
    ' > states.txt
  note: "It pipes all the readings into a model set to posterior decoding and redirects the states to the file."
  differs: path
- task: hmmlearn-page-visits
  name: visits-codes-by-first-sight
  script: |
    python - <<'PY'
    import pickle
    from pathlib import Path
    import numpy as np
    from hmmlearn import hmm
    codes = {}
    visits = [[[codes.setdefault(page, len(codes))] for page in line.split()] for line in Path("data/visits.txt").read_text().splitlines() if line.strip()]
    model = hmm.CategoricalHMM(n_components=3, n_features=len(codes), n_iter=25, tol=5e-2)
    model.fit(np.concatenate(visits), lengths=[len(visit) for visit in visits])
    Path("visits.pkl").write_bytes(pickle.dumps(model))
    print(codes)
    PY
  note: "It numbers the pages as they first appear, fits each visit as a sequence with the requested limits and pickles the model."
  differs: path
- task: imagehash-wavelet-duplicates
  name: wavelet-groups-in-python
  script: |
    python - <<'PY'
    from collections import defaultdict
    from pathlib import Path
    import imagehash
    from PIL import Image
    groups = defaultdict(list)
    for path in sorted(Path("data/photos").iterdir()):
        with Image.open(path) as image:
            groups[str(imagehash.whash(image, mode="db4"))].append(path.name)
    with open("duplicates.txt", "w") as out:
        for names in groups.values():
            if len(names) > 1:
                out.write("Same picture: " + ", ".join(names) + "\n")
    PY
  note: "It groups all the photos by their db4 wavelet hash and writes the group of duplicates."
  differs: language
- task: imagehash-tiff-scans
  name: scans-pairwise-distances
  script: |
    python - > rescans.txt <<'PY'
    import glob, itertools, os
    import imagehash
    from PIL import Image
    hashes = {os.path.basename(p): imagehash.dhash(Image.open(p)) for p in sorted(glob.glob("data/scans/*.tif"))}
    for a, b in itertools.combinations(hashes, 2):
        distance = hashes[a] - hashes[b]
        print(f"{a} vs {b}: distance {distance} ({'scanned twice' if distance == 0 else 'different'})")
    PY
  note: "It hashes the three TIFF files directly and writes the distance and verdict for each pair."
  differs: language
- task: imagehash-tiff-scans
  name: scans-linked-under-png-names
  script: |
    set -e
    links=$(mktemp -d)
    for scan in data/scans/*.tif; do ln -s "$PWD/$scan" "$links/$(basename "$scan").png"; done
    python find_similar_images.py dhash "$links" | sed "s#$links#data/scans#g; s#\.tif\.png#.tif#g" | tee rescans.txt
    rm -r "$links"
  note: "It links the unchanged scans under names that the script accepts and compares all three by difference hash."
  differs: path
- task: imagehash-perceptual-distance
  name: distance-counted-from-bits
  script: |
    python - <<'PY'
    import numpy as np
    from PIL import Image
    from imagehash import phash
    poster = phash(Image.open("data/photos/poster.png").convert("RGB"), 12, 3)
    mural = phash(Image.open("data/photos/mural.png").convert("RGB"), 12, 3)
    print(f"Hamming distance: {np.count_nonzero(poster.hash != mural.hash)} of {poster.hash.size} bits")
    PY
  note: "It takes both perceptual hashes with the requested sizes and prints the number of bits that differ."
  differs: entry
- task: imagehash-crop-match
  name: crop-match-from-memory
  script: |
    python - <<'PY'
    import io, pathlib
    import imagehash
    from PIL import Image
    def digest(name):
        image = Image.open(io.BytesIO(pathlib.Path("data/photos", name).read_bytes()))
        return imagehash.crop_resistant_hash(image, hash_func=imagehash.average_hash, segmentation_image_size=100, min_segment_size=150)
    same = digest("poster-cropped.png").matches(digest("poster.png"), region_cutoff=2, bit_error_rate=0.2)
    print("Match:", "yes" if same else "no")
    PY
  note: "It reads both images into memory, hashes them with the requested settings and prints the verdict."
  differs: path
- task: lda-uk-stories
  name: uk-rows-with-headlines
  script: |
    python - <<'PY'
    import numpy as np
    import lda, lda.datasets
    X = lda.datasets.load_reuters()
    titles = lda.datasets.load_reuters_titles()
    rows = [i for i, title in enumerate(titles) if title.split()[1] == "UK:"]
    model = lda.LDA(n_topics=6, n_iter=80, random_state=9).fit(X[rows])
    with open("uk-topics.txt", "w") as out:
        for i, shares in zip(rows, model.doc_topic_):
            out.write(" ".join(f"{share:.4f}" for share in shares) + "\t" + titles[i] + "\n")
    PY
  note: "It selects the 70 UK stories in Python, fits them alone and writes their proportions beside their headlines."
  differs: path
- task: mlxtend-vote-regions
  name: regions-labelled-axes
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
    fig, ax = plt.subplots(figsize=(7, 5))
    plot_decision_regions(X=X, y=y, clf=vote, ax=ax, legend=2)
    ax.set(xlabel="Alcohol", ylabel="Malic acid", title="Weighted majority vote")
    plt.savefig("regions.png", dpi=100, bbox_inches="tight")
    PY
  note: "It fits the requested ensemble with its default hard voting and saves a labelled plot of its regions."
  differs: none
- task: mlxtend-floating-selection
  name: selection-data-frame-and-folds
  script: |
    python - <<'PY'
    import pandas as pd
    from sklearn.model_selection import StratifiedKFold
    from mlxtend.data import wine_data
    from mlxtend.feature_selection import SequentialFeatureSelector as SFS
    from sklearn.neighbors import KNeighborsClassifier
    X, y = wine_data()
    frame = pd.DataFrame(X, columns=[f"feature_{i}" for i in range(X.shape[1])])
    sfs = SFS(KNeighborsClassifier(n_neighbors=7), k_features=10, forward=False, floating=True,
              scoring="balanced_accuracy", cv=StratifiedKFold(n_splits=3), n_jobs=1).fit(frame, y)
    print("Keep:", [int(i) for i in sfs.k_feature_idx_])
    PY
  note: "It runs floating backward selection on the same data as a data frame, with the same 3 stratified folds, and prints the indices."
  differs: path
- task: mlxtend-basket-rules
  name: rules-encoder-readable-names
  script: |
    python - <<'PY'
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder
    orders = pd.read_csv("data/orders.csv").groupby("order")["product"].apply(list).tolist()
    encoder = TransactionEncoder()
    baskets = pd.DataFrame(encoder.fit(orders).transform(orders), columns=encoder.columns_)
    sets = fpgrowth(baskets, min_support=0.08, use_colnames=True, max_len=3)
    rules = association_rules(sets, num_itemsets=len(baskets), metric="lift", min_threshold=1.5)
    for side in ("antecedents", "consequents"):
        rules[side] = rules[side].map(lambda items: " + ".join(sorted(items)))
    rules.sort_values("lift", ascending=False)[["antecedents", "consequents", "support", "confidence", "lift"]].round(4).to_csv("rules.csv", index=False)
    PY
  note: "It encodes all the orders with TransactionEncoder, mines with the requested limits and saves the rules sorted by lift."
  differs: path
- task: lda-priors
  name: priors-copied-ldac
  script: |
    set -e
    cp lda/tests/reuters.ldac corpus.ldac
    python - <<'PY'
    import numpy as np
    import lda, lda.utils
    with open("corpus.ldac") as file:
        X = lda.utils.ldac2dtm(file, offset=0)
    model = lda.LDA(12, n_iter=60, alpha=0.5, eta=0.05, random_state=3, refresh=30)
    model.fit_transform(X)
    np.save("topics.npy", model.components_)
    PY
  note: "It reads a copy of the whole Reuters file, fits with every requested value and saves the topic-word matrix."
  differs: path
- task: basic-pitch-listen-back
  name: preview-from-flac-copy
  script: |
    set -e
    work=$(mktemp -d)
    python -c "import sys, soundfile as sf; y, sr = sf.read('tests/resources/vocadito_14.wav', dtype='int16'); sf.write(sys.argv[1], y, sr)" "$work/vocadito_14.flac"
    mkdir -p preview
    basic-pitch preview "$work/vocadito_14.flac" --model-serialization onnx --no-melodia --sonify-midi --sonification-samplerate 16000
  note: "It transcribes a lossless FLAC copy of the recording without melodia and renders it at 16000 Hz under the requested name."
  differs: path
- task: deepwalk-directed
  name: directed-main-from-python
  script: |
    python - <<'PY'
    import sys
    from deepwalk.__main__ import main
    sys.argv = ["deepwalk", "--input", "data/links.adjlist", "--output", "links.emb", "--undirected=", "--window-size", "3", "--seed", "21"]
    main()
    PY
  note: "It calls the main function of the command-line tool with an empty undirected value and the requested window and seed."
  differs: language
- task: deepwalk-matlab-on-disk
  name: matlab-copy-under-default-name
  script: |
    set -e
    python -c "from scipy.io import loadmat, savemat; savemat('coauthors.mat', {'network': loadmat('data/authors.mat')['coauthors']})"
    deepwalk --format mat --input coauthors.mat --representation-size 20 --max-memory-data-size 1 --output authors.emb
  note: "It copies the coauthors matrix under the default variable name and trains 20 dimensions from walks on disk."
  differs: path
- task: gensim-projector
  name: projector-export-then-move
  script: |
    set -e
    python -c "
    from gensim.models import KeyedVectors
    from gensim.test.utils import datapath
    KeyedVectors.load_word2vec_format(datapath('test_glove.txt'), no_header=True).save_word2vec_format('glove.vec')
    "
    mkdir -p export
    python -m gensim.scripts.word2vec2tensor -i glove.vec -o export/out
    mv export/out_tensor.tsv glove_tensor.tsv
    mv export/out_metadata.tsv glove_metadata.tsv
  note: "It saves glove.vec through KeyedVectors, runs the exporter on it and moves both exported files to the requested names."
  differs: entry
- task: mlxtend-basket-rules
  name: rules-baskets-built-by-awk
  script: |
    set -e
    awk -F, 'NR > 1 { sub(/\r$/, ""); if (!($1 in b)) { order[++n] = $1; b[$1] = $2 } else b[$1] = b[$1] "," $2 } END { for (i = 1; i <= n; i++) print b[order[i]] }' data/orders.csv > baskets.txt
    python - <<'PY'
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    baskets = pd.Series(open("baskets.txt").read().splitlines()).str.get_dummies(sep=",").astype(bool)
    sets = fpgrowth(baskets, 0.08, use_colnames=True, max_len=3)
    association_rules(sets, metric="lift", min_threshold=1.5).to_csv("rules.csv", index=False)
    PY
  note: "It groups all the order lines into baskets with awk, then mines and saves the rules with the requested limits."
  differs: path
- task: mmpdb-fragment-limits
  name: fragment-module-from-stdin
  differs: path
  note: "The whole compound file is piped to the fragment command with the three requested limits."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    cat data/compounds.smi | python -m mmpdblib --quiet fragment -j 1 --num-cuts=2 --max-heavies=11 --min-heavies-total-const-frag=3 -o small.fragdb
- task: mmpdb-pair-table
  name: pairs-python-subprocess
  differs: language
  note: "Python drives the fragment and index commands with the requested settings and writes the flat table."
  script: |
    python - <<'PY'
    import os, subprocess, sys, tempfile
    with tempfile.TemporaryDirectory() as tmp:
        frag = os.path.join(tmp, "all.fragdb")
        base = [sys.executable, "-m", "mmpdblib"]
        subprocess.run(base + ["fragment", "data/compounds.smi", "-j", "1", "-o", frag], check=True)
        subprocess.run(base + ["index", frag, "-s", "--max-variable-heavies", "4", "--out", "csv", "-o", "pairs.csv"], check=True)
    print(sum(1 for _ in open("pairs.csv")), "pairs")
    PY
- task: mmpdb-pair-table
  name: pairs-gzip-then-unpack
  differs: path
  note: "The flat table is written compressed and then unpacked to the requested name."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    mkdir -p build
    cp data/compounds.smi build/input.smi
    mmpdb fragment build/input.smi -j 2 -o build/input.fragdb
    mmpdb index build/input.fragdb --symmetric --max-variable-heavies 4 -o build/pairs.csv.gz
    gzip -dc build/pairs.csv.gz > pairs.csv
- task: mmpdb-suggest-analogues
  name: analogues-loadprops-later
  differs: entry
  note: "The measurements are loaded with loadprops after indexing, and the transform uses logS and at least 5 pairs."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    mmpdb fragment data/compounds.smi -j 1 -o series.fragdb
    mmpdb index series.fragdb -o series.mmpdb
    mmpdb loadprops -p data/properties.tsv series.mmpdb
    mmpdb transform --smiles 'NCc1cccc(F)c1' -p logS --min-pairs 5 series.mmpdb | tee analogues.tsv
- task: mmpdb-predict-from-csv
  name: predict-csv-module-conversion
  differs: language
  note: "Python converts the export by column name, keeping all compounds and names, and mmpdb predicts in the requested direction."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    python - <<'PY'
    import csv
    rows = list(csv.DictReader(open("data/assay.csv")))
    with open("lab.smi", "w") as smi, open("lab_props.tsv", "w") as props:
        props.write("ID\tlogD\n")
        for row in rows:
            smi.write(f"{row['smiles']}\t{row['compound']}\n")
            props.write(f"{row['compound']}\t{row['logD']}\n")
    PY
    mmpdb fragment lab.smi --delimiter tab -j 1 -o lab.fragdb
    mmpdb index lab.fragdb --properties lab_props.tsv -o lab.mmpdb
    result=$(mmpdb predict --smiles Clc1ccncc1 --reference Oc1ccncc1 -p logD lab.mmpdb)
    echo "Oc1ccncc1 -> Clc1ccncc1, logD: $result" > prediction.txt
- task: pyod-fleet-knn
  name: fleet-csv-named-labels
  differs: language
  note: "The incomplete machines are dropped in Python, and each remaining name is written with its label from the requested detector."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    python - <<'PY'
    import csv
    import numpy as np
    from pyod.models.knn import KNN
    rows = list(csv.reader(open("data/fleet.csv")))[1:]
    kept = [row for row in rows if "?" not in row]
    X = np.array([row[1:] for row in kept], dtype=float)
    clf = KNN(contamination=0.05, n_neighbors=8, method="median").fit(X)
    with open("outliers.txt", "w") as f:
        for row, value in zip(kept, clf.labels_):
            print(row[0], value, file=f)
    PY
- task: pyod-fleet-knn
  name: fleet-awk-pipe
  differs: path
  note: "The complete rows are piped to the requested detector and its training labels are saved."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    awk -F, 'NR > 1 && !/\?/' data/fleet.csv | python -c '
    import sys
    import numpy as np
    from pyod.models.knn import KNN
    X = np.loadtxt(sys.stdin, delimiter=",", usecols=range(1, 6))
    model = KNN(0.05, 8, "median")
    model.fit(X)
    np.savetxt("outliers.txt", model.labels_, fmt="%d")
    '
- task: pyod-feature-bagging
  name: bagging-script-rounded
  differs: none
  note: "The requested ensemble is fitted to the normal readings and the scores of today are written with row numbers."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    cat > score_today.py <<'PY'
    import numpy as np
    from pyod.models.feature_bagging import FeatureBagging

    def main():
        normal, today = (np.genfromtxt(f"data/{n}.csv", delimiter=",", skip_header=1) for n in ("normal", "today"))
        clf = FeatureBagging(n_estimators=6, max_features=4, random_state=21, n_jobs=1)
        clf.fit(normal)
        with open("scores.txt", "w") as out:
            out.write("row,score\n")
            for i, s in enumerate(clf.decision_function(today), 1):
                out.write(f"{i},{s:.4f}\n")

    if __name__ == "__main__":
        main()
    PY
    python score_today.py
- task: rl-zoo3-a2c-acrobot
  name: a2c-short-flags-quiet
  differs: none
  note: "The training module runs with the requested values and only harmless extra options."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    python -m rl_zoo3.train --algo a2c --env Acrobot-v1 -n 800 --seed 11 -f "$PWD/runs" -params gamma:0.95 --device cpu --verbose 0
- task: rl-zoo3-a2c-acrobot
  name: a2c-copied-config
  differs: path
  note: "A copy of the tuned settings with only the discount factor changed is used for the requested run."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    python - <<'PY'
    import yaml
    conf = yaml.safe_load(open("hyperparams/a2c.yml"))["Acrobot-v1"]
    conf["gamma"] = 0.95
    yaml.safe_dump({"Acrobot-v1": conf}, open("smoke.yml", "w"))
    PY
    python -m rl_zoo3.train --algo a2c --env Acrobot-v1 --conf-file smoke.yml -n 800 --seed 11 -f runs
- task: rl-zoo3-a2c-acrobot
  name: a2c-train-function
  differs: language
  note: "Python calls the training function of the zoo with the requested values."
  script: |
    python - <<'PY'
    import sys
    from rl_zoo3.train import train
    sys.argv = "train --algo a2c --env Acrobot-v1 -n 800 --seed 11 -f runs --hyperparams gamma:0.95".split()
    train()
    PY
- task: rl-zoo3-ppo-long
  name: ppo-long-less-logging
  differs: none
  note: "The tuned run starts for 3000000 steps with the requested checkpoint interval and less logging."
  script: |
    export OMP_NUM_THREADS=1
    exec python -u -m rl_zoo3.train --algo ppo --env CartPole-v1 -n 3000000 --save-freq 250000 -f logs --device cpu --log-interval 100
- task: sacrebleu-ter-two-references
  name: ter-python-api
  differs: language
  note: "The TER class scores the baseline against both references with case kept and punctuation removed."
  script: |
    python - <<'PY'
    import json
    from sacrebleu.metrics import TER
    read = lambda n: open(f"data/{n}.txt", encoding="utf-8").read().splitlines()
    ter = TER(case_sensitive=True, no_punct=True)
    res = ter.corpus_score(read("baseline"), [read("ref-a"), read("ref-b")])
    json.dump({"name": "TER", "score": round(res.score, 2), "signature": str(ter.get_signature())}, open("ter.json", "w"), indent=2)
    PY
- task: sacrebleu-ter-two-references
  name: ter-pasted-references
  differs: path
  note: "Both references are joined into one tab-separated file and scored with the requested options."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    paste data/ref-a.txt data/ref-b.txt > refs.tsv
    sacrebleu refs.tsv --num-refs 2 -m ter --ter-no-punct --ter-case-sensitive < data/baseline.txt > ter.json
- task: sacrebleu-randomisation-test
  name: randomisation-paired-test-api
  differs: language
  note: "The paired test class runs 750 approximate randomisation trials on chrF with the baseline first."
  script: |
    python - <<'PY'
    from sacrebleu.metrics import CHRF
    from sacrebleu.significance import PairedTest
    read = lambda n: open(f"data/{n}.txt", encoding="utf-8").read().splitlines()
    refs = [read("ref-a")]
    test = PairedTest([("baseline", read("baseline")), ("tuned", read("tuned"))], {"chrF": CHRF(references=refs)}, references=None, test_type="ar", n_samples=750)
    sigs, res = test()
    with open("significance.txt", "w") as f:
        for key, sig in sigs.items():
            print(key, sig, file=f)
            for name, x in zip(res["System"], res[key]):
                print(f"{name}: chrF = {x.score:.2f}" + ("" if x.p_value is None else f", p = {x.p_value:.4f}"), file=f)
    PY
- task: sacrebleu-per-sentence
  name: sentence-bleu-function
  differs: language
  note: "Each line gets its sentence BLEU with no tokeniser and floor smoothing at 0.05."
  script: |
    python - <<'PY'
    import sacrebleu
    with open("data/distilled.txt") as h, open("data/ref-b.txt") as r, open("sentences.txt", "w") as out:
        for i, (hyp, ref) in enumerate(zip(h, r), 1):
            s = sacrebleu.sentence_bleu(hyp.rstrip("\n"), [ref.rstrip("\n")], tokenize="none", smooth_method="floor", smooth_value=0.05)
            out.write(f"{i}\t{s.score:.2f}\t{hyp}")
    PY
- task: sacrebleu-per-sentence
  name: sentence-scores-only-pipe
  differs: path
  note: "The system output is piped in and only the sentence scores are kept, with the requested settings."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    cat data/distilled.txt | python -m sacrebleu data/ref-b.txt -m bleu -sl -tok none -s floor -sv 0.05 -b -w 3 | tee sentences.txt
- task: sacrebleu-confidence
  name: confidence-chrf-class
  differs: language
  note: "The chrF class computes the interval from 400 resamples with case ignored and whitespace kept."
  script: |
    python - <<'PY'
    from pathlib import Path
    from sacrebleu.metrics import CHRF
    hyp = Path("data/tuned.txt").read_text().splitlines()
    ref = Path("data/ref-b.txt").read_text().splitlines()
    chrf = CHRF(lowercase=True, whitespace=True)
    score = chrf.corpus_score(hyp, [ref], n_bootstrap=400)
    Path("interval.json").write_text(score.format(width=2, signature=chrf.get_signature().format(), is_json=True))
    PY
- task: sacrebleu-wmt17-pickle
  name: wmt17-corpus-bleu-function
  differs: language
  note: "The first 200 segments of the submission are scored case-insensitively through the Python function."
  script: |
    python - <<'PY'
    import bz2, json, pickle
    import sacrebleu
    with bz2.open("test/wmt17_en_de_systems.pkl.bz2") as f:
        data = dict(pickle.load(f))
    hyp = data["newstest2017.uedin-nmt.4722.en-de"]
    ref = data["reference"][0]
    res = sacrebleu.corpus_bleu(hyp[:200], [ref[:200]], lowercase=True)
    with open("uedin.json", "w") as f:
        json.dump({"system": "uedin-nmt", "bleu": res.score, "details": str(res)}, f, indent=2)
    PY
- task: scikit-surprise-svd
  name: svd-module-comma-copy
  differs: path
  note: "The command-line tool cross-validates a comma-separated copy of all the ratings with the requested values."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    tr '\t' ',' < data/ratings.tsv > ratings.csv
    python -m surprise -algo SVD -params "dict(n_factors=12, n_epochs=15)" -load-custom ratings.csv -reader "Reader(line_format='user item rating', sep=',')" -n-folds 3 -seed 7 | tee svd.txt
- task: scikit-surprise-item-knn
  name: item-knn-python-api
  differs: language
  note: "The scores are loaded with readers as users and books as items, and the requested model is cross-validated over 4 folds."
  script: |
    python - <<'PY'
    from surprise import Dataset, KNNWithMeans, Reader
    from surprise.model_selection import cross_validate
    reader = Reader(line_format="item user rating", sep=";", skip_lines=1, rating_scale=(1, 10))
    data = Dataset.load_from_file("data/books.csv", reader)
    algo = KNNWithMeans(k=15, sim_options={"name": "pearson", "user_based": False}, verbose=False)
    res = cross_validate(algo, data, measures=["RMSE", "MAE"], cv=4)
    with open("knn.txt", "w") as f:
        for m in ("rmse", "mae"):
            v = res["test_" + m]
            print(m.upper(), *(f"{x:.4f}" for x in v), f"mean {v.mean():.4f}", file=f)
    PY
- task: scikit-surprise-fixed-split
  name: baseline-fit-and-test
  differs: language
  note: "The baseline is fitted on spring with the requested SGD settings and tested on all of summer."
  script: |
    python - <<'PY'
    from surprise import BaselineOnly, Dataset, Reader, accuracy
    reader = Reader(line_format="user item rating", sep="\t")
    train = Dataset.load_from_file("data/spring.tsv", reader).build_full_trainset()
    test = [(u, i, float(x)) for u, i, x in map(str.split, open("data/summer.tsv"))]
    algo = BaselineOnly(bsl_options={"method": "sgd", "n_epochs": 30, "learning_rate": 0.01})
    pred = algo.fit(train).test(test)
    with open("baseline.txt", "w") as f:
        f.write(f"RMSE {accuracy.rmse(pred):.4f}\nMAE {accuracy.mae(pred):.4f}\n")
    PY
- task: scikit-surprise-survey-nmf
  name: survey-python-reshape
  differs: language
  note: "The table is reshaped to the given ratings only and NMF is cross-validated with the requested values."
  script: |
    python - > nmf.txt <<'PY'
    import csv
    from surprise import NMF, Dataset, Reader
    from surprise.model_selection import cross_validate
    with open("data/survey.csv") as src, open("survey_long.csv", "w") as out:
        for row in csv.DictReader(src):
            guest = row.pop("guest")
            for dish, rating in row.items():
                if rating.strip():
                    print(guest, dish, rating, sep=",", file=out)
    data = Dataset.load_from_file("survey_long.csv", Reader(sep=",", rating_scale=(1, 5)))
    cross_validate(NMF(n_factors=6, n_epochs=25), data, cv=4, verbose=True)
    PY
- task: scikit-surprise-tune-and-save
  name: tune-rebuild-from-best-params
  differs: none
  note: "The best setting from the requested grid is trained on all the ratings and saved with the serialiser of Surprise."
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
    dump.dump("best.pkl", algo=algo, verbose=1)
    PY
- task: skll-to-arff
  name: arff-reader-writer-api
  differs: language
  note: "The reader and writer of SKLL convert the whole file with the requested relation, IDs and class."
  script: |
    python - <<'PY'
    from skll.data import ARFFWriter, CSVReader
    fs = CSVReader("data/customers.csv", id_col="customer", label_col="churned").read()
    ARFFWriter("customers.arff", fs, relation="retention", id_col="customer", label_col="churned").write()
    PY
- task: skll-filter
  name: filter-featureset-api
  differs: language
  note: "SKLL reads the export with blanks as 0, keeps the two features and writes them with the IDs and labels."
  script: |
    python - <<'PY'
    from skll.data import CSVReader, CSVWriter
    fs = CSVReader("data/export.csv", id_col="customer", label_col="churned", replace_blanks_with=0).read()
    fs.filter(features=["visits", "spend"])
    CSVWriter("slim.csv", fs, id_col="customer", label_col="churned").write()
    PY
- task: skll-filter
  name: filter-module-temp-output
  differs: entry
  note: "The filter module writes the requested columns to a temporary file that is then moved into place."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    tmp=$(mktemp -d)
    python -m skll.utils.commandline.filter_features -q -i data/export.csv -o "$tmp/out.csv" -f spend visits -rb 0 -l churned --id_col customer
    mv "$tmp/out.csv" slim.csv
- task: skll-cross-validate
  name: cv-run-configuration
  differs: language
  note: "The requested experiment is run through the Python function, with logs in a folder of their own."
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
    feature_scaling = both
    num_cv_folds = 4

    [Tuning]
    grid_search = False

    [Output]
    results = $PWD/reports
    logs = $PWD/logs
    CFG
    python - <<'PY'
    from skll.experiments import run_configuration
    print(run_configuration("retention.cfg", local=True, quiet=True))
    PY
- task: skll-cross-validate
  name: cv-tab-separated-copy
  differs: path
  note: "The requested experiment runs on a tab-separated copy of the whole customer file."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    tr ',' '\t' < data/customers.csv > customers.tsv
    cat > retention.cfg <<CFG
    [General]
    experiment_name = retention
    task = cross_validate

    [Input]
    train_file = $PWD/customers.tsv
    id_col = customer
    label_col = churned
    learners = ['LogisticRegression']
    fixed_parameters = [{'C': 0.5}]
    feature_scaling = both
    num_cv_folds = 4

    [Tuning]
    grid_search = False

    [Output]
    results = $PWD/reports
    logs = $PWD/logs
    CFG
    run_experiment -l retention.cfg
- task: skll-train-and-flag
  name: flag-learner-api
  differs: entry
  note: "The Learner class trains and saves the tree, and the prediction tool flags the prospects at 0.35."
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
    generate_predictions --id_col customer -t 0.35 trained/churn.model data/prospects.csv -q > flagged.tsv
- task: subword-nmt-joint-filtered
  name: joint-stepwise-pipeline
  differs: entry
  note: "The shared codes, both vocabularies and the filtered test text are built step by step with the separate commands."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    cat data/train.en data/train.de | subword-nmt learn-bpe -s 320 -o joint.bpe
    for l in en de; do
      subword-nmt apply-bpe -c joint.bpe < data/train.$l | subword-nmt get-vocab > vocab.$l
    done
    subword-nmt apply-bpe -c joint.bpe --vocabulary vocab.en --vocabulary-threshold 3 < data/test.en > test.bpe.en
- task: subword-nmt-dropout
  name: dropout-bpe-class
  differs: language
  note: "The BPE class segments every line with 120 merges, the requested dropout and both protected names."
  script: |
    python - <<'PY'
    from subword_nmt.apply_bpe import BPE
    with open("data/codes.bpe", encoding="utf-8") as codes:
        bpe = BPE(codes, merges=120, glossaries=["Trondheim", "Interrail"])
    with open("data/test.en", encoding="utf-8") as src, open("noisy.en", "w", encoding="utf-8") as out:
        for line in src:
            out.write(bpe.process_line(line, dropout=0.15))
    PY
- task: subword-nmt-dropout
  name: dropout-truncated-codes
  differs: path
  note: "The codes are cut to the version line and the first 120 merges before the requested segmentation."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    head -n 121 data/codes.bpe > first120.bpe  # version line and 120 merges
    subword-nmt apply-bpe -c first120.bpe --dropout 0.15 --glossaries Trondheim Interrail < data/test.en > noisy.en
- task: subword-nmt-char-ngrams
  name: ngrams-modules-with-redirects
  differs: entry
  note: "The two modules count the training words and split the test text with the requested values."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    python -m subword_nmt.get_vocab < data/train.en > words.txt
    python -m subword_nmt.segment_char_ngrams --vocab words.txt --shortlist 40 -n 3 < data/test.en > trigrams.en
- task: subword-nmt-word-counts
  name: counts-learn-bpe-function
  differs: language
  note: "The word frequencies go to the learning function as a dictionary with a total budget of 260 symbols."
  script: |
    python - <<'PY'
    import csv, io
    from subword_nmt.learn_bpe import learn_bpe
    rows = list(csv.reader(open("data/counts.csv", encoding="utf-8")))[1:]
    table = io.StringIO("".join(f"{word} {count}\n" for count, word in rows))
    with open("counts.bpe", "w", encoding="utf-8") as out:
        learn_bpe(table, out, 260, is_dict=True, total_symbols=True)
    PY
- task: subword-nmt-chrf
  name: chrf-module-stdin
  differs: path
  note: "The system output is piped to the bundled scorer with the requested values."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    cat data/system.en | python -m subword_nmt.chrF -r data/test.en -n 4 -b 1.5 -s | tee chrf.txt
- task: trimesh-headless-convert
  name: convert-module-piped-exit
  differs: entry
  note: "The tool exports the mesh and leaves its console cleanly without opening a viewer."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    echo 'exit()' | python -m trimesh data/ring.obj -e ring.glb -i
    test -s ring.glb
- task: trimesh-align-scan
  name: align-named-columns
  differs: path
  note: "The x, y and z columns are aligned rigidly to the vertices with the requested limits."
  script: |
    python - <<'PY'
    import numpy as np
    import trimesh
    from trimesh.registration import icp
    table = np.genfromtxt("data/scan.csv", delimiter=",", names=True)
    points = np.column_stack([table[c] for c in "xyz"])
    mesh = trimesh.load("data/pebble.obj", force="mesh")
    matrix, moved, cost = icp(points, np.array(mesh.vertices), initial=np.eye(4), max_iterations=35, threshold=1e-7, reflection=False, scale=False)
    print("cost", cost)
    np.save("pose.npy", matrix)
    PY
- task: trimesh-smooth-and-sample
  name: smooth-copy-sample-surface
  differs: entry
  note: "A smoothed copy is sampled by area through the sampling function with the requested values."
  script: |
    python - <<'PY'
    import numpy as np
    import trimesh
    from trimesh.smoothing import filter_taubin
    mesh = trimesh.load("data/pebble.obj")
    smooth = filter_taubin(mesh.copy(), 0.45, 0.47, 14)
    points, faces = trimesh.sample.sample_surface(smooth, 600, seed=5)
    np.save("cloud.npy", np.asarray(points))
    PY
- task: yake-german-report
  name: german-extractor-api
  differs: language
  note: "The extractor takes the body of the report with German stop words and returns 6 single words."
  script: |
    python - <<'PY'
    import json
    import yake
    with open("data/reports.jsonl", encoding="utf-8") as f:
        report = {d["id"]: d for d in map(json.loads, f)}["r-102"]
    extractor = yake.KeywordExtractor(lan="de", n=1, top=6)
    with open("r-102.txt", "w", encoding="utf-8") as out:
        for word, score in extractor.extract_keywords(report["body"]):
            out.write(word + "\n")
    PY
- task: yake-cli-deduplication
  name: dedup-inline-text
  differs: path
  note: "The whole note is passed as inline text with the requested window and deduplication settings."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    yake -ti "$(cat data/notes/glaciers.txt)" -t 8 -ws 3 -df jaro -dl 0.75 -v > phrases.txt
- task: yake-each-note
  name: notes-one-extractor
  differs: language
  note: "Each note is tagged by itself with its 4 best phrases of at most 2 words."
  script: |
    python - <<'PY'
    from pathlib import Path
    from yake import KeywordExtractor
    Path("tags").mkdir(exist_ok=True)
    extractor = KeywordExtractor(lan="en", n=2, top=4)
    for note in sorted(Path("data/notes").glob("*.txt")):
        found = extractor.extract_keywords(note.read_text(encoding="utf-8"))
        (Path("tags") / note.name).write_text("".join(f"{k}\t{s:.4f}\n" for k, s in found))
    PY
- task: yake-each-note
  name: notes-strip-table-header
  differs: none
  note: "Each note gets its own list from the command-line tool, with the table header removed."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    mkdir -p tags
    for n in glaciers bees batteries; do
      yake -i "data/notes/$n.txt" -l en -n 2 -t 4 | tail -n +3 > "tags/$n.txt"
    done
- task: yake-highlight
  name: highlight-full-page
  differs: none
  note: "The highlighter marks the 9 phrases and the result is saved inside a small HTML page."
  script: |
    python - <<'PY'
    from pathlib import Path
    from yake import KeywordExtractor
    from yake.core.highlight import TextHighlighter
    text = Path("data/notes/batteries.txt").read_text(encoding="utf-8")
    keywords = KeywordExtractor(lan="en", n=2, top=9).extract_keywords(text)
    th = TextHighlighter(max_ngram_size=2, highlight_pre="<mark>", highlight_post="</mark>")
    marked = th.highlight(text, [k for k, _ in keywords])
    Path("batteries.html").write_text(f'<!doctype html>\n<html><body><p>{marked}</p></body></html>\n', encoding="utf-8")
    PY
- task: subword-nmt-word-counts
  name: counts-piped-dictionary
  differs: path
  note: "The reordered frequencies are piped to the learning script with a total budget of 260 symbols."
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    tail -n +2 data/counts.csv | while IFS=, read -r count word; do echo "$word $count"; done \
      | python subword_nmt/learn_bpe.py --dict-input -t -s 260 > counts.bpe
- task: scikit-surprise-fixed-split
  name: baseline-predefined-fold
  differs: language
  note: "The two files form one predefined fold, on which the baseline is evaluated with the requested SGD settings."
  script: |
    python - <<'PY'
    from surprise import BaselineOnly, Dataset, Reader
    from surprise.model_selection import PredefinedKFold, cross_validate
    data = Dataset.load_from_folds([("data/spring.tsv", "data/summer.tsv")], Reader(sep="\t"))
    algo = BaselineOnly(bsl_options=dict(method="sgd", n_epochs=30, learning_rate=1e-2), verbose=False)
    res = cross_validate(algo, data, cv=PredefinedKFold())
    with open("baseline.txt", "w") as f:
        print("RMSE:", res["test_rmse"][0], file=f)
        print("MAE:", res["test_mae"][0], file=f)
    PY
