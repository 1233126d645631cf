"""The Bayesian model, its priors, its decisions and its convergence."""

import math
from typing import Any

from bayesnet.bayes.priors import Priors, described
from bayesnet.measures.statistics import OVERALL
from bayesnet.phrases import counted
from bayesnet.reporting.numbers import percent
from bayesnet.results import Comparison, Posterior, Sampling


def of_comparison(comparison: Comparison) -> list[str]:
    sampling, settings = comparison.sampling, comparison.settings
    if sampling is None:
        return []
    sentences = [
        *_model(sampling, comparison.priors, "one Bayesian model of all groups"),
        *_pooling(comparison),
        "Edges were ranked by the posterior probability, under that sparse prior, of a difference "
        f"beyond {settings.rope:g} in {settings.family.unit_name}, and we report as different the "
        "largest set whose expected share of false discoveries is at most "
        f"{percent(settings.alpha)}, with each edge's own probability at least "
        f"{max(0.5, 1 - 4 * settings.alpha):g}.",
        *_wide_fit(
            sampling, f", {percent(settings.ci_prob)} intervals and findings of equivalence"
        ),
    ]
    if (comparison.edges["basis"] == "averaged").any():
        sentences.append(
            "Since selection inflates that fit's estimate of an edge that was found, such an "
            "edge's size pools the draws of both fits, given that it differs as found."
        )
    if comparison.null is None and OVERALL in comparison.tests.index:
        sentences.append(
            "Whether the networks differ was decided by whether that second fit's "
            f"{percent(1 - settings.alpha)} simultaneous credible band for the differences left "
            "out zero (Besag et al., 1995)."
        )
    if comparison.sample.handling:  # Older results were judged without this rule.
        sentences.append("No difference was counted as found if its interval included zero.")
    if comparison.null:
        sentences.append("An edge that only one of the two methods found is reported as tentative.")
    return [*sentences, *_convergence(sampling)]


def _pooling(comparison: Comparison) -> list[str]:
    if not comparison.sample.is_pooled:
        return []
    slope = " Each edge had a slope too, with a spike-and-slab prior." * comparison.sample.has_line
    return [
        "The model was hierarchical: besides those departures of single groups, every group "
        "departed from each shared edge by a normal amount, whose standard deviation was learnt "
        f"for each edge and each group, with log-normal priors.{slope}"
    ]


def of_one_network(posterior: Posterior) -> list[str]:
    settings, sampling = posterior.settings, posterior.sampling
    return [
        *_model(sampling, posterior.priors, "a Bayesian model"),
        "An edge was taken as present if, under that sparse prior, it was more likely than not to "
        f"be beyond {settings.rope:g} in {settings.family.unit_name}.",
        *_wide_fit(sampling, f" and {percent(settings.ci_prob)} intervals"),
        *_convergence(sampling),
    ]


def _model(sampling: Sampling, priors: Priors | None, model: str) -> list[str]:
    return [
        f"We fitted {model} in PyMC (Abril-Pla et al., 2023), with {sampling.likelihood}.",
        f"It had {sampling.priors}." if priors is None else _priors(priors),
    ]


def _priors(priors: Priors) -> str:
    def part(name: str, rate: Any, slab: str, mean: Any, scale: Any) -> str:
        stated = {"inclusion probability": rate, "mean": mean, "scale": scale}
        details = [f"{what} {described(x)}" for what, x in stated.items() if x is not None]
        details = [text for text in details if text != "mean 0"]
        return f"{name} ({'; '.join([f'{slab} slab', *details])})"

    degrees, parts = priors.shared_df or math.inf, []
    if is_shared := priors.shared_sd is not None:
        slab = f"Student-t({degrees:g})" if degrees < math.inf else "normal"
        what = "the part of an edge that groups share" if priors.own_sd is not None else "each edge"
        parts.append(part(what, priors.present_rate, slab, priors.shared_mean, priors.shared_sd))
    if priors.own_sd is not None:
        what = "the groups' departures from it" if is_shared else "each edge of each group"
        parts.append(part(what, priors.differs_rate, "normal", priors.own_mean, priors.own_sd))
    return f"Spike-and-slab priors were put on {' and on '.join(parts)}."


def _wide_fit(sampling: Sampling, what: str) -> list[str]:
    return [
        f"Posterior means{what} come from a second fit with wide priors, since a sparse prior "
        "gives intervals that are too narrow.",
        sampling.corrections,
    ]


def _convergence(sampling: Sampling) -> list[str]:
    run = f"{counted(sampling.chains, 'chain')} of {counted(sampling.draws, 'draw')}"
    figures = (
        f"the largest R-hat was {sampling.max_rhat:.3f} and the smallest effective sample size "
        f"{math.floor(sampling.min_ess) if math.isfinite(sampling.min_ess) else 0:,}"
    )
    return [
        "Convergence was judged by rank-normalised R-hat and bulk effective sample size (Vehtari "
        "et al., 2021).",
        f"With {run}, {figures}."
        if sampling.converged
        else f"[NOT CONVERGED: with {run}, {figures}. Do not report the Bayesian results.]",
    ]
