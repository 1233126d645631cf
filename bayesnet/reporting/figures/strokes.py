"""What a picture of a network holds, whether Matplotlib draws it or a browser."""

from dataclasses import dataclass

from bayesnet.reporting import palette
from bayesnet.reporting.figures.canvas import typeset


@dataclass(frozen=True)
class Stroke:
    """How an edge is drawn. `strength` is from 0 to 1, and a `halo` marks a finding."""

    colour: str
    strength: float
    opacity: float = 1
    dashed: bool = False
    halo: str | None = None

    @property
    def width(self) -> float:
        return 0.04 + 0.5 * self.strength

    @property
    def halo_width(self) -> float:
        return self.width + 0.5


Guide = list[tuple[Stroke | None, str]]


@dataclass(frozen=True)
class Panel:
    title: str
    edges: list[tuple[int, int, Stroke]]

    @property
    def faintest_first(self) -> list[tuple[int, int, Stroke]]:
        return sorted(self.edges, key=lambda x: (bool(x[2].halo), x[2].opacity, x[2].strength))


@dataclass(frozen=True)
class View:
    """Panels on one scale, and their legend. `average` is all the groups', on that scale too."""

    name: str
    panels: list[Panel]
    guide: Guide
    average: Panel


def sign_colour(weight: float) -> str:
    return palette.POSITIVE if weight > 0 else palette.NEGATIVE


def signed_stroke(weight: float, largest: float, fading: float = 1) -> Stroke:
    strength = abs(weight) / largest
    return Stroke(sign_colour(weight), strength, fading * min(1, 0.2 + 1.5 * strength))


def round_sizes(largest: float) -> tuple[float, float]:
    """A large and a small size to show in a legend."""
    return float(f"{0.85 * largest:.1g}"), float(f"{0.25 * largest:.1g}")


def weight_guide(heading: str, largest: float, fading: float = 1) -> Guide:
    if not largest:
        return []
    large, small = round_sizes(largest)
    samples = [
        (signed_stroke(x, largest, fading), typeset(f"{x:+g}")) for x in (large, small, -small)
    ]
    return [(None, f"{heading}:"), *samples]


def minimum_guide(minimum: float | None) -> Guide:
    return [(None, f"(none under {minimum:g} is drawn)")] if minimum else []
