"""A file is measured as it would be with each alias written out."""

import pytest

from mlagentbench import InputError
from mlagentbench.host.yaml_files import MAX_DEPTH, parse_yaml


def chain(links, link):
    lines = (f"k{n}: &a{n} {link.replace('@', f'*a{n - 1}')}\n" for n in range(1, links + 1))
    return "k0: &a0 {x: 1}\n" + "".join(lines)


def depth(value):
    inner = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    )
    return 0 if inner is None else 1 + max(map(depth, inner), default=0)


@pytest.mark.parametrize(
    "link",
    [
        "[@]",
        "{inner: @}",
        "{<<: {inner: @}}",
        "{<<: [{inner: @}]}",
        "['<<', @]",
        "{'<<': @}",
        "{!!str <<: @}",
    ],
)
def test_aliases_nest_exactly_as_deep_as_brackets_may(link):
    assert depth(parse_yaml(chain(MAX_DEPTH - 2, link), "it")[0]) == MAX_DEPTH
    with pytest.raises(InputError, match="it: nested deeper than the limit"):
        parse_yaml(chain(MAX_DEPTH - 1, link), "it")


def test_brackets_nest_to_the_limit():
    assert depth(parse_yaml("[" * MAX_DEPTH + "]" * MAX_DEPTH, "it")[0]) == MAX_DEPTH
    with pytest.raises(InputError, match="nested deeper"):
        parse_yaml("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1), "it")


@pytest.mark.parametrize("link", ["{<<: @, y: 2}", "{<<: [@], y: 2}"])
def test_a_long_chain_of_merges_is_flat(link):
    assert parse_yaml(chain(100, link), "it")[0]["k100"] == {"x": 1, "y": 2}


@pytest.mark.parametrize(
    "text",
    [
        "a: &s LONG\nb: [" + "*s, " * 2000 + "]",
        "a: &s [LONG]\nb: [" + "*s, " * 2000 + "]",
        "a: &s {? LONG : 1}\nb: [" + "{<<: *s}, " * 2000 + "]",
        "a: &s LONG\nb: &t [" + "*s, " * 50 + "]\nc: [" + "*t, " * 50 + "]",
        ("---\na: &s LONG\nb: [" + "*s, " * 100 + "]\n") * 4,
    ],
    ids=["text", "list", "merged key", "two steps", "several documents"],
)
def test_a_repeated_text_counts_each_time(text):
    with pytest.raises(InputError, match="it: expands past the limit of 32 MB"):
        parse_yaml(text.replace("LONG", "x" * 200_000), "it")
    assert parse_yaml(text.replace("LONG", "short"), "it")
