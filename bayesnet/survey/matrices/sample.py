"""The `Sample` of a correlation matrix: its items, and no rows."""

from dataclasses import fields
from pathlib import Path

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats
from bayesnet.options import EstimateCall
from bayesnet.survey.coding import focus
from bayesnet.survey.coding.table import Table
from bayesnet.survey.matrices.correlations import as_correlations
from bayesnet.survey.sample import Item, Note, Sample
from bayesnet.survey.text import listed

_APPLY = ("data", "n", "items", "reverse", "focus", "communities", "edges", "gamma")


def prepare_matrix(given: EstimateCall) -> tuple[Sample, Floats]:
    """With the (item, item) correlations of the chosen items, as they are keyed."""
    for field in fields(given):
        value = getattr(given, field.name)
        if field.name not in _APPLY and value is not field.default and str(value) != field.default:
            raise InputError(
                Option(field.name), " applies to answers, and with ", Option("n"), " the data are "
                "a correlation matrix. Leave out one of the two.",
            )  # fmt: skip
    frame = as_correlations(given.data)
    table, none = Table(frame), np.empty(0, int)
    names = table.names if given.items is None else table.matching(given.items, "items")
    if len(names) < 2:
        raise InputError(f"A network needs at least two items, and there would be {len(names)}.")
    if given.n is not None and given.n <= len(names):
        raise InputError(
            Option("n", given.n), f" is too few people for the correlations of {len(names)} items. "
            "Give the number of respondents.",
        )  # fmt: skip
    shown = focus.focus_flags(table, given.focus, names)
    labels = focus.community_labels(table, given.communities, names, shown)
    read = f"Read the correlations of {len(frame):,} items: {listed(table.names, 30)}."
    sample = Sample(
        items=tuple(
            Item(name, "continuous", (), table.codebook.wording.get(name), label)
            for name, label in zip(names, labels, strict=True)
        ),
        answers=np.empty((0, len(names))),
        group=none,
        group_labels=("all",),
        focus=shown,
        tested=focus.tested_flags(table, given.edges, names, shown),
        unit=none,
        unit_stratum=none,
        notes=tuple(Note("read", text) for text in (read, *table.codebook.notes)),
        source=Path(table.codebook.source) if table.codebook.source else None,
        from_matrix=True,
    )
    sample = focus.keyed(sample, table, given.reverse)
    return sample, frame.loc[names, names].to_numpy() * sample.key_signs
