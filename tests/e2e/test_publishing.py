"""What is done with a finished study: other prices, data frames, tests of many pairs, and files."""

import csv
import json
import re

import pandas
import pytest
import yaml

from mlagentbench import InputError, load_results
from mlagentbench.host.cache import folder_hashes
from mlagentbench.models.redact import scrub_file
from mlagentbench.report.charts import _looks
from mlagentbench.report.statistics import holm
from mlagentbench.report.summary import summarise
from mlagentbench.runs.reader import load_runs
from tests.e2e.test_report import HOSTILE
from tests.support import TINY, cli, make_agent, reported, run_arguments, stored
from tests.support.made import make_run, tasks
from tests.support.servers import says

pytestmark = pytest.mark.slow

TWICE = """KEY = "sk-0123456789abcdefghij"
def run(episode):
    for text in "ab":
        episode.chat([{"role": "user", "content": text}])
    episode.note("plan", {"length": 2})
"""


def answered(tokens, name="m-0613"):
    reply = says("hi", usage={"prompt_tokens": tokens, "completion_tokens": 0})
    reply.body |= {"model": name, "system_fingerprint": "fp_1"}
    return reply


@pytest.fixture
def twice(one_backend, model, tmp_path):
    agent = make_agent(tmp_path / "agent", TWICE, "options: {style: {short: true}}")
    more = ["--agent", agent, "--task", "train", "--model", "m"]
    return lambda *own, url=model.url: cli(
        *run_arguments(one_backend, agent / "run", *more, "--base-url", url, *own)
    )


def test_a_run_is_repriced_call_by_call_and_left_as_it_is(twice, model, tmp_path):
    model.replies = [answered(150_000), answered(250_000)]
    assert json.loads(twice("--json").stdout)["runs"][0]["total_cost_usd"] is None
    with ((run := tmp_path / "agent/run") / "spending.log").open("a") as log:
        log.write(" 0.75\n")
    before = folder_hashes(run)
    [flat] = reported(run, "--reprice", "m=2,10")
    assert (flat["total_cost_usd"], flat["cost_per_episode_usd"], flat["not_repriced_usd"]) == (
        0.8,
        0.8,
        0.75,
    )
    assert "$0.7500 with no stored tokens" in " ".join(
        cli("report", run, "--reprice", "2,10").stdout.split()
    )
    [row] = load_results(run, reprice="gemini/gemini-2.5-pro")
    assert row["cost_usd"] == pytest.approx(0.15 * 1.25 + 0.25 * 2.5)
    assert [load_results(run, reprice=p)[0]["cost_usd"] for p in ((2, 10), {"m": [2, 10]})] == [
        0.8
    ] * 2
    assert folder_hashes(run) == before
    with pytest.raises(InputError, match="Choose from: m"):
        load_results(run, reprice="other=1,1")


def test_a_new_address_or_price_resumes_and_is_recorded(twice, model, tmp_path):
    model.replies = [answered(1000)]
    twice("--price", "1,1")
    done = twice(
        "--price", "2,2", "--repeats", "2", url=model.url.replace("127.0.0.1", "localhost")
    )
    assert done.returncode == 0, done.stderr
    changes = reported(tmp_path / "agent/run")[0]["configurations"][1]["changes"]
    assert changes == ["the server's address has changed", "the price was 1,1, and is now 2,2"]


def test_a_new_price_under_a_cost_limit_needs_the_flag(twice, model):
    model.replies = [answered(1000)]
    twice("--price", "1,1", "--max-cost", "1")
    assert "moves the cost limit" in twice("--price", "2,2", "--max-cost", "1").stderr
    assert twice("--price", "2,2", "--max-cost", "1", "--allow-changes").returncode == 0


def test_a_run_says_what_served_it_and_keeps_its_agent(twice, model, tmp_path):
    model.replies = [answered(1000), answered(1000, "m-1106")]
    done, run = twice(), tmp_path / "agent/run"
    assert stored(run)["served_by"] == ["m-0613 fp_1", "m-1106 fp_1"]
    assert "has changed" in done.stderr and "was not always the same" in done.stdout
    [kept] = run.glob("source/agent-*/agent.py")
    assert kept.read_text().endswith(TWICE.replace("sk-0123456789abcdefghij", "[hidden]"))
    (tmp_path / "agent/prompts.json").write_text("{}")
    assert "data files have changed" in twice().stderr
    assert len(list(run.glob("source/agent-*/prompts.json"))) == 1


@pytest.mark.parametrize(
    "line",
    [
        'api_key = "SECRET"',
        "  model_args: {api_key: SECRET, top_k: 5}",
        'os.environ["MY_TOKEN"] = "SECRET"',
        "export DB_PASSWORD=SECRET",
        "url: https://me:SECRET@host/v1",
        '{"Authorization": "Bearer SECRET"}',
        'Client(apiKey="SECRET")',
        "password: two words SECRET",
        'getenv("API_KEY", "SECRET")',
    ],
)
def test_a_stored_file_loses_its_secrets(line):
    assert "hunter2x9" not in scrub_file(line.replace("SECRET", "hunter2x9"), {})


def test_a_stored_file_keeps_its_code():
    code = (
        'key = os.environ["API_KEY"]\nmax_tokens: 100000\nsorted(rows, key=length)\ntoken=$TOKEN\n'
    )
    code += '{"a": gateway.key, "content-type": "json"}'
    assert scrub_file(code, {}) == code


def test_an_ablation_is_one_groupby(one_backend, model, tmp_path):
    model.replies = [answered(1000)]
    make_agent(tmp_path / "agent", TWICE, "options: {style: short}")
    grid = {"agent_options.style": ["short", "long"], "model_args.temperature": [0, 1]}
    study = {
        "agents": ["agent", "nop"],
        "model": "m",
        "base_url": model.url,
        "seed": 3,
        "out": "out",
    }
    study |= {"tasks": str(TINY), "task": "train", "sandbox": one_backend, "network": "none"}
    study["agents"][0] = {"agent": "agent", "grid": grid, "model_args": {"api_key": "hunter2x9"}}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    cli("study", tmp_path / "study.yaml")
    frame = pandas.DataFrame(load_results(tmp_path / "out"))
    assert (
        frame.groupby([*grid, "seed", "notes.plan.length", "cause"]).score.count().tolist()
        == [1] * 4
    )
    cli("report", tmp_path / "out", "--csv", tmp_path / "all.csv")
    assert next(csv.reader((tmp_path / "all.csv").read_text().splitlines())) == list(frame.columns)
    kept = next(tmp_path.glob("out/nop/source/study-*.yaml")).read_text()
    assert "agent_options.style" in kept and "hunter2x9" not in kept


def test_holms_correction():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_compare_takes_many_runs_and_gives_the_difference_in_cost(tmp_path):
    a = make_run(tmp_path / "a", tasks("2" * 8), cost=0.5)
    b = make_run(tmp_path / "b", tasks("P" * 8), cost=0.25)
    make_run(tmp_path / "c", tasks("P" * 4 + "2" * 4), cost=None)
    make_run(tmp_path / "d", {"x-1": "P"})
    file = b / "episodes/t-0/1/result.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"cost_usd": 1.05}))
    found = json.loads(cli("compare", tmp_path, "--json").stdout)
    assert [pair["adjusted_p_value"] for pair in found["pairs"]] == pytest.approx(
        [3 / 128, 0.25, 0.25]
    )
    assert (len(found["left_out"]), found["pairs"][1]["cost_interval"]) == (3, None)
    two = json.loads(cli("compare", a, b, "--json").stdout)
    assert (two["cost_difference_usd"], *two["cost_interval"]) == pytest.approx(
        (-0.15, -0.38646, 0.08646), abs=1e-5
    )
    assert "for 2 tests" in cli("compare", tmp_path, "--against-first").stdout
    assert cli("compare", a).returncode == 2


def test_tables_and_charts_for_a_paper(tmp_path):
    make_run(tmp_path / "a", tasks("PP2"), agent=f"a_b|c--d 100% {HOSTILE}\nnext", cost=0.5)
    files = ["--latex", tmp_path / "t.tex", "--markdown", tmp_path / "t.md", "--pdf", tmp_path]
    assert cli("report", tmp_path / "a", "--by", "repo", "--by", "cause", *files).returncode == 0
    latex, markdown = ((tmp_path / name).read_text() for name in ("t.tex", "t.md"))
    assert r"a\_b\textbar{}c-{}-d 100\% =1+1 {[}bold red{]}" in latex and latex.isascii()
    assert r"& 2/3 & 66.7\% (20.8--93.9) & \$0.5000 & \$0.7500 & 1.0 \\" in latex
    assert latex.count(r"\begin{tabular}") == 3
    head, _, row = markdown.splitlines()[:3]
    assert len(re.findall(r"(?<!\\)\|", row)) == head.count("|") and r"\<b\>" in row
    assert "| wrong-value | 1 |" in markdown
    chart = (tmp_path / "cost-success.pdf").read_bytes()
    assert chart.startswith(b"%PDF") and b"/Type3" not in chart and b"/URI" not in chart


def test_arms_that_differ_in_one_setting_look_different(tmp_path):
    for number in range(9):
        make_run(tmp_path / str(number), tasks("P"), agent="a", model_args={"top_k": number})
    assert len(set(_looks(summarise(load_runs([tmp_path]))))) == 9


def test_the_page_names_no_server(tmp_path):
    for host in ("10.1.2.3", "gpu-node7"):
        url = f"http://{host}:8000/v1"
        folder = tmp_path / f"a-base_url=http_{host}_8000_v1"
        make_run(
            folder, tasks("P!"), agent="a", base_url=url, allow_hosts=("db.corp.internal:5432",)
        )
        file = folder / "episodes/t-1/1/result.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | {"error": f"can't reach {url}"}))
    cli("report", tmp_path, "--html", tmp_path / "page.html")
    assert not re.findall(
        r"10\.1\.2\.3|gpu-node7|corp\.internal", (tmp_path / "page.html").read_text()
    )
