"""A posterior that the user sampled, put through the same tables."""

from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from bayesnet.bayes.convergence import diagnose
from bayesnet.bayes.coordinates import coordinates
from bayesnet.bayes.fit import PosteriorFit, divergence_notes, measured
from bayesnet.bayes.monitors import network_quantities, sparse_quantities, wide_quantities
from bayesnet.comparison.draws import kept_draws
from bayesnet.comparison.fragility import with_fragility
from bayesnet.comparison.measures import with_rows, without_measures
from bayesnet.comparison.run import add_posterior, streams
from bayesnet.comparison.slopes import with_slopes
from bayesnet.errors import InputError
from bayesnet.families.estimator import fit_groups
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.parallel import Running
from bayesnet.results import Comparison


def with_outside_posterior(result: Comparison, idata: Any, priors: str) -> Comparison:
    from arviz_base import convert_to_datatree

    from bayesnet.bayes.idata import as_idata, as_tree

    sample, settings = result.sample, result.settings
    wide, tree = kept_draws(result, "wide_posterior"), convert_to_datatree(idata)
    labels = coordinates(sample, settings.model)
    needed: dict[str, tuple[str, ...]] = {"edge_weight": ("group", "edge")}
    needed |= {"slope": ("edge",)} if sample.contrast == "scores" else {}
    sparse = {name: _draws_of(tree, name, {x: labels[x] for x in needed[name]}) for name in needed}
    networks, statistics = measured(sample, settings, sparse, wide["edge_weight"], Running())
    quantities = chain(
        sparse_quantities(sample, settings.model, settings.rope, sparse),
        network_quantities(sample, networks, statistics),
        wide_quantities(sample, settings.model, np.arange(len(sample.tested)), wide),
    )
    stats: Any = tree.children.get("sample_stats", {})
    notes = divergence_notes(
        {"diverging": stats["diverging"].values} if "diverging" in stats else {}
    )
    fit = PosteriorFit(
        sparse, wide, {}, networks, statistics, convergence=diagnose(quantities, Running()),
        likelihood="the analyst's own model", dims=needed, exchangeable=False, notes=notes,
        corrections=result.sampling.corrections if result.sampling else "",
    )  # fmt: skip
    # Checks of the posterior that is being replaced no longer describe the result.
    checks = tuple(check for check in result.checks if not check.of_posterior)
    result, measures = without_measures(result)  # They rest on the wide fit, which stays.
    updated = add_posterior(replace(result, checks=checks, priors=None), fit, priors)
    observed = fit_groups(sample, settings.estimator(sample))
    updated = with_fragility(updated, observed, None, streams(settings)[0], Running())
    updated = with_slopes(updated)
    merged = as_tree(updated.idata)
    theirs = tree["posterior"].to_dataset().drop_vars(list(needed))
    ours = merged["posterior"].to_dataset()
    merged["posterior"] = ours.merge(
        theirs.assign_coords(chain=ours["chain"], draw=ours["draw"]), join="left"
    )
    return replace(with_rows(updated, measures), idata=as_idata(merged))


def _draws_of(tree: Any, name: str, labels: dict[str, list[str]]) -> Floats:
    posterior, dims = tree.children.get("posterior", {}), ("chain", "draw", *labels)
    if name not in posterior or set(posterior[name].dims) != set(dims):
        raise InputError(
            f"The posterior needs a variable {name!r} with dims {dims}. Sample a model from "
            f"bn.bayes.build_model, and keep {name!r} in var_names."
        )
    weights = posterior[name]
    for dim in labels:
        if odd := set(labels[dim]).symmetric_difference(weights[dim].values):
            raise InputError(
                f"The posterior and the comparison do not share the {dim} {str(min(odd))!r}. "
                "Build the model with the same data, groups and items."
            )
    if weights.sizes["draw"] < 10 or not np.isfinite(weights).all():
        raise InputError("The posterior needs at least 10 draws a chain, all finite. Sample again.")
    ordered = weights.sel(labels).transpose(*dims)
    return ordered.values.astype(np.float32)
