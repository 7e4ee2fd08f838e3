- task: basic-pitch-note-events
  name: library-predict-and-save
  script: |
    set -euo pipefail
    mkdir -p notes
    python - <<'PY'
    from basic_pitch import FilenameSuffix, build_icassp_2022_model_path
    from basic_pitch.inference import Model, predict_and_save
    model = Model(build_icassp_2022_model_path(FilenameSuffix.onnx))
    predict_and_save(["tests/resources/vocadito_10.wav"], "notes", save_midi=True, sonify_midi=False,
                     save_model_outputs=False, save_notes=True, model_or_model_path=model,
                     onset_threshold=0.65, minimum_note_length=90)
    PY
    ls -l notes
  note: Calls predict_and_save with a loaded ONNX Model instead of the command-line tool.
  differs: true
- task: basic-pitch-listen-back
  name: predict-then-sonify
  script: |
    set -e
    python - <<'PY'
    from pathlib import Path
    from basic_pitch.inference import predict
    from basic_pitch.note_creation import sonify_midi
    Path("preview").mkdir(exist_ok=True)
    _, midi, notes = predict(Path("tests/resources/vocadito_14.wav"), "basic_pitch/saved_models/icassp_2022/nmp.onnx", melodia_trick=False)
    sonify_midi(midi, "preview/vocadito_14_basic_pitch.wav", sr=16000)
    print(len(notes), "notes rendered")
    PY
  note: Uses predict and note_creation.sonify_midi from Python and writes no MIDI file.
  differs: true
- task: basic-pitch-trimmed-take
  name: wave-module-tempdir
  script: |
    python - <<'PY'
    import os, shutil, tempfile, wave
    from basic_pitch.inference import predict_and_save
    with tempfile.TemporaryDirectory() as tmp:
        clip = os.path.join(tmp, "clip.wav")
        with wave.open("tests/resources/vocadito_14.wav") as src, wave.open(clip, "wb") as dst:
            dst.setparams(src.getparams())
            src.setpos(3 * src.getframerate())
            dst.writeframes(src.readframes(src.getnframes()))
        predict_and_save([clip], tmp, True, False, False, False, "basic_pitch/saved_models/icassp_2022/nmp.onnx",
                         minimum_frequency=130.0, midi_tempo=96)
        shutil.move(os.path.join(tmp, "clip_basic_pitch.mid"), "take.mid")
    PY
  note: Trims with the wave module into a temporary folder, runs predict_and_save and moves the MIDI into place.
  differs: true
- task: bayesian-optimization-expected-improvement
  name: quiet-runpy-script
  script: |
    set -euo pipefail
    cat > tune_reactor.py <<'PY'
    import runpy
    from bayes_opt import BayesianOptimization, acquisition

    def main():
        objective = runpy.run_path("data/reactor.py")["batch_yield"]
        opt = BayesianOptimization(f=objective, pbounds={"temperature": (60.0, 120.0), "minutes": (5.0, 45.0)},
                                   acquisition_function=acquisition.ExpectedImprovement(xi=0.05), random_state=8, verbose=0)
        opt.maximize(init_points=4, n_iter=2)
        opt.save_state("state.json")
        print("best:", opt.max)

    if __name__ == "__main__":
        main()
    PY
    python tune_reactor.py
    rm tune_reactor.py
  note: Writes a script file that loads the objective with runpy and runs the optimiser quietly.
  differs: false
- task: bayesian-optimization-warm-start
  name: numpy-rows-formatted-best
  script: |
    PYTHONPATH=data python - <<'PY'
    import numpy as np
    from bayes_opt import BayesianOptimization, acquisition
    from reactor import batch_yield
    opt = BayesianOptimization(f=batch_yield, pbounds={"temperature": (60, 120), "minutes": (5, 45)},
                               acquisition_function=acquisition.UpperConfidenceBound(kappa=1.5), random_state=0, verbose=0)
    for _, minutes, temperature, measured in np.loadtxt("data/trials.csv", delimiter=",", skiprows=1):
        opt.register(params=np.array([temperature, minutes]), target=measured)
    opt.maximize(init_points=0, n_iter=3)
    best = opt.max
    print(f"Best batch: {best['params']['temperature']:.2f} C for {best['params']['minutes']:.2f} minutes, yield {best['target']:.2f}")
    PY
  note: Reads the trials with NumPy, registers them as arrays, sets a seed and prints the best batch as a sentence.
  differs: true
- task: deepwalk-friends-csv
  name: csv-to-adjacency-list
  script: |
    set -euo pipefail
    tmp=$(mktemp -d)
    trap 'rm -rf "$tmp"' EXIT
    python - "$tmp/friends.adjlist" <<'PY'
    import collections, csv, sys
    friends = collections.defaultdict(list)
    for row in csv.DictReader(open("data/friends.csv")):
        friends[row["user"]].append(row["friend"])
        friends[row["friend"]].append(row["user"])
    with open(sys.argv[1], "w") as out:
        for user, others in friends.items():
            print(user, *others, file=out)
    PY
    python -m deepwalk --format adjlist --input "$tmp/friends.adjlist" --output friends.emb --representation-size 24 --number-walks 6 --walk-length 15 --workers 1
  note: Converts the CSV to an adjacency list in Python and runs the tool as a module.
  differs: true
- task: deepwalk-directed
  name: module-copy-and-move
  script: |
    set -eu
    work=$(mktemp -d)
    cp data/links.adjlist "$work/wiki.adjlist"
    # --undirected is type=bool, so only the empty string is false
    python -m deepwalk --format adjlist --input "$work/wiki.adjlist" --undirected= --window-size=3 --seed=21 --output "$work/out.emb"
    mv "$work/out.emb" links.emb
    rm -r "$work"
  note: Runs the tool as a module on a copy of the list and moves the result into place.
  differs: true
- task: deepwalk-matlab-on-disk
  name: resaved-as-network
  script: |
    set -euo pipefail
    python - <<'PY'
    from scipy.io import loadmat, savemat
    savemat("coauthors.mat", {"network": loadmat("data/authors.mat")["coauthors"]})
    PY
    deepwalk --format mat --input coauthors.mat --representation-size 20 --max-memory-data-size 1 --output authors.emb
    rm -f coauthors.mat authors.emb.walks.*
  note: Saves the coauthors matrix under the tool's default variable name, uses a limit of 1 and removes the walks afterwards.
  differs: true
- task: fightingcv-attention-cbam
  name: no-grad-tuple
  script: |
    python - <<'PY'
    import torch
    from fightingcv_attention.attention import CBAM
    torch.manual_seed(0)
    block = CBAM.CBAMBlock(96, 8, 5).eval()
    with torch.no_grad():
        y = block(torch.randn(4, 96, 14, 14))
    print("output shape:", tuple(y.shape))
    PY
  note: Builds the block with positional arguments, runs it in eval mode without gradients and prints the shape as a tuple.
  differs: false
- task: fightingcv-attention-acmix
  name: sequential-numpy-input
  script: |
    set -e
    cat > try_acmix.py <<'PY'
    import numpy as np
    import torch
    from fightingcv_attention.attention.ACmixAttention import ACmix
    net = torch.nn.Sequential(ACmix(32, 64, kernel_att=5, head=8, stride=2))
    batch = torch.from_numpy(np.random.default_rng(0).standard_normal((3, 32, 16, 16)).astype("float32"))
    with torch.inference_mode():
        out = net(batch)
    print("output shape:", "x".join(map(str, out.shape)))
    PY
    python try_acmix.py
  note: Wraps the layer in nn.Sequential, draws the batch with NumPy and prints the shape as 3x64x8x8.
  differs: false
- task: fightingcv-attention-halo
  name: detached-file-handle
  script: |
    OMP_NUM_THREADS=1 python - <<'PY'
    import torch
    from fightingcv_attention.attention.HaloAttention import HaloAttention
    torch.manual_seed(42)
    config = dict(dim=48, block_size=4, halo_size=2, dim_head=16, heads=3)
    out = HaloAttention(**config)(torch.randn(5, 48, 12, 12)).detach().cpu().contiguous()
    with open("halo.pt", "wb") as f:
        torch.save(out, f)
    assert torch.equal(torch.load("halo.pt"), out)
    print("saved", out.shape)
    PY
  note: Saves a detached contiguous copy through a file handle and checks it by loading it again.
  differs: false
- task: gensim-skip-gram
  name: library-build-then-train
  script: |
    python - <<'PY'
    from gensim.models import Word2Vec
    with open("gensim/test/test_data/lee_background.cor", encoding="utf-8") as f:
        stories = [line.lower().split() for line in f]
    model = Word2Vec(vector_size=48, sg=1, negative=8, min_count=3, epochs=2, workers=1, seed=7)
    model.build_vocab(stories)
    model.train(stories, total_examples=model.corpus_count, epochs=model.epochs)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: Lower-cases in Python and calls build_vocab and train separately.
  differs: true
- task: gensim-projector
  name: keyedvectors-no-header
  script: |
    python - <<'PY'
    from gensim.models import KeyedVectors
    from gensim.scripts.word2vec2tensor import word2vec2tensor
    from gensim.test.utils import datapath
    kv = KeyedVectors.load_word2vec_format(datapath("test_glove.txt"), binary=False, no_header=True)
    kv.save_word2vec_format("glove.vec", binary=False)
    word2vec2tensor("glove.vec", "glove")
    PY
    wc -l glove.vec glove_tensor.tsv glove_metadata.tsv
  note: Loads the vectors with no_header and calls the exporter as a function.
  differs: true
- task: gensim-topics
  name: streamed-matrix-market
  script: |
    python - <<'PY'
    import os, tempfile
    from gensim import corpora, models, utils
    with open("gensim/test/test_data/lee_background.cor") as f:
        texts = [utils.simple_preprocess(line) for line in f]
    dictionary = corpora.Dictionary(texts)
    dictionary.filter_extremes(no_below=4, no_above=0.30)
    with tempfile.TemporaryDirectory() as tmp:
        path = os.path.join(tmp, "lee.mm")
        corpora.MmCorpus.serialize(path, (dictionary.doc2bow(t) for t in texts))
        lda = models.LdaModel(corpora.MmCorpus(path), id2word=dictionary, num_topics=6, random_state=11)
    lda.save("lee.lda")
    print(lda.num_terms, "terms")
    PY
  note: Tokenises with simple_preprocess and trains from a Matrix Market corpus on disk.
  differs: true
- task: gensim-long-run
  name: library-line-sentence
  script: |
    python - <<'PY'
    from gensim.models.word2vec import LineSentence, Word2Vec
    stories = LineSentence("gensim/test/test_data/lee_background.cor")
    print("training", flush=True)
    model = Word2Vec(stories, vector_size=72, epochs=20000, workers=1)
    model.wv.save_word2vec_format("drift.vec")
    PY
  note: Trains through the library on a LineSentence, and is still training at the time limit as the reference is.
  differs: true
- task: hmmlearn-benchmark
  name: imported-benchmark-class
  script: |
    set -e
    PYTHONPATH=scripts python - <<'PY'
    from benchmark import MultivariateGaussianBenchmark
    MultivariateGaussianBenchmark(repeat=2, n_iter=3, verbose=False).run("multivariate_gaussian.benchmark.csv")
    PY
    cat multivariate_gaussian.benchmark.csv
  note: Imports the benchmark's class and runs it without its argument parser.
  differs: true
- task: hmmlearn-benchmark-categorical
  name: run-from-scripts-folder
  script: |
    set -euo pipefail
    (cd scripts && python benchmark.py --categorical --repeat=3 --n-iter=4 > ../benchmark.log 2>&1)
    mv scripts/categorical.benchmark.csv .
    cat categorical.benchmark.csv
  note: Runs the benchmark from its own folder with the log in a file, then moves the CSV to the top.
  differs: true
- task: hmmlearn-pump-regimes
  name: piped-argmax-posteriors
  script: |
    set -euo pipefail
    tail -n +2 data/pump.csv | python -c '
    import sys
    import numpy as np
    from hmmlearn import hmm
    X = np.loadtxt(sys.stdin, delimiter=",")
    model = hmm.GaussianHMM(4, covariance_type="full", n_iter=40, random_state=5).fit(X)
    print(*model.predict_proba(X).argmax(axis=1), sep="\n")
    ' > states.txt
  note: Pipes the rows in and writes the argmax of predict_proba through standard output.
  differs: true
- task: hmmlearn-pump-regimes
  name: map-algorithm-in-constructor
  script: |
    python - <<'PY'
    import csv
    from pathlib import Path
    import numpy as np
    from hmmlearn.hmm import GaussianHMM
    with open("data/pump.csv", newline="") as f:
        X = np.array([[float(v) for v in row.values()] for row in csv.DictReader(f)])
    model = GaussianHMM(n_components=4, covariance_type="full", n_iter=40, random_state=5, algorithm="map", verbose=True)
    model.fit(X, lengths=[len(X)])
    Path("states.txt").write_text("".join(f"{s}\n" for s in model.predict(X)))
    PY
  note: Reads the file with the csv module, sets algorithm to map in the constructor and uses predict.
  differs: true
- task: hmmlearn-page-visits
  name: first-seen-codes
  script: |
    python - <<'PY'
    import json, pickle
    from pathlib import Path
    import numpy as np
    from hmmlearn import hmm
    codes = {}
    visits = [[codes.setdefault(p, len(codes)) for p in line.split()] for line in Path("data/visits.txt").read_text().splitlines() if line.strip()]
    X = np.concatenate(visits)[:, None]
    model = hmm.CategoricalHMM(n_components=3, n_iter=25, tol=0.05, random_state=0)
    model.fit(X, lengths=list(map(len, visits)))
    Path("visits.pkl").write_bytes(pickle.dumps(model))
    Path("visits.pages.json").write_text(json.dumps(codes))
    PY
  note: Codes the pages in order of first appearance, sets a seed and saves the codes in a side file.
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
    for path in sorted(Path("data/photos").glob("*.png")):
        with Image.open(path) as image:
            groups[str(imagehash.whash(image, mode="db4"))].append(path.name)
    with open("duplicates.txt", "w") as out:
        for names in groups.values():
            if len(names) > 1:
                out.write("Same picture: " + ", ".join(names) + "\n")
    PY
  note: Groups the pictures by whash in Python and writes one line for each group of duplicates.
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
        d = hashes[a] - hashes[b]
        print(f"{a} vs {b}: distance {d}" + (" -> scanned twice" if d == 0 else ""))
    PY
  note: Hashes the TIFFs directly with dhash and reports each pair's distance and the rescanned pair.
  differs: true
- task: imagehash-tiff-scans
  name: symlinks-with-png-suffix
  script: |
    set -euo pipefail
    links=$(mktemp -d)
    for scan in data/scans/*.tif; do ln -s "$PWD/$scan" "$links/$(basename "$scan").png"; done
    python find_similar_images.py dhash "$links" | sed "s#$links#data/scans#g; s/\.tif\.png/.tif/g" > rescans.txt
    rm -r "$links"
  note: Gives the finder links whose names end in .png, then restores the real names in its report.
  differs: true
- task: imagehash-perceptual-distance
  name: bytes-and-bit-count
  script: |
    python - data/photos/poster.png data/photos/mural.png <<'PY'
    import io, sys
    from pathlib import Path
    import numpy as np
    from imagehash import phash
    from PIL import Image
    a, b = [phash(Image.open(io.BytesIO(Path(p).read_bytes())), 12, 3) for p in sys.argv[1:]]
    print("Hamming distance:", int(np.count_nonzero(a.hash != b.hash)))
    PY
  note: Opens the pictures from bytes in memory and counts the differing bits with NumPy.
  differs: true
- task: imagehash-crop-match
  name: keyword-helper-labelled
  script: |
    cat > crop_match.py <<'PY'
    import imagehash
    from PIL import Image

    def fingerprint(name):
        with Image.open(f"data/photos/{name}.png") as image:
            return imagehash.crop_resistant_hash(image, hash_func=imagehash.average_hash,
                                                 segmentation_image_size=100, min_segment_size=150)

    print("match:", fingerprint("poster-cropped").matches(fingerprint("poster"), region_cutoff=2, bit_error_rate=0.2))
    PY
    python crop_match.py
  note: Uses a helper with keyword arguments and prints a labelled result.
  differs: false
- task: lda-uk-stories
  name: mask-on-loaded-matrix
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    python - <<'PY'
    import lda, lda.datasets
    X = lda.datasets.load_reuters()
    rows = [i for i, t in enumerate(lda.datasets.load_reuters_titles()) if t.split()[1] == "UK:"]
    model = lda.LDA(n_topics=6, n_iter=80, random_state=9).fit(X[rows])
    with open("uk-topics.txt", "w") as out:
        out.write("story\t" + "\t".join(f"topic{k}" for k in range(6)) + "\n")
        for i, shares in zip(rows, model.doc_topic_):
            out.write(f"{i}\t" + "\t".join(f"{s:.6f}" for s in shares) + "\n")
    PY
  note: Masks the loaded matrix by title and writes each story's number ahead of its proportions.
  differs: true
- task: lda-long-chain
  name: ldac-file-rare-logging
  script: |
    python -u - <<'PY'
    import lda, lda.utils
    with open("lda/tests/reuters.ldac") as f:
        X = lda.utils.ldac2dtm(f, offset=0)
    model = lda.LDA(n_topics=80, n_iter=50000, random_state=1, refresh=1000)
    model.fit(X)
    print("final log-likelihood:", model.loglikelihood())
    PY
  note: Reads the sample's LDA-C file itself and logs rarely, and is still sampling at the time limit as the reference is.
  differs: true
- task: mlxtend-vote-regions
  name: labelled-axes-default-voting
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
    X = X[:, [0, 1]]
    clf = EnsembleVoteClassifier(clfs=[GaussianNB(), DecisionTreeClassifier(random_state=0), LinearDiscriminantAnalysis()], weights=[2, 3, 4]).fit(X, y)
    fig, ax = plt.subplots(figsize=(7, 5))
    plot_decision_regions(X=X, y=y, clf=clf, ax=ax, legend=2)
    ax.set(xlabel="Alcohol", ylabel="Malic acid", title="Weighted majority vote")
    fig.tight_layout()
    fig.savefig("regions.png", dpi=100)
    PY
  note: Relies on the default hard voting, seeds the tree and draws on its own labelled axes.
  differs: false
- task: mlxtend-floating-selection
  name: dataframe-and-list
  script: |
    python - <<'PY'
    import pandas as pd
    from mlxtend.data import wine_data
    from mlxtend.feature_selection import SequentialFeatureSelector as SFS
    from sklearn.neighbors import KNeighborsClassifier
    X, y = wine_data()
    frame = pd.DataFrame(X, columns=[f"f{i}" for i in range(X.shape[1])])
    sfs = SFS(estimator=KNeighborsClassifier(n_neighbors=7), k_features=10, forward=False, floating=True,
              scoring="balanced_accuracy", cv=3, n_jobs=1, verbose=1).fit(frame, y)
    print("\nKeep:", [int(i) for i in sfs.k_feature_idx_])
    PY
  note: Passes the data as a DataFrame and prints the indices as a list.
  differs: true
- task: mlxtend-basket-rules
  name: transaction-encoder-tidy-csv
  script: |
    python - <<'PY'
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder
    orders = pd.read_csv("data/orders.csv").groupby("order")["product"].apply(list).tolist()
    te = TransactionEncoder()
    onehot = pd.DataFrame(te.fit(orders).transform(orders), columns=te.columns_)
    itemsets = fpgrowth(onehot, min_support=0.08, use_colnames=True, max_len=3)
    rules = association_rules(itemsets, num_itemsets=len(onehot), metric="lift", min_threshold=1.5)
    for side in ("antecedents", "consequents"):
        rules[side] = rules[side].map(lambda s: " + ".join(sorted(s)))
    rules.sort_values("lift", ascending=False).to_csv("rules.csv", index=False)
    PY
  note: Builds the baskets with TransactionEncoder and writes the rules sorted by lift with readable item lists.
  differs: true
- task: gensim-skip-gram
  name: corpus-file-mode
  script: |
    set -euo pipefail
    corpus=$(mktemp)
    trap 'rm -f "$corpus"' EXIT
    awk '{ print tolower($0) }' gensim/test/test_data/lee_background.cor > "$corpus"
    python - "$corpus" <<'PY'
    import sys
    from gensim.models import Word2Vec
    model = Word2Vec(corpus_file=sys.argv[1], sg=1, vector_size=48, negative=8, epochs=2, min_count=3, workers=1)
    model.wv.save_word2vec_format("lee.bin", binary=True)
    PY
  note: Lower-cases with awk and trains through the library's corpus_file mode.
  differs: true
- task: lda-priors
  name: ldac-loaded-by-hand
  script: |
    python - <<'PY'
    import logging
    import numpy as np
    from lda import LDA
    logging.disable(logging.INFO)
    lines = open("lda/tests/reuters.ldac").read().splitlines()
    vocab = open("lda/tests/reuters.tokens").read().split()
    X = np.zeros((len(lines), len(vocab)), dtype=np.int64)
    for d, line in enumerate(lines):
        for pair in line.split()[1:]:
            word, count = map(int, pair.split(":"))
            X[d, word] = count
    model = LDA(n_topics=12, n_iter=60, alpha=0.5, eta=0.05, random_state=3)
    model.fit_transform(X)
    np.save("topics.npy", model.topic_word_)
    PY
  note: Builds the count matrix from the sample's LDA-C file with its own parser.
  differs: true
- task: mmpdb-fragment-limits
  name: module-on-gzipped-copy
  script: |
    set -euo pipefail
    tmp=$(mktemp -d)
    trap 'rm -rf "$tmp"' EXIT
    gzip -c data/compounds.smi > "$tmp/compounds.smi.gz"
    python -m mmpdblib --quiet fragment "$tmp/compounds.smi.gz" \
      --num-cuts 2 --max-heavies 11 --min-heavies-total-const-frag 3 -j 1 -o small.fragdb
    ls -l small.fragdb
  note: "Runs the package as a module on a gzipped copy of the compounds, in a temporary folder that it removes."
  differs: true
- task: mmpdb-pair-table
  name: python-driver-moves-table
  script: |
    set -e
    python - <<'PY'
    import os, shutil, tempfile
    from mmpdblib.cli import main

    with tempfile.TemporaryDirectory() as d:
        frag, table = os.path.join(d, "c.fragdb"), os.path.join(d, "table.csv")
        main(["fragment", "data/compounds.smi", "-j", "1", "-o", frag], standalone_mode=False)
        main(["index", frag, "--symmetric", "--max-variable-heavies", "4", "--out", "csv", "-o", table],
             standalone_mode=False)
        shutil.move(table, "pairs.csv")
    PY
    wc -l pairs.csv
  note: "Calls the click entry point from Python, writes the table under a temporary name and moves it into place."
  differs: true
- task: mmpdb-suggest-analogues
  name: loadprops-then-redirect
  script: |
    set -euo pipefail
    rm -f series.mmpdb
    mmpdb -q fragment data/compounds.smi -j 2 -o work.fragdb
    mmpdb -q index work.fragdb -o series.mmpdb
    mmpdb -q loadprops -p data/properties.tsv series.mmpdb
    mmpdb -q transform --smiles 'NCc1cccc(F)c1' -p logS --min-pairs 5 series.mmpdb > analogues.tsv
    rm work.fragdb
  note: "Loads the measurements with loadprops after indexing, and redirects the transform table from standard output."
  differs: true
- task: mmpdb-predict-from-csv
  name: csv-module-comma-smiles
  script: |
    set -euo pipefail
    mkdir -p build_mmp
    python - <<'PY'
    import csv
    rows = list(csv.DictReader(open("data/assay.csv")))
    with open("build_mmp/assay.smi", "w") as smi, open("build_mmp/props.tsv", "w") as props:
        smi.write("smiles,compound\n")
        props.write("ID\tlogD\n")
        for r in rows:
            smi.write(f"{r['smiles']},{r['compound']}\n")
            props.write(f"{r['compound']}\t{r['logD']}\n")
    PY
    mmpdb fragment build_mmp/assay.smi --delimiter comma --has-header -j 1 -o build_mmp/assay.fragdb
    mmpdb index build_mmp/assay.fragdb --properties build_mmp/props.tsv -o build_mmp/assay.mmpdb
    mmpdb predict build_mmp/assay.mmpdb --smiles 'Clc1ccncc1' --reference 'Oc1ccncc1' -p logD | tee prediction.txt
  note: "Converts the export with Python's csv module into a comma-delimited SMILES file and a property table headed ID."
  differs: true
- task: pyod-fleet-knn
  name: csv-reader-named-labels
  script: |
    set -e
    python - <<'PY'
    import csv
    import numpy as np
    from pyod.models.knn import KNN

    with open("data/fleet.csv") as f:
        rows = [r for r in list(csv.reader(f))[1:] if "?" not in r]
    X = np.array([r[1:] for r in rows], dtype=float)
    clf = KNN(contamination=0.05, n_neighbors=8, method="median", n_jobs=1).fit(X)
    with open("outliers.txt", "w") as out:
        for r, label in zip(rows, clf.labels_):
            out.write(f"{r[0]}\t{label}\n")
    print(int(clf.labels_.sum()), "outliers among", len(rows))
    PY
  note: "Filters the rows in Python, and writes each machine's name beside its label."
  differs: true
- task: pyod-feature-bagging
  name: script-file-six-decimals
  script: |
    set -e
    cat > score_today.py <<'PY'
    import csv
    import numpy as np
    from pyod.models.feature_bagging import FeatureBagging


    def read(path):
        with open(path, newline="") as f:
            return np.array([[float(v) for v in row.values()] for row in csv.DictReader(f)])


    if __name__ == "__main__":
        model = FeatureBagging(n_estimators=6, max_features=4, random_state=21, n_jobs=1)
        model.fit(read("data/normal.csv"))
        with open("scores.txt", "w") as f:
            f.write("row,score\n")
            for i, s in enumerate(model.decision_function(read("data/today.csv"))):
                f.write(f"{i},{s:.6f}\n")
    PY
    PYTHONPATH=. python score_today.py
  note: "Writes a Python file that parses the readings by itself, and saves numbered scores with a header."
  differs: true
- task: rl-zoo3-a2c-acrobot
  name: train-function-from-python
  script: |
    set -e
    export OMP_NUM_THREADS=1
    python - <<'PY'
    import sys
    from rl_zoo3.train import train

    sys.argv = ["train", "--algo", "a2c", "--env", "Acrobot-v1", "-n", "800", "--seed", "11",
                "-f", "runs", "--device", "cpu", "--verbose", "0", "-params", "gamma:0.95"]
    train()
    PY
    find runs -name '*.zip'
  note: "Calls the zoo's train() from Python, on the CPU and with less logging."
  differs: true
- task: rl-zoo3-ppo-long
  name: exec-with-log-folder
  script: |
    export OMP_NUM_THREADS=1
    exec python -u -m rl_zoo3.train --algo ppo --env CartPole-v1 -n 3000000 --save-freq 250000 \
      --log-folder logs/long --device cpu --log-interval 100
  note: "Starts the same module through exec, with a log folder, the CPU and less logging."
  differs: false
- task: sacrebleu-ter-two-references
  name: library-ter-json
  script: |
    python - <<'PY'
    from pathlib import Path
    from sacrebleu.metrics import TER

    def lines(name):
        return Path("data", name).read_text(encoding="utf-8").splitlines()

    ter = TER(case_sensitive=True, no_punct=True)
    score = ter.corpus_score(lines("baseline.txt"), [lines("ref-a.txt"), lines("ref-b.txt")])
    Path("ter.json").write_text(score.format(signature=ter.get_signature().format(), is_json=True) + "\n")
    PY
    cat ter.json
  note: "Uses the TER class and writes its JSON report with the signature."
  differs: true
- task: sacrebleu-randomisation-test
  name: paired-test-class
  script: |
    set -e
    python - <<'PY'
    from sacrebleu.metrics import CHRF
    from sacrebleu.significance import PairedTest

    read = lambda p: [l.rstrip("\n") for l in open(p, encoding="utf-8")]
    refs = [read("data/ref-a.txt")]
    systems = [("baseline", read("data/baseline.txt")), ("tuned", read("data/tuned.txt"))]
    signatures, table = PairedTest(systems, {"chrF": CHRF(references=refs)}, references=None,
                                   test_type="ar", n_samples=750)()
    with open("significance.txt", "w") as f:
        for metric, signature in signatures.items():
            for name, r in zip(table["System"], table[metric]):
                p = "" if r.p_value is None else f" p = {r.p_value:.4f}"
                print(f"{name}: {metric} = {r.score:.2f}{p}", file=f)
            print(signature, file=f)
    PY
  note: "Runs PairedTest from Python and writes the scores and the p-value as plain lines."
  differs: true
- task: sacrebleu-per-sentence
  name: piped-scores-only
  script: |
    set -o pipefail
    cat data/distilled.txt | python -m sacrebleu data/ref-b.txt -m bleu -sl -tok none -s floor -sv 0.05 -b -w 2 > sentences.txt
    echo "Worst lines:"
    nl -ba sentences.txt | sort -k2,2g | sed -n 1,3p
  note: "Pipes the system output to the module and keeps the scores alone, with two decimals."
  differs: true
- task: sacrebleu-confidence
  name: library-bootstrap
  script: |
    python - > interval.json <<'PY'
    from sacrebleu import CHRF

    hyp = open("data/tuned.txt", encoding="utf-8").read().splitlines()
    ref = open("data/ref-b.txt", encoding="utf-8").read().splitlines()
    chrf = CHRF(lowercase=True, whitespace=True)
    score = chrf.corpus_score(hyp, [ref], n_bootstrap=400)
    print(score.format(width=2, signature=str(chrf.get_signature()), is_json=True))
    PY
  note: "Uses the CHRF class with n_bootstrap and prints its JSON report into the file."
  differs: true
- task: sacrebleu-wmt17-pickle
  name: corpus-bleu-in-memory
  script: |
    python - <<'PY'
    import bz2, json, pickle
    from sacrebleu.metrics import BLEU

    with bz2.open("test/wmt17_en_de_systems.pkl.bz2", "rb") as f:
        data = dict(pickle.load(f))
    name = "newstest2017.uedin-nmt.4722.en-de"
    bleu = BLEU(lowercase=True)
    res = bleu.corpus_score(data[name][:200], [r[:200] for r in data["reference"]])
    report = {"system": name, "segments": 200, "score": round(res.score, 2), "details": str(res),
              "signature": str(bleu.get_signature())}
    with open("uedin.json", "w") as f:
        json.dump(report, f, indent=2)
    PY
  note: "Scores the slices in memory with the BLEU class and writes its own JSON."
  differs: true
- task: scikit-surprise-svd
  name: module-on-comma-copy
  script: |
    set -euo pipefail
    tr '\t' ',' < data/ratings.tsv > ratings_copy.csv
    python -m surprise -algo SVD -params "dict(n_epochs=15, n_factors=12)" \
      -load-custom ratings_copy.csv \
      -reader "Reader(line_format='user item rating', sep=',', rating_scale=(1, 5))" \
      -n-folds 3 -seed 7 | tee svd.txt
    rm ratings_copy.csv
  note: "Runs the tool as a module on a comma-separated copy of the ratings."
  differs: true
- task: scikit-surprise-item-knn
  name: library-cross-validate
  script: |
    python - <<'PY'
    from surprise import Dataset, KNNWithMeans, Reader
    from surprise.model_selection import KFold, cross_validate

    reader = Reader(line_format="item user rating", sep=";", skip_lines=1, rating_scale=(1, 10))
    data = Dataset.load_from_file("data/books.csv", reader)
    algo = KNNWithMeans(k=15, sim_options={"name": "pearson", "user_based": False}, verbose=False)
    res = cross_validate(algo, data, measures=["RMSE", "MAE"], cv=KFold(n_splits=4, random_state=0))
    with open("knn.txt", "w") as f:
        for m in ("rmse", "mae"):
            v = res["test_" + m]
            print(m.upper(), *(f"{x:.4f}" for x in v), f"mean {v.mean():.4f}", file=f)
    PY
  note: "Uses the library with a seeded KFold and writes the errors of each fold and their means."
  differs: true
- task: scikit-surprise-fixed-split
  name: fit-and-test-by-hand
  script: |
    python - <<'PY'
    from surprise import BaselineOnly, Dataset, Reader, accuracy

    train = Dataset.load_from_file("data/spring.tsv", Reader(sep="\t")).build_full_trainset()
    test = [(u, i, float(r)) for u, i, r in (line.split() for line in open("data/summer.tsv"))]
    algo = BaselineOnly(bsl_options={"method": "sgd", "n_epochs": 30, "learning_rate": 0.01})
    preds = algo.fit(train).test(test)
    with open("baseline.txt", "w") as f:
        f.write(f"RMSE: {accuracy.rmse(preds):.4f}\nMAE: {accuracy.mae(preds):.4f}\n")
    PY
  note: "Builds the training set and the test list in Python, and saves RMSE and MAE."
  differs: true
- task: scikit-surprise-survey-nmf
  name: dictreader-and-library
  script: |
    set -e
    python - > nmf.txt <<'PY'
    import csv, tempfile
    from surprise import NMF, Dataset, Reader
    from surprise.model_selection import cross_validate

    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as long:
        for row in csv.DictReader(open("data/survey.csv")):
            guest = row.pop("guest")
            for dish, rating in row.items():
                if rating.strip():
                    long.write(f"{guest}\t{dish}\t{rating}\n")
        long.flush()
        data = Dataset.load_from_file(long.name, Reader(sep="\t", rating_scale=(1, 5)))
    cross_validate(NMF(n_factors=6, n_epochs=25, random_state=1), data, cv=4, verbose=True)
    PY
  note: "Reshapes the survey in Python with the dishes' own names, and saves the library's printed table."
  differs: true
- task: scikit-surprise-tune-and-save
  name: refit-option
  script: |
    python - <<'PY' | grep -v 'similarity matrix'
    from surprise import Dataset, KNNBasic, Reader, dump
    from surprise.model_selection import GridSearchCV

    data = Dataset.load_from_file("data/ratings.tsv", Reader(line_format="user item rating", sep="\t"))
    gs = GridSearchCV(KNNBasic, {"k": [10, 20, 30], "min_k": [1, 4]}, measures=["rmse"], cv=3, refit=True)
    gs.fit(data)
    print(gs.best_params["rmse"], gs.best_score["rmse"])
    dump.dump("best.pkl", algo=gs.best_estimator["rmse"], verbose=1)
    PY
  note: "Lets the grid search refit the winner on all the ratings, with the similarity messages silenced."
  differs: false
- task: skll-to-arff
  name: reader-and-arff-writer
  script: |
    python - <<'PY'
    from skll.data import ARFFWriter, CSVReader

    fs = CSVReader("data/customers.csv", id_col="customer", label_col="churned").read()
    ARFFWriter("customers.arff", fs, relation="retention", id_col="customer", label_col="churned").write()
    PY
  note: "Uses CSVReader and ARFFWriter from Python."
  differs: true
- task: skll-filter
  name: featureset-filter
  script: |
    python - <<'PY'
    from skll.data import CSVReader, CSVWriter

    cols = dict(id_col="customer", label_col="churned")
    fs = CSVReader("data/export.csv", replace_blanks_with=0, **cols).read()
    fs.filter(features=["visits", "spend"])
    CSVWriter("slim.csv", fs, **cols).write()
    PY
    head -n 3 slim.csv
  note: "Reads, filters and writes the feature set with the library."
  differs: true
- task: skll-cross-validate
  name: run-configuration-from-python
  script: |
    set -e
    mkdir -p configs reports
    python - <<'PY'
    import configparser, os
    from skll.experiments import run_configuration

    cfg = configparser.ConfigParser()
    cfg["General"] = {"experiment_name": "retention", "task": "cross_validate"}
    cfg["Input"] = {"train_file": os.path.abspath("data/customers.csv"), "id_col": "customer", "label_col": "churned",
                    "learners": '["LogisticRegression"]', "fixed_parameters": '[{"C": 0.5}]',
                    "feature_scaling": "both", "num_cv_folds": "4"}
    cfg["Tuning"] = {"grid_search": "False"}
    cfg["Output"] = {"results": os.path.abspath("reports"), "logs": os.path.abspath("reports")}
    with open("configs/retention.cfg", "w") as f:
        cfg.write(f)
    run_configuration("configs/retention.cfg", local=True, quiet=True)
    PY
  note: "Writes the configuration with configparser in a subfolder, and runs it through run_configuration."
  differs: true
- task: skll-train-and-flag
  name: learner-api-then-tool
  script: |
    set -euo pipefail
    mkdir -p trained
    python - <<'PY'
    from skll.data import Reader
    from skll.learner import Learner

    fs = Reader.for_path("data/customers.csv", id_col="customer", label_col="churned").read()
    tree = Learner("DecisionTreeClassifier", probability=True, model_kwargs={"max_depth": 3})
    tree.train(fs, grid_search=False)
    tree.save("trained/churn.model")
    PY
    generate_predictions -q -i customer -t 0.35 trained/churn.model data/prospects.csv > flagged.tsv
  note: "Trains and saves the tree with the Learner class, then redirects the prediction tool's output."
  differs: true
- task: subword-nmt-joint-filtered
  name: readme-pipeline
  script: |
    set -euo pipefail
    cat data/train.en data/train.de | subword-nmt learn-bpe -s 320 -o joint.bpe
    for lang in en de; do
      subword-nmt apply-bpe -c joint.bpe < "data/train.$lang" | subword-nmt get-vocab > "vocab.$lang"
    done
    subword-nmt apply-bpe -c joint.bpe --vocabulary vocab.en --vocabulary-threshold 3 < data/test.en > test.bpe.en
  note: "Uses the long recipe of learn-bpe on the joined corpora, then apply-bpe and get-vocab for each language."
  differs: true
- task: subword-nmt-dropout
  name: bpe-class-seeded
  script: |
    python - <<'PY'
    import random
    from subword_nmt.apply_bpe import BPE

    random.seed(42)
    with open("data/codes.bpe", encoding="utf-8") as codes:
        bpe = BPE(codes, merges=120, glossaries=["Trondheim", "Interrail"])
    with open("data/test.en", encoding="utf-8") as src, open("noisy.en", "w", encoding="utf-8") as out:
        for line in src:
            out.write(bpe.process_line(line, dropout=0.15))
    PY
  note: "Uses the BPE class line by line, with a seed for the dropout."
  differs: true
- task: subword-nmt-char-ngrams
  name: scripts-with-redirects
  script: |
    set -e
    python -m subword_nmt.get_vocab < data/train.en > words.txt
    python -m subword_nmt.segment_char_ngrams --vocab words.txt --shortlist 40 -n 3 < data/test.en > trigrams.en
    wc words.txt trigrams.en
  note: "Runs both modules with python -m and passes the text through standard input and output."
  differs: true
- task: subword-nmt-word-counts
  name: learn-bpe-from-stringio
  script: |
    python - <<'PY'
    import csv, io
    from subword_nmt.learn_bpe import learn_bpe

    with open("data/counts.csv", encoding="utf-8", newline="") as f:
        text = "".join(f"{r['word']} {r['count']}\n" for r in csv.DictReader(f))
    with open("counts.bpe", "w", encoding="utf-8") as out:
        learn_bpe(io.StringIO(text), out, 260, is_dict=True, total_symbols=True)
    PY
  note: "Converts the counts in memory and calls learn_bpe."
  differs: true
- task: subword-nmt-chrf
  name: hypothesis-on-stdin
  script: |
    set -o pipefail
    python -m subword_nmt.chrF -r data/test.en -n 4 -b 1.5 -s < data/system.en | tee chrf.txt
  note: "Runs the scorer as a module with the hypothesis on standard input."
  differs: true
- task: trimesh-headless-convert
  name: module-with-exit-piped
  script: |
    set -euo pipefail
    echo 'exit()' | python -m trimesh data/ring.obj -e ring.glb -i
    test -s ring.glb
  note: "Runs the tool as a module, and leaves its console by piping exit() to it."
  differs: true
- task: trimesh-align-scan
  name: named-columns
  script: |
    python - <<'PY'
    import csv
    import numpy as np
    import trimesh
    from trimesh.registration import icp

    with open("data/scan.csv") as f:
        points = np.array([[float(r[k]) for k in "xyz"] for r in csv.DictReader(f)])
    mesh = trimesh.load("data/pebble.obj", force="mesh")
    matrix, moved, cost = icp(points, np.asarray(mesh.vertices), max_iterations=35, threshold=1e-7,
                              reflection=False, scale=False)
    np.save("pose.npy", matrix)
    print("cost", cost)
    PY
  note: "Picks the scan's columns by name and loads the mesh with trimesh.load."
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
        original = trimesh.load(f, file_type="obj")
    smooth = original.copy()
    filter_taubin(smooth, 0.45, 0.47, 14)
    points, _ = sample_surface(smooth, 600, seed=5)
    np.save("cloud.npy", np.asarray(points))
    print(f"area {original.area:.3f} -> {smooth.area:.3f}")
    PY
  note: "Loads the mesh from a file object, smooths a copy and calls sample_surface."
  differs: false
- task: yake-german-report
  name: library-with-scores
  script: |
    python - <<'PY'
    import json
    import yake

    with open("data/reports.jsonl", encoding="utf-8") as f:
        report = {r["id"]: r for r in map(json.loads, f)}["r-102"]
    keywords = yake.KeywordExtractor(lan=report["language"], n=1, top=6).extract_keywords(report["body"])
    with open("r-102.txt", "w", encoding="utf-8") as f:
        f.writelines(f"{word}\t{score:.4f}\n" for word, score in keywords)
    PY
  note: "Uses KeywordExtractor on the body in memory, and writes each keyword with its score."
  differs: true
- task: yake-cli-deduplication
  name: text-argument-verbose
  script: |
    set -euo pipefail
    text=$(cat data/notes/glaciers.txt)
    yake --text_input "$text" --top 8 --window_size 3 --dedup_func jaro --dedup_lim 0.75 --verbose | tee phrases.txt
  note: "Passes the text as an argument, and lists the scores too."
  differs: true
- task: yake-each-note
  name: library-loop
  script: |
    python - <<'PY'
    from pathlib import Path
    import yake

    out = Path("tags")
    out.mkdir(exist_ok=True)
    extractor = yake.KeywordExtractor(lan="en", n=2, top=4)
    for note in sorted(Path("data/notes").glob("*.txt")):
        phrases = [p for p, _ in extractor.extract_keywords(note.read_text(encoding="utf-8"))]
        (out / note.name).write_text("\n".join(phrases) + "\n", encoding="utf-8")
    PY
  note: "Uses one KeywordExtractor for the three notes and writes one phrase to a line."
  differs: true
- task: yake-highlight
  name: wrapped-in-page
  script: |
    python - <<'PY'
    from pathlib import Path
    from yake import KeywordExtractor
    from yake.core.highlight import TextHighlighter

    text = Path("data/notes/batteries.txt").read_text(encoding="utf-8")
    phrases = [p for p, _ in KeywordExtractor(lan="en", n=2, top=9).extract_keywords(text)]
    body = TextHighlighter(max_ngram_size=2, highlight_pre="<mark>", highlight_post="</mark>").highlight(text, phrases)
    Path("batteries.html").write_text(
        f'<!DOCTYPE html>\n<html><head><meta charset="utf-8"></head>\n<body><p>{body}</p></body></html>\n', encoding="utf-8")
    PY
  note: "Passes the phrases as plain strings and wraps the highlighted text in a small HTML page."
  differs: false
