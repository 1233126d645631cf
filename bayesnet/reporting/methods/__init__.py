"""The methods section of a paper, from what was really done, and its references."""

from collections.abc import Iterator

from bayesnet.options import FigureOptions
from bayesnet.phrases import joined
from bayesnet.reporting.look import DEFAULT
from bayesnet.reporting.methods import bayesian, careless, checks, data, measures, networks, tests
from bayesnet.reporting.methods.works import references
from bayesnet.reporting.terms import one_line
from bayesnet.results import Comparison, Network, Overview, Posterior, Result

__all__ = ["methods", "references"]

_FOR_THE_AUTHOR = (
    "[To add, as the reporting standards of Burger et al. (2023) ask: how the sample was "
    "collected, and why these items were chosen.]"
)
_PACKAGES = {
    "python": "Python", "numpy": "NumPy", "scipy": "SciPy", "numba": "Numba", "pymc": "PyMC",
    "arviz": "ArviZ", "networkx": "NetworkX",
}  # fmt: skip


def methods(result: Result | Overview, look: FigureOptions = DEFAULT) -> list[str]:
    """Paragraphs ready to paste. `look` is that of the figures that go with them."""
    if isinstance(result, Overview):
        return [_FOR_THE_AUTHOR, *_of_overview(result, look)]
    paragraphs = (" ".join(filter(None, sentences)) for sentences in _topics(result, look))
    return [_FOR_THE_AUTHOR, *filter(None, paragraphs)]


def _topics(result: Result, look: FigureOptions) -> Iterator[list[str]]:
    """Each paragraph's sentences. Every comparison has the same topics, though some are empty."""
    yield [*data.respondents(result), *data.missing(result)]
    yield [*data.items(result), *data.design(result)]
    if isinstance(result, Comparison):
        yield networks.lasso(result)
        yield [*tests.contrasts(result), *tests.resampling(result)]
        yield [*measures.heterogeneity(result), *measures.measures(result)]
        yield bayesian.of_comparison(result)
        yield careless.allowance(result)
    elif isinstance(result, Posterior):
        yield bayesian.of_one_network(result)
        yield networks.lasso(result)
    else:
        yield networks.lasso(result)
    yield [*networks.centrality(result), *networks.communities(result)]
    yield checks.checks(result)
    yield [networks.figures(result, look), _software(result)]


def _software(result: Result) -> str:
    named = (f"{_PACKAGES.get(name, name)} {version}" for name, version in result.versions.items())
    is_random = not isinstance(result, Network)
    return f"We used {joined(named)}{f', with random seed {result.settings.seed}' * is_random}."


def _of_overview(overview: Overview, look: FigureOptions) -> Iterator[str]:
    """Topic by topic: what all its comparisons share, then what is each one's own."""
    splits = list(map(one_line, overview.comparisons))
    yield (
        f"We compared networks by {joined(splits)}. Each of these is a separate analysis, and "
        "nothing was corrected across them."
    )
    for topic in zip(*(_topics(x, look) for x in overview.comparisons.values()), strict=True):
        shared = [text for text in topic[0] if text and all(text in other for other in topic)]
        own = (" ".join(x for x in sentences if x and x not in shared) for sentences in topic)
        each = [f"By {split}: {text}" for split, text in zip(splits, own, strict=True) if text]
        if shared or each:
            yield " ".join([*shared, *each])
