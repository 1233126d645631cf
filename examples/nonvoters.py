"""Do strong Democrats and strong Republicans connect civic values and trust differently?

The data are a 2020 poll by Ipsos for FiveThirtyEight, published under CC BY 4.0 as
non-voters/nonvoters_data.csv in https://github.com/fivethirtyeight/data.

    python examples/nonvoters.py PATH_OR_URL [FOLDER]
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

import bayesnet as bn

CREDIT = "Data: Ipsos for FiveThirtyEight, 2020 (CC BY 4.0)."
CIVIC = [
    "voting", "jury service", "following politics", "flying the flag", "the census",
    "the Pledge", "the military", "respecting others", "belief in God", "protesting",
]  # fmt: skip
TRUSTED = [
    "the presidency", "Congress", "the Supreme Court", "the CDC", "election officials",
    "intelligence agencies", "the news media", "the police", "the Postal Service",
]  # fmt: skip


def read_poll(source: str) -> pd.DataFrame:
    poll = pd.read_csv(source).filter(regex="^(Q2_|Q8_|Q3[012]$|weight)").copy()
    # Q30 asks for the party; Q31 asks Republicans, and Q32 Democrats, how strongly.
    poll["partisan"] = None
    poll.loc[(poll["Q30"] == 2) & (poll["Q32"] == 1), "partisan"] = "Strong Democrat"
    poll.loc[(poll["Q30"] == 1) & (poll["Q31"] == 1), "partisan"] = "Strong Republican"
    civic = {f"Q2_{n}": f"Importance to being a good American: {x}" for n, x in enumerate(CIVIC, 1)}
    trust = {f"Q8_{n}": f"Trust in {x}" for n, x in enumerate(TRUSTED, 1)}
    poll.attrs["wording"] = civic | trust
    return poll


def main(source: str, folder: Path) -> None:
    result = bn.compare(
        read_poll(source),
        by="partisan",
        items=["Q2_*", "Q8_*"],
        missing=[-1],
        levels=[4, 3, 2, 1],  # 1 is "very important" and "a lot"
        weights="weight",
        communities={"civic values": "Q2_*", "trust": "Q8_*"},
        rng=1,
    )
    print(CREDIT, result, sep="\n\n")
    result.report(folder / "nonvoters.html")
    result.to_csv(folder / "nonvoters")
    print(f"\nThe report and tables are in {folder}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", help="the path or URL of nonvoters_data.csv")
    parser.add_argument("folder", nargs="?", help="for the output (default: a temporary folder)")
    arguments = parser.parse_args()
    output = Path(arguments.folder or tempfile.mkdtemp(prefix="bayesnet-"))
    output.mkdir(parents=True, exist_ok=True)
    main(arguments.source, output)
