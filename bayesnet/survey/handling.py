"""What was done to the user's table on its way to a sample, kept for the methods."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Handling:
    """
    Attributes
    ----------
    rows, excluded_rows : int
        In the table; and of the compared groups' rows, those that were left out.
    excluded : tuple of str
        A phrase for each reason, with its count.
    missing_codes : str
        The answers that were taken as missing, with their counts.
    declared_missing : int
        Answers that the file itself declares missing.
    columns : dict
        The column that each option of the design named.
    items_chosen : bool
        Whether no items were named.
    changes : tuple of str
        Sentences on what the screen found, and on repairs to the design.
    """

    rows: int
    excluded_rows: int
    excluded: tuple[str, ...]
    missing_codes: str
    declared_missing: int
    columns: dict[str, str]
    items_chosen: bool
    changes: tuple[str, ...]
