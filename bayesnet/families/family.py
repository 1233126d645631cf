"""What the engines, checks and reports ask of a model."""

from abc import ABC, abstractmethod

import numpy as np

from bayesnet.families.correlations import Correlations
from bayesnet.families.estimator import Estimator, Fit
from bayesnet.families.posterior.model import PosteriorModel
from bayesnet.families.predictive import Predictive
from bayesnet.families.scheme import NullScheme
from bayesnet.families.simulator import Simulator
from bayesnet.families.styles import Styles
from bayesnet.measures.contrasts import completed
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.parallel import Running
from bayesnet.survey.sample import Sample


class Family(ABC):
    """A model of the answers.

    Attributes
    ----------
    model : str
        Its name in `Settings` and in saved files.
    unit : float
        What a partial correlation of 1 is worth in its edge weights. Defaults scale with it.
    gamma : float
        The default weight on sparsity in the EBIC.
    restricted : bool
        Whether only positive definite networks exist.
    unit_name, description, threshold_title, threshold_axis : str
        Words for the printed answer and the figures.
    estimation : str
        A phrase for the methods paragraph, in which ``{rule}`` is filled in.
    criterion_source, missing_answers : str
        For it too: whose EBIC this is, and a sentence on what is done about missing answers.
    """

    model: str
    unit: float
    gamma: float
    restricted: bool
    unit_name: str
    description: str
    estimation: str
    criterion_source: str
    missing_answers: str
    threshold_title: str
    threshold_axis: str
    simulator: Simulator
    styles: type[Styles]
    correlations: type[Correlations]
    predictive: type[Predictive]
    posterior_type: type[PosteriorModel]

    @abstractmethod
    def suits(self, kinds: set[str], correlation: str) -> bool:
        """Whether it is the model for items of these kinds."""

    def categories(self, counts: Ints) -> Ints:
        """The items' numbers of categories as the model sees them; 0 is continuous."""
        return counts

    def modelled(self, sample: Sample) -> Sample:
        """With the answers as the likelihood sees them."""
        return sample

    def posterior(self, sample: Sample) -> PosteriorModel:
        return self.posterior_type(self.modelled(sample), self.categories(sample.categories))

    def pooled_network(self, sample: Sample, estimator: Estimator, fits: list[Fit]) -> Floats:
        """(edge,): what the groups share, to which their answer levels add nothing."""
        edges = completed(sample, np.array([fit.edges for fit in fits]))
        return np.average(edges, axis=0, weights=[fit.effective_n for fit in fits])

    @abstractmethod
    def estimator(self, categories: Ints, gamma: float, rule: str = "and") -> Estimator: ...

    @abstractmethod
    def null_scheme(
        self, sample: Sample, estimator: Estimator, observed: list[Fit], rng: np.random.Generator,
        running: Running,
    ) -> NullScheme:  # fmt: skip
        """Resamples with one network for all groups, in which each keeps its answer levels."""
