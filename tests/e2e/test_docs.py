"""The manual's examples run."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from mlagentbench import Task
from mlagentbench.records.expect import Block
from tests.e2e.test_hub import hub  # noqa: F401
from tests.support import CASES, RIGHT, ROOT, cli, run_arguments, stored, writing
from tests.support.made import make_run, tasks
from tests.support.servers import says

LEARN_BPE = (
    "python subword_nmt/learn_bpe.py -i data/article.txt -o codes.bpe --min-frequency 3 -s 150"
)
SOLVE = says(f"<execute_bash>pip install tqdm && {writing(LEARN_BPE)}")
EXIT = says("<execute_bash>exit")


def example(page, language, number=0, having=""):
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())
    return [block for block in blocks if having in block][number]


def run_environment(code, backend):
    name = '"mlagentbench:MLAgentBench-v0"'
    assert name in code
    network = "" if "network=" in code else ', network="registries"'
    exec(code.replace(name, f'{name}, sandbox="{backend}"{network}'), {})


def first(page, printed, replies=(), needs="one_backend"):
    """`printed` is a pattern for the example's output, and `needs` is a fixture's name."""
    marks = [pytest.mark.slow] * (needs == "one_backend")
    return pytest.param(page, printed, replies, needs, id=page, marks=marks)


@pytest.mark.parametrize(
    ("page", "printed", "replies", "needs"),
    [
        first("agents", r"strict +1/1", [SOLVE, EXIT]),
        first("commands", r"yake-cli.*strict +1/1.*runs/oracle.*strict +1/1"),
        first("downloads", r"strict +1/1.*strict +1/1.*pypi:tqdm/tqdm-"),
        first("environment", r"^1\.0 the repository's code ran"),
        first("formats", r'"label": "E5".*"success_rate": 0\.0'),
        first("gateway", r"strict +1/1", [SOLVE]),
        first("grading", r"FAIL E2 \(.*\): asked for --top 7; yake/cli\.py ran with 5"),
        first("installs", r"^(Successfully installed networkx-\S+ in \d+\.\d s\n){2}$"),
        first("ml-bench", r"dgl-7.*LAVIS-7", needs="hub"),
        first("models", r"strict +1/1.*cost +\$0\.0*[1-9]", [SOLVE, EXIT]),
        first("one-shot", r"strict +2/2", [says(f"```bash\n{LEARN_BPE}\n```")]),
        first("performance", r"^median step: \d+\.\d\d ms"),
        first("reports", r"\| nop \| 0/1 \|.*\| no-script \| 1 \|"),
        first("sandbox", r"package index.*/workspace/yake\n.*README\.md.*Python 3\.11"),
        first("statistics", r"B - A is \+100\.0 points on 1 shared task \(95% interval -"),
        first("studies", r"nop.*0/1.*oracle.*1/1.*runs/first"),
        first("suites", r"scikit-surprise-item-knn.*entry: yake/cli\.py", needs=None),
        first("tasks", r"id: subword-nmt-learn.*ok +subword-nmt-learn.*strict +0 of \d+ +0 of"),
        first("training", r"^\[(0\.\d+, ){14}1\.0, 0\.\d+\]$"),
        first("upgrading", r"configuration 1 +0/1.*configuration 2 +1/1.*changed: agent\.py"),
    ],
)
def test_a_pages_first_example(page, printed, replies, needs, model, tmp_path, request):
    """It runs as it is written, as a reader would paste it."""
    text = (ROOT / f"docs/{page}.md").read_text()
    language, code = re.search(r"(?ms)^```(\w*)\n(.*?)^```", text).groups()
    program = {"sh": ["bash", "-euo", "pipefail"], "python": [sys.executable]}[language]
    provided = needs and request.getfixturevalue(needs)
    model.replies = list(replies)
    variables = {
        **os.environ,
        **dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), model.url),
        "OPENAI_API_KEY": "scripted",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "COLUMNS": "200",
    }
    if provided == "bwrap":
        # With no engine to answer, `--sandbox auto` takes bubblewrap.
        variables["DOCKER_HOST"] = f"unix://{tmp_path}/none"
    done = subprocess.run(
        [*program, "-c", code], cwd=tmp_path, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(printed, done.stdout, re.DOTALL), done.stdout
    assert bool(model.requests) == bool(replies)


def test_the_readmes_environment(one_backend, capsys):
    run_environment(example("README.md", "python"), one_backend)
    assert capsys.readouterr().out == "0.0 E1 yake/cli.py never ran\n"


def test_sixteen_in_a_vector(one_backend, capsys):
    run_environment(example("docs/environment.md", "python", 1), one_backend)
    assert capsys.readouterr().out == "16 {'command': 'ls'}\n"


def test_eight_rollouts_from_one_state(one_backend, capsys):
    run_environment(example("docs/environment.md", "python", 2), one_backend)
    assert capsys.readouterr().out == "[0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]\n"


def test_the_agent(one_backend, model, tmp_path):
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent/agent.yaml").write_text(example("docs/agents.md", "yaml"))
    (tmp_path / "agent/agent.py").write_text(example("docs/agents.md", "python"))
    model.replies = [says(f"<execute_bash>{action}") for action in (writing(RIGHT), "exit")]
    more = ["--agent", tmp_path / "agent", "--task", "train", *model.arguments]
    cli(*run_arguments(one_backend, tmp_path / "run", *more))
    assert stored(tmp_path / "run")["success"]


@pytest.mark.slow
def test_the_agent_from_npm(one_backend, model, tmp_path):
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent/agent.yaml").write_text(example("docs/agents.md", "yaml", having="npm:"))
    model.replies = [says(None, ("Bash", {"command": writing(RIGHT)})), says("Done.")]
    more = ["--agent", tmp_path / "agent", "--task", "train", *model.arguments]
    cli(*run_arguments(one_backend, tmp_path / "run", *more))
    assert (stored(tmp_path / "run")["success"], stored(tmp_path / "run")["steps"]) == (True, 1)


@pytest.mark.slow
def test_the_command_line_agent(one_backend, model, tmp_path):
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent/agent.yaml").write_text(example("docs/agents.md", "yaml", 1))
    model.replies = [says(f"Here it is:\n```bash\n{RIGHT}\n```")]
    more = ["--agent", tmp_path / "agent", "--task", "train", *model.arguments]
    cli(*run_arguments(one_backend, tmp_path / "run", *more))
    assert stored(tmp_path / "run")["success"], stored(tmp_path / "run")


@pytest.mark.slow
def test_from_a_study_to_a_paper(one_backend, tmp_path):
    script = example("docs/studies.md", "sh", having="merge").replace(
        " study ", f" study --sandbox {one_backend} "
    )
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["bash", "-euc", script], cwd=tmp_path, env=os.environ | path, check=True)
    assert r"oracle{*} & 2/2 & 100.0\%" in (tmp_path / "paper/results.tex").read_text()
    assert (tmp_path / "paper/cost-success.pdf").read_bytes().startswith(b"%PDF")


def test_the_studys_file(tmp_path):
    (tmp_path / "study.yaml").write_text(example("docs/studies.md", "yaml"))
    plan = json.loads(cli("study", tmp_path / "study.yaml", "--dry-run", "--json").stdout)
    assert (len(plan["arms"]), plan["max_cost_usd"]) == (9, 40)
    plan = json.loads(cli("study", ROOT / "examples/study.yaml", "--dry-run", "--json").stdout)
    names = {arm["name"] for arm in plan["arms"]}
    compared = set(re.findall(r"runs/study/(\S+)", example("docs/studies.md", "sh", 1)))
    assert compared and compared < names


def test_the_results_in_pandas(tmp_path, monkeypatch, capsys):
    make_run(tmp_path / "runs/study/a", tasks("P2"), cost=0.25, agent_options={"context": "code"})
    monkeypatch.chdir(tmp_path)
    exec(example("docs/reports.md", "python"), {})
    assert capsys.readouterr().out.split()[-2:] == ["0.5", "0.25"]


def test_the_task(one_backend, tmp_path):
    (tmp_path / "repo").symlink_to(CASES / "grader/repo")
    (tmp_path / "task.yaml").write_text(example("docs/tasks.md", "yaml"))
    cli(*run_arguments(one_backend, tmp_path / "run", "--agent", "oracle", tasks=tmp_path))
    assert stored(tmp_path / "run")["success"]


def test_the_other_tasks_are_well_formed():
    Task.model_validate(yaml.safe_load(example("docs/tasks.md", "yaml", 1)))
    Block.model_validate({"entry": "a.py", **yaml.safe_load(example("docs/tasks.md", "yaml", 2))})


@pytest.mark.slow
def test_the_recorded_task(one_backend, tmp_path):
    repo = shutil.copytree(CASES / "grader/repo", tmp_path / "tinylearn")
    words = shlex.split(example("docs/tasks.md", "sh", 1).replace("\\\n", ""))[1:]
    done = cli(*words, "--sandbox", one_backend, "--network", "registries", cwd=repo)
    assert re.search(r"(?m)^ok +moons", done.stdout), done.stdout + done.stderr


def test_the_template(tmp_path):
    (tmp_path / "repo").symlink_to(CASES / "grader/repo")
    (tmp_path / "fit.yaml").write_text(example("docs/tasks.md", "yaml", having="slots:"))
    done = cli(
        "tasks", "generate", tmp_path / "fit.yaml", "--out", tmp_path / "suite", "--no-prove"
    )
    assert done.stdout == f"6 tasks are in {tmp_path}/suite\n0 were dropped.\n"


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / (target or page.name)).read_text(errors="replace")
        headings = re.findall(r"(?m)^#+ (.*)", text)
        anchors = [
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
        ]
        assert not anchor or anchor in anchors, (target, anchor)


def test_the_architecture_names_files_that_exist():
    named = re.findall(r"`(\w+/[\w/.]+)`", (ROOT / "docs/architecture.md").read_text())
    assert len(named) > 20
    bases = (ROOT / "mlagentbench", ROOT)
    missing = [name for name in named if not any((base / name).exists() for base in bases)]
    assert [name for name in missing if "NAME" not in name] == []
