"""Each command: check the outputs, call the public function, print, write."""

import textwrap
from argparse import Namespace
from collections.abc import Callable
from typing import Any

import pandas as pd

import bayesnet as bn
from bayesnet import survey
from bayesnet.cli import values
from bayesnet.cli.outputs import asked_for, check_outputs, source_of, write_outputs, writers_of
from bayesnet.cli.parser import CHECKS, COMMANDS
from bayesnet.errors import InputError
from bayesnet.options import ReadingOptions
from bayesnet.storage.tables import write_table

DONE, UNCONVERGED = 0, 3


def compare(arguments: Namespace) -> int:
    options = _begin_comparison(arguments)
    result = bn.compare(_read(arguments), **options)
    return _check_and_write(result, arguments, _show)


def demo(arguments: Namespace) -> int:
    from bayesnet.cli.demo import DEMO_OPTIONS, NOTICE, truth_beside_findings
    from bayesnet.reporting.blocks import text_width
    from bayesnet.simulation import POLL_WORDING, simulated_poll

    options = DEMO_OPTIONS | _begin_comparison(arguments)
    data, truth = simulated_poll()
    write_outputs(arguments, data=lambda path: write_table(data, path, None))
    print(textwrap.fill(NOTICE, text_width()), end="\n\n", flush=True)
    survey.Codebook(wording=POLL_WORDING, notes=[NOTICE], simulated=True).attach(data)
    result = bn.compare(data, **options)

    def show(checked: Any) -> None:
        _show(checked, all_notes=False)
        print(f"\n{truth_beside_findings(checked, truth)}")

    return _check_and_write(result, arguments, show)


def overview(arguments: Namespace) -> int:
    options = _begin(arguments)
    return _show_and_write(bn.overview(_read(arguments), **options), arguments)


def estimate(arguments: Namespace) -> int:
    options = _begin(arguments)
    if arguments.n is None:
        data = _read(arguments)
    else:  # Either decimal mark is read.
        data = bn.read_correlations(
            arguments.file, sheet=arguments.sheet, encoding=arguments.encoding
        )
    return _show_and_write(bn.estimate(data, **options), arguments)


def inspect(arguments: Namespace) -> int:
    options = _begin(arguments)
    found = survey.inspect(_read(arguments), **options)
    print(found.text(values.spell))
    source = source_of(arguments)
    write_outputs(arguments, csv=lambda path: write_table(found.columns, path, source))
    return DONE


def report(arguments: Namespace) -> int:
    if not asked_for(arguments):
        arguments.report = f"{arguments.file.removesuffix('.nc')}.html"
    result = bn.load(arguments.file)
    if lacking := [
        name for name in asked_for(arguments) if name not in writers_of(result, arguments)
    ]:
        kind = type(result).__name__.lower()
        raise InputError(f"--{lacking[0]} does not apply to this saved {kind}. Leave it out.")
    check_outputs(arguments, csv_is_folder=isinstance(result, bn.Comparison))
    if arguments.pair:
        if not isinstance(result, bn.Comparison):
            raise InputError("--pair needs a saved comparison. Leave it out.")
        result = result.pair(*arguments.pair)
    return _show_and_write(result, arguments)


def _read(arguments: Namespace) -> pd.DataFrame:
    return survey.read_survey(arguments.file, **values.given(arguments, ReadingOptions))


def _begin(arguments: Namespace, csv_is_folder: bool = False) -> dict[str, Any]:
    """Refuse what can be refused before the work, and return the function's options."""
    check_outputs(arguments, csv_is_folder)
    return values.given(arguments, *COMMANDS[arguments.command][1])


def _begin_comparison(arguments: Namespace) -> dict[str, Any]:
    from bayesnet.checks.kinds import CHECKS as KINDS

    for check in arguments.checks or ():
        if KINDS[check].of_posterior and arguments.method == "permutation":
            raise InputError(f"--checks {check} needs the posterior. Use --method both.")
    return _begin(arguments, csv_is_folder=True)


def _show(result: Any, all_notes: bool = True) -> None:
    """A shell has no `.notes`, so those that the short answer leaves out are printed too."""
    from bayesnet.reporting import blocks, summary

    sections = summary.with_all_notes(result) if all_notes else summary.sections(result)
    print(blocks.as_text(sections, values.spell), flush=True)


def _show_and_write(result: Any, arguments: Namespace) -> int:
    _show(result)
    return _write(result, arguments)


def _check_and_write(result: Any, arguments: Namespace, show: Callable[[Any], None]) -> int:
    """The answer waits for the checks that qualify it. One that fails costs nothing else."""
    running = {"n_jobs": arguments.n_jobs, "progress": arguments.progress}
    try:
        for name in dict.fromkeys(arguments.checks or ()):
            result = result.with_checks(getattr(result, CHECKS[name])(**running))
    finally:
        show(result)
        for check in result.checks:
            print()
            _show(check, all_notes=False)
        status = _write(result, arguments)
    return status


def _write(result: Any, arguments: Namespace) -> int:
    write_outputs(arguments, **writers_of(result, arguments))
    parts = getattr(result, "comparisons", {"": result}).values()
    samplings = filter(None, (getattr(part, "sampling", None) for part in parts))
    return DONE if all(sampling.converged for sampling in samplings) else UNCONVERGED
