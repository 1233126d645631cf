"""From the groups' values, observed and resampled, to a contrast and its null distribution."""

from functools import cached_property

import numpy as np

from bayesnet.measures.contrasts import contrasted, contrasts_of, unknown_contrasts
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.resampling.pvalues import pieces
from bayesnet.resampling.rest import Rest
from bayesnet.survey.sample import Sample

_NUMBERS_AT_ONCE = 4_000_000


class Contrasted:
    """Of (group, ...) `observed` values and their (resample, group, ...) `resamples`.

    Quantities that are adjusted together need the same `seed`. `unknown` flags the observed values
    that only stand in for those that a group cannot estimate.

    Attributes
    ----------
    null : (resample, contrast, ...)
    blank : (contrast, ...)
        The contrasts that cannot be estimated. They are 0 throughout, and so never found.
    """

    def __init__(
        self, sample: Sample, observed: Floats, resamples: Floats, seed: int,
        unknown: Flags | bool = False,
    ) -> None:  # fmt: skip
        self._sample, self._precision = sample, resamples.dtype
        unknown = np.broadcast_to(unknown, observed.shape)
        self.blank = unknown_contrasts(sample, unknown)
        self.null = np.empty((len(resamples), *self.blank.shape), resamples.dtype)
        at_once, total = max(_NUMBERS_AT_ONCE // max(observed.size, 1), 1), np.zeros(observed.shape)
        for start in range(0, len(resamples), at_once):
            part = self._defined(resamples[start : start + at_once], 1)
            self.null[start : start + at_once] = contrasted(sample, part, 1)
            if sample.contrast == "scores":
                total += part.sum(axis=0, dtype=float)
        if sample.contrast == "scores":
            # What sizes and answer levels do to the groups' values may go with the scores too.
            bias = total / len(resamples)
            left = (self._defined(observed.astype(self._precision), 0) - bias).reshape(
                len(bias), -1
            )
            slopes = _reordered(sample, left, ~unknown.reshape(left.shape), len(resamples), seed)
            self.null[:] = contrasted(sample, bias) + slopes.reshape(self.null.shape)
        self.null[:, self.blank] = 0

    def of(self, values: Floats) -> Floats:
        """(group, ...) to (contrast, ...), rounded as the resamples were, so that ties hold."""
        values = self._defined(values.astype(self._precision), 0)
        return np.where(self.blank, 0, contrasted(self._sample, values)).astype(float)

    def tested(self, values: Floats) -> Floats:
        """As `of`, but of a group's difference from the rest only what is its own."""
        if self._sample.contrast != "rest":
            return self.of(values)
        return Rest(self._sample).own(self.of(values), *self._moments)

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        mean = self.null.mean(axis=0, dtype=float)
        squares = sum(((part - mean) ** 2).sum(axis=0) for part in pieces(self.null))
        return mean, np.sqrt(squares / len(self.null))

    def _defined(self, values: Floats, axis: int) -> Floats:
        """One group's undefined value must not spoil a sum of many. It counts as their mean."""
        if self._sample.contrast == "pairs" or not (undefined := np.isnan(values)).any():
            return values
        values = np.where(undefined, 0, values)
        counts = np.maximum((~undefined).sum(axis, keepdims=True), 1).astype(values.dtype)
        return values + undefined * values.sum(axis, keepdims=True) / counts


def _reordered(sample: Sample, values: Floats, known: Flags, count: int, seed: int) -> Floats:
    """(resample, quantity): the line's change when the scores are dealt to the groups at random.

    Each is studentised by its sandwich error, and multiplied by the observed one. That is exact if
    groups are exchangeable, and stays near its level if their scatter varies with the score
    (DiCiccio and Romano, 2017).
    """
    scores = np.array(sample.scores) - np.mean(sample.scores)
    scores /= contrasts_of(sample)[0].span
    dealt = np.random.default_rng([seed, 2]).permuted(np.tile(scores, (count, 1)), axis=1)
    dealt = np.vstack([scores, dealt])
    shares = np.array(sample.shares)[:, None] * known
    shares /= np.maximum(shares.sum(axis=0), 1e-300)
    pulls = shares * (values - (shares * values).sum(axis=0))
    means, squares = dealt @ shares, pulls**2
    variances = dealt**2 @ squares - 2 * means * (dealt @ squares) + means**2 * squares.sum(axis=0)
    errors = np.sqrt(np.maximum(variances, 0))
    spread = np.maximum(scores**2 @ shares - means[0] ** 2, 1e-12)
    return dealt[1:] @ pulls / (errors[1:] + 1e-15) * errors[0] / spread
