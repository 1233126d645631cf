"""From a researcher's file or frame to the checked `Sample`."""

from bayesnet.survey.codebook import Codebook
from bayesnet.survey.columns import Table
from bayesnet.survey.files import as_frame, read_survey
from bayesnet.survey.inspection import Inspection, inspect
from bayesnet.survey.preparation import prepare

__all__ = ["Codebook", "Inspection", "Table", "as_frame", "inspect", "prepare", "read_survey"]
