"""How the lasso networks were estimated, described and drawn."""

from collections.abc import Iterator

import numpy as np

from bayesnet.measures.communities import ALONE
from bayesnet.numerics.arrays import to_edges
from bayesnet.options import FigureOptions
from bayesnet.phrases import counted, joined
from bayesnet.reporting import numbers
from bayesnet.reporting.shared import lasso_networks
from bayesnet.reporting.terms import group_name, one_line
from bayesnet.results import Network, Result

_LAYOUTS = {"spring": "by a force-directed layout", "circle": "on a circle"}
_MOST_DESCRIBED = 4


def lasso(result: Result) -> list[str]:
    networks = lasso_networks(result)
    settings, family, several = result.settings, result.settings.family, len(networks) > 1
    estimation = family.estimation.format(rule=settings.rule.upper())
    return [
        f"{'In each group we' if several else 'We'} estimated {estimation}.",
        f"The penalty was selected by the extended BIC with gamma = {settings.gamma:g} "
        f"({family.criterion_source}).",
        *networks[0].corrections,
        _repairs(networks),
        _density(networks, family.unit_name),
    ]


def _repairs(networks: list[Network]) -> str:
    if not (repaired := [network for network in networks if network.repair > 0]):
        return ""
    whose = f" of {joined((group_name(x.label) for x in repaired), 5)}" * (len(networks) > 1)
    return (
        f"The correlations{whose} were shrunk to make their matrix safely positive definite, by "
        f"at most {max(network.repair for network in repaired):.3f}."
    )


def _density(networks: list[Network], unit: str) -> str:
    sizes = np.abs([to_edges(network.matrix.to_numpy()) for network in networks])
    kept, means = np.count_nonzero(sizes, axis=1), sizes.mean(axis=1)
    of, mean = f"of the {sizes.shape[1]:,} possible edges", f"mean absolute {unit} over all of them"
    if len(networks) == 1:
        return f"The lasso kept {kept[0]:,} {of}; the {mean} was {means[0]:.3f}."
    if len(networks) > _MOST_DESCRIBED:
        return (
            f"The lasso kept {kept.min():,} to {kept.max():,} {of} in a group; the {mean} ran from "
            f"{means.min():.3f} to {means.max():.3f}."
        )
    each = joined(f"{n:,} in {group_name(x.label)}" for n, x in zip(kept, networks, strict=True))
    return (
        f"{of.capitalize()}, the lasso kept {each}; the {mean} was "
        f"{joined(f'{x:.3f}' for x in means)}, in that order."
    )


def centrality(result: Result) -> Iterator[str]:
    yield (
        "The centralities were strength, expected influence (Robinaugh et al., 2016), closeness "
        "and betweenness, unstandardised, with one over an edge's absolute weight as its length."
    )
    if result.sample.communities is not None:
        yield (
            "Bridge strength and bridge expected influence (Jones et al., 2021) summed the edges "
            "that leave an item's community."
        )


def communities(result: Result) -> Iterator[str]:
    found, sample = result.communities, result.sample
    if found is None:
        if named := dict.fromkeys(x.community for x in sample.focus_items if x.community):
            yield f"The communities were given, not estimated: {joined(map(one_line, named))}."
        return
    count = len(set(found.items["community"]) - {ALONE})
    pooled = "pooled " * (len(sample.group_labels) > 1)
    yield (
        "Communities were sought by the Louvain algorithm (Blondel et al., 2008), as implemented "
        f"in NetworkX, on the absolute edges of the {pooled}lasso network."
    )
    yield (
        f"The items formed {counted(count, 'community', 'communities')}, with a modularity of "
        f"{numbers.plain(found.modularity)}."
    )
    if found.resamples:
        yield (
            f"An item's stability is the share of {counted(found.resamples, 'bootstrap sample')} "
            "that put it in its community (Christensen & Golino, 2021)."
        )
    if pooled:
        yield (
            "To test whether the groups' own communities differ, we took how much better they fit "
            "each group's network than the pooled ones do, and referred it to as many resamples "
            "with one network for all groups."
        )


def figures(result: Result, look: FigureOptions) -> str:
    layout = "spring" if look.layout is None else look.layout
    place = _LAYOUTS.get(layout if isinstance(layout, str) else "", "at given positions")
    shared = ", the same for all groups, with one scale of line widths for a figure's panels"
    least = (
        f" Edges below {look.minimum:g} are not drawn, unless they differ." if look.minimum else ""
    )
    return f"Figures place items {place}{shared * (len(result.sample.group_labels) > 1)}.{least}"
