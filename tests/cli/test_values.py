import shlex

import pytest

from bayesnet.cli import values
from bayesnet.cli.parser import build_parser
from bayesnet.survey.text import quoted


def parse(line):
    words = ["compare", "poll.csv", "--by", "g", *shlex.split(line)]
    return build_parser().parse_args(values.split_code_lists(words))


@pytest.mark.parametrize(
    "line",
    ["--missing -1 -98", "--missing -1,-98", "--missing=-1,-98", "--missing -1 --missing -98"],
)
def test_negative_codes(line):
    assert values.per_item(parse(line).missing) == ["-1", "-98"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["a", "b"], ["a", "b"]),
        (["=1+1", ">=65", "1 = low", "$0 - $24,999"], ["=1+1", ">=65", "1 = low", "$0 - $24,999"]),
        (["left=1,2", "4", "right=6", "right=7"], {"left": [*"12"], "4": ["4"], "right": [*"67"]}),
        (["low=$0 - $24,999,No, never"], {"low": ["$0 - $24,999", "No, never"]}),
        (["x=100,200", "old=>=65"], {"x": ["100", "200"], "old": [">=65"]}),
    ],
)
def test_groups(words, expected):
    assert values.labelled_sets(words) == expected


@pytest.mark.parametrize(
    "value",
    [
        ["-1", "99"],
        {"Q1": []},
        {"Han Solo": ["Don't know", "$5 to $10", 'a "b"', "Yes, often"]},
        {"q": ["a,b", "1", "234"]},
        {"Is it so?": ["x", "y"]},
    ],
)
def test_advice_can_be_pasted_into_a_shell(value):
    advice = values.as_flags(f"missing={quoted(value)}")
    assert values.per_item(parse(advice).missing) == value


def test_advice_is_respelled():
    message = 'Leave it out of items=, or pass pair_by="id" and types={"x": "ordinal"}.'
    assert values.as_flags(message) == (
        "Leave it out of --items, or pass --pair-by id and --types x=ordinal."
    )
