"""The result of several comparisons of one survey."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bayesnet.results.base import Tabled

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd
    from matplotlib.axes import Axes

    from bayesnet.results.comparison import Comparison
    from bayesnet.storage.atomic import PathLike


@dataclass(frozen=True, eq=False, repr=False)
class Overview(Tabled):
    """Comparisons of one survey by several columns, from `bayesnet.overview`.

    Attributes
    ----------
    table : DataFrame
        A row per grouping column: its groups and sizes, the global tests' p-values, the edges
        that each engine finds, and the overall verdict.
    comparisons : dict
        Grouping column to its whole `Comparison`.

    Examples
    --------
    >>> import bayesnet as bn
    >>> poll = bn.simulated_poll().data.dropna()
    >>> found = bn.overview(poll, ["gender"], items="Q13*", method="permutation", permutations=20)
    >>> ax = found.plot()
    >>> found.to_csv("overview.csv")
    """

    table: pd.DataFrame
    comparisons: dict[str, Comparison]

    @property
    def source(self) -> Path | None:
        return next(iter(self.comparisons.values())).source

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw how many edges differ by each column, beside its tests. The class has an example.

        Parameters
        ----------
        ax : Axes, optional

        Returns
        -------
        Axes
        """
        from bayesnet.reporting.figures import plot_overview

        return plot_overview(self, ax)

    def to_csv(self, path: PathLike) -> None:
        """Write `table`. The class has an example.

        Parameters
        ----------
        path : path
            A CSV file, or a workbook if it ends in .xlsx.
        """
        from bayesnet.storage.tables import write_table

        write_table(self.table, path, self.source)
