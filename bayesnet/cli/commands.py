"""Each command: check the outputs, call the public function, print, write."""

import textwrap
from argparse import Namespace
from collections.abc import Callable
from typing import Any

import pandas as pd

import bayesnet as bn
from bayesnet import survey
from bayesnet.cli import values
from bayesnet.cli.demo import DEMO_OPTIONS, NOTICE, truth_beside_findings
from bayesnet.cli.outputs import check_outputs, figure_writer, write_outputs
from bayesnet.errors import InputError
from bayesnet.records import ComparisonRecord
from bayesnet.storage import write_graphml, write_table
from bayesnet.survey.listing import inspection_text

DONE, UNCONVERGED = 0, 3
_AS_GIVEN = (
    "weights", "pair_by", "cluster", "strata", "method", "correlation", "gamma", "rule",
    "permutations", "scheme", "adjust", "draws", "chains", "alpha", "rope", "ci_prob", "rng",
    "n_jobs", "progress",
)  # fmt: skip
_PARSED: dict[str, Callable[[Any], Any]] = {
    "items": values.names,
    "focus": values.names,
    "covariates": values.names,
    "missing": values.per_item,
    "levels": values.per_item,
    "types": values.types,
    "groups": values.labelled_sets,
    "communities": values.labelled_sets,
    "edges": values.edges,
    "priors": values.priors,
}
_NEED_POSTERIOR = ("fit", "priors", "predictability")
_RUNNING = ("n_jobs", "progress")
_CHECK_METHODS = {"fit": "check_fit", "priors": "check_priors"}


def compare(arguments: Namespace) -> int:
    check_outputs(arguments, csv_is_folder=True)
    options = _options(arguments)
    result = bn.compare(_read(arguments), arguments.by, **options)
    _show(result)
    return _finish(result, arguments)


def demo(arguments: Namespace) -> int:
    from bayesnet.simulation import POLL_WORDING, simulated_poll

    check_outputs(arguments, csv_is_folder=True)
    data, truth = simulated_poll()
    write_outputs(arguments, data=lambda path: write_table(data, path))
    print(textwrap.fill(NOTICE, 100), end="\n\n", flush=True)
    survey.Codebook(wording=POLL_WORDING, notes=[NOTICE]).attach(data)
    result = bn.compare(data, **(DEMO_OPTIONS | _options(arguments)))
    print(_without_pointer(str(result)), truth_beside_findings(result, truth), sep="\n\n")
    return _finish(result, arguments)


def overview(arguments: Namespace) -> int:
    check_outputs(arguments, csv_is_folder=False)
    options = _options(arguments, groups=values.groups_by_column)
    result = bn.overview(_read(arguments), by=values.names(arguments.by), **options)
    _show(result, *result.comparisons.values())
    write_outputs(arguments, csv=result.to_csv)
    return max(map(_status, result.comparisons.values()))


def estimate(arguments: Namespace) -> int:
    check_outputs(arguments, csv_is_folder=False)
    options = _options(arguments)
    network = bn.estimate(_read(arguments), **options)
    _show(network)
    write_outputs(
        arguments,
        csv=lambda path: write_table(network.matrix.rename_axis("item"), path),
        graphml=lambda path: write_graphml(network, path),
        figure=figure_writer(network),
    )
    return DONE


def inspect(arguments: Namespace) -> int:
    check_outputs(arguments, csv_is_folder=False)
    options = _options(arguments)
    found = survey.inspect(_read(arguments), **options)
    print(inspection_text(found, values.as_flags))
    write_outputs(arguments, csv=lambda path: write_table(found.columns, path))
    return DONE


def report(arguments: Namespace) -> int:
    asked = (arguments.report, arguments.csv, arguments.excel, arguments.graphml, arguments.figure)
    if not any(asked):
        arguments.report = f"{arguments.file.removesuffix('.nc')}.html"
    check_outputs(arguments, csv_is_folder=True)
    result = bn.load(arguments.file)
    _show(result)
    _write_results(result, arguments)
    return _status(result)


COMMANDS = {each.__name__: each for each in (compare, demo, overview, estimate, inspect, report)}


def _read(arguments: Namespace) -> pd.DataFrame:
    reading = {name: getattr(arguments, name) for name in ("sheet", "encoding", "decimal")}
    return survey.read_survey(arguments.file, **reading)


def _options(arguments: Namespace, **parsers: Callable[[Any], Any]) -> dict[str, Any]:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    for check in given.get("checks", ()):
        if check in _NEED_POSTERIOR and given.get("method") == "permutation":
            raise InputError(f"--checks {check} needs the posterior. Use --method both.")
    options = {name: given[name] for name in _AS_GIVEN if name in given}
    options |= {
        name: parse(given[name]) for name, parse in (_PARSED | parsers).items() if name in given
    }
    return options


def _show(result: Any, *noted: Any) -> None:
    """Print a result and, since a shell has no `.notes`, the notes that it leaves out."""
    text = _without_pointer(str(result))
    shown = " ".join(text.split())
    notes = [note for each in noted or [result] for note in each.notes]
    described = "design" if isinstance(result, ComparisonRecord) else None  # in its opening lines
    messages = dict.fromkeys(note.message for note in notes if note.kind != described)
    rest = [
        textwrap.fill(values.as_flags(message), 100, initial_indent="- ", subsequent_indent="  ")
        for message in messages
        if " ".join(message.split()) not in shown
    ]
    gap = [""] if rest and "\n\n- " not in text else []
    print("\n".join([values.as_flags(text), *gap, *rest]), flush=True)


def _without_pointer(text: str) -> str:
    lines = [line for line in text.splitlines() if not line.endswith("in .notes.")]
    return "\n".join(lines).rstrip()


def _finish(result: Any, arguments: Namespace) -> int:
    """Run the checks and write the files, which a check that fails does not cost."""
    running = {name: value for name, value in _options(arguments).items() if name in _RUNNING}
    checks = []
    try:
        for name in dict.fromkeys(arguments.checks or ()):
            checks.append(getattr(result, _CHECK_METHODS.get(name, name))(**running))
            print(f"\n{checks[-1]}".replace("in .table", "in --csv and --excel"), flush=True)
    finally:
        _write_results(result.with_checks(*checks), arguments)
    return _status(result)


def _write_results(result: Any, arguments: Namespace) -> None:
    write_outputs(
        arguments,
        save=result.save,
        report=result.report,
        csv=result.to_csv,
        excel=result.to_excel,
        graphml=result.to_graphml,
        figure=figure_writer(result),
    )


def _status(result: Any) -> int:
    return UNCONVERGED if result.sampling and not result.sampling.converged else DONE
