"""Each respondent's log-likelihood under each draw, for ArviZ's cross-validation."""

from itertools import product

import numpy as np
import xarray as xr

from bayesnet.bayes.coordinates import coordinates
from bayesnet.bayes.idata import Idata, as_idata, as_tree
from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.parallel import Running, in_threads
from bayesnet.settings import MAX_KEPT_NUMBERS, Settings
from bayesnet.survey.limits import MOST_GROUPS_IN_PAIRS
from bayesnet.survey.sample import Sample

_BLOCK = 50  # draws at a time


def with_log_likelihood(
    idata: Idata, sample: Sample, settings: Settings, running: Running
) -> Idata:
    """A copy of `idata` with the group ``log_likelihood``, from the sparse fit's draws."""
    model = settings.family.posterior(sample)
    if sample.is_pooled:
        raise InputError(
            "A pooled posterior is fitted to each group's estimates, so it has no term for each "
            f"respondent to leave out. Compare at most {MOST_GROUPS_IN_PAIRS} groups, with ",
            Option("contrast", "pairs"), " and items that vary in all of them.",
        )  # fmt: skip
    if model.exact_likelihood() is None:
        raise InputError(
            f"This posterior comes from {model.approximation}, which has no term for each "
            "respondent, so leaving one out has no meaning. That needs a simple sample, and at "
            "most ten items if all are yes/no."
        )
    tree = as_tree(idata)
    posterior = tree["posterior"].to_dataset()
    edges = posterior["edge_weight"].values
    thresholds = edges[..., :0]
    if names := coordinates(sample, settings.model)["threshold"]:
        if "thresholds" not in posterior:
            raise InputError("The posterior needs 'thresholds'. Keep it in pm.sample's var_names.")
        ordered = posterior["thresholds"].sel(threshold=names)
        thresholds = ordered.transpose("chain", "draw", "group", "threshold").values
    chains, draws, groups = edges.shape[:3]
    if chains * draws * len(sample.answers) > MAX_KEPT_NUMBERS:
        raise InputError(
            f"{chains * draws:,} draws of {len(sample.answers):,} respondents would keep more than "
            f"{MAX_KEPT_NUMBERS:,} numbers. Fit again with fewer ",
            Option("draws"),
            ".",
        )
    found = np.empty((chains, draws, len(sample.answers)))

    def fill(block: tuple[int, int, int]) -> None:
        chain, start, g = block
        at = np.s_[chain, start : start + _BLOCK]
        networks, cuts = (values[at][:, g].astype(float) for values in (edges, thresholds))
        if not all(map(model.exists, networks)):
            raise InputError("Some draws of edge_weight are not positive definite networks.")
        found[at][:, sample.rows(g)] = model.row_log_likelihood(g, networks, cuts)

    with one_blas_thread():
        in_threads(fill, product(range(chains), range(0, draws, _BLOCK), range(groups)), running)
    labels = {dim: posterior[dim].values for dim in ("chain", "draw")}
    labels |= {"respondent": np.arange(len(sample.answers))}
    tree["log_likelihood"] = xr.Dataset({"answers": (tuple(labels), found)}, labels)
    return as_idata(tree)
