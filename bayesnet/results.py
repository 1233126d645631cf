"""The public result classes: records, with methods that forward to the layers below."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from bayesnet import storage
from bayesnet.bayes.priors import Priors, PriorsLike
from bayesnet.checks.predictability import predictability
from bayesnet.checks.sensitivity import check_priors
from bayesnet.comparison.networks import stacked_edges
from bayesnet.comparison.outside import with_outside_posterior
from bayesnet.errors import InputError
from bayesnet.options import Seed, make_running, seed_from, warn_of
from bayesnet.records import CheckRecord, ComparisonRecord, NetworkRecord, PosteriorRecord
from bayesnet.reporting import summary
from bayesnet.reporting.blocks import Sections, as_html, as_text
from bayesnet.settings import Settings
from bayesnet.storage.atomic import PathLike
from bayesnet.survey.sample import Sample

if TYPE_CHECKING:
    import networkx as nx
    import xarray as xr
    from matplotlib.axes import Axes

Result = TypeVar("Result")


def wrap(kind: type[Result], record: Any, **changes: Any) -> Result:
    """The public class of a plain record."""
    return kind(**{field.name: getattr(record, field.name) for field in fields(record)} | changes)


class _Printed(ABC):
    """A result that shows its short answer: as text, or as HTML in a notebook."""

    @abstractmethod
    def _sections(self) -> Sections: ...

    def __repr__(self) -> str:
        return as_text(self._sections())

    def _repr_html_(self) -> str:
        return as_html(self._sections())


@dataclass(frozen=True, eq=False, repr=False)
class Check(CheckRecord, _Printed):
    """The answer to a reviewer's question: `summary`, `table` and `plot`."""

    @property
    def table(self) -> pd.DataFrame:
        """The main one of `tables`."""
        return next(iter(self.tables.values()))

    def plot(
        self,
        kind: str | None = None,
        ax: Axes | None = None,
        *,
        group: str | None = None,
        measure: str | None = None,
    ) -> Axes:
        from bayesnet.reporting.figures import plot_check

        return plot_check(self, ax, kind=kind, group=group, measure=measure)

    def with_measures(self, *measures: str) -> Check:
        """A stability check for other centralities, from the resampled networks that were kept."""
        from bayesnet.checks.stability_tables import with_measures

        return wrap(Check, with_measures(self._only("stability"), measures))

    def to_arviz(self) -> xr.DataTree:
        """A fit check's observed and predicted quantities, for ArviZ's own plots."""
        from bayesnet.checks.fit import predictive_tree

        return predictive_tree(self._only("fit"))

    def _only(self, kind: str) -> Check:
        if self.kind != kind:
            raise InputError(f"That needs a {kind} check, and this is a {self.kind} check.")
        return self

    def _sections(self) -> Sections:
        return summary.of_check(self)


@dataclass(frozen=True, eq=False, repr=False)
class Network(NetworkRecord, _Printed):
    """One lasso network. `matrix` holds its edge weights."""

    source: tuple[Sample, Settings] | None = None  # set when estimated on its own

    @property
    def hub(self) -> str | None:
        """The item with the greatest strength; None in an empty network."""
        strength = self.centralities["strength"]
        return str(strength.idxmax()) if strength.max() > 0 else None

    def centrality(self) -> pd.DataFrame:
        """Items by strength, expected influence, closeness, betweenness and any bridge measures."""
        return self.centralities.copy()

    def to_networkx(self) -> nx.Graph:
        return storage.to_networkx(self)

    def to_graphml(self, path: PathLike) -> None:
        storage.write_graphml(self, path)

    def plot(self, ax: Axes | None = None) -> Axes:
        from bayesnet.reporting.figures import plot_network

        return plot_network(self, ax)

    def stability(
        self,
        resamples: int = 1000,
        *,
        measures: Sequence[str] | None = None,
        rng: Seed = None,
        n_jobs: int | None = -1,
        progress: bool | None = None,
    ) -> Check:
        """Bootstrap intervals, case-dropping and difference tests."""
        if self.source is None:
            raise InputError("This network is one of a comparison's. Call stability() on that.")
        return _stability(*self.source, [self], resamples, measures, rng, n_jobs, progress)

    def _sections(self) -> Sections:
        return summary.of_network(self)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ComparisonRecord, _Printed):
    """Groups' networks, compared by both engines. Print it for the answer.

    A check's `rng` defaults to the comparison's own seed.
    """

    networks: dict[str, Network]  # type: ignore[assignment]
    priors: Priors | None = None  # not saved, as it may hold functions

    @classmethod
    def of(cls, record: ComparisonRecord, priors: Priors | None = None) -> Comparison:
        networks = {label: wrap(Network, network) for label, network in record.networks.items()}
        checks = tuple(wrap(Check, check) for check in record.checks)
        return wrap(cls, record, networks=networks, checks=checks, priors=priors)

    def plot(
        self,
        kind: str = "networks",
        ax: Axes | None = None,
        *,
        groups: Sequence[str] | None = None,
        top: int | None = None,
        measure: str | None = None,
        test: str | None = None,
        edge: tuple[str, str] | None = None,
    ) -> Axes:
        """Draw "networks", "difference", "forest", "crosscheck", "null", "centrality" or
        "thresholds" on `ax`, and return it."""
        from bayesnet.reporting.figures import plot_comparison

        given: dict[str, Any] = dict(groups=groups, top=top, measure=measure, test=test, edge=edge)
        chosen = {name: value for name, value in given.items() if value is not None}
        return plot_comparison(self, kind, ax, **chosen)

    def report(self, path: PathLike) -> None:
        """Write one offline HTML file."""
        from bayesnet.reporting.report import write_report

        write_report(self, path)

    def save(self, path: PathLike) -> None:
        """Write one netCDF file that `bayesnet.load` and ArviZ open. It holds the coded answers."""
        storage.save(self, path)

    def to_csv(self, folder: PathLike) -> None:
        storage.write_csv(self, folder)

    def to_excel(self, path: PathLike) -> None:
        storage.write_excel(self, path)

    def to_graphml(self, path: PathLike) -> None:
        storage.write_graphml(self, path)

    def stability(
        self,
        resamples: int = 1000,
        *,
        measures: Sequence[str] | None = None,
        rng: Seed = None,
        n_jobs: int | None = -1,
        progress: bool | None = None,
    ) -> Check:
        """Are the networks stable? Bootstrap intervals, case-dropping and difference tests."""
        stream = self._stream(rng)
        return _stability(
            self.sample,
            self.settings,
            list(self.networks.values()),
            resamples,
            measures,
            stream,
            n_jobs,
            progress,
        )

    def check_fit(
        self, *, rng: Seed = None, n_jobs: int | None = -1, progress: bool | None = None
    ) -> Check:
        """Does the model fit? Predictive checks of answer shares and of each pair of items."""
        from bayesnet.checks.fit import check_fit

        return wrap(Check, check_fit(self, self._stream(rng), make_running(n_jobs, progress)))

    def check_priors(
        self,
        priors: PriorsLike = None,
        *,
        rng: Seed = None,
        n_jobs: int | None = -1,
        progress: bool | None = None,
    ) -> Check:
        """Did the prior drive the result? The verdicts under a tighter and a wider one.

        `priors` is needed only for a loaded result that was run with priors of its own.
        """
        running = make_running(n_jobs, progress)
        return wrap(Check, check_priors(self, priors or self.priors, self._stream(rng), running))

    def predictability(
        self, *, rng: Seed = None, n_jobs: int | None = -1, progress: bool | None = None
    ) -> Check:
        """How much of each item the others explain, with an interval."""
        return wrap(Check, predictability(self, self._stream(rng), make_running(n_jobs, progress)))

    def power(
        self,
        *,
        sizes: int | Sequence[int] | None = None,
        difference: float | Sequence[float] | None = None,
        edge: Sequence[str] | None = None,
        target: float = 0.8,
        simulations: int = 200,
        rng: Seed = None,
        n_jobs: int | None = -1,
        progress: bool | None = None,
    ) -> Check:
        """What could a study like this one find? By default, at this one's own group sizes."""
        from bayesnet.checks.power import pilot_power

        record = pilot_power(
            self.sample, self.settings, stacked_edges(self.networks), sizes=sizes,
            difference=difference, edge=edge,
            target=target, simulations=simulations, rng=self._stream(rng),
            running=make_running(n_jobs, progress),
        )  # fmt: skip
        return wrap(Check, record)

    def with_checks(self, *checks: Check) -> Comparison:
        """A copy whose report and saved file hold `checks`. A newer one replaces its kind."""
        if stray := [check for check in checks if not isinstance(check, CheckRecord)]:
            raise InputError(f"{stray[0]!r} is not a check. Pass, for example, result.stability().")
        by_kind = {check.kind: check for check in (*self.checks, *checks)}
        return replace(self, checks=tuple(by_kind.values()))

    def with_posterior(self, idata: Any, *, priors: str = "the analyst's own priors") -> Comparison:
        """A copy in which the user's own draws of ``edge_weight`` replace the sparse fit.

        `priors` is how the methods paragraph describes them.
        """
        record = with_outside_posterior(self, idata, priors)
        warn_of((), record.sampling)
        return Comparison.of(record)

    def _stream(self, rng: Seed) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed if rng is None else seed_from(rng), 1])

    def _sections(self) -> Sections:
        return summary.of_comparison(self)


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(PosteriorRecord, _Printed):
    """One group's posterior network."""

    def _sections(self) -> Sections:
        return summary.of_posterior(self)


@dataclass(frozen=True, eq=False, repr=False)
class Overview(_Printed):
    """`table` has a row for each grouping column, and `comparisons` its whole result."""

    table: pd.DataFrame
    comparisons: dict[str, Comparison]

    def to_csv(self, path: PathLike) -> None:
        storage.write_table(self.table, path)

    def _sections(self) -> Sections:
        return summary.of_overview(self.table)


def _stability(
    sample: Sample,
    settings: Settings,
    observed: list[Any],
    resamples: int,
    measures: Sequence[str] | None,
    rng: Seed,
    n_jobs: int | None,
    progress: bool | None,
) -> Check:
    from bayesnet.checks.stability import stability

    record = stability(
        sample,
        settings,
        observed,
        resamples=resamples,
        measures=measures,
        rng=np.random.default_rng(seed_from(rng)),
        running=make_running(n_jobs, progress),
    )
    return wrap(Check, record)
