"""Attentive answers and yea-saying among yes/no items, which have no extremes."""

from collections.abc import Iterable

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.families.ising.rows import fitted_log_likelihood
from bayesnet.families.styles import Attention, Styles, are_unequal
from bayesnet.measures.contrasts import completed
from bayesnet.numerics.arrays import Floats, Ints, to_edges
from bayesnet.numerics.weighted import endorsement_rates, kish_scaled

_TILTS, _MOST_VARIANCE = 3, 2.0


class IsingStyles(Styles):
    habits = "yea-saying"

    def log_likelihood(
        self, codes: Floats, categories: Ints, weights: Floats, extremity: Floats
    ) -> Floats:
        return fitted_log_likelihood(codes, weights)[:, None]

    def equally_agreeable(self, fits: list[Fit], groups: list[Attention]) -> list[Fit] | None:
        """A shift in a person's log odds, of variance v, adds v to every coupling.

        Weighting rows by ``exp(-v t**2 / 2)``, for t endorsements beyond the mean, undoes that.
        """
        sample, totals, readers, precisions = self.sample, [], [], []
        for g, group in enumerate(groups):
            answers = sample.answers[sample.rows(g)]
            weights = kish_scaled(sample.group_weights(g)) * group.attentive
            centred = np.nan_to_num(answers - endorsement_rates(answers, weights))
            totals.append(centred.sum(axis=1))
            # What the squared total says beyond the answers themselves measures v.
            design, root = np.column_stack([np.ones(len(centred)), centred]), np.sqrt(weights)
            half = totals[-1] ** 2 / 2
            rest = half - design @ np.linalg.lstsq(design * root[:, None], half * root)[0]
            readers.append(to_edges((centred.T * weights * rest) @ centred))
            precisions.append(weights @ rest**2 + 1e-9)
        reader = np.sum(readers, axis=0) / np.sum(precisions)

        def levels_of(fits: Iterable[Fit]) -> Floats:
            return completed(sample, np.array([fit.debiased for fit in fits])) @ reader

        levels = levels_of(fits)
        if not are_unequal(levels, np.array(precisions)):
            return None
        variances = np.zeros(len(fits))
        for _ in range(_TILTS):
            variances += levels
            variances = np.minimum(variances - variances.min(), _MOST_VARIANCE)
            factors = [
                group.attentive * np.exp(-variance * total**2 / 2)
                for group, variance, total in zip(groups, variances, totals, strict=True)
            ]
            levels = levels_of(map(self.refit, range(len(fits)), fits, factors))
        return self.among_kept(fits, factors)
