"""A sample's communities, found in the network that its groups share."""

from dataclasses import dataclass, replace

import numpy as np

from bayesnet.families.estimator import Estimator, Fit, fit_groups
from bayesnet.measures.communities import UNCONNECTED, community_names, louvain
from bayesnet.numerics.arrays import Floats, Ints, to_matrices
from bayesnet.settings import Settings
from bayesnet.survey.sample import Note, Sample

STARTS = 20


@dataclass(frozen=True, eq=False)
class Pooling:
    """Groups' fits to networks among the focus items."""

    sample: Sample
    settings: Settings
    estimator: Estimator

    def among_focus(self, edges: Floats) -> Floats:
        return to_matrices(edges[self.sample.focus_edges], int(self.sample.focus.sum()))

    def network(self, fits: list[Fit]) -> Floats:
        family = self.settings.family
        return self.among_focus(family.pooled_network(self.sample, self.estimator, fits))

    def communities(self, fits: list[Fit]) -> Ints:
        return louvain(self.network(fits), STARTS)


def with_pooled_communities(sample: Sample, settings: Settings) -> Sample:
    pooling = Pooling(sample, settings, settings.estimator(sample))
    return with_communities(sample, pooling.communities(fit_groups(sample, pooling.estimator)))


def with_communities(sample: Sample, members: Ints) -> Sample:
    """As if the focus items' `members` had been named. One community is none."""
    if len(np.unique(members[members != UNCONNECTED])) < 2:
        message = "No separate communities were found, so there are no bridge centralities."
        sample, labels = replace(sample, notes=(*sample.notes, Note("caution", message))), {}
    else:
        places = np.flatnonzero(sample.focus).tolist()
        labels = dict(zip(places, community_names(members), strict=True))
    items = (replace(item, community=labels.get(j)) for j, item in enumerate(sample.items))
    return replace(sample, items=tuple(items))
