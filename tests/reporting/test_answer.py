"""Read the printed answer as a stranger would, and hold each number and direction to the tables."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayesnet as bn
from bayesnet.comparison.effects import lasso_effects, posterior_effects
from bayesnet.comparison.tables import with_test_verdicts, with_verdicts
from bayesnet.reporting.answer import answer
from bayesnet.reporting.blocks import as_text
from tests.made_records import made_comparison

NUMBER = r"[+-]?\d+(?:\.\d+)?"
FOUND = ["both", "permutation_only", "bayes_only"]
made = cache(made_comparison)


@st.composite
def comparisons(draw):
    """Invented evidence of any strength and sign, put through the real rules."""
    groups = draw(st.sampled_from([("left", "right"), ("left", "mid", "right")]))
    method = draw(st.sampled_from(["both", "both", "permutation", "bayes"]))
    base, rng = made(5, groups, method=method), np.random.default_rng(draw(st.integers(0, 10**6)))
    share = draw(st.sampled_from([0, 0.1, 0.6]))
    weights = rng.normal(0, 0.2, (len(groups), 10)) * rng.choice([0.01, 1], (len(groups), 10))
    levels = rng.normal(1, 0.3, len(base.centralities))
    tables = {"centralities": base.centralities.assign(post_mean=levels)}
    for name, values in (("edges", weights), ("nodes", levels.reshape(len(groups), -1))):
        a, b = (values[side].ravel() for side in np.triu_indices(len(groups), 1))
        table = getattr(base, name).assign(estimate_a=a, estimate_b=b, difference=a - b)
        if base.null:
            table["p_adjusted"] = np.where(rng.random(len(a)) < share, 0.01, 0.4)
        if base.sampling:
            reach = rng.uniform(0.02, 0.3, len(a))
            table = table.assign(post_mean=a - b, post_low=a - b - reach, post_high=a - b + reach)
            table["prob_differs"] = np.where(rng.random(len(a)) < share, 0.98, 0.2)
        tables[name] = table
    if base.sampling:
        tables = posterior_effects(tables, base.sample, base.settings, None, weights[None, None])
    else:
        tables = lasso_effects(tables, base.settings)
    tables |= {name: with_verdicts(tables[name], 0.05) for name in ("edges", "nodes")}
    tables["edges"]["set"] = base.edges["set"]
    tests, differs = base.tests.copy(), draw(st.booleans())
    tests.loc["overall", "p_value" if base.null else "prob_differs"] = (
        (0.01 if differs else 0.3) if base.null else (0.99 if differs else 0.5)
    )
    return replace(base, tests=with_test_verdicts(tests, 0.05), **tables)


def assert_shown(texts, values):
    for text, value in zip(texts, values, strict=True):
        assert float(text) == pytest.approx(value, abs=0.501 * 10 ** -len(text.partition(".")[2]))


def assert_direction(word, first, second):
    assert {
        "stronger": abs(first) > abs(second),
        "weaker": abs(first) < abs(second),
        "reversed": first * second < 0,
        "higher": first > second,
        "lower": first < second,
    }[word]


def row_of(table, **keys):
    keys = {key: value for key, value in keys.items() if value}
    (row,) = table[(table[list(keys)] == list(keys.values())).all(axis=1)].itertuples()
    return row


@settings(max_examples=15, deadline=None, derandomize=True)
@given(comparisons())
def test_every_number_and_direction_is_the_tables(comparison):
    edges, printed = comparison.edges, str(comparison)
    flat, found = " ".join(printed.split()), edges[edges["verdict"].isin(FOUND)]
    is_firm = (found["verdict"] == "both") | (comparison.settings.method != "both")
    firm = found[is_firm & comparison.differs]
    assert "-0.00 " not in flat and "-0.00]" not in flat and "nan" not in flat
    assert ("The networks differ" in flat) == comparison.differs

    tally = re.search(r"Of \d+ (?:edges|comparisons).*?\. ", flat)[0]
    counts = [re.search(rf"(\d+) {words}", tally) for words in ("differ", "(more )?may")]
    assert [int(x[1]) if x else 0 for x in counts] == [len(firm), len(found) - len(firm)]
    if named := re.search(r"most clearly in how (\w+) and (\w+)", flat):
        assert len(firm.query("item_a == @named[1] and item_b == @named[2]"))
    assert bool(named) == bool(len(firm))

    rows = re.findall(
        rf"^(q\d) +(q\d) +(?:(left|mid) +(mid|right) +)?(\w+) +([a-z]*) *({NUMBER}) +({NUMBER}) +"
        rf"({NUMBER})(?: \[({NUMBER}), ({NUMBER})\])?",
        printed,
        re.MULTILINE,
    )
    assert len(rows) == (min(len(found), 5) or 3 * comparison.differs)
    for item_a, item_b, group_a, group_b, verdict, word, *sizes in rows:
        row = row_of(edges, item_a=item_a, item_b=item_b, group_a=group_a, group_b=group_b)
        values = [row.value_a, row.value_b, row.effect, row.effect_low, row.effect_high]
        assert_shown(filter(None, sizes), [x for x in values if not np.isnan(x)])
        assert float(sizes[0]) - float(sizes[1]) == pytest.approx(float(sizes[2]), abs=0.0101)
        assert (verdict == "differs") == (row.Index in firm.index)
        assert bool(word) == (verdict in ("differs", "tentative")) == (row.Index in found.index)
        if word:
            assert_direction(word, row.value_a, row.value_b)
            assert not sizes[3] or float(sizes[3]) * float(sizes[4]) > 0

    if bound := re.search(rf"by up to ({NUMBER})\. For", flat):
        assert_shown([bound[1]], [edges[["post_low", "post_high"]].abs().max(axis=None)])
    assert bool(bound) == bool(comparison.sampling and not comparison.differs)

    told = " ".join(as_text([part.blocks for part in answer(comparison).parts]).split())
    central = re.findall(
        rf"The (strength|expected influence)(?: \([a-z ]+\))? of (q\d) is (\w+) in (\w+) than in "
        rf"(\w+) \(({NUMBER}) against ({NUMBER})",
        told,
    )
    assert len(central) == min(comparison.nodes["verdict"].isin(FOUND).sum(), 3)
    for measure, item, word, group_a, group_b, *sizes in central:
        keys = dict(measure=measure.replace(" ", "_"), item=item, group_a=group_a, group_b=group_b)
        row = row_of(comparison.nodes, **keys)
        assert row.verdict in FOUND and not row.effect_low <= 0 <= row.effect_high
        assert_shown(sizes, [row.value_a, row.value_b])
        assert_direction(word, row.value_a, row.value_b)


def tightening(loadings, size=400):
    """One factor, on which each year's five items load by its own amount."""
    rng = np.random.default_rng(0)
    pull = np.repeat(loadings, size)[:, None]
    scores = pull * rng.standard_normal((len(pull), 1))
    scores = scores + np.sqrt(1 - pull**2) * rng.standard_normal((len(pull), 5))
    years = np.repeat(2000 + 4 * np.arange(len(loadings)), size)
    return pd.DataFrame(scores).add_prefix("q").assign(year=years)


def quickly(data, **options):
    quick = dict(method="permutation", permutations=99, robustness=False, rng=0, n_jobs=1)
    return bn.compare(data, "year", items="q*", **quick | options)


@pytest.mark.parametrize("loadings", [(0.75, 0.5), (0.5, 0.75)])
def test_constraint_is_told_in_its_true_direction(loadings):
    result = quickly(tightening(loadings))
    word, *sizes = re.search(
        rf"Constraint \(.*?\) is (\w+) in group 2000: ({NUMBER}) against ({NUMBER}) in group 2004, "
        rf"a difference of ({NUMBER})",
        " ".join(str(result).split()),
    ).groups()
    assert_direction(word, *loadings)
    row = row_of(result.contrasts, test="constraint")
    assert_shown(sizes, [row.value_a, row.value_b, row.effect])


@pytest.mark.parametrize(("way", "word"), [(1, "rises"), (-1, "falls")])
def test_a_trend_is_told_from_low_to_high_in_the_columns_own_units(way, word):
    result = quickly(tightening((0.5, 0.6, 0.7, 0.8)[::way]), contrast="trend")
    text = " ".join(str(result).split())
    sizes = re.search(
        rf"Constraint \(.*?\) {word} with year: from ({NUMBER}) at year 2000 to ({NUMBER}) at year "
        rf"2012, or ({NUMBER}) per unit of year",
        text,
    ).groups()
    row = row_of(result.contrasts, test="constraint")
    assert_shown(sizes, [row.value_b, row.value_a, row.slope])
    assert float(sizes[2]) == pytest.approx(way * (0.8**2 - 0.5**2) / 12, abs=0.01)
    assert answer(result).headline.startswith("The network changes with year")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The posterior has not converged")
def test_a_study_that_finds_nothing_says_what_it_rules_out():
    data = bn.simulate([600, 600], items=5, differences=0, rng=0).data
    result = quickly(data.rename(columns={"group": "year"}), method="both", draws=100, chains=2)
    whether = " ".join(as_text([answer(result).parts[0].blocks]).split())
    sizes = re.search(
        rf"correlate ({NUMBER}) \(at least ({NUMBER})\).* above ({NUMBER}) is ruled out", whether
    ).groups()
    alike, apart = (row_of(result.contrasts, test=name) for name in ("similarity", "distance"))
    assert_shown(sizes, [alike.effect, alike.effect_low, apart.effect_high])


def test_many_groups_are_told_on_one_screen_by_what_varies_and_who_stands_apart():
    chain = np.diag([0.4, 0.3, 0.25, 0.3], 1)
    odd = chain + np.diag([-0.75, 0, 0, 0], 1)
    rng, frames = np.random.default_rng(0), []
    for number, edges in enumerate([*[chain] * 8, odd]):
        covariance = np.linalg.inv(np.eye(5) - edges - edges.T)
        scores = pd.DataFrame(rng.multivariate_normal(np.zeros(5), covariance, 400))
        frames.append(scores.add_prefix("q").assign(year=f"land{number}"))
    result = quickly(pd.concat(frames, ignore_index=True), permutations=299)
    printed = str(result)
    text, table = " ".join(printed.split()), result.heterogeneity
    assert len(printed.splitlines()) <= 46
    assert "most clearly in how q0 and q1 go together" in text
    assert f"Of 10 edges, {table['verdict'].isin(FOUND).sum()} var" in text

    row = row_of(table, item_a="q0", item_b="q1")
    sizes = re.search(rf"q0 q1 ({NUMBER}) ({NUMBER}) ({NUMBER}) land8 ({NUMBER}) (\w+)", text)
    own = (result.networks[group].matrix.at["q0", "q1"] for group in ("land8", sizes[5]))
    assert_shown(sizes.groups()[:4], [row.shared, row.sd, *own])
    assert "q0 -- q1" not in re.search("same sign in every group: (.*?) Which", text)[1]
    assert re.search(
        r"1 is shown to differ from the rest\. Furthest out, [a-z ]+: land8 \([\d.]+\)\.", text
    )
