"""bayesnet with PyMC and ArviZ: diagnostics, predicted answers and cross-validation.

The survey is simulated, with two edges that differ between the groups.

    python examples/for_modellers.py [FOLDER]
"""

import argparse
import tempfile
from pathlib import Path

import arviz as az
import matplotlib.pyplot as plt
import pandas as pd
import pymc as pm

import bayesnet as bn

PRIORS = {
    "one shared network": bn.Priors(differs_rate=0),
    "differences allowed": bn.Priors(),
    "independent networks": bn.Priors("independent"),
}


def diagnose(result: bn.Comparison, folder: Path) -> None:
    print(az.summary(result.idata, var_names=["differs_rate", "own_sd", "shared_sd"]))
    print("Largest R-hat of an edge:", float(az.rhat(result.idata)["edge_weight"].max()))
    az.plot_trace(result.idata, var_names=["differs_rate", "own_sd"])
    plt.savefig(folder / "trace.png")
    plt.close()


def predict(data: pd.DataFrame, result: bn.Comparison) -> pd.DataFrame:
    """Each item's mean answer, as seen and as predicted. Categories are coded from 0."""
    with bn.bayes.build_model(data, "group", items="q*"):
        # A prior draw that is not a positive definite network has no answers, with a warning.
        prior = pm.sample_prior_predictive(100, random_seed=1)
        thinned = result.idata.sel(draw=slice(None, None, 20))
        posterior = pm.sample_posterior_predictive(thinned, random_seed=1, progressbar=False)
    answers = {
        "observed": posterior["observed_data"]["answers"],
        "posterior": posterior["posterior_predictive"]["answers"].mean(("chain", "draw")),
        "prior": prior["prior_predictive"]["answers"].mean(("chain", "draw")),
    }
    return pd.DataFrame(
        {name: each.mean("respondent").to_series() for name, each in answers.items()}
    )


def main(folder: Path, draws: int | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    data, _ = bn.simulate(
        [400, 400], items=4, categories=[5, 5, 4, 0], differences=2, difference=0.45,
        missing_rate=0.03, rng=1,
    )  # fmt: skip
    results = {
        name: bn.compare(
            data, "group", items="q*", method="bayes", priors=priors, draws=draws, rng=1
        ).with_log_likelihood()
        for name, priors in PRIORS.items()
    }
    result = results["differences allowed"]
    print("All data below are simulated.\n\n1. Did the chains converge?\n")
    diagnose(result, folder)
    print("\n2. What answers does the model expect?\n")
    print(means := predict(data, result))
    print("\n3. Which prior best predicts a respondent who was left out?\n")
    print(az.loo(result.idata))
    print(ranking := az.compare({name: each.idata for name, each in results.items()}))
    print(f"\nThe trace plot is in {folder}.")
    return means, ranking


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    folder = parser.parse_args().folder or Path(tempfile.mkdtemp())
    folder.mkdir(parents=True, exist_ok=True)
    main(folder)
