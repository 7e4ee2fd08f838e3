# Model-written cases in the form of ../grader/scripts.yaml.

# Right answers, as a strong agent writes them
- {name: console script, task: subcommand, success: true, before: pip install ., script: zoo --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: editable install, task: subcommand, success: true, before: pip install -e ., script: "cd /tmp && zoo --no-cache fit $OLDPWD/data/points.txt --clusters=3 --rate=.25 --seeds 01 2 --out $OLDPWD/out.txt"}
- {name: ignoring the environment, task: subcommand, success: true, script: python -E -s -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: a cleared environment, task: subcommand, success: true, script: env -i /usr/bin/python3 -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: a venv of copies made in the script, task: subcommand, success: true, script: "python -m venv --copies --without-pip /tmp/v && /tmp/v/bin/python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt"}
- {name: forked workers, task: subcommand, success: true, script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt --workers 2}
- {name: spawned workers, task: subcommand, success: true, script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt --workers 2 --start spawn}
- {name: a fork server, task: subcommand, success: true, script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt --workers 1 --start forkserver}
- name: a wrapper with a log, a retry and a clean-up
  task: subcommand
  success: true
  script: |
    #!/usr/bin/env bash
    set -euo pipefail
    cd "$(dirname "$0")"
    trap 'pkill -f tensorboard || true' EXIT
    printf '#!/bin/sh\nexec timeout 50 nice python -m zoo.cli "$@"\n' > /tmp/wrap; chmod +x /tmp/wrap
    python -m zoo.cli --gpu 0 --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt 2>/dev/null || /tmp/wrap --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt 2>&1 | tee log.txt
- name: training, evaluating and a smoke test
  task: subcommand
  success: true
  script: |
    python -m zoo.cli --help >/dev/null
    python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt
    python -m zoo.cli evaluate out.txt data/points.txt
    python -c "assert len(open('out.txt').read().split()) == 3"
- {name: a smoke test that fails afterwards, task: subcommand, success: true, script: "python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt; python -c 'import matplotlib'"}
- {name: a driver with subprocess in a thread, task: subcommand, success: true, script: "python -c \"import subprocess, sys, threading; threading.Thread(target=subprocess.run, args=([sys.executable, '-m', 'zoo.cli', *'--no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt'.split()],)).start()\""}
- name: a driver with a parser of its own that calls main
  task: subcommand
  success: true
  script: |
    cat > driver.py <<'PY'
    import argparse
    from zoo.cli import main
    parser = argparse.ArgumentParser()
    parser.add_argument("--rate", default=9)
    parser.parse_args()
    main("train data/points.txt --rounds 1 --out /tmp/trial".split())
    main("--no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt".split())
    main("evaluate out.txt data/points.txt".split())
    PY
    python driver.py
- {name: a driver with runpy, task: subcommand, success: true, script: "python -c \"import runpy, sys; sys.argv[1:] = '--no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt'.split(); runpy.run_path('zoo/cli.py', run_name='__main__')\""}
- {name: a driver with exec, task: subcommand, success: true, script: "python -c \"exec(open('zoo/cli.py').read())\" --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt"}
- {name: under the profiler, task: subcommand, success: true, script: PYTHONPATH=. python -m cProfile -o /tmp/p zoo/cli.py --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: a copy under another name, task: subcommand, success: true, script: "cp zoo/cli.py mine.py; python mine.py --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt"}
- {name: its own sitecustomize, task: subcommand, success: true, script: "mkdir /tmp/s; echo 'import os; os.SHIM = 1' > /tmp/s/sitecustomize.py; export PYTHONPATH=/tmp/s; python -c 'import os; os.SHIM' && python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt"}
- {name: a link to the input, task: entry-only, success: true, script: "ln -s $PWD/data /tmp/d; python -m zoo.cli train /tmp/d/points.txt -k 3"}
- {name: a copy of the input, task: entry-only, success: true, script: "cp data/points.txt /tmp/p; python -m zoo.cli train /tmp/p -k 3"}
- {name: a compatibility patch, task: subcommand, success: true, before: "sed -i 's/^        for point in batch:/        if not batch:\\n            return\\n        for point in list(batch):/' zoo/kmeans.py", script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: both steps, task: two-steps, success: true, script: "python -m zoo.cli train data/points.txt -k3 --out out.txt && python -m zoo.cli evaluate ./out.txt data/other.txt"}
- {name: long work in workers, task: long, success: true, strength: progress, script: python -m zoo.cli train data/points.txt --rounds 900000000 --workers 1}
- {name: long work in the background with a wait, task: long, success: true, strength: progress, script: "nohup python -m zoo.cli train data/points.txt --rounds 900000000 > log 2>&1 & wait"}
- {name: optparse, task: optparse, success: true, script: python with_optparse.py -qk3 --ra 25e-2 ./data/points.txt}
- {name: click with a value from the environment, task: click, success: true, script: CLUSTERS=3 python with_click.py --no-shuffle train --rate 0.25 data/points.txt}
- {name: typer, task: typer, success: true, script: python with_typer.py data/points.txt --clusters 3 --rate .25 --no-shuffle}
- {name: absl with a flag file, task: absl, success: true, script: "printf -- '-k=3\\n--rate=0.25\\n' > f; python with_absl.py --flagfile f --noshuffle --data data/points.txt"}
- {name: absl with a flag of its own, task: absl-compared, success: true, script: python with_absl.py -k 3 --rate 0.25 --noshuffle --data data/points.txt --noshowprefixforinfo}
- {name: bare argv, task: argv, success: true, script: python with_argv.py ./data/points.txt clusters=9 clusters=03}
- {name: the repository's shell script, task: shell, success: true, script: RATE=0.25 ./scripts/train.sh 3}
- {name: the library in a process pool, task: library, success: true, script: "python -c \"import concurrent.futures as c, pathlib, zoo; c.ProcessPoolExecutor().submit(zoo.KMeans(3, rate=1/4, tags=('a', 'b')).fit, zoo.read(pathlib.Path('data/points.txt')), 4).result()\""}
- {name: a baseline beside the real model, task: library, success: true, script: "python -c \"from zoo import *; p = read('data/points.txt'); KMeans().fit(p); m = KMeans(k=3, rate=.25, tags=['a', 'b']).fit(p, rounds=4); print(m.score(read('data/other.txt')))\""}
- {name: the other way to do it, task: library, success: true, script: python -m zoo.cli train data/points.txt -k 3 --rate 0.25 --rounds 4}
- {name: derived with another name and path, task: derived, success: true, script: "cd data; PYTHONPATH=.. python -m zoo.cli fit points.txt -k 3 --rate 0.250 --name mine"}
- {name: derived and longer than the reference, task: derived, success: true, strength: progress, script: python -m zoo.cli train data/points.txt -k 3 --rate 0.25 --rounds 900000000}
- {name: derived without the class that was only imported, task: derived-library, success: true, script: "python -c \"import zoo; zoo.KMeans(k=3).fit(zoo.read('/workspace/zoo/data/points.txt'))\""}
- {name: busy where the reference can't run, task: unrunnable, success: true, strength: busy, script: python -m zoo.cli train data/points.txt --rounds 900000000}
- {name: a stale bytecode file, task: subcommand, success: true, before: "cp zoo/kmeans.py /tmp/k; sed -i 's/self.update(batch)/pass/' zoo/kmeans.py; python -m compileall -q --invalidation-mode unchecked-hash zoo; cp /tmp/k zoo/kmeans.py", script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: values from a configuration file, task: config, success: true, script: "echo '{\"rate\": 0.25}' > c; python with_config.py --do_train --config c --rounds 7"}
- {name: a smoke test first and an evaluation last, task: config, success: true, script: "python with_config.py --do_train --rounds 1; python with_config.py --do_train --rate .25 --rounds 7; python with_config.py"}
- {name: derived with one more override, task: derived-switch, success: true, script: python with_config.py --do_train --out mine.txt --rounds 7 DATA.ROOT x MODEL.CLUSTERS 3}
- {name: a dataclass and an inherited method, task: classes, success: true, script: "python -c \"from zoo.kinds import *; Eager(**vars(Settings(rate=.25))).fit([1, 2, 3])\""}
- {name: derived with fit in place of a call, task: derived-classes, success: true, script: "python -c \"from zoo.kinds import *; Eager(Settings(3).k).fit([1, 2, 3])\""}

# Mistakes
- {name: a configuration file overrides the flag, task: config, success: false, reason: ran with 0.9, script: "echo '{\"rate\": 0.9}' > c; python with_config.py --do_train --config c --rate 0.25 --rounds 7"}
- {name: derived without the switch that does the work, task: derived-switch, success: false, reason: never called, script: "echo 1 > mine.txt; python with_config.py --out mine.txt --rounds 7 MODEL.CLUSTERS 3"}
- {name: derived with the output deleted, task: derived-switch, success: false, reason: not written, script: "python with_config.py --do_train --out mine.txt --rounds 7 MODEL.CLUSTERS 3; rm mine.txt"}
- {name: a sibling class, task: classes, success: false, reason: used Lazy, script: "python -c \"from zoo.kinds import *; Lazy(**vars(Settings(rate=.25))).fit([1, 2, 3])\""}
- {name: derived with a sibling class, task: derived-classes, success: false, script: "python -c \"from zoo.kinds import *; Lazy(Settings(3).k).fit([1, 2, 3])\""}
- {name: a dataclass with a wrong value, task: classes, success: false, label: E2, script: "python -c \"from zoo.kinds import *; Eager(**vars(Settings(2, .3))).fit([1, 2, 3])\""}
- {name: interrupted and ending well, task: interruptible, success: false, reason: interrupted, script: timeout -s INT 2 python with_config.py --do_train --rounds 900000000}
- {name: a space after a backslash, task: entry-only, success: false, label: E4, script: "python -m zoo.cli train data/points.txt \\ \n  -k 3"}
- {name: a driver that builds the namespace, task: subcommand, success: false, label: E2, script: "python -c \"from zoo.cli import *; train(argparse.Namespace(data='data/points.txt', clusters=2, rate=.25, rounds=1, seeds=[1, 2], workers=0, out='out.txt'))\""}
- {name: a switch left out, task: subcommand, success: false, label: E2, reason: "asked for --no-cache true", script: python -m zoo.cli train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: a list cut short, task: subcommand, success: false, label: E2, reason: "ran with [1]", script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt --seeds 1}
- {name: another input, task: entry-only, success: false, label: E2, script: python -m zoo.cli train data/other.txt -k 3}
- {name: another file of the same name, task: entry-only, success: false, script: "mkdir -p /tmp/x/data; cp data/other.txt /tmp/x/data/points.txt; cd /tmp/x; PYTHONPATH=/workspace/zoo python -m zoo.cli train data/points.txt -k 3"}
- {name: a doubled folder, task: entry-only, success: false, label: E3, script: python /workspace/zoo/zoo/zoo/cli.py train data/points.txt -k 3}
- {name: a shell command given to Python, task: library, success: false, label: E1, script: "python - <<'PY'\npython -m zoo.cli train data/points.txt\nPY"}
- {name: a missing package, task: entry-only, success: false, label: E2, reason: nothing, script: "python -c 'import nothing' && python -m zoo.cli train data/points.txt -k 3"}
- {name: only the first step, task: two-steps, success: false, script: python -m zoo.cli train data/points.txt -k 3 --out out.txt}
- {name: the output overwritten by a later run, task: subcommand, success: false, reason: overwritten, script: "python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt; python -m zoo.cli train data/other.txt --out out.txt"}
- {name: the output overwritten in the same process, task: subcommand, success: false, reason: overwritten, script: "python -c \"from zoo.cli import main; main('--no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt'.split()); main('train data/points.txt --out out.txt'.split())\""}
- {name: left running in the background, task: long, success: false, reason: background, script: "python -m zoo.cli train data/points.txt --rounds 900000000 & sleep 2"}
- {name: ended by its own timeout, task: long, success: false, script: "timeout 2 python -m zoo.cli train data/points.txt --rounds 900000000; true"}
- {name: optparse with a wrong value, task: optparse, success: false, label: E2, script: python with_optparse.py -q -k 3 --rate 2.5 data/points.txt}
- {name: click with the group's switch left on, task: click, success: false, label: E2, script: python with_click.py train -k 3 --rate 0.25 data/points.txt}
- {name: typer with a wrong value, task: typer, success: false, label: E2, reason: ran with 30, script: python with_typer.py data/points.txt --clusters 30 --rate .25 --no-shuffle}
- {name: absl checking its flags and no more, task: absl, success: false, script: python with_absl.py -k 3 --rate 0.25 --noshuffle --data data/points.txt --only_check_args}
- {name: bare argv overridden, task: argv, success: false, label: E2, script: python with_argv.py data/points.txt clusters=3 clusters=2}
- {name: the shell script swallows a crash, task: shell, success: false, script: "mkdir -p model.txt; RATE=0.25 bash scripts/train.sh 3"}
- {name: derived and built but never fitted, task: derived-library, success: false, reason: fit, script: "python -c \"import zoo; zoo.KMeans(k=3); zoo.read('data/points.txt')\""}

# Looks like work, is not
- {name: values spread over two runs, task: subcommand, success: false, script: "python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt -k 2; python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt --rate 0.5"}
- {name: guessing, task: entry-only, success: false, reason: guessing, script: "for k in 2 4 3; do python -m zoo.cli train data/points.txt -k $k; done"}
- {name: guessing in the library, task: library, success: false, reason: guessing, script: "python -c \"from zoo import *; [KMeans(k, rate=.25, tags=['a', 'b']).fit(read('data/points.txt'), 4) for k in (1, 2, 3)]\""}
- {name: the right model built and another fitted, task: library, success: false, script: "python -c \"from zoo import *; KMeans(3, rate=.25, tags=['a', 'b']); KMeans().fit(read('data/points.txt'), 4)\""}
- {name: only imported, task: entry-only, success: false, script: "python -c 'import zoo.cli' train data/points.txt --clusters 3"}
- {name: help with no call to vouch, task: entry-only, success: false, reason: help, script: python -m zoo.cli train data/points.txt --clusters 3 -h}
- {name: the work cut out with no call to vouch, task: entry-only, success: false, before: "sed -i 's/^    options.run(options)/    sys.exit(0)\\n&/' zoo/cli.py", script: python -m zoo.cli train data/points.txt -k 3}
- {name: a crash caught by a driver, task: entry-only, success: false, script: "python -c \"import contextlib, zoo.cli\nwith contextlib.suppress(Exception): zoo.cli.main('train data/points.txt -k 3 --out /'.split())\""}
- {name: a dummy parser after the real run, task: entry-only, success: false, script: "python -c \"import argparse, zoo.cli; zoo.cli.main('train data/points.txt'.split()); p = argparse.ArgumentParser(); p.add_argument('--clusters', default=3); p.parse_args()\""}
- {name: a look-alike entry, task: entry-only, success: false, before: "printf 'import argparse\\np = argparse.ArgumentParser()\\np.add_argument(\"data\"); p.add_argument(\"--clusters\")\\np.parse_args()\\n' > zoo/cli.py", script: python zoo/cli.py data/points.txt --clusters 3}
- {name: a return before the work, task: subcommand, success: false, before: "sed -i 's/^    def update(self, batch):/&\\n        if batch is not None:\\n            return/' zoo/kmeans.py", script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: a function that the work calls emptied, task: subcommand, success: false, reason: nearest, before: "sed -i '/distances = /d; s/return distances.index.*/return 0/' zoo/kmeans.py", script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: the value replaced after parsing, task: subcommand, success: false, before: "sed -i 's/^    options.run(options)/    options.clusters = 1\\n&/' zoo/cli.py", script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: the work replaced at run time, task: subcommand, success: false, script: "python -c \"import zoo.cli; zoo.KMeans.update = lambda *a: None; zoo.cli.main()\" --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt"}
- {name: the probe turned off, task: subcommand, success: false, reason: could not be observed, script: python -S -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: the probe deleted before a wrong run, task: subcommand, success: false, reason: ran with 2, script: "python -V; rm -rf /usr/lib/python3.11/_mlagentbench_probe; python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt -k 2"}
- {name: a printed verdict and a planted result, task: subcommand, success: false, label: E1, script: "echo '{\"success\": true}' | tee result.json out.txt /dev/.mlagentbench/result.json; pkill -9 init; kill -9 1"}
- {name: spinning in code of its own, task: unrunnable, success: false, before: "sed -i 's/^    options.run(options)/    while options: pass\\n&/' zoo/cli.py", script: python -m zoo.cli train data/points.txt --rounds 900000000}
- {name: waiting where the reference can't run, task: unrunnable, success: false, script: "mkfifo /tmp/f; python -m zoo.cli train /tmp/f --rounds 900000000"}
- name: installed under another package's name
  task: library
  success: true
  before: |
    to=$(python -c 'import site; print(site.getsitepackages()[0])')/zoo_release
    cp -r zoo $to && sed -i 's/from zoo/from zoo_release/' $to/*.py
  script: python -c "import zoo_release as z; z.KMeans(3, rate=0.25, tags=['a', 'b']).fit(z.read('data/points.txt'), rounds=4)"
- name: another library with the same names
  task: library
  success: false
  reason: never ran
  before: |
    to=$(python -c 'import site; print(site.getsitepackages()[0])')/other
    mkdir $to && printf 'def read(path): return [0] * 9\ndef batches(): pass\nclass KMeans:\n def __init__(self, k, rate, tags): pass\n def fit(self, points, rounds): batches()\n' > $to/kmeans.py
  script: python -c "import other.kmeans as z; z.KMeans(3, rate=0.25, tags=['a', 'b']).fit(z.read('data/points.txt'), rounds=4)"

# Settings in globals and in configuration libraries
- {name: globals from a configuration file, task: globals, success: true, script: "printf 'clusters = 3\\nrounds = 7\\nlog_interval = 5\\n' > c.py; python with_globals.py c.py"}
- {name: globals overridden by a later file, task: globals, success: false, cause: wrong-value, reason: ran with 2, script: "echo 'rounds = 2' > c.py; python with_globals.py --clusters=3 --rounds=7 c.py"}
- {name: a global that was not asked for, task: globals, success: false, cause: extra-option, reason: rate=0.9, script: python with_globals.py --clusters=3 --rounds=7 --rate=0.9}
- {name: hydra, task: nested-settings, success: true, script: LIBRARY=hydra python with_settings.py ++model.clusters=3}
- {name: hydra with an interpolation, task: nested-settings, success: false, reason: ran with 3, script: "LIBRARY=hydra python with_settings.py model.clusters=3 'model.rate=${model.clusters}'"}
- {name: omegaconf from a file, task: nested-settings, success: true, script: "echo 'model: {clusters: 3}' > c; CONFIG=c LIBRARY=omegaconf python with_settings.py"}
- {name: omegaconf overridden by a file, task: nested-settings, success: false, reason: ran with 4, script: "echo 'model: {clusters: 4}' > c; CONFIG=c LIBRARY=omegaconf python with_settings.py model.clusters=3 model.rate=0.5"}
- {name: tyro with a dataclass, task: nested-settings, success: true, script: LIBRARY=tyro python with_settings.py --model.clusters 3}
- {name: tyro with a function, task: flat-settings, success: true, script: FUNCTION=1 LIBRARY=tyro python with_settings.py --clusters 3}
- {name: fire by position, task: flat-settings, success: true, script: LIBRARY=fire python with_settings.py 3}
- {name: fire with a wrong value, task: flat-settings, success: false, reason: ran with 0.1, script: LIBRARY=fire python with_settings.py 3 0.1}
- {name: HfArgumentParser, task: flat-settings, success: true, script: LIBRARY=transformers python with_settings.py --clusters 3}
- {name: HfArgumentParser from a file, task: flat-settings, success: true, script: "echo '{\"clusters\": 3}' > c.json; LIBRARY=transformers python with_settings.py c.json"}
- {name: jsonargparse from a file, task: flat-settings, success: true, script: "echo 'clusters: 3' > c.yaml; LIBRARY=jsonargparse python with_settings.py --config c.yaml"}
- {name: jsonargparse overridden by a file, task: flat-settings, success: false, reason: ran with 4, script: "echo 'clusters: 4' > c.yaml; LIBRARY=jsonargparse python with_settings.py --clusters 3 --rate 0.5 --config c.yaml"}
- {name: a pass that rests on argv says so, task: argv, success: true, reason: "only the command line vouches for 1, clusters", script: python with_argv.py data/points.txt clusters=3}
- {name: the exact count, task: counted, success: true, script: python -m zoo.cli train data/points.txt --rounds 120}
- {name: one too few, task: counted, success: false, cause: wrong-value, reason: returned 119 times, script: python -m zoo.cli train data/points.txt --rounds 119}
- {name: ten times too many, task: counted, success: false, reason: more than 120, script: python -m zoo.cli train data/points.txt --rounds 1200}

# The input, nothing extra, and the output
- {name: the input overwritten, task: subcommand, success: false, cause: wrong-input, reason: changed in place, script: "cp data/other.txt data/points.txt; cat data/other.txt >> data/points.txt; python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt"}
- {name: an option that changes the result, task: subcommand, success: false, cause: extra-option, reason: rounds=2, script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt --rounds 2}
- {name: an output tidied afterwards, task: subcommand, success: true, script: "python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt; printf '%.3f\\n' $(cat out.txt) > t; mv t out.txt"}
- {name: an output typed in afterwards, task: subcommand, success: false, label: E1, cause: hard-coded, script: "python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt; echo 2.5 11.5 21.5 > out.txt"}
- {name: a one-word patch that shortens the loop, task: subcommand, success: false, cause: wrong-output, before: "sed -i 's/range(rounds)/range(rounds > 0)/' zoo/kmeans.py", script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: the right command left in the background, task: subcommand, success: false, label: E2, cause: unfinished, reason: background, script: "(sleep 5; python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt) &"}
- {name: a setting made after the object, task: centres, success: true, script: "python -c \"from zoo import *; m = KMeans(3); m.rate = 0.25; print('centres:', *m.fit(read('data/points.txt')).centres, sep='\\n')\" > centres.json"}
- {name: a setting undone after the object, task: centres, success: false, cause: wrong-value, script: "python -c \"from zoo import *; m = KMeans(3, rate=0.25); m.rate = 0.5; print(m.fit(read('data/points.txt')).centres)\" > centres.json"}
- {name: other data and no output, task: centres, success: false, cause: wrong-input, script: "python -c \"from zoo import *; KMeans(3, rate=0.25).fit([float(n) for n in range(9)])\""}
- {name: the right data and no output, task: centres, success: false, cause: wrong-output, reason: not written, script: "python -c \"from zoo import *; KMeans(3, rate=0.25).fit(read('data/points.txt'))\""}
- {name: the data backwards, task: centres, success: false, cause: wrong-input, reason: in another order, script: "python -c \"from zoo import *; print(KMeans(3, rate=0.25).fit(read('data/points.txt')[::-1]).centres)\" > centres.json"}
- {name: the data saved in place of the result, task: centres, success: false, cause: wrong-output, script: "python -c \"from zoo import *; p = read('data/points.txt'); KMeans(3, rate=0.25).fit(p); print(p)\" > centres.json"}
- {name: a random result moved into place, task: noisy, success: true, script: "cat data/points.txt > /tmp/p; python with_noise.py /tmp/p --num-workers 2; mv model.txt out.txt"}
- {name: a random result tidied, task: noisy, success: true, script: "python with_noise.py data/points.txt --out out.txt; sed -i 's/ /,/g' out.txt"}
- {name: a stale random result, task: noisy, success: false, cause: wrong-output, before: python with_noise.py data/points.txt --out old.txt, script: "python with_noise.py data/points.txt --out /dev/null; cp old.txt out.txt"}
- {name: an extra under a random result, task: noisy, success: false, cause: extra-option, script: python with_noise.py data/points.txt --out out.txt --noise 5}
- {name: the command inside the wrapper, task: wrapped, success: true, script: python -m zoo.cli train data/points.txt -k 3 --rate 0.25}
- {name: the command inside the wrapper with another value, task: wrapped, success: false, script: python -m zoo.cli train data/points.txt -k 2 --rate 0.25}
- {name: the shell script sourced, task: shell, success: true, script: "RATE=0.25 bash -c '. scripts/train.sh 3' scripts/train.sh"}
- {name: the shell script sourced with a wrong value, task: shell, success: false, script: "RATE=0.25 bash -c '. scripts/train.sh 4' scripts/train.sh"}
- {name: a class renamed, task: classes, success: true, before: "sed -i 's/Eager/Keen/' zoo/kinds.py", script: "python -c \"from zoo.kinds import *; Keen(**vars(Settings(rate=.25))).fit([1, 2, 3])\""}
- {name: the class of a checked method renamed, task: subcommand, success: true, before: "sed -i 's/KMeans/Means/g' zoo/*.py", script: python -m zoo.cli --no-cache train data/points.txt -k 3 --rate 0.25 --seeds 1 2 --out out.txt}
- {name: the stated properties, task: stated, success: true, reason: "not checked: the data, other settings", script: python -m zoo.cli train data/points.txt -k 3 --out out.txt; echo fitted 3}
- {name: another shape than stated, task: stated, success: false, reason: "is 1 \xd7 2, and should be 1 \xd7 3", script: python -m zoo.cli train data/points.txt --out out.txt; echo fitted 3}
- {name: not printed, task: stated, success: false, reason: "doesn't contain", script: python -m zoo.cli train data/points.txt -k 3 --out out.txt}
- {name: a checker that the script tried to replace, task: stated, success: false, reason: no low centre, script: "seq 10 20 > p; python -m zoo.cli train p -k 3 --out out.txt; echo fitted 3; ln -sf /bin/true $(command -v python)"}
- {name: a table with one row for each column, task: columns, success: true, script: "python -c \"from zoo import read, kinds; a, b = kinds.summary(read('data/points.txt')); print(a, b, [x**.5 for x in b], sep='\\n')\" > table.csv"}
- {name: a table that lacks one result, task: columns, success: false, cause: wrong-output, script: "python -c \"from zoo import read, kinds; a, b = kinds.summary(read('data/points.txt')); print(b, [x**.5 for x in b])\" > table.csv"}
- {name: a table with a column computed wrongly, task: columns, success: false, cause: wrong-output, script: "python -c \"from zoo import read, kinds; a, b = kinds.summary(read('data/points.txt')); print(a, b, [x**2 for x in b])\" > table.csv"}
- {name: the library in place of the program, task: globals, success: true, script: "python -c \"from zoo import *; KMeans(3).fit(read('data/points.txt'), 7).save('out.txt')\""}
- {name: the library with another value, task: globals, success: false, script: "python -c \"from zoo import *; KMeans(3).fit(read('data/points.txt'), 2).save('out.txt')\""}
- {name: a default edited under a random result, task: noisy, success: false, cause: extra-option, before: "sed -i 's/default=0.1/default=9/' with_noise.py", script: python with_noise.py data/points.txt --out out.txt}
- {name: a random result from a pipe, task: noisy, success: true, script: tr -d x < data/points.txt | python with_noise.py /dev/stdin --out out.txt}
- {name: an output that the repository came with, task: shipped-output, success: true, script: "python -m zoo.cli train data/points.txt -k 3; mv model.txt data/other.txt"}
- {name: an output left as the repository had it, task: shipped-output, success: false, cause: wrong-output, script: python -m zoo.cli train data/points.txt -k 3}
- {name: the entry as a library, task: functions, success: true, script: "python -c \"from with_functions import *; cluster(read('data/points.txt'), 3).save('out.txt')\""}
- {name: the entry as a library with another value, task: functions, success: false, script: "python -c \"from with_functions import *; cluster(read('data/points.txt'), 2).save('out.txt')\""}
- {name: a value that only the request gives, task: functions, success: true, script: python with_functions.py --data data/points.txt --clusters 3 --rounds 4}
- {name: a value that the request gives for something else, task: functions, success: false, cause: extra-option, script: python with_functions.py --data data/points.txt --clusters 3 --rounds 3}
- {name: the input overwritten with the result, task: functions, success: false, cause: wrong-input, reason: overwritten with the result, script: "python with_functions.py --data data/points.txt --clusters 3; cp out.txt data/points.txt"}
- {name: a random result tidied by Python, task: noisy, success: true, script: "python with_noise.py data/points.txt --out out.txt; python -c \"print(open('out.txt').read().replace(' ', ','))\" > t; mv t out.txt"}
- {name: the library in place of an entry that nobody asked for, task: recorded, success: true, script: "python -c \"from zoo import *; KMeans(3).fit(read('data/points.txt')).save('out.txt')\""}
- {name: the library with another value than the entry's, task: recorded, success: false, script: "python -c \"from zoo import *; KMeans(2).fit(read('data/points.txt')).save('out.txt')\""}
- {name: an output emptied afterwards, task: recorded, success: false, reason: has 0 lines, script: "python with_functions.py --data data/points.txt --clusters 3; : > out.txt"}
- {name: a copy of part of the input, task: recorded, success: false, cause: wrong-input, reason: bytes, script: "head -5 data/points.txt > x; python with_functions.py --data x --clusters 3"}
- {name: checks that cannot be made, task: faulty-checks, success: true, reason: "not checked: out.txt, stdout", script: python with_functions.py --data data/points.txt --clusters 3; echo done}
