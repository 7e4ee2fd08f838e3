"""What the Python API refuses, before any sandbox is needed."""

import functools
import subprocess
import sys
import typing

import pytest
import typer

import mlagentbench
from mlagentbench import InputError
from mlagentbench.agent.loader import load_agent
from mlagentbench.cli.main import app
from mlagentbench.runs.options import option_name
from mlagentbench.runs.plan import new_run_folder
from mlagentbench.tasks.sources import Checkouts
from tests.support import TINY, make_agent


@pytest.mark.parametrize(
    ("command", "name"), [("run", "run"), ("study", "run_study"), ("grade", "grade")]
)
def test_the_keywords_are_the_commands_options(command, name):
    parameters = typer.main.get_command(app).commands[command].params
    options = {option_name(parameter.opts[0].lstrip("-")) for parameter in parameters} - {"json"}
    hints = typing.get_type_hints(getattr(mlagentbench, name))
    [keywords] = typing.get_args(hints.pop("options"))
    assert {*hints, *typing.get_type_hints(keywords)} - {"return"} == options


@pytest.mark.parametrize(
    ("agent", "keywords", "message"),
    [
        ("orcale", {}, "Did you mean 'oracle'"),
        ("react", {}, "react needs a model.*the provider's key"),
        (3.5, {}, "is not an agent"),
        ("nop", {"worker": 2}, "Did you mean 'workers'"),
        ("nop", {"workers": 0}, "workers: Input should be greater"),
        ("nop", {"budget": -1}, "budget"),
        ("nop", {"task": "trian"}, "Did you mean 'train'"),
        ("nop", {"tasks": "no-such-suite"}, "is not a file, a folder or a suite"),
        ("nop", {"sandbox": "podman"}, "unknown sandbox"),
        ("nop", {"network": "all"}, "unknown network"),
        ("nop", {"executor": "rey"}, "Did you mean 'ray'"),
        ("nop", {"wrokers": None}, "Did you mean 'workers'"),
        ("nop", {"task": []}, "the list is empty"),
        ("nop", {"context": ""}, "has no option 'context'"),
        (
            print,
            {"agent_options": {"k": object()}},
            "agent_options: the type object can't be stored",
        ),
        (dict, {}, "would run nothing"),
        (lambda episode: (yield), {}, "would run nothing"),
        ("nop", {"price": "cheap"}, "dollars per million tokens"),
        ("nop", {"model_arg": ["temperature"]}, "KEY=VALUE"),
        ("nop", {"model_args": 5}, "KEY=VALUE"),
        ("nop", {"allow_host": "a", "allow_hosts": "b"}, "unknown key 'allow_host'"),
        ("nop", {"agent_option": {"style": 1}}, "has no option 'style'"),
    ],
)
def test_run_names_what_is_wrong_and_writes_nothing(tmp_path, agent, keywords, message):
    with pytest.raises(InputError, match=message):
        mlagentbench.run(agent, **{"tasks": TINY, "out": tmp_path / "run", **keywords})
    assert list(tmp_path.iterdir()) == []


def test_grade_and_run_study_name_what_is_wrong(tmp_path):
    (tmp_path / "study.yaml").write_text("agents: [nop]")
    for call, message in [
        (lambda: mlagentbench.grade("true", tasks=TINY), "name a task"),
        (lambda: mlagentbench.grade(b"true", task="train", tasks=TINY), "text or a Path"),
        (lambda: mlagentbench.grade(tmp_path / "run.sh", task="train", tasks=TINY), "No such file"),
        (lambda: mlagentbench.grade("true", task="train", tasks=TINY, sandox="bwrap"), "'sandbox'"),
        (lambda: mlagentbench.grade("true", task=["train"], tasks=TINY), "task: Input should be"),
        (lambda: mlagentbench.grade("true", task="train", tasks=[TINY]), "tasks: Input should be"),
        (lambda: mlagentbench.run_study({"agents": ["nop"]}), "the path of a YAML file"),
        (lambda: mlagentbench.run_study(tmp_path / "other.yaml"), "No such file"),
        (lambda: mlagentbench.run_study(tmp_path / "study.yaml", budgt=1), "Did you mean 'budget'"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_the_mirrors_default_is_the_commands(tmp_path, monkeypatch):
    monkeypatch.setenv("MLAGENTBENCH_REPO_MIRROR", str(tmp_path))
    with pytest.raises(InputError, match=f"{tmp_path} is not a git clone"):
        mlagentbench.run("nop", tasks=TINY, out=tmp_path / "run")


def test_an_agent_that_exits_as_it_is_imported_does_not_end_the_caller(tmp_path):
    with pytest.raises(InputError, match=r"importing agent\.py raised SystemExit: 4"):
        mlagentbench.run(make_agent(tmp_path / "agent", "raise SystemExit(4)"), tasks=TINY)


def defined(body, above=""):
    scope = {}
    exec(f"{above}def mine(episode, rate=1):\n    {body}", scope)
    return scope["mine"]


def test_a_function_is_known_by_its_code_and_its_fixed_arguments():
    def known(function):
        agent = load_agent(function, {}, Checkouts())
        return agent.name, agent.digest

    body = "episode.step([name for name in 'ab' if name in {'a', 'c'}][0])"
    first = known(defined(body))
    assert first[0] == "mine"
    assert known(defined(f"{body}  # A comment.", above="budget = 5\n")) == first
    assert known(defined(body.replace("'c'", "'d'"))) != first
    partials = [known(functools.partial(defined(body), rate=rate)) for rate in (2, 2, 3)]
    assert partials[0] == partials[1] != partials[2]


@pytest.mark.parametrize("source", ["", "/agent.py:run"])
def test_an_agent_that_is_edited_between_calls_runs_as_edited(tmp_path, source):
    folder = make_agent(tmp_path / "agent", "def run(episode): return 1")
    first = load_agent(f"{folder}{source}", {}, Checkouts())
    assert load_agent(f"{folder}{source}", {}, Checkouts()).run is first.run
    (folder / "agent.py").write_text("def run(episode): return 2")
    assert (first.run(None), load_agent(f"{folder}{source}", {}, Checkouts()).run(None)) == (1, 2)


def test_runs_that_begin_at_once_get_folders_of_their_own():
    assert len({new_run_folder("oracle") for _ in range(10)}) == 10


def test_importing_the_package_loads_none_of_the_engine():
    code = "import sys, mlagentbench; print([m for m in ('pydantic', 'rich', 'requests') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
