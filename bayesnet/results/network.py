"""The results for one group."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bayesnet.declaring import takes
from bayesnet.errors import InputError
from bayesnet.options import RunOptions, StabilityCall
from bayesnet.results.base import Result, Sampling
from bayesnet.settings import make_running

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from matplotlib.axes import Axes

    from bayesnet.bayes.idata import Idata
    from bayesnet.bayes.priors import Priors
    from bayesnet.checks.stability import StabilityCheck
    from bayesnet.options import Labels, Layout
    from bayesnet.storage.atomic import PathLike


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Network(Result):
    """One group's lasso network, from `bayesnet.estimate` or a comparison's `networks`.

    Attributes
    ----------
    matrix : DataFrame
        Edge weights among the focus items: partial correlations, or log odds for an Ising model.
    full_matrix : DataFrame
        The same among all items.
    correlations : DataFrame or None
        All items' correlations before any repair. None for an Ising model.
    n, effective_n : int, float
        The rows used, and the sample size in the EBIC.
    penalty : float
        The selected penalty; for an Ising model, the mean over items.
    repair : float
        The largest change to a correlation that made the matrix positive definite; 0 for none.
    corrections : tuple of str
        What was done about skip patterns and rare answers, as sentences that name the items.

    Examples
    --------
    >>> import bayesnet as bn
    >>> chain = [[0, 0.4, 0], [0.4, 0, 0.4], [0, 0.4, 0]]
    >>> bn.estimate(bn.simulate([500], network=chain, rng=1).data, items="q*").hub
    'q2'
    """

    label: str
    matrix: pd.DataFrame
    full_matrix: pd.DataFrame
    centralities: pd.DataFrame
    correlations: pd.DataFrame | None
    n: int
    effective_n: float
    penalty: float
    repair: float
    corrections: tuple[str, ...] = ()

    @property
    def hub(self) -> str | None:
        """The item with the greatest strength; None in an empty network."""
        strength = self.centralities["strength"]
        return str(strength.idxmax()) if strength.max() > 0 else None

    def centrality(self) -> pd.DataFrame:
        """Each focus item's centralities.

        Returns
        -------
        DataFrame
            With communities, it also has ``bridge_strength`` and ``bridge_expected_influence``.

        Examples
        --------
        >>> import bayesnet as bn
        >>> list(bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*").centrality())
        ['strength', 'expected_influence', 'closeness', 'betweenness']
        """
        return self.centralities.copy()

    def to_networkx(self) -> nx.Graph:
        """The focus items and their non-zero edges.

        Returns
        -------
        Graph
            An edge has its signed ``weight`` and, for paths, ``distance = 1 / abs(weight)``.
            A node has its centralities, and its ``wording`` and ``community`` where known.

        Examples
        --------
        >>> import bayesnet as bn
        >>> list(bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*").to_networkx())
        ['q1', 'q2', 'q3', 'q4']
        """
        from bayesnet.storage.graphs import to_networkx

        return to_networkx(self)

    def to_graphml(self, path: PathLike) -> None:
        """Write the graph of `to_networkx`, for Gephi or igraph.

        Parameters
        ----------
        path : path

        Examples
        --------
        >>> import bayesnet as bn
        >>> bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*").to_graphml("a.graphml")
        """
        from bayesnet.storage.graphs import write_graphml

        write_graphml(self, path)

    def to_csv(self, path: PathLike) -> None:
        """Write `matrix`.

        Parameters
        ----------
        path : path
            A CSV file, or a workbook if it ends in .xlsx.

        Examples
        --------
        >>> import bayesnet as bn
        >>> bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*").to_csv("matrix.csv")
        """
        from bayesnet.storage.tables import write_table

        write_table(self.matrix.rename_axis("item"), path, self.source)

    def plot(
        self, ax: Axes | None = None, *, kind: str = "network", labels: Labels | None = None,
        layout: Layout | None = None, minimum: float | None = None,
    ) -> Axes:  # fmt: skip
        """Draw the network: blue for positive, red for negative, heavier for stronger.

        Parameters
        ----------
        ax : Axes, optional
        kind : "network", "matrix" or "communities"
        labels, layout, minimum : optional
            What the items are called, where they go, and the weakest edge to draw: see `report`.

        Returns
        -------
        Axes

        Examples
        --------
        >>> import bayesnet as bn
        >>> ax = bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*").plot()
        """
        from bayesnet.reporting.figures import plot_result

        return plot_result(self, kind, ax, labels=labels, layout=layout, minimum=minimum)

    @takes(StabilityCall)
    def stability(self, given: StabilityCall) -> StabilityCheck:
        """Is the network stable? Bootstrap intervals, case-dropping and difference tests.

        Returns
        -------
        StabilityCheck

        References
        ----------
        See `Comparison.stability`.

        Examples
        --------
        >>> import bayesnet as bn
        >>> network = bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*")
        >>> len(network.stability(20, rng=1).tables["edges"])
        6
        """
        from bayesnet.checks.stability import stability

        if len(self.sample.group_labels) > 1:
            raise InputError("This network is one of a comparison's. Call stability() on that.")
        self._require_answers()
        return stability(self.sample, [self], given, given.rng)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Posterior(Result):
    """One group's posterior network, from `bayesnet.posterior`.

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
    lasso : Network
        The lasso network of the same rows.
    idata, sampling, priors
        As for a `Comparison`.

    Examples
    --------
    >>> import bayesnet as bn
    >>> found = bn.posterior(bn.simulate([300], items=4, rng=1).data, items="q*", rng=1)
    >>> ax = found.plot("edges")
    >>> found.to_csv("edges.csv")
    """

    matrix: pd.DataFrame
    edges: pd.DataFrame
    centralities: pd.DataFrame
    hubs: pd.DataFrame
    lasso: Network
    idata: Idata
    sampling: Sampling
    priors: Priors

    def plot(
        self, kind: str = "network", ax: Axes | None = None, *, measure: str | None = None,
        labels: Labels | None = None, layout: Layout | None = None, minimum: float | None = None,
    ) -> Axes:  # fmt: skip
        """Draw one figure. The class has an example.

        Parameters
        ----------
        kind : "network", "matrix", "edges", "centrality" or "communities"
            The first two draw `matrix`, and "edges" the strongest edges with their intervals.
        ax : Axes, optional
        measure : str, optional
            The centrality; by default strength.
        labels, layout, minimum : optional
            What the items are called, where they go, and the weakest edge to draw: see `report`.

        Returns
        -------
        Axes
        """
        from bayesnet.reporting.figures import plot_result

        look = dict(labels=labels, layout=layout, minimum=minimum)
        return plot_result(self, kind, ax, measure=measure, **look)

    def to_csv(self, path: PathLike) -> None:
        """Write `edges`. The class has an example.

        Parameters
        ----------
        path : path
            A CSV file, or a workbook if it ends in .xlsx.
        """
        from bayesnet.storage.tables import write_table

        write_table(self.edges, path, self.source)

    def with_log_likelihood(self, *, n_jobs: int | None = -1) -> Posterior:
        """A copy for ``az.loo``, as from `Comparison.with_log_likelihood`, which has an example.

        Parameters
        ----------
        n_jobs : int
            Cores to use; -1 is all. It changes no number.

        Returns
        -------
        Posterior
        """
        from bayesnet.bayes.log_likelihood import with_log_likelihood

        self._require_answers()
        running = make_running(RunOptions(n_jobs=n_jobs))
        return replace(
            self, idata=with_log_likelihood(self.idata, self.sample, self.settings, running)
        )
