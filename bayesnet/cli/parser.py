"""The commands, with flags made from the declared options. One left out keeps Python's default."""

import argparse
from dataclasses import MISSING, Field, fields
from typing import Any, get_args

from bayesnet import __version__, options
from bayesnet.cli.outputs import OUTPUTS, WRITES
from bayesnet.cli.values import SYNTAXES, flag, flags_of
from bayesnet.declaring import choices, declaration

# Each check, and the method of a comparison that runs it.
CHECKS = {
    "stability": "stability", "fit": "check_fit", "priors": "check_priors",
    "predictability": "predictability", "power": "power",
}  # fmt: skip
# Each command's purpose, and the options of the function that it calls.
COMMANDS: dict[str, tuple[str, list[Any]]] = {
    "compare": (
        "compare groups' networks by permutation test and posterior",
        [options.CompareCall],
    ),
    "overview": ("one comparison for each grouping column, in one table", [options.OverviewCall]),
    "estimate": ("one lasso network from all rows", [options.EstimateCall]),
    "inspect": (
        "show how columns are read, and what the screen finds",
        [options.InspectCall],
    ),
    "report": ("render a saved result without recomputing", []),
    "demo": (
        "run a comparison on a simulated poll whose truth is known",
        [options.MethodOptions, options.RunOptions],
    ),
}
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
    for name, (purpose, declared) in COMMANDS.items():
        description = f"{purpose.capitalize()}."
        each = commands.add_parser(name, help=purpose, description=description, allow_abbrev=False)
        if name != "demo":
            each.usage = (
                f"%(prog)s FILE {'--by COLUMN ' * (name in ('compare', 'overview'))}[options]"
            )
            what = "A CSV, TSV, Excel, Parquet, SPSS or Stata file." if declared else "From --save."
            each.add_argument("file", metavar="FILE", help=what)
            declared = declared and [*declared, options.ReadingOptions]
        groups: dict[str, Any] = {}
        for kind in declared:
            # Required options come first. Each is listed under the title of its class.
            for field in sorted(flags_of(kind), key=lambda field: field.default is not MISSING):
                owner = next(x for x in kind.__mro__ if field.name in x.__annotations__)
                if (title := str(owner.__doc__).lower()) not in groups:
                    groups[title] = each.add_argument_group(title)
                groups[title].add_argument(flag(field.name), **_argument(field))
        _add_outputs(each.add_argument_group("output").add_argument, name)
    return parser


def _argument(field: Field[Any]) -> dict[str, Any]:
    kind, about = declaration(field)
    members = (kind, *get_args(kind))
    default = "" if field.default in (None, MISSING) else f" Default: {field.default}."
    text = about.help.replace("%", "%%") + default
    common = {"help": text, "required": field.default is MISSING}
    if kind in SYNTAXES:
        text += " " + SYNTAXES[kind].example
        return common | {"help": text, "nargs": "+", "action": "extend", "metavar": "WORD"}
    if bool in members:
        return common | {"action": argparse.BooleanOptionalAction}
    if choices(kind):
        return common | {"choices": choices(kind)}
    number = next((x for x in (int, float) if x in members), None)
    return common | {"type": number, "metavar": "N" if number else "NAME"}


def _add_outputs(add: Any, command: str) -> None:
    if command in ("compare", "demo"):
        text = f"Any of {', '.join(CHECKS)}."
        add("--checks", nargs="+", action="extend", choices=CHECKS, metavar="CHECK", help=text)
    if command == "report":
        add("--pair", nargs=2, metavar="GROUP", help="First compare these two groups on their own.")
    for name in WRITES[command]:
        short = ["-o"] * ((command, name) == ("report", "report"))
        add(flag(name), *short, metavar="PATH", help=OUTPUTS[name].help)
        if name == "save":
            add("--no-answers", action="store_true", help="Save nothing on any respondent.")
    if "positions" in WRITES[command]:
        text = "Which figure, and its options. As posterior, or forest groups=A,B top=10."
        add("--plot", nargs="+", action="extend", metavar="WORD", help=text)
    for field in fields(options.FigureOptions) if "figure" in WRITES[command] else ():
        add(flag(field.name), **_argument(field))
