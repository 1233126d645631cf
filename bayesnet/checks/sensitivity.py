"""Which verdicts change under a tighter or a wider prior."""

from dataclasses import replace
from typing import Any

import numpy as np

from bayesnet.bayes.fit import refit_sparse
from bayesnet.bayes.priors import Beta, LogNormal, Priors, PriorsLike, resolve_priors
from bayesnet.bayes.summaries import prob_differs
from bayesnet.bayes.wide import sparse_likelihood
from bayesnet.comparison.tables import fill, with_verdicts
from bayesnet.errors import InputError
from bayesnet.numerics.parallel import Running
from bayesnet.records import CheckRecord, ComparisonRecord

_FACTORS = {"tighter": 0.5, "wider": 2.0}


def check_priors(
    record: ComparisonRecord, priors: PriorsLike, rng: np.random.Generator, running: Running
) -> CheckRecord:
    """Refit with every prior scale halved, then doubled, and a difference's odds by 1/4 and 4."""
    sample, settings, used = record.sample, record.settings, _priors_used(record, priors)
    table = record.edges[
        ["item_a", "item_b", "group_a", "group_b", "verdict", "prob_differs"]
    ].copy()
    (likelihood, settled), unsettled = sparse_likelihood(sample, settings, rng, running), []
    for name, factor in _FACTORS.items():
        changed = _scaled(used, factor)
        sparse, convergence = refit_sparse(sample, settings, changed, likelihood, rng, running)
        differs = prob_differs(sample, settings.rope, sparse.pop("edge_weight"))
        refitted = fill(record.edges, {"prob_differs": differs})
        table[f"verdict_{name}"] = with_verdicts(refitted, settings.alpha)["verdict"]
        table[f"prob_differs_{name}"] = differs.ravel()
        unsettled += [] if (convergence & settled).converged else [name]
    moved = table[["verdict_tighter", "verdict_wider"]].ne(table["verdict"], axis=0).any(axis=1)
    changes = table[moved].reset_index(drop=True)
    summary = f"No verdict among the {len(table):,} changes under a tighter or a wider prior."
    if len(changes):
        names = list(dict.fromkeys(changes["item_a"] + " and " + changes["item_b"]))
        listed = "; ".join(names[:5]) + (f"; and {len(names) - 5} more" if len(names) > 5 else "")
        summary = (
            f"The prior decides {len(changes):,} of the {len(table):,} verdicts: "
            f"{listed}. The rest hold under a tighter and a wider one."
        )
    if unsettled:
        summary = f"The {' and the '.join(unsettled)} fit did not converge. {summary}"
    return CheckRecord(
        "priors", summary, {"changes": changes, "edges": table}, details=dict(_FACTORS)
    )


def _priors_used(record: ComparisonRecord, priors: PriorsLike) -> Priors:
    if record.sampling is None:
        raise InputError('This needs a posterior. Run the comparison with method="both".')
    for candidate in (priors,) if priors else ("shared", "independent"):
        resolved = resolve_priors(candidate, record.sample, record.settings.model)
        if resolved.describe() == record.sampling.priors:
            return resolved
    raise InputError(
        f"This result was run with {record.sampling.priors}. Pass those same priors: "
        "check_priors(priors=...)."
    )


def _scaled(priors: Priors, factor: float) -> Priors:
    def scale(value: Any) -> Any:
        if isinstance(value, LogNormal):
            return replace(value, median=value.median * factor)
        if callable(value):
            return lambda model: value(model) * factor
        return None if value is None else value * factor

    def tilt(rate: Any) -> Any:
        if isinstance(rate, Beta):
            return replace(rate, b=rate.b / factor**2)
        if callable(rate):
            return lambda model: tilt_odds(rate(model))
        return tilt_odds(rate)

    def tilt_odds(rate: Any) -> Any:
        return rate * factor**2 / (1 - rate + rate * factor**2)

    scales = {name: scale(getattr(priors, name)) for name in ("shared_sd", "own_sd")}
    return replace(priors, differs_rate=tilt(priors.differs_rate), **scales)
