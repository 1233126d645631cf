"""Survey files to data frames."""

import os
from typing import Any

import pandas as pd


def read_survey(path: str | os.PathLike[str]) -> pd.DataFrame:
    return pd.read_csv(path)


def as_frame(data: Any) -> pd.DataFrame:
    return data if isinstance(data, pd.DataFrame) else read_survey(data)
