"""The verified edition, on rows, corrections and a repository of our own."""

import json
import shutil

import pytest
import yaml

from mlagentbench import InputError, load_results
from mlagentbench.tasks.ml_bench.corrections import Corrections
from tests.support import CASES, cli, commit, reported, run_arguments, stored
from tests.support.rows import ROW

CORRECTIONS = {
    "github_id": 99,
    "stand_ins": {
        "script": "make.py",
        "imports": "values.py",
        "outputs": "sets",
        "description": "sets/ has the data.",
    },
    "shapes": {
        "trained": {
            "expect": {
                "entry": "train.py",
                "options": "{{ dict(asked, dataset='moons') }}",
                "progress": {"function": "tinylearn.model.Classifier.step", "times": 20},
            }
        }
    },
    "rows": [
        {"id": 1, "shape": "trained", "with": {"asked": {"epochs": 10**8}}},
        {
            "id": 2,
            "shape": "trained",
            "with": {"asked": {"epochs": 12}},
            "added": "Use 12 epochs.",
            "unchecked": {"gpu": "there is no such option"},
            "reference": "cat sets/moons.txt && python train.py --epochs 12 --dataset moons",
        },
        {"id": 3, "status": "needs-gpu", "reason": "it has CUDA operators"},
        {"id": 4, "shape": "trained", "with": {"asked": {"epochs": 7}}},
    ],
}


class Edition:
    def __init__(self, folder, backend):
        self.folder, self.backend, self.file = folder, backend, folder / "rows.jsonl"
        clone = shutil.copytree(CASES / "grader/repo", folder / "clones/tinylearn")
        base = ROW | {
            "github_id": 99,
            "github": "https://127.0.0.1:9/owner/tinylearn",
            "path": "./",
        }
        base |= {"commit": commit(clone, {}), "arguments": {"dataset": "moons", "gpu": 1}}
        references = ["--epochs 100000000", "--gpu 1", "--cuda", "--epochs 8", ""]
        self.rows = [
            base | {"id": n, "instruction": "Train on moons.", "output": f"python train.py --dataset moons {more}"}
            for n, more in enumerate(references, 1)
        ]  # fmt: skip
        (folder / "corrections").mkdir()
        (folder / "corrections/values.py").write_text("MOONS = '1'")
        (folder / "corrections/make.py").write_text(
            "import os, values\nos.mkdir('sets')\nopen('sets/moons.txt', 'w').write(values.MOONS)"
        )
        self.save_rows()
        digests = [task["metadata"]["digest"] for task in self.listed()]
        rows = [
            row | {"digest": one} for row, one in zip(CORRECTIONS["rows"], digests, strict=False)
        ]
        self.corrections = CORRECTIONS | {"rows": rows}
        self.save_corrections()

    def save_rows(self):
        self.file.write_text("".join(json.dumps(row) + "\n" for row in self.rows))

    def save_corrections(self):
        (self.folder / "corrections/tinylearn.yaml").write_text(yaml.safe_dump(self.corrections))

    def cli(self, *arguments):
        variables = {
            "MLAGENTBENCH_CORRECTIONS": str(self.folder / "corrections"),
            "MLAGENTBENCH_REPO_MIRROR": str(self.folder / "clones"),
        }
        return cli(*arguments, variables=variables)

    def listed(self, suffix=""):
        done = self.cli("tasks", "list", "--tasks", f"{self.file}{suffix}", "--json")
        return json.loads(done.stdout)["tasks"]

    def statuses(self):
        return [task["metadata"]["status"] for task in self.listed()]

    def run(self, name, *more):
        arguments = run_arguments(
            self.backend, self.folder / name, *more, tasks=f"{self.file}:verified"
        )
        done = self.cli(*arguments)
        assert done.returncode == 0, done.stderr
        return self.folder / name


@pytest.fixture
def edition(tmp_path, one_backend):
    return Edition(tmp_path, one_backend)


@pytest.mark.slow
def test_rows_are_verified_by_proof_and_run_with_their_corrections(edition, tmp_path):
    assert edition.statuses() == ["not-tried", "not-tried", "needs-gpu", "not-tried", "not-tried"]
    assert (
        "is verified" in edition.cli("tasks", "list", "--tasks", f"{edition.file}:verified").stderr
    )

    (page := tmp_path / "page.md").write_text("# Rows\n")
    proving = ("tasks", "prove", "--tasks", edition.file, "--sandbox", edition.backend)
    for _ in range(2):
        done = edition.cli(*proving, "--network", "none", "--sample", "0", "--table", page)
        assert done.returncode == 1
        assert "BROKEN  tinylearn-4" in done.stdout
    assert page.read_text().count("| tinylearn | 2 | 1 | 0 | 0 | 2 | 5 |") == 1
    assert edition.statuses() == ["verified", "verified", "needs-gpu", "not-tried", "not-tried"]

    published, corrected = edition.listed()[1], edition.listed(":verified")[1]
    assert (published["instruction"], published["expect"]) == ("Train on moons.", None)
    assert corrected["instruction"] == "Train on moons.\n\nUse 12 epochs."
    assert corrected["arguments"] == {"dataset": "moons"}
    assert "unchecked, since there is no such option: gpu" in corrected["metadata"]["status_reason"]

    edition.cli("tasks", "import", f"{edition.file}:verified", "--out", tmp_path / "imported")
    again = edition.cli("tasks", "list", "--tasks", f"{tmp_path / 'imported'}:verified", "--json")
    assert json.loads(again.stdout)["tasks"][1]["instruction"] == corrected["instruction"]
    assert "differ" not in again.stderr

    run = edition.run("oracle", "--agent", "oracle")
    long = stored(run, "tinylearn-1")
    assert (long["strength"], long["protocols"]["paper_agent"]) == ("progress", None)
    assert json.loads((run / "run.json").read_text())["stand_ins"] == ["tinylearn-1", "tinylearn-2"]
    [summary] = reported(run)
    assert (summary["solved"], summary["stand_ins"]) == (2, 2)
    assert summary["protocols"]["paper_agent"] is None
    idle = edition.run("nop", "--agent", "nop")
    assert reported(idle)[0]["solved"] == 0
    shown = cli("report", run, "--html", tmp_path / "page.html", "--svg", tmp_path).stdout
    files = [
        (tmp_path / one).read_text() for one in ("page.html", "labels.svg", "cost-success.svg")
    ]
    for text in (shown, *files, cli("compare", run, idle).stdout):
        assert "stand-ins" in text
    assert [row["stand_ins"] for row in load_results(run)] == [True, True]
    lacking = edition.cli("tasks", "show", "tinylearn-3", "--tasks", f"{edition.file}:verified")
    assert "It is needs-gpu: it has CUDA operators." in " ".join(lacking.stderr.split())
    assert "tinylearn-4" in lacking.stderr

    edition.rows[0]["instruction"] = "Train on blobs."
    edition.save_rows()
    changed = edition.cli("tasks", "list", "--tasks", f"{edition.file}:verified")
    assert "tinylearn-1" in changed.stderr
    assert "tinylearn-1" not in changed.stdout
    edition.corrections["rows"][1]["added"] = "Use 13 epochs."
    edition.save_corrections()
    assert edition.statuses()[:2] == ["not-tried", "not-tried"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"status": "verified"}, "row 7: status: Input should be 'needs-gpu'"),
        ({"status": "broken"}, "row 7: give 'expect', or a 'status' with its 'reason'"),
        ({"shape": "trainer"}, "row 7: there is no shape 'trainer'. Did you mean 'trained'?"),
        ({"shape": "trained"}, "row 7: 'asked' is undefined"),
        ({"id": 3, "status": "broken", "reason": "it is"}, "row 3: it is there twice"),
    ],
)
def test_a_malformed_correction_is_named(tmp_path, monkeypatch, row, message):
    rows = [{"id": 7, "digest": "0"} | one for one in (CORRECTIONS["rows"][2], row)]
    fields = CORRECTIONS | {"rows": rows, "stand_ins": None}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(fields))
    monkeypatch.setenv("MLAGENTBENCH_CORRECTIONS", str(tmp_path))
    with pytest.raises(InputError) as refusal:
        Corrections()
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("proofs.json", "{", "proofs.json: Expecting"),
        ("proofs.json", "3", "proofs.json: .* Restore it"),
        ("other.yaml", None, "other.yaml: row 3: it is there twice"),
    ],
)
def test_a_malformed_file_beside_the_corrections_is_named(
    tmp_path, monkeypatch, name, text, message
):
    own = yaml.safe_dump({"github_id": 99, "rows": [CORRECTIONS["rows"][2] | {"digest": "0"}]})
    (tmp_path / "mine.yaml").write_text(own)
    (tmp_path / name).write_text(text or own)
    monkeypatch.setenv("MLAGENTBENCH_CORRECTIONS", str(tmp_path))
    with pytest.raises(InputError, match=message):
        Corrections()


def test_only_ml_bench_has_the_edition():
    assert (
        "only ML-Bench has a verified edition"
        in cli("tasks", "list", "--tasks", "lite:verified").stderr
    )
