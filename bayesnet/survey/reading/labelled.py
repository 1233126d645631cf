"""SPSS and Stata files, with their value labels, wording and declared missing codes."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.survey.coding.scales import looks_graded, scale_order
from bayesnet.survey.coding.vocabulary import is_off_scale
from bayesnet.survey.reading.codebook import Codebook
from bayesnet.survey.text import fold, tidy

# A format, with the origin and unit of the numbers that it shows as dates.
_DATES = [
    (r"[AEJS]?DATE\d.*", "1582-10-14", "s", "D"),
    (r"(DATETIME|YMDHMS)\d.*", "1582-10-14", "s", "s"),
    (r"%t?d.*", "1960-01-01", "D", "D"),
    (r"%t[cC].*", "1960-01-01", "ms", "ms"),
]


def read_labelled(file: Path, encoding: str | None) -> pd.DataFrame:
    import pyreadstat

    suffix = file.suffix.lower()
    # Dates are converted here, once their missing codes are gone.
    try:
        if suffix == ".por":
            raw, meta = pyreadstat.read_por(str(file), disable_datetime_conversion=True)
        else:
            read = pyreadstat.read_dta if suffix == ".dta" else pyreadstat.read_sav
            raw, meta = read(
                str(file), user_missing=True, encoding=encoding, disable_datetime_conversion=True
            )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        kind = "a Stata" if suffix == ".dta" else "an SPSS"
        raise InputError(
            f"{file.name} is damaged, is not {kind} file, or needs its encoding named: {error}"
        ) from error

    codebook = Codebook()
    columns = {}
    for name in raw.columns:
        series = _without_declared(raw[name], name, meta)
        if blanked := int(series.isna().sum() - raw[name].isna().sum()):
            codebook.blanked[name] = blanked
        if wording := tidy(meta.column_names_to_labels.get(name) or ""):
            codebook.wording[name] = wording
        if meta.variable_measure.get(name) == "ordinal":
            codebook.declared_ordinal.append(name)
        labels, shown_as = (
            meta.variable_value_labels.get(name),
            str(meta.original_variable_types[name]),
        )
        if re.match(r"%t?d|%t[cCwmqh]|[AEJS]?DATE|YMDHMS|[DM]?TIME", shown_as):
            codebook.asides[name] = "a date or time"
            columns[name] = _as_dates(series.mask(series.isin(labels or ())), shown_as)
            continue
        if labels and name in meta.missing_ranges:
            real = _without_declared(pd.Series(list(labels)), name, meta).dropna()
            labels = {code: labels[code] for code in real}
        columns[name] = _with_labels(series, name, labels, codebook) if labels else series
    return codebook.attach(pd.DataFrame(columns))


def _without_declared(series: pd.Series, name: str, meta: Any) -> pd.Series:
    if letters := meta.missing_user_values.get(name):  # Stata's .a to .z
        return series.mask(series.isin(letters)).astype(float)
    for span in meta.missing_ranges.get(name, ()):
        series = series.mask(series.between(span["lo"], span["hi"]))
    return series


def _as_dates(series: pd.Series, shown_as: str) -> pd.Series:
    for form, origin, unit, shown in _DATES:
        if re.fullmatch(form, shown_as):
            steps = pd.to_numeric(series, errors="coerce").to_numpy(float).astype(f"m8[{unit}]")
            return pd.Series((np.datetime64(origin) + steps).astype(f"M8[{shown}]").tolist())
    return series


def _with_labels(
    series: pd.Series, name: str, labels: dict[Any, str], codebook: Codebook
) -> pd.Series:
    """A categorical if every answer has a label; otherwise numbers, with the labels on record."""
    if series.dtype == object and not any(isinstance(x, str) for x in series.dropna().unique()):
        series = pd.to_numeric(series, errors="coerce")
    if not pd.api.types.is_numeric_dtype(series):
        return series.replace(labels)
    texts = {float(c): tidy(text) for c, text in labels.items() if not isinstance(c, str)}
    texts = {code: text for code, text in sorted(texts.items()) if text}
    repeats = Counter(map(fold, texts.values()))
    codes = {
        t if repeats[fold(t)] == 1 else f"{t} ({tidy(code)})": code for code, t in texts.items()
    }
    if not codes:
        return series
    codebook.codes[name] = codes
    numbers = series.to_numpy(float, na_value=np.nan)
    index = pd.Index(codes.values()).get_indexer(numbers)
    if np.any((index < 0) & ~np.isnan(numbers)):
        return series
    scale = [label for label in codes if not is_off_scale(label)]
    ordered = name in codebook.declared_ordinal or (
        1 < len(scale) < 30 and bool(looks_graded(scale) or scale_order(scale))
    )
    return pd.Series(pd.Categorical.from_codes(index, pd.Index(list(codes)), ordered))
