"""Write the files that stand for those which users hold in the present format.

Run it once for each new format. A file that exists is never replaced.
"""

import sys
from pathlib import Path

import numpy as np

import bayesnet as bn
from bayesnet.storage.layout import FORMAT_VERSION

if __name__ == "__main__":
    stem = str(Path(__file__).with_name(f"version_{FORMAT_VERSION}"))
    if Path(f"{stem}.nc").exists():
        sys.exit(f"{stem}.nc exists, and is not to be replaced.")
    data, _ = bn.simulate([200, 240], items=4, categories=3, differences=1, rng=1)
    data = data.rename(columns={"q1": "信頼", "q2": "=1+1"})
    # Too few draws to converge, which keeps the files small.
    short = dict(items=["信頼", "=1+1", "q3", "q4"], draws=40, chains=2, rng=1)
    priors = bn.Priors(own_sd=np.linspace(0.1, 0.2, 6))
    result = bn.compare(data, "group", **short, permutations=39, adjust="holm", priors=priors)
    checks = (
        result.stability(20),
        result.check_fit(),
        result.check_priors(),
        result.predictability(),
        result.power(simulations=20),
    )
    result.with_checks(*checks).save(f"{stem}.nc")
    bn.posterior(data, **short).save(f"{stem}_posterior.nc", answers=False)
    bn.overview(data, ["group"], **short, permutations=39).save(f"{stem}_overview.nc")
    waves, _ = bn.simulate([120] * 4, items=6, categories=3, shape="survey", rng=1)
    bn.compare(
        waves, "group", items="q*", contrast="trend", communities="auto", reverse="q1",
        statistics={"sum": lambda network: network.to_numpy().sum()},
        permutations=39, draws=20, chains=2, rng=1,
    ).save(f"{stem}_trend.nc")  # fmt: skip
