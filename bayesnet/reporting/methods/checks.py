"""The checks that were run, with what they found, and those that a reviewer will miss."""

from bayesnet.results import Comparison, Result

_HOW = {
    "stability": "The lasso networks' accuracy was assessed by a bootstrap of the design, and "
    "their stability by dropping cases, summed up as the correlation-stability (CS) coefficient "
    "(Epskamp et al., 2018).",
    "fit": "Model fit was checked against posterior predictive replicates (Gelman et al., 1996).",
    "priors": "The model was refitted with a tighter and with a wider prior.",
    "predictability": "We estimated how much of each item the others explain (Haslbeck & Waldorp, "
    "2018).",
    "power": "Power was estimated by simulating studies like this one.",
}


def checks(result: Result) -> list[str]:
    run = {check.kind: check for check in result.checks} if isinstance(result, Comparison) else {}
    sentences = [text for check in run.values() for text in (_HOW[check.kind], check.summary)]
    wanted = {"stability": "the lasso networks' accuracy and stability under resampling"}
    if isinstance(result, Comparison):
        wanted["fit"] = "the model's fit"
    if lacking := [what for kind, what in wanted.items() if kind not in run]:
        sentences.append(f"This analysis did not assess {', or '.join(lacking)}.")
    return sentences
