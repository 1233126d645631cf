"""The posterior of one group's network."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnet.bayes.fit import fit_posterior, fit_separately
from bayesnet.bayes.priors import Priors
from bayesnet.bayes.summaries import intervals, share
from bayesnet.comparison.networks import estimate_network
from bayesnet.comparison.run import sampling_of
from bayesnet.comparison.tables import edge_axis, fill, grid
from bayesnet.numerics.arrays import to_edges, to_matrices
from bayesnet.numerics.parallel import Running
from bayesnet.results import Posterior
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample


def single_posterior(
    sample: Sample, settings: Settings, priors: Priors, running: Running
) -> Posterior:
    from bayesnet.bayes.idata import as_idata
    from bayesnet.bayes.tree import to_tree

    network = estimate_network(sample, settings)
    rng = np.random.default_rng(settings.seed)
    separate = fit_separately(sample, settings, rng.spawn(1)[0], running)
    fit = fit_posterior(sample, settings, priors, separate, rng, running)
    sparse, wide = fit.sparse["edge_weight"][:, :, 0], fit.wide["edge_weight"][:, :, 0]
    present = share(np.abs(sparse) > settings.rope)
    edges = {"estimate": to_edges(network.full_matrix.to_numpy())} | intervals(
        wide, settings.ci_prob
    )
    edges |= {"prob_positive": share(wide > 0), "prob_present": present}
    nodes = {"estimate": network.centralities.to_numpy().T}
    nodes |= intervals(fit.networks.nodes, settings.ci_prob)
    means = to_matrices(sparse.mean(axis=(0, 1), dtype=float) * (present > 0.5), len(sample.items))
    items = {"item": list(network.matrix.index)}
    return Posterior(
        sample=sample,
        census=network.census,
        settings=settings,
        priors=priors,
        lasso=replace(network, sample=sample.without_rows()),
        matrix=pd.DataFrame(means, sample.names, sample.names).loc[sample.focus, sample.focus],
        edges=fill(
            grid(edge_axis(sample, sample.tested)),
            {name: values[sample.tested] for name, values in edges.items()},
        ),
        centralities=fill(grid({"measure": fit.networks.measures}, items), nodes),
        hubs=fill(grid(items), {"prob_hub": fit.networks.hubs.mean(axis=(0, 1))}),
        idata=as_idata(to_tree(sample, settings.model, fit)),
        sampling=sampling_of(fit, priors.describe()),
        notes=(*network.notes, *fit.notes),
    )
