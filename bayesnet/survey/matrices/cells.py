"""What a cell or a row of a printed correlation table is."""

import re
from typing import Any

from bayesnet.survey.text import fold, tidy

Grid = list[list[str]]
# Significance marks may follow a number, and superscript letters fold into plain ones.
_NUMBER = re.compile(r"([-+]? ?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?) ?(?:[*†‡+]*|(?<=\d\d)[a-c])")
_MARK = re.compile(r"-+|[(\[]\d?[.,]\d+[)\]]")  # a dash, or a reliability
_EMPTY = re.compile(r"|nan|none|\.|unnamed: \d+")
_REMARK = re.compile(r"table \w?\d|notes?[.:]|[*†]|\(obs=")
_ENUMERATOR = re.compile(r"^\(?\d+[.)]?\s+(?=\D)")
_SUMMARY = re.compile(
    r"m|means?|sds?|se|std(dev(iation)?)?|standarddeviations?|variance|(cronbachs)?(alpha|\u03b1)|"
    r"omega|\u03c9|reliability|range|min(imum)?|max(imum)?|skew(ness)?|kurtosis|ave|cr|median|n"
)


def cleaned(rows: list[list[Any]]) -> Grid:
    """As text, without empty rows, a table's number and its notes."""
    cells = [["" if _EMPTY.fullmatch(fold(x)) else tidy(x) for x in row] for row in rows]
    return [row for row in cells if any(row) and not _REMARK.match(fold(" ".join(row)))]


def number_in(cell: str) -> float | None:
    match = _NUMBER.fullmatch(fold(cell))
    return float(match[1].replace(",", ".").replace(" ", "")) if match else None


def is_mark(cell: str) -> bool:
    """Whether a cell is what tables print on the diagonal in place of 1."""
    return bool(_MARK.fullmatch(fold(cell)))


def is_gap(cell: str) -> bool:
    """R writes NA in an empty triangle, but an item may have that name."""
    return cell in ("", "NA")


def is_text(cell: str) -> bool:
    return bool(cell) and number_in(cell) is None and not is_mark(cell)


def is_diagonal(cell: str) -> bool:
    return is_mark(cell) or number_in(cell) == 1


def decimals(cells: list[str]) -> int:
    """How many are numbers with a decimal mark, as correlations are and names are not."""
    return sum(number_in(x) is not None and bool(re.search(r"[.,]\d", x)) for x in cells)


def are_numbering(cells: list[str]) -> bool:
    """Whether cells count off, as "1", "2", "3" or "(1)", "(2)" do."""
    counts = [re.fullmatch(r"[(\[]?,?(\d+),?[.)\]]?", cell) for cell in cells]
    ways = (list(range(start, start + len(cells))) for start in (0, 1))
    return len(cells) > 1 and [int(x[1]) for x in counts if x] in ways


def name_in(cell: str) -> str:
    """ "2. Trust" as "Trust"."""
    return _ENUMERATOR.sub("", cell)


def key_of(name: str) -> str:
    """What a name keeps when a program rewrites it, as R does "my item" to "my.item"."""
    return re.sub(r"[\W_]", "", fold(name))


def names_summary(label: str) -> bool:
    """Whether a row or column is named like one of means, though an item may be called so too."""
    return bool(_SUMMARY.fullmatch(key_of(label)))
