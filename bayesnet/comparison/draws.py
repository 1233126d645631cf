"""The posterior draws that a finished comparison keeps."""

from typing import Any

from bayesnet.bayes.chains import Draws
from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.results import Comparison


def require_posterior(result: Comparison) -> None:
    if result.idata is None:
        raise InputError("This needs a posterior. Compare with ", Option("method", "both"), ".")


def kept_draws(result: Comparison, group: str) -> Draws:
    """The edge weights and thresholds in one group of a result's `idata`, if it has that group."""
    from bayesnet.bayes.idata import as_tree

    require_posterior(result)
    node: Any = as_tree(result.idata).children.get(group)
    if node is None:
        return {}
    weights = node["edge_weight"].values
    thresholds = node["thresholds"].values if "thresholds" in node else weights[..., :0]
    return {"edge_weight": weights, "thresholds": thresholds}
