"""The manual's examples run."""

import json
import re

import pytest

from tests.support import CASES, RIGHT, ROOT, cli, run_arguments, stored, writing
from tests.support.made import make_run, tasks
from tests.support.servers import says


def example(page, language, number=0):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())[number]


def test_the_readmes_environment(one_backend, capsys):
    keywords = f'tasks="starter", sandbox="{one_backend}", network="registries"'
    exec(example("README.md", "python").replace('tasks="starter"', keywords), {})
    assert capsys.readouterr().out == "0.0 E1 yake/cli.py never ran\n"


def test_sixteen_in_a_vector(one_backend, capsys):
    keywords = f'tasks="starter", sandbox="{one_backend}", network="registries"'
    exec(example("docs/environment.md", "python").replace('tasks="starter"', keywords), {})
    assert capsys.readouterr().out == "16 {'command': 'ls'}\n"


def test_eight_rollouts_from_one_state(one_backend, capsys):
    keywords = f'tasks="starter", sandbox="{one_backend}", network="registries"'
    exec(example("docs/environment.md", "python", 1).replace('tasks="starter"', keywords), {})
    assert capsys.readouterr().out == "[0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]\n"


def test_the_agent(one_backend, model, tmp_path):
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent/agent.yaml").write_text(example("docs/agents.md", "yaml"))
    (tmp_path / "agent/agent.py").write_text(example("docs/agents.md", "python"))
    model.replies = [says(f"<execute_bash>{action}") for action in (writing(RIGHT), "exit")]
    more = ["--agent", tmp_path / "agent", "--task", "train", *model.arguments]
    cli(*run_arguments(one_backend, tmp_path / "run", *more))
    assert stored(tmp_path / "run")["success"]


def test_the_gateways_client(one_backend, model, tmp_path):
    (tmp_path / "mine.py").write_text(example("docs/models.md", "python"))
    model.replies = [says(f"<execute_bash>{writing(RIGHT)}")]
    more = ["--agent", f"{tmp_path}/mine.py:run", "--task", "train", *model.arguments]
    cli(*run_arguments(one_backend, tmp_path / "run", *more))
    assert stored(tmp_path / "run")["success"]


@pytest.mark.slow
def test_the_command_line_agent(one_backend, model, tmp_path):
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent/agent.yaml").write_text(example("docs/agents.md", "yaml", 1))
    model.replies = [says(f"Here it is:\n```bash\n{RIGHT}\n```")]
    more = ["--agent", tmp_path / "agent", "--task", "train", *model.arguments]
    cli(*run_arguments(one_backend, tmp_path / "run", *more))
    assert stored(tmp_path / "run")["success"], stored(tmp_path / "run")


def test_the_studys_file(tmp_path):
    (tmp_path / "study.yaml").write_text(example("docs/studies.md", "yaml"))
    plan = json.loads(cli("study", tmp_path / "study.yaml", "--dry-run", "--json").stdout)
    assert (len(plan["arms"]), plan["max_cost_usd"]) == (9, 40)
    plan = json.loads(cli("study", ROOT / "examples/study.yaml", "--dry-run", "--json").stdout)
    names = {arm["name"] for arm in plan["arms"]}
    assert set(re.findall(r"runs/study/(\S+)", example("docs/studies.md", "sh"))) < names


def test_the_results_in_pandas(tmp_path, monkeypatch, capsys):
    make_run(tmp_path / "runs/study/a", tasks("P2"), cost=0.25)
    monkeypatch.chdir(tmp_path)
    exec(example("docs/studies.md", "python"), {})
    assert capsys.readouterr().out.split()[-2:] == ["0.5", "0.25"]


def test_the_task(one_backend, tmp_path):
    (tmp_path / "repo").symlink_to(CASES / "grader/repo")
    (tmp_path / "task.yaml").write_text(example("docs/tasks.md", "yaml"))
    cli(*run_arguments(one_backend, tmp_path / "run", "--agent", "oracle", tasks=tmp_path))
    assert stored(tmp_path / "run")["success"]


def test_the_template(tmp_path):
    (tmp_path / "repo").symlink_to(CASES / "grader/repo")
    (tmp_path / "fit.yaml").write_text(example("docs/tasks.md", "yaml", 1))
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
    assert [name for name in named if not (ROOT / "mlagentbench" / name).exists()] == []
