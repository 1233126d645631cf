"""Items and groups that were computed from other items."""

from collections.abc import Iterator, Sequence

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.weighted import standard_scores
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.findings import Finding, Fix, leave_out
from bayesnet.survey.text import listed

_MOST_ROWS = 5000
_TELLING = 20  # With fewer unusual answers than this, items can line up by chance.
_COPY, _SUM = 0.95, 0.985  # the share of variance that one item, or a sum of several, accounts for


def derived_items(coded: Sequence[Coded], answers: Floats) -> list[Finding]:
    """Copies, recodes, totals, means and rankings."""
    values = _as_given(coded, answers)
    sizes = [len(each.order) for each in coded]
    found: list[Finding] = []
    live = np.arange(len(coded))
    while len(live) > 1:
        links = dict(_links(values[:, live]))
        if not links:
            break
        # A total has the most values, and a recode the fewest. Between equals, the later goes.
        at = max(links, key=lambda j: (sizes[live[j]] * (1 if len(links[j]) > 1 else -1), j))
        item, sources = live[at], live[links[at]]
        names = [coded[j].name for j in sources]
        total = values[:, [item, *sources]].sum(axis=1)
        if len(sources) > 1 and np.nanstd(total) < 0.2 * np.nanstd(values[:, item]):
            shed, cause = [*sources, item], "have a fixed total, as a ranking or shares do"
        elif len(sources) > 1:
            shed, cause = [item], f"is a total, a mean or a recode of {listed(names, 12)}"
        else:
            shed, cause = [item], f"is a copy or a recode of {names[0]}, or nearly so"
        gone = [coded[j].name for j in shed]
        cause = f"{listed(gone, 12)} {cause}, which would distort the edges among them."
        found.append(
            Finding("derived_items", [*gone, *names * (len(shed) == 1)], cause, [leave_out(gone)])
        )
        live = np.setdiff1d(live, shed)
    return found


def cut_groups(coded: Sequence[Coded], answers: Floats, group: Ints, by: str) -> list[Finding]:
    """Selecting on a sum makes its parts seem to repel each other within each group."""
    answers, group = _as_given(coded, answers), group[:: -(-len(group) // _MOST_ROWS)]
    for label in range(group.max() + 1 if group.max() > 1 else 1):
        values = np.column_stack([answers, group == label])
        for _, sources in _links(values, only_last=True):
            names = [coded[at].name for at in sources]
            cause = (
                f"The groups in {by} follow from {listed(names, 12)}, as if cut on their total. "
                "That alone weakens or reverses the edges among those items in each group "
                "(Berkson's bias). Choose groups by something else."
            )
            fixes = [Fix("To keep the groups without those items", without=names)]
            return [Finding("cut_groups", [by], cause, fixes * (len(coded) - len(names) > 1))]
    return []


def _as_given(coded: Sequence[Coded], answers: Floats) -> Floats:
    """Some of the rows, with the numbers that a total would have been made of."""
    values = answers[:: -(-len(answers) // _MOST_ROWS)].copy()
    for at, each in enumerate(coded):
        if each.kind != "continuous":
            points = np.append(each.points, np.nan)
            values[:, at] = points[np.nan_to_num(values[:, at], nan=-1).astype(int)]
    return values


def _links(values: Floats, only_last: bool = False) -> Iterator[tuple[int, Ints]]:
    """Each column that is a function of one other, or of a signed sum of others, and those."""
    rows, columns = values.shape
    complete = ~np.isnan(values).any(axis=1)
    fitted = values[complete] if complete.sum() >= columns + 15 else values
    scores = standard_scores(fitted, np.ones(len(fitted)))
    correlations = scores.T @ scores / len(scores)
    ridge = 1e-4 if len(scores) >= columns + 15 else 0.1
    precision = np.linalg.inv(correlations + ridge * np.eye(columns))
    unexplained = 1 / np.diag(precision) * len(scores) / max(len(scores) - columns, 15)
    spread = np.array([np.nanstd(x) if np.isfinite(x).any() else 0 for x in fitted.T])
    closest = np.abs(correlations - np.diag(np.diag(correlations)))
    for at in [columns - 1] if only_last else np.flatnonzero(spread > 0):
        tries = [closest[at].argmax()[None]] * bool(closest[at].max() > 0.5 or only_last)
        slopes = np.divide(-precision[at], spread, np.zeros(columns), where=spread > 0)
        slopes[at] = 0
        others = np.delete(np.arange(columns), at)
        ranked = np.argsort(-np.abs(slopes))
        sizes = np.abs(slopes[ranked])
        # The parts of a sum have equal slopes, so their list ends where the slopes fall most.
        falls = np.argsort(sizes[1:] - sizes[:-1])[:2] + 1
        if unexplained[at] < 0.4 or only_last:
            tries += [*(ranked[:end] for end in falls if end > 1), others]
        for parts in tries:
            signs = np.sign(slopes[parts])
            ways = [signs, np.ones(len(parts))] if len(parts) > 1 else [np.ones(1)]
            if any(
                _share_explained(values[:, at], values[:, parts] @ x)
                > (_SUM if len(parts) > 1 or only_last else _COPY)
                for x in ways
            ):
                yield int(at), np.sort(parts)
                break
        else:  # a score with weights of its own, such as a factor score
            parts = np.flatnonzero(np.abs(precision[at]) > 0.02 * precision[at, at])
            if unexplained[at] < 0.002 and len(np.unique(values[:, at])) > min(25, rows / 2):
                yield int(at), parts[parts != at]


def _share_explained(target: Floats, source: Floats) -> float:
    """By the source's steps of rank, with the error measured between neighbours in its order."""
    known = ~np.isnan(target + source)
    target = target[known]
    if len(target) < 2 * _TELLING or (target != np.median(target)).sum() < _TELLING:
        return 0.0
    return 1 - np.mean(np.diff(target[_order(source[known])]) ** 2) / (2 * target.var())


def _order(source: Floats) -> Ints:
    """With ties in a scrambled order, since a file may be sorted by the target."""
    return np.lexsort((np.arange(len(source)) * 0.6180339887 % 1, source.round(9)))
