"""Which cell of a printed table belongs to which two items."""

import re
from collections import Counter
from dataclasses import dataclass

from bayesnet.errors import InputError
from bayesnet.survey.matrices.cells import (
    Grid,
    are_numbering,
    decimals,
    is_diagonal,
    is_gap,
    is_text,
    key_of,
    name_in,
    names_summary,
    number_in,
)
from bayesnet.survey.text import fold, listed, quoted

Rows = list[tuple[str, list[str]]]
_SPSS = re.compile(r"\s*(pearson correlation|correlation coefficient|spearman's rho)\s*", re.I)
IF_ANSWERS = "If these are answers, leave out the sample size."


@dataclass(frozen=True)
class Layout:
    """`cells` maps the places of a row's and a column's item to what is printed there."""

    names: list[str]
    cells: dict[tuple[int, int], str]
    skipped: list[str]


def lay_out(grid: Grid) -> Layout:
    header, rows = _split(grid)
    on_both = set(map(key_of, header)) & {key_of(name_in(label)) for label, _ in rows}
    numbered = [x for x in header if x and not is_text(x)]
    is_numbered, has_labels = are_numbering(numbered), any(label for label, _ in rows)

    def is_summary(label: str, cells: list[str], is_extra: bool) -> bool:
        """An item may be called SD or N too, so a name alone does not settle it."""
        is_large = any(abs(number_in(cell) or 0) > 1 for cell in cells)
        may_be = names_summary(label) and key_of(label) not in on_both
        return may_be and (is_large or (is_extra and key_of(label) != "n"))

    skipped, columns = [], []
    for at, name in enumerate(header):
        column = [cells[at] for _, cells in rows]
        if is_text(name) if is_numbered else is_summary(name, column, has_labels):
            skipped.append(name)
        elif name or any(column) or not any(header):
            columns.append(at)
    rows = [(label, [cells[at] for at in columns]) for label, cells in rows]
    past = len(numbered) if is_numbered else 0 if any(header) else len(rows)
    below = [row for at, row in enumerate(rows) if is_summary(*row, at >= past)]
    skipped += [label for label, _ in below]
    rows = _without_titles([(name_in(x[0]), x[1]) for x in rows if x not in below], on_both)
    names, across, down = _places([header[at] for at in columns], rows)
    cells = {
        (j, k): cell
        for j, (_, row) in zip(down, rows, strict=True)
        for k, cell in zip(across, row, strict=True)
        if cell
    }
    return Layout(names, cells, skipped)


def distinct(names: list[str]) -> list[str]:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        which = f"called {quoted(twice[0])}" if twice[0] else "without a name"
        raise InputError(
            f"The matrix has more than one row or column {which}. Give each item one row and one "
            f"column, with a name of its own. {IF_ANSWERS}"
        )
    return names


def _split(grid: Grid) -> tuple[list[str], Rows]:
    """The columns' names, which may all be empty, and each row's label and cells."""
    width = max(map(len, grid), default=0)
    grid = _without_tests([row + [""] * (width - len(row)) for row in grid])
    top = next((at for at, row in enumerate(grid) if decimals(row) and not _is_header(row)), None)
    if top is None:
        raise InputError(f"No correlations were found, such as .45. {IF_ANSWERS}")
    head = next((at for at in range(top - 1, -1, -1) if _is_header(grid[at])), -1)
    body = grid[head + 1 :]
    lead = _label_columns([row for row in body if decimals(row)])
    rows = [
        (" ".join(row[:lead]).strip(), ["" if is_gap(x) else x for x in row[lead:]]) for row in body
    ]
    rows = [(label, x) for label, x in rows if decimals(x) or not any(map(is_text, x))]
    header = grid[head] if head >= 0 else [""] * width
    # A header that lacks its corner, as R writes one, starts a column early.
    is_short = lead == 1 and not header[-1] and key_of(header[0]) == key_of(rows[0][0])
    header = list(map(name_in, header[:-1] if is_short else header[lead:]))
    used = max(at + 1 for x in [header, *(x for _, x in rows)] for at in range(len(x)) if x[at])
    return header[:used], [(label, cells[:used]) for label, cells in rows]


def _is_header(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    named = all(map(is_text, filled)) and len(filled) > 1 and not any(map(is_gap, filled[1:]))
    return named or are_numbering([cell for cell in filled if not re.search(r"[^\W\d]", cell)])


def _without_tests(grid: Grid) -> Grid:
    """SPSS prints a row of p-values and one of counts under each row of correlations."""
    starts = [at for at, row in enumerate(grid) if any(map(_SPSS.search, row[:3]))]
    if not starts or not any(fold(x).startswith("sig. (") for row in grid for x in row[:3]):
        return grid
    kept = [*grid[: starts[0]], *(grid[at] for at in starts)]
    return [[_SPSS.sub("", cell) for cell in row] for row in kept]


def _label_columns(rows: Grid) -> int:
    """How many columns, from the left, name or number the rows."""
    lead = 0
    for at, column in enumerate(zip(*rows, strict=True)):
        filled = [cell for cell in column if not is_gap(cell)]
        if decimals(filled):
            break
        if any(map(is_text, filled)) or are_numbering(filled) or are_numbering(["1", *filled]):
            lead = at + 1
    return lead


def _without_titles(rows: Rows, on_both: set[str]) -> Rows:
    """A row without cells is an item only at the tip of a triangle that has no diagonal."""
    if not (filled := [at for at, (_, cells) in enumerate(rows) if any(cells)]):
        raise InputError(f"No correlations were found, such as .45. {IF_ANSWERS}")
    first, last = (rows[at][1] for at in (filled[0], filled[-1]))
    tips = [
        at
        for at, cells, end in ((filled[0] - 1, first, 0), (filled[-1] + 1, last, -1))
        if sum(map(bool, cells)) == 1 and cells[end] and not is_diagonal(cells[end])
    ]
    return [
        (name, cells)
        for at, (name, cells) in enumerate(rows)
        if any(cells) or (name and (key_of(name) in on_both or at in tips))
    ]


def _places(header: list[str], rows: Rows) -> tuple[list[str], list[int], list[int]]:
    """The items' names, and the item of each column and of each row."""
    labels = [name for name, _ in rows]
    has_header, has_labels = (
        any(names) and not are_numbering(list(filter(None, names))) and bool(distinct(names))
        for names in (header, labels)
    )
    if has_header and has_labels and (names := _matched(header, labels)):
        key = key_of if len(set(map(key_of, names))) == len(names) else str
        places = {key(name): at for at, name in enumerate(names)}
        if all(key(name) in places for name in (*header, *labels)):
            return names, [places[key(x)] for x in header], [places[key(x)] for x in labels]

    lacks_first = not has_labels and _stop_short(rows)
    size = max(len(header), len(rows) + lacks_first)
    names = labels if has_labels else header if has_header else [f"V{j + 1}" for j in range(size)]
    if len(names) != size or size - min(len(header), len(rows)) > 1:
        raise InputError(
            f"The matrix has {len(rows)} rows and {len(header)} columns of numbers, which cannot "
            f"be matched to each other or to the names {listed(map(quoted, names))}. Give each "
            f"item one row and one column, under the same name. {IF_ANSWERS}"
        )
    return names, list(range(len(header))), [at + lacks_first for at in range(len(rows))]


def _stop_short(rows: Rows) -> bool:
    """Whether a lower triangle's rows end before the diagonal, where the largest numbers stand."""
    filled = [[number_in(cell) for cell in cells if cell] for _, cells in rows]
    if [len(row) for row in filled] != list(range(1, len(rows) + 1)) or not rows[0][1][0]:
        return False
    ends = [1.0 if row[-1] is None else row[-1] for row in filled]
    inner = [abs(value or 0) for row in filled for value in row[:-1]]
    return max(map(abs, ends)) < 1 and (len(rows) == 1 or min(ends) <= max([0.5, *inner]))


def _matched(header: list[str], labels: list[str]) -> list[str] | None:
    """All the names in order, or None if the header abbreviates them and goes by position."""
    across, down = list(map(key_of, header)), list(map(key_of, labels))
    if set(across) <= set(down):
        return labels
    if set(down) <= set(across):
        return header
    if len(down) > 1 and across[1:] == down[:-1]:
        return [header[0], *labels]
    if len(down) > 1 and down[1:] == across[:-1]:
        return [*labels, header[-1]]
    for at, key in enumerate(across):
        if key in down and down.index(key) != at:
            raise InputError(
                f"The matrix's rows and columns have different names, and {quoted(header[at])} is "
                "not in the same place in both. Give each item one name for its row and column."
            )
    return None
