# Model-written tasks on a model-written repository, one for each way of taking options.
- id: subcommand
  repo: &repo {name: zoo, path: repo}
  instruction: Fit 3 clusters to data/points.txt at rate 0.25, with seeds 1 and 2 and no cache, into out.txt.
  arguments: {data: data/points.txt, clusters: 3, rate: 0.25, seeds: [1, 2], output: out.txt}
  reference: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt
  limits: &limits {grade_seconds: 60}
  expect: &subcommand
    entry: zoo/cli.py
    options: {subcommand: train, data: data/points.txt, -k: 3, --rate: 0.25, --seeds: [1, 2], --no-cache: true}
    calls: &update [{function: zoo.KMeans.update}]
    files: [out.txt]

- id: entry-only
  repo: *repo
  instruction: Fit 3 clusters to data/points.txt.
  expect: {entry: zoo/cli.py, options: {data: data/points.txt, --clusters: 3}}

- id: two-steps
  repo: *repo
  instruction: Fit 3 clusters to data/points.txt into out.txt, then evaluate that on data/other.txt.
  expect:
    - {entry: zoo/cli.py, options: {--clusters: 3, data: data/points.txt}, calls: *update, files: [out.txt]}
    - entry: zoo/cli.py
      options: {command: evaluate, model: out.txt, data: data/other.txt}
      calls: [{function: "zoo/kmeans.py:KMeans.score"}]

- id: long
  repo: *repo
  instruction: Fit data/points.txt for 900000000 rounds.
  limits: {grade_seconds: 5}
  expect:
    entry: zoo/cli.py
    options: {--rounds: 900000000}
    calls: [{function: zoo.KMeans.fit, with: {rounds: 900000000}}]
    progress: {function: zoo.KMeans.update, times: 500}

- id: optparse
  repo: *repo
  instruction: Quietly fit 3 clusters at rate 0.25 with with_optparse.py.
  expect: {entry: with_optparse.py, options: {--clusters: 3, --rate: 0.25, --quiet: true, 1: data/points.txt}, calls: *update}

- id: click
  repo: *repo
  instruction: &unshuffled Fit 3 clusters to data/points.txt at rate 0.25, unshuffled.
  setup: pip install click==8.1.8
  expect: {entry: with_click.py, options: &options {--clusters: 3, --rate: 0.25, --shuffle: false, data: data/points.txt}, calls: *update}

- id: typer
  repo: *repo
  instruction: *unshuffled
  setup: pip install typer
  expect: {entry: with_typer.py, options: *options, calls: *update}

- id: absl
  repo: *repo
  instruction: *unshuffled
  setup: pip install absl-py==1.4.0
  expect: {entry: with_absl.py, options: *options, calls: *update}

- id: absl-compared
  repo: *repo
  instruction: *unshuffled
  setup: pip install absl-py==1.4.0
  reference: python with_absl.py -k 3 --rate 0.25 --noshuffle --data data/points.txt
  expect: {entry: with_absl.py, options: *options, calls: *update}

- id: argv
  repo: *repo
  instruction: Fit 3 clusters to data/points.txt with with_argv.py.
  expect: {entry: with_argv.py, options: {1: data/points.txt, clusters: 3}, calls: *update}

- id: shell
  repo: *repo
  instruction: Use scripts/train.sh to fit 3 clusters at rate 0.25.
  expect: {entry: scripts/train.sh, options: {--clusters: 3, --rate: 0.25}, calls: *update}

- id: library
  repo: *repo
  type: python
  instruction: In Python, fit 3 clusters at rate 0.25, tagged [a, b], to data/points.txt for 4 rounds.
  expect:
    any_of:
      - calls:
          - {function: zoo.KMeans, with: {k: 3, rate: 0.25, tags: [a, b]}}
          - {function: zoo.read, with: {path: data/points.txt}}
          - {function: zoo.KMeans.fit, with: {rounds: 4, points: {shape: [9]}}}
          - {function: zoo.kmeans.batches}
      - {entry: zoo/cli.py, options: {--clusters: 3, --rate: 0.25, --rounds: 4}, calls: *update}

- id: derived
  repo: *repo
  instruction: Fit three clusters to points.txt at a rate of 0.25, and call the run kmeans, on GPU 3.
  arguments: {argument1: points.txt, number of clusters: "3", rate: "2.5e-1", model: kmeans, gpu: 7}
  reference: python -m zoo.cli train data/points.txt --clusters 3 --rate 0.25 --name kmeans_k3 --rounds 50
  limits: {grade_seconds: 5}

- id: derived-library
  repo: *repo
  type: python
  instruction: Fit a KMeans with 3 clusters to data/points.txt.
  arguments: {argument: KMeans, argument2: Model, k: 3, data: data/points.txt}
  reference: |
    from zoo.kmeans import KMeans, Model, read
    clusters = 1 + 2
    model = KMeans(clusters, rate=0.1)
    model.fit(read("./data/points.txt"), rounds=20)

- id: unrunnable
  repo: *repo
  instruction: Fit data/points.txt for 900000000 rounds.
  arguments: {rounds: 900000000}
  setup: "false"
  reference: python -m zoo.cli train data/points.txt --rounds 900000000
  limits: {grade_seconds: 3}

- id: config
  repo: *repo
  instruction: Train with with_config.py at rate 0.25 for 7 rounds.
  expect: {entry: with_config.py, options: {--rate: 0.25, --rounds: 7}, calls: *update}

- id: interruptible
  repo: *repo
  instruction: Train with with_config.py for 900000000 rounds.
  limits: {grade_seconds: 20}
  expect: {entry: with_config.py, options: {--rounds: 900000000}, progress: {function: zoo.KMeans.update}}

- id: derived-switch
  repo: *repo
  instruction: Train 3 clusters for 7 rounds, and save them as mine.txt.
  arguments: {clusters: 3, rounds: 7, output: mine.txt}
  reference: python with_config.py --do_train --rounds 7 --out mine.txt MODEL.CLUSTERS 3

- id: derived-classes
  repo: *repo
  type: python
  instruction: Fit an Eager model, with Settings for 3 clusters.
  arguments: {model: Eager, k: 3}
  reference: |
    from zoo import read
    from zoo.kinds import Eager, Settings
    settings = Settings(k=3)
    Eager(**vars(settings))(read("data/points.txt"))

- id: classes
  repo: *repo
  type: python
  instruction: Fit an Eager model, with Settings for rate 0.25.
  expect:
    calls: [{function: zoo.kinds.Settings, with: {rate: 0.25, k: 2}}, {function: zoo.kinds.Eager.fit}]

- id: globals
  repo: *repo
  instruction: With with_globals.py, fit 3 clusters for 7 rounds. It writes out.txt.
  arguments: {clusters: 3, rounds: 7}
  reference: python with_globals.py --clusters=3 --rounds=7

- id: nested-settings
  repo: *repo
  instruction: Fit 3 clusters at the default rate with with_settings.py.
  setup: &libraries pip install hydra-core fire transformers jsonargparse[signatures] tyro
  expect: {entry: with_settings.py, options: {model.clusters: 3, model.rate: 0.5}, calls: *update}

- id: flat-settings
  repo: *repo
  instruction: Fit 3 clusters at the default rate with with_settings.py.
  setup: *libraries
  expect: {entry: with_settings.py, options: {--clusters: 3, --rate: 0.5}, calls: *update}

- id: counted
  repo: *repo
  instruction: Fit data/points.txt for 120 rounds.
  expect: {calls: [{function: zoo.KMeans.update, times: 120}]}

- id: centres
  repo: *repo
  type: python
  instruction: Fit a KMeans with 3 clusters at rate 0.25 to data/points.txt, and save its centres in centres.json.
  arguments: {data: data/points.txt, k: 3, rate: 0.25, output: centres.json}
  reference: |
    import json
    from zoo import KMeans
    points = [float(line) for line in open("data/points.txt")]
    json.dump(KMeans(3, rate=0.25).fit(points).centres, open("centres.json", "w"))

- id: noisy
  repo: *repo
  instruction: Fit data/points.txt with with_noise.py, into out.txt.
  arguments: {data: data/points.txt, output: out.txt}
  reference: python with_noise.py data/points.txt --out out.txt

- id: wrapped
  repo: *repo
  instruction: Fit 3 clusters at rate 0.25 into model.txt.
  arguments: {clusters: 3, output: model.txt}
  reference: RATE=0.25 bash scripts/train.sh 3

- id: stated
  repo: *repo
  instruction: Fit 3 clusters to data/points.txt into out.txt, and print "fitted 3".
  expect:
    calls: *update
    files: [out.txt]
    results:
      stdout: {contains: fitted 3}
      out.txt:
        shape: [1, 3]
        lines: 1
        checker: python -c "assert min(map(float, open('$OUTPUT').read().split())) < 9, 'no low centre'"

- id: columns
  repo: *repo
  type: python
  instruction: Summarise data/points.txt into table.csv, with both columns and the square root of the second.
  arguments: {data: data/points.txt, output: table.csv}
  reference: |
    from zoo import read
    from zoo.kinds import summary
    with open("table.csv", "w") as file:
        for a, b in zip(*summary(read("data/points.txt"))):
            print(a, b, b**0.5, sep=",", file=file)

- id: shipped-output
  repo: *repo
  instruction: Fit 3 clusters to data/points.txt, and put them in data/other.txt.
  arguments: {data: data/points.txt, clusters: 3, output: data/other.txt}
  reference: python -m zoo.cli train data/points.txt -k 3 --out data/other.txt

- id: functions
  repo: *repo
  instruction: Fit 3 clusters to data/points.txt into out.txt. 4 rounds are enough.
  arguments: {data: data/points.txt, clusters: 3}
  reference: python with_functions.py --data data/points.txt --clusters 3

- id: recorded
  repo: *repo
  instruction: Fit 3 clusters to data/points.txt into out.txt.
  reference: python with_functions.py --data data/points.txt --clusters 3
  expect:
    entry: with_functions.py
    options: {--data: data/points.txt, --clusters: 3}
    calls: {function: zoo.KMeans.fit}
    files: out.txt

- id: faulty-checks
  repo: *repo
  instruction: Fit 3 clusters to data/points.txt into out.txt.
  reference: python with_functions.py --data data/points.txt --clusters 3
  expect:
    calls: {function: zoo.KMeans.fit}
    files: out.txt
    results: {out.txt: {holds: centers}, stdout: {compare: false, checker: no-such-command}}
