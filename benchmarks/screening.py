"""How often the screen refuses clean answers, and how often it finds a planted fault.

    python -m benchmarks.screening FOLDER [--repeats 20] [--seed 1]

FOLDER holds the public surveys that `real_batteries` names. Without it, only simulated ones run.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

import bayesnet as bn
from bayesnet.survey.findings import KINDS
from bayesnet.survey.preparation import Request, draft_sample

SIZES = (150, 500, 2000)
SHAPES = {
    "even": (-1.2, -0.4, 0.4, 1.2),
    "ceiling": (-2.4, -1.9, -1.3, -0.5),
    "floor": (1.0, 1.7, 2.2),
    "U-shaped": (-0.4, -0.12, 0.12, 0.4),
    "yes/no": (0.6,),
    "0-10": (-1.7, -1.4, -1.1, -0.8, -0.5, 0.1, 0.4, 0.8, 1.3, 1.7),
}


def real_batteries(folder):
    """Name to (items, groups), with the survey's own codes for no answer emptied."""
    found = {}

    def add(file, by, *patterns, code=None):
        frame = bn.read_survey(folder / file)
        for pattern in patterns:
            items = frame.filter(regex=pattern)
            items = items if code is None else items.mask(items == code)
            usable = frame[by].isin(frame[by].value_counts().index[:2]) & items.notna().any(axis=1)
            found[f"{file} {pattern}"] = items[usable], frame[by][usable]

    stems = (f"^Q{q}_" for q in (2, 3, 4, 8, 9, 10, 11, 17, 18, 27, "[28]"))
    add("nonvoters.csv", "party", *stems, code=-1)
    add("nonvoters.csv", "party", "^Q19_", "^Q28_", "^Q29_")
    add("bfi.csv", "gender", r"^[ACENO]\d", *(rf"^{trait}\d" for trait in "ACENO"))
    add("spi.csv", "sex", "^q_")
    add("boredom.csv", "language", "^(?!language)")
    add("adhd.csv", "group", "^(?!group)")
    add("anes2012_candidates.csv", "candidate", "^[A-Z]")
    add("gss_panel.csv", "sex", "^con", "^nat", "^ab")
    add("ess9.csv", "Gender", "^(P[eao]|Legal|Eco|Gov|Dem|Education$|Health|Fair|Cit|Trans)")
    add("StarWars.csv", "Gender", "^(Han|Luke|Prin|Ana|Obi|Emp|Dar|Lan|Bob|C-3|R2|Jar|Pad|Yoda)")
    add("sim36.csv", "group", "^q")
    confidence = "^con(finan|bus|clerg|educ|fed|labor|press|medic|tv|judge|sci|legis|army)$"
    spending = "^nat(spac|envir|heal|city|crime|drug|educ|race|arms|aid|fare)$"
    abortion = "^ab(defect|nomore|hlth|poor|rape|single|any)$"
    liberties = "^(spk|col|lib)(ath|rac|com|mil|homo|mslm)$"
    work = "^(respect|trustman|knowwhat|proudemp|workfast|opdevel|wkfreedm|fringeok|supcares)$"
    add("GSS2018.dta", "sex", confidence, spending, abortion, liberties, work, "^suicide[1-4]$")
    return found


def simulated_battery(shape, size, rng):
    """Four to twenty items with a general factor, a few of them reversed."""
    count = rng.integers(4, 21)
    loadings = rng.uniform(0.35, 0.85, count) * np.where(rng.random(count) < 0.15, -1, 1)
    scores = loadings * rng.normal(size=(size, 1))
    scores += np.sqrt(1 - loadings**2) * rng.normal(size=(size, count)) + rng.normal(0, 0.2, count)
    lowest = 0 if shape in ("floor", "yes/no", "0-10") else 1
    items = pd.DataFrame(np.digitize(scores, SHAPES[shape]) + lowest).add_prefix("q")
    return items, pd.Series(rng.integers(0, 2, size))


def kinds_found(items, groups):
    """The kinds of finding, with None for answers that cannot carry a network at all."""
    asked = Request("by", items=list(items))
    review = asked.review(items.assign(by=np.asarray(groups)))
    try:
        review.run(lambda: draft_sample(review, asked))
    except bn.InputError:
        return {finding.kind: finding.cause for finding in review.refused} or {None: ""}
    return {}


def plant(fault, items, groups, rng):
    """The faulty items and groups, and the kinds of finding that would be right."""
    top, cells = items.max().max(), rng.random(items.shape)
    match fault:
        case "a code above the scale, in 6% of cells":
            return items.mask(cells < 0.06, top + 1), groups, {"off_scale"}
        case "the same, from one person in eight":
            prone = rng.random((len(items), 1)) < 0.125
            return items.mask(prone & (cells < 0.5), top + 1), groups, {"off_scale"}
        case "a code below the scale, in 3% of cells":
            return items.mask(cells < 0.03, items.min().min() - 1), groups, {"off_scale"}
        case "a code in 6% of one item":
            spoilt = (cells < 0.06) & (np.arange(items.shape[1]) == rng.integers(items.shape[1]))
            return items.mask(spoilt, top + 1), groups, {"off_scale"}
        case "the middle answer coded last":
            middle = (top + items.min().min() + 1) // 2
            moved = items.mask(items > middle, items - 1).mask(items == middle, top)
            return (moved, groups, {"off_scale", "order"}) if middle < top else None
        case "a rounded mean":
            mean = items.iloc[:, :6].mean(axis=1).round(1)
            return items.assign(extra=mean), groups, {"derived_items"}
        case "a top-two copy":
            copy = (items.iloc[:, 0] > items.iloc[:, 0].mean()).where(items.iloc[:, 0].notna())
            return items.assign(extra=copy * 1.0), groups, {"derived_items"}
        case "a fifth of the rows pasted twice":
            rows = np.r_[: len(items), : len(items) // 5]
            return items.iloc[rows], groups.iloc[rows], {"repeated_rows"}
        case "five stacked imputations":
            copies = [items.mask(cells < 0.05, rng.permuted(items, axis=0)) for _ in range(5)]
            return pd.concat(copies), pd.concat([groups] * 5), {"repeated_rows"}
        case "follow-ups filled with the lowest answer":
            asked = (items.iloc[:, 0] > items.iloc[:, 0].mean()).to_numpy()
            filled = items.copy()
            filled.iloc[:, 0] = asked * 1
            filled.iloc[~asked, 1:] = items.min().min()
            return filled, groups, {"filled_skips"}
        case "groups cut on the total":
            total = items.sum(axis=1, skipna=False).dropna()
            return items.loc[total.index], total > total.mean(), {"cut_groups"}


FAULTS = (
    "a code above the scale, in 6% of cells",
    "the same, from one person in eight",
    "a code below the scale, in 3% of cells",
    "a code in 6% of one item",
    "the middle answer coded last",
    "a rounded mean",
    "a top-two copy",
    "a fifth of the rows pasted twice",
    "five stacked imputations",
    "follow-ups filled with the lowest answer",
    "groups cut on the total",
)


def subsample(items, groups, size, rng):
    rows = np.sort(rng.choice(len(items), min(size, len(items)), replace=False))
    return items.iloc[rows], groups.iloc[rows]


def false_alarms(real, repeats, rng):
    counts = {}

    def tally(source, size, name, items, groups):
        found = kinds_found(items, groups)
        wrong = [kind for kind in found if kind in KINDS]
        row = counts.setdefault((source, size), Counter())
        row.update(samples=1, wrongly_refused=bool(wrong), cannot_be_fitted=None in found)
        for kind in wrong:
            print(f"  {name}, {len(items)} rows: {found[kind][:170]}")

    for name, battery in real.items():
        source = "GSS 2018" if name.startswith("GSS") else "other real surveys"
        tally(source, "all", name, *battery)
        for size in SIZES[:2] * repeats:
            tally(source, size, name, *subsample(*battery, size, rng))
    for shape in SHAPES:
        for size in SIZES * repeats * 2:
            tally("simulated", size, shape, *simulated_battery(shape, size, rng))
    return pd.DataFrame(counts).T


def detection(real, repeats, rng):
    numeric = [x for x in real.values() if x[0].dtypes.map(pd.api.types.is_numeric_dtype).all()]
    rates = {}
    for fault in FAULTS:
        for size in SIZES:
            hits = []
            samples = [subsample(*x, size, rng) for x in numeric * repeats if x[0].shape[1] < 40]
            samples += [simulated_battery(shape, size, rng) for shape in [*SHAPES] * repeats]
            for items, groups in samples:
                if planted := plant(fault, items.astype(float), groups, rng):
                    found = kinds_found(*planted[:2])
                    hits += [bool(planted[2] & found.keys())] * (list(found) != [None])
            rates[fault, size] = 100 * np.mean(hits)
    return pd.Series(rates).unstack(sort=False).round()


def share_of_a_call():
    """The whole of reading the frame, coding and screening, against a default comparison."""
    data, _ = bn.simulate([500, 500], items=36, rng=1)
    spent = []
    for call in (bn.survey.prepare, bn.compare) * 3:
        start = time.perf_counter()
        call(data, "group", items="q*")
        spent.append(time.perf_counter() - start)
    screen, whole = min(spent[::2]), min(spent[1::2])
    return f"36 items, 1,000 people: {screen:.3f} s of {whole:.2f} s, or {screen / whole:.1%}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=["alarms", "detection", "time"])
    arguments = parser.parse_args()
    surveys = real_batteries(arguments.folder) if arguments.folder else {}
    stream = np.random.default_rng(arguments.seed)
    if arguments.only in (None, "alarms"):
        print(false_alarms(surveys, arguments.repeats, stream))
    if arguments.only in (None, "detection"):
        print(detection(surveys, max(arguments.repeats // 5, 1), stream))
    if arguments.only in (None, "time"):
        print(share_of_a_call())
