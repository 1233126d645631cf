"""The labels of the posterior's dimensions."""

from bayesnet.families import family_of
from bayesnet.numerics.arrays import edge_ends
from bayesnet.survey.sample import Sample


def threshold_index(sample: Sample, model: str) -> list[tuple[int, int]]:
    """(item, cut counted from 1) for each threshold. A continuous item has none."""
    counts = family_of(model).categories(sample.categories)
    return [(j, cut) for j, count in enumerate(counts) for cut in range(1, count)]


def coordinates(sample: Sample, model: str) -> dict[str, list[str]]:
    names = sample.names
    return {
        "group": list(sample.group_labels),
        "item": names,
        "edge": [f"{names[j]} -- {names[k]}" for j, k in zip(*edge_ends(len(names)), strict=True)],
        "threshold": [f"{names[j]} | {cut}" for j, cut in threshold_index(sample, model)],
    }
