"""What all results share."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from platform import python_version
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from bayesnet import __version__
from bayesnet.declaring import takes
from bayesnet.errors import BayesnetWarning, InputError
from bayesnet.messages import Option
from bayesnet.options import ReportCall, TableCall

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd
    from matplotlib.axes import Axes

    from bayesnet.numerics.arrays import Floats, Ints
    from bayesnet.options import Labels
    from bayesnet.results.communities import Communities
    from bayesnet.settings import Settings
    from bayesnet.storage.atomic import PathLike
    from bayesnet.survey.sample import Note, Sample

_CITED = ("numpy", "scipy", "pandas", "numba", "networkx", "pymc", "arviz")


@dataclass(frozen=True, eq=False)
class Census:
    """The counts that describe a sample, which a result keeps even without the answers.

    `missing` is (group, item). `units` are clusters, if there are any. `paired` counts the people
    in two groups or more and those in one, and is None unless rows were paired.
    """

    missing: Ints
    units: int
    strata: int
    paired: tuple[int, int] | None
    weighted: bool

    @classmethod
    def of(cls, sample: Sample) -> Census:
        missing = np.array([np.isnan(sample.answers[x]).sum(axis=0) for x in sample.group_rows])
        paired, strata = None, sample.unit_stratum
        if sample.person is not None:
            seen = np.bincount(sample.person)
            paired = int((seen > 1).sum()), int((seen == 1).sum())
        return cls(missing, len(strata), len(np.unique(strata)), paired, sample.weights is not None)


@dataclass(frozen=True)
class Sampling:
    """How the posterior was drawn and whether it converged on everything reported.

    `likelihood`, `priors` and the intervals' `corrections` are for the methods paragraph. `draws`
    is per chain. `worst_rhat` and `worst_ess` name the quantities with `max_rhat` and `min_ess`.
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
    corrections: str = ""


def warn_of(notes: Iterable[Note], sampling: Sampling | None = None) -> None:
    """One warning, at the line that called the package, for all that was changed or is doubtful."""
    messages = [note.message for note in notes if note.kind not in ("read", "design")]
    if sampling and not sampling.converged:
        messages.insert(0, "The posterior has not converged; see the result's `sampling`.")
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("bayesnet."):
        frame, level = frame.f_back, level + 1
    if messages:
        warnings.warn(" ".join(messages), BayesnetWarning, stacklevel=level)


class Printed:
    """Shows its short answer: as text, or as HTML in a notebook."""

    def __repr__(self) -> str:
        from bayesnet.reporting import blocks, summary

        return blocks.as_text(summary.sections(self))

    def _repr_html_(self) -> str:
        from bayesnet.reporting import blocks, summary

        return blocks.as_html(summary.sections(self))


class Written(Printed):
    """Can be saved and reported. No writer replaces `source`, the file that it came from."""

    @property
    def source(self) -> Path | None:
        raise NotImplementedError

    def save(self, path: PathLike, *, answers: bool = True) -> None:
        """Write one netCDF file that `bayesnet.load` opens.

        Parameters
        ----------
        path : path
        answers : bool, default True
            Whether the file holds each respondent's coded answers, group, weight and place in the
            design. Without them it can be printed, plotted, reported and exported, but no further
            check can be run.

        Examples
        --------
        >>> import bayesnet as bn
        >>> network = bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*")
        >>> network.save("network.nc", answers=False)
        >>> bn.load("network.nc").n
        300
        """
        from bayesnet.storage.netcdf import save

        save(self, path, answers)

    @takes(ReportCall)
    def report(self, given: ReportCall) -> None:
        """Write one offline HTML file. It holds estimates and counts, but nobody's answers.

        Returns
        -------
        None

        Examples
        --------
        >>> import bayesnet as bn
        >>> bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*").report("network.html")
        """
        from bayesnet.reporting.report import write_report

        write_report(self, given.path, given)


class Tabled(Written):
    """Has findings to print in a paper."""

    @takes(TableCall)
    def to_table(self, given: TableCall) -> None:
        """Write the findings as tables for a paper: Word, LaTeX or Markdown, by the path's ending.

        Returns
        -------
        None

        Examples
        --------
        >>> import bayesnet as bn
        >>> data, _ = bn.simulate([300, 300], items=4, rng=1)
        >>> result = bn.compare(data, "group", method="permutation", permutations=50, rng=1)
        >>> result.to_table("findings.docx", labels={"q1": "Trust"})
        """
        from bayesnet.reporting.paper import write_tables

        write_tables(self, given)


_version = cache(version)


def _versions() -> dict[str, str]:
    return {"bayesnet": __version__, "python": python_version()} | {x: _version(x) for x in _CITED}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(Written):
    """An analysis of one sample.

    Attributes
    ----------
    sample : Sample
        The items, groups and coded answers. It has no rows if it was saved without them.
    notes : tuple of Note
        All that was assumed, dropped or repaired.
    communities : Communities or None
        What ``communities="auto"`` found.
    versions : dict
        Package name to the version that computed this result.
    """

    sample: Sample
    census: Census
    settings: Settings
    notes: tuple[Note, ...] = ()
    communities: Communities | None = None
    versions: dict[str, str] = field(default_factory=_versions)

    @property
    def source(self) -> Path | None:
        return self.sample.source

    def layout(self) -> pd.DataFrame:
        """Where figures put the items. Pass it as ``layout=`` to draw other results alike.

        Returns
        -------
        DataFrame
            A row per focus item, with ``x`` and ``y`` from 0 to 1, y upwards.

        Examples
        --------
        >>> import bayesnet as bn
        >>> network = bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*")
        >>> network.layout().shape
        (4, 2)
        """
        from bayesnet.reporting.node_map import map_nodes

        return map_nodes(self).layout()

    def _require_answers(self) -> None:
        if self.sample.from_matrix:
            raise InputError(
                "This needs the answers, and the network was estimated from a correlation matrix. "
                "Estimate it from the survey itself."
            )
        if not len(self.sample.answers):
            raise InputError(
                "This needs the answers, and the result was saved with ", Option("answers", False),
                ". Run the analysis again on the survey itself.",
            )  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class Check(Printed):
    """The answer to a reviewer's question. Each check returns a subclass of its own.

    Attributes
    ----------
    kind : str
        "stability", "fit", "priors", "predictability" or "power".
    summary : str
        The answer in a few sentences.
    tables : dict of DataFrame
        The first is `table`.
    arrays, details : dict
        The resamples or replicates that were kept, and plain values that describe the run.

    Examples
    --------
    >>> import bayesnet as bn
    >>> network = bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*")
    >>> check = network.stability(20, rng=1)
    >>> isinstance(check, bn.Check), list(check.table)
    (True, ['group', 'measure', 'cs'])
    """

    kind: ClassVar[str]
    title: ClassVar[str]
    of_posterior: ClassVar[bool] = True  # whether it no longer holds once that is replaced
    summary: str
    tables: dict[str, pd.DataFrame]
    arrays: dict[str, Floats] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def table(self) -> pd.DataFrame:
        """The main one of `tables`."""
        return next(iter(self.tables.values()))

    def plot(
        self, kind: str | None = None, ax: Axes | None = None, *, group: str | None = None,
        measure: str | None = None, labels: Labels | None = None,
    ) -> Axes:  # fmt: skip
        """Draw one of the tables.

        Parameters
        ----------
        kind : str, optional
            For stability: "case_dropping" (the default), "edges", "nodes", "edge_differences" or
            "node_differences". For model fit: "pairs" (the default) or "shares".
        ax : Axes, optional
        group, measure : str, optional
            Show only this group or centrality. A plot that has room for one takes the first.
        labels : dict, optional
            What to call the items, by name.

        Returns
        -------
        Axes

        Examples
        --------
        >>> import bayesnet as bn
        >>> network = bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*")
        >>> ax = network.stability(20, rng=1).plot("edges")
        """
        from bayesnet.reporting.figures import plot_check

        return plot_check(self, ax, kind=kind, group=group, measure=measure, labels=labels)
