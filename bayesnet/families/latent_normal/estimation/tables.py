"""Counting answers: each item's thresholds, and its cross-tables with the later items."""

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.normal import FAR, quantile


@kernel
def code_answers(answers: Floats, weights: Floats, items: Ints, most: int) -> tuple[Ints, Floats]:
    """The `items`' codes (row, item) and thresholds (item, most + 1) on the normal scale.

    A missing answer gets the code `most`, the largest number of categories. Thresholds start at
    ``-FAR`` and end at ``FAR``, and an unused category lies between two equal ones.
    """
    codes = np.empty((len(answers), len(items)), np.uint8)
    cuts = np.empty((len(items), most + 1))
    for j in range(len(items)):
        for k in range(most + 1):
            cuts[j, k] = 0.0
    for row in range(len(answers)):
        for j in range(len(items)):
            answer = answers[row, np.uint64(items[j])]
            code = np.uint8(answer if 0.0 <= answer < most else most)
            codes[row, j] = code
            cuts[j, code] += weights[row]
    for j in range(len(items)):
        passed = 0.0
        for k in range(most + 1):
            cuts[j, k], passed = passed, passed + cuts[j, k]
        answered = cuts[j, most]
        for k in range(most + 1):
            cuts[j, k] = FAR if cuts[j, k] >= answered else quantile(cuts[j, k] / answered)
    return codes, cuts


@allocating_helper
def pack_rows(codes: Ints, most: int, weighted: bool) -> Ints:
    """(category, word, item): a bit for each row that gave that answer. Weighted rows get none."""
    rows, p = 0 if weighted else len(codes), codes.shape[1]
    bits = np.empty((most + 1, (rows + 63) // 64, p), np.int64)
    for k in range(most + 1):
        for word in range(bits.shape[1]):
            for j in range(p):
                bits[k, word, j] = 0
    for row in range(rows):
        place, bit = np.uint64(row >> 6), 1 << (row & 63)
        for j in range(p):
            bits[codes[row, j], place, j] |= bit
    return bits


@helper
def fill_tables(codes: Ints, bits: Ints, weights: Floats, i: int, tables: Floats) -> None:
    """Fill ``tables[a, b, j - i - 1]`` with the rows that answer a to item i and b to item j."""
    later = codes.shape[1] - i - 1
    for a in range(tables.shape[0]):
        for b in range(tables.shape[1]):
            for offset in range(tables.shape[2]):
                tables[a, b, offset] = 0.0
    if bits.shape[1]:
        _count_tables(bits, i, later, tables)
        return
    for row in range(len(codes)):
        code, weight = codes[row, i], weights[row]
        for offset in range(later):
            tables[code, codes[row, np.uint64(i + 1 + offset)], offset] += weight


@helper
def _count_tables(bits: Ints, i: int, later: int, tables: Floats) -> None:
    most = len(bits) - 1
    for b in range(most):
        for a in range(most):  # inside, so that the later items' bits stay in the cache
            counts = tables[a, b]
            for word in range(bits.shape[1]):
                own, others = bits[a, word, i], bits[b, word, i + 1 :]
                for offset in range(later):
                    counts[offset] += _set_bits(np.uint64(own & others[offset]))


@helper
def _set_bits(word: np.uint64) -> np.uint64:
    """Summed in ever wider fields, a form that LLVM turns into one instruction."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)
