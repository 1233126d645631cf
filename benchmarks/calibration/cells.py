"""The study's cells. A name is ``section/setting/truth``; the truth is "same" or "differs"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bayesnet.simulation.scenario import Scenario
from benchmarks.calibration.many_truths import ManyGroups, Parts, unequal
from benchmarks.calibration.measured import ROWS, Measured, TwoNetworks
from benchmarks.calibration.truths import A, B, C, Halves, Haslbeck, RealShaped

DEFAULTS = ("aligned", "posterior")
_SURVEYS = ("nonvoters", "bfi", "anes", "ess", "gss")
_NEVER = 10**9
ALL = ("plain", *DEFAULTS)


@dataclass(frozen=True)
class Cell:
    """`draws` is for each of two chains. Cells with one `stream` share their random numbers."""

    name: str
    scenario: Scenario | RealShaped | Halves | Haslbeck | ManyGroups | Parts | Measured
    datasets: int
    engines: tuple[str, ...] = ALL
    permutations: int = 99
    draws: int = 300
    posterior_every: int = 1  # The posterior costs the most, so it may skip data sets.
    alpha: float = 0.05
    stream: str = ""


# Each level of every factor appears with several levels of the others. Small cells are cheap, so
# they carry most of the data sets.
_GRID = {
    "6-tiny-binary": (200, Scenario((100, 100), items=6, categories=2)),
    "6-ceiling-dense": (200, Scenario((100, 400), items=6, categories=4, ceiling=1, density=1)),
    "6-large-shift": (100, Scenario((2500, 2500), items=6, categories=3, shift=0.5)),
    "6-missing": (
        200,
        Scenario((250, 250), items=6, categories=7, item_shift=0.5, missing_rate=0.2),
    ),
    "6-skewed": (100, Scenario((500, 500), items=6, latent="skewed", shift=0.5)),
    "6-heavy": (100, Scenario((250, 1000), items=6, latent="heavy", ceiling=0.5)),
    "18-small": (80, Scenario((100, 100), items=18, categories=7, shift=0.5)),
    "18-ceiling": (80, Scenario((250, 1000), items=18, categories=4, ceiling=1, item_shift=0.5)),
    "18-dense-missing": (
        80,
        Scenario((500, 500), items=18, categories=3, density=1, missing_rate=0.1),
    ),
    "18-heavy": (60, Scenario((500, 500), items=18, latent="heavy", shift=0.5)),
    "36-poll": (60, Scenario((470, 625), items=36, ceiling=0.5, item_shift=0.5, missing_rate=0.02)),
    "36-large-dense": (24, Scenario((625, 2500), items=36, density=1)),
}

_DESIGNS: dict[str, dict[str, Any]] = {
    "ising": dict(model="ising"),
    "ising-18": dict(model="ising", items=18),
    "ising-missing": dict(model="ising", missing_rate=0.2, missingness="answers"),
    "ising-weights": dict(model="ising", selection=1.0),
    "ising-clusters": dict(model="ising", clusters=40, strata=4, cluster_share=0.4),
    "ising-pairs": dict(model="ising", paired=True, seen_once=0.2),
    "mixed": dict(categories=(2, 2, 5, 11, 0, 0)),
    "missing": dict(missing_rate=0.2, missingness="answers"),
    "weights": dict(selection=1.0),
    "clusters": dict(clusters=40, strata=4, cluster_share=0.4),
    "pairs": dict(paired=True, seen_once=0.2),
    "covariates": dict(confounding=0.5),
    "three-groups": dict(sizes=(300, 400, 500)),
}
_SLOW_DESIGNS = ("ising-18", "ising-missing")


def _grid() -> Iterator[Cell]:
    for setting, (datasets, same) in _GRID.items():
        differs = replace(same, differences=2 if same.items == 6 else 5)
        yield Cell(f"grid/{setting}/same", same, datasets, posterior_every=2)
        yield Cell(f"grid/{setting}/differs", differs, datasets // 2)


def _designs() -> Iterator[Cell]:
    for design, options in _DESIGNS.items():
        same = Scenario(**{"items": 6, "sizes": (400, 500)} | options)
        shifted = replace(same, shift=1.0 if same.model == "ising" else 0.5)
        differs = replace(
            shifted, differences=2, difference=1.25 if same.model == "ising" else 0.25
        )
        datasets = 80 if design in _SLOW_DESIGNS else 200
        yield Cell(f"designs/{design}/same", same, datasets, DEFAULTS, posterior_every=4)
        yield Cell(f"designs/{design}-shift/same", shifted, datasets, DEFAULTS, posterior_every=3)
        yield Cell(f"designs/{design}-shift/differs", differs, datasets // 4, DEFAULTS)


def _coverage() -> Iterator[Cell]:
    for size in (100, 500):
        for difference in (0.1, 0.25):
            scenario = Scenario((size, size), items=18, differences=5, difference=difference)
            yield Cell(f"coverage/{size}-by-{difference}/differs", scenario, 60, ("posterior",))


def _real(name: str, scenario: Any, datasets: int, every: int = 1, **more: Any) -> Cell:
    permutations = 99 if name.endswith("same") else 199
    engines = ("permutation", "posterior")
    return Cell(name, scenario, datasets, engines, permutations, posterior_every=every, **more)


def _surveys() -> Iterator[Cell]:
    for survey in _SURVEYS:
        yield _real(f"surveys/{survey}/same", RealShaped(survey), 150, 25)
    for design in ("weights", "clusters", "pairs"):
        scenario = RealShaped("nonvoters", design=design)
        yield _real(f"surveys/nonvoters, {design}/same", scenario, 60, 20)
    yield _real("surveys/A/differs", A, 40, stream="A")
    for design in ("near-equal weights", "weights", "clusters", "pairs"):
        datasets = 40 if design.startswith("near") else 30
        yield _real(f"surveys/A, {design}/differs", replace(A, design=design), datasets, stream="A")
    yield _real("surveys/A, all edges jittered/differs", replace(A, noise=0.03), 24)
    for design in ("weights", "clusters"):
        jittered = replace(A, noise=0.03, design=design)
        yield _real(f"surveys/A, jittered, {design}/differs", jittered, 24)
    yield _real("surveys/B/differs", B, 16)
    for survey in ("anes", "ess", "gss"):
        yield _real(f"surveys/{survey}, 4 of 0.20/differs", RealShaped(survey, moves=4), 20)
    for survey in ("nonvoters", "bfi", "gss"):
        for moves, by in ((5, 0.1), (20, 0.05)):
            scenario = RealShaped(survey, 500, moves, by)
            yield _real(f"surveys/{survey}, {moves} of {by:.2f}/differs", scenario, 40, _NEVER)
    for each in C:
        yield _real(f"surveys/C, by {each.by}/differs", each, 16, alpha=0.1)


def _artefacts() -> Iterator[Cell]:
    every = ("straight", "random", "skip", "yea-saying", "extreme")
    for survey, artefacts in (("bfi-15", every), ("ess", every), ("anes", every[:3])):
        for artefact in artefacts:
            scenario = RealShaped(survey, 1000, artefact=artefact)
            yield _real(f"artefacts/{survey}, {artefact}/same", scenario, 30, 10)
    yield _real("artefacts/bfi, recut halves/same", Halves("bfi", recut=True), 60, 20)
    for survey in _SURVEYS:
        yield _real(f"halves/{survey}/same", Halves(survey), 40, 5)


def _many() -> Iterator[Cell]:
    """Here the engines are contrasts."""
    fixed, seven, twenty = ("pairs", "rest", "trend"), unequal(7, 150, 600), unequal(20, 40, 400)
    same: dict[str, tuple[int, ManyGroups | Parts]] = {
        "7 of nonvoters": (60, ManyGroups("nonvoters", seven)),
        "7 of gss": (100, ManyGroups("gss", seven)),
        "7 of anes": (40, ManyGroups("anes", seven)),
        "7 of gss, two lack an item": (60, ManyGroups("gss", seven, lacking=2)),
        "7 parts of real gss": (100, Parts("gss", seven)),
        "20 of gss": (40, ManyGroups("gss", twenty)),
        "12 of gss, weights": (40, ManyGroups("gss", unequal(12, 100, 600), design="weights")),
        "12 of gss, clusters": (30, ManyGroups("gss", unequal(12, 200, 600), design="clusters")),
    }
    for setting, (datasets, truth) in same.items():
        contrasts = fixed[len(truth.sizes) > 7 :]
        yield Cell(f"many/{setting}/same", truth, datasets, (*contrasts, "scores"))
    scattered = ManyGroups("gss", unequal(20, 150, 600), scatter=0.04)
    for setting, truth in {
        "7 of gss, scattered": replace(scattered, sizes=seven),
        "20 of gss, scattered": scattered,
        "20 of gss, scatter grows": replace(scattered, fan=2),
    }.items():
        yield Cell(f"many/{setting}/same", truth, 60, ("scores",))
    for setting, truth, contrasts in (
        ("7 of nonvoters, trend", ManyGroups("nonvoters", unequal(7, 400, 1000), 4), fixed),
        ("7 of gss, trend", ManyGroups("gss", unequal(7, 400, 1000), 4), fixed),
        ("7 of gss, one odd", ManyGroups("gss", unequal(7, 600, 2400), 4, 0.3, odd=5), fixed[:2]),
        ("20 of gss, scattered trend", replace(scattered, moves=4, by=0.25), ("scores",)),
    ):
        yield Cell(f"many/{setting}/differs", truth, 30, contrasts, permutations=199)


def _pooled() -> Iterator[Cell]:
    """Here the engines are the posterior's contrasts, and heterogeneity."""
    seven, twelve, varies = unequal(7, 150, 600), unequal(12, 40, 600), "heterogeneity"
    fixed, resampled = ("rest", "trend", varies), f"{varies}, resampled"
    same: dict[str, ManyGroups | Parts] = {
        "7 of nonvoters": ManyGroups("nonvoters", seven),
        "12 of gss": ManyGroups("gss", twelve),
        "7 of anes": ManyGroups("anes", unequal(7, 80, 800)),
        "7 of gss, two lack an item": ManyGroups("gss", seven, lacking=2),
        "7 of gss, weights": ManyGroups("gss", seven, design="weights"),
        "7 of gss, clusters": ManyGroups("gss", seven, design="clusters"),
        "7 parts of real gss": Parts("gss", seven),
        "7 parts of real nonvoters": Parts("nonvoters", unequal(7, 100, 500)),
        "7 parts of real anes": Parts("anes", seven),
    }
    for setting, truth in same.items():
        yield Cell(f"pooled/{setting}/same", truth, 10, (*fixed, "scores"), draws=200)
    scattered = ManyGroups("gss", unequal(16, 150, 600), scatter=0.04)
    for setting, truth in {
        "16 of gss, scattered": scattered,
        "16 of gss, scatter grows": replace(scattered, fan=2),
    }.items():
        yield Cell(f"pooled/{setting}/same", truth, 10, ("scores",), draws=200)
    large, rest = unequal(7, 400, 1600), ("rest", varies)
    for setting, truth, engines in (
        ("7 of nonvoters, trend", ManyGroups("nonvoters", large, 4), ("trend",)),
        ("7 of anes, trend", ManyGroups("anes", large, 4, 0.3), fixed),
        ("7 of ess, trend", ManyGroups("ess", seven, 4), fixed),
        ("7 of nonvoters, one odd", ManyGroups("nonvoters", large, 4, 0.3, odd=5), rest),
        (
            "12 of ess, a tenth vary",
            ManyGroups("ess", unequal(12, 100, 1000), scatter=0.08, scattered=0.1),
            (*rest, resampled),
        ),
        ("16 of gss, scattered", scattered, fixed),
        ("16 of gss, scattered trend", replace(scattered, moves=4, by=0.25), ("scores",)),
        *(
            (f"30 of 100, {x}", ManyGroups(x, (100,) * 30, scatter=0.02), rest)
            for x in ("nonvoters", "ess", "gss", "anes")
        ),
    ):
        yield Cell(f"pooled/{setting}/differs", truth, 8, engines, draws=200)


def _measures() -> Iterator[Cell]:
    """Here the engines are what is counted, and the columns are the measures."""
    two, several = (800, 250), unequal(8, 150, 600)
    surveys = ("nonvoters", "bfi-15", "gss", "anes")
    settings = {
        **{f"same, {x}": Measured(ManyGroups(x, two)) for x in surveys},
        "design, weights": Measured(ManyGroups("gss", (1200, 400), design="weights")),
        "design, clusters": Measured(ManyGroups("gss", (1200, 400), design="clusters")),
        "design, pairs": Measured(RealShaped("gss", 500, design="pairs")),
        **{f"real, {x}": Measured(Parts(x, two)) for x in ("bfi-15", "gss", "anes")},
        **{f"shuffled, {x}": Measured(TwoNetworks(x, two, "shuffled")) for x in surveys},
        **{f"differ, own {x}": Measured(TwoNetworks(x, two, "own")) for x in surveys},
        **{f"differ, looser {x}": Measured(TwoNetworks(x, two, "looser")) for x in surveys[1::2]},
    }  # fmt: skip
    for contrast in ("rest", "trend", "scores"):
        settings[f"{contrast}, anes"] = Measured(ManyGroups("anes", several), contrast)
        scatter = 0.03 * (contrast == "scores")
        settings[f"{contrast}, gss"] = Measured(
            ManyGroups("gss", several, scatter=scatter), contrast
        )
    settings["rest, one odd"] = Measured(ManyGroups("gss", several, 4, odd=5), "rest")
    settings["trend, moved"] = Measured(ManyGroups("gss", several, 4), "trend")
    for setting, truth in settings.items():
        yield Cell(f"measures/{setting}/measured", truth, 100, ROWS, draws=150, posterior_every=2)


CELLS = (
    *_many(),
    *_pooled(),
    *_measures(),
    *_surveys(),
    *_artefacts(),
    Cell(
        "levels/12-shift/same",
        Scenario((500, 500), items=12, categories=4, shift=0.5),
        500,
        ALL[:2],
    ),
    *_coverage(),
    *_grid(),
    *_designs(),
    Cell(
        "designs/ising-separated/same",
        Scenario((150, 200), items=18, model="ising", ceiling=-1.5, shift=2.5),
        300,
        DEFAULTS,
        posterior_every=6,
    ),
    Cell(
        "power/18-five-edges/differs",
        Scenario((500, 600), items=18, differences=5),
        200,
        ("plain-bh", *DEFAULTS),
        permutations=1000,
        draws=500,
    ),
)
