"""How each group is marked in a plot that shows them all."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bayesnet.numerics.arrays import Flags
from bayesnet.reporting import palette, terms
from bayesnet.results import Comparison

_APART = palette.NEGATIVE, "s"
_TENTATIVE = "#e69f00", "^"


def verdict_name(comparison: Comparison, verdict: str) -> str:
    """Of an edge, a centrality or a measure, without which engine found it."""
    names = {"differs": terms.differ(comparison)} | terms.verdict_names(comparison)
    return names.get(verdict, verdict).partition(" (")[0]


def standings(
    comparison: Comparison, groups: pd.Index, tested: pd.DataFrame
) -> Iterator[tuple[Flags, tuple[str, str], str]]:
    """Sets of `groups`, with a style and a name: one set, unless `tested` against the rest."""
    if comparison.sample.contrast != "rest" or tested.empty:
        yield np.ones(len(groups), bool), (palette.INK, "o"), ""
        return
    verdicts = tested.set_index("group_a")["verdict"].reindex(groups).astype(str)
    names = verdicts.map({x: verdict_name(comparison, x) for x in verdicts.unique()}).to_numpy()
    styles = {
        "differs": _APART,
        "tentative": _TENTATIVE,
        "fragile": palette.VERDICT_STYLES["fragile"],
    }
    for name, style in styles.items():
        if (names == name).any():
            yield names == name, style, name + " from the rest" * (name == "differs")
    if (others := ~np.isin(names, list(styles))).any():
        yield others, (palette.MUTED, "o"), "not shown to differ"
