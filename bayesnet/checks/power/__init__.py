"""Study planning: power, the sizes needed, and the smallest difference that can be found."""

from bayesnet.checks.power.answer import PowerCheck
from bayesnet.checks.power.studies import pilot_power, stated_power

__all__ = ["PowerCheck", "pilot_power", "stated_power"]
