import inspect
import pydoc

import pytest

import bayesnet as bn

DATA, _ = bn.simulate([60, 60], items=3, rng=0)
FUNCTIONS = [
    bn.compare, bn.overview, bn.estimate, bn.posterior, bn.polychoric, bn.power, bn.simulate,
    bn.Comparison.stability, bn.Comparison.check_priors, bn.Comparison.power,
]  # fmt: skip


@pytest.mark.parametrize("function", FUNCTIONS)
def test_help_describes_every_parameter(function):
    text, parameters = pydoc.render_doc(function), inspect.signature(function).parameters
    assert {"rng", "missing"} & set(parameters)
    assert all(f" {name} : " in text for name in set(parameters) - {"self"})


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (bn.estimate, {"by": "group"}, r"by= is not an option of estimate\(\).*bn.compare"),
        (bn.posterior, {"groups": ["g1"]}, "groups= is not an option of posterior"),
        (bn.estimate, {"weight": "w"}, r"Did you mean weights=\?"),
        (bn.overview, {"by": "group", "permutation": 9}, r"Did you mean permutations=\?"),
        (bn.compare, {"by": "group", "zzz": 1}, "Its options are .*alpha"),
        (bn.compare, {"by": "group", "alpha": object()}, "alpha=<object"),
    ],
)
def test_a_wrong_option_is_named_with_its_remedy(function, options, message):
    with pytest.raises(bn.InputError, match=message):
        function(DATA, **options)


def test_a_missing_argument_names_the_public_function():
    with pytest.raises(TypeError, match=r"^compare\(\): missing .*'by'"):
        bn.compare(DATA)


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(bn.BayesnetWarning) as caught:
        bn.estimate(DATA.reindex(range(121)), items="q*")
    assert caught[0].filename == __file__
