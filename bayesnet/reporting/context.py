"""Sentences on what was analysed and how well the computation went."""

import math
from collections.abc import Iterable

import numpy as np

from bayesnet.numerics.arrays import to_edges
from bayesnet.phrases import counted, joined
from bayesnet.reporting import terms
from bayesnet.reporting.keying import keying
from bayesnet.reporting.terms import group_name
from bayesnet.results import Comparison, Network, Result, Sampling
from bayesnet.survey.sample import Note, Sample

_MOST_LISTED = 6
_NOTE_ORDER = ("caution", "repaired", "dropped", "recoded", "design", "read")


def convergence(sampling: Sampling) -> str:
    figures = (
        f"largest R-hat {sampling.max_rhat:.3f} ({sampling.worst_rhat}), smallest effective "
        f"sample size {np.floor(sampling.min_ess):,.0f} ({sampling.worst_ess})"
    )
    run = f"{counted(sampling.chains, 'chain')} of {counted(sampling.draws, 'draw')}"
    if sampling.converged:
        return f"The sampler converged in {run}: {figures}."
    return (
        f"NOT CONVERGED after {run}: {figures}. Do not report the Bayesian numbers or verdicts; "
        "run again with more draws."
    )


def warning(comparison: Comparison) -> str | None:
    """What must be read before anything else."""
    sampling = comparison.sampling
    return convergence(sampling) if sampling and not sampling.converged else None


def group_size(network: Network, weighted: bool) -> str:
    effective = f", effective {network.effective_n:,.0f}" if weighted else ""
    return f"{group_name(network.label)} (n = {network.n:,}{effective})"


def groups(comparison: Comparison) -> str:
    sample, networks = comparison.sample, comparison.networks.values()
    by, items = f" by {terms.one_line(sample.by)}" * bool(sample.by), int(sample.focus.sum())
    if len(networks) > _MOST_LISTED or sample.has_line:
        sizes = [network.n for network in networks]
        kind = "bands" if sample.banded else "groups"
        each = f"{min(sizes):,} to {max(sizes):,}" if len(set(sizes)) > 1 else f"{sizes[0]:,}"
        named = f"{len(sizes)} {kind}{by} (n = {each} each, {sum(sizes):,} in all)"
    else:
        weighted = comparison.census.weighted and len(networks) == 2
        listed = [group_size(network, weighted) for network in networks]
        named = " against ".join(listed) if len(listed) == 2 else joined(listed)
        named += by and f",{by}"
    return f"{named}; {counted(items, 'item')}"


def badges(result: Result) -> list[str]:
    """What qualifies every claim in a result."""
    return ["Simulated data"] * result.sample.simulated


def coverage(comparison: Comparison) -> str:
    sample = comparison.sample
    shown, tested = int(sample.focus.sum()), int(sample.tested.sum())
    items = counted(shown, "item")
    if hidden := len(sample.items) - shown:
        items += f", conditioning on {hidden:,} more"
    named = " named in advance" if has_named_edges(sample) else ""
    return f"We tested {counted(tested, 'edge')}{named} among {items}."


def has_named_edges(sample: Sample) -> bool:
    return bool(sample.tested.sum() < math.comb(int(sample.focus.sum()), 2))


def design(result: Result) -> str:
    sample, census = result.sample, result.census
    keyed = [keying(sample)] * bool(sample.reversed_names)
    if sample.from_matrix:
        return " ".join(["The data were a correlation matrix and its sample size.", *keyed])
    strata = f" in {counted(census.strata, 'stratum', 'strata')}" * sample.stratified
    if sample.clustered:
        parts = [f"The sampling design has {counted(census.units, 'cluster')}{strata}."]
    else:
        who = "Different people" if census.paired else "Respondents"
        parts = [f"{who} were taken as independent{strata}."]
    if census.paired:
        people, once = census.paired
        alone = f"; {once:,} appeared in one group only" if once else ""
        parts.append(f"Answers were paired within {counted(people, 'person', 'people')}{alone}.")
    if census.weighted:
        parts.append("Survey weights were used.")
    if adjusted := sample.covariate_names[sample.banded :]:
        parts.append(f"Networks are adjusted for {joined(adjusted, 6)}.")
    if sample.banded:
        parts.append(f"Within each band, {sample.covariate_names[0]} was held fixed.")
    return " ".join([*parts, *keyed])


def network_size(network: Network) -> str:
    weights = to_edges(network.matrix.to_numpy())
    items = counted(len(network.matrix), "item")
    if hidden := len(network.full_matrix) - len(network.matrix):
        items += f", conditioning on {hidden:,} more"
    return (
        f"{items}; {np.count_nonzero(weights):,} of {counted(len(weights), 'possible edge')} kept, "
        f"{(weights < 0).sum():,} negative; global strength {np.abs(weights).sum():.2f}."
    )


def resampling_trouble(comparison: Comparison) -> str | None:
    if (null := comparison.null) is None:
        return None
    return (
        f"Of {counted(terms.resamples(comparison), 'resample')}, {null.degenerate:,} had a "
        f"constant item or an empty network, and {null.repaired:,} had a correlation matrix that "
        "needed repair. All were counted in the p-values."
    )


def gravest_first(notes: Iterable[Note]) -> list[Note]:
    return sorted(dict.fromkeys(notes), key=lambda note: _NOTE_ORDER.index(note.kind))
