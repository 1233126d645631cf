"""From a researcher's file or frame to the checked `Sample`."""

from bayesnet.survey.coding.table import Table
from bayesnet.survey.inspection import Inspection, inspect
from bayesnet.survey.matrices import read_correlations
from bayesnet.survey.preparation import prepare
from bayesnet.survey.reading.codebook import Codebook
from bayesnet.survey.reading.files import as_frame, read_survey

__all__ = [
    "Codebook",
    "Inspection",
    "Table",
    "as_frame",
    "inspect",
    "prepare",
    "read_correlations",
    "read_survey",
]
