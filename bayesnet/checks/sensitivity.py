"""Which verdicts change under a tighter or a wider prior."""

from dataclasses import replace
from typing import Any

import numpy as np

from bayesnet.bayes.fit import refit_sparse, sparse_likelihood
from bayesnet.bayes.priors import Beta, LogNormal, NotSaved, Priors, described, resolve_priors
from bayesnet.bayes.summaries import judged_weights, prob_differs
from bayesnet.comparison.draws import kept_draws, require_posterior
from bayesnet.comparison.effects import with_findings_sized
from bayesnet.comparison.tables import fill, with_verdicts
from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.parallel import Running
from bayesnet.options import PriorsLike
from bayesnet.phrases import joined
from bayesnet.results import Check, Comparison

_FACTORS = {"tighter": 0.5, "wider": 2.0}


class PriorsCheck(Check):
    """From `Comparison.check_priors`, which has an example.

    Its tables are ``changes``, the edges whose verdict depends on the prior, and all ``edges``.
    """

    kind, title = "priors", "Sensitivity to the prior"


def check_priors(
    result: Comparison, priors: PriorsLike, rng: np.random.Generator, running: Running
) -> PriorsCheck:
    """Refit with every prior scale halved, then doubled, and a difference's odds by 1/4 and 4."""
    sample, settings, used = result.sample, result.settings, _priors_used(result, priors)
    table = result.edges[
        ["item_a", "item_b", "group_a", "group_b", "verdict", "prob_differs"]
    ].copy()
    (likelihood, settled), unsettled = sparse_likelihood(sample, settings, rng, running), []
    wide = kept_draws(result, "wide_posterior")["edge_weight"]
    for name, factor in _FACTORS.items():
        changed = _scaled(used, factor)
        sparse, convergence = refit_sparse(sample, settings, changed, likelihood, rng, running)
        differs = prob_differs(sample, settings.rope, judged_weights(sample, sparse))
        refitted = fill(result.edges, {"prob_differs": differs})
        if not sample.is_pooled:
            refitted = with_findings_sized(refitted, sample, settings, sparse["edge_weight"], wide)
        del sparse
        verdicts = with_verdicts(refitted, settings.alpha)["verdict"]
        is_found = ~verdicts.isin(["undecided", "equivalent"])
        # No prior changes what a finding rests on.
        table[f"verdict_{name}"] = verdicts.mask(
            is_found & (table["verdict"] == "fragile"), "fragile"
        )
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
    if unseen := _not_saved(result.priors):
        summary += f" The saved file does not hold {joined(unseen)}, so yours was taken on trust."
    return PriorsCheck(summary, {"changes": changes, "edges": table}, details=dict(_FACTORS))


def _not_saved(priors: Priors | None) -> list[str]:
    return [name for name, value in vars(priors).items() if isinstance(value, NotSaved)]


def _priors_used(result: Comparison, given: PriorsLike) -> Priors:
    """The result's own. Any that are `given` must agree, and supply what its file lacks."""
    require_posterior(result)
    if (used := result.priors) is None:
        raise InputError("This posterior is your own. To check its priors, sample it under others.")
    lacking = _not_saved(used)
    if given is None and not lacking:
        return used
    stated = resolve_priors(given, result.sample, result.settings.model)
    for name, value in vars(used).items():
        if not _agrees(value, getattr(stated, name)):
            remedy = "Pass those same priors in " if lacking else "It holds them, so leave out "
            raise InputError(
                f"This result was run with another {name}, under {used.describe()}. {remedy}",
                Option("priors"), ".",
            )  # fmt: skip
    return replace(used, **{name: getattr(stated, name) for name in lacking})


def _agrees(used: Any, given: Any) -> bool:
    if isinstance(used, np.ndarray):
        return np.array_equal(used, given)
    if isinstance(used, str | None) or given is None:
        return used is given or (isinstance(used, str) and used == given)
    return described(used) == described(given)  # Six digits, which is all that old files hold.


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
