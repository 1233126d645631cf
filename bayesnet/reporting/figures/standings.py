"""How each group is marked in a plot that shows them all."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bayesnet.numerics.arrays import Flags
from bayesnet.reporting import palette, terms
from bayesnet.results import Comparison

_APART = palette.NEGATIVE, "s"
_TENTATIVE = "#e69f00", "^"


def plain_verdicts(comparison: Comparison, verdicts: pd.Series) -> pd.Series:
    """The words for edges', centralities' or measures' verdicts, without naming an engine."""
    names = {"differs": terms.measure_finding(comparison)} | terms.verdict_names(comparison)
    return verdicts.map(lambda verdict: str(names.get(verdict, verdict)).partition(" (")[0])


def standings(
    comparison: Comparison, groups: pd.Index, tested: pd.DataFrame
) -> Iterator[tuple[Flags, tuple[str, str], str]]:
    """Sets of `groups`, with a style and a name: one set, unless `tested` against the rest."""
    if comparison.sample.contrast != "rest" or tested.empty:
        yield np.ones(len(groups), bool), (palette.INK, "o"), ""
        return
    verdicts = tested.set_index("group_a")["verdict"].reindex(groups, fill_value="undecided")
    names = plain_verdicts(comparison, verdicts).to_numpy()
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
