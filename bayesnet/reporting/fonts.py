"""Draw users' labels as they were typed, in fonts that have their characters."""

import warnings
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from bayesnet.errors import BayesnetWarning
from bayesnet.reporting.labels import columns

NO_FONT = "No installed font can draw"


def verbatim(*texts: str) -> dict[str, Any]:
    """Text properties that switch off maths and TeX, and add the fonts that `texts` need."""
    default = font_manager.FontProperties()
    families = list(default.get_family())
    if unusual := {c for text in texts if not text.isascii() for c in text if c.isprintable()}:
        font = font_manager.get_font(font_manager.findfont(default))
        needed = {c: _family_with(c) for c in sorted(unusual) if not font.get_char_index(ord(c))}
        families += dict.fromkeys(filter(None, needed.values()))
        if lacking := "".join(c for c, family in needed.items() if family is None):
            warnings.warn(
                f"{NO_FONT} {lacking[:20]!r}, so the figure shows boxes there. Install a font "
                "for that script, such as Noto, and delete Matplotlib's font cache. The HTML "
                "report is not affected.",
                BayesnetWarning,
                stacklevel=2,
            )
    return {"parse_math": False, "usetex": False, "fontfamily": families}


def ems(text: str) -> float:
    """Width in Matplotlib's own font, which is wider than most, with room for hinting."""
    return 1.04 * sum(map(_advance, text))


@cache
def _advance(character: str) -> float:
    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    if not font.get_char_index(ord(character)):
        return 0.55 * columns(character)
    font.set_size(100, 72)
    own, em = (font.load_char(ord(x)).linearHoriAdvance for x in (character, "\N{EM DASH}"))
    return own / em


@cache
def _family_with(character: str) -> str | None:
    return next((name for name, codes in _coverage() if ord(character) in codes), None)


@cache
def _coverage() -> list[tuple[str, frozenset[int]]]:
    """Each installed family's characters, sans-serif families first."""
    paths = {
        font.name: font.fname
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
    }
    coverage = []
    for name in sorted(paths, key=lambda name: ("Sans" not in name, "Mono" in name, name)):
        try:
            coverage.append((name, frozenset(FT2Font(paths[name]).get_charmap())))
        except (OSError, RuntimeError):
            continue  # Matplotlib's cache still lists a font that has been removed
    return coverage
