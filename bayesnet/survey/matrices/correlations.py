"""A printed table's cells as a whole, checked correlation matrix."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Floats
from bayesnet.survey.limits import check_size
from bayesnet.survey.matrices.cells import is_mark, number_in
from bayesnet.survey.matrices.grids import file_grid, value_grid
from bayesnet.survey.matrices.layout import IF_ANSWERS, Layout, distinct, lay_out
from bayesnet.survey.reading.codebook import Codebook
from bayesnet.survey.reading.files import checked_path
from bayesnet.survey.text import listed, quoted

_ROUNDING = 0.0051  # One triangle may be printed to two decimals and the other to more.


def read_correlations(
    path: str | os.PathLike[str], *, sheet: str | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """Read a correlation matrix as it was published or typed, from a text or Excel file.

    One triangle is enough. Significance stars, a title, notes, and means and standard deviations
    beside the correlations are passed over. Covariances are converted.

    Parameters
    ----------
    path : str or path
    sheet, encoding : str, optional
        As for `read_survey`.

    Returns
    -------
    DataFrame
        Items by items, for `estimate` with its sample size in `n`.

    Examples
    --------
    >>> import pathlib, bayesnet as bn
    >>> _ = pathlib.Path("table.txt").write_text("Trust -\\nPride .45** -\\nFear -.20 -.31* -\\n")
    >>> print(bn.read_correlations("table.txt").loc["Pride", "Fear"])
    -0.31
    """
    file, codebook = checked_path(path), Codebook()
    try:
        layout = lay_out(file_grid(file, sheet, encoding, codebook.notes))
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror or error}.") from error
    return _frame(layout, replace(codebook, source=str(file.resolve())))


def as_correlations(data: Any) -> pd.DataFrame:
    """From a path, a frame, an array or lists of rows."""
    if isinstance(data, str | os.PathLike):
        return read_correlations(data)
    if not isinstance(data, pd.DataFrame):
        return _frame(lay_out(value_grid(data)), Codebook())
    grid = value_grid(data)
    if isinstance(data.index, pd.RangeIndex) or not data.index.equals(data.columns):
        return _frame(lay_out(grid), Codebook.of(data))
    cells = {(j, k): x for j, row in enumerate(grid[1:]) for k, x in enumerate(row[1:]) if x}
    return _frame(Layout(distinct(list(map(str, data.columns))), cells, []), Codebook.of(data))


def _frame(layout: Layout, codebook: Codebook) -> pd.DataFrame:
    names = layout.names
    check_size(0, len(names), 1)
    if layout.skipped:
        codebook.notes.append(f"Passed over as no correlations: {listed(layout.skipped)}.")
    values = np.full((len(names), len(names)), np.nan)
    for (j, k), cell in layout.cells.items():
        if (number := number_in(cell)) is not None:
            values[j, k] = number
        elif not is_mark(cell):
            raise InputError(
                f"The matrix has {quoted(cell)} for {names[j]} with {names[k]}. Give a number. "
                + IF_ANSWERS
            )
    for triangle in (np.triu_indices(len(names), 1), np.tril_indices(len(names), -1)):
        if not values[triangle].any() and np.nansum(np.abs(values.T[triangle])):
            values[triangle] = np.nan  # zeros that only fill the other half
    matrix = _mirrored(_scaled(values, names, codebook.notes), names)
    return codebook.attach(pd.DataFrame(matrix, names, names))


def _scaled(values: Floats, names: list[str], notes: list[str]) -> Floats:
    """Covariances become correlations. A diagonal below 1 could be several things."""
    diagonal = values.diagonal()
    odd = np.flatnonzero(np.abs(diagonal - 1) > 1e-6)
    if not len(odd):
        return values
    if (diagonal > 0).all() and diagonal.max() > 1:
        notes.append("The diagonal is not 1, so the matrix was taken as covariances and rescaled.")
        return values / np.sqrt(np.outer(diagonal, diagonal))
    what = (
        "A fitted network has 0 there, and cannot be estimated again."
        if not np.nansum(np.abs(diagonal))
        else "If those are reliabilities, put them in brackets or replace them by 1. If they are "
        "variances, convert the matrix to correlations. If it has no diagonal, add one. "
        + IF_ANSWERS
    )
    raise InputError(
        f"The matrix has {diagonal[odd[0]]:g} on its diagonal, at {names[odd[0]]}, where a "
        f"correlation matrix has 1. {what}"
    )


def _mirrored(values: Floats, names: list[str]) -> Floats:
    np.fill_diagonal(values, 1.0)
    for j, k in np.argwhere(np.abs(values) - np.eye(len(names)) >= 1)[:1]:
        raise InputError(
            f"The matrix gives {values[j, k]:g} for {names[j]} with {names[k]}, and a correlation "
            "lies between -1 and 1. Correct it, or remove rows and columns that are no items."
        )
    for j, k in np.argwhere(np.abs(values - values.T) > _ROUNDING)[:1]:
        raise InputError(
            f"The matrix gives {names[j]} with {names[k]} as {values[j, k]:g} above its diagonal "
            f"and {values[k, j]:g} below. If the triangles are two groups', empty one of them."
        )
    matrix = (np.fmin(values, values.T) + np.fmax(values, values.T)) / 2
    for j, k in np.argwhere(np.isnan(matrix))[:1]:
        raise InputError(
            f"The matrix has no correlation for {names[j]} with {names[k]}. Fill it in, or remove "
            "one of the two."
        )
    return matrix
