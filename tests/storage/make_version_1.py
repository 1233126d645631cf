"""How version_1.nc was made, from simulated data.

That file stands for the ones that users hold, so it is never replaced. For a new format version,
run this with a new name: python tests/storage/make_version_1.py tests/storage/version_2.nc
"""

import sys
from pathlib import Path

import bayesnet as bn

if __name__ == "__main__":
    path = Path(sys.argv[1])
    if path.exists():
        sys.exit(f"{path} exists, and is not to be replaced.")
    data, _ = bn.simulate([200, 240], items=4, categories=3, differences=1, rng=1)
    data = data.rename(columns={"q1": "信頼", "q2": "=1+1"})
    items = ["信頼", "=1+1", "q3", "q4"]
    # Too few draws to converge, which keeps the file small.
    result = bn.compare(data, "group", items=items, permutations=39, draws=40, chains=2, rng=1)
    checks = (
        result.stability(20),
        result.check_fit(),
        result.check_priors(),
        result.predictability(),
        result.power(simulations=20),
    )
    result.with_checks(*checks).save(path)
