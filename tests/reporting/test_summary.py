import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bayesnet.comparison.tables import with_test_verdicts
from bayesnet.reporting import methods, prose, summary
from bayesnet.reporting.blocks import as_html, as_text
from bayesnet.reporting.labels import columns
from bayesnet.results import Census, Overview
from bayesnet.survey.sample import Note
from tests.made_records import (
    AWKWARD_GROUPS,
    AWKWARD_ITEMS,
    emptied,
    made_checks,
    made_comparison,
    made_posterior,
)


def said(comparison):
    return " ".join(as_text(summary.of_comparison(comparison)).split())


def with_overall_p(comparison, value, structure=0.005):
    tests = comparison.tests.assign(p_value=[structure, 0.5, value])
    return replace(comparison, tests=with_test_verdicts(tests, 0.05))


def test_the_answer_gives_both_engines_numbers_for_the_top_edge():
    text = said(made_comparison())
    assert text.startswith("left (n = 30) against right (n = 30)")
    assert "q1 q2 +0.40 0 <=0.005 +0.48 [+0.38, +0.58] >0.99 both" in text
    assert "p <= 0.005 is the limit of 199 resamples" in text
    assert "1 differs by both engines, 1 by permutation only, 1 by Bayes only, 1 equivalent" in text
    assert "taken as independent" in text and "3 rows with no answer" in text


@pytest.mark.parametrize("method", ["both", "permutation", "bayes"])
@pytest.mark.parametrize(
    ("names", "groups"),
    [
        (2, ("a", "b")),
        (36, ("very conservative", "moderate", "very liberal")),
        (AWKWARD_ITEMS, AWKWARD_GROUPS),
        ([f"{i} {'a long question ' * 4}" for i in range(5)], ("x" * 50, "y y" * 20)),
    ],
)
def test_it_fits_one_screen(method, names, groups):
    text = as_text(summary.of_comparison(made_comparison(names, groups, method=method)))
    assert max(map(columns, text.splitlines())) <= 100
    assert len(text.splitlines()) <= 38
    assert "nan" not in text
    assert ("P(differs)" in text) == (method != "permutation")
    assert ("adj." in text) == (method != "bayes")


def test_non_convergence_comes_first_and_reaches_the_methods():
    comparison = made_comparison()
    assert "CONVERGED" not in said(comparison)
    stuck = replace(comparison, sampling=replace(comparison.sampling, converged=False))
    assert said(stuck).startswith("NOT CONVERGED")
    assert "NOT CONVERGED" in " ".join(methods.methods(stuck))


def test_no_finding_is_not_sameness():
    comparison = with_overall_p(made_comparison(), 0.4)
    undecided = replace(comparison, edges=comparison.edges.assign(verdict="undecided"))
    assert "does not show that the networks are the same" in said(undecided)
    equivalent = replace(comparison, edges=comparison.edges.assign(verdict="equivalent"))
    assert "Every tested edge is the same to within 0.05" in said(equivalent)


def test_the_headline_follows_the_overall_test_alone():
    comparison = with_overall_p(made_comparison(5), 0.01, structure=0.6)
    assert comparison.differs and prose.headline(comparison) == "The networks differ."
    assert prose.conflict(comparison) is None
    leads = with_overall_p(comparison, 0.2)
    assert not leads.differs and "No overall difference was found" in said(leads)
    assert "leads to confirm: structure and 3 edges" in said(leads)
    nowhere = replace(comparison, edges=comparison.edges.assign(verdict="undecided"))
    assert "do not show in which edges" in said(nowhere)
    assert "must also survive the correction" in said(nowhere)


def test_a_set_is_a_finding():
    assert "At least one of the links q1 with q6 and q2 with q3 differs" in said(made_comparison())


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (0.4, -0.1, "more positive in left than in right (lasso estimates +0.40 and -0.10)"),
        (0.0, 0.3, "more positive in right than in left (lasso estimates +0.30 and 0)"),
        (-0.3, -0.1, "less negative in right than in left (lasso estimates -0.10 and -0.30)"),
    ],
)
def test_a_finding_names_the_higher_group(first, second, expected):
    comparison = made_comparison()
    edges = comparison.edges.assign(estimate_a=first, estimate_b=second, difference=first - second)
    assert expected in prose.finding(comparison, next(edges.itertuples()))


@pytest.mark.parametrize(
    ("p_value", "mean", "disputed"),
    [
        (0.3, 0.1, False),
        (0.01, 0.9, False),
        (0.01, 0.1, True),
        (0.3, 0.9, True),
        (0.01, -0.9, True),
    ],
)
def test_engines_that_disagree_on_global_strength_say_so(p_value, mean, disputed):
    comparison = made_comparison()
    interval = {"post_mean": mean, "post_low": mean - 0.5, "post_high": mean + 0.5}
    changed = replace(comparison, tests=comparison.tests.assign(p_value=p_value, **interval))
    assert ("engines disagree" in prose.global_tests(changed)[2]) == disputed


def test_the_design_is_stated():
    comparison = made_comparison(model="ising")
    sample = replace(
        comparison.sample,
        weights=np.ones(60),
        person=np.r_[0:30, 2:32],
        covariate_names=("age", "sex"),
        clustered=True,
        stratified=True,
        unit_stratum=np.repeat([0, 1], 4),
        focus=np.arange(6) < 4,
        tested=np.arange(15) < 2,
    )
    text = said(replace(comparison, sample=sample, census=Census.of(sample)))
    assert "taken as independent" not in text
    for phrase in (
        "log odds",
        "8 clusters in 2 strata",
        "paired within 28 people; 4 appeared in one group only",
        "effective 30",
        "adjusted for age and sex",
        "2 edges named in advance among 4 items, conditioning on 2 more",
    ):
        assert phrase in text


def test_empty_networks_have_no_hub():
    comparison = emptied(made_comparison(method="permutation"))
    assert "none (no edges) in left" in said(comparison)
    assert "0 of 15 possible edges kept" in as_text(summary.of_network(comparison.networks["left"]))


def test_tied_hubs_share_their_probability():
    comparison = made_comparison(3)
    hubs = comparison.hubs.assign(
        is_hub=[True, True, False, True, False, False],
        strength=0.3,
        prob_hub=[0.3, 0.5, 0.2, 0.1, 0.2, 0.7],
    )
    assert prose.hubs(replace(comparison, hubs=hubs)).endswith(
        "q1 or q2 (P = 0.80) in left; q1 (P = 0.10; the posterior favours q3, P = 0.70) in right."
    )


def test_a_group_that_is_a_bare_code_does_not_read_as_a_number():
    assert "Posterior of group 1 minus group 2" in said(made_comparison(3, ("1", "2")))


@pytest.mark.parametrize(
    ("verdict", "values", "reading"),
    [
        ("permutation_only", {"post_low": 0.06}, "sparse prior falls short"),
        ("permutation_only", {"post_low": 0.01}, "may be negligible"),
        ("permutation_only", {"post_low": -0.01}, "includes zero"),
        ("permutation_only", {"post_mean": -0.1}, "disagree on the direction"),
        ("bayes_only", {"estimate_a": 0.0, "difference": 0.0}, "zero in both groups"),
        ("bayes_only", {"p_value": 0.01}, "before the correction"),
        ("bayes_only", {"p_value": 0.3}, "no more than chance"),
    ],
)
def test_a_disagreement_is_read_from_the_other_engines_numbers(verdict, values, reading):
    comparison = made_comparison(3)
    edge = next(comparison.edges.assign(verdict=verdict, **values).itertuples())
    assert reading in prose.disagreement(comparison, edge)


def test_an_overview_tells_none_found_from_not_run_and_warns_first():
    table = pd.DataFrame(
        {
            "by": ["age", "sex"],
            "groups": ["young v old", "man v woman"],
            "sizes": ["10 v 20", "15 v 15"],
            "structure_p": [1 / 1001, 0.4],
            "global_strength_p": [0.2, 0.3],
            "permutation_edges": ["; ".join(f"a -- q{i}" for i in range(40)), ""],
            "bayes_edges": ["a -- q1", None],
            "converged": [False, None],
            "resamples": 1000,
        }
    )
    text = as_text(summary.of_overview(Overview(table, {})))
    assert text.startswith("NOT CONVERGED for age.") and "<0.001" in text
    assert "and 34 more" in " ".join(text.split())
    assert "sex, by permutation: none found" in text and "sex, by Bayes" not in text


def test_a_single_posterior_leads_with_its_strongest_edge():
    posterior = made_posterior(made_comparison())
    text = " ".join(as_text(summary.of_posterior(posterior)).split())
    assert "P(present) q1 q2 +0.40 +0.48 [+0.38, +0.58] >0.99" in text
    assert "more likely present than not: 1." in text and "q1 (P = 0.80)" in text


def test_no_caution_is_left_out():
    notes = [Note(kind, f"{kind} {i}.") for kind in ("dropped", "caution") for i in range(5)]
    text = said(replace(made_comparison(), notes=tuple(notes)))
    assert text.count("caution") == 5 and "5 more notes" in text


def test_a_misfit_leads_a_checks_table():
    lines = as_text(summary.of_check(made_checks(made_comparison())[1])).splitlines()
    assert lines[4].split()[:3] == ["right", "q5", "q6"] and lines[4].endswith("yes")


def test_notebook_fragments_escape_labels_and_scope_their_styles():
    comparison = made_comparison(AWKWARD_ITEMS, AWKWARD_GROUPS)
    for html in (
        as_html(summary.of_comparison(comparison)),
        as_html(summary.of_network(comparison.networks[AWKWARD_GROUPS[0]])),
        as_html(summary.of_check(made_checks(comparison)[1])),
    ):
        assert "&lt;b&gt;x&lt;/b&gt;" in html
        assert not any(tag in html for tag in ("<b>", "<i>", "script>"))
        rules = html.split("<style>")[1].split("</style>")[0].strip().splitlines()
        assert all(rule.startswith(".bayesnet-result") for rule in rules)


@pytest.mark.parametrize(
    ("settings", "cited"),
    [
        ({"model": "ising", "method": "permutation"}, ["Foygel", "van Borkulo", "van Borkulo"]),
        (
            {"model": "pearson", "method": "bayes"},
            ["Abril-Pla", "Besag", "Foygel", "Friedman", "Vehtari"],
        ),
    ],
)
def test_the_methods_cite_only_what_was_used(settings, cited):
    references = methods.references(methods.methods(made_comparison(**settings)))
    assert [reference.split(",")[0] for reference in references] == cited


def test_printing_does_not_import_matplotlib():
    code = "import sys, bayesnet.reporting.summary; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
