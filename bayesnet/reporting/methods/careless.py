"""How findings were checked against careless answers and response styles."""

from bayesnet.reporting.fragility import careless_shares
from bayesnet.results import Comparison


def allowance(comparison: Comparison) -> list[str]:
    if comparison.careless is None:
        return []
    return [
        "Estimates use all answers as given. To check that findings were about attitudes, we "
        "fitted in each group a mixture of attentive respondents, respondents who gave one answer "
        "throughout, and random ones. We then weighted rows by their probability of being "
        "attentive, removed differences between the groups in "
        f"{comparison.settings.family.styles.habits}, and referred the differences that were left, "
        "shrunk for the information lost, to resamples of the answers as given. A finding that "
        "did not survive is reported as fragile. Yea-saying was not held against a finding if the "
        "items all pointed one way.",
        careless_shares(comparison) or "",
    ]
