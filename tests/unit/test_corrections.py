"""The corrections that we ship are well formed, and the manual counts them as they stand."""

import ast
import re
from collections import Counter

import pytest

from mlagentbench.authoring.prove import sample_of
from mlagentbench.suites.open import open_suite
from mlagentbench.tasks.ml_bench.catalogue import catalogue
from mlagentbench.tasks.ml_bench.corrections import STATUSES, Corrections
from tests.support import ROOT
from tests.support.rows import ROW
from tests.unit.test_ml_bench_rows import parquet

SHIPPED = Corrections()


def test_each_proof_is_of_a_correction_as_it_stands():
    assert SHIPPED.proofs
    assert {name: SHIPPED.rows[name].proof for name in SHIPPED.proofs} == SHIPPED.proofs


def test_each_row_has_its_digest_and_a_reason_of_one_line():
    for row in SHIPPED.rows.values():
        assert catalogue().find("", int(row.name.partition("/")[0]))
        assert re.fullmatch(r"[0-9a-f]{10}", row.correction.digest)
        assert re.fullmatch(r".{10,250}", SHIPPED.status(row)[1])


def test_each_script_for_stand_ins_is_seeded_and_runs_on_an_old_python():
    for script in (SHIPPED.folder / "stand-ins").glob("*.py"):
        assert re.search(
            r"seed\(|RandomState\(\d|import generated",
            ast.unparse(ast.parse(script.read_text(), feature_version=(3, 7))),
        )


def test_the_manuals_table_has_these_counts():
    counts = Counter(SHIPPED.status(row)[0] for row in SHIPPED.rows.values())
    counts["not-tried"] += 260 - len(SHIPPED.rows)
    cells = " | ".join(str(counts[status]) for status in STATUSES)
    assert f"| all | {cells} | 260 |" in (ROOT / "docs/ml-bench.md").read_text()


def test_the_sample_has_the_same_rows_of_each_repository_every_time():
    tasks = list(open_suite("lite").tasks.values())
    assert sample_of(tasks, 2) == sample_of(tasks, 2)
    assert set(Counter(t.repo.name for t in tasks if t.id in sample_of(tasks, 2)).values()) == {2}


@pytest.mark.parametrize("fault", [{"arguments": "{'a':"}, {"output": ""}, {"path": "../.."}])
def test_a_row_that_cannot_be_read_is_named_and_refuses_no_other(tmp_path, caplog, fault):
    rows = [ROW | {"id": n, "arguments": "{}"} | (fault if n == 2 else {}) for n in (1, 2, 3)]
    (file := tmp_path / "train.parquet").write_bytes(parquet(rows))
    assert [task.metadata["id"] for task in open_suite(str(file)).tasks.values()] == [1, 3]
    assert re.search(r"1 of 3 rows can't be read.*\n.*train.parquet.* 2\b", caplog.text)
