"""Records of format 2 as today's results. Those of format 1 pass through here too."""

from typing import Any

from bayesnet.comparison.effects import lasso_effects, posterior_effects
from bayesnet.comparison.measures import NO_SIZES, described
from bayesnet.storage import layout


def build(tag: str, fields: dict[str, Any]) -> Any:
    """Records inside `fields` are finished. A field whose default is right needs no line here."""
    if tag == "Comparison":
        fields = _with_effects(fields)
        fields["tests"] = described(fields["tests"])
        fields["contrasts"] = fields["contrasts"].assign(**NO_SIZES)
    return layout.build(tag, fields)


def _with_effects(fields: dict[str, Any]) -> dict[str, Any]:
    """Verdicts stay as they were saved, since they may have been published."""
    if (idata := fields["idata"]) is None:
        return lasso_effects(fields, fields["settings"])
    sparse, wide = (idata[fit]["edge_weight"].to_numpy() for fit in ("posterior", "wide_posterior"))
    return posterior_effects(fields, fields["sample"], fields["settings"], sparse, wide)
