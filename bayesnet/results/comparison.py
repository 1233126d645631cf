"""The result of comparing groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bayesnet.declaring import takes
from bayesnet.errors import InputError
from bayesnet.measures.statistics import OVERALL
from bayesnet.numerics.arrays import to_matrices
from bayesnet.options import PairCall, PilotCall, PriorsCall, RunOptions, StabilityCall
from bayesnet.results.base import Check, Result, Sampling, Tabled, warn_of
from bayesnet.results.network import Network
from bayesnet.settings import make_running, seed_from

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from bayesnet.bayes.idata import Idata
    from bayesnet.bayes.priors import Priors
    from bayesnet.checks.fit import FitCheck
    from bayesnet.checks.power import PowerCheck
    from bayesnet.checks.predictability import PredictabilityCheck
    from bayesnet.checks.sensitivity import PriorsCheck
    from bayesnet.checks.stability import StabilityCheck
    from bayesnet.numerics.arrays import Floats
    from bayesnet.options import Labels, Layout
    from bayesnet.storage.atomic import PathLike


@dataclass(frozen=True, eq=False)
class Null:
    """What the resamples gave under the null hypothesis.

    Attributes
    ----------
    scheme : str
        A phrase for the methods paragraph, such as "aligned permutations of latent scores".
    statistics : dict of (resample, contrast)
        Each global statistic's absolute values. They are attributes too, as ``null.structure``.
    edges, nodes : (resample, row of the edge or node table)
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


def set_table(rows: Sequence[tuple[Any, ...]] = ()) -> pd.DataFrame:
    kinds = dict.fromkeys(("group_a", "group_b", "item", "edges"), "str") | {
        "size": "int64", "p_adjusted": "float64", "prob_differs": "float64", "verdict": "str",
        "reason": "str",
    }  # fmt: skip
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)


def _no_measures() -> pd.DataFrame:
    kinds = {"test": "str", "group": "str"} | dict.fromkeys(("value", "low", "high"), "float64")
    return pd.DataFrame(columns=list(kinds)).astype(kinds)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Result, Tabled):
    """Two or more groups' networks, compared by `bayesnet.compare`. Print it for the answer.

    Differences are group a minus group b. The columns of an engine that was not run hold NaN,
    and its `null`, or its `idata`, `sampling` and `priors`, are None. A check's `rng` defaults to
    the comparison's own seed. A verdict of ``fragile`` marks a finding that does not survive
    allowing for careless answers and response styles. Beside each ``verdict`` is a ``reason``,
    empty unless the finding is fragile or could be yea-saying.

    A contrast is a pair of groups, a group and the ``rest``, or the two ends of a line. With a
    line, `edges`, `nodes` and `contrasts` also have ``slope``, ``slope_low`` and ``slope_high``.

    Attributes
    ----------
    networks : dict
        Group label to `Network`.
    tests : DataFrame
        Rows ``structure``, ``global_strength`` and ``overall``, then ``constraint`` and the other
        measures; columns ``statistic`` (absolute), ``p_value``, ``post_mean``, ``post_low``,
        ``post_high``, ``prob_differs``, ``verdict``, ``p_adjusted`` (for testing several measures),
        ``label``, ``meaning``, ``kind`` (test, measure, block, own or likeness) and ``notable``
        (the few to report). With several contrasts, these are omnibus tests.
    contrasts : DataFrame
        A row per test and contrast: ``test``, ``group_a``, ``group_b``, ``statistic``,
        ``p_value``, ``p_adjusted``, ``post_mean``, ``post_low``, ``post_high``, ``verdict``, and
        the size of the difference: ``value_a``, ``value_b``, ``effect``, ``effect_low``,
        ``effect_high``. For ``similarity`` and ``distance``, ``effect`` is the measure itself.
    measures : DataFrame
        A row per measure and group: ``test``, ``group``, ``value``, ``low``, ``high``.
    edges : DataFrame
        A row per contrast and tested edge: ``item_a``, ``item_b``, ``group_a``,
        ``group_b``, ``estimate_a``, ``estimate_b``, ``difference``, ``p_value``, ``p_adjusted``,
        ``post_mean``, ``post_low``, ``post_high``, ``prob_positive``, ``prob_differs``,
        ``prob_equivalent``, ``bf_difference``, ``verdict``, and ``set``, its row of `sets` or -1.
        The effect size to report is ``effect``, which is ``value_a`` minus ``value_b``, with
        ``effect_low`` and ``effect_high``. ``change`` says whether the edge is ``stronger``,
        ``weaker`` or ``reversed`` in group a, and ``basis`` names the fit behind these columns.
    sets : DataFrame
        A row per set of edges of which at least one differs, though the data do not say which:
        ``group_a``, ``group_b``, ``item`` (that all its edges share, if any), ``edges``, ``size``,
        ``p_adjusted``, ``prob_differs``, ``verdict``.
    nodes : DataFrame
        A row per contrast, measure and focus item: ``item``, ``measure``, then the columns
        of `edges` from ``group_a`` to ``verdict``.
    centralities : DataFrame
        A row per group, measure and focus item: ``group``, ``measure``, ``item``, ``estimate``,
        ``post_mean``, ``post_low``, ``post_high``.
    hubs : DataFrame
        A row per group and focus item: ``group``, ``item``, ``strength``, ``is_hub`` (strongest
        in the lasso network) and ``prob_hub``.
    thresholds : DataFrame
        A row per contrast, focus item and cut: ``item``, ``cut`` (from 1), ``group_a``,
        ``group_b``, ``mean_a``, ``low_a``, ``high_a``, ``mean_b``, ``low_b``, ``high_b``, and for
        the difference ``post_mean``, ``post_low``, ``post_high``, ``prob_positive``. On the
        standard-normal scale, or log-odds intercepts for an Ising model. Empty without a posterior.
    heterogeneity : DataFrame or None
        With three groups or more, a row per tested edge: ``item_a``, ``item_b``, its ``shared``
        weight, the ``lowest`` and ``highest`` group, the ``sd`` of the true edge between groups
        with ``sd_low`` and ``sd_high``, ``p_value``, ``p_adjusted``, ``prob_differs`` (that the SD
        passes half of `rope`), ``prob_equivalent`` (that it does not) and ``verdict``.
    group_edges : DataFrame or None
        With three groups or more and a posterior, a row per group and tested edge: ``group``,
        ``item_a``, ``item_b``, the lasso's ``estimate``, ``post_mean``, ``post_low`` and
        ``post_high`` from the group's own answers, and ``pooled_mean``, ``pooled_low`` and
        ``pooled_high``, which borrow from the other groups.
    departures : DataFrame or None
        Likewise, a row per group: ``group``, ``n``, ``departure`` (the root mean square of its
        pooled edges less the shared ones), and its place ``x``, ``y`` on a map of the groups.
    careless : DataFrame or None
        A row per group: the estimated share of ``careless`` respondents, which is those who gave
        one answer throughout (``straight``) and ``random`` ones. None with ``robustness=False``.
    null : Null or None
        The null distributions.
    idata : InferenceData, DataTree or None
        In the installed ArviZ's own type. ``posterior`` is the sparse fit and ``wide_posterior``
        the fit that intervals come from.
    sampling : Sampling or None
        Convergence, and the likelihood and priors in words.
    priors : Priors or None
        The sparse fit's, with defaults filled in. None too after `with_posterior`.
    checks : tuple of Check

    Examples
    --------
    >>> import bayesnet as bn
    >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
    >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
    >>> list(result.networks), len(result.edges)
    (['g1', 'g2'], 6)
    """

    networks: dict[str, Network]
    tests: pd.DataFrame
    contrasts: pd.DataFrame
    edges: pd.DataFrame
    nodes: pd.DataFrame
    centralities: pd.DataFrame
    hubs: pd.DataFrame
    thresholds: pd.DataFrame
    sets: pd.DataFrame = field(default_factory=set_table)
    measures: pd.DataFrame = field(default_factory=_no_measures)
    heterogeneity: pd.DataFrame | None = None
    group_edges: pd.DataFrame | None = None
    departures: pd.DataFrame | None = None
    careless: pd.DataFrame | None = None
    null: Null | None = None
    idata: Idata | None = None
    sampling: Sampling | None = None
    priors: Priors | None = None
    checks: tuple[Check, ...] = ()

    @property
    def verdict(self) -> str:
        """The overall test's. A file saved before there was one has the structure test's."""
        verdicts = self.tests["verdict"]
        return str(verdicts.get(OVERALL, verdicts["structure"]))

    @property
    def differs(self) -> bool:
        """The headline: whether the networks differ, by one test at level `alpha`; not fragile."""
        return self.verdict == "differs"

    @property
    def pooled_networks(self) -> dict[str, pd.DataFrame]:
        """Each group's posterior mean network among the focus items, borrowing from the others."""
        from bayesnet.comparison.draws import kept_draws

        means = kept_draws(self, "posterior")["edge_weight"].mean(axis=(0, 1), dtype=float)
        names, shown = self.sample.names, self.sample.focus
        return {
            label: pd.DataFrame(matrix, names, names).loc[shown, shown]
            for label, matrix in zip(self.networks, to_matrices(means, len(names)), strict=True)
        }

    @property
    def shared_network(self) -> pd.DataFrame:
        """The average of the `pooled_networks`."""
        each = list(self.pooled_networks.values())
        mean = np.average(each, axis=0, weights=self.sample.shares or None)
        return pd.DataFrame(mean, each[0].index, each[0].columns)

    @takes(PairCall)
    def pair(self, given: PairCall) -> Comparison:
        """Two of the groups, compared on their own with this result's settings.

        Both engines run again on those groups' answers. Nothing is borrowed from the other groups,
        and nothing is adjusted for having picked this pair among many.

        Returns
        -------
        Comparison

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([100] * 7, items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=20, rng=1)
        >>> list(result.pair("g5", "g2").networks)
        ['g5', 'g2']
        """
        from bayesnet.comparison.pair import compare_pair

        self._require_answers()
        result = compare_pair(self, given)
        warn_of([note for note in result.notes if note not in self.notes], result.sampling)
        return result

    def careless_rows(self) -> pd.DataFrame:
        """Each respondent's probability of having answered carelessly.

        Returns
        -------
        DataFrame
            A row for each row of the data, in order and on its index, with the columns of
            `careless`. NaN where a row was not analysed. Labels are never saved, so a loaded result
            numbers the rows from 0.

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
        >>> data.join(result.careless_rows())["careless"].between(0, 1).all().item()
        True
        """
        from bayesnet.careless.tables import row_table

        self._require_answers()
        return row_table(self.sample, self.settings)

    def plot(
        self, kind: str = "networks", ax: Axes | None = None, *,
        groups: Sequence[str] | None = None, top: int | None = None, measure: str | None = None,
        test: str | None = None, edge: Sequence[str] | None = None, item: str | None = None,
        labels: Labels | None = None, layout: Layout | None = None, minimum: float | None = None,
    ) -> Axes:  # fmt: skip
        """Draw one figure.

        Parameters
        ----------
        kind : str
            Networks: "networks" (the lasso's), "posterior", "pooled", "difference" or "matrix".
            Evidence: "forest", "crosscheck" or "null". Items: "centrality", "thresholds" or
            "communities". Many groups: "across", "trend", "similarity" or "heterogeneity".
        ax : Axes, optional
        groups : list of str, optional
            The groups to show. A plot of one contrast takes two, by default the first two; or
            the one to set against the rest, by default that with the most findings.
        top : int, optional
            The most rows, or the most named points of the cross-check.
        measure : str, optional
            The centrality, by default strength. Across groups or along a trend, with no `item`: a
            measure of whole networks, by default constraint.
        test : str, optional
            For the null plot: a row of `tests`, by default the first.
        edge : two items, optional
            The edge of a null, across or trend plot.
        item : str, optional
            The item whose centrality an across or trend plot shows.
        labels, layout, minimum : optional
            What the items are called, where they go, and the weakest edge to draw: see `report`.

        Returns
        -------
        Axes

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
        >>> ax = result.plot("null", test="global_strength")
        """
        from bayesnet.reporting.figures import plot_result

        given = dict(groups=groups, top=top, measure=measure, test=test, edge=edge, item=item)
        return plot_result(self, kind, ax, **given, labels=labels, layout=layout, minimum=minimum)

    def to_csv(self, folder: PathLike) -> None:
        """Write a CSV file for each table: all of them, or none.

        Parameters
        ----------
        folder : path
            It is created if need be. Other files in it are left alone.

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
        >>> result.to_csv("tables")
        """
        from bayesnet.storage.exports import export_tables
        from bayesnet.storage.tables import write_folder

        write_folder(export_tables(self), folder, self.source)

    def to_excel(self, path: PathLike) -> None:
        """Write a workbook with a sheet for each table.

        Parameters
        ----------
        path : path

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
        >>> result.to_excel("tables.xlsx")
        """
        from bayesnet.storage.exports import export_tables
        from bayesnet.storage.tables import write_workbook

        write_workbook(export_tables(self), path, self.source)

    def to_graphml(self, path: PathLike) -> None:
        """Write one graph with every group's weights and the edges' verdicts.

        Parameters
        ----------
        path : path

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
        >>> result.to_graphml("networks.graphml")
        """
        from bayesnet.storage.graphs import write_graphml

        write_graphml(self, path)

    @takes(StabilityCall)
    def stability(self, given: StabilityCall) -> StabilityCheck:
        """Are the networks stable? Bootstrap intervals, case-dropping and difference tests.

        Resamples follow the design: weights stay with their rows, and a cluster is drawn or
        dropped whole.

        Returns
        -------
        StabilityCheck

        References
        ----------
        Epskamp, S., Borsboom, D., & Fried, E. I. (2018). Estimating psychological networks and
        their accuracy: A tutorial paper. Behavior Research Methods, 50, 195-212.

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
        >>> len(result.stability(20).tables["edges"])
        12
        """
        from bayesnet.checks.stability import stability

        return stability(self.sample, list(self.networks.values()), given, self._begin(given))

    @takes(RunOptions)
    def check_fit(self, given: RunOptions) -> FitCheck:
        """Does the model fit? Predictive checks of answer shares and of each pair of items.

        Returns
        -------
        FitCheck

        References
        ----------
        Gelman, A., Meng, X.-L., & Stern, H. (1996). Posterior predictive assessment of model
        fitness via realized discrepancies. Statistica Sinica, 6, 733-807.

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([150, 150], items=3, rng=1)
        >>> result = bn.compare(data, "group", method="bayes", rng=1)
        >>> check = result.check_fit()
        >>> list(check.tables)
        ['pairs', 'shares']
        >>> replicates = check.to_arviz()
        """
        from bayesnet.checks.fit import check_fit

        return check_fit(self, self._begin(given), make_running(given))

    @takes(PriorsCall)
    def check_priors(self, given: PriorsCall) -> PriorsCheck:
        """Did the prior drive the result? The verdicts under a tighter and a wider one.

        The sparse model is refitted with every prior scale halved, then doubled, and the prior
        odds of a difference divided, then multiplied, by four.

        Returns
        -------
        PriorsCheck

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([150, 150], items=3, rng=1)
        >>> result = bn.compare(data, "group", method="bayes", rng=1)
        >>> len(result.check_priors().tables["edges"])
        3
        """
        from bayesnet.checks.sensitivity import check_priors

        return check_priors(self, given.priors, self._begin(given), make_running(given))

    @takes(RunOptions)
    def predictability(self, given: RunOptions) -> PredictabilityCheck:
        """How much of each item the others explain, with an interval.

        Returns
        -------
        PredictabilityCheck

        References
        ----------
        Haslbeck, J. M. B., & Waldorp, L. J. (2018). How well do network models predict
        observations? On the importance of predictability in network models. Behavior Research
        Methods, 50, 853-861.

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([150, 150], items=3, rng=1)
        >>> result = bn.compare(data, "group", method="bayes", rng=1)
        >>> list(result.predictability().table)
        ['group', 'item', 'post_mean', 'post_low', 'post_high']
        """
        from bayesnet.checks.predictability import predictability

        return predictability(self, self._begin(given), make_running(given))

    @takes(PilotCall)
    def power(self, given: PilotCall) -> PowerCheck:
        """What could a study like this one find? By default, at this one's own group sizes.

        Simulated studies have the mean of the groups' networks, and this study's answer levels,
        missing answers and design effect. Of three groups or more it takes the two smallest, the
        smallest against the rest, or the two ends of a trend. It does not apply to scores.

        Returns
        -------
        PowerCheck

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
        >>> list(result.power(difference=0.3, simulations=20).tables["sizes"])
        ['difference', 'n_a', 'n_b']
        """
        from bayesnet.checks.power import pilot_power

        return pilot_power(self.sample, list(self.networks.values()), given, self._begin(given))

    def with_checks(self, *checks: Check) -> Comparison:
        """A copy whose report, exports and saved file hold some checks.

        Parameters
        ----------
        *checks : Check
            A newer one replaces any of its kind.

        Returns
        -------
        Comparison

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
        >>> [check.kind for check in result.with_checks(result.stability(20)).checks]
        ['stability']
        """
        if stray := [check for check in checks if not isinstance(check, Check)]:
            raise InputError(f"{stray[0]!r} is not a check. Pass, for example, result.stability().")
        by_kind = {check.kind: check for check in (*self.checks, *checks)}
        return replace(self, checks=tuple(by_kind.values()))

    def with_posterior(self, idata: Any, *, priors: str = "the analyst's own priors") -> Comparison:
        """A copy in which your own draws replace the sparse fit.

        Intervals still come from the wide fit. Bayes factors and prior predictive checks need
        draws from the prior, and are left empty.

        Parameters
        ----------
        idata : InferenceData or DataTree
            With ``edge_weight``, as sampled from a model of `bayesnet.bayes.build_model`.
        priors : str
            How the methods paragraph describes your priors.

        Returns
        -------
        Comparison

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([150, 150], items=3, rng=1)
        >>> result = bn.compare(data, "group", method="bayes", rng=1)
        >>> result.with_posterior(result.idata, priors="my priors").sampling.priors
        'my priors'
        """
        from bayesnet.comparison.outside import with_outside_posterior

        self._require_answers()
        result = with_outside_posterior(self, idata, priors)
        warn_of((), result.sampling)
        return result

    def with_log_likelihood(self, *, n_jobs: int | None = -1) -> Comparison:
        """A copy whose `idata` has each respondent's log-likelihood, for ``az.loo``.

        It needs a simple sample, and at most ten items if all are yes/no. Missing answers are
        summed over. Respondents are sorted by group, so compare only fits of the same groups.

        Parameters
        ----------
        n_jobs : int
            Cores to use; -1 is all. It changes no number.

        Returns
        -------
        Comparison
            ``idata["log_likelihood"]["answers"]`` is (chain, draw, respondent), for the sparse fit.

        References
        ----------
        Mendell, N. R., & Elston, R. C. (1974). Multifactorial qualitative traits: Genetic analysis
        and prediction of recurrence risks. Biometrics, 30, 41-57.

        Vehtari, A., Gelman, A., & Gabry, J. (2017). Practical Bayesian model evaluation using
        leave-one-out cross-validation and WAIC. Statistics and Computing, 27, 1413-1432.

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([150, 150], items=3, rng=1)
        >>> result = bn.compare(data, "group", method="bayes", rng=1).with_log_likelihood()
        >>> result.idata["log_likelihood"]["answers"].shape
        (4, 1000, 300)
        """
        from bayesnet.bayes.log_likelihood import with_log_likelihood
        from bayesnet.comparison.draws import require_posterior

        self._require_answers()
        require_posterior(self)
        running = make_running(RunOptions(n_jobs=n_jobs))
        return replace(
            self, idata=with_log_likelihood(self.idata, self.sample, self.settings, running)
        )

    def _begin(self, given: RunOptions) -> np.random.Generator:
        """The random stream for a check, every one of which needs the answers."""
        self._require_answers()
        seed = self.settings.seed if given.rng is None else seed_from(given.rng)
        return np.random.default_rng([seed, 1])
