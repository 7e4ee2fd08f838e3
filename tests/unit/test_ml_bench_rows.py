import csv
import io
import json
import shutil
import wave

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from mlagentbench import InputError
from mlagentbench.host import row_files
from mlagentbench.suites.open import import_rows
from mlagentbench.tasks.files import write_suite
from mlagentbench.tasks.ml_bench import sample_files
from mlagentbench.tasks.ml_bench.catalogue import catalogue
from mlagentbench.tasks.sources import Checkouts
from mlagentbench.tasks.suite import load_suite
from tests.support import SHARED, cli, commit, tiny_task
from tests.support.rows import PYTHON_ROW, ROW

ROWS = [ROW, PYTHON_ROW]


def lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def spreadsheet(rows, header=str, **how):
    text = io.StringIO()
    csv.writer(text, **how).writerows([map(header, rows[0]), *(row.values() for row in rows)])
    return text.getvalue()


def parquet(rows):
    data = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), data)
    return data.getvalue()


@pytest.fixture
def imported(tmp_path):
    def read(data, name="rows"):
        data = lines(data) if isinstance(data, list) else data
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return import_rows([tmp_path / name])

    return read


def test_a_row_becomes_a_task_on_its_pinned_repository(imported):
    bash, python = imported(ROWS)
    assert (bash.id, bash.path, bash.type, bash.flags) == (
        "dgl-7",
        "examples/pytorch/gat",
        "bash",
        (),
    )
    assert (bash.reference, bash.arguments, bash.oracle) == (
        ROW["output"],
        ROW["arguments"],
        ROW["oracle"],
    )
    assert bash.repo.commit == "8c3fc0d37439887215ea4626ac258b81d167ebfd"
    assert "python=3.9" in bash.setup and "dgl==" in bash.setup
    assert (python.id, python.type, list(python.inputs)) == ("LAVIS-7", "python", ["photo.jpg"])


@pytest.mark.parametrize(
    "data",
    [
        "\ufeff" + lines(ROWS).replace("\n", "\r\n\r\n"),
        lines(ROWS).encode("utf-16"),
        json.dumps(ROWS, indent=2),
        f"```json\n{lines(ROWS).replace('}', ',}')}```\n",
        lines([{**row, "arguments": {**row["arguments"], "other": float("nan")}} for row in ROWS]),
        json.dumps({"data": ROWS}),
        json.dumps(
            {"columns": list(ROW), "index": [0, 1], "data": [list(row.values()) for row in ROWS]}
        ),
        json.dumps({key: {"0": ROW[key], "1": PYTHON_ROW[key]} for key in ROW}),
        lines(
            [
                {**row, "id": 7.0, "arguments": repr(row["arguments"]), "prefix_code": None}
                for row in ROWS
            ]
        ),
        spreadsheet(ROWS),
        "ML-Bench\n\n"
        + spreadsheet(ROWS, lambda name: name.replace("_", " ").title(), delimiter=";")
        + ";;;\n",
        spreadsheet(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL).encode("utf-16"),
        parquet(ROWS),
        parquet([{**row, "arguments": json.dumps(row["arguments"])} for row in ROWS]),
    ],
    ids=lambda data: repr(data[:12]),
)
def test_every_form_of_a_file_reads_the_same(imported, data):
    assert imported(data) == imported(ROWS)


def test_the_early_editions_columns_are_read(imported):
    early = {key: value for key, value in PYTHON_ROW.items() if key not in ("type", "oracle")}
    [task] = imported([{**early, "oracle_segmet": "A passage.", "domain": "vision"}])
    assert (task.type, task.oracle, task.metadata["domain"]) == ("python", "A passage.", "vision")


def test_no_repeated_row_is_dropped(imported):
    tasks = imported([ROW, ROW, {**ROW, "id": "7-2"}, PYTHON_ROW])
    assert [task.id for task in tasks] == ["dgl-7", "dgl-7-2", "dgl-7-2-2", "LAVIS-7"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "not Parquet, JSON, or CSV"),
        ("[]", "has no rows"),
        (lines(ROWS)[:-20], "line 2: not valid JSON"),
        (lines([ROW, 5]), "line 2: a row should be an object"),
        ('{"id": 1, "id": 2}', "'id' is given twice"),
        ("[" * 100_000, "nested deeper than the limit"),
        (
            lines([{**ROW, "arguments": "{'a':" + "[" * 60 + "]" * 60 + "}"}]),
            "nested deeper than the limit",
        ),
        (lines([{**ROW, "arguments": "lr=1"}]), "line 1: arguments: neither JSON"),
        (lines(ROWS).replace('"arguments"', '"args"'), "line 1: it has no 'arguments'"),
        (lines([{**ROW, "output": ""}]), "output: it is blank"),
        (lines([{**ROW, "path": "../up"}]), "stays inside the repository"),
        (lines([{**ROW, "github": "https://github.com/a/b"}]), "a full hash in 'commit'"),
        (lines(ROWS).replace('"output"', '"outptu"'), "no 'output'. Did you mean 'outptu'"),
        (spreadsheet(ROWS)[:-20], "Is a quote missing"),
        (spreadsheet(ROWS) + "1," * 20, "cells under 11 columns"),
        (parquet(ROWS)[:-9], "not a whole Parquet file"),
        (b"PK\x03\x04", "save it as CSV"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_file_is_refused_with_its_place_and_cause(imported, data, message):
    with pytest.raises(InputError, match=message):
        imported(data)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "rows.jsonl").open("wb") as file:
        file.truncate(row_files.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MB"):
        import_rows([tmp_path / "rows.jsonl"])


texts = st.text(st.sampled_from(" \n\t\r#:-'\"\\|1e.no\x00\x85\u2028\ufeffé😀"), max_size=12)


@settings(max_examples=200)
@given(text=texts, value=texts | st.floats(allow_nan=False, allow_infinity=False) | st.integers())
def test_a_written_suite_reads_back_the_same(tmp_path_factory, text, value):
    task = tiny_task(prefix_code=text, arguments={text: value})
    write_suite([task], folder := tmp_path_factory.mktemp("suite"))
    assert load_suite(folder).get(task.id) == task


def test_the_command_writes_a_suite_that_can_be_moved_and_never_overwrites_one(tmp_path):
    (tmp_path / "rows.jsonl").write_text(lines(ROWS))
    arguments = ("tasks", "import", tmp_path / "rows.jsonl", "--out", tmp_path / "suite")
    assert "2 tasks" in cli(*arguments).stdout
    again = cli(*arguments)
    assert (again.returncode, "is not empty" in again.stderr) == (2, True)
    moved = shutil.move(tmp_path / "suite", tmp_path / "moved")
    assert load_suite(moved).get("LAVIS-7").inputs["photo.jpg"].is_relative_to(moved)


@pytest.mark.parametrize(
    ("instruction", "arguments", "reference", "supplied"),
    [
        ("Caption 'cat'.jpg and save the result as out.png.", {}, "f()", ["cat.jpg"]),
        (
            "Caption a picture.",
            {},
            "im = open('a.png')\nim.save('b.png')\nopen('c.pdb', 'w')",
            ["a.png"],
        ),
        ("Mark a picture.", {}, "cv2.imwrite('b.jpg', cv2.imread('a.jpg'))", ["a.jpg"]),
        ("Embed x.fasta into y.fasta.", {"output_dir": "y.fasta"}, "f()", ["x.fasta"]),
        ("Save the embeddings of data/x.fasta.", {}, "f()", ["data/x.fasta"]),
        ("Sort the pictures in ./usr/pics.", {"argument": "./usr/pics"}, "f()", ["usr/pics"]),
        ("Load the model in ./model/big.", {"model": "./model/big"}, "f()", []),
        ("Caption /etc/a.jpg, ../b.jpg and http://host/c.jpg.", {}, "f()", []),
    ],
)
def test_inputs_get_stand_ins_and_outputs_do_not(
    imported, instruction, arguments, reference, supplied
):
    [task] = imported(
        [{**PYTHON_ROW, "instruction": instruction, "arguments": arguments, "output": reference}]
    )
    assert list(task.inputs) == supplied


def test_a_stand_in_gives_way_to_the_repositorys_own_file(imported, tmp_path):
    pinned = commit(tmp_path / "repo", {"real.pdb": "the repository's"})
    source = {"github": str(tmp_path / "repo"), "commit": pinned}
    [task] = imported(
        [{**PYTHON_ROW, **source, "instruction": "Fold real.pdb, in/real.pdb and new.pdb."}]
    )
    tree = Checkouts().of(task).tree
    assert (
        (tree / "real.pdb").read_text() == (tree / "in/real.pdb").read_text() == "the repository's"
    )
    assert (tree / "new.pdb").read_text().startswith("ATOM      1  N   ALA A   1")


def test_stand_ins_open_as_what_they_are_named():
    for name, kind in (("image.jpg", "JPEG"), ("image.png", "PNG")):
        with Image.open(sample_files.sample(name)) as image:
            assert (image.format, image.size) == (kind, (512, 512))
    with wave.open(str(sample_files.sample("tone.wav"))) as sound:
        assert sound.getnframes() == 2 * sound.getframerate()
    assert len({file.read_bytes() for file in sample_files.sample("images").iterdir()}) == 3


def test_the_catalogue_pins_everything():
    entries = catalogue().repositories
    assert (len(entries), sum(bool(entry.github_id) for entry in entries)) == (18, 14)
    assert all(
        len(entry.commit) == 40 and all("==" in name for name in entry.packages)
        for entry in entries
    )


@pytest.mark.parametrize("name", ["rows.jsonl", "rows-early.jsonl"])
def test_the_real_rows_import_whole_with_their_known_faults(name, tmp_path):
    if not (file := SHARED / "ml-bench" / name).exists():
        pytest.skip("the real rows are other people's data, and aren't part of the project")
    rows, tasks = [json.loads(line) for line in file.read_text().splitlines()], import_rows([file])
    assert [(t.instruction, t.reference, t.arguments) for t in tasks] == [
        (row["instruction"], row["output"], row["arguments"]) for row in rows
    ]
    write_suite(tasks, tmp_path / "suite")
    assert len(load_suite(tmp_path / "suite").tasks) == 73
    published = [
        json.loads(line) for line in (SHARED / "ml-bench/rows.jsonl").read_text().splitlines()
    ]
    names = {row["instruction"]: (row["github_id"], row["id"]) for row in published}

    def flagged(kind):
        return {
            names[task.instruction] for task in tasks if any(f.startswith(kind) for f in task.flags)
        }

    assert flagged("contradicts-arguments") == {(1, 15), (2, 49), (3, 73), (7, 194), (9, 268)}
    assert flagged("contradicts-instruction") >= {(1, 15), (2, 37), (8, 214)}
    assert (flagged("does-not-parse"), flagged("wrong-type")) == ({(4, 109)}, {(1, 19)})
