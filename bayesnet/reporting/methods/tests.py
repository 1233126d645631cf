"""What was compared with what, and the resampling tests."""

from collections.abc import Iterator

from bayesnet.measures.statistics import OVERALL
from bayesnet.phrases import counted
from bayesnet.reporting import context, terms
from bayesnet.reporting.numbers import percent
from bayesnet.resampling.covariance import covers_network
from bayesnet.results import Comparison

_ADJUSTMENTS = {
    "fdr": "for a false-discovery rate of {} (Benjamini & Hochberg, 1995), with debiased, "
    "standardised differences referred to a null distribution pooled over edges",
    "bh": "for a false-discovery rate of {} (Benjamini & Hochberg, 1995)",
    "holm": "for a family-wise error rate of {} (Holm, 1979)",
}


def contrasts(comparison: Comparison) -> Iterator[str]:
    sample = comparison.sample
    yield context.coverage(comparison)
    if sample.contrast == "rest":
        yield (
            "Each group was compared with the average of the others, in which those under half the "
            "median size counted in proportion to their size. So that one distant group would not "
            "make the others seem to differ, a difference also had to remain without the most "
            "distant groups."
        )
    elif not sample.has_line and len(comparison.networks) > 2:
        yield "Every pair of groups was compared."
    if sample.has_line:
        yield from _line(comparison)
    if sample.unknown is not None:
        yield "A group had no say in an edge that its answers could not estimate."


def _line(comparison: Comparison) -> Iterator[str]:
    sample, name = comparison.sample, terms.one_line(comparison.sample.score_name)
    if sample.banded:
        yield f"Each band was placed at its mean {name}."
    span = (
        f"from {sample.shown_score(min(sample.scores))} to {sample.shown_score(max(sample.scores))}"
    )
    along = (
        "in equal steps, in their order" if sample.scores_are_ranks else f"against {name}, {span}"
    )
    yield (
        f"We fitted a weighted least-squares line to the groups' values {along}. "
        "A difference is the change along it from end to end. Answer levels were free to vary."
    )
    if sample.contrast == "scores":
        yield "The groups were the units of inference, so their scatter about the line was error."
    else:
        yield "Respondents were the units of inference, so slopes describe these groups only."


def resampling(comparison: Comparison) -> Iterator[str]:
    if comparison.null is None:
        return
    settings, scheme = comparison.settings, comparison.null.scheme
    source = " (Rao & Wu, 1988)" * ("bootstrap" in scheme)
    yield (
        "We tested invariance of structure (the largest edge difference), of global strength, of "
        "each edge and of each centrality, with the statistics of the network comparison test "
        "(van Borkulo et al., 2023)."
    )
    yield f"Null distributions came from {terms.resamples(comparison):,} {scheme}{source}."
    if comparison.sample.contrast == "scores":
        yield (
            "Studentised slopes were tested by permuting the scores over the groups (DiCiccio & "
            "Romano, 2017), after taking off the bias that the resamples showed for each group."
        )
    if OVERALL in comparison.tests.index:
        yield _overall(comparison)
    if len(terms.group_pairs(comparison)) > 1:
        yield (
            "Each global test was made for every comparison of groups and adjusted by the smallest "
            "p-value in each resample; the omnibus p-value is the smallest adjusted one."
        )
    adjustment = _ADJUSTMENTS[settings.adjust].format(percent(settings.alpha))
    yield f"The p-values of edges, and apart from them of centralities, were adjusted {adjustment}."
    if OVERALL in comparison.tests.index:
        yield _conditioning(comparison)
    if troubled := max(comparison.null.degenerate, comparison.null.repaired):
        yield (
            f"At least {counted(troubled, 'resample')} had a constant item, an empty network or a "
            "correlation matrix that needed repair; all were kept."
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
        "Whether the networks differ was decided by one overall test. It standardised the "
        f"differences in the {what} by the resamples, and combined the p-values of their largest "
        "and of their sum of squares by Fisher's rule, itself referred to the resamples."
    )


def _conditioning(comparison: Comparison) -> str:
    if comparison.settings.adjust != "fdr" or not covers_network(comparison.sample.tested):
        return ""
    return (
        "Each edge's difference was first conditioned on the other edges' differences, which were "
        "taken to be small and random, with an estimated spread, unless forward selection freed "
        "them. The procedure adapted to the estimated share of edges that differ by less than "
        f"{comparison.settings.rope:g}. An edge was named only if its lasso difference was also "
        "significant; otherwise we report it with its likeliest substitutes, as a set."
    )
