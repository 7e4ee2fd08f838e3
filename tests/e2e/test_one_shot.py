from pathlib import Path

import pytest
import yaml
from tokenizers import Tokenizer, models, pre_tokenizers

from mlagentbench.authoring.export import LeakFilter, from_tasks
from mlagentbench.models.model import count_tokens
from mlagentbench.tasks.sources import Checkouts
from mlagentbench.tasks.suite import load_suite
from tests.support import RIGHT, TINY, cli, own_suite, reported, run_arguments, stored
from tests.support.servers import fails, says

PASSAGE = "A passage that only the task has."
LIBRARY = 'from tinylearn import *\nClassifier(lr=0.05, l2=0.01).fit(load("moons"), epochs=7)'


def edited(folder, files=None, **fields):
    """The tiny suite, with more files in its repository and more fields in each task."""
    suite = own_suite(folder)
    suite.write_text(yaml.safe_dump([task | fields for task in yaml.safe_load(TINY.read_text())]))
    for name, text in (files or {}).items():
        (folder / "repo" / name).parent.mkdir(exist_ok=True)
        (folder / "repo" / name).write_text(text)
    return suite


def prompt(suite, **options):
    return prompt_for(load_suite(suite).get("train"), Checkouts(), **options)


def prompt_for(task, checkouts, **options):
    [example] = from_tasks([task], options, checkouts, LeakFilter([], "all"))
    return example["messages"][0]["content"]


def bytes_read():
    return int(Path("/proc/thread-self/io").read_text().split()[1])


@pytest.fixture
def play(one_backend, model, tmp_path):
    def play(*more, tasks=TINY, out="run"):
        arguments = ["--agent", "one-shot", "--workers", 1, *model.arguments, *more]
        done = cli(*run_arguments(one_backend, tmp_path / out, *arguments, tasks=tasks))
        assert done.returncode == 0, done.stderr
        return tmp_path / out

    return play


def test_five_samples_give_the_papers_metrics(play, model):
    def answer(asked):
        if "In Python" in asked["messages"][0]["content"]:
            return says(
                f"```python\n{LIBRARY}\n```" if asked["seed"] == 1 else "```\nimport (\n```"
            )
        whole = f"{RIGHT} --batch-size 32"
        return says(
            ["", "python tarin.py --dataset moons", RIGHT, whole, f"echo {whole}"][
                asked["seed"] - 1
            ]
        )

    model.replies = [answer]
    run = play("--task", "train", "--task", "library", "--repeats", 5, "--seed", 1)
    results = [stored(run, attempt=attempt) for attempt in range(1, 6)]
    assert [result["label"] for result in results] == ["E1", "E2", None, None, "E1"]
    assert [r["protocols"]["paper_llm"] for r in results] == [False, False, False, True, True]
    assert [result["parameters"]["hit"] for result in results] == [0, 1, 4, 5, 5]
    assert stored(run, "library", attempt=2)["label"] == "E4"
    [summary] = reported(run)
    kinds = {
        kind: part["passes"]["paper_llm"]["2"]
        for kind, part in summary["breakdowns"]["type"].items()
    }
    assert (kinds["bash"]["first_k"], kinds["bash"]["pass_at_k"]) == (0, pytest.approx(0.7))
    assert (kinds["python"]["first_k"], kinds["python"]["pass_at_k"]) == (1, pytest.approx(0.4))
    precision = summary["parameter_hit_precision"]
    assert (precision["per_parameter"], precision["per_generation"]) == pytest.approx(
        (19 / 45, 0.4)
    )
    assert len(model.requests) == 10
    assert "70.0% (first k: 0.0%)" in cli("report", run).stdout


@pytest.mark.slow_in_containers
def test_a_set_up_runs_once_and_each_sample_has_a_new_copy(backend, model, tmp_path):
    suite = edited(
        tmp_path / "suite", setup=f"cat /proc/sys/kernel/random/uuid >/made # {tmp_path}"
    )
    model.replies = [says(f"```bash\nset -e; cat /made; mkdir /used\n{RIGHT}\n```")]
    logs = []
    for out in (tmp_path / "first", tmp_path / "second"):
        more = ["--agent", "one-shot", "--task", "train", "--task", "derived", "--repeats", 2]
        cli(*run_arguments(backend, out, *more, *model.arguments, tasks=suite))
        assert stored(out, attempt=1)["success"] and stored(out, attempt=2)["success"]
        logs += [log.read_text().split()[0] for log in out.glob("episodes/*/*/grade.log")]
    assert (len(logs), len(set(logs)), len(logs[0])) == (8, 1, 36)


def test_only_the_oracle_context_sees_the_passage(play, model, tmp_path):
    suite, model.replies = edited(tmp_path / "suite", oracle=PASSAGE), [says("")]
    for context in ("oracle", "readme", "retrieval", "code"):
        run = play("--task", "train", "--context", context, tasks=suite, out=context)
        [sent] = model.requests[-1]["messages"]
        assert (PASSAGE in sent["content"]) == (context == "oracle")
        assert ("Logistic regression" in sent["content"]) == (context != "oracle")
        assert ("class Classifier" in sent["content"]) == (context == "code")
        assert "--lr 0.003" not in sent["content"]
        assert stored(run)["privileges"] == ["passage"] * (context == "oracle")
        assert sent["content"] == prompt(suite, context=context)


def test_retrieval_gives_the_best_ten_sentences_of_any_readme(tmp_path):
    sentences = [f"Filler number {number} says little." for number in range(60)]
    sentences[32] = "For the moons data, set the epochs, learning rate and batch size, and save it."
    suite = edited(
        tmp_path / "suite", {"README.md": "Logistic.", "docs/README.md": " ".join(sentences)}
    )
    shown = prompt(suite, context="retrieval")
    assert (sentences[32] in shown, shown.count("Filler"), "Logistic" in shown) == (True, 9, False)


@pytest.mark.parametrize("filler", ["plain words ", "模型训练数据", "\U0001f9ea"], ids=ascii)
def test_the_cut_is_by_tokens_and_is_recorded(play, model, tmp_path, filler):
    suite, model.replies = edited(tmp_path / "suite", {"README.md": filler * 5000}), [says("")]
    run = play("--task", "train", "--agent-option", "context_window=1000", tasks=suite)
    sent, cut = model.requests[0]["messages"][0]["content"], stored(run)["notes"]["context"]
    assert 675 <= count_tokens(sent) == cut["prompt_tokens"] <= 1000 - 250 - 64
    assert (cut["cut"], cut["bytes"]) == (True, len(f"==> README.md <==\n{filler * 5000}".encode()))
    assert "Train on the moons data" in sent
    assert "1 context was cut to fit" in cli("report", run).stdout


def test_a_models_own_tokenizer_can_be_named(tmp_path):
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    suite = edited(tmp_path / "suite", {"README.md": "antidisestablishmentarianism " * 5000})
    assert len(prompt(suite, context_window=1000, tokenizer=str(tmp_path)).split()) == 686


def test_a_prompt_that_the_checkouts_refuses_is_shortened(play, model, tmp_path):
    def answer(asked):
        too_long = len(asked["messages"][0]["content"]) > 20_000
        return fails(400, "maximum context length exceeded") if too_long else says(RIGHT)

    suite, model.replies = edited(tmp_path / "suite", {"README.md": "words " * 20_000}), [answer]
    result = stored(play("--task", "train", tasks=suite))
    assert (result["success"], result["notes"]["context"]["refusals"]) == (True, 3)


def test_a_repository_of_25_million_tokens_is_not_loaded(tmp_path):
    suite = edited(tmp_path / "suite", {f"src/{n}.py": "x = f(y)\n" * 1_100_000 for n in range(4)})
    task, checkouts = load_suite(suite).get("train"), Checkouts()
    prompt_for(task, checkouts, context="readme")
    before = bytes_read()
    shown = prompt_for(task, checkouts, context="code")
    assert bytes_read() - before < 1_000_000
    assert shown.index("Logistic regression") < shown.index("x = f(y)")


def test_a_link_in_the_repository_is_not_followed(tmp_path):
    suite = edited(tmp_path / "suite")
    (tmp_path / "secret").write_text("the host's own")
    (suite.parent / "repo/README.txt").symlink_to(tmp_path / "secret")
    assert "the host's own" not in prompt(suite, context="code")


@pytest.mark.parametrize(
    ("context", "message"), [("retreival", "Did you mean 'retrieval'"), ("oracle", "no passage")]
)
def test_a_context_that_cannot_be_given_is_refused_at_no_cost(model, tmp_path, context, message):
    more = ["--agent", "one-shot", "--context", context, *model.arguments]
    done = cli(*run_arguments("auto", tmp_path, *more))
    assert (done.returncode, message in done.stderr, model.requests) == (2, True, [])
