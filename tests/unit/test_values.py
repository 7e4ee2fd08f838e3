from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlagentbench.grading.observe.probe.describe import describe
from mlagentbench.grading.values import PathContext, matches, show, show_beside

numbers = st.builds(
    lambda digits, power: Decimal(digits).scaleb(power),
    st.integers(-99999, 99999),
    st.integers(-8, 4),
)
words = st.from_regex(r"[a-d][a-d0-9_]{0,6}", fullmatch=True)
data = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**20), 10**20)
    | numbers.map(float)
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=4,
)
described = st.recursive(
    data,
    lambda inner: st.dictionaries(
        st.sampled_from(["$names", "$shape", "$items", "$set", "$fields"]), inner
    ),
)


def spellings(number):
    return [
        float(number),
        str(number),
        f"{number:f}",
        f"{number:e}",
        f"{number:E}",
        f" {number:+f}",
    ]


@given(numbers, st.data())
def test_a_number_equals_each_of_its_spellings(number, draw):
    assert matches(*(draw.draw(st.sampled_from(spellings(number))) for _ in range(2)))


@given(numbers, numbers, st.data())
def test_different_numbers_never_match(first, second, draw):
    spelled = (draw.draw(st.sampled_from(spellings(number))) for number in (first, second))
    assert matches(*spelled) == (first == second)


@given(data)
def test_a_value_matches_itself(value):
    assert matches(value, value)


@given(st.lists(st.integers(0, 99), min_size=2, max_size=5), st.sampled_from([",", " ", ", "]))
def test_a_list_matches_its_text_and_no_other_list(items, separator):
    text = separator.join(map(str, items))
    assert matches(items, text) and matches(text, items) and matches(items, f"({text})")
    assert not matches(items[:-1], text)
    assert matches(items[::-1], text) == (items == items[::-1])


@given(st.lists(words, min_size=1, max_size=3), words)
def test_paths_are_resolved_from_where_each_starts(parts, detour):
    path, places = "/".join(parts), PathContext(folder="/work/repo", cwd="/work")
    for observed in (f"repo/{path}", f"/work/repo/./{path}/", f"{detour}/../repo//{path}"):
        assert matches(path, observed, places)
    assert not matches(path, f"/elsewhere/{path}", places)


@given(
    data
    | st.builds(dict, contains=data)
    | st.builds(dict, shape=st.lists(data))
    | st.builds(dict, basename=data),
    described,
)
def test_nothing_that_a_sandbox_sends_can_raise(expected, observed):
    assert matches(expected, observed) in (True, False)
    assert len(show(observed)) <= 120


@pytest.mark.parametrize(
    ("expected", "value", "equal"),
    [
        ("1e-3", 0.001, True),
        (0.3, 0.1 * 3, True),
        (50000000, 50000001, False),
        (True, "yes", True),
        (False, None, True),
        (2, True, False),
        (0, None, False),
        ("Moons", "moons", False),
        ("a b", ["a b"], True),
        ([1, 2], {2, 1}, True),
        ("int", int, True),
        ({"lr": 0.1}, {"lr": 0.1, "other": 1}, False),
        ({"one_of": [1, "two"]}, "two", True),
        ({"contains": 3}, "batch_32", False),
        ({"contains": 3}, "run_3.json", True),
        ({"contains": ["a", "b"]}, ("b", "c", "a"), True),
        ({"contains": {"lr": "1e-1"}}, {"lr": 0.1, "other": 1}, True),
        ({"basename": "a.txt"}, "/x/ba.txt", False),
        ({"shape": [2, -1]}, [[1, 2, 3], [4, 5, 6]], True),
        ({"shape": [1000]}, list(range(1000)), True),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_python_value_as_the_probe_describes_it(expected, value, equal):
    assert matches(expected, describe(value)) == equal


def test_a_sparse_placeholder_is_not_asked_for_its_shape():
    asked = []
    members = {"__module__": "tensorflow", "dense_shape": (), "shape": property(asked.append)}
    assert (describe(type("Sparse", (), members)()), asked) == ({"$names": ["Sparse"]}, [])


def test_an_object_is_shown_with_the_fields_that_were_asked_for():
    observed = {"$names": ["SVD"], "$fields": {"n_factors": 20, "biased": True}}
    expected = {"contains": ["SVD", {"n_factors": 12}]}
    assert show_beside(expected, observed) == "SVD with {n_factors: 20}"
