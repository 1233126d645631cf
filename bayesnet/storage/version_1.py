"""Records of format 1 as those of format 2, which `version_2` then finishes."""

import re
from typing import Any

from bayesnet.bayes.priors import Beta, LogNormal, NotSaved, Priors
from bayesnet.checks.kinds import CHECKS
from bayesnet.comparison.tables import set_tables, with_contrast_verdicts, with_test_verdicts
from bayesnet.results import Census
from bayesnet.storage import version_2

_NUMBER = r"-?(?:inf|[\d.]+(?:e[+-]\d+)?)"


def build(tag: str, fields: dict[str, Any]) -> Any:
    match tag:
        case "network":  # It is finished below, where its sample and settings are known.
            return {x: fields[x] for x in fields if x not in ("model", "items", "gamma")}
        case "check":
            if "freedom" in fields["details"]:
                fields["details"]["degrees_of_freedom"] = fields["details"].pop("freedom")
            return version_2.build(CHECKS[fields.pop("kind")].__name__, fields)
        case "null":
            fields["statistics"] = {x: fields.pop(x) for x in ("structure", "global_strength")}
        case "settings":
            fields["correlation"] = "pearson" if fields["model"] == "pearson" else "auto"
            fields["pairwise"] = True
            fields["robustness"] = False
        case "comparison":
            sample, sampling = fields["sample"], fields["sampling"]
            fields |= {
                "census": Census.of(sample),
                "priors": sampling and priors_from(sampling.priors),
            }
            tests = fields["tests"].assign(prob_differs=float("nan"))
            fields["tests"] = with_test_verdicts(tests, fields["settings"].alpha)
            alpha = fields["settings"].alpha
            fields["contrasts"] = with_contrast_verdicts(fields["contrasts"], alpha)
            fields |= {name: fields[name].assign(reason="") for name in ("edges", "nodes")}
            fields |= set_tables(fields["edges"], [])
            shared = {name: fields[name] for name in ("census", "settings", "versions")}
            shared["sample"] = sample.without_rows()
            fields["networks"] = {
                label: version_2.build("Network", shared | network)
                for label, network in fields["networks"].items()
            }
    return version_2.build(tag.capitalize(), fields)


def priors_from(description: str) -> Priors | None:
    """Format 1 kept only the words, with numbers to six digits. None for a user's own posterior."""
    pattern = r"(shared|independent)\S* spike-and-slab priors \((.*)\)"
    if not (stated := re.fullmatch(pattern, description)):
        return None
    values: dict[str, Any] = {"structure": stated[1]}
    if stated[1] == "shared":  # The first files have no shared_df, and their slab was normal.
        values["shared_df"] = float("inf")
    for name, text in re.findall(r"(\w+_(?:rate|sd|mean|df)) ([^;]+)", stated[2]):
        numbers = [float(number) for number in re.findall(_NUMBER, text)]
        kind: Any = Beta if text.startswith("Beta") else LogNormal if len(numbers) == 2 else float
        values[name] = kind(*numbers) if numbers else NotSaved(text)
    return Priors(**values)
