import re
from dataclasses import replace

import numpy as np
import pytest

import bayesnet as bn
from bayesnet.bayes.priors import resolve_priors
from bayesnet.reporting.methods import methods, references
from tests.made_records import made_checks, made_comparison, made_overview


def test_exclusions_codes_and_the_design_are_stated_with_their_counts(tmp_path):
    data = bn.simulate([300, 300], network=0.2 * (1 - np.eye(4)), rng=1).data
    data = data.assign(pweight=1 + np.arange(600) % 3.0, psu=np.arange(600) // 10)
    data.loc[:6, "pweight"], data.loc[10:29, "q2"], data.loc[590:, "group"] = 0, 9, "g3"
    data["total"] = data[["q1", "q3", "q4"]].sum(axis=1)
    with pytest.warns(bn.BayesnetWarning):
        result = bn.compare(
            data, "group", groups=["g1", "g2"], items=["q*", "total"], repair="derived_items",
            missing={"q*": [9]}, weights="pweight", cluster="psu", reverse="q1",
            method="permutation", permutations=20, rng=5,
        )  # fmt: skip
    result.save(tmp_path / "public.nc", answers=False)
    text = " ".join(methods(bn.load(tmp_path / "public.nc")))
    for fact in (
        "The data were simulated. We analysed 583 respondents",
        "Of the data's 600 rows, we left out 10 rows in no compared group and 7 rows with a zero",
        "taken as missing, with their counts: 9 (20)",
        f"{20 / 583 / 4:.1%} of answers were missing, and at most {20 / 583:.1%} of an item's (q2)",
        "We left out total: items that follow from others",
        "survey weight (pweight)",
        "clusters (psu)",
        "q1 was reverse-scored",
        "random seed 5",
    ):
        assert fact in text


@pytest.mark.parametrize("priors", [None, "independent", bn.Priors(own_sd=0.25)])
def test_no_code_names_are_left(priors):
    made = made_comparison()
    made = replace(made, priors=resolve_priors(priors, made.sample, "polychoric"))
    text = " ".join(methods(made.with_checks(*made_checks(made))))
    assert "Spike-and-slab" in text and not re.findall(r"\w+_\w+|\w=|\w\[", text)
    assert ("scale 0.25" in text) == isinstance(priors, bn.Priors)


@pytest.mark.parametrize(
    ("settings", "cited", "not_cited"),
    [
        ({"model": "ising", "method": "permutation"}, "Barber van", "Foygel Friedman Vehtari"),
        ({"model": "pearson", "method": "bayes"}, "Besag Foygel Vehtari", "Barber Olsson van"),
        ({"adjust": "holm"}, "Holm Olsson", "Benjamini"),
    ],
)
def test_every_citation_is_listed_and_was_used(settings, cited, not_cited):
    paragraphs = methods(made_comparison(**settings))
    listed = references(paragraphs)
    authors = {re.split("[ ,]", entry)[0] for entry in listed}
    assert set(cited.split()) <= authors and authors.isdisjoint(not_cited.split())
    citations = re.findall(r"([A-Z][^()]*?),? \(?(?:19|20)\d\d\)", " ".join(paragraphs))
    assert len(listed) == len(set(citations)) or len(listed) == len(citations)


def test_an_overview_says_once_what_its_comparisons_share():
    overview = made_overview(a=made_comparison(), b=made_comparison(groups=("x", "y", "z")))
    text = " ".join(methods(overview))
    assert text.count("graphical lasso") == 1
    assert "By b: Every pair of groups" in text and "By a: Every pair" not in text
