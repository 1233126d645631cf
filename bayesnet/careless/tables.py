"""Careless answers by group, and by row of the user's data."""

import numpy as np
import pandas as pd

from bayesnet.careless.mixture import fit_mixtures
from bayesnet.errors import InputError
from bayesnet.families.styles import Attention
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.parallel import Running
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

_KINDS = ["careless", "straight", "random"]


def group_table(sample: Sample, groups: list[Attention]) -> pd.DataFrame:
    """Shares of respondents, unweighted."""
    shares = [_chances(group).mean(axis=0) for group in groups]
    return pd.DataFrame(shares, pd.Index(sample.group_labels, name="group"), _KINDS)


def row_table(sample: Sample, settings: Settings) -> pd.DataFrame:
    """The mixture is fitted again, so that no result need keep anything on a respondent."""
    if sample.places is None:
        raise InputError("This result does not know the rows of its data. Compare again.")
    asked = sample.as_asked()
    groups = fit_mixtures(settings.family.styles(asked, settings.estimator(asked), Running(1)))
    chances = np.vstack([*map(_chances, groups), np.full(len(_KINDS), np.nan)])
    index = sample.index
    if index is None:
        index = pd.RangeIndex(len(sample.places), name="position")
    return pd.DataFrame(chances[sample.places], index, _KINDS)


def _chances(group: Attention) -> Floats:
    return np.column_stack([1 - group.attentive, group.straight, group.random])
