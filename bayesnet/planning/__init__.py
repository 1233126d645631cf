"""Study planning: power, the sizes needed, and the smallest difference that can be found."""

from bayesnet.planning.studies import pilot_power, power

__all__ = ["pilot_power", "power"]
