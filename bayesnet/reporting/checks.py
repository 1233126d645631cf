"""What each kind of check is called, and which of its rows a reader should see first."""

import pandas as pd

from bayesnet.records import CheckRecord

CHECK_TITLES = {
    "stability": "Stability",
    "fit": "Model fit",
    "priors": "Sensitivity to the prior",
    "predictability": "Predictability",
    "power": "Power",
}


def notable_first(table: pd.DataFrame) -> pd.DataFrame:
    """Misfits before the rest, so that showing only the first rows cannot hide one."""
    keys = {"misfit": False, "p_value": True} if "misfit" in table else {}
    keys = {name: ascending for name, ascending in keys.items() if name in table}
    return table.sort_values(list(keys), ascending=list(keys.values()), kind="stable")


def main_rows(check: CheckRecord) -> pd.DataFrame:
    return notable_first(next(iter(check.tables.values()), pd.DataFrame()))
