"""Finished results as plain data: what figures, reports and saved files are made from."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

    from bayesnet.numerics.arrays import Floats
    from bayesnet.settings import Model, Settings
    from bayesnet.survey.sample import Item, Note, Sample

VERDICTS = ("both", "permutation_only", "bayes_only", "equivalent", "undecided")
CheckKind = Literal["stability", "fit", "priors", "predictability", "power"]


@dataclass(frozen=True, eq=False, repr=False)
class NetworkRecord:
    """One group's lasso network.

    Attributes
    ----------
    matrix : DataFrame
        Edge weights among the focus items: partial correlations, or log odds for an Ising model.
    full_matrix : DataFrame
        The same among all items.
    centralities : DataFrame
        Focus items by ``strength``, ``expected_influence``, ``closeness`` and ``betweenness``;
        with communities, also ``bridge_strength`` and ``bridge_expected_influence``.
    correlations : DataFrame or None
        All items' correlations before any repair. None for an Ising model.
    n, effective_n
        The rows used, and the sample size in the EBIC.
    penalty : float
        The selected penalty; for an Ising model, the mean over items.
    repair : float
        The largest change to a correlation that made the matrix positive definite; 0 for none.
    """

    label: str
    model: Model
    items: tuple[Item, ...]
    matrix: pd.DataFrame
    full_matrix: pd.DataFrame
    centralities: pd.DataFrame
    correlations: pd.DataFrame | None
    n: int
    effective_n: float
    gamma: float
    penalty: float
    repair: float
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class NullRecord:
    """What the resamples gave under the null hypothesis.

    Attributes
    ----------
    scheme : str
        A phrase for the methods paragraph, such as "aligned permutations of latent scores".
    statistics : dict of (resample, contrast)
        Each global statistic's absolute values. They are attributes too, as ``null.structure``.
    edges : (resample, row of the edge table)
        Signed differences.
    nodes : (resample, row of the node table)
        Signed differences.
    degenerate, repaired : int
        Resamples with a constant item or an empty network; with a repaired correlation matrix.
    """

    scheme: str
    statistics: dict[str, Floats]
    edges: Floats
    nodes: Floats
    degenerate: int
    repaired: int

    def __getattr__(self, name: str) -> Floats:
        if name not in vars(self).get("statistics", ()):
            raise AttributeError(name)
        return self.statistics[name]


@dataclass(frozen=True)
class SamplingRecord:
    """How the posterior was drawn and whether it converged on everything reported.

    `likelihood` and `priors` are phrases for the methods paragraph. `draws` is per chain.
    `worst_rhat` and `worst_ess` name the quantities with `max_rhat` and `min_ess`.
    """

    likelihood: str
    priors: str
    chains: int
    draws: int
    converged: bool
    max_rhat: float
    min_ess: float
    worst_rhat: str
    worst_ess: str


@dataclass(frozen=True, eq=False, repr=False)
class CheckRecord:
    """The answer to one reviewer's question: a few sentences, tables, and arrays kept for reuse.

    The first of `tables` is the main one. `details` holds plain values that save as JSON.
    """

    kind: CheckKind
    summary: str
    tables: dict[str, pd.DataFrame]
    arrays: dict[str, Floats] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonRecord:
    """Two or more groups' networks, compared.

    Differences are group a minus group b. The columns of an engine that was not run hold NaN,
    and its `null`, or its `idata` and `sampling`, are None.

    Attributes
    ----------
    tests : DataFrame
        Rows ``structure`` and ``global_strength``; columns ``statistic`` (absolute), ``p_value``,
        ``post_mean``, ``post_low``, ``post_high``. With two groups the posterior of global
        strength is signed. With more, these are omnibus tests of the largest pairwise statistic.
    contrasts : DataFrame
        A row per test and pair of groups: ``test``, ``group_a``, ``group_b``, ``statistic``,
        ``p_value``, ``p_adjusted``, ``post_mean``, ``post_low``, ``post_high``.
    edges : DataFrame
        A row per pair of groups and tested edge: ``item_a``, ``item_b``, ``group_a``,
        ``group_b``, ``estimate_a``, ``estimate_b``, ``difference``, ``p_value``, ``p_adjusted``,
        ``post_mean``, ``post_low``, ``post_high``, ``prob_positive``, ``prob_differs``,
        ``prob_equivalent``, ``bf_difference``, ``verdict``.
    nodes : DataFrame
        A row per pair of groups, measure and focus item: ``item``, ``measure``, then the columns
        of `edges` from ``group_a`` on.
    centralities : DataFrame
        A row per group, measure and focus item: ``group``, ``measure``, ``item``, ``estimate``,
        ``post_mean``, ``post_low``, ``post_high``.
    hubs : DataFrame
        A row per group and focus item: ``group``, ``item``, ``strength``, ``is_hub`` (strongest
        in the lasso network) and ``prob_hub``.
    thresholds : DataFrame
        A row per pair of groups, focus item and cut: ``item``, ``cut`` (from 1), ``group_a``,
        ``group_b``, ``mean_a``, ``low_a``, ``high_a``, ``mean_b``, ``low_b``, ``high_b``, and for
        the difference ``post_mean``, ``post_low``, ``post_high``, ``prob_positive``. On the
        standard-normal scale, or log-odds intercepts for an Ising model. Empty without a posterior.
    idata : DataTree or None
        ``posterior`` is the sparse fit and ``wide_posterior`` the fit that intervals come from.
    notes : tuple of Note
        All that was assumed, dropped or repaired, the sample's and networks' notes included.
    versions : dict
        Package name to the version that computed this result.
    """

    sample: Sample
    settings: Settings
    networks: dict[str, NetworkRecord]
    tests: pd.DataFrame
    contrasts: pd.DataFrame
    edges: pd.DataFrame
    nodes: pd.DataFrame
    centralities: pd.DataFrame
    hubs: pd.DataFrame
    thresholds: pd.DataFrame
    null: NullRecord | None
    idata: xr.DataTree | None
    sampling: SamplingRecord | None
    notes: tuple[Note, ...]
    versions: dict[str, str]
    checks: tuple[CheckRecord, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class PosteriorRecord:
    """One group's posterior network.

    Attributes
    ----------
    matrix : DataFrame
        The sparse fit's mean among the focus items, with 0 where `prob_present` is under a half.
    edges : DataFrame
        A row per tested edge: ``item_a``, ``item_b``, the lasso's ``estimate``, ``post_mean``,
        ``post_low``, ``post_high``, ``prob_positive`` and ``prob_present`` (beyond the rope).
    centralities : DataFrame
        ``measure``, ``item``, ``estimate``, ``post_mean``, ``post_low``, ``post_high``.
    hubs : DataFrame
        ``item`` and ``prob_hub``.
    """

    sample: Sample
    settings: Settings
    matrix: pd.DataFrame
    edges: pd.DataFrame
    centralities: pd.DataFrame
    hubs: pd.DataFrame
    idata: xr.DataTree
    sampling: SamplingRecord
    notes: tuple[Note, ...]
