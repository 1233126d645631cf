"""How do the networks compare as wholes?"""

from bayesnet.measures.statistics import STATISTICS, Statistic
from bayesnet.reporting import communities, numbers, terms
from bayesnet.reporting.blocks import Block, paragraphs
from bayesnet.reporting.prose.telling import Telling


def blocks(told: Telling) -> list[Block]:
    rows = [STATISTICS[name] for name in told.comparison.tests.index if name in STATISTICS]
    return paragraphs(
        *(_measure(told, each) for each in rows if not each.is_distance),
        " ".join(communities.sentences(told.comparison.communities)),
    )


def _measure(told: Telling, statistic: Statistic) -> str:
    comparison = told.comparison
    test = comparison.tests.loc[statistic.name]
    outcome = {"differs": "differs", "fragile": "differs, but that is fragile"}
    text = f"{statistic.label} ({statistic.meaning.format(edges='edges')}) "
    text += outcome.get(test["verdict"], "is not shown to differ")
    text += f" ({told.p(test['p_value'])})." if comparison.null else "."
    if comparison.sampling and len(pairs := terms.group_pairs(comparison)) == 1:
        size = numbers.interval(test["post_mean"], test["post_low"], test["post_high"])
        text += f" For {' minus '.join(terms.sides(comparison, pairs[0]))} it is {size}."
    return text
