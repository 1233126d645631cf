"""Is trust in the political system organised differently by country, age and political interest?

The data are round 9 of the European Social Survey, as recoded in
https://github.com/atomashevic/belief-influence (data/data_clean.Rds) and saved as a CSV file.

    python examples/ess9.py PATH [FOLDER] [--by Country Age polintr]
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

import bayesnet as bn

ITEMS = [
    "PeopleAllow", "PeopleInfluence", "Parliament", "Legal", "Police", "Politicians", "Parties",
    "Economy", "Government", "Democracy", "Education", "Health", "FairChance", "CitInterest",
    "Transparent",
]  # fmt: skip
# Interest runs from 1, very interested, to 4, not at all.
CONTRASTS = {"Country": "rest", "Age": "trend", "polintr": "trend"}


def main(source: Path, folder: Path, splits: Sequence[str] = tuple(CONTRASTS)) -> None:
    survey = pd.read_csv(source)
    for by in splits:
        result = bn.compare(survey, by, items=ITEMS, contrast=CONTRASTS[by], rng=1)
        print(result, end="\n\n")
        result.report(folder / f"ess9-{by}.html")
        del result  # Its draws would otherwise stay in memory during the next comparison.
    print(f"The reports are in {folder}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path, help="the path of ess9.csv")
    parser.add_argument("folder", nargs="?", help="for the output (default: a temporary folder)")
    parser.add_argument("--by", nargs="+", choices=CONTRASTS, default=list(CONTRASTS))
    arguments = parser.parse_args()
    output = Path(arguments.folder or tempfile.mkdtemp(prefix="bayesnet-"))
    output.mkdir(parents=True, exist_ok=True)
    main(arguments.source, output, arguments.by)
