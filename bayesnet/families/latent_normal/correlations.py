"""The correlations that a latent-normal network is estimated from."""

from bayesnet.families.correlations import Correlations
from bayesnet.families.estimator import Fit, row_data
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator
from bayesnet.numerics.arrays import Floats, to_edges


class LatentCorrelations(Correlations):
    estimator: LatentEstimator

    def of_rows(self, group: int, weights: Floats) -> Floats:
        answers, _, covariates = row_data(self.sample, self.sample.rows(group))
        return to_edges(self.estimator.correlate(answers, weights, covariates)[0])

    def of_fit(self, group: int, fit: Fit) -> Floats:
        assert fit.correlations is not None
        return to_edges(fit.correlations)
