"""Every type of check, by its kind."""

from bayesnet.checks.fit import FitCheck
from bayesnet.checks.power import PowerCheck
from bayesnet.checks.predictability import PredictabilityCheck
from bayesnet.checks.sensitivity import PriorsCheck
from bayesnet.checks.stability import StabilityCheck

CHECKS = {
    check.kind: check
    for check in (StabilityCheck, FitCheck, PriorsCheck, PredictabilityCheck, PowerCheck)
}
