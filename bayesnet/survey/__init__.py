"""From a researcher's file or frame to the checked `Sample`."""

from bayesnet.survey.codebook import Codebook
from bayesnet.survey.files import read_survey
from bayesnet.survey.inspection import Inspection, inspect
from bayesnet.survey.preparation import prepare

__all__ = ["Codebook", "Inspection", "inspect", "prepare", "read_survey"]
