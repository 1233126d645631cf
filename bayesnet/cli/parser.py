"""The commands and their options. An option left out keeps the Python function's default."""

import argparse
from typing import Any

from bayesnet import __version__

CHECKS = ("stability", "fit", "priors", "predictability", "power")
_FILE = "a CSV, TSV, Excel, Parquet, SPSS or Stata file"
_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}
_EPILOG = """\
examples:
  bayesnet demo --report demo.html
  bayesnet inspect poll.sav
  bayesnet compare poll.sav --by ideology --groups "very conservative" "very liberal" \\
      --items "Q11*" "Q12*" --report report.html

exit codes: 0 done; 1 failed; 2 a mistake in the command or the data;
3 done, but the posterior did not converge; 130 interrupted"""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bayesnet",
        description="Do two groups' attitudes hang together differently, and where?",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"bayesnet {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str, file: str | None = _FILE) -> argparse.ArgumentParser:
        description = f"{purpose[0].upper()}{purpose[1:]}."
        each = commands.add_parser(name, help=purpose, description=description, allow_abbrev=False)
        if file:
            each.add_argument("file", metavar="FILE", help=file)
            each.usage = "%(prog)s FILE " + "--by COLUMN " * (name in ("compare", "overview"))
            each.usage += "[options]"
        return each

    compare = command("compare", "compare groups' networks by permutation test and by posterior")
    add = compare.add_argument_group("groups").add_argument
    add("--by", required=True, metavar="COLUMN", help="the column that holds the groups")
    kinds = "labels, codes, ranges (18-29, 65+) or pools (liberal=1,2); default: every value"
    add("--groups", **_SEVERAL, metavar="GROUP", help=kinds)
    _analysis(compare, groups=True)
    _results(compare)

    overview = command("overview", "one comparison for each grouping column, in one table")
    add = overview.add_argument_group("groups").add_argument
    add("--by", **_SEVERAL, required=True, metavar="COLUMN", help="the grouping columns")
    add("--groups", **_SEVERAL, metavar="COLUMN=A,B", help="a column's groups, as in age=18-29,65+")
    _analysis(overview, groups=True)
    overview.add_argument_group("output").add_argument("--csv", metavar="FILE", help="the table")

    estimate = command("estimate", "one lasso network from all rows")
    _analysis(estimate, groups=False)
    add = estimate.add_argument_group("output").add_argument
    add("--csv", metavar="FILE", help="the matrix of edge weights")
    add("--graphml", metavar="FILE", help="the network, for Gephi or igraph")
    add("--figure", metavar="FILE", help="the network as .png, .svg or .pdf")

    inspect = command("inspect", "show each column's type, order and missing answers, and groups")
    _answers(inspect, focus=False)
    _reading(inspect)
    inspect.add_argument("--csv", metavar="FILE", help="write the table of columns, uncut")

    report = command("report", "render a saved result without recomputing", "written by --save")
    add = report.add_argument_group("output").add_argument
    add("--report", "-o", metavar="FILE", help="the HTML report (default: FILE with .html)")
    _exports(add)

    demo = command("demo", "run a comparison on a simulated poll whose truth is known", None)
    _method(demo, full=False)
    _running(demo)
    _results(demo)("--data", metavar="FILE", help="the simulated poll itself, as .csv or .xlsx")
    return parser


def _analysis(parser: argparse.ArgumentParser, groups: bool) -> None:
    _answers(parser, focus=True)
    add = parser.add_argument_group("design").add_argument
    add("--weights", metavar="COLUMN", help="survey weights")
    add("--cluster", metavar="COLUMN", help="sampling clusters")
    add("--strata", metavar="COLUMN", help="sampling strata")
    add("--covariates", **_SEVERAL, metavar="COLUMN", help="columns to hold fixed")
    add("--communities", **_SEVERAL, metavar="SET", help='sets of items: "Q11*" or "duty=Q11*"')
    if groups:
        add("--pair-by", metavar="COLUMN", help="the id that matches a person across groups")
        add("--edges", **_SEVERAL, metavar="A,B", help="test only these edges, named in advance")
    add = parser.add_argument_group("networks").add_argument
    add("--correlation", choices=["auto", "pearson"], help="default: auto, by the items' types")
    add("--gamma", type=float, help="EBIC's penalty (default: 0.5; 0.25 for yes/no items)")
    add("--rule", choices=["and", "or"], help="how yes/no regressions join (default: and)")
    if groups:
        _method(parser, full=True)
        _running(parser)
    _reading(parser)


def _answers(parser: argparse.ArgumentParser, focus: bool) -> None:
    add = parser.add_argument_group("answers").add_argument
    add("--items", **_SEVERAL, metavar="ITEM", help='column names, or patterns in quotes: "Q11*"')
    if focus:
        add("--focus", **_SEVERAL, metavar="ITEM", help="use all items, but show only these")
    add("--missing", **_SEVERAL, metavar="CODE", help='no-answer codes: -1 -98, or "Q2*=8,9"')
    add("--levels", **_SEVERAL, metavar="ANSWER", help='low to high: low mid high, or "Q1=a,b,c"')
    add("--types", **_SEVERAL, metavar="TYPE", help="binary, ordinal, continuous, or ITEM=TYPE")


def _method(parser: argparse.ArgumentParser, full: bool) -> None:
    add = parser.add_argument_group("tests and posterior").add_argument
    add("--method", choices=["both", "permutation", "bayes"], help="default: both")
    add("--permutations", type=int, metavar="N", help="default: 1000")
    add("--draws", type=int, metavar="N", help="posterior draws a chain (default: to convergence)")
    add("--chains", type=int, metavar="N", help="default: 4")
    if not full:
        return
    add("--scheme", choices=["aligned", "plain"], help="default: aligned; plain shuffles labels")
    add("--adjust", choices=["fdr", "holm", "bh"], help="multiplicity correction (default: fdr)")
    add("--priors", **_SEVERAL, metavar="PRIOR", help="shared or independent, and NAME=NUMBER")
    add("--alpha", type=float, help="false-discovery rate of both engines (default: 0.05)")
    add("--rope", type=float, help="a negligible difference (default: 0.05; 0.2 log odds)")
    add("--ci-prob", type=float, metavar="P", help="intervals' probability (default: 0.95)")


def _running(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("running").add_argument
    add("--rng", type=int, metavar="SEED", help="a seed, for the same numbers every time")
    add("--n-jobs", type=int, metavar="N", help="cores to use (default: all)")
    add("--progress", action=argparse.BooleanOptionalAction, help="default: on in a terminal")


def _reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--sheet", metavar="NAME", help="the Excel sheet")
    add("--encoding", metavar="NAME", help="for text that is neither Unicode nor Windows-1252")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")


def _results(parser: argparse.ArgumentParser) -> Any:
    add = parser.add_argument_group("output").add_argument
    add("--checks", **_SEVERAL, choices=CHECKS, metavar="CHECK", help=f"any of {', '.join(CHECKS)}")
    add("--report", metavar="FILE", help="one offline HTML file")
    add("--save", metavar="FILE", help="the whole result, as netCDF (.nc)")
    _exports(add)
    return add


def _exports(add: Any) -> None:
    add("--csv", metavar="FOLDER", help="a CSV file for each table")
    add("--excel", metavar="FILE", help="a workbook with a sheet for each table")
    add("--graphml", metavar="FILE", help="the networks, for Gephi or igraph")
    add("--figure", metavar="FILE", help="the networks side by side, as .png, .svg or .pdf")
