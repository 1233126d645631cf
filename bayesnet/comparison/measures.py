"""The measures' rows of `tests` and `contrasts`, and the table of each group's own values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from bayesnet.bayes.measures import PosteriorMeasures
from bayesnet.bayes.summaries import intervals
from bayesnet.comparison.networks import stacked_edges
from bayesnet.comparison.tables import INTERVAL, Tables, contrast_axis, fill, grid
from bayesnet.measures import likeness
from bayesnet.measures.catalogue import CONSTRAINT
from bayesnet.measures.contrasts import both_sides, completed
from bayesnet.measures.noise import Measures
from bayesnet.measures.statistics import OVERALL, STATISTICS, global_tests
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.phrases import joined
from bayesnet.resampling.measures import TestedMeasures
from bayesnet.results import Comparison
from bayesnet.survey.sample import Note, Sample

NO_SIZES = dict.fromkeys(("value_a", "value_b", "effect", "effect_low", "effect_high"), np.nan)
_MOST_OWN, _MOST_FOUND = 3, 2  # notable rows, besides constraint
_OPPOSED = 0.2  # The share of a community's ties, by size, that are negative in a mixed battery.


def with_published_values(result: Comparison, draws: dict[str, Floats] | None) -> Comparison:
    """Finish the published tests' rows from (chain, draw, group) `draws`, or else the lasso's."""
    sample, values = result.sample, {}
    lasso = completed(sample, stacked_edges(result.networks.values()))
    tests, contrasts = described(result.tests), result.contrasts.assign(**NO_SIZES)
    for name in (name for name, each in STATISTICS.items() if not each.is_distance):
        if draws:
            values[name] = np.array([*intervals(draws[name], result.settings.ci_prob).values()])
        else:
            values[name] = _without_interval(STATISTICS[name].function(lasso, sample))
        (a, b), rows = both_sides(sample, values[name][0]), contrasts["test"] == name
        ends = (contrasts.loc[rows, end] for end in INTERVAL[1:])
        contrasts.loc[rows, list(NO_SIZES)] = np.column_stack([a, b, a - b, *ends])
    measures = _value_table(sample, list(values), np.stack(list(values.values()), -1))
    return replace(result, tests=tests, contrasts=contrasts, measures=measures)


def described(tests: pd.DataFrame) -> pd.DataFrame:
    """The published tests' rows, with the columns that tell measures apart."""
    meanings = {name: each.meaning.format(edges="edges") for name, each in STATISTICS.items()}
    return tests.assign(
        p_adjusted=tests["p_value"],
        label=tests.index.map(global_tests()),
        meaning=tests.index.map(meanings | {OVERALL: "all differences together"}),
        kind="test",
        notable=False,
    )


def with_measures(
    result: Comparison, measures: Measures, tested: TestedMeasures | None,
    posterior: PosteriorMeasures | None,
) -> Comparison:  # fmt: skip
    """Sizes come from the posterior if there is one, and verdicts from the resamples if any."""
    sample, judge = measures.sample, tested or posterior
    assert judge is not None
    words = {x.name: (x.label, x.meaning, x.kind) for x in measures.statistics}
    words |= {name: (*likeness.WORDS[name], "likeness") for name in likeness.likenesses(sample)}
    names, count = list(words), len(measures.statistics)
    if posterior:
        values, effects = posterior.values, posterior.effects
    else:
        values, effects = _without_interval(judge.values), _without_interval(judge.effects)
    equal = np.array([[name == likeness.SIMILARITY] for name in names], float)
    denied = (effects[1] <= equal) & (equal <= effects[2]) | np.isnan(effects[0])
    denied[:count] |= effects[0, :count] * judge.scores[:count] <= 0
    differs = (judge.adjusted <= result.settings.alpha) & ~denied

    sides = np.full((2, *differs.shape), np.nan)
    sides[:, :count] = both_sides(sample, values[0]).mT
    contrasts = fill(
        grid({"test": names}, contrast_axis(sample)),
        dict(zip(NO_SIZES, (*sides, *effects), strict=True)) | _verdicts(differs),
    )
    tests = pd.DataFrame(list(words.values()), names, ["label", "meaning", "kind"])
    tests = fill(tests, _verdicts(differs.any(axis=1)))
    clearest = np.arange(len(names)), np.lexsort([np.abs(judge.scores), differs])[:, -1]
    if tested:
        tests["p_value"], tests["p_adjusted"] = tested.omnibus_p, tested.adjusted.min(axis=1)
        contrasts = fill(contrasts, {"p_value": tested.p, "p_adjusted": tested.adjusted})
    if posterior:
        contrasts = fill(contrasts, dict(zip(INTERVAL, effects, strict=True)))
        tests[list(INTERVAL)] = effects[:, *clearest].T
        tests["prob_differs"] = 1 - posterior.adjusted.min(axis=1)
    statistics = tested.statistics if tested else np.abs(effects[0] - equal)
    tests["statistic"] = np.fmax.reduce(statistics, axis=1)
    tests["notable"] = _notable(tests, np.abs(judge.scores[clearest]))
    contrasts = fill(contrasts, {"statistic": statistics})
    own = _value_table(sample, names[:count], values)
    result = with_rows(result, {"tests": tests, "contrasts": contrasts, "measures": own})
    return replace(result, notes=(*result.notes, *_notes(result)))


def with_rows(result: Comparison, rows: Tables) -> Comparison:
    """The result with these rows after those that each table has."""
    tables = {
        name: pd.concat([getattr(result, name), more], ignore_index=name != "tests")
        for name, more in rows.items()
    }
    return replace(result, **tables)  # type: ignore[arg-type]


def without_measures(result: Comparison) -> tuple[Comparison, Tables]:
    """The result with the published tests alone, and the rows that were taken from it."""
    kept, taken = {}, {}
    for name in ("tests", "contrasts", "measures"):
        table = getattr(result, name)
        published = (table.index if name == "tests" else table["test"]).isin(global_tests())
        kept[name], taken[name] = table[published], table[~published]
    return replace(result, **kept), {name: rows for name, rows in taken.items() if len(rows)}


def _without_interval(estimates: Floats) -> Floats:
    return np.stack([estimates, *np.full((2, *estimates.shape), np.nan)])


def _value_table(sample: Sample, names: Sequence[str], values: Floats) -> pd.DataFrame:
    table = grid({"test": names}, {"group": sample.group_labels})
    return fill(table, dict(zip(("value", "low", "high"), values.mT, strict=True)))


def _verdicts(differs: Flags) -> dict[str, object]:
    return {"verdict": np.where(differs, "differs", "undecided"), "reason": [""] * differs.size}


def _notable(tests: pd.DataFrame, clearness: Floats) -> Flags:
    """What was asked for, and the clearest of the other findings."""
    ranked = tests.iloc[np.argsort(-clearness, kind="stable")].drop(CONSTRAINT)
    own = ranked.index[ranked["kind"] == "own"][:_MOST_OWN]
    found = ranked["kind"].isin(["measure", "block"]) & (ranked["verdict"] == "differs")
    return tests.index.isin([CONSTRAINT, *own, *ranked.index[found][:_MOST_FOUND]])


def _notes(result: Comparison) -> Iterator[Note]:
    values = result.measures.groupby("test", sort=False)["value"]
    for name in result.tests.index[result.tests["kind"] == "own"]:
        if np.ptp(values.get_group(name)) == 0:
            yield Note(
                "caution",
                f"The statistic {name!r} is the same in every group. It is given unshrunk "
                "networks, in which no edge is exactly 0.",
            )
    if (lacking := result.sample.unknown) is not None:
        groups = joined(compress(result.sample.group_labels, map(any, lacking)), 5)
        yield Note(
            "repaired",
            f"In the measures of whole networks, the edges that cannot be estimated in {groups} "
            "were taken from the other groups.",
        )
    if opposed := list(_opposed_items(result)):
        message = Message(
            "Ties within and between communities are summed with their signs, so they partly "
            f"cancel: {joined(opposed, 8)} run against the rest of their communities. If they are "
            "reverse-keyed, name them in ", Option("reverse"), ".",
        )  # fmt: skip
        yield Note("caution", message)


def _opposed_items(result: Comparison) -> Iterator[str]:
    if result.sample.communities is None:
        return
    mean = np.mean([network.matrix for network in result.networks.values()], axis=0)
    items = result.sample.focus_items
    for label in dict.fromkeys(item.community for item in items):
        members = np.flatnonzero([item.community == label for item in items])
        ties = mean[np.ix_(members, members)]
        if -ties[ties < 0].sum() > _OPPOSED * np.abs(ties).sum():
            loadings = np.linalg.eigh(ties)[1][:, -1]
            against = loadings * np.copysign(1, np.sign(loadings).sum()) < -1e-6
            yield from (items[j].name for j in members[against])
