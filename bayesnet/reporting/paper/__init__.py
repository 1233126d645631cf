"""Tables that go straight into a paper, as Word, LaTeX or Markdown."""

from pathlib import Path

from bayesnet.errors import InputError
from bayesnet.options import FigureOptions, TableCall
from bayesnet.reporting.paper.findings import finding_tables
from bayesnet.reporting.paper.latex import as_latex
from bayesnet.reporting.paper.markdown import as_markdown
from bayesnet.reporting.paper.splits import split_table
from bayesnet.reporting.paper.word import as_word
from bayesnet.results import Comparison, Overview
from bayesnet.results.base import Tabled
from bayesnet.storage.atomic import replacing

_FORMATS = {".docx": as_word, ".tex": as_latex, ".md": as_markdown}


def write_tables(result: Tabled, given: TableCall) -> None:
    if (written := _FORMATS.get(Path(given.path).suffix.lower())) is None:
        raise InputError(
            f"{given.path} must end in .docx (Word), .tex (LaTeX) or .md (Markdown). For a "
            "spreadsheet, use to_csv."
        )
    look = FigureOptions(labels=given.labels)
    with replacing(given.path, result.source) as scratch:
        if isinstance(result, Overview):
            scratch.write_bytes(written([split_table(result, look)]))
        else:
            assert isinstance(result, Comparison)
            scratch.write_bytes(written(finding_tables(result, look)))
