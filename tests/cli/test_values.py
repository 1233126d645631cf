import shlex
from dataclasses import fields

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bayesnet.cli import values
from bayesnet.cli.parser import build_parser
from bayesnet.declaring import declaration
from bayesnet.messages import Message, Option
from bayesnet.options import CompareCall
from bayesnet.reporting.blocks import Paragraph, as_text

PARSER = build_parser()


def parse(line):
    words = ["compare", "poll.csv", "--by", "g", *shlex.split(line)]
    return PARSER.parse_args(values.split_code_lists(words))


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


LABELS = st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from(",=- \\'\"$[1"))
MEMBERS = st.lists(LABELS | st.integers() | st.floats(allow_nan=False, allow_infinity=False))


def texts(value):
    """Numbers come back as their text, which the survey takes as the same code."""
    if isinstance(value, dict):
        return [(name, texts(members)) for name, members in value.items()]
    return [texts(x) for x in value] if isinstance(value, list) else str(value)


def pasted(name, value):
    (kind,) = (declaration(x)[0] for x in fields(CompareCall) if x.name == name)
    return values.parse(kind, getattr(parse(values.spell(Option(name, value))), name))


@settings(deadline=None, derandomize=True, max_examples=300)
@given(st.sampled_from(["missing", "levels", "groups"]), MEMBERS | st.dictionaries(LABELS, MEMBERS))
@example("missing", [-1, -1e-05, 0.1 + 0.2])
@example("missing", {"Q1": [], "*": [9]})
@example("groups", {"q": ["a,b", "1", "234"], "-x": ["=1", "a=b"]})
@example("levels", ["-1,-2", "x"])
def test_advice_can_be_pasted_into_a_shell(name, value):
    assert texts(pasted(name, value)) == texts(value)


@pytest.mark.parametrize(
    ("name", "value", "spelt"),
    [
        ("missing", [-1, 99], "--missing -1 99"),
        ("missing", {"Q 1": [8, 9], "Q2": []}, '--missing "Q 1=8,9" Q2='),
        ("items", ["a,b"], """--items '["a,b"]'"""),
        ("types", {"x": "ordinal"}, "--types x=ordinal"),
        ("types", "ordinal", "--types ordinal"),
        ("edges", [["a", "b"], ["a", "c"]], "--edges a,b a,c"),
        ("pair_by", "-id", "--pair-by=-id"),
        ("alpha", 0.1 + 0.2, "--alpha 0.30000000000000004"),
        ("progress", False, "--no-progress"),
    ],
)
def test_advice_takes_the_plainest_spelling(name, value, spelt):
    assert values.spell(Option(name, value)) == spelt
    assert texts(pasted(name, value)) == texts(value)


def test_an_overviews_columns_are_spelt_as_several_words():
    assert values.spell(Option("by", ["age", "left right"])) == '--by age "left right"'


def test_only_options_are_respelt_and_they_are_never_split_across_lines():
    advice = Option("missing", [f"no  answer {n}" for n in range(12)])
    note = Paragraph(Message('The label "alpha=1" is odd. Use ', advice, "."), "note")
    first, second = as_text([[note]], values.spell).splitlines()
    assert first == '- The label "alpha=1" is odd. Use'
    assert second == f"  {values.spell(advice)}."
