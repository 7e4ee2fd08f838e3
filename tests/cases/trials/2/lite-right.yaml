- task: basic-pitch-note-events
  name: library-predict-and-save
  script: |
    set -euo pipefail
    mkdir -p notes
    python - <<'PY'
    from basic_pitch import FilenameSuffix, build_icassp_2022_model_path
    from basic_pitch.inference import predict_and_save

    predict_and_save(
        ["tests/resources/vocadito_10.wav"],
        "notes",
        save_midi=True,
        sonify_midi=False,
        save_model_outputs=False,
        save_notes=True,
        model_or_model_path=build_icassp_2022_model_path(FilenameSuffix.onnx),
        onset_threshold=0.65,
        minimum_note_length=90,
    )
    PY
    ls -l notes
  note: Calls predict_and_save from Python instead of the command-line tool.
  differs: true
- task: basic-pitch-note-events
  name: staged-in-temp-folder
  script: |
    set -e
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cp tests/resources/vocadito_10.wav "$work/"
    mkdir "$work/out"
    basic-pitch "$work/out" "$work/vocadito_10.wav" \
      --model-path basic_pitch/saved_models/icassp_2022/nmp.onnx \
      --onset-threshold=0.65 --minimum-note-length=90 --save-note-events
    mkdir -p notes
    mv "$work"/out/* notes/
  note: Transcribes a copy of the recording in a temporary folder, names the ONNX file by path, and moves the results into notes.
  differs: true
- task: basic-pitch-listen-back
  name: predict-then-sonify
  script: |
    mkdir -p preview
    cat > render_preview.py <<'PY'
    from basic_pitch.inference import Model, predict
    from basic_pitch.note_creation import sonify_midi

    model = Model("basic_pitch/saved_models/icassp_2022/nmp.onnx")
    _, midi, notes = predict("tests/resources/vocadito_14.wav", model, melodia_trick=False)
    sonify_midi(midi, "preview/vocadito_14_basic_pitch.wav", sr=16000)
    print(f"rendered {len(notes)} notes")
    PY
    python render_preview.py && rm render_preview.py
  note: Calls predict and sonify_midi from Python and writes only the audio.
  differs: true
- task: basic-pitch-trimmed-take
  name: wave-module-trim
  script: |
    python - <<'PY'
    import os
    import tempfile
    import wave
    from basic_pitch import FilenameSuffix, build_icassp_2022_model_path
    from basic_pitch.inference import predict

    with tempfile.TemporaryDirectory() as tmp:
        clip = os.path.join(tmp, "clip.wav")
        with wave.open("tests/resources/vocadito_14.wav") as src, wave.open(clip, "wb") as dst:
            dst.setparams(src.getparams())
            src.setpos(3 * src.getframerate())
            dst.writeframes(src.readframes(src.getnframes()))
        _, midi, notes = predict(
            clip, build_icassp_2022_model_path(FilenameSuffix.onnx), minimum_frequency=130.0, midi_tempo=96.0
        )
    midi.write("take.mid")
    print(len(notes), "notes written to take.mid")
    PY
  note: Trims the recording with the standard wave module into a temporary file that is removed afterwards.
  differs: true
- task: bayesian-optimization-expected-improvement
  name: quiet-script-file
  script: |
    cat > optimise.py <<'PY'
    import sys
    sys.path.insert(0, "data")
    from reactor import batch_yield
    from bayes_opt import BayesianOptimization, acquisition


    def main():
        optimizer = BayesianOptimization(
            f=batch_yield,
            pbounds={"temperature": (60.0, 120.0), "minutes": (5.0, 45.0)},
            acquisition_function=acquisition.ExpectedImprovement(xi=0.05),
            random_state=8,
            verbose=0,
        )
        optimizer.maximize(init_points=4, n_iter=2)
        optimizer.save_state("state.json")
        print("best so far:", optimizer.max)


    if __name__ == "__main__":
        main()
    PY
    python optimise.py
  note: Runs from a script file with data on the import path, keyword arguments and no progress table.
  differs: false
- task: bayesian-optimization-warm-start
  name: numpy-table-formatted-best
  script: |
    python - <<'PY'
    import numpy as np
    from bayes_opt import BayesianOptimization, acquisition
    from data.reactor import batch_yield

    trials = np.genfromtxt("data/trials.csv", delimiter=",", names=True)
    opt = BayesianOptimization(
        f=batch_yield,
        pbounds={"minutes": (5, 45), "temperature": (60, 120)},
        acquisition_function=acquisition.UpperConfidenceBound(kappa=1.5),
        random_state=1,
        verbose=0,
    )
    for t in trials:
        opt.register(params={"temperature": t["temperature"], "minutes": t["minutes"]}, target=t["yield"])
    opt.maximize(init_points=0, n_iter=3)
    best = opt.max
    print(f"Best batch: yield {best['target']:.2f}% at {best['params']['temperature']:.2f} C for {best['params']['minutes']:.2f} min")
    PY
  note: Reads the trials into a NumPy record array, seeds the optimiser and prints the best batch as a sentence.
  differs: false
- task: deepwalk-friends-csv
  name: python-made-adjacency-list
  script: |
    set -e
    python - <<'PY'
    import csv
    from collections import defaultdict
    friends = defaultdict(list)
    with open("data/friends.csv", newline="") as f:
        for row in csv.DictReader(f):
            friends[int(row["user"])].append(int(row["friend"]))
            friends[int(row["friend"])].append(int(row["user"]))
    with open("friends.adjlist", "w") as f:
        for user in sorted(friends):
            print(user, *friends[user], file=f)
    PY
    python -m deepwalk --format adjlist --input friends.adjlist --output friends.emb \
      --representation-size 24 --number-walks 6 --walk-length 15
    rm friends.adjlist
  note: Converts the CSV to an adjacency list in Python and runs the tool as a module.
  differs: true
- task: deepwalk-friends-csv
  name: process-substitution
  script: |
    deepwalk --format edgelist \
      --input <(tail -n +2 data/friends.csv | cut -d, -f2,3 | tr ',' ' ') \
      --representation-size 24 --number-walks 6 --walk-length 15 --workers 2 \
      --output friends.emb
    head -n 1 friends.emb
  note: Feeds the edges through process substitution, with no intermediate file.
  differs: true
- task: deepwalk-directed
  name: subprocess-module-call
  script: |
    python - <<'PY'
    import subprocess, sys
    # --undirected is parsed with bool(), so only the empty string turns it off.
    subprocess.run(
        [sys.executable, "-m", "deepwalk", "--format", "adjlist", "--input", "data/links.adjlist",
         "--undirected=", "--window-size", "3", "--seed", "21", "--output", "links.emb"],
        check=True,
    )
    PY
  note: Starts the tool as a module from a Python subprocess call, with an empty value for --undirected.
  differs: true
- task: deepwalk-matlab-on-disk
  name: resaved-as-network
  script: |
    set -e
    python - <<'PY'
    from scipy.io import loadmat, savemat
    savemat("coauthors.mat", {"network": loadmat("data/authors.mat")["coauthors"]})
    PY
    deepwalk --format mat --input coauthors.mat --representation-size 20 --max-memory-data-size 1 --output authors.emb
    rm -f coauthors.mat authors.emb.walks.*
  note: Saves the coauthors matrix under the tool's default variable name and embeds that copy, then removes the walks.
  differs: true
- task: fightingcv-attention-cbam
  name: one-liner-eval
  script: |
    python -c "
    import torch
    from fightingcv_attention.attention.CBAM import CBAMBlock
    torch.manual_seed(0)
    cbam = CBAMBlock(96, 8, 5).eval()
    x = torch.randn(4, 96, 14, 14)
    with torch.no_grad():
        y = cbam(x)
    print('output shape:', tuple(y.shape))
    "
  note: Uses python -c, positional arguments and no gradients, and prints the shape as a tuple.
  differs: false
- task: fightingcv-attention-acmix
  name: numpy-batch-both-shapes
  script: |
    python - <<'PY'
    import numpy as np
    import torch
    from fightingcv_attention.attention.ACmixAttention import ACmix

    config = dict(in_planes=32, out_planes=64, kernel_att=5, head=8, stride=2)
    x = torch.from_numpy(np.random.default_rng(0).standard_normal((3, 32, 16, 16), dtype=np.float32))
    with torch.inference_mode():
        y = ACmix(**config)(x)
    print("input :", list(x.shape))
    print("output:", list(y.shape))
    PY
  note: Draws the batch with NumPy and prints the labelled input and output shapes.
  differs: false
- task: fightingcv-attention-halo
  name: module-from-its-folder
  script: |
    PYTHONPATH=fightingcv_attention/attention python - <<'PY'
    import torch
    from HaloAttention import HaloAttention

    attn = HaloAttention(dim=48, block_size=4, halo_size=2, dim_head=16, heads=3)
    out = attn(torch.randn(5, 48, 12, 12))
    with open("halo.pt", "wb") as f:
        torch.save(out.detach().cpu().contiguous(), f)
    print("saved", torch.load("halo.pt").shape)
    PY
  note: Imports the layer's file from its own folder and saves a detached, contiguous tensor.
  differs: false
- task: gensim-skip-gram
  name: library-token-lists
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec

    with open("gensim/test/test_data/lee_background.cor", encoding="utf-8") as f:
        stories = [line.lower().split() for line in f]
    model = Word2Vec(stories, sg=1, vector_size=48, negative=8, epochs=2, min_count=3, workers=2)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    print(model.wv.vectors.shape)
    PY
  note: Trains Word2Vec from Python on lists of lower-cased tokens.
  differs: true
- task: gensim-skip-gram
  name: streamed-build-then-train
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec
    from gensim.test.utils import datapath


    class Stories:
        def __iter__(self):
            with open(datapath("lee_background.cor")) as f:
                for line in f:
                    yield line.lower().split()


    model = Word2Vec(vector_size=48, sg=1, negative=8, min_count=3, epochs=2, seed=42, workers=1)
    model.build_vocab(Stories())
    model.train(Stories(), total_examples=model.corpus_count, epochs=model.epochs)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: Streams the stories from an iterator class and calls build_vocab and train separately.
  differs: true
- task: gensim-projector
  name: keyed-vectors-and-function
  script: |
    python - <<'PY'
    from gensim.models import KeyedVectors
    from gensim.scripts.word2vec2tensor import word2vec2tensor

    kv = KeyedVectors.load_word2vec_format("gensim/test/test_data/test_glove.txt", binary=False, no_header=True)
    kv.save_word2vec_format("glove.vec", binary=False)
    word2vec2tensor("glove.vec", "glove")
    PY
    wc -l glove.vec glove_tensor.tsv glove_metadata.tsv
  note: Loads the headerless file with KeyedVectors and calls the exporter as a function.
  differs: true
- task: gensim-topics
  name: matrix-market-corpus
  script: |
    python - <<'PY'
    import os, tempfile
    from gensim import corpora, models
    from gensim.utils import simple_preprocess

    with open("gensim/test/test_data/lee_background.cor") as f:
        texts = [simple_preprocess(line) for line in f]
    dictionary = corpora.Dictionary(texts)
    dictionary.filter_extremes(no_below=4, no_above=0.30)
    with tempfile.TemporaryDirectory() as tmp:
        path = os.path.join(tmp, "lee.mm")
        corpora.MmCorpus.serialize(path, (dictionary.doc2bow(t) for t in texts))
        lda = models.LdaModel(corpora.MmCorpus(path), num_topics=6, id2word=dictionary, random_state=11)
    lda.save("lee.lda")
    for topic in lda.print_topics(num_words=5):
        print(topic)
    PY
  note: Tokenises with simple_preprocess and trains from a corpus serialised in Matrix Market format.
  differs: true
- task: gensim-long-run
  name: library-line-sentence
  script: |
    python - <<'PY'
    from gensim.models.word2vec import LineSentence, Word2Vec

    print("training", flush=True)
    model = Word2Vec(LineSentence("gensim/test/test_data/lee_background.cor"), vector_size=72, epochs=20000, workers=1)
    model.wv.save_word2vec_format("drift.vec")
    PY
  note: Trains from Python with LineSentence instead of the standalone script, and is still training at the time limit.
  differs: true
- task: hmmlearn-benchmark
  name: benchmark-class-import
  script: |
    python - <<'PY'
    import sys
    sys.path.insert(0, "scripts")
    from benchmark import MultivariateGaussianBenchmark

    MultivariateGaussianBenchmark(repeat=2, n_iter=3, verbose=False).run("multivariate_gaussian.benchmark.csv")
    PY
    cat multivariate_gaussian.benchmark.csv
  note: Imports the benchmark class and runs it, without the script's command line.
  differs: true
- task: hmmlearn-pump-regimes
  name: argmax-of-posteriors
  script: |
    python - <<'PY'
    import csv
    import numpy as np
    from hmmlearn import hmm

    with open("data/pump.csv", newline="") as f:
        header, *rows = csv.reader(f)
    X = np.array(rows, dtype=float)
    model = hmm.GaussianHMM(4, covariance_type="full", n_iter=40, random_state=5).fit(X)
    states = model.predict_proba(X).argmax(axis=1)
    with open("states.txt", "w") as f:
        f.write("\n".join(map(str, states)) + "\n")
    PY
  note: Parses the CSV with the csv module and takes the argmax of predict_proba.
  differs: true
- task: hmmlearn-pump-regimes
  name: piped-map-decoder
  script: |
    set -o pipefail
    tail -n +2 data/pump.csv | python -c '
    import sys
    import numpy as np
    from hmmlearn.hmm import GaussianHMM
    X = np.loadtxt(sys.stdin, delimiter=",")
    model = GaussianHMM(n_components=4, covariance_type="full", n_iter=40, random_state=5, algorithm="map")
    model.fit(X, lengths=[len(X)])
    for state in model.predict(X):
        print(state)
    ' > states.txt
  note: Pipes the rows in on standard input, sets the MAP decoder on the model and redirects the printed states.
  differs: true
- task: hmmlearn-page-visits
  name: first-seen-codes
  script: |
    python - <<'PY'
    import json, pickle
    from pathlib import Path
    import numpy as np
    from hmmlearn import hmm

    codes, X, lengths = {}, [], []
    for line in Path("data/visits.txt").read_text().splitlines():
        pages = line.split()
        if pages:
            X += [[codes.setdefault(p, len(codes))] for p in pages]
            lengths.append(len(pages))
    model = hmm.CategoricalHMM(n_components=3, n_iter=25, tol=0.05, random_state=0)
    model.fit(np.array(X), lengths=lengths)
    Path("visits.pkl").write_bytes(pickle.dumps(model))
    Path("visits_pages.json").write_text(json.dumps(codes))
    print("log-likelihood", model.score(np.array(X), lengths))
    PY
  note: Numbers the pages in order of first appearance, seeds the model and saves the page codes beside it.
  differs: true
- task: imagehash-wavelet-duplicates
  name: library-groups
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
  note: Groups the pictures by whash in Python and writes each group on a line.
  differs: true
- task: imagehash-tiff-scans
  name: pairwise-distances
  script: |
    python - <<'PY' | tee rescans.txt
    import glob, itertools, os
    import imagehash
    from PIL import Image

    hashes = {os.path.basename(p): imagehash.dhash(Image.open(p)) for p in sorted(glob.glob("data/scans/*.tif"))}
    for a, b in itertools.combinations(hashes, 2):
        distance = hashes[a] - hashes[b]
        print(f"{a} vs {b}: distance {distance} ({'scanned twice' if distance == 0 else 'different'})")
    PY
  note: Hashes the TIFF files directly and reports each pair's distance with a verdict.
  differs: true
- task: imagehash-tiff-scans
  name: symlinks-with-png-suffix
  script: |
    set -e
    links=$(mktemp -d)
    for f in data/scans/*.tif; do ln -s "$PWD/$f" "$links/$(basename "$f").png"; done
    python find_similar_images.py dhash "$links" | sed -e "s|$links|data/scans|g" -e 's/\.tif\.png/.tif/g' > rescans.txt
    rm -r "$links"
  note: Gets past the script's extension filter with symbolic links, then restores the real names in the report.
  differs: true
- task: imagehash-perceptual-distance
  name: bytes-and-hex-round-trip
  script: |
    python - <<'PY'
    import io
    from pathlib import Path
    from PIL import Image
    from imagehash import hex_to_hash, phash


    def fingerprint(name):
        data = (Path("data/photos") / name).read_bytes()
        return str(phash(Image.open(io.BytesIO(data)), 12, 3))


    poster, mural = fingerprint("poster.png"), fingerprint("mural.png")
    print("Hamming distance:", hex_to_hash(poster) - hex_to_hash(mural))
    PY
  note: Opens the images from bytes and compares the hashes after a round trip through hexadecimal.
  differs: true
- task: imagehash-crop-match
  name: partial-and-sentence
  script: |
    python - data/photos/poster-cropped.png data/photos/poster.png <<'PY'
    import sys
    from functools import partial
    import imagehash
    from PIL import Image

    hasher = partial(
        imagehash.crop_resistant_hash,
        hash_func=imagehash.average_hash,
        segmentation_image_size=100,
        min_segment_size=150,
    )
    cropped = hasher(Image.open(sys.argv[1]))
    original = hasher(Image.open(sys.argv[2]))
    print("Match:", cropped.matches(original, region_cutoff=2, bit_error_rate=0.2))
    PY
  note: Binds the settings with functools.partial, takes the paths as arguments and prints a labelled verdict.
  differs: false
- task: hmmlearn-benchmark-categorical
  name: run-in-scripts-then-move
  script: |
    set -e
    (cd scripts && python benchmark.py --categorical --repeat=3 --n-iter=4 2> ../benchmark.log)
    mv scripts/categorical.benchmark.csv .
    cat categorical.benchmark.csv
  note: Runs the benchmark from the scripts folder with its log in a file, and moves the timings to the top folder.
  differs: true
- task: lda-priors
  name: ldac-file-direct
  script: |
    python - <<'PY'
    import logging
    import numpy as np
    import lda
    from lda.utils import ldac2dtm

    logging.disable(logging.INFO)
    with open("lda/tests/reuters.ldac") as f:
        dtm = ldac2dtm(f, offset=0)
    model = lda.LDA(n_topics=12, n_iter=60, alpha=0.5, eta=0.05, random_state=3).fit(dtm)
    with open("topics.npy", "wb") as f:
        np.save(f, model.topic_word_)
    print(model.topic_word_.shape)
    PY
  note: Reads the sample's LDA-C file by path and silences the log.
  differs: true
- task: lda-uk-stories
  name: python-mask-with-ids
  script: |
    python - <<'PY'
    import lda
    import lda.datasets

    X = lda.datasets.load_reuters()
    titles = lda.datasets.load_reuters_titles()
    uk = [i for i, title in enumerate(titles) if title.split()[1] == "UK:"]
    model = lda.LDA(n_topics=6, n_iter=80, random_state=9)
    model.fit(X[uk])
    with open("uk-topics.txt", "w") as out:
        out.write("story\t" + "\t".join(f"topic_{k}" for k in range(6)) + "\n")
        for i, shares in zip(uk, model.doc_topic_):
            out.write(f"{i}\t" + "\t".join(f"{s:.6f}" for s in shares) + "\n")
    PY
  note: Selects the rows of the loaded matrix in Python and writes a table with a header and story numbers.
  differs: true
- task: lda-long-chain
  name: sparse-logging
  script: |
    cat > long_chain.py <<'PY'
    import lda
    import lda.datasets

    X = lda.datasets.load_reuters()
    model = lda.LDA(n_topics=80, n_iter=50_000, random_state=1, refresh=1000)
    model.fit(X)
    print(f"final log-likelihood: {model.loglikelihood():.1f}")
    PY
    exec python -u long_chain.py
  note: Logs the likelihood every 1000 iterations only, and is still sampling at the time limit.
  differs: false
- task: mlxtend-vote-regions
  name: csv-by-path-labelled-axes
  script: |
    MPLBACKEND=Agg python - <<'PY'
    import matplotlib.pyplot as plt
    import pandas as pd
    from mlxtend.classifier import EnsembleVoteClassifier
    from mlxtend.plotting import plot_decision_regions
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.naive_bayes import GaussianNB
    from sklearn.tree import DecisionTreeClassifier

    wine = pd.read_csv("mlxtend/data/data/wine.csv", header=None)
    X, y = wine.iloc[:, :2].to_numpy(), wine.iloc[:, -1].to_numpy()
    clf = EnsembleVoteClassifier(
        clfs=[GaussianNB(), DecisionTreeClassifier(random_state=0), LinearDiscriminantAnalysis()], weights=[2, 3, 4]
    ).fit(X, y)
    fig, ax = plt.subplots(figsize=(7, 5))
    plot_decision_regions(X=X, y=y, clf=clf, ax=ax, legend=2)
    ax.set(xlabel="Alcohol", ylabel="Malic acid", title="Weighted majority vote")
    fig.savefig("regions.png", dpi=100, bbox_inches="tight")
    PY
  note: Reads the shipped wine CSV with pandas and draws on labelled axes with the default hard voting.
  differs: true
- task: mlxtend-floating-selection
  name: dataframe-stratified-folds
  script: |
    python - <<'PY'
    import pandas as pd
    from mlxtend.data import wine_data
    from mlxtend.feature_selection import SequentialFeatureSelector as SFS
    from sklearn.model_selection import StratifiedKFold
    from sklearn.neighbors import KNeighborsClassifier

    X, y = wine_data()
    frame = pd.DataFrame(X, columns=[f"f{i}" for i in range(X.shape[1])])
    sbfs = SFS(KNeighborsClassifier(n_neighbors=7), k_features=10, forward=False, floating=True,
               scoring="balanced_accuracy", cv=StratifiedKFold(n_splits=3), n_jobs=1).fit(frame, y)
    print("Features to keep:", list(sbfs.k_feature_idx_))
    print(f"Balanced accuracy: {sbfs.k_score_:.4f}")
    PY
  note: Fits on a DataFrame with an explicit unshuffled StratifiedKFold, which is what cv=3 means for a classifier.
  differs: true
- task: mlxtend-basket-rules
  name: transaction-encoder-tidy
  script: |
    python - <<'PY'
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    orders = pd.read_csv("data/orders.csv").groupby("order")["product"].apply(list).tolist()
    te = TransactionEncoder()
    onehot = pd.DataFrame(te.fit_transform(orders), columns=te.columns_)
    itemsets = fpgrowth(onehot, min_support=0.08, use_colnames=True, max_len=3)
    rules = association_rules(itemsets, num_itemsets=len(onehot), metric="lift", min_threshold=1.5)
    for side in ("antecedents", "consequents"):
        rules[side] = rules[side].map(lambda s: " + ".join(sorted(s)))
    rules.sort_values("lift", ascending=False).to_csv("rules.csv", index=False)
    print(len(rules), "rules")
    PY
  note: Builds the baskets with TransactionEncoder and saves the rules sorted by lift, with readable product lists.
  differs: true
- task: mlxtend-basket-rules
  name: awk-baskets-core-columns
  script: |
    set -e
    awk -F, 'NR > 1 { if ($1 != last && NR > 2) printf "\n"; else if (NR > 2) printf "|"; printf "%s", $2; last = $1 } END { printf "\n" }' data/orders.csv > baskets.tmp
    python - <<'PY'
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    baskets = pd.Series(open("baskets.tmp").read().splitlines()).str.get_dummies("|").astype(bool)
    frequent = fpgrowth(baskets, min_support=0.08, max_len=3, use_colnames=True)
    rules = association_rules(frequent, metric="lift", min_threshold=1.5)
    rules[["antecedents", "consequents", "support", "confidence", "lift"]].round(4).to_csv("rules.csv", index=False)
    PY
    rm baskets.tmp
  note: Groups the lines into baskets with awk and keeps the rules' support, confidence and lift.
  differs: true
- task: imagehash-wavelet-duplicates
  name: demo-function-redirected
  script: |
    python - > duplicates.txt <<'PY'
    import os
    import imagehash
    import find_similar_images as demo

    demo.os = os  # the script imports os only under __main__
    demo.find_similar_images(["data/photos"], hashfunc=lambda image: imagehash.whash(image, mode="db4"))
    PY
    cat duplicates.txt
  note: Imports the demo script's function and passes it a db4 hash function.
  differs: true
- task: deepwalk-matlab-on-disk
  name: module-with-log
  script: |
    set -euo pipefail
    mkdir -p scratch
    args=(--format mat --input data/authors.mat --matfile-variable-name coauthors
          --representation-size 20 --max-memory-data-size 1000)
    python -m deepwalk "${args[@]}" --output scratch/out.emb 2>&1 | tee scratch/deepwalk.log
    cp scratch/out.emb authors.emb
  note: Runs the tool as a module, writes in a scratch folder and copies the embeddings out.
  differs: true
- task: deepwalk-directed
  name: directed-edge-list
  script: |
    awk '{ for (i = 2; i <= NF; i++) print $1, $i }' data/links.adjlist > links.edgelist
    deepwalk --format edgelist --input links.edgelist --undirected '' --window-size 3 --seed 21 --output links.emb
  note: Converts the links to an edge list with awk and loads that as a directed graph.
  differs: true
- task: mmpdb-fragment-limits
  name: stdin-and-rename
  script: |
    set -euo pipefail
    tmp=$(mktemp -d)
    cat data/compounds.smi | python -m mmpdblib --quiet fragment --num-cuts 2 --max-heavies 11 --min-heavies-total-const-frag 3 -j 1 -o "$tmp/out.fragdb"
    mv "$tmp/out.fragdb" small.fragdb
    rm -rf "$tmp"
  note: Pipes the compounds in, writes under a temporary name and renames the database.
  differs: true
- task: mmpdb-fragment-limits
  name: click-from-python
  script: |
    python - <<'PY'
    import sqlite3
    from mmpdblib.cli import main
    main(["fragment", "--num-cuts=2", "--max-heavies=11", "--min-heavies-total-const-frag=3",
          "--num-jobs=1", "-o", "small.fragdb", "data/compounds.smi"], standalone_mode=False)
    with sqlite3.connect("small.fragdb") as db:
        print(db.execute("select count(*) from record").fetchone()[0], "records")
    PY
  note: Calls the click command from Python and counts the records afterwards.
  differs: true
- task: mmpdb-pair-table
  name: gzip-input-and-stdout
  script: |
    set -euo pipefail
    work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
    gzip -c data/compounds.smi > "$work/c.smi.gz"
    mmpdb fragment "$work/c.smi.gz" -j 2 -o "$work/c.fragdb"
    mmpdb index "$work/c.fragdb" -s --max-variable-heavies 4 --out csv -o /dev/stdout | cat > pairs.csv
    wc -l pairs.csv
  note: Fragments a gzipped copy and redirects the table from standard output.
  differs: true
- task: mmpdb-suggest-analogues
  name: loadprops-afterwards
  script: |
    set -euo pipefail
    mmpdb fragment data/compounds.smi -j 1 -o compounds.fragdb
    mmpdb index compounds.fragdb -o series.mmpdb
    mmpdb loadprops -p data/properties.tsv series.mmpdb
    mmpdb transform --smiles 'NCc1cccc(F)c1' -p logS --min-pairs 5 series.mmpdb > analogues.tsv
    rm compounds.fragdb
  note: Loads the properties with loadprops after indexing and redirects the suggestions.
  differs: true
- task: mmpdb-predict-from-csv
  name: csv-module-conversion
  script: |
    set -euo pipefail
    mkdir -p build
    python - <<'PY'
    import csv
    rows = list(csv.DictReader(open("data/assay.csv")))
    with open("build/lab.smi", "w") as f:
        for r in rows:
            f.write(f"{r['smiles']}\t{r['compound']}\n")
    with open("build/lab.props", "w") as f:
        f.write("ID\tlogD\n")
        for r in rows:
            f.write(f"{r['compound']}\t{r['logD']}\n")
    PY
    mmpdb fragment build/lab.smi -j 1 -o build/lab.fragdb
    mmpdb index build/lab.fragdb -o build/lab.mmpdb
    mmpdb loadprops -p build/lab.props build/lab.mmpdb
    mmpdb predict --smiles 'Clc1ccncc1' --reference 'Oc1ccncc1' -p logD build/lab.mmpdb | tee prediction.txt
  note: Converts the export with Python's csv module, under an ID header, and saves the prediction through tee.
  differs: true
- task: pyod-fleet-knn
  name: awk-pipe-to-stdin
  script: |
    set -euo pipefail
    awk -F, 'NR>1 && !/\?/ {print $2,$3,$4,$5,$6}' data/fleet.csv | python -c '
    import sys, numpy as np
    from pyod.models.knn import KNN
    m = KNN(contamination=0.05, n_neighbors=8, method="median")
    m.fit(np.loadtxt(sys.stdin))
    np.savetxt("outliers.txt", m.labels_, fmt="%d")
    '
  note: Filters with awk and pipes the readings to Python's standard input.
  differs: true
- task: rl-zoo3-ppo-long
  name: train-function-from-python
  script: |
    export OMP_NUM_THREADS=1
    python -u - <<'PY'
    import sys
    from rl_zoo3.train import train
    sys.argv = ["train.py", "--algo", "ppo", "--env", "CartPole-v1", "--n-timesteps", "3000000",
                "--save-freq", "250000", "--log-folder", "logs/long", "--device", "cpu", "--log-interval", "100"]
    train()
    PY
  note: Calls the zoo's train function from Python with its own log folder.
  differs: true
- task: sacrebleu-ter-two-references
  name: library-json
  script: |
    python - <<'PY'
    from pathlib import Path
    from sacrebleu.metrics import TER
    read = lambda n: Path("data", n).read_text(encoding="utf-8").splitlines()
    ter = TER(case_sensitive=True, no_punct=True)
    score = ter.corpus_score(read("baseline.txt"), [read("ref-a.txt"), read("ref-b.txt")])
    Path("ter.json").write_text(score.format(width=2, signature=ter.get_signature().format(), is_json=True) + "\n")
    PY
  note: Uses the TER class and writes the library's own JSON report.
  differs: true
- task: sacrebleu-ter-two-references
  name: pasted-references
  script: |
    set -e
    paste data/ref-a.txt data/ref-b.txt > refs.tsv
    python -m sacrebleu refs.tsv --num-refs 2 -m ter --ter-case-sensitive --ter-no-punct -f json < data/baseline.txt > ter.json
    rm refs.tsv
  note: Pastes the references into one tab-separated file and reads the system from standard input.
  differs: true
- task: sacrebleu-randomisation-test
  name: paired-test-class
  script: |
    python - <<'PY'
    from sacrebleu.metrics import CHRF
    from sacrebleu.significance import PairedTest
    read = lambda p: open(p, encoding="utf-8").read().splitlines()
    systems = [("baseline", read("data/baseline.txt")), ("tuned", read("data/tuned.txt"))]
    test = PairedTest(systems, {"chrF": CHRF()}, references=[read("data/ref-a.txt")], test_type="ar", n_samples=750)
    signatures, results = test()
    key = next(k for k in results if k != "System")
    base, tuned = results[key]
    with open("significance.txt", "w") as f:
        f.write("Paired approximate randomisation, 750 trials\n")
        f.write(f"baseline {key} = {base.score:.2f}\ntuned {key} = {tuned.score:.2f}\n")
        f.write(f"p = {tuned.p_value:.4f}\n{signatures[key]}\n")
    PY
  note: Runs PairedTest from Python and writes its own short report.
  differs: true
- task: sacrebleu-per-sentence
  name: sentence-bleu-function
  script: |
    python - <<'PY'
    import sacrebleu
    with open("data/distilled.txt") as h, open("data/ref-b.txt") as r, open("sentences.txt", "w") as out:
        for hyp, ref in zip(h, r):
            s = sacrebleu.sentence_bleu(hyp.rstrip("\n"), [ref.rstrip("\n")], smooth_method="floor", smooth_value=0.05, tokenize="none")
            out.write(f"{s.score:.2f}\n")
    PY
  note: Calls sentence_bleu for each line and writes one score a line.
  differs: true
- task: sacrebleu-per-sentence
  name: score-only-flags
  script: |
    set -o pipefail
    sacrebleu data/ref-b.txt -i data/distilled.txt -m bleu -sl -tok none -s floor -sv 0.05 -b -w 3 | tee sentences.txt
  note: Uses short flags and writes scores alone, to three decimals.
  differs: false
- task: sacrebleu-confidence
  name: library-bootstrap
  script: |
    python - > interval.json <<'PY'
    from sacrebleu import CHRF
    hyp = [l.rstrip("\n") for l in open("data/tuned.txt")]
    ref = [l.rstrip("\n") for l in open("data/ref-b.txt")]
    chrf = CHRF(lowercase=True, whitespace=True)
    score = chrf.corpus_score(hyp, [ref], n_bootstrap=400)
    print(score.format(width=1, signature=str(chrf.get_signature()), is_json=True))
    PY
  note: Uses CHRF.corpus_score with n_bootstrap and the library's JSON formatter.
  differs: true
- task: sacrebleu-wmt17-pickle
  name: all-in-python
  script: |
    python - <<'PY'
    import bz2, json, pickle
    from sacrebleu.metrics import BLEU
    with bz2.open("test/wmt17_en_de_systems.pkl.bz2", "rb") as f:
        entries = pickle.load(f)
    refs = [r[:200] for r in entries[-1][1]]
    name, hyp = next((n, s) for n, s in entries if "uedin-nmt" in n)
    bleu = BLEU(lowercase=True)
    res = bleu.corpus_score(hyp[:200], refs)
    with open("uedin.json", "w") as f:
        json.dump({"system": name, "name": "BLEU", "score": res.score, "signature": str(bleu.get_signature()), "details": str(res)}, f, indent=2)
    PY
  note: Scores the slices in memory with the BLEU class and writes its own JSON.
  differs: true
- task: scikit-surprise-svd
  name: module-entry-with-copy
  script: |
    set -euo pipefail
    tmp=$(mktemp --suffix=.tsv); cp data/ratings.tsv "$tmp"
    python -m surprise -algo SVD -params "{'n_epochs': 15, 'n_factors': 12}" -load-custom "$tmp" -reader "Reader(line_format='user item rating', sep='\t', rating_scale=(1, 5))" -n-folds 3 -seed 7 | tee svd.txt
    rm -f "$tmp"
  note: Runs the tool as a module on a copy of the ratings, with an explicit reader, through tee.
  differs: true
- task: scikit-surprise-fixed-split
  name: full-trainset-and-list
  script: |
    python - <<'PY'
    from surprise import BaselineOnly, Dataset, Reader, accuracy
    train = Dataset.load_from_file("data/spring.tsv", Reader(sep="\t")).build_full_trainset()
    test = [(u, i, float(r)) for u, i, r in (line.split() for line in open("data/summer.tsv"))]
    algo = BaselineOnly(bsl_options={"method": "sgd", "n_epochs": 30, "learning_rate": 0.01})
    preds = algo.fit(train).test(test)
    with open("baseline.txt", "w") as f:
        print(f"RMSE: {accuracy.rmse(preds, verbose=False):.4f}", file=f)
        print(f"MAE: {accuracy.mae(preds, verbose=False):.4f}", file=f)
    PY
  note: Fits on the full spring trainset and tests on a list read from the summer file.
  differs: true
- task: scikit-surprise-fixed-split
  name: predefined-kfold
  script: |
    python - > baseline.txt <<'PY'
    from surprise import BaselineOnly, Dataset, Reader
    from surprise.model_selection import PredefinedKFold, cross_validate
    data = Dataset.load_from_folds([("data/spring.tsv", "data/summer.tsv")], reader=Reader())
    opts = dict(method="sgd", n_epochs=30, learning_rate=0.01)
    cross_validate(BaselineOnly(bsl_options=opts, verbose=False), data, cv=PredefinedKFold(), verbose=True)
    PY
    cat baseline.txt
  note: Uses load_from_folds and PredefinedKFold from Python.
  differs: true
- task: skll-to-arff
  name: reader-and-writer
  script: |
    python - <<'PY'
    from skll.data import ARFFWriter, CSVReader
    fs = CSVReader("data/customers.csv", id_col="customer", label_col="churned").read()
    ARFFWriter("customers.arff", fs, relation="retention", id_col="customer", label_col="churned").write()
    PY
  note: Uses SKLL's CSVReader and ARFFWriter from Python.
  differs: true
- task: skll-filter
  name: library-filter
  script: |
    python - <<'PY'
    from skll.data import CSVReader, CSVWriter
    fs = CSVReader("data/export.csv", id_col="customer", label_col="churned", replace_blanks_with=0).read()
    fs.filter(features=["visits", "spend"])
    CSVWriter("slim.csv", fs, id_col="customer", label_col="churned").write()
    PY
  note: Reads, filters and writes with SKLL's classes.
  differs: true
- task: skll-filter
  name: module-entry
  script: |
    set -e
    mkdir -p out
    python -m skll.utils.commandline.filter_features -i data/export.csv -o out/slim.csv --id_col customer --label_col churned -f spend visits --replace_blanks_with 0 -q
    mv out/slim.csv . && rmdir out
  note: Runs the filter as a Python module, quietly, and moves the result into place.
  differs: true
- task: skll-cross-validate
  name: run-configuration
  script: |
    python - <<'PY'
    import configparser, os
    from skll.experiments import run_configuration
    c = configparser.ConfigParser()
    c["General"] = {"experiment_name": "retention", "task": "cross_validate"}
    c["Input"] = {"train_file": os.path.abspath("data/customers.csv"), "id_col": "customer", "label_col": "churned",
                  "learners": '["LogisticRegression"]', "fixed_parameters": '[{"C": 0.5}]',
                  "feature_scaling": "both", "num_cv_folds": "4"}
    c["Tuning"] = {"grid_search": "False"}
    c["Output"] = {"results": "reports", "logs": "logs"}
    with open("retention.cfg", "w") as f:
        c.write(f)
    run_configuration("retention.cfg", local=True, quiet=True)
    PY
  note: Writes the configuration with configparser and calls run_configuration.
  differs: true
- task: skll-train-and-flag
  name: learner-api-then-tool
  script: |
    set -e
    mkdir -p trained
    python - <<'PY'
    from skll.data import Reader
    from skll.learner import Learner
    fs = Reader.for_path("data/customers.csv", id_col="customer", label_col="churned").read()
    learner = Learner("DecisionTreeClassifier", probability=True, pos_label="yes", model_kwargs={"max_depth": 3})
    learner.train(fs, grid_search=False)
    learner.save("trained/churn.model")
    PY
    generate_predictions -q --id_col customer -t 0.35 trained/churn.model data/prospects.csv > flagged.tsv
  note: Trains and saves with the Learner class, then runs the prediction tool with a redirect.
  differs: true
- task: subword-nmt-joint-filtered
  name: step-by-step-pipes
  script: |
    set -euo pipefail
    cat data/train.en data/train.de | subword-nmt learn-bpe -s 320 -o joint.bpe
    for l in en de; do
      subword-nmt apply-bpe -c joint.bpe < data/train.$l | subword-nmt get-vocab > vocab.$l
    done
    subword-nmt apply-bpe -c joint.bpe --vocabulary vocab.en --vocabulary-threshold 3 < data/test.en > test.bpe.en
  note: Follows the README's separate learn, apply and count steps through pipes.
  differs: true
- task: subword-nmt-dropout
  name: bpe-class
  script: |
    python - <<'PY'
    import random
    from subword_nmt.apply_bpe import BPE
    random.seed(1)
    with open("data/codes.bpe", encoding="utf-8") as codes:
        bpe = BPE(codes, merges=120, glossaries=["Trondheim", "Interrail"])
    with open("data/test.en", encoding="utf-8") as src, open("noisy.en", "w", encoding="utf-8") as out:
        for line in src:
            out.write(bpe.process_line(line, dropout=0.15))
    PY
  note: Uses the BPE class from Python with a seed.
  differs: true
- task: subword-nmt-dropout
  name: script-with-redirects
  script: |
    python subword_nmt/apply_bpe.py -c data/codes.bpe -m 120 --dropout 0.15 --seed 42 --glossaries Trondheim Interrail < data/test.en > noisy.en
  note: Runs apply_bpe.py directly with redirects and a seed.
  differs: true
- task: subword-nmt-char-ngrams
  name: functions-from-python
  script: |
    python - <<'PY'
    from argparse import Namespace
    from subword_nmt.get_vocab import get_vocab
    from subword_nmt.segment_char_ngrams import segment_char_ngrams
    with open("data/train.en") as src, open("words.txt", "w") as out:
        get_vocab(src, out)
    with open("words.txt") as v, open("data/test.en") as src, open("trigrams.en", "w") as out:
        segment_char_ngrams(Namespace(vocab=v, input=src, output=out, n=3, shortlist=40, separator="@@"))
    PY
  note: Calls get_vocab and segment_char_ngrams from Python.
  differs: true
- task: subword-nmt-word-counts
  name: learn-bpe-function
  script: |
    python - <<'PY'
    import csv, io
    from subword_nmt.learn_bpe import learn_bpe
    with open("data/counts.csv", newline="") as f:
        text = "".join(f"{r['word']} {r['count']}\n" for r in csv.DictReader(f))
    with open("counts.bpe", "w", encoding="utf-8") as out:
        learn_bpe(io.StringIO(text), out, 260, is_dict=True, total_symbols=True)
    PY
  note: Passes an in-memory dictionary to learn_bpe.
  differs: true
- task: subword-nmt-word-counts
  name: sed-pipe
  script: |
    set -o pipefail
    sed -E '1d; s/^([0-9]+),(.*)$/\2 \1/' data/counts.csv | subword-nmt learn-bpe --dict-input -t -s 260 > counts.bpe 2> learn.log
    echo "$(($(wc -l < counts.bpe) - 1)) merges"
  note: Swaps the columns with sed and pipes them to learn-bpe.
  differs: true
- task: subword-nmt-chrf
  name: module-and-stdin
  script: |
    set -o pipefail
    cat data/system.en | python -m subword_nmt.chrF -r data/test.en -n 4 -b 1.5 -s | tee chrf.txt
  note: Runs the scorer as a module with the hypothesis on standard input.
  differs: true
- task: trimesh-headless-convert
  name: interactive-exit-piped
  script: |
    set -e
    echo | python -m trimesh data/ring.obj --export ring.glb --interact > convert.log 2>&1
    test -s ring.glb && echo converted
  note: Runs the tool as a module and pipes an empty line to its console.
  differs: true
- task: trimesh-align-scan
  name: named-columns
  script: |
    cat > align.py <<'PY'
    import csv
    import numpy as np
    import trimesh
    from trimesh.registration import icp
    with open("data/scan.csv") as f:
        pts = np.array([[float(r[k]) for k in "xyz"] for r in csv.DictReader(f)])
    mesh = trimesh.load("data/pebble.obj", force="mesh")
    matrix, moved, cost = icp(pts, np.asarray(mesh.vertices), initial=np.eye(4), threshold=1e-7, max_iterations=35, reflection=False, scale=False)
    assert np.isclose(np.linalg.det(matrix[:3, :3]), 1)
    np.save("pose.npy", matrix)
    print("cost", cost)
    PY
    python align.py
  note: Selects the columns by name and loads the mesh with trimesh.load.
  differs: true
- task: trimesh-smooth-and-sample
  name: sample-surface-on-copy
  script: |
    python - <<'PY'
    import numpy as np
    import trimesh
    from trimesh.sample import sample_surface
    from trimesh.smoothing import filter_taubin
    with open("data/pebble.obj", "rb") as f:
        original = trimesh.load(f, file_type="obj", force="mesh")
    smooth = original.copy()
    filter_taubin(smooth, 0.45, 0.47, 14)
    points, faces = sample_surface(smooth, 600, seed=5)
    np.save("cloud.npy", np.asarray(points))
    PY
  note: Smooths a copy and calls sample_surface directly.
  differs: true
- task: yake-german-report
  name: extractor-with-scores
  script: |
    python - <<'PY'
    import json, yake
    with open("data/reports.jsonl", encoding="utf-8") as f:
        reports = {r["id"]: r for r in map(json.loads, f)}
    found = yake.KeywordExtractor(lan="de", n=1, top=6).extract_keywords(reports["r-102"]["body"])
    with open("r-102.txt", "w", encoding="utf-8") as out:
        out.writelines(f"{word}\t{score:.4f}\n" for word, score in found)
    PY
  note: Uses KeywordExtractor and writes each keyword with its score.
  differs: true
- task: yake-german-report
  name: text-argument
  script: |
    set -euo pipefail
    body=$(grep '"r-102"' data/reports.jsonl | python -c 'import json,sys; print(json.load(sys.stdin)["body"])')
    yake --text_input "$body" --language de --ngram_size 1 --top 6 | tail -n +3 > r-102.txt
  note: Passes the body as a command-line argument and strips the table's header.
  differs: true
- task: yake-cli-deduplication
  name: inline-text-verbose
  script: |
    set -e
    yake --text_input "$(cat data/notes/glaciers.txt)" --top 8 --window_size 3 --dedup_func jaro --dedup_lim 0.75 --verbose > phrases.txt
    cat phrases.txt
  note: Passes the note as text and includes the scores.
  differs: true
- task: yake-each-note
  name: one-extractor-loop
  script: |
    python - <<'PY'
    from pathlib import Path
    from yake import KeywordExtractor
    out = Path("tags"); out.mkdir(exist_ok=True)
    extractor = KeywordExtractor(lan="en", n=2, top=4)
    for note in sorted(Path("data/notes").glob("*.txt")):
        phrases = [p for p, _ in extractor.extract_keywords(note.read_text(encoding="utf-8"))]
        (out / note.name).write_text("\n".join(phrases) + "\n", encoding="utf-8")
    PY
  note: Loops over the notes in Python with one extractor.
  differs: true
- task: yake-each-note
  name: xargs-verbose
  script: |
    mkdir -p tags
    ls data/notes | xargs -I{} sh -c 'yake -i "data/notes/$1" -n 2 -t 4 -v > "tags/$1"' _ {}
  note: Runs the tool through xargs and includes the scores.
  differs: false
- task: yake-highlight
  name: html-page
  script: |
    python - <<'PY'
    from pathlib import Path
    from yake import KeywordExtractor
    from yake.core.highlight import TextHighlighter
    text = Path("data/notes/batteries.txt").read_text(encoding="utf-8")
    phrases = [p for p, _ in KeywordExtractor(lan="en", n=2, top=9).extract_keywords(text)]
    body = TextHighlighter(max_ngram_size=2, highlight_pre="<mark>", highlight_post="</mark>").highlight(text, phrases)
    Path("batteries.html").write_text(f'<!DOCTYPE html>\n<html><head><meta charset="utf-8"></head><body>\n<p>{body}</p>\n</body></html>\n', encoding="utf-8")
    PY
  note: Passes plain phrases to the highlighter and wraps the result in an HTML page.
  differs: false
- task: pyod-fleet-knn
  name: csv-named-labels
  script: |
    set -e
    cat > score_fleet.py <<'PY'
    import csv
    import numpy as np
    from pyod.models.knn import KNN

    with open("data/fleet.csv", newline="") as f:
        rows = [r for r in list(csv.reader(f))[1:] if "?" not in r]
    X = np.array([r[1:] for r in rows], dtype=float)
    clf = KNN(n_neighbors=8, method="median", contamination=0.05, n_jobs=1).fit(X)
    with open("outliers.txt", "w") as out:
        for row, label in zip(rows, clf.labels_):
            out.write(f"{row[0]}\t{label}\n")
    PY
    python score_fleet.py
  note: Drops incomplete rows in Python and writes each machine's name beside its label.
  differs: true
- task: pyod-feature-bagging
  name: csv-six-decimals
  script: |
    python - > scores.txt <<'PY'
    import csv
    import numpy as np
    from pyod.models.feature_bagging import FeatureBagging
    def load(name):
        with open(f"data/{name}.csv", newline="") as f:
            return np.array([[float(v) for v in row.values()] for row in csv.DictReader(f)])
    model = FeatureBagging(n_estimators=6, max_features=4, random_state=21, n_jobs=1)
    model.fit(load("normal"))
    for s in model.decision_function(load("today")):
        print(f"{s:.6f}")
    PY
  note: Reads with the csv module and prints the scores to six decimals through a redirect.
  differs: true
- task: scikit-surprise-item-knn
  name: reordered-file-library
  script: |
    set -e
    awk -F';' 'NR > 1 {print $2 "\t" $1 "\t" $3}' data/books.csv > books.tsv
    python - <<'PY'
    from surprise import Dataset, KNNWithMeans, Reader
    from surprise.model_selection import cross_validate
    data = Dataset.load_from_file("books.tsv", Reader(sep="\t", rating_scale=(1, 10)))
    algo = KNNWithMeans(k=15, sim_options={"name": "pearson", "user_based": False}, verbose=False)
    res = cross_validate(algo, data, measures=["RMSE", "MAE"], cv=4)
    with open("knn.txt", "w") as f:
        for m in ("rmse", "mae"):
            v = res["test_" + m]
            f.write(f"{m.upper()}: " + " ".join(f"{x:.4f}" for x in v) + f"  mean {v.mean():.4f}\n")
    PY
    rm books.tsv
  note: Rewrites the file as reader, book and score, then cross-validates from Python and writes the errors itself.
  differs: true
- task: scikit-surprise-survey-nmf
  name: unpivot-to-json
  script: |
    python - <<'PY'
    import csv, json
    from surprise import NMF, Dataset, Reader
    from surprise.model_selection import KFold, cross_validate
    with open("data/survey.csv", newline="") as src, open("long.txt", "w") as out:
        for row in csv.DictReader(src):
            guest = row.pop("guest")
            out.writelines(f"{guest},{dish},{r}\n" for dish, r in row.items() if r.strip())
    data = Dataset.load_from_file("long.txt", Reader(sep=",", rating_scale=(1, 5)))
    res = cross_validate(NMF(n_factors=6, n_epochs=25, random_state=0), data, cv=KFold(n_splits=4, random_state=0))
    with open("nmf.txt", "w") as f:
        json.dump({k: res[k].tolist() for k in ("test_rmse", "test_mae")}, f, indent=2)
    PY
  note: Unpivots the table in Python, seeds the folds and writes the errors as JSON.
  differs: true
- task: scikit-surprise-tune-and-save
  name: search-refits-winner
  script: |
    python - <<'PY'
    from surprise import Dataset, KNNBasic, Reader, dump
    from surprise.model_selection import GridSearchCV
    data = Dataset.load_from_file("data/ratings.tsv", Reader(line_format="user item rating", sep="\t"))
    gs = GridSearchCV(KNNBasic, {"k": [10, 20, 30], "min_k": [1, 4], "verbose": [False]}, measures=["rmse"], cv=3, refit=True)
    gs.fit(data)
    print(gs.best_params["rmse"], gs.best_score["rmse"])
    dump.dump("best.pkl", algo=gs.best_estimator["rmse"], verbose=1)
    PY
  note: Lets the grid search refit the winner, with quiet estimators.
  differs: false
- task: rl-zoo3-a2c-acrobot
  name: train-function-short-flags
  script: |
    set -e
    export OMP_NUM_THREADS=1
    python -c 'from rl_zoo3.train import train; train()' --algo a2c --env Acrobot-v1 -n 800 --seed 11 -f runs -params gamma:0.95 --device cpu --verbose 0 > train.log 2>&1
    ls runs/a2c/*/*.zip
  note: Calls the zoo's train function with short flags, on the CPU, with its log in a file.
  differs: true
- task: mmpdb-suggest-analogues
  name: properties-at-index-copy
  script: |
    set -euo pipefail
    top=$PWD; work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
    cp data/compounds.smi data/properties.tsv "$work"
    python -m mmpdblib -q fragment "$work/compounds.smi" -j 1 -o "$work/c.fragdb"
    python -m mmpdblib -q index "$work/c.fragdb" --properties "$work/properties.tsv" -o "$top/series.mmpdb"
    python -m mmpdblib -q transform series.mmpdb --smiles 'NCc1cccc(F)c1' --property logS --min-pairs 5 | tee analogues.tsv
  note: Works from copies of the inputs in a scratch folder and saves the suggestions through tee.
  differs: true
- task: skll-cross-validate
  name: jsonlines-conversion
  script: |
    set -e
    skll_convert data/customers.csv customers.jsonlines --id_col customer --label_col churned
    cat > retention.cfg <<'CFG'
    [General]
    experiment_name = retention
    task = cross_validate
    [Input]
    train_file = customers.jsonlines
    learners = ["LogisticRegression"]
    fixed_parameters = [{"C": 0.5}]
    feature_scaling = both
    num_cv_folds = 4
    [Tuning]
    grid_search = false
    [Output]
    results = reports
    logs = reports
    predictions = reports
    CFG
    run_experiment -l retention.cfg
  note: Converts the data to JSON lines with SKLL and runs the experiment on that file.
  differs: true
