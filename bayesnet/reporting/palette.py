"""Colours that readers with colour blindness can tell apart, from Okabe and Ito's set and Tol's."""

import colorsys

POSITIVE = "#0072b2"
NEGATIVE = "#cc3311"
INK = "#222222"
MUTED = "#6b6b6b"
FAINT = "#d5d5d5"
CONTEXT = "#9a9a9a"
HALO, FRAGILE_HALO = "#ffdf5e", "#f0c4e0"

_SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#222222")
_MARKERS = "os^DvP"
_FILLS = ("#bbe3f7", "#f8ccb8", "#a9e0c8", "#d5c6ee", "#eedd88", "#ffaabb", "#cfdb70", "#dddddd")

# Each verdict has a shape as well as a colour, so that it survives printing in grey.
VERDICT_STYLES = {
    "both": ("#222222", "o"),
    "permutation_only": ("#e69f00", "s"),
    "bayes_only": ("#0072b2", "^"),
    "fragile": ("#cc79a7", "v"),
    "equivalent": ("#009e73", "D"),
    "undecided": ("#9a9a9a", "o"),
}
# Blue and red are signs, so these are neither. They differ in lightness, for printing in grey.
CHANGE_STYLES = {
    "stronger": ("#117733", "^"),
    "weaker": ("#ee9900", "v"),
    "reversed": ("#332288", "X"),
    "": ("#222222", "o"),  # a test can find a difference where the lasso has zero on both sides
}


def series_style(index: int) -> tuple[str, str]:
    """The colour and marker of a group or a curve."""
    return _SERIES[index % len(_SERIES)], _MARKERS[index % len(_MARKERS)]


def community_fill(index: int) -> str:
    """Beyond the safe set, further pale hues, so that no two communities are the same."""
    if index < len(_FILLS):
        return _FILLS[index]
    shade = colorsys.hls_to_rgb(0.382 * index % 1, (0.68, 0.78, 0.9)[index % 3], 0.55)
    return "#" + bytes(round(255 * part) for part in shade).hex()
