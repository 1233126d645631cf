"""The sizes that an analysis accepts."""

from bayesnet.errors import InputError
from bayesnet.messages import Option

MAX_ITEMS = 300
MAX_CATEGORIES = 25
LONGEST_SCALE = 11
MAX_GROUPS = 200
MOST_GROUPS_IN_PAIRS = 6  # by default
MAX_ROWS = 2_000_000
MAX_ANSWERS = 50_000_000
MAX_EDGE_ROWS = 200_000
MAX_COVARIATE_COLUMNS = 100
MAX_FILE_BYTES = 500_000_000

MIN_ROWS = 10
MIN_JOINT_ANSWERS = 10
MIN_CLUSTERS = 4
MIN_QUOTED = 5  # Results never show a value that fewer people gave.


def check_size(rows: int, items: int, contrasts: int) -> None:
    """Refuse a job that would not fit in memory, before any of it is built."""
    if items > MAX_ITEMS:
        raise InputError(
            f"{items:,} items is past the limit of {MAX_ITEMS}. Name fewer in ",
            Option("items"),
            ".",
        )
    if rows > MAX_ROWS or rows * items > MAX_ANSWERS:
        raise InputError(
            f"{rows:,} rows by {items} items is past the limit of {MAX_ROWS:,} rows or "
            f"{MAX_ANSWERS:,} answers. Use fewer items or a random subset of the rows."
        )
    edge_rows = items * (items - 1) // 2 * contrasts
    if edge_rows > MAX_EDGE_ROWS:
        raise InputError(
            f"{items} items in {contrasts:,} groups or pairs of them make {edge_rows:,} edge "
            f"differences, past the limit of {MAX_EDGE_ROWS:,}. Name fewer items or groups or, in "
            "place of pairs, use ", Option("contrast", "rest"), ".",
        )  # fmt: skip
