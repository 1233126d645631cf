"""The tables of one lasso or posterior network, made ready to read."""

import numpy as np

from bayesnet.reporting import numbers
from bayesnet.reporting.tables import (
    Table,
    end_columns,
    frame_table,
    interval_column,
    node_columns,
    number_column,
    with_level,
)
from bayesnet.results import Network, Posterior


def lasso_edges(network: Network, most: int | None = None) -> Table:
    """Those that were kept, strongest first."""
    weights, names = np.triu(network.matrix.to_numpy(), 1), network.matrix.index
    first, second = np.nonzero(weights)
    top = np.argsort(-np.abs(weights[first, second]), kind="stable")[:most]
    sizes = number_column(network.settings.family.unit_name, weights[first[top], second[top]])
    return Table([*end_columns({"item_a": names[first[top]], "item_b": names[second[top]]}), sizes])


def posterior_edges(posterior: Posterior, most: int | None = None) -> Table:
    """Strongest first."""
    top = posterior.edges.sort_values("post_mean", key=lambda x: -x.abs(), kind="stable")[:most]
    columns = [
        number_column("lasso", top["estimate"]),
        interval_column(with_level(posterior, "posterior"), top),
        number_column("P(present)", top["prob_present"], numbers.probability),
    ]
    return Table([*end_columns(top), *columns])


def central(result: Network | Posterior, most: int | None = None) -> Table:
    rows = result.centralities
    if isinstance(result, Network):
        return frame_table(rows.nlargest(most or len(rows), "strength").rename_axis("item"))
    return Table([*node_columns(rows), interval_column(with_level(result, "posterior"), rows)])
