"""The methods paragraph of a paper, from the settings that were used, and its references."""

from bayesnet.measures.statistics import OVERALL, STATISTICS
from bayesnet.phrases import counted, joined
from bayesnet.reporting import context, fragility, terms
from bayesnet.reporting.numbers import percent
from bayesnet.resampling.covariance import covers_network
from bayesnet.results import Comparison, Network, Posterior, Result, Sampling

# How each work is cited in the text, and its entry in the list.
_REFERENCES = {
    "Abril-Pla et al., 2023": "Abril-Pla, O., et al. (2023). PyMC: A modern, and comprehensive "
    "probabilistic programming framework in Python. PeerJ Computer Science, 9, e1516. "
    "doi:10.7717/peerj-cs.1516",
    "Besag et al., 1995": "Besag, J., Green, P., Higdon, D., & Mengersen, K. (1995). Bayesian "
    "computation and stochastic systems. Statistical Science, 10(1), 3-41.",
    "Foygel & Drton, 2010": "Foygel, R., & Drton, M. (2010). Extended Bayesian information "
    "criteria for Gaussian graphical models. Advances in Neural Information Processing Systems, "
    "23, 604-612.",
    "Friedman et al., 2008": "Friedman, J., Hastie, T., & Tibshirani, R. (2008). Sparse inverse "
    "covariance estimation with the graphical lasso. Biostatistics, 9(3), 432-441. "
    "doi:10.1093/biostatistics/kxm045",
    "Olsson, 1979": "Olsson, U. (1979). Maximum likelihood estimation of the polychoric "
    "correlation coefficient. Psychometrika, 44(4), 443-460.",
    "van Borkulo et al., 2014": "van Borkulo, C. D., Borsboom, D., Epskamp, S., Blanken, T. F., "
    "Boschloo, L., Schoevers, R. A., & Waldorp, L. J. (2014). A new method for constructing "
    "networks from binary data. Scientific Reports, 4, 5918. doi:10.1038/srep05918",
    "van Borkulo et al., 2023": "van Borkulo, C. D., van Bork, R., Boschloo, L., Kossakowski, "
    "J. J., Tio, P., Schoevers, R. A., Borsboom, D., & Waldorp, L. J. (2023). Comparing network "
    "structures on three aspects: A permutation test. Psychological Methods, 28(6), 1273-1285. "
    "doi:10.1037/met0000476",
    "Vehtari et al., 2021": "Vehtari, A., Gelman, A., Simpson, D., Carpenter, B., & Bürkner, "
    "P.-C. (2021). Rank-normalization, folding, and localization: An improved R-hat for assessing "
    "convergence of MCMC. Bayesian Analysis, 16(2), 667-718. doi:10.1214/20-BA1221",
    "White, 1982": "White, H. (1982). Maximum likelihood estimation of misspecified models. "
    "Econometrica, 50(1), 1-25.",
}
_ADJUSTMENTS = {
    "fdr": "for a false-discovery rate of {}, by applying the Benjamini-Hochberg procedure to "
    "debiased, standardised differences referred to a null distribution pooled over edges",
    "bh": "by the Benjamini-Hochberg procedure for a false-discovery rate of {}",
    "holm": "by Holm's procedure for a family-wise error rate of {}",
}


def methods(result: Result) -> list[str]:
    """Paragraphs ready to paste."""
    versions = joined(f"{name} {version}" for name, version in result.versions.items())
    software = f"The analysis used {versions}, with random seed {result.settings.seed}."
    if isinstance(result, Network):
        design = f"We analysed {counted(result.n, 'row')}. {context.design(result)}"
        return [f"{design} We estimated {_lasso(result)}", f"The analysis used {versions}."]
    if isinstance(result, Posterior):
        design = f"We analysed {counted(result.lasso.n, 'row')}. {context.design(result)}"
        present = (
            "An edge was taken as present if, under the sparse prior, it was more likely than not "
            f"to be beyond {result.settings.rope:g} in {result.settings.family.unit_name}. "
            f"Posterior means and {percent(result.settings.ci_prob)} intervals"
        )
        beside = f"Beside it we estimated {_lasso(result.lasso)}"
        return [design, _posterior(result.sampling, "a Bayesian model", present), beside, software]
    assert isinstance(result, Comparison)
    parts = (
        _networks(result),
        _permutations(result),
        _differences(result),
        fragility.method(result),
        software,
    )
    return [text for text in parts if text]


def references(paragraphs: list[str]) -> list[str]:
    """The works that `paragraphs` cite."""
    return [entry for cited, entry in _REFERENCES.items() if cited in " ".join(paragraphs)]


def _lasso(network: Network) -> str:
    settings = network.settings
    return (
        f"{settings.family.estimation.format(rule=settings.rule.upper())}. The penalty was "
        f"selected by the extended BIC with gamma = {settings.gamma:g} (Foygel & Drton, 2010)."
    ) + "".join(f" {sentence}" for sentence in network.corrections)


def _networks(comparison: Comparison) -> str:
    first = next(iter(comparison.networks.values()))
    return (
        f"We compared {context.groups(comparison)}. {context.coverage(comparison)} "
        f"{context.design(comparison)} In each group we estimated {_lasso(first)}"
    )


def _permutations(comparison: Comparison) -> str | None:
    if comparison.null is None:
        return None
    settings = comparison.settings
    omnibus = (
        " Each global test was made for every pair of groups and adjusted by the smallest p-value "
        "in each resample; the omnibus p-value is the smallest adjusted one."
    )
    rows = comparison.tests.index
    others = joined(STATISTICS[name].label.lower() for name in rows[2:] if name in STATISTICS)
    return (
        "We tested invariance of structure (the largest edge difference), of global strength, of "
        "each edge and of node centralities, with the statistics of the network comparison test "
        f"(van Borkulo et al., 2023) and {counted(terms.resamples(comparison), 'resample')} "
        f"({comparison.null.scheme}).{f' The same resamples tested {others}.' * bool(others)}"
        f"{_overall(comparison) * (OVERALL in rows)}"
        f"{omnibus * (len(comparison.networks) > 2)} Edge p-values were "
        f"adjusted {_ADJUSTMENTS[settings.adjust].format(percent(settings.alpha))}."
        f"{_conditioning(comparison) * (OVERALL in rows)}"
    )


def _overall(comparison: Comparison) -> str:
    what = "Fisher-transformed correlations"
    if not covers_network(comparison.sample.tested):
        what = "debiased weights of the tested edges"
    elif not comparison.sample.tested.all() or any(
        network.correlations is None for network in comparison.networks.values()
    ):
        what = "correlations that the tested edges' debiased weights imply"
    return (
        " Whether the networks differ was decided by one overall test. It standardised the "
        f"differences in the {what} by the resamples, and combined the p-values of their largest "
        "and of their sum of squares by Fisher's rule, itself referred to the resamples."
    )


def _conditioning(comparison: Comparison) -> str:
    if comparison.settings.adjust != "fdr" or not covers_network(comparison.sample.tested):
        return ""
    return (
        " Each difference was first conditioned on the other edges' differences, which were taken "
        "to be small and random, with an estimated spread, unless forward selection freed them. "
        "The procedure adapted to the estimated share of edges that differ by less than "
        f"{comparison.settings.rope:g}. An edge was named only if its lasso difference was also "
        "significant; otherwise we report it with its likeliest substitutes, as a set."
    )


def _differences(comparison: Comparison) -> str | None:
    sampling, settings = comparison.sampling, comparison.settings
    decisions = (
        "Edges were ranked by the posterior probability, under the sparse prior, of a difference "
        f"beyond {settings.rope:g} in {settings.family.unit_name}, and we report as different the "
        "largest set whose expected share of false discoveries is at most "
        f"{percent(settings.alpha)}, with each edge's own probability at least "
        f"{max(0.5, 1 - 4 * settings.alpha):g}. Posterior means, {percent(settings.ci_prob)} "
        "intervals and findings of equivalence"
    )
    if sampling is None:
        return None
    overall = (
        " Whether the networks differ was decided by whether that second fit's "
        f"{percent(1 - settings.alpha)} simultaneous credible band for the differences left out "
        "zero (Besag et al., 1995)."
    )
    decided = comparison.null is None and OVERALL in comparison.tests.index
    return _posterior(sampling, "one Bayesian model of all groups", decisions) + overall * decided


def _posterior(sampling: Sampling, model: str, decisions: str) -> str:
    return (
        f"We fitted {model} in PyMC (Abril-Pla et al., 2023). Likelihood: {sampling.likelihood}. "
        f"Priors: {sampling.priors}. {decisions} come from a second fit with wide priors, since a "
        "sparse prior gives intervals that are too narrow. "
        f"{sampling.corrections}{' ' * bool(sampling.corrections)}Convergence was judged by "
        "rank-normalised R-hat and bulk effective sample size (Vehtari et al., 2021). "
        f"{context.convergence(sampling)}"
    )
