"""Columns to hold fixed, as a matrix."""

from collections.abc import Sequence

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.options import AnswerOptions
from bayesnet.survey.coding.roles import names_categories
from bayesnet.survey.limits import MAX_COVARIATE_COLUMNS
from bayesnet.survey.sample import Note
from bayesnet.survey.text import listed


def covariate_matrix(
    columns: Sequence[Column], options: AnswerOptions, notes: list[Note]
) -> tuple[Floats, tuple[str, ...]]:
    """Numbers as they are, and a 0/1 column for each category after the first."""
    blocks: dict[str, Floats] = {}
    described = []
    for column in columns:
        name, used = column.name, column.used
        if len(used) < 2:
            raise InputError(f"The covariate {name} is constant in these rows. Leave it out.")
        if is_numeric(column, options):
            blocks[name] = column.spread(column.numbers, np.nan)
            described.append(f"{name} (as a number)")
        elif len(blocks) + len(used) - 1 <= MAX_COVARIATE_COLUMNS:
            for at, value in enumerate(used[1:], 2):
                label = column.label(value) if column.is_quotable(value) else f"category {at}"
                blocks[f"{name}={label}"] = (column.index == value) * 1.0
            described.append(f"{name} ({len(used)} categories)")
        else:
            raise InputError(
                f"With the {len(used):,} categories of {name}, the covariates are past the limit "
                f"of {MAX_COVARIATE_COLUMNS} columns. Merge categories or leave it out."
            )
    if len(blocks) > MAX_COVARIATE_COLUMNS:
        raise InputError(f"The covariates are past the limit of {MAX_COVARIATE_COLUMNS} columns.")
    matrix = np.column_stack(list(blocks.values()))
    standard = (matrix - matrix.mean(0)) / matrix.std(0)
    fresh = np.abs(np.diag(np.linalg.qr(standard, mode="r"))) > 1e-7 * np.sqrt(len(matrix))
    if not fresh.all():
        raise InputError(
            f"The covariate {list(blocks)[int(np.argmin(fresh))]} follows exactly from the ones "
            "before it. Leave it out of ",
            Option("covariates"),
            ".",
        )
    notes.append(Note("design", f"The networks hold fixed {listed(described)}."))
    return matrix, tuple(blocks)


def is_numeric(column: Column, options: AnswerOptions) -> bool:
    """Whether a covariate enters as a number, as it does if most of its values are numbers."""
    kind = options.types.named.get(column.name) and options.kind(column.name)
    if kind in ("nominal", "binary", "continuous"):
        return kind == "continuous"
    plain = sum(value not in column.texts for value in column.used)
    if plain <= np.isnan(column.numbers[column.used]).sum():
        return False
    return kind is not None or len(column.used) == 2 or not names_categories(column.name)
