"""Small simulated surveys with a known clean form, and faulty copies of them."""

from statistics import NormalDist

import numpy as np
import pandas as pd

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def scores(rows=600, items=6, seed=0, r=0.4):
    rng = np.random.default_rng(seed)
    values = r**0.5 * rng.normal(size=(rows, 1)) + (1 - r) ** 0.5 * rng.normal(size=(rows, items))
    return pd.DataFrame(values, columns=[f"q{i + 1}" for i in range(items)])


def likert(points=5, lowest=1, **shape):
    cuts = [NormalDist().inv_cdf(k / points) for k in range(1, points)]
    return scores(**shape).apply(np.digitize, bins=cuts) + lowest


def chance(frame, share, seed=1):
    return np.random.default_rng(seed).random(frame.shape) < share


def worded(frame, labels):
    return frame.map(dict(enumerate(labels, 1)).get)


def coded(points, codes, share=0.08, lowest=1, **shape):
    clean = likert(points, lowest, **shape)
    gone = chance(clean, share)
    return clean.mask(gone, np.random.default_rng(2).choice(codes, clean.shape)), clean.mask(gone)


def prone_to_not_know():
    clean = likert(rows=1500)
    gone = chance(clean, 0.5) & chance(clean[["q1"]], 0.125, seed=5)
    return clean.mask(gone, 6), clean.mask(gone)


def in_one_item(points, code, count, lowest=1):
    clean = likert(points, lowest)
    gone = np.outer(clean.index < count, clean.columns == "q3")
    return clean.mask(gone, code), clean.mask(gone)


def thermometer(step):
    clean = (likert(100 // step + 1) - 1) * step
    clean = clean.mask(clean.isin([97, 98, 99]), 100)
    gone = chance(clean, 0.08)
    codes = np.random.default_rng(2).choice([97, 98, 99], clean.shape)
    return clean.mask(gone, codes), clean.mask(gone)


def answered_nothing():
    clean = likert()
    return clean.mask(np.outer(clean.index < 20, np.ones(6, bool)), 0), clean[20:]


def mean_filled():
    clean = likert().mask(chance(likert(), 0.1))
    return clean.fillna(clean.mean()), clean


def wild(value, count):
    clean = (scores() * 10 + 50).round(1)
    gone = np.outer(clean.index < count, clean.columns == "q3")
    return clean.mask(gone, value), clean.mask(gone)


def with_extra(make, **shape):
    clean = likert(**shape)
    return clean.assign(q99=make(clean)), clean


def total_with_gaps():
    clean = likert(rows=150, items=25).mask(chance(likert(rows=150, items=25), 0.04))
    return clean.assign(q99=clean.sum(axis=1, skipna=False)), clean


def stacked(by_person):
    clean, gaps = likert(items=12), chance(likert(items=12), 0.2)
    copies = [clean.mask(gaps, likert(items=12, seed=k + 1)) for k in range(5)]
    whole = pd.concat(copies)
    return whole.sort_index(kind="stable") if by_person else whole, copies[0]


def shuffled_twice():
    twice = pd.concat([likert(items=10)] * 2).sample(frac=1, random_state=0)
    return twice, twice[~twice.index.duplicated()]


def filled_follow_ups(points):
    clean = likert(2, 0, rows=1600, items=8, r=0.3)
    clean.iloc[:, 2:] = likert(points, int(points > 2), rows=1600, items=8, r=0.3).iloc[:, 2:]
    asked = (clean.q1 + clean.q2 > 0).to_numpy()
    filled = clean.copy()
    filled.iloc[~asked, 2:] = 0
    return filled, clean.iloc[asked, 2:]


def recoded(points, codes):
    return likert(points).map(dict(enumerate(codes, 1)).get), likert(points)


def spoilt(frame, value):
    gone = np.outer(frame.index == 3, frame.columns == "q2")
    return frame.astype(object).mask(gone, value), likert().mask(gone)


WARMTH = ["Cold", "Cool", "Mild", "Warm", "Hot"]
# A name, to the kind of finding and a function that gives the faulty and the clean answers.
FAULTS = {
    "6 beside 1-5": ("off_scale", lambda: coded(5, [6])),
    "0 beside 1-5": ("off_scale", lambda: coded(5, [0])),
    "8 beside 1-7": ("off_scale", lambda: coded(7, [8], 0.16)),
    "12 beside 1-10": ("off_scale", lambda: coded(10, [12])),
    "7, 8 and 9 beside 1-6": ("off_scale", lambda: coded(6, [7, 8, 9])),
    "-1 and 99 beside 1-4": ("off_scale", lambda: coded(4, [-1, 99])),
    "0 beside 1-2": ("off_scale", lambda: coded(2, [0], 0.01, rows=1500)),
    "3 beside 1-2": ("off_scale", lambda: coded(2, [3])),
    "6 from a few people": ("off_scale", prone_to_not_know),
    "0 in one item": ("off_scale", lambda: in_one_item(5, 0, 30)),
    "a few 2s in a yes/no item": ("off_scale", lambda: in_one_item(2, 2, 4, lowest=0)),
    "97-99 on a thermometer in fives": ("off_scale", lambda: thermometer(5)),
    "97-99 on a thermometer in ones": ("off_scale", lambda: thermometer(1)),
    "0 throughout": ("off_scale", answered_nothing),
    "means filled in": ("off_scale", mean_filled),
    "two answers swapped": ("order", lambda: recoded(5, [1, 4, 3, 2, 5])),
    "a categorical in alphabetical order": (
        "order",
        lambda: (worded(likert(), WARMTH).astype(pd.CategoricalDtype(ordered=True)), likert()),
    ),
    "a lost decimal point": ("wild_values", lambda: wild(512.0, 1)),
    "-999.9": ("wild_values", lambda: wild(-999.9, 12)),
    "a mean to two decimals": (
        "derived_items",
        lambda: with_extra(lambda x: x.mean(axis=1).round(2)),
    ),
    "a mean to whole points": (
        "derived_items",
        lambda: with_extra(lambda x: x.mean(axis=1).round()),
    ),
    "a subscale with a reversed item": (
        "derived_items",
        lambda: with_extra(lambda x: x.q1 + x.q2 + 6 - x.q3, items=10),
    ),
    "a factor score": ("derived_items", lambda: with_extra(lambda x: x @ np.sqrt(range(2, 8)))),
    "a top-two copy": ("derived_items", lambda: with_extra(lambda x: (x.q2 > 3) * 1)),
    "a near copy": ("derived_items", lambda: with_extra(lambda x: x.q1.mask(x.index < 6, 3))),
    "a total with gaps": ("derived_items", total_with_gaps),
    "all rows twice": ("repeated_rows", lambda: (pd.concat([likert()] * 2), likert())),
    "some rows twice": ("repeated_rows", lambda: (pd.concat([likert(), likert()[:40]]), likert())),
    "rows twice and shuffled": ("repeated_rows", shuffled_twice),
    "imputations in blocks": ("repeated_rows", lambda: stacked(False)),
    "imputations by person": ("repeated_rows", lambda: stacked(True)),
    "yes/no follow-ups filled with 0": ("filled_skips", lambda: filled_follow_ups(2)),
    "1-4 follow-ups filled with 0": ("filled_skips", lambda: filled_follow_ups(4)),
    "text with no known order": (None, lambda: (worded(likert(), WARMTH), likert())),
    "ends in words, and numbers between": (
        None,
        lambda: (worded(likert(), ["Nie", 2, 3, 4, "Immer"]), likert()),
    ),
    "a slip among numbers": (None, lambda: spoilt(likert(), "x")),
    "a slip among words": (None, lambda: spoilt(worded(likert(), AGREEMENT), "Agre")),
    "a constant item": (None, lambda: with_extra(lambda x: 3)),
    "free text": (None, lambda: with_extra(lambda x: [f"remark {i}" for i in x.index])),
    "ticks in one cell": (None, lambda: with_extra(lambda x: ["1", "2", "1,2", "1,3", "3"] * 120)),
    "a split ballot": (None, lambda: with_extra(lambda x: x.q1[::-1].reset_index(drop=True)[:7])),
}
