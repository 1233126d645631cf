"""From a researcher's file or frame to the checked `Sample`."""

from bayesnet.survey.files import read_survey
from bayesnet.survey.preparation import prepare

__all__ = ["prepare", "read_survey"]
