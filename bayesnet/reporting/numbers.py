"""How numbers are rounded for display. A missing one is an empty string."""

import math


def signed(value: float, digits: int = 2) -> str:
    """An exact zero is an absent edge, so it is kept apart from a small one that rounds to zero."""
    if math.isnan(value):
        return ""
    if value == 0:
        return "0"
    return f"{value:+.{digits}f}" if round(value, digits) else f"{0:.{digits}f}"


def plain(value: float, digits: int = 2) -> str:
    return "" if math.isnan(value) else f"{value:z,.{digits}f}"


def interval(mean: float, low: float, high: float, digits: int = 2) -> str:
    """The mean alone without bounds. Bounds that leave out zero are never rounded to it."""
    if math.isnan(mean) or math.isnan(low):
        return signed(mean, digits)

    def bound(value: float) -> str:
        return signed(value, digits if round(value, digits) else decimals_for(value, 1))

    ends = map(bound, (low, high)) if low * high > 0 else (signed(x, digits) for x in (low, high))
    return f"{signed(mean, digits)} [{', '.join(ends)}]"


def decimals_for(value: float, figures: int = 2) -> int:
    """The decimals that show so many significant figures of `value`."""
    if not value or not math.isfinite(value):
        return figures
    return max(figures - 1 - int(f"{value:.{figures - 1}e}".partition("e")[2]), 0)


def decimals_for_measure(*values: float) -> int:
    """Three significant figures of the largest value, or two if it is under a tenth."""
    largest = max(map(abs, values))
    return decimals_for(largest, 2 if largest < 0.1 else 3)


def decimals_that_subtract(first: float, second: float) -> int:
    """Up to two more than a measure needs, if rounding would spoil the subtraction."""
    least = decimals_for_measure(first, second)
    for digits in range(least, least + 3):
        shown = round(first, digits) - round(second, digits)
        if round(shown, digits) == round(first - second, digits):
            return digits
    return least


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def probability(value: float) -> str:
    """A share of posterior draws, which can never show certainty."""
    if value > 0.99:
        return ">0.99"
    return "<0.01" if value < 0.01 else plain(value)


def bayes_factor(value: float) -> str:
    if value > 100:
        return ">100"
    return "<0.01" if value < 0.01 else plain(value, 2 if value < 10 else 0)


def at_floor(value: float, resamples: int) -> bool:
    """Whether no resample was as extreme as the data, so that more might give a smaller p."""
    return value * (resamples + 1) <= 1 + 1e-9


def p_value(value: float, resamples: int, alpha: float = 0.05) -> str:
    """Three decimals, or as many as show which side of `alpha` it is on; a bound at its floor."""
    if math.isnan(value):
        return ""
    digits = max(3, math.ceil(math.log10(resamples or 1)))
    if at_floor(value, resamples):
        bound = math.ceil(round(10**digits / (resamples + 1), 9)) / 10**digits
        sign = "<=" if math.isclose(bound, 1 / (resamples + 1)) else "<"
        return f"{sign}{bound:.{digits}f}"
    while value > alpha >= round(value, digits) and digits < 8:
        digits += 1
    return f"{value:.{digits}f}"


def equation(name: str, shown: str) -> str:
    """Join a name to a displayed number: "p = 0.020" or "p < 0.001"."""
    number = shown.lstrip("<>=")
    return f"{name} {shown.removesuffix(number) or '='} {number}"
