"""A grid of text cells to a frame: where the header is, and what it names the columns."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.phrases import counted
from bayesnet.survey.coding.vocabulary import is_off_scale
from bayesnet.survey.reading.codebook import Codebook
from bayesnet.survey.reading.numbers import decimal_marks, typed_column
from bayesnet.survey.reading.respondents import CLOSING_ROWS, closing_rows
from bayesnet.survey.text import as_number, fold, tidy

_OPENING_ROWS = 300
_PLACEHOLDERS = {"response", "open-ended response"}


def grid_to_frame(
    grid: np.ndarray, name: str, notes: list[str], decimal: str | None, separator: str | None
) -> pd.DataFrame:
    """With no `separator` the cells are a workbook's, whose numbers need no decimal mark."""
    # Each distinct text is looked at once, however many cells hold it.
    index, raw = pd.factorize(grid.ravel())
    merged, texts = pd.factorize(np.array(["", *map(tidy, raw)], object))
    cells = merged[1:].astype(np.int32)[index].reshape(grid.shape)
    cells = cells[cells.any(axis=1)][:, cells.any(axis=0)]
    if len(cells) < 2:
        raise InputError(f"{name} has no rows of answers.")

    top, depth = _find_header(texts[cells[:_OPENING_ROWS]], name)
    if top:
        notes.append(f"Skipped {counted(top, 'row')} above the header.")
    cells = cells[top:, cells[top:].any(axis=0)]
    repeats = np.any([(cells[depth:] == row).all(axis=1) for row in cells[:depth]], axis=0)
    if repeats.any():
        notes.append(f"Skipped {counted(int(repeats.sum()), 'repeat')} of the header.")
    codebook = Codebook(notes=notes)
    names = _name_columns(texts[cells[:depth]], codebook)

    body = np.asfortranarray(cells[depth:][~repeats])
    distinct = [pd.factorize(column) for column in body.T]
    marks: list[str | None] = [None] * len(names)
    if separator:
        marks = decimal_marks([texts[x] for _, x in distinct], names, decimal, separator, notes)

    def typed(count: int) -> pd.DataFrame:
        columns = [
            typed_column(texts[used[: at[:count].max(initial=-1) + 1]], at[:count], mark)
            for (at, used), mark in zip(distinct, marks, strict=True)
        ]
        return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)

    frame = typed(len(body))
    if closing := closing_rows(frame):  # Their words must not make text of a column of numbers.
        notes.append(CLOSING_ROWS.format(counted(closing, "row")))
        frame = typed(len(body) - closing)
    return codebook.attach(frame)


def _find_header(rows: np.ndarray, name: str) -> tuple[int, int]:
    """The header's first row, and its number of rows."""
    filled = rows != ""
    width = int((filled.sum(axis=0) > 1).sum())
    for top in range(min(len(rows) - 1, 50)):
        count = int(filled[top].sum())
        below = [fold(cell) for cell in rows[top + 1]]
        spans = (
            count > 1
            and (filled[top] | filled[top + 1]).sum() >= width
            and (_PLACEHOLDERS & set(below) or (not below[0] and _describes(rows, top + 1)))
        )
        fullest = count >= filled[top:].sum(axis=1).max()
        if spans or fullest or (count > 2 and count >= 0.75 * width) or _lacks_corner(filled, top):
            break
    else:
        top = 0
    answers = [cell for cell in rows[top] if as_number(cell) is not None]
    if 2 * len(answers) > filled[top].sum() and len(set(answers)) < len(answers):
        raise InputError(
            f"The first full row of {name} ({', '.join(rows[top][:5])}, ...) holds answers. Add a "
            "header row that names the columns."
        )
    depth = 1
    while depth < 4 and top + depth < len(rows) and _describes(rows, top + depth):
        depth += 1
    return top, depth


def _lacks_corner(filled: np.ndarray, row: int) -> bool:
    return bool(not filled[row, 0] and filled[row, 1:].all() and filled.shape[1] > 2)


def _describes(rows: np.ndarray, at: int) -> bool:
    """Whether a row is more header: text that nobody below gives as an answer."""
    row, below = rows[at], rows[at + 1 :]
    if any(cell.startswith('{"ImportId"') or fold(cell) in _PLACEHOLDERS for cell in row):
        return True
    votes = []
    for cell, column in zip(row, below.T, strict=True):
        answers = column[column != ""][2:]
        numeric = sum(as_number(answer) is not None for answer in answers[:10]) >= 6
        closed = len(answers) >= 8 and 3 * len(set(answers)) <= len(answers)
        if cell and (numeric or closed):
            is_new = cell not in column and fold(cell) not in set(map(fold, set(column)))
            votes.append(is_new and bool(re.search(r"[^\W\d]", cell)) and not is_off_scale(cell))
    # Someone who alone ticks the same box throughout is still a respondent.
    alike = max(Counter(cell for cell in row if cell).values())
    return len(votes) > 1 and sum(votes) >= 0.8 * len(votes) and 2 * alike <= len(votes) + 1


def _name_columns(header: np.ndarray, codebook: Codebook) -> list[str]:
    """Each column's name. What else the header says of it is kept as its wording."""
    first = header[0].tolist()
    second = header[1].tolist() if len(header) > 1 else [""] * len(first)
    has_ids = any(cell.startswith('{"ImportId"') for cell in header[-1])
    if len(header) == 2 and not has_ids and _spans_columns(first, second):
        questions = pd.Series(first).replace("", None).ffill().fillna("").tolist()
        parts = ["" if fold(cell) in _PLACEHOLDERS else cell for cell in second]
        wordings = [" - ".join(filter(None, pair)) for pair in zip(questions, parts, strict=True)]
        codebook.notes.append("The first two rows were read as questions and their parts.")
    else:
        questions = []
        # Google Forms heads a grid's columns "Question [Row]".
        grids = [re.fullmatch(r".+\s\[(.+)\]", cell) for cell in first]
        parts = [match[1] if match else "" for match in grids]
        wordings = first
        if len(header) > 1:
            codebook.notes.append("The row under the header was read as the questions' wording.")
    taken = Counter(fold(part or whole) for part, whole in zip(parts, wordings, strict=True))
    sisters = questions or [cell.rpartition(" [")[0] or cell for cell in first]
    clashing = {q for q, part in zip(sisters, parts, strict=True) if part and taken[fold(part)] > 1}
    number = {question: at + 1 for at, question in enumerate(dict.fromkeys(sisters))}
    names = []
    for at, (part, whole) in enumerate(zip(parts, wordings, strict=True)):
        if part and (sisters[at] in clashing or as_number(part) is not None):
            names.append(f"Q{number[sisters[at]]} {part}")
        else:
            names.append(part or whole or f"Unnamed: {at}")
        text = whole if questions or not second[at] or second[at].startswith("{") else second[at]
        if text and text != names[-1]:
            codebook.wording[names[-1]] = text
    return names


def _spans_columns(first: list[str], second: list[str]) -> bool:
    """Whether the first row holds questions that each cover several columns."""
    given = [cell for cell in first if cell]
    gaps = any(below and not above for above, below in zip(first[1:], second[1:], strict=True))
    return gaps or len(set(given)) < len(given) or bool(_PLACEHOLDERS & set(map(fold, second)))
