"""Do conservatives and liberals think about businesses differently? A study from start to finish.

The poll is simulated: nobody was asked anything, and the true networks are known.

    python examples/simulated_study.py [FOLDER]
"""

import argparse
import tempfile
from pathlib import Path

import bayesnet as bn
from bayesnet.simulation import POLL_WORDING

ENDS = ["very conservative", "very liberal"]


def main(folder: Path) -> None:
    poll, truth = bn.simulated_poll()
    poll.attrs["wording"] = POLL_WORDING
    print(
        "All data below are simulated.\n\n1. What businesses should do, and how well they do it\n"
    )
    attitudes = bn.compare(
        poll,
        by="ideology",
        groups=ENDS,
        items=["Q11*", "Q12*"],
        communities={"importance": "Q11*", "performance": "Q12*"},
        rng=1,
    )
    print(attitudes)
    attitudes.report(folder / "attitudes.html")
    attitudes.save(folder / "attitudes.nc")
    attitudes.plot("difference").figure.savefig(folder / "difference.pdf", bbox_inches="tight")

    print("\n2. The planted differences, beside what was found\n")
    planted = attitudes.edges.merge(truth.differences)
    columns = ["item_a", "item_b", "true_difference", "post_low", "post_high", "verdict"]
    print(planted[columns].round(2).to_string(index=False))

    print("\n3. Each group's likeliest hubs\n")
    hubs = attitudes.hubs.sort_values(["group", "prob_hub"], ascending=[True, False])
    print(hubs.groupby("group").head(3).round(2).to_string(index=False))

    print("\n4. What people have done: yes/no items, so an Ising model\n")
    actions = bn.compare(poll, by="ideology", groups=ENDS, items="Q13*", rng=1)
    print(actions)
    actions.report(folder / "actions.html")

    print("\n5. The overview across ideology, gender and age\n")
    overview = bn.overview(
        poll,
        by=["ideology", "gender", "age"],
        groups={"ideology": ENDS, "age": ["18-29", "65+"]},
        items=["Q11*", "Q12*"],
        method="permutation",
        rng=1,
    )
    print(overview)
    overview.to_csv(folder / "overview.csv")
    print(f"\nThe reports, figure and table are in {folder}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", help="for the output (default: a temporary folder)")
    output = Path(parser.parse_args().folder or tempfile.mkdtemp(prefix="bayesnet-"))
    output.mkdir(parents=True, exist_ok=True)
    main(output)
