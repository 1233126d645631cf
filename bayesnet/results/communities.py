"""The communities that were found among the items."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Communities:
    """What ``communities="auto"`` found in the pooled network of the focus items.

    Attributes
    ----------
    items : DataFrame
        ``item``, its ``community``, and its ``stability``: the share of bootstrap samples that put
        it there. NaN for a correlation matrix, which cannot be resampled.
    groups : DataFrame
        ``group``, ``item`` and its ``community`` in that group's own lasso network, named after the
        pooled community that it overlaps most.
    modularity : float
        Of the pooled communities in the pooled network. 0 is no structure.
    resamples : int
        Behind the stabilities, and as many behind the test.
    p_value : float
        Of the groups' own communities fitting them better than the pooled ones. NaN for one group.
    differ : bool
        Whether `p_value` is at most `alpha`.

    Examples
    --------
    >>> import bayesnet as bn
    >>> pairs = [[0, 0.5, 0, 0], [0.5, 0, 0, 0], [0, 0, 0, 0.5], [0, 0, 0.5, 0]]
    >>> data, _ = bn.simulate([300], network=pairs, rng=1)
    >>> list(bn.estimate(data, items="q*", communities="auto").communities.items["community"])
    ['community 1', 'community 1', 'community 2', 'community 2']
    """

    items: pd.DataFrame
    groups: pd.DataFrame
    modularity: float
    resamples: int
    p_value: float
    differ: bool

    def __repr__(self) -> str:
        from bayesnet.reporting.communities import sentences

        return "\n".join(sentences(self))
