"""Counting answers: each item's thresholds, and its cross-tables with the later items."""

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.lanes import (
    WIDTH,
    add_common_bits,
    as_floats,
    load,
    no_counts,
    store,
    workspace,
    zeros,
)
from bayesnet.numerics.normal import FAR, quantile

_MOST_WEIGHTS = 16  # distinct ones, for counting by bits. A bootstrap replicate has about seven.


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
        weight = weights[row]
        for j in range(len(items)):
            answer = answers[row, np.uint64(items[j])]
            code = np.uint8(answer if 0 <= answer < most else most)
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
    """A bit for each row that gave an answer, and a run of words for the rows of each weight.

    The bits are (chunk, category, word * `WIDTH`), for the items in chunks of `WIDTH`, with a
    last chunk to spare. A run is its weight, first word and end. Too many weights give no runs.
    """
    rows, p = codes.shape
    blank = workspace(-(-p // WIDTH) + 1, most + 1, (rows // 64 + _MOST_WEIGHTS) * WIDTH)
    bits, runs, count = blank.view(np.int64), np.empty((_MOST_WEIGHTS, 3)), 0
    run_of, places, words = np.empty(rows, np.int64), np.empty(_MOST_WEIGHTS, np.int64), 0
    for row in range(rows):
        if weights[row]:
            run = 0
            while run < count and runs[run, 0] != weights[row]:
                run += 1
            if run == _MOST_WEIGHTS:
                return bits, runs[:0]
            if run == count:
                runs[run, 0], places[run], count = weights[row], 0, count + 1
            run_of[row] = run
            places[run] += 1
    for run in range(count):
        end = words + (places[run] + 63) // 64
        runs[run, 1], runs[run, 2], places[run], words = words, end, 64 * words, end
    for chunk in range(len(bits) - 1):
        for k in range(most + 1):
            for word in range(words):
                store(blank, (chunk, k, word * WIDTH), zeros())
    for row in range(rows):
        if weights[row]:
            place = places[run_of[row]]
            start, bit = np.uint32((place >> 6) * WIDTH), 1 << (place & 63)
            places[run_of[row]] += 1
            for j in range(p):
                bits[j >> 3, codes[row, j], start + np.uint32(j & 7)] |= bit
    return bits, runs[:count]


@helper
def fill_tables(
    codes: Ints, weights: Floats, bits: Ints, runs: Floats, i: int, tables: Floats
) -> None:
    """Fill ``tables[a, b, j]`` with the rows that answer a to item i and b to a later item j."""
    p, most = codes.shape[1], len(tables) - 1
    for a in range(most + 1):
        for b in range(most + 1):
            for c in range(i - i % WIDTH, tables.shape[2], WIDTH):
                store(tables, (a, b, c), zeros())
    for row in range(0 if len(runs) else len(codes)):
        code, weight = codes[row, i], weights[row]
        for j in range(i + 1, p if weight else 0):
            tables[code, codes[row, np.uint64(j)], np.uint64(j)] += weight
    own, words = bits[-1], int(runs[-1, 2]) if len(runs) else 0
    for a in range(most + 1):
        for word in range(words):
            own[a, word] = bits[i // WIDTH, a, word * WIDTH + i % WIDTH]
    for chunk in range((i + 1) // WIDTH, len(bits) - 1):
        for run in range(len(runs)):
            weight, start, stop = runs[run, 0], np.uint32(runs[run, 1]), np.uint32(runs[run, 2])
            for b in range(most):
                for a in range(most):
                    counts, cell = no_counts(), (a, b, chunk * WIDTH)
                    for word in range(start, stop):
                        others = load(bits, (chunk, b, word * WIDTH))
                        counts = add_common_bits(counts, others, own[a, word])
                    store(tables, cell, load(tables, cell) + weight * as_floats(counts))
