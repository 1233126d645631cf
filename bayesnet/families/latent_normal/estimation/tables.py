"""Counting answers: each item's thresholds, and its cross-tables with the later items."""

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.lanes import WIDTH, common_bits, load, store, workspace, zeros
from bayesnet.numerics.normal import FAR, quantile

_MOST_WEIGHTS = 16  # distinct ones, for counting by bits. A bootstrap replicate has about seven.


@kernel
def code_answers(answers: Floats, weights: Floats, items: Ints, most: int) -> tuple[Ints, Floats]:
    """The `items`' codes (row, item) and thresholds (item, most + 1) on the normal scale.

    A missing answer gets the code `most`, the largest number of
    categories. Thresholds start at ``-FAR`` and end at ``FAR``, and an unused category lies between
    two equal ones.
    """
    codes = np.empty((len(answers), len(items)), np.uint8)
    cuts = np.empty((len(items), most + 1))
    for j in range(len(items)):
        for k in range(most + 1):
            cuts[j, k] = 0.0
    for row in range(len(answers)):
        weight = weights[row]
        for j in range(len(items)):
            answer = answers[row, np.uint64(items[j])]
            code = np.uint8(answer if 0.0 <= answer < most else most)
            codes[row, j] = code
            cuts[j, code] += weight
    for j in range(len(items)):
        passed = 0.0
        for k in range(most + 1):
            cuts[j, k], passed = passed, passed + cuts[j, k]
        answered = cuts[j, most]
        for k in range(most + 1):
            cuts[j, k] = FAR if cuts[j, k] >= answered else quantile(cuts[j, k] / answered)
    return codes, cuts


@allocating_helper
def pack_rows(codes: Ints, weights: Floats, most: int) -> tuple[Ints, Floats]:
    """A bit for each row that gave an answer, in words of rows with one weight, and those weights.

    The bits are (chunk, category, word * `WIDTH`), for the items in chunks of `WIDTH`, with a
    last chunk to spare. There are no words if the weights are too varied.
    """
    rows, p = codes.shape
    capacity = rows // 64 + _MOST_WEIGHTS
    blank = workspace(-(-p // WIDTH) + 1, most + 1, capacity * WIDTH)
    bits = blank.view(np.int64)
    word_weights, seen = np.empty(capacity), np.empty(_MOST_WEIGHTS)
    next_bits, words, kinds = np.empty(_MOST_WEIGHTS, np.int64), 0, 0  # by kind of weight
    for row in range(rows):
        if not weights[row]:
            continue
        kind = 0
        while kind < kinds and seen[kind] != weights[row]:
            kind += 1
        if kind == _MOST_WEIGHTS:
            return bits, word_weights[:0]
        if kind == kinds:
            seen[kind], next_bits[kind], kinds = weights[row], 0, kinds + 1
        if next_bits[kind] % 64 == 0:
            word_weights[words], next_bits[kind] = weights[row], 64 * words
            for chunk in range(len(bits) - 1):
                for k in range(most + 1):
                    store(blank, (chunk, k, words * WIDTH), zeros())
            words += 1
        start, bit = np.uint32((next_bits[kind] >> 6) * WIDTH), 1 << (next_bits[kind] & 63)
        next_bits[kind] += 1
        for j in range(p):
            bits[j >> 3, codes[row, j], start + np.uint32(j & 7)] |= bit
    return bits, word_weights[:words]


@helper
def fill_tables(
    codes: Ints, weights: Floats, bits: Ints, word_weights: Floats, i: int, tables: Floats
) -> None:
    """Fill ``tables[a, b, j]`` with the rows that answer a to item i and b to a later item j."""
    p, most = codes.shape[1], len(tables) - 1
    for a in range(most + 1):
        for b in range(most + 1):
            for c in range(i - i % WIDTH, tables.shape[2], WIDTH):
                store(tables, (a, b, c), zeros())
    for row in range(0 if len(word_weights) else len(codes)):
        code, weight = codes[row, i], weights[row]
        for j in range(i + 1, p if weight else 0):
            tables[code, codes[row, np.uint64(j)], np.uint64(j)] += weight
    own = bits[-1]
    for a in range(most + 1):
        for word in range(len(word_weights)):
            own[a, word] = bits[i // WIDTH, a, word * WIDTH + i % WIDTH]
    for chunk in range((i + 1) // WIDTH, len(bits) - 1 if len(word_weights) else 0):
        for b in range(most):
            for a in range(0, most, 3):  # Three sums at once keep the processor busy.
                second, third = min(a + 1, most), min(a + 2, most)
                first_bits, second_bits, third_bits = own[a], own[second], own[third]
                x = y = z = zeros()
                for word in range(len(word_weights)):
                    others, weight = load(bits, (chunk, b, word * WIDTH)), word_weights[word]
                    x += weight * common_bits(others, first_bits[word])
                    y += weight * common_bits(others, second_bits[word])
                    z += weight * common_bits(others, third_bits[word])
                store(tables, (a, b, chunk * WIDTH), x)
                store(tables, (second, b, chunk * WIDTH), y)
                store(tables, (third, b, chunk * WIDTH), z)
