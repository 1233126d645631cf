import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bayesnet as bn
from bayesnet.comparison.tables import with_test_verdicts
from bayesnet.reporting import methods, summary
from bayesnet.reporting.answer import answer
from bayesnet.reporting.blocks import as_html, as_text
from bayesnet.reporting.difference_tables import disagreement_table
from bayesnet.reporting.labels import columns
from bayesnet.results import Census
from bayesnet.survey.sample import Note
from tests.made_records import (
    AWKWARD_GROUPS,
    AWKWARD_ITEMS,
    emptied,
    made_checks,
    made_comparison,
    made_overview,
    made_posterior,
)


def said(comparison):
    return " ".join(as_text(summary.of_comparison(comparison)).split())


def with_overall_p(comparison, value, structure=0.005):
    tests = comparison.tests.assign(p_value=[structure, 0.5, value])
    return replace(comparison, tests=with_test_verdicts(tests, 0.05))


def test_the_answer_gives_one_size_and_both_engines_evidence_for_the_top_edge():
    text = said(made_comparison())
    assert text.startswith("left (n = 30) against right (n = 30), by side; 6 items")
    assert "q1 q2 differs stronger +0.48 0 +0.48 [+0.38, +0.58] <=0.005 >0.99" in text
    assert "1 differs, 2 more may (tentative) and 1 is the same to within 0.05" in text
    assert "Tentative: found by only one of two methods" in text
    assert "taken as independent" in text and "3 rows with no answer" in text


@pytest.mark.parametrize(
    ("method", "width"), [("both", 80), ("both", 100), ("permutation", 80), ("bayes", 100)]
)
@pytest.mark.parametrize(
    ("names", "groups"),
    [
        (2, ("a", "b")),
        (36, ("very conservative", "moderate", "very liberal")),
        (AWKWARD_ITEMS, AWKWARD_GROUPS),
        (
            [f"CitizensInterestInPolitics_{i}" for i in range(5)],
            ("Sozialdemokratische", "a long label too"),
        ),
    ],
)
def test_it_fits_one_screen_and_breaks_no_name(method, width, names, groups, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    comparison = made_comparison(names, groups, method=method)
    text = str(comparison)
    assert max(map(columns, text.splitlines())) <= width
    assert len(text.splitlines()) <= 50 * 100 / width
    assert "nan" not in text and "-0.00" not in text
    table = text.split("Where, and")[1].split()
    assert {*comparison.sample.names[0].split(), *groups[0].split()} <= set(table)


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
    assert "link between two items is the same to within 0.05" in said(equivalent)


def test_the_headline_follows_the_overall_test_alone():
    comparison = with_overall_p(made_comparison(5), 0.01, structure=0.6)
    headline = "The networks differ, most clearly in how q1 and q2 go together."
    assert comparison.differs and answer(comparison).headline == headline
    leads = with_overall_p(comparison, 0.2)
    assert not leads.differs and "No overall difference was found" in said(leads)
    assert "q1 q2 tentative" in said(leads) and "leads to confirm" in said(leads)
    nowhere = replace(comparison, edges=comparison.edges.assign(verdict="undecided"))
    assert "the data do not show where" in said(nowhere)


def test_a_set_is_a_finding():
    assert "At least one of the edges q1 -- q6 and q2 -- q3 differs" in said(made_comparison())


def part(comparison, key):
    (found,) = (x for x in answer(comparison, full=False).parts if x.key == key)
    return " ".join(as_text([found.blocks]).split())


def test_what_qualifies_a_claim_stands_beside_it():
    comparison = made_comparison()
    assert "fits these answers has not been checked" in part(comparison, "whether")
    assert "stability of centralities has not been checked" in part(comparison, "items")
    assert "rest on one method" in part(made_comparison(method="bayes"), "where")

    stability, fit, priors, *_ = made_checks(comparison)
    pairs = fit.table.assign(misfit=fit.table.index == 0)
    checked = comparison.with_checks(
        stability, replace(fit, tables=fit.tables | {"pairs": pairs}), priors
    )
    assert "failed its fit check for 1 of 30 item pairs" in part(checked, "whether")
    assert "fits poorly for q1 -- q2." in part(checked, "where")
    assert "prior changes the verdict on q1 -- q4." in part(checked, "where")
    assert "Only moderately stable when respondents are dropped: strength in left and right" in (
        part(checked, "items")
    )
    passed = replace(fit, tables=fit.tables | {"pairs": pairs.assign(misfit=False)})
    assert "fit" not in part(comparison.with_checks(passed), "whether")


def test_simulated_data_are_called_so_after_filtering_and_saving(tmp_path):
    data = bn.simulate([200], items=4, rng=1).data
    bn.estimate(data[data["q1"] > 0], items="q*").save(tmp_path / "x.nc")
    assert str(bn.load(tmp_path / "x.nc")).startswith("SIMULATED DATA")
    assert "SIMULATED" not in str(bn.estimate(pd.DataFrame(data.to_dict()), items="q*"))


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
    assert "there is no hub" in said(comparison)
    assert "0 of 15 possible edges kept" in as_text(summary.of_network(comparison.networks["left"]))


@pytest.mark.parametrize(
    ("chances", "named"),
    [
        ([0.05, 0.9, 0.05, 0, 0], "is q2 (probability 0.90) in left"),
        ([0.3, 0.55, 0.15, 0, 0], "is unclear: q2 or q1 in left"),
        ([0.12, 0.4, 0.2, 0.15, 0.13], "is unclear: perhaps q2, q3 or q4 in left"),
    ],
)
def test_a_hub_is_named_only_when_it_is_clear(chances, named):
    comparison = made_comparison(5)
    assert named in said(replace(comparison, hubs=comparison.hubs.assign(prob_hub=chances * 2)))


def test_a_group_that_is_a_bare_code_does_not_read_as_a_number():
    assert "is higher in group 1 than in group 2" in said(made_comparison(3, ("1", "2")))


@pytest.mark.parametrize(
    ("verdict", "values", "reading"),
    [
        ("permutation_only", {"prob_differs": 0.7}, "leans the same way"),
        ("permutation_only", {"prob_differs": 0.2}, "doubts it"),
        ("bayes_only", {"difference": -0.1}, "the other way"),
        ("bayes_only", {"estimate_a": 0.0, "difference": 0.0}, "zero on both sides"),
        ("bayes_only", {"p_value": 0.01}, "before the correction"),
        ("bayes_only", {"p_value": 0.3}, "no more than chance"),
    ],
)
def test_a_disagreement_is_read_from_the_other_engines_numbers(verdict, values, reading):
    comparison = made_comparison(3)
    edges = comparison.edges.assign(verdict=verdict, **values)
    assert reading in disagreement_table(comparison, edges).rows[0][-1]


def test_an_overview_warns_first_and_gives_each_splits_findings_with_their_direction():
    age, sex = made_comparison(), with_overall_p(made_comparison(3, method="permutation"), 0.4)
    age = replace(age, sampling=replace(age.sampling, converged=False))
    sex = replace(sex, edges=sex.edges.assign(verdict="undecided"))
    text = " ".join(str(made_overview(age=age, sex=sex)).split())
    assert text.startswith("NOT CONVERGED")
    assert "The networks differ by age. No difference was found by sex." in text
    assert "q1 -- q2 (stronger in left), q1 -- q3 (stronger in left, tentative)" in text
    assert "By sex: Of 3 edges, none is shown to differ. !" in text


def test_a_single_posterior_leads_with_its_strongest_edge():
    posterior = made_posterior(made_comparison())
    text = " ".join(as_text(summary.of_posterior(posterior)).split())
    assert "P(present) q1 q2 +0.40 +0.48 [+0.38, +0.58] >0.99" in text
    assert "more likely present than not: 1." in text and "q1 (probability 0.80)" in text


def test_no_caution_is_left_out():
    notes = [Note(kind, f"{kind} {i}.") for kind in ("dropped", "caution") for i in range(5)]
    text = said(replace(made_comparison(), notes=tuple(notes)))
    assert text.count("caution") == 5 and "3 more notes" in text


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


def test_printing_does_not_import_matplotlib():
    code = "import sys, bayesnet.reporting.summary; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
