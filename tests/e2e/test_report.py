import csv
import json
from xml.etree import ElementTree

import pandas
import pytest

from mlagentbench import InputError, load_results
from mlagentbench.records.result import Result
from tests.support import cli, reported
from tests.support.made import make_run, tasks

HOSTILE = "=1+1 [bold red]x[/oops] \x1b[2J\x1b]0;t\x07 \u202e $\\frac$ <b>&"


def test_the_figures_of_a_run(tmp_path):
    outcomes = {"a-1": "PPP", "a-2": "P12", "b-1": "255", "b-2": "---"}
    [run] = reported(make_run(tmp_path / "run", outcomes, cost=0.5))
    assert (run["planned"], run["graded"], run["solved"], run["complete"]) == (12, 9, 4, True)
    assert run["protocols"]["paper_agent"]["solved"] == 5
    assert (run["cost_per_episode_usd"], run["cost_per_solved_usd"]) == (0.5, 1.125)
    assert run["labels"] == {"E1": 1, "E2": 2, "E3": 0, "E4": 0, "E5": 2}
    two = run["passes"]["strict"]["2"]
    assert (two["pass_at_k"], two["pass_hat_k"]) == pytest.approx((5 / 9, 1 / 3))
    assert two["first_k"] == pytest.approx(2 / 3)
    assert (run["steps"]["mean"], run["seconds"]["median"]) == (1, 3)
    sizes = {
        by: {k: part["graded"] for k, part in found.items()}
        for by, found in run["breakdowns"].items()
    }
    assert sizes == {
        "repo": {"a": 6, "b": 3},
        "type": {"bash": 9},
        "tag": {"text": 9},
        "label": {"E1": 1, "E2": 2, "E5": 2},
        "cause": {"no-script": 3, "wrong-value": 2},
    }
    assert "4/6 66.7%" in cli("report", tmp_path / "run", "--by", "repo").stdout


def test_an_incomplete_run_is_shown_as_such_with_its_bounds(tmp_path):
    run = make_run(tmp_path / "run", tasks("PP2!.-"))
    assert reported(run)[0]["bounds"]["strict"] == [0.4, 0.8]
    shown = cli("report", run, "--html", tmp_path / "page.html", "--svg", tmp_path).stdout
    for text in (shown, (tmp_path / "page.html").read_text()):
        assert "could end from 40.0% to 80.0%" in text
    assert "INCOMPLETE" in shown
    assert "(incomplete)" in (tmp_path / "cost-success.svg").read_text()
    assert "A is INCOMPLETE" in cli("compare", run, make_run(tmp_path / "b", tasks("P"))).stdout


def test_a_run_with_nothing_graded_has_no_rate(tmp_path):
    run = make_run(tmp_path / "run", tasks(".!"))
    assert (reported(run)[0]["success_rate"], reported(run)[0]["interval"]) == (None, None)
    assert cli("report", run, "--html", tmp_path / "page.html").returncode == 0


def test_only_complete_runs_without_the_answers_are_on_the_frontier(tmp_path):
    make_run(tmp_path / "cheap", tasks("P222"), cost=0.01)
    make_run(tmp_path / "dear", tasks("PPP2"), cost=1)
    make_run(tmp_path / "oracle", tasks("PPPP"), cost=0, privileges=("reference",))
    make_run(tmp_path / "partial", tasks("P..."), cost=0.001)
    make_run(tmp_path / "unpriced", tasks("PPPP"), cost=None)
    make_run(tmp_path / "wasteful", tasks("PP22"), cost=2)
    runs = reported(tmp_path)
    assert [run["on_frontier"] for run in runs] == [True, True, None, None, None, False]
    assert runs[4]["total_cost_usd"] is None


def test_compare_pairs_the_shared_tasks(tmp_path):
    a = make_run(tmp_path / "a", tasks("P" + "2" * 7 + "P" * 6 + "2" * 7 + "P"))
    b = make_run(tmp_path / "b", tasks("2" + "P" * 7 + "P" * 6 + "2" * 7))
    found = json.loads(cli("compare", a, b, "--json").stdout)
    assert (found["shared_tasks"], found["test"]) == (21, "exact McNemar")
    assert (found["difference"], found["p_value"]) == pytest.approx((6 / 21, 18 / 256))
    assert ([flip["task"] for flip in found["lost"]], len(found["gained"])) == (["t-0"], 7)
    shown = cli("compare", a, b).stdout
    assert "+28.6 points on 21 shared tasks (95% interval +1.3 to +50.8; p = 0.070" in shown
    assert "only A has graded them: t-21" in shown


def test_compare_says_that_an_agent_crashed(tmp_path):
    a, b = (make_run(tmp_path / name, tasks("P5")) for name in "ab")
    file = b / "episodes/t-1/1/result.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"ended_by": "agent_crash"}))
    shown = cli("compare", a, b).stdout
    assert ("B's agent crashed in 1 episode." in shown, "A's agent" in shown) == (True, False)


def test_a_row_has_every_field_that_the_docs_do_not_leave_out(tmp_path):
    [row] = load_results(make_run(tmp_path / "a", tasks("P")))
    spread = {"protocols", "tokens", "seconds", "parameters"}
    left_out = {"format", "checks", "limits", "notes", "hosts", "refused_hosts"}
    left_out |= {"refused_downloads", "undelivered"}
    assert Result.model_fields.keys() - row.keys() == spread | left_out


def test_compare_refuses_runs_with_no_task_in_common(tmp_path):
    done = cli(
        "compare", make_run(tmp_path / "a", {"x-1": "P"}), make_run(tmp_path / "b", tasks("P"))
    )
    assert (done.returncode, "share no task" in done.stderr) == (2, True)


def test_written_text_stays_text_in_the_terminal_the_csv_and_the_charts(tmp_path):
    run = make_run(tmp_path / "run", tasks("P2!"), text=HOSTILE, agent=HOSTILE)
    files = ["--csv", tmp_path / "all.csv", "--svg", tmp_path]
    shown = cli("report", run, "--by", "tag", *files).stdout + cli("compare", run, run).stdout
    assert shown.count("[bold red]x[/oops]") >= 4
    assert not {"\x1b", "\x07", "\u202e"} & set(shown)
    with (tmp_path / "all.csv").open(newline="") as table:
        rows = list(csv.DictReader(table))
    assert [row["status"] for row in rows] == ["graded", "graded", "error"]
    assert rows[0]["reason"].startswith("'=1+1 [bold red]")
    assert not [cell for row in rows for cell in row.values() if cell[:1] == "=" or "\x1b" in cell]
    for name in ("cost-success.svg", "labels.svg"):
        assert "<a " not in (tmp_path / name).read_text()
        assert "$\\frac$ <b>&" in "".join(ElementTree.parse(tmp_path / name).getroot().itertext())


def test_pandas_takes_the_results_as_they_are(tmp_path):
    make_run(tmp_path / "a", tasks("PP2"), cost=0.5, text=HOSTILE)
    make_run(tmp_path / "b", tasks("P12"), cost=0.25)
    frame = pandas.DataFrame(load_results(tmp_path))
    assert frame.groupby("agent").success.sum().to_dict() == {"a": 2, "b": 1}
    assert (frame.cost_usd.sum(), frame.reason[0]) == (2.25, HOSTILE)
    frame.to_parquet(tmp_path / "all.parquet")


def test_a_later_format_is_refused_and_unknown_keys_are_passed_over(tmp_path):
    file = make_run(tmp_path / "run", tasks("P")) / "episodes/t-0/1/result.json"
    result = json.loads(file.read_text())
    file.write_text(json.dumps(result | {"new": 1}), encoding="utf-8-sig")
    assert load_results(tmp_path / "run")[0]["success"]
    file.write_text(json.dumps(result | {"format": 2}))
    with pytest.raises(InputError, match="has format 2; upgrade"):
        load_results(tmp_path / "run")


def test_a_run_that_could_try_only_some_tasks_pushes_no_other_off_the_frontier(tmp_path):
    make_run(tmp_path / "few", tasks("P---"), cost=0.1)
    make_run(tmp_path / "most", tasks("PPP2"), cost=0.2)
    assert reported(tmp_path)[1]["on_frontier"]
    assert "not all graded on the same tasks" in cli("report", tmp_path).stdout


def test_tables_price_a_solved_task_under_the_rule_that_leads(tmp_path):
    run = make_run(tmp_path / "run", tasks("P112"), cost=3)
    assert "a solved task $4.00" in " ".join(
        cli("report", run, "--protocol", "paper_agent").stdout.split()
    )
    assert "for one-shot answers" in cli("report", run, "--protocol", "paper_llm").stderr


def test_pass_at_k_says_when_it_rests_on_fewer_tasks(tmp_path):
    run = make_run(tmp_path / "run", {"t-1": "PP", "t-2": "2."})
    assert cli("report", run).stdout.count("100.0%, on 1 of 2 tasks") == 2
