"""A line's change from end to end, per unit of its score."""

from dataclasses import replace

import pandas as pd

from bayesnet.measures.contrasts import contrasts_of
from bayesnet.results import Comparison

_SLOPES = {"slope": "effect", "slope_low": "effect_low", "slope_high": "effect_high"}


def with_slopes(result: Comparison) -> Comparison:
    """Only a row whose effect is the difference of two values has one."""
    if not result.sample.has_line:
        return result
    span = contrasts_of(result.sample)[0].span

    def sloped(table: pd.DataFrame) -> pd.DataFrame:
        if "effect" not in table:
            return table
        effects = table[list(_SLOPES.values())].where(table["value_a"].notna())
        return table.assign(**{slope: effects[effect] / span for slope, effect in _SLOPES.items()})

    return replace(
        result, edges=sloped(result.edges), nodes=sloped(result.nodes),
        contrasts=sloped(result.contrasts),
    )  # fmt: skip
