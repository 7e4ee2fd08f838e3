"""Outputs are compared by meaning. The files are real ones, read by the sandbox's own reader."""

import gzip
import io
import json
import pickle
import sqlite3
import types

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image

from mlagentbench.grading.observe.guest.contents import describe, read
from mlagentbench.grading.observe.probe.flatten import given as flattened
from mlagentbench.grading.observe.probe.flatten import made
from mlagentbench.grading.observe.samples import Content, Value
from mlagentbench.grading.results import tokens
from mlagentbench.grading.results.contents import alike, holds
from mlagentbench.grading.results.equality import equal
from mlagentbench.grading.results.harmless import effect_of
from mlagentbench.grading.results.tables import same_numbers

# The reader forks, and its child touches nothing that another thread holds.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

SMALL = numpy.random.default_rng(0).random((6, 4))
LARGE = numpy.random.default_rng(1).random((300, 70))


def content(data):
    return Content(**describe(data.encode() if isinstance(data, str) else data))


def value(data):
    return Value(**flattened({"x": data}, {})["x"])


def saved(save, *arguments, **keywords):
    save(file := io.BytesIO(), *arguments, **keywords)
    return file.getvalue()


FORMS = {
    "npy": lambda array: saved(numpy.save, array),
    "npy by columns": lambda array: saved(numpy.save, numpy.asfortranarray(array)),
    "32 bits": lambda array: saved(numpy.save, array.astype("f4")),
    "npz": lambda array: saved(numpy.savez_compressed, weights=array),
    "pickle": lambda array: pickle.dumps({"model": array}),
    "old pickle": lambda array: pickle.dumps(array, protocol=2),
    "pickled lists": lambda array: pickle.dumps(array.tolist()),
    "json": lambda array: json.dumps({"rows": array.tolist()}, indent=1),
    "rounded csv": lambda array: saved(numpy.savetxt, array, "%.3f", ",", header="a,b"),
    "gzip": lambda array: gzip.compress(saved(numpy.savetxt, array)),
    "labelled": lambda array: "\r\n".join(
        f"row {n}: {row.tolist()}" for n, row in enumerate(array)
    ),
}


@pytest.mark.parametrize("array", [SMALL, LARGE], ids=["small", "large"])
@pytest.mark.parametrize("form", FORMS)
def test_a_file_holds_an_array_in_any_form_and_not_another(form, array):
    assert holds(content(FORMS[form](array)), value(array))
    for wrong in (array[: len(array) // 2], array + 0.1, array.round()):
        assert not holds(content(FORMS[form](wrong)), value(array))


@pytest.mark.parametrize("array", [SMALL, LARGE], ids=["small", "large"])
def test_a_table_may_be_transposed_as_text_and_not_as_an_array(array):
    assert holds(content(FORMS["rounded csv"](array.T)), value(array))
    assert not holds(content(FORMS["rounded csv"](array[::-1])), value(array))
    assert not holds(content(FORMS["npy"](array.T)), value(array))


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("0\n1\n1\n0\n1\n", True),
        ("name,label\nm-1,0\nm-2,1\nm-3,1\nm-4,0\nm-5,1\n", True),
        ("False True True False True", True),
        ("1\n0\n0\n1\n0\n", False),
        ("0 0\n1 1\n2 0\n3 1\n4 0\n5 0\n6 1\n", False),
    ],
)
def test_labels_must_fill_a_row_or_a_column(text, held):
    assert holds(content(text), value([0, 1, 1, 0, 1])) == held


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("word,count\r\nthe,12\r\ncat,3.50\r\n", True),
        ("\ufeffword\tcount\nthe\t12\ncat\t3.5\nelapsed: 4.2\n", True),
        ('[{"word": "count"}, {"the": 12}, {"cat": 3.5}]', True),
        ("word count\nthe 12\n", False),
        ("word count\ncat 3.5\nthe 12\n", False),
        ("word count\nthe 13\ncat 3.5\n", False),
        ("word count\nthe 12\ncat 3.5\n" * 2, False),
    ],
)
def test_a_table_is_the_same_in_any_layout(text, same):
    assert alike(content("word count\nthe 12\ncat 3.5\ntime: 0.1\n"), content(text)) == same


def test_a_log_that_quotes_each_line_is_not_the_text():
    pairs = [(chr(97 + n % 26), chr(97 + n // 26) * 2) for n in range(60)]
    expected = content("".join(f"{a} {b}\n" for a, b in pairs))
    assert alike(expected, content("".join(f"pair {a},{b}\n" for a, b in pairs)))
    assert not alike(expected, content("".join(f"pair {a} {b} -> {a}{b}\n" for a, b in pairs)))


def test_an_objects_private_arrays_are_results_and_its_other_private_fields_are_not():
    model = types.SimpleNamespace(_weights=SMALL, _steps=[1, 2], size=6)
    assert made(model, model, {}).keys() == {"self._weights", "self.size"}


@pytest.mark.parametrize("text", ["4x96x14", "4 x 96 x 14", "4 \xd7 96 \xd7 14", "(4, 96, 14)"])
def test_a_shape_reads_the_same_however_it_is_written(text):
    assert tokens.of_text(text) == [4, 96, 14]


@pytest.mark.parametrize(
    ("given", "harmless"), [(16, True), ("bf16", True), (0, False), (3, False)]
)
def test_a_precision_is_harmless_as_a_number_of_bits_and_not_of_digits(given, harmless):
    effect = effect_of("precision", text=isinstance(given, str), existing=False, value=given)
    assert bool(effect) == harmless


def plot(colours, dpi):
    figure = Figure()
    figure.subplots().bar(range(len(colours)), range(1, len(colours) + 1), color=colours)
    return content(saved(figure.savefig, dpi=dpi))


def test_a_plot_is_the_same_at_any_size():
    expected = plot(["red", "blue"], 30)
    assert alike(expected, plot(["red", "blue"], 50))
    assert not alike(expected, plot(["green"], 30))
    assert not alike(expected, plot([], 30))


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P"])
def test_a_picture_is_read_as_pillow_reads_it(mode):
    noise = numpy.random.default_rng(2).integers(0, 9, (64, 64, 3)).cumsum(0).cumsum(1) % 256
    picture = Image.fromarray(noise.astype("u1")).convert(mode)
    pixels = numpy.asarray(picture.convert("RGB")).reshape(-1, 3) @ [2**16, 2**8, 1]
    assert list(content(saved(picture.save, "png")).items) == pixels.tolist()


def test_a_database_is_read_as_its_rows(tmp_path):
    with sqlite3.connect(tmp_path / "my.db") as database:
        database.execute("create table pairs as select 'a', 1.5")
    database.close()
    assert read(str(tmp_path / "my.db"))["text"] == "a 1.5"


@pytest.mark.parametrize(
    "start", [b"\x93NUMPY", b"\x89PNG", b"PK\3\4", b"\x1f\x8b", b"SQLite format 3"]
)
def test_a_damaged_file_is_only_bytes(start):
    assert content(start + b"\0\1\2" * 9).kind in ("binary", "text")


def test_a_pickle_is_never_loaded(tmp_path):
    content(b"\0cos\nmkdir\n(V%s\ntR."[1:] % bytes(tmp_path / "made") + b"\0")
    assert not (tmp_path / "made").exists()


@given(st.lists(st.floats(-1e6, 1e6), min_size=9, max_size=40), st.integers(0, 8))
def test_data_is_the_same_as_a_list_or_an_array_until_an_item_changes(items, at):
    assert equal(value(items), value(numpy.array(items)))
    changed = [*items[:at], items[at] + 100, *items[at + 1 :]]
    assert not equal(value(items), value(numpy.array(changed)))


def test_a_long_text_is_the_same_as_a_file_or_as_its_lines(tmp_path):
    lines = [f"sentence number {number} of many" for number in range(9000)]
    (file := tmp_path / "text").write_text("\n".join(lines))
    assert equal(value(str(file)), value(lines))
    assert not equal(value(str(file)), value([*lines[:-1], "the end is another"]))


def test_a_change_between_the_sampled_items_of_a_long_array_is_seen():
    changed = LARGE.copy()
    changed[0, 1] += 5
    assert value(changed).items == value(LARGE).items
    assert not equal(value(changed), value(LARGE))


@pytest.mark.parametrize(
    ("leeway", "right", "wrong"),
    [
        (["renaming"], [5, 5, 3, 5, 4, 4, 3, 5, 5], [0, 1, 0, 0, 2, 2, 1, 0, 0]),
        (["reordering"], [0, 0, 0, 0, 0, 1, 1, 2, 2], [5, 5, 3, 5, 4, 4, 3, 5, 5]),
        (["renaming", "reordering"], [7, 7, 7, 7, 7, 3, 3, 4, 4], [7, 7, 7, 7, 3, 3, 3, 4, 4]),
        (["noise"], [0, 0.1, 1, 0, 2, 2.1, 1, 0, 0], [1, 0, 1, 0, 2, 2, 1, 0, 0]),
        (["contents"], [9] * 9, [9] * 10),
    ],
)
def test_each_leeway_allows_one_kind_of_difference(leeway, right, wrong):
    expected = value([0, 0, 1, 0, 2, 2, 1, 0, 0])
    assert not equal(expected, value(right))
    assert equal(expected, value(right), leeway)
    assert not equal(expected, value(wrong), leeway)


@pytest.mark.parametrize("size", [20, 5000])
def test_a_mapping_is_held_in_any_order_of_its_keys(size):
    clusters = {node: node * 7 % 5 + 10**6 for node in range(size)}
    backwards = list(clusters.items())[::-1]
    assert holds(content(json.dumps(dict(backwards))), value(clusters))
    assert holds(
        content(json.dumps([{"id": k, "cluster": v} for k, v in backwards])), value(clusters)
    )
    assert not holds(
        content(json.dumps(dict(enumerate(sorted(clusters.values()))))), value(clusters)
    )


TABLE = "node,x,y\n" + "".join(f"n{n},{n / 7:.4f},{1 - n / 9:.4f}\n" for n in range(6))
ROWS = [line.split(",") for line in TABLE.splitlines()[1:]]


@pytest.mark.parametrize(
    ("expected", "found", "same"),
    [
        (TABLE, json.dumps({name: [float(x), float(y)] for name, x, y in ROWS[::-1]}), True),
        (TABLE, "\n".join(f"{x} {y}" for _, x, y in ROWS), True),
        (TABLE, "\n".join(f"{x} {y}" for _, x, y in ROWS[::-1]), False),
        (TABLE, "\n".join(f"n{5 - n} {x} {y}" for n, (_, x, y) in enumerate(ROWS)), False),
        (TABLE, "\n".join(f"{name} {x}" for name, x, _ in ROWS), False),
        ("accuracy: 0.9333\nloss: 0.2141", '{"loss": 0.21412, "acc": 0.93333}', True),
        ("accuracy: 0.9333\nloss: 0.2141", "accuracy: 0.9333\nloss: 0.3141", False),
        ("best: 4 9 2", "[4, 9, 2]", True),
        ("best: 4 9 2", "[2, 4, 9]", False),
    ],
)
def test_the_words_around_a_scripts_own_numbers_are_open(expected, found, same):
    assert same_numbers(content(expected), content(found), printed=False) == same
