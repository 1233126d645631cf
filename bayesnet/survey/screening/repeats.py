"""Rows that repeat far beyond chance: a block pasted twice, or stacked imputations."""

import re

import numpy as np

from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.numerics.weighted import standard_scores
from bayesnet.phrases import counted
from bayesnet.survey.coding.table import Table
from bayesnet.survey.findings import Finding, Fix

_MOST_COLUMNS = 40
_IMPUTATION = r"_?imputation_|\.imp|_mi_m|_mj"


def repeated_rows(table: Table, answers: Floats, group: Ints, rows: Ints) -> list[Finding]:
    """`rows` are the table's numbers for the rows of `answers`, which keep their order by group."""
    some = answers[:, :: -(-answers.shape[1] // _MOST_COLUMNS)]
    blocks = np.split(some, np.flatnonzero(np.diff(group)) + 1)
    copies = _later_imputations(table, rows)
    if not copies.any():
        copies = np.concatenate([_at_one_distance(block) for block in blocks])
    if not copies.any():
        copies = _too_often(np.column_stack([some, group]))
    if not copies.any():
        return []
    cause = (
        f"{counted(int(copies.sum()), 'row')} of {len(rows):,} repeat earlier ones far beyond "
        "chance, as when data are pasted twice or imputations are stacked. Each would count as "
        "another person."
    )
    fix = Fix("To keep the first of each", rows=rows[copies])
    return [Finding("repeated_rows", [], cause, [fix])]


def _later_imputations(table: Table, rows: Ints) -> Flags:
    """As SPSS, SAS, R's mice and Stata number them."""
    name = next((x for x in table.names if re.fullmatch(_IMPUTATION, x, re.IGNORECASE)), None)
    index = table.column(name).index[rows] if name else rows * 0
    return index > index.min()


def _at_one_distance(block: Floats) -> Flags:
    """Copies that stand a fixed number of rows below their originals."""
    count = len(block)
    copies = np.zeros(count, bool)
    scores = standard_scores(block[:, : max(2_000_000 // count, 4)], np.ones(count)).astype(
        np.float32
    )
    spectrum = (np.abs(np.fft.rfft(scores, 2 << count.bit_length(), axis=0)) ** 2).sum(axis=1)
    echo = np.fft.irfft(spectrum)[: count + 1]
    peaks = echo[2:-1] - np.maximum(echo[1:-2], echo[3:])
    chance = _agreement(block, np.roll(block, count // 3 + 1, axis=0)[::-1])
    if count < 20 or chance.mean() > 0.95:
        return copies
    alike = 0.72 + 0.28 * chance.mean()  # a kappa above that of the same people asked again

    distance = int(np.argmax(peaks)) + 2
    agreement = _agreement(block[distance:], block[:-distance])
    if 2 * distance <= count + 1 and agreement.mean() > alike and peaks.max() > echo[0] / 4:
        copies[distance:] = True
        return copies
    # A run of identical rows that chance would not give once in a billion tables. Rows that
    # repeat their neighbours are no evidence, as the table may be sorted.
    pattern = _patterns(block)
    gaps = np.arange(count) - np.unique(pattern, return_index=True)[1][pattern]
    distance = int(np.argmax(np.bincount(gaps, minlength=3)[2:])) + 2
    same = pattern[distance:] == pattern[:-distance]
    runs = np.cumsum(~same)
    evidence = np.bincount(runs, same & (np.diff(pattern)[distance - 1 :] != 0))
    odds = -np.log(np.sum((np.bincount(pattern) / count) ** 2))
    copies[distance:] = same & (evidence[runs] > max(np.log(1e9 * count**2) / odds, 4))
    if copies.any():
        return copies

    # Each person's copies in a row: the same number for everybody.
    steps = _agreement(block[1:], block[:-1])
    for times in range(2, min(count // 20, 100) + 1):
        first = np.arange(1, count) % times == 0
        if count % times == 0 and steps[~first].mean() > alike > 1.1 * steps[first].mean():
            copies[1:] = ~first
    return copies


def _agreement(first: Floats, second: Floats) -> Floats:
    """The share of two rows' joint answers that are equal."""
    joint = (~np.isnan(first + second)).sum(axis=1)
    return (first == second).sum(axis=1) / np.maximum(joint, max(first.shape[1] // 2, 1))


def _patterns(table: Floats) -> Ints:
    """A number for each row, which identical rows share."""
    keys = np.ascontiguousarray(np.nan_to_num(table, nan=-0.123))
    return np.unique(keys.view(f"V{keys[0].nbytes}").ravel(), return_inverse=True)[1]


def _too_often(table: Floats) -> Flags:
    """Copies anywhere, by how many patterns of answers occur exactly k times.

    Whatever the patterns' chances, k! times that number is log-convex in k for independent people
    (the counts are a Poisson mixture). Copies put a peak in it.
    """
    pattern = _patterns(table)
    times = np.bincount(pattern)
    patterns = np.bincount(times, minlength=103)[:103]
    k = np.arange(2, 102)
    roomy = patterns + 3 * np.sqrt(patterns) + 6
    most = np.sqrt(roomy[k - 1] * roomy[k + 1] * (k + 1) / k)
    excess = (patterns[k] - most) / np.sqrt(most)
    if excess.max() < 4:
        return np.zeros(len(table), bool)
    order = np.argsort(pattern, kind="stable")
    place = np.empty(len(table), int)
    place[order] = np.arange(len(table)) - np.searchsorted(pattern[order], pattern[order])
    return place % k[np.argmax(excess)] > 0
